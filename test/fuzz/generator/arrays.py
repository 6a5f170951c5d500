"""Functions for the vectorizers: a loop over arrays that often overlap, or such a loop's body, unrolled.

All arrays lie in one buffer. The arguments decide their distances and the number of iterations, so each
function takes its vector loops in some calls and its scalar loop in others.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from .builder import Builder, Value, constant

BUFFER_BYTES = 8192
MOST_ITERATIONS = 95
CALLS = 6
SIZES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8}
NUMBERS = "i64 %count, i64 %other_count, i32 %x, i32 %y"
ARITHMETIC = ("add", "add", "sub", "mul", "and", "or", "xor")
EXTREMES = ("smin", "smax", "umin", "umax")
PREDICATES = ("eq", "ne", "ult", "ugt", "ule", "slt", "sgt", "sge")

# Fills the buffer with bytes of which many are small or equal, and hashes it.
SUPPORT = f"""
define void @fill_buffer(ptr %buffer, i64 %seed) noinline optnone {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %state = phi i64 [ %seed, %entry ], [ %new, %loop ]
  %scaled = mul i64 %state, 6364136223846793005
  %new = add i64 %scaled, 1442695040888963407
  %mixed = call i64 @llvm.fshl(i64 %new, i64 %new, i64 23)
  %choice = lshr i64 %new, 62
  %sparse = icmp eq i64 %choice, 0
  %few = and i64 %mixed, 72058693566333187
  %word = select i1 %sparse, i64 %few, i64 %mixed
  %at = getelementptr i64, ptr %buffer, i64 %i
  store i64 %word, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, {BUFFER_BYTES // 8}
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}

define void @hash_buffer(ptr %buffer) noinline optnone {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %buffer, i64 %i
  call void @mix(ptr %at)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, {BUFFER_BYTES // 8}
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}
"""


@dataclass(frozen=True)
class Array:
    base: Value
    type: str
    stride: int  # in elements; 0 for a single one


class Kernel(Builder):
    """Expressions over the elements of arrays. Nothing in them is poison, and all floats are exact."""

    def __init__(self, random: Random, bases: list[Value]) -> None:
        super().__init__(random)
        self.type = self.choose(*SIZES)
        stride = self.weighted((8, 1), (2, -1), (2, 2), (1, 3), (1, 4), (1, -2))
        self.arrays = [
            Array(
                base,
                self.type if self.chance(0.7) else self.choose(*SIZES),
                stride if self.chance(0.75) else self.choose(1, 1, -1, 0, 2),
            )
            for base in bases
        ]
        self.index = constant("i64", 0)
        self.narrow_index: Value | None = None
        self.variable_stride = ""
        self.member = 0
        self.lane_random = random  # never replayed
        self.scope.values += [Value("i32", "%x"), Value("i32", "%y")]

    def convert(self, value: Value, type: str) -> Value:
        if value.type == type:
            return value
        opcode = "trunc" if value.width > int(type[1:]) else self.choose("zext", "zext", "sext")
        return self.temporary(type, f"{opcode} {value} to {type}")

    def address(self, array: Array, offset: int) -> Value:
        index = self.index
        if self.narrow_index and array.stride == 1 and self.chance(0.3):
            index = self.convert(self.narrow_index, "i64")  # it may wrap
        stride = self.variable_stride if self.variable_stride and array.stride else str(array.stride)
        scaled = self.temporary("i64", f"mul nsw {index}, {stride}")
        shifted = self.temporary("i64", f"add nsw {scaled}, {offset}")
        return self.temporary("ptr", f"getelementptr inbounds {array.type}, {array.base}, {shifted}")

    def offset(self, array: Array) -> int:
        within = (self.member + self.random.randrange(4)) % max(abs(array.stride), 1)
        return within if self.chance(0.7) else self.choose(-9, -4, -2, -1, 1, 2, 3, 4, 8, 17)

    def load(self) -> Value:
        array = self.choose(*self.arrays)
        if self.chance(0.05):
            index = self.temporary("i64", f"and {self.expression('i64', 1)}, 31")
            at = self.temporary("ptr", f"getelementptr {array.type}, {array.base}, {index}")
        else:
            at = self.address(array, self.offset(array))
        return self.emit(array.type, f"load {array.type}, {at}, align 1")

    def store(self) -> None:
        array = self.arrays[0] if self.chance(0.7) else self.choose(*self.arrays)
        offsets = list(range(abs(array.stride))) if self.chance(0.6) else []
        self.random.shuffle(offsets)
        own, seed, is_alike = self.random, self.random.random(), self.chance(0.4)
        for offset in offsets or [self.offset(array)]:
            if is_alike:  # the same computation for each member of a struct
                self.random, self.member = Random(seed), offset
            value = self.perform(
                (8, lambda: self.expression(self.choose(array.type, "i32"), self.random.randint(0, 3))),
                (1, lambda: constant(array.type, self.choose(0, -1))),
                (1, self.load),
            )
            self.random, self.member = own, 0
            self.statement(f"store {self.convert(value, array.type)}, {self.address(array, offset)}, align 1")

    def literal(self, type: str) -> Value:
        return constant(type, self.choose(0, 1, 2, 3, 7, 16, 100, 127, 128, 255, 256, 32767, -1, -5, -128))

    def condition(self, depth: int = 1) -> Value:
        type = self.choose(self.type, "i32")
        left, right = self.expression(type, depth), self.operand(type, depth)
        return self.temporary("i1", f"icmp {self.choose(*PREDICATES)} {left}, {right.name}")

    def operand(self, type: str, depth: int) -> Value:
        return self.literal(type) if self.chance(0.3) else self.expression(type, depth)

    def expression(self, type: str, depth: int) -> Value:
        if depth <= 0:
            return self.convert(self.load() if self.chance(0.7) else self.choose(*self.scope.values), type)
        a = self.expression(type, depth - 1)

        def other() -> Value:
            return self.operand(type, self.random.randrange(depth))

        def through_floats() -> str:
            real = self.choose("float", "double")
            left, right = (
                self.temporary(
                    real, f"{self.choose('sitofp', 'uitofp')} {self.convert(value, 'i8')} to {real}"
                )
                for value in (a, other())
            )
            result = self.temporary(real, f"{self.choose('fadd', 'fsub', 'fmul')} {left}, {right.name}")
            return f"xor {self.convert(self.temporary('i32', f'fptosi {result} to i32'), type)}, 1"

        def after_mask() -> str:
            """The lanes of an unrolled loop differ in their masks, and so in their flags."""
            is_small = self.lane_random.random() < 0.5
            masked = self.temporary(type, f"and {a}, {15 if is_small else -2}")
            return f"{self.choose('add', 'mul', 'shl')}{' nuw nsw' * is_small} {masked}, 3"

        choices: list[tuple[float, Callable[[], str]]] = [
            (10, lambda: f"{self.choose(*ARITHMETIC)} {a}, {other().name}"),
            (4, lambda: f"{self.choose('shl', 'lshr', 'ashr')} {a}, {self.choose(1, 2, 4, 7, a.width - 1)}"),
            (1, lambda: f"{self.choose('udiv', 'sdiv', 'urem', 'srem')} {a}, {self.choose(2, 3, 16, 100)}"),
            (3, lambda: f"call {type} @llvm.{self.choose(*EXTREMES, 'uadd.sat')}({a}, {other()})"),
            (1, lambda: f"call {type} @llvm.abs({a}, i1 false)"),
            (2, lambda: f"select {self.condition(depth - 1)}, {a}, {other()}"),
            (1, lambda: f"add {a}, {self.convert(self.condition(depth - 1), type).name}"),
            (1, through_floats),
            (2, after_mask),
        ]
        return self.emit(type, self.perform(*choices))

    def accumulate(self, total: Value, opcode: str) -> Value:
        if opcode == "any":
            return self.temporary(total.type, f"select {self.condition()}, {total.type} 5, {total}")
        if opcode == "where":
            position = self.convert(self.index, total.type)
            return self.temporary(total.type, f"select {self.condition()}, {position}, {total}")
        term = self.expression(total.type, self.random.randint(0, 2))
        if opcode == "last":
            return term
        if opcode in EXTREMES:
            return self.temporary(total.type, f"call {total.type} @llvm.{opcode}({total}, {term})")
        return self.temporary(total.type, f"{opcode} {total}, {term.name}")

    def write(self) -> str:
        """The function's body."""
        raise NotImplementedError

    def finish(self, results: list[Value]) -> str:
        checksum = constant("i64", 1)
        for result in results:
            scaled = self.temporary("i64", f"mul {checksum}, 1000003")
            checksum = self.temporary("i64", f"xor {scaled}, {self.convert(result, 'i64').name}")
        self.statement(f"ret {checksum}")
        return self.body()


class LoopKernel(Kernel):
    def update(self, opcodes: dict[int, str], depth: int) -> None:
        """Some stores and steps of reductions, perhaps under conditions."""
        for _ in range(self.random.randint(1, 2)):
            if depth < 2 and self.chance(0.25):
                self.conditional(opcodes, depth + 1)
            elif opcodes and self.chance(0.85 if depth else 0.5):
                slot = self.choose(*opcodes)
                self.scope.variables[slot] = self.accumulate(self.scope.variables[slot], opcodes[slot])
            else:
                self.store()

    def conditional(self, opcodes: dict[int, str], depth: int) -> None:
        taken, other, join = (self.new_block(stem) for stem in ("then", "else", "join"))
        tested = self.expression(self.type, 1)
        if self.chance(0.2):
            low = self.temporary(self.type, f"and {tested}, 3")
            cases = f"{low.type} 1, {self.edge(taken)} {low.type} 2, {self.edge(join)}"
            self.statement(f"switch {low}, {self.edge(other)} [ {cases} ]")
            self.enter(taken)
        elif self.chance(0.3):
            self.branch(self.temporary("i1", f"icmp ne {tested}, 0"), taken, other)
            self.enter(taken)
            self.emit(self.type, f"udiv {self.type} 100, {tested.name}")
        else:
            self.branch(self.condition(), taken, other)
            self.enter(taken)
        self.update(opcodes, depth)
        self.jump(join)
        self.enter(other)
        if self.chance(0.3):
            self.update(opcodes, depth)
        self.jump(join)
        self.enter(join)

    def write(self) -> str:
        counter_type = self.choose("i64", "i64", "i32")
        count = (
            Value("i64", "%count") if self.chance(0.8) else constant("i64", self.choose(4, 7, 16, 33, 64, 95))
        )
        limit = count if counter_type == "i64" else self.convert(count, "i32")
        if self.chance(0.1):
            small = self.temporary("i64", "urem i64 %other_count, 3")
            self.variable_stride = self.temporary("i64", f"{self.choose('or', 'sub')} {small}, 1").name
        variables = self.scope.variables
        variables += [constant(counter_type, 0), self.temporary("i8", "trunc i32 %y to i8")]
        opcodes: dict[int, str] = {}
        for _ in range(self.choose(0, 0, 1, 1, 2)):
            opcodes[len(variables)] = self.choose(
                *ARITHMETIC, *EXTREMES, "any", "where", "where", *["last"] * 3
            )
            variables.append(self.convert(Value("i32", "%x"), self.choose(self.type, "i32", "i64")))
        header, done = self.new_block("loop"), self.new_block("done")
        self.jump(header)
        outside = list(self.scope.values)
        self.enter(header, carried=dict.fromkeys(range(len(variables))))
        counter, wrapping, *carried = self.scope.variables
        readable = [
            value for value, opcode in zip(carried, opcodes.values(), strict=True) if opcode == "last"
        ]
        self.scope.values = [*outside, counter, wrapping, *readable, *readable]
        self.index = self.convert(counter, "i64")
        self.narrow_index = wrapping if self.chance(0.15) and not self.variable_stride else None

        def leave_early() -> None:
            onward = self.new_block("onward")
            self.branch(self.temporary("i1", f"icmp ult {self.index}, %other_count"), onward, done)
            self.enter(onward)

        for is_first in (True, False):
            if self.chance(0.1):
                leave_early()
            if is_first or self.chance(0.4):
                self.update(opcodes, 0)
        for slot, opcode in opcodes.items():
            if self.scope.variables[slot] == carried[slot - 2] or self.chance(0.2):
                self.scope.variables[slot] = self.accumulate(self.scope.variables[slot], opcode)
            if self.chance(0.1):
                self.statement(f"store {self.scope.variables[slot]}, {self.arrays[0].base}, align 1")
        self.scope.variables[0] = self.temporary(counter_type, f"add nuw nsw {counter}, 1")
        self.scope.variables[1] = self.temporary("i8", f"add {wrapping}, {self.choose(1, 1, -1, 3)}")
        self.branch(self.temporary("i1", f"icmp eq {self.scope.variables[0]}, {limit.name}"), done, header)
        self.enter(done)
        last = self.scope.values[len(outside) :]
        return self.finish([*self.scope.variables, *self.random.sample(last, self.chance(0.3))])


class UnrolledKernel(Kernel):
    def write(self) -> str:
        """Repeats the same random choices for each lane, but for a few."""
        opcode = self.choose(*ARITHMETIC, *EXTREMES)
        total = self.convert(Value("i32", "%x"), self.type)
        lanes = list(range(self.choose(2, 3, 4, 4, 6, 8, 16)))
        if self.chance(0.3):
            self.random.shuffle(lanes)
        self.arrays = [replace(array, stride=self.choose(1, 1, 1, -1, array.stride)) for array in self.arrays]
        shared, results = list(self.scope.values), []
        own, seed, sums = self.random, self.random.random(), self.chance(0.4)
        for lane in lanes:
            self.random = Random(seed + (lane if own.random() < 0.05 else 0))
            self.index = constant("i64", lane)
            self.scope.values = list(shared)
            if sums:
                total = self.accumulate(total, opcode)
            if not sums or self.chance(0.3):
                self.store()
            if own.random() < 0.15:
                results.append(own.choice(self.scope.values))
                if own.random() < 0.5:
                    self.statement(f"store {results[-1]}, ptr %r, align 1")
        return self.finish([total, *results])


class AccumulatorKernel(Kernel):
    """A loop with several like totals, which are stored side by side within it or after it."""

    def store_totals(self) -> None:
        target = replace(self.arrays[0], type=self.type, stride=0)
        for lane, total in enumerate(self.scope.variables[1:]):
            self.statement(f"store {total}, {self.address(target, lane)}, align 1")

    def write(self) -> str:
        lanes, opcode = self.choose(4, 4, 5, 8), self.choose(*ARITHMETIC, *EXTREMES, "last", "last")
        self.arrays = [replace(array, stride=1) for array in self.arrays]
        starts = [self.operand(self.type, 0) for _ in range(lanes)]
        self.scope.variables += [constant("i64", 0), *starts]
        header, done = self.new_block("loop"), self.new_block("done")
        shared = list(self.scope.values)
        self.branch(self.temporary("i1", "icmp ugt i64 %other_count, 2"), header, done)
        self.enter(header, carried=dict.fromkeys(range(lanes + 1)))
        counter, *before = self.scope.variables
        own, seed, stores_at = self.random, self.random.random(), self.random.randrange(3 * lanes)
        for lane in range(lanes):
            if lane == stores_at:
                updated, self.scope.variables = self.scope.variables, [counter, *before]
                self.store_totals()
                self.scope.variables = updated
            self.random = Random(seed + (lane if own.random() < 0.05 else 0))
            self.index = self.temporary("i64", f"add nuw nsw {counter}, {lane}")
            self.scope.values = [*shared, before[lane - 1]]
            self.scope.variables[lane + 1] = self.accumulate(before[lane], opcode)
        self.random = own
        self.scope.variables[0] = self.temporary("i64", f"add nuw nsw {counter}, 1")
        self.branch(self.temporary("i1", f"icmp eq {self.scope.variables[0]}, %count"), done, header)
        self.enter(done)
        self.index = constant("i64", 0)
        self.store_totals()
        return self.finish(self.random.sample(self.scope.variables, self.choose(0, 0, 1, 2)))


def generate_array_function(seed: int, signature: str) -> str:
    """A kernel, and a function that calls it several times. `signature` has %x, %y and %z."""
    random = Random(seed)
    apart = random.random() < 0.35
    bases = [Value("ptr", name) for name in ("%p", "%q", "%r")[: random.randint(1, 3)]]
    kind = random.random()
    kernel = (LoopKernel if kind < 0.6 else AccumulatorKernel if kind < 0.7 else UnrolledKernel)(
        random, bases
    )
    body = kernel.write()
    # The widest array is 8 * 4 * 95 bytes long, in either direction. Arrays that are apart get whole buffers.
    middle = BUFFER_BYTES // 2
    buffers = [f"%buffer{index}" for index in range(3 if apart else 1)]
    lines = [f"{buffer} = alloca [{BUFFER_BYTES} x i8], align 8" for buffer in buffers]
    lines += [f"call void @fill_buffer(ptr {buffer}, i64 %z)" for buffer in buffers]
    lines.append("%slot = alloca i64")
    for call in range(CALLS):
        pointers = []
        for index in range(3):
            unit = random.choice((1, SIZES[kernel.type], SIZES[kernel.type]))
            # The checks before a vector loop change their answer near a power of two.
            edge = random.choice((1, -1)) * ((1 << random.randint(1, 6)) - random.choice((0, 1, 1)))
            distance = random.choice((0, 0, edge, edge, random.randint(-4, 4), random.randint(-90, 90)))
            at = f"%at{call}.{index}"
            lines.append(
                f"{at} = getelementptr i8, ptr {buffers[index * apart]}, i64 {middle + distance * unit}"
            )
            pointers.append(f"ptr {at}")
        count, other = (
            random.choice((random.randint(1, MOST_ITERATIONS), 1 << random.randint(0, 6))) for _ in "ab"
        )
        arguments = ", ".join([*pointers, f"i64 {count}, i64 {other}, i32 %x, i32 %y"])
        lines.append(f"%result{call} = call i64 @f{seed}.kernel({arguments})")
        lines += [f"store i64 %result{call}, ptr %slot", "call void @mix(ptr %slot)"]
    lines += [f"call void @hash_buffer(ptr {buffer})" for buffer in buffers]
    parameters = ", ".join(f"ptr {'noalias ' * apart}{name}" for name in ("%p", "%q", "%r"))
    caller = "\n  ".join([*lines, "ret i64 0"])
    return (
        f"define i64 @f{seed}.kernel({parameters}, {NUMBERS}) noinline {{\n"
        f"{body}\n}}\n\n"
        f"define i64 @f{seed}({signature}) {{\n  {caller}\n}}\n"
    )
