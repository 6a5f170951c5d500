"""Integer and floating-point expressions and conditions, with many repeats and small constants.

A poison-generating flag is set only where the operands' bounds prove it, or where a guard keeps the
poison from being used. The bits of a NaN are never observed.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from .builder import Builder, Value, constant

INTEGER_TYPES = ("i32",) * 8 + ("i64",) * 4 + ("i8", "i8", "i16", "i1")
FLOAT_TYPES = ("float", "double")
COMMUTATIVE = ("add", "mul", "and", "or", "xor")
PREDICATES = ("eq", "ne", "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    *(order + test for order in "ou" for test in ("eq", "ne", "lt", "le", "gt", "ge")),
    "ord",
    "uno",
)


@dataclass(frozen=True)
class Operation:
    """A binary operation or a compare that was made, and may be made again."""

    opcode: str
    left: Value
    right: Value
    slot: int | None  # the variable that held `left`


def swapped(predicate: str) -> str:
    return predicate.translate(str.maketrans("lg", "gl"))


def inverse(predicate: str) -> str:
    if predicate in ("eq", "ne"):
        return "ne" if predicate == "eq" else "eq"
    return swapped(predicate).translate(str.maketrans("te", "et"))


def bound_and_flags(opcode: str, left: Value, right: Value) -> tuple[int | None, list[str]]:
    """The result's greatest unsigned value, and the flags that cannot make it poison."""
    if opcode in ("add", "mul", "shl"):
        a, b = left.top, right.top
        exact = a + b if opcode == "add" else a * b if opcode == "mul" else a << b
        return exact, ["nuw"] * (exact <= left.all_ones) + ["nsw"] * (exact <= left.all_ones // 2)
    if opcode == "sub":
        return None, ["nsw"] * (max(left.top, right.top) <= left.all_ones // 2)
    if opcode == "and":
        return min(left.top, right.top), []
    if opcode in ("or", "xor"):
        return (1 << max(left.top, right.top).bit_length()) - 1, []
    return (left.top if opcode in ("lshr", "udiv", "urem") else None), []


class Expressions(Builder):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.operations: list[Operation] = []
        self.compares: list[Operation] = []
        self.invariant_count: int | None = None  # the values in scope before the innermost loop
        odd_type = f"i{random.randint(2, 63)}"
        self.types = INTEGER_TYPES + (odd_type,) * self.choose(0, 2, 12)

    # Operands

    def literal(self, type: str) -> Value:
        if type in FLOAT_TYPES:
            return Value(
                type, self.choose("0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "0x7FF0000000000000")
            )
        width = int(type[1:])
        power = 1 << self.random.randrange(width)
        sign = 1 << (width - 1)
        small = self.choose(0, 0, 1, 1, 2, 3, 4, 5, 7, 8, -1, -2)
        special = self.choose(power, power - 1, -power, sign, sign - 1)
        return constant(type, self.weighted((15, small), (4, special), (1, self.random.getrandbits(width))))

    def existing(self, type: str | None = None) -> Value:
        """A value in scope, of a type or of any integer type: often a variable, a new or an invariant one."""
        scope = self.scope
        pool = self.weighted(
            (3, scope.variables),
            (3, scope.values[-5:]),
            (2, scope.values[: self.invariant_count]),
            (1, scope.values[:6]),
        )
        for values in (pool, scope.values):
            if matches := [value for value in values if (value.type == type if type else value.is_integer)]:
                return self.choose(*matches)
        assert type, "every function has an integer argument"
        return self.convert(self.existing(), type)

    def operand(self, type: str) -> Value:
        return self.literal(type) if self.chance(0.45) else self.existing(type)

    def at_most(self, value: Value, limit: int) -> Value:
        if value.top <= limit:
            return value
        if self.chance(0.25):
            return self.emit(value.type, f"urem {value}, {constant(value.type, limit + 1).name}", limit)
        return self.binary("and", value, constant(value.type, (1 << ((limit + 1).bit_length() - 1)) - 1))

    def convert(self, value: Value, type: str, signed: bool | None = None) -> Value:
        if value.type == type:
            return value
        if not value.is_integer:
            if type in FLOAT_TYPES:
                return self.emit(type, f"{'fpext' if type == 'double' else 'fptrunc'} {value} to {type}")
            return self.emit(type, f"call {type} @llvm.fptosi.sat({value})")
        signed = self.chance(0.4) if signed is None else signed
        if type in FLOAT_TYPES:
            return self.emit(type, f"{'sitofp' if signed else 'uitofp'} {value} to {type}")
        non_negative = value.top <= value.all_ones // 2
        if value.width > int(type[1:]):
            flag = " nuw" * (value.top < 1 << int(type[1:]) and self.chance(0.5))
            return self.emit(type, f"trunc{flag} {value} to {type}", value.top)
        if signed:
            return self.emit(type, f"sext {value} to {type}", value.top if non_negative else None)
        return self.emit(
            type, f"zext{' nneg' * (non_negative and self.chance(0.5))} {value} to {type}", value.top
        )

    def without_nan(self, value: Value) -> Value:
        is_nan = self.emit("i1", f"fcmp uno {value}, 0.0")
        return self.emit(value.type, f"select {is_nan}, {value.type} 7.0, {value}")

    def bits(self, value: Value) -> Value:
        """A number as an i64 that tells all its values apart."""
        if not value.is_integer:
            value = self.emit("i64", f"bitcast {self.without_nan(self.convert(value, 'double'))} to i64")
        return self.convert(value, "i64")

    # Repeats

    def remember(self, history: list[Operation], opcode: str, left: Value, right: Value) -> None:
        variables = self.scope.variables
        history.append(Operation(opcode, left, right, variables.index(left) if left in variables else None))

    def recall(self, history: list[Operation]) -> tuple[str, Value, Value] | None:
        """An earlier operation, from any path, on the same values or on what its variable holds now."""
        visible = {value.name for value in self.scope.values}
        variables = self.scope.variables
        for old in self.random.sample(history[-12:], min(len(history), 4)):
            left = old.left
            if old.slot is not None and old.slot < len(variables) and self.chance(0.4):
                left = variables[old.slot]
            if left.type == old.right.type and all(
                v.name in visible or v.name[0] != "%" for v in (left, old.right)
            ):
                return old.opcode, left, old.right
        return None

    def repeat(self) -> Value:
        if not (old := self.recall(self.operations)):
            return self.arithmetic()
        opcode, left, right = old
        if (opcode in COMMUTATIVE or opcode == "sub") and self.chance(0.3):
            left, right = right, left
        return self.binary(opcode, left, right)

    # Integers

    def binary(self, opcode: str, left: Value, right: Value) -> Value:
        bound, flags = bound_and_flags(opcode, left, right)
        self.remember(self.operations, opcode, left, right)
        words = [opcode, *(flag for flag in flags if self.chance(0.6))]
        return self.emit(left.type, f"{' '.join(words)} {left}, {right.name}", bound)

    def arithmetic(self) -> Value:
        left = self.existing()
        right = self.operand(left.type)
        opcode = self.choose("add", "add", "sub", *COMMUTATIVE)
        return self.binary(opcode, right, left) if self.chance(0.15) else self.binary(opcode, left, right)

    def chain(self) -> Value:
        """An operation on a fresh result, which is what most peepholes look for."""
        left = self.perform((3, self.arithmetic), (2, self.shift), (1, self.cast))
        return self.binary(self.choose("sub", *COMMUTATIVE), left, self.operand(left.type))

    def shift(self) -> Value:
        left = self.existing()
        amount = constant(
            left.type, self.choose(1, 2, 3, 8, left.width - 1, self.random.randrange(64)) % left.width
        )
        if self.chance(0.25):
            amount = self.at_most(self.existing(left.type), left.width - 1)
        if self.chance(0.15):
            raised = self.binary("shl", left, amount)
            return self.emit(left.type, f"{self.choose('lshr', 'ashr')} exact {raised}, {amount.name}")
        return self.binary(self.choose("shl", "lshr", "ashr"), left, amount)

    def divide(self) -> Value:
        left = self.existing()
        divisor = self.literal(left.type)
        if divisor.top == 0 or self.chance(0.3):
            divisor = self.binary("or", self.existing(left.type), constant(left.type, 1))
        may_be_minus_one = divisor.top == divisor.all_ones
        return self.binary(
            self.choose("udiv", "urem", *("sdiv", "srem") * (not may_be_minus_one)), left, divisor
        )

    def cast(self) -> Value:
        return self.convert(self.existing(), self.choose(*self.types))

    def select(self) -> Value:
        condition, first = self.condition(), self.existing()
        if self.compares and self.chance(0.3) and (old := self.recall(self.compares[-1:])):
            _, first, second = old
        else:
            first, second = self.choose(first, first, self.literal(first.type)), self.operand(first.type)
        if self.chance(0.5):
            first, second = second, first
        return self.emit(first.type, f"select {condition}, {first}, {second}", max(first.top, second.top))

    def intrinsic(self) -> Value:
        a = self.existing()
        b, type = self.operand(a.type), a.type
        if self.chance(0.2):
            name, pair_type = self.choose("sadd", "uadd", "ssub", "usub", "smul", "umul"), f"{{ {type}, i1 }}"
            pair = self.temporary(pair_type, f"call {pair_type} @llvm.{name}.with.overflow({a}, {b})")
            result = self.emit(type, f"extractvalue {pair}, 0")
            return self.choose(result, self.emit("i1", f"extractvalue {pair}, 1"))
        call = self.weighted(
            (4, f"{self.choose('smin', 'smax', 'umin', 'umax')}({a}, {b})"),
            (2, f"{self.choose('sadd', 'uadd', 'ssub', 'usub')}.sat({a}, {b})"),
            (2, f"{self.choose('abs', 'ctlz', 'cttz')}({a}, i1 false)"),
            (1, f"{self.choose('ctpop', 'bitreverse', 'bswap' if a.width % 16 == 0 else 'ctpop')}({a})"),
            (1, f"{self.choose('fshl', 'fshr')}({a}, {self.choose(a, b)}, {self.operand(type)})"),
        )
        return self.emit(type, f"call {type} @llvm.{call}")

    def maybe_poison(self, a: Value) -> tuple[Value, Value]:
        """A condition, and an operation on `a` that is poison unless the condition holds."""
        b = self.existing(a.type)
        one, width = constant(a.type, 1), constant(a.type, a.width)
        options = [("uge", b, "sub nuw", a, b), ("ult", b, "add nuw", a, one)]
        if a.width > 1:
            options += [
                ("slt", b, "add nsw", a, one),
                ("sgt", b, "sub nsw", a, one),
                ("ult", width, "shl", b, a),
            ]
        predicate, limit, opcode, left, right = self.choose(*options)
        if opcode != "shl":  # a twin without the flag must not inherit it
            self.remember(self.operations, opcode.split()[0], left, right)
        return self.icmp(predicate, a, limit), self.temporary(a.type, f"{opcode} {left}, {right.name}")

    def guarded_poison(self) -> Value:
        safe, risky = self.maybe_poison(self.existing())
        if self.chance(0.2):
            risky = self.temporary(risky.type, f"freeze {risky}")
        return self.emit(risky.type, f"select {safe}, {risky}, {self.operand(risky.type)}")

    # Floats

    def floating(self) -> Value:
        type = self.choose(*FLOAT_TYPES)
        a, b = self.existing(type), self.operand(type)
        text = self.weighted(
            (6, f"{self.choose('fadd', 'fsub', 'fmul', 'fdiv')} {a}, {b.name}"),
            (1, f"fsub {b}, {a.name}"),
            (1, f"fneg {a}"),
            (1, f"call {type} @llvm.fabs({a})"),
        )
        return self.emit(type, text)

    def float_compare(self) -> Value:
        type = self.choose(*FLOAT_TYPES)
        return self.emit(
            "i1", f"fcmp {self.choose(*FLOAT_PREDICATES)} {self.existing(type)}, {self.operand(type).name}"
        )

    # Conditions

    def icmp(self, predicate: str, left: Value, right: Value) -> Value:
        self.remember(self.compares, predicate, left, right)
        same_sign = max(left.top, right.top) <= left.all_ones // 2 and self.chance(0.2)
        return self.emit("i1", f"icmp{' samesign' * same_sign} {predicate} {left}, {right.name}")

    def compare(self) -> Value:
        left = self.existing()
        if self.chance(0.25):  # a small range makes equalities come true
            left = self.at_most(left, self.choose(1, 3, 7))
        return self.icmp(self.choose(*PREDICATES), left, self.operand(left.type))

    def related_compare(self) -> Value:
        """An earlier compare again: the same, swapped, inverse, or one that it may or may not imply."""
        if not (old := self.recall(self.compares)):
            return self.compare()
        predicate, left, right = old
        predicate = self.choose(predicate, inverse(predicate), self.choose(*PREDICATES))
        if right.name[0] != "%" and self.chance(0.4):
            right = constant(right.type, right.top + self.choose(-1, 1, 2))
        return (
            self.icmp(swapped(predicate), right, left)
            if self.chance(0.3)
            else self.icmp(predicate, left, right)
        )

    def logical(self) -> Value:
        first, second = self.condition(), self.condition()
        return self.emit(
            "i1",
            self.choose(
                f"and {first}, {second.name}",
                f"or {first}, {second.name}",
                f"select {first}, {second}, i1 false",
                f"select {first}, i1 true, {second}",
                f"xor {first}, {self.choose('true', second.name)}",
            ),
        )

    def short_circuit(self) -> Value:
        """A select that stops poison, and so must not become an `and`."""
        safe, risky = self.maybe_poison(self.existing())
        test = self.temporary(
            "i1", f"icmp {self.choose(*PREDICATES)} {risky}, {self.operand(risky.type).name}"
        )
        return self.emit("i1", f"select {safe}, {test}, i1 false")

    def invariant_condition(self) -> Value:
        left = self.choose(
            *(value for value in self.scope.values[: self.invariant_count] if value.is_integer)
        )
        return left if left.width == 1 else self.icmp(self.choose(*PREDICATES), left, self.literal(left.type))

    def condition(self) -> Value:
        return self.perform(
            (5, self.compare),
            (6, self.related_compare),
            (3, self.logical),
            (2, lambda: self.existing("i1")),
            (1 if self.invariant_count is None else 5, self.invariant_condition),
            (0.6, self.short_circuit),
            (0.5, self.float_compare),
        )

    def pure_expression(self) -> Value:
        return self.perform(
            (8, self.repeat),
            (5, self.arithmetic),
            (5, self.chain),
            (2, self.shift),
            (1, self.divide),
            (2, self.cast),
            (3, self.select),
            (2, self.intrinsic),
            (1, self.guarded_poison),
            (1, self.floating),
            (1, self.condition),
            (3, self.existing),
        )
