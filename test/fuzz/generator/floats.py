"""Floating point at its edges: signed zeros, infinities, NaNs, denormals, and the fast-math flags.

A flag is set only where every result that it allows is the same, or where a guard keeps its poison unused.
"""

from __future__ import annotations

import math
import struct
from random import Random

from .builder import Action, Value
from .expressions import FLOAT_PREDICATES, FLOAT_TYPES
from .statements import Effects, Statements

# Each is exact as a float.
NUMBERS = (
    0.0,
    0.0,
    1.0,
    1.0,
    2.0,
    0.5,
    0.25,
    3.0,
    1.5,
    2.5,
    10.0,
    math.inf,
    math.nan,
    2.0**24,
    2.0**31,
    2.0**63,
)
EXTREMES = (2.0**-149, 2.0**-126, 2.0**127, 1 + 2.0**-23, 2.0**24 - 1)
DOUBLES = (0.1, 2.0**-1074, 2.0**1023, 1 + 2.0**-52, 2.0**24 + 1)
FAST_MATH = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract")
OPCODES = ("fadd", "fsub", "fmul", "fdiv")


def float_constant(type: str, number: float) -> Value:
    return Value(type, "0x" + struct.pack(">d", number).hex())


# Read at a variable index, these are unknown to the optimizer.
EDGE_CASES = "".join(
    f"@edges.{type} = constant [8 x {type}] ["
    + ", ".join(
        str(float_constant(type, x)) for x in (-0.0, math.nan, 0.0, -math.inf, tiny, -1.5, math.inf, 0.5)
    )
    + "]\n"
    for type, tiny in (("float", 2.0**-149), ("double", 2.0**-1074))
)


class Floats(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        self.variable_types += FLOAT_TYPES * 8

    def more_expressions(self) -> list[Action[Value]]:
        return [
            *super().more_expressions(),
            (10, self.float_arithmetic),
            (4, self.float_intrinsic),
            (3, self.float_select),
            (3, self.float_cast),
            (3, self.fast_math),
            (2, self.guarded_float),
        ]

    def literal(self, type: str) -> Value:
        if type not in FLOAT_TYPES:
            return super().literal(type)
        pool = self.weighted((8, NUMBERS), (1, EXTREMES), (type == "double", DOUBLES))
        return float_constant(type, self.choose(*pool) * self.choose(1, 1, -1))

    def condition(self) -> Value:
        return self.float_compare() if self.chance(0.3) else super().condition()

    def some_float(self) -> Value:
        """Often a fresh result, which is what the peepholes look for."""
        type = self.choose(*FLOAT_TYPES)
        return self.perform(
            (5, lambda: self.existing(type)),
            (3 * (self.effects >= Effects.READ), lambda: self.edge_case(type)),
            (2, self.float_arithmetic),
            (1, lambda: self.emit(type, f"fneg {self.existing(type)}")),
            (1, self.float_intrinsic),
            (1, lambda: self.convert(self.existing("float"), "double")),
        )

    def edge_case(self, type: str) -> Value:
        index = self.at_most(self.existing("i32"), 7)
        address = self.temporary("ptr", f"getelementptr {type}, ptr @edges.{type}, {index}")
        return self.emit(type, f"load {type}, {address}")

    def more_statements(self) -> list[Action[None]]:
        return [*super().more_statements(), (6, lambda: self.observe(self.float_arithmetic()))]

    def float_arithmetic(self) -> Value:
        a = self.some_float()
        b = a if self.chance(0.1) else self.operand(a.type)
        if self.chance(0.3):
            a, b = b, a
        return self.emit(a.type, f"{self.choose(*OPCODES * 5, 'frem')} {a}, {b.name}")

    def float_compare(self) -> Value:
        a = self.some_float()
        return self.emit("i1", f"fcmp {self.choose(*FLOAT_PREDICATES)} {a}, {self.operand(a.type).name}")

    def float_intrinsic(self) -> Value:
        a = self.some_float()
        b, type = self.operand(a.type), a.type
        if self.chance(0.15):  # the sign of a zero result is open, and so is what a signalling NaN does
            name = self.choose("minnum", "maxnum")
            other = b if b.name[0] != "%" else self.without_nan(b)
            extreme = self.temporary(type, f"call {type} @llvm.{name}({self.without_nan(a)}, {other})")
            return self.emit(type, f"fadd {extreme}, 0.0")
        call = self.perform(
            (6, lambda: f"{self.choose('fabs', 'fabs', 'sqrt', 'floor', 'ceil', 'trunc', 'round')}({a})"),
            (2, lambda: f"copysign({a}, {self.without_nan(b)})"),
            (1, lambda: f"fma({a}, {b}, {self.operand(type)})"),
        )
        return self.emit(type, f"call {type} @llvm.{call}")

    def float_select(self) -> Value:
        a = self.some_float()
        b = self.operand(a.type)
        condition = self.emit("i1", f"fcmp {self.choose(*FLOAT_PREDICATES)} {a}, {b.name}")
        other = self.emit(a.type, f"fneg {a}") if self.chance(0.2) else b
        first, second = self.random.sample([a, other], 2)
        return self.emit(a.type, f"select {condition}, {first}, {second}")

    def float_cast(self) -> Value:
        if self.chance(0.2):
            integer, real = self.choose(("i32", "float"), ("i64", "double"))
            return self.emit(real, f"bitcast {self.existing(integer)} to {real}")
        source = self.cast() if self.chance(0.4) else self.some_float()
        return self.convert(source, self.choose(*FLOAT_TYPES))

    def fast_math(self) -> Value:
        """Small whole numbers stay exact in any order. The result is an integer, so zero has no sign."""
        type = self.choose(*FLOAT_TYPES)

        def small() -> Value:
            if self.chance(0.5):
                return float_constant(type, self.choose(0, 1, 2, 3, -1, -4))
            return self.convert(self.at_most(self.existing("i32"), 15), type)

        value = small()
        for _ in range(self.random.randint(1, 4)):
            flags = " ".join(flag for flag in FAST_MATH if self.chance(0.8))
            a, b = self.random.sample([value, small()], 2)
            if self.chance(0.15):
                value = self.temporary(type, f"call {flags} {type} @llvm.fmuladd({a}, {b}, {small()})")
            else:
                value = self.temporary(type, f"{self.choose('fadd', 'fsub', 'fmul')} {flags} {a}, {b.name}")
        return self.emit("i32", f"fptosi {value} to i32")

    def guarded_float(self) -> Value:
        """An operation that is poison unless its operand is small, perhaps beside a twin without flags."""
        a = self.some_float()
        size = self.emit(a.type, f"call {a.type} @llvm.fabs({a})")
        safe = self.emit("i1", f"fcmp olt {size}, 100.0")
        if self.chance(0.4):
            risky = self.temporary("i32", f"fptosi {a} to i32")
        else:
            opcode, other = self.choose("fadd", "fsub", "fmul"), self.choose("0.0", "1.0", "2.0", a.name)
            risky = self.temporary(a.type, f"{opcode} nnan ninf {a}, {other}")
            if self.chance(0.5):
                self.observe(self.emit(a.type, f"{opcode} {a}, {other}"))
        return self.emit(risky.type, f"select {safe}, {risky}, {self.operand(risky.type)}")
