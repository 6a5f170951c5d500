"""Vectors and structs as values: lane-wise arithmetic, shuffles, casts, reductions, loads and stores."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from .builder import Action, Value, constant
from .expressions import COMMUTATIVE, FLOAT_PREDICATES, FLOAT_TYPES, PREDICATES
from .memory import SIZES
from .statements import Effects, Statements

# These have no padding, so a store writes all their bytes.
STRUCTS = {
    "{ i32, i32 }": ("i32", "i32"),
    "{ i64, i32, i16, i16 }": ("i64", "i32", "i16", "i16"),
    "[2 x i64]": ("i64", "i64"),
}
REDUCTIONS = (*COMMUTATIVE, "smin", "smax", "umin", "umax")


def vector(lanes: int, element: str) -> str:
    return f"<{lanes} x {element}>"


def shape(type: str) -> tuple[int, str]:
    lanes, _, element = type[1:-1].split()
    return int(lanes), element


def size_of(type: str) -> int:
    if type in STRUCTS:
        return sum(SIZES[member] for member in STRUCTS[type])
    lanes, element = shape(type)
    return lanes * SIZES[element]


def vector_of(elements: list[Value]) -> Value:
    return Value(vector(len(elements), elements[0].type), f"<{', '.join(map(str, elements))}>")


class Vectors(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        lanes = self.choose(1, 2, 2, 3, 4, 4, 4, 8)
        elements = [element for element, size in SIZES.items() if size * lanes <= 16]
        self.vector_types = [vector(lanes, self.choose(*elements)) for _ in range(2)]
        self.vector_types.append(
            self.choose("<2 x i32>", "<4 x i32>", "<2 x i64>", "<4 x i8>", "<2 x float>")
        )
        self.struct_type = self.choose(*STRUCTS)
        self.variable_types += [*self.vector_types * 5, *[self.struct_type] * 3]

    def more_expressions(self) -> list[Action[Value]]:
        return [
            *super().more_expressions(),
            (8, self.lanewise),
            (3, self.lane_select),
            (4, lambda: self.shuffle(self.some_vector(), self.choose(*self.vector_types))),
            (3, lambda: self.insert(self.some_vector())),
            (3, lambda: self.convert(self.some_vector(), self.choose(*self.vector_types))),
            (2, lambda: self.insert_member(self.operand(self.struct_type))),
            (1, self.struct_select),
            (3 * self.reading, self.wide_load),
        ]

    def more_statements(self) -> list[Action[None]]:
        return [*super().more_statements(), (3 * self.writing, self.wide_store)]

    # Operands and conversions

    def some_vector(self) -> Value:
        return self.existing(self.choose(*self.vector_types))

    def lanes_of(self, type: str, make: Callable[[str], Value]) -> Value:
        lanes, element = shape(type)
        return vector_of(
            [make(element)] * lanes if self.chance(0.6) else [make(element) for _ in range(lanes)]
        )

    def literal(self, type: str) -> Value:
        if type in STRUCTS:
            members = ", ".join(str(self.literal(member)) for member in STRUCTS[type])
            return Value(type, self.choose("zeroinitializer", f"{type[0]} {members} {type[-1]}"))
        return self.lanes_of(type, self.literal) if type[0] == "<" else super().literal(type)

    def convert(self, value: Value, type: str, signed: bool | None = None) -> Value:
        if value.type == type:
            return value
        if value.type in STRUCTS:
            return self.convert(self.member(value, self.random.randrange(len(STRUCTS[value.type]))), type)
        if type in STRUCTS:
            return self.assemble(value, type)
        if value.type[0] == "<":
            return self.recast(value, type) if type[0] == "<" else self.convert(self.scalar_from(value), type)
        return self.broadcast(value, type) if type[0] == "<" else super().convert(value, type, signed)

    def bits(self, value: Value) -> Value:
        if value.type in STRUCTS:
            parts = [self.member(value, index) for index in range(len(STRUCTS[value.type]))]
        elif value.type[0] == "<":
            parts = [self.lane(value, constant("i32", index)) for index in range(shape(value.type)[0])]
        else:
            return super().bits(value)
        total = self.bits(parts[0])
        for part in parts[1:]:
            total = self.temporary(
                "i64", f"add {self.temporary('i64', f'mul {total}, 61')}, {self.bits(part).name}"
            )
        return total

    def plain_bits(self, value: Value) -> Value:
        """A value whose bits may be looked at: no lane is a NaN."""
        if value.type in STRUCTS or shape(value.type)[1] not in FLOAT_TYPES:
            return value
        is_nan = self.temporary(vector(shape(value.type)[0], "i1"), f"fcmp uno {value}, zeroinitializer")
        return self.emit(value.type, f"select {is_nan}, {value.type} zeroinitializer, {value}")

    def broadcast(self, value: Value, type: str) -> Value:
        lanes, element = shape(type)
        if self.chance(0.2) and size_of(type) <= 8:
            return self.emit(type, f"bitcast {self.convert(value, f'i{8 * size_of(type)}')} to {type}")
        result = self.temporary(type, f"insertelement {type} poison, {self.convert(value, element)}, i32 0")
        if self.chance(0.5):
            return self.emit(type, f"shufflevector {result}, {type} poison, <{lanes} x i32> zeroinitializer")
        for index in range(1, lanes):
            result = self.temporary(type, f"insertelement {result}, {self.operand(element)}, i32 {index}")
        return self.publish(result)

    def scalar_from(self, value: Value) -> Value:
        lanes, element = shape(value.type)
        if self.chance(0.2) and size_of(value.type) <= 8:
            whole = f"i{8 * size_of(value.type)}"
            return self.emit(whole, f"bitcast {self.plain_bits(value)} to {whole}")
        if self.chance(0.15):
            return self.emit(f"i{lanes}", f"bitcast {self.mask(value)} to i{lanes}")
        if self.chance(0.7):
            return self.lane(value, self.lane_index(lanes))
        if element in FLOAT_TYPES:
            call = f"{self.choose('fadd', 'fmul')}({self.operand(element)}, {value})"
        else:
            call = f"{self.choose(*REDUCTIONS)}({value})"
        return self.emit(element, f"call {element} @llvm.vector.reduce.{call}")

    def recast(self, value: Value, type: str) -> Value:
        if size_of(value.type) == size_of(type) and self.chance(0.7):
            return self.emit(type, f"bitcast {self.plain_bits(value)} to {type}")
        (lanes, old), (new_lanes, new) = shape(value.type), shape(type)
        if lanes != new_lanes:
            return self.convert(self.shuffle(value, type), type)
        if old in FLOAT_TYPES and new not in FLOAT_TYPES:
            return self.emit(type, f"call {type} @llvm.fptosi.sat({value})")
        grows = SIZES[new] > SIZES[old]
        if old in FLOAT_TYPES:
            opcode = "fpext" if grows else "fptrunc"
        elif new in FLOAT_TYPES:
            opcode = self.choose("sitofp", "uitofp")
        else:
            opcode = self.choose("zext", "sext") if grows else "trunc"
        return self.emit(type, f"{opcode} {value} to {type}")

    # Lanes

    def lane_index(self, lanes: int) -> Value:
        if self.chance(0.2):
            return self.at_most(self.existing(), lanes - 1)
        return constant(self.choose("i32", "i64"), self.random.randrange(lanes))

    def lane(self, value: Value, index: Value) -> Value:
        return self.emit(shape(value.type)[1], f"extractelement {value}, {index}")

    def insert(self, value: Value) -> Value:
        lanes, element = shape(value.type)
        index = self.lane_index(lanes)
        new = self.lane(self.existing(value.type), index) if self.chance(0.3) else self.operand(element)
        return self.emit(value.type, f"insertelement {value}, {new}, {index}")

    def shuffle(self, value: Value, like: str) -> Value:
        """Picks as many lanes as `like` has."""
        (lanes, element), count = shape(value.type), shape(like)[0]
        start = self.random.randrange(2 * lanes)
        pick: Callable[[int], int] = self.choose(
            lambda _: self.random.randrange(2 * lanes),
            lambda lane: lane + lanes * self.chance(0.3),
            lambda lane: start + lane,
            lambda lane: start - lane,
            lambda _: start,
        )
        mask = vector_of([constant("i32", pick(lane) % (2 * lanes)) for lane in range(count)])
        return self.emit(vector(count, element), f"shufflevector {value}, {self.operand(value.type)}, {mask}")

    def mask(self, left: Value, right: Value | None = None) -> Value:
        lanes, element = shape(left.type)
        compare = (
            f"fcmp {self.choose(*FLOAT_PREDICATES)}"
            if element in FLOAT_TYPES
            else f"icmp {self.choose(*PREDICATES)}"
        )
        return self.temporary(
            vector(lanes, "i1"), f"{compare} {left}, {(right or self.operand(left.type)).name}"
        )

    def lane_select(self) -> Value:
        first = self.some_vector()
        second, (lanes, element) = self.operand(first.type), shape(first.type)
        if element not in FLOAT_TYPES and self.chance(0.3):
            if self.chance(0.5):
                return self.emit(
                    first.type, f"{self.choose('sext', 'zext')} {self.mask(first)} to {first.type}"
                )
            fits = self.temporary(vector(lanes, "i1"), f"icmp uge {first}, {second.name}")
            risky = self.temporary(first.type, f"sub nuw {first}, {second.name}")
            return self.emit(first.type, f"select {fits}, {risky}, {self.operand(first.type)}")
        condition = self.perform(
            (3, lambda: self.mask(first, second)),
            (2, lambda: self.mask(self.existing(first.type))),
            (1, lambda: self.literal(vector(lanes, "i1"))),
            (2, self.condition),
        )
        return self.emit(first.type, f"select {condition}, {first}, {second}")

    def lanewise(self) -> Value:
        a = self.lanewise() if self.chance(0.4) else self.some_vector()
        b, type, element = self.operand(a.type), a.type, shape(a.type)[1]
        if element in FLOAT_TYPES:
            binary = f"{self.choose('fadd', 'fsub', 'fmul', 'fdiv')} {a}, {b.name}"
            return self.emit(type, self.choose(binary, binary, f"fneg {a}", f"call {type} @llvm.fabs({a})"))
        width = int(element[1:])

        def constants(*numbers: int) -> str:
            return self.lanes_of(type, lambda element: constant(element, self.choose(*numbers))).name

        intrinsic = self.choose("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat")
        text = self.perform(
            (8, lambda: f"{self.choose('sub', *COMMUTATIVE)} {a}, {b.name}"),
            (1, lambda: f"sub {b}, {a.name}"),
            (4, lambda: f"{self.choose('shl', 'lshr', 'ashr')} {a}, {constants(0, 1, 2, 4, 7, width - 1)}"),
            (1, lambda: f"{self.choose('udiv', 'urem', 'sdiv', 'srem')} {a}, {constants(1, 2, 3, 8, -2)}"),
            (2, lambda: f"call {type} @llvm.{intrinsic}({a}, {b})"),
            (1, lambda: f"call {type} @llvm.{self.choose('abs', 'ctlz', 'cttz')}({a}, i1 false)"),
            (0.5, lambda: f"call {type} @llvm.fshl({a}, {self.choose(a, b)}, {self.operand(type)})"),
        )
        return self.emit(type, text)

    # Structs

    def member(self, value: Value, index: int) -> Value:
        return self.emit(STRUCTS[value.type][index], f"extractvalue {value}, {index}")

    def assemble(self, first: Value, type: str) -> Value:
        result = Value(type, "poison")
        for index, member in enumerate(STRUCTS[type]):
            part = self.operand(member) if index else self.convert(first, member)
            result = self.temporary(type, f"insertvalue {result}, {part}, {index}")
        return self.publish(result)

    def insert_member(self, value: Value) -> Value:
        index, member = self.choose(*enumerate(STRUCTS[value.type]))
        new = self.member(self.existing(value.type), index) if self.chance(0.4) else self.operand(member)
        return self.emit(value.type, f"insertvalue {value}, {new}, {index}")

    def struct_select(self) -> Value:
        type = self.struct_type
        return self.emit(type, f"select {self.condition()}, {self.existing(type)}, {self.operand(type)}")

    # Memory

    def wide_place(self) -> tuple[Value, str]:
        type = self.choose(*self.vector_types, self.struct_type)
        pointer = self.within(self.pointer(size_of(type)), size_of(type))
        self.accesses.append((pointer, self.choose(*(t for t in SIZES if SIZES[t] <= size_of(type)))))
        return pointer, type

    def wide_load(self) -> Value:
        pointer, type = self.wide_place()
        return self.emit(type, f"load {type}, {pointer}, align {pointer.align}")

    def wide_store(self) -> None:
        pointer, type = self.wide_place()
        self.statement(f"store {self.plain_bits(self.operand(type))}, {pointer}, align {pointer.align}")
