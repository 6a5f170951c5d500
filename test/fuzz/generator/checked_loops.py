"""Loops with bounds checks and overflow checks, of which some can never fail and many only just can.

They count in five bits, so that wrapping is within reach, and run for each pair of a list of lengths.
A wrap flag is set only if a run of the loop in Python shows that it holds for all those pairs.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from random import Random

MASK, SIGN = 31, 16
LENGTHS = (0, 1, 2, 3, 4, 7, 12, 15, 16, 17, 29, 30, 31)
MOST_ITERATIONS = 40

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "shl": operator.lshift,
}
UNSIGNED: dict[str, Callable[[int, int], int]] = {
    **ARITHMETIC,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "lshr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "umin": min,
    "umax": max,
    "usub.sat": lambda a, b: max(a - b, 0),
    "eq": operator.eq,
    "ne": operator.ne,
    "ult": operator.lt,
    "ule": operator.le,
    "ugt": operator.gt,
    "uge": operator.ge,
}
SIGNED: dict[str, Callable[[int, int], int]] = {
    "ashr": operator.rshift,
    "sdiv": lambda a, b: int(a / b),
    "srem": lambda a, b: a - b * int(a / b),
    "smin": min,
    "smax": max,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}
INTRINSICS = ("umin", "umax", "smin", "smax", "usub.sat")
PREDICATES = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")

Operand = str | int


def signed(bits: int) -> int:
    return (bits ^ SIGN) - SIGN


@dataclass
class Step:
    """An instruction, or with the opcode "check" or "guard" a branch that leaves unless its operand holds."""

    name: str
    opcode: str
    operands: tuple[Operand, ...]
    flags: set[str] = field(default_factory=set)

    def run(self, values: dict[Operand, int]) -> int:
        """Computes the result, and drops the flags that it breaks."""
        a, *others = (values[x] if isinstance(x, str) else x & MASK for x in self.operands)
        if not others:
            return a
        b = others[0]
        if self.opcode == "select":
            return b if a else others[1]
        if self.opcode.endswith("overflow"):
            exact = ARITHMETIC[self.opcode[1:4]]
            fits = (
                -SIGN <= exact(signed(a), signed(b)) < SIGN
                if self.opcode[0] == "s"
                else 0 <= exact(a, b) <= MASK
            )
            return int(fits)
        if self.opcode in SIGNED:
            return int(SIGNED[self.opcode](signed(a), signed(b))) & MASK
        result = int(UNSIGNED[self.opcode](a, b))
        if self.flags:
            if not 0 <= result <= MASK:
                self.flags.discard("nuw")
            if not -SIGN <= ARITHMETIC[self.opcode](signed(a), signed(b)) < SIGN:
                self.flags.discard("nsw")
        return result & MASK

    def __str__(self) -> str:
        name, (a, *others) = self.name, self.operands
        typed = ", ".join(f"i5 {x}" for x in self.operands)
        if self.opcode in ("check", "guard"):
            return f"br i1 {a}, label %{name}, label %{name}.failed\n{name}:"
        if self.opcode == "select":
            return f"{name} = select i1 {a}, i5 {others[0]}, i5 {others[1]}"
        if self.opcode.endswith("overflow"):
            return (
                f"{name}.pair = call {{ i5, i1 }} @llvm.{self.opcode}({typed})\n"
                f"  {name}.flag = extractvalue {{ i5, i1 }} {name}.pair, 1\n"
                f"  {name} = xor i1 {name}.flag, true"
            )
        if self.opcode in INTRINSICS:
            return f"{name} = call i5 @llvm.{self.opcode}({typed})"
        words = ["icmp"] * (self.opcode in PREDICATES) + [self.opcode, *sorted(self.flags)]
        return f"{name} = {' '.join(words)} i5 {a}, {others[0]}"


class CheckedLoop:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.before: list[Step] = []
        self.inside: list[Step] = []
        self.steps = self.before
        self.counters: dict[str, tuple[Operand, Operand]] = {}  # each phi's start and next value
        self.flagging = random.choice((0, 0.5, 1))
        self.generate()

    def add(self, opcode: str, *operands: Operand) -> str:
        number = len(self.before) + len(self.inside)
        name = f"passed{number}" if opcode in ("check", "guard") else f"%v{number}"
        flags = {flag for flag in ("nuw", "nsw") if opcode in ARITHMETIC and self.chance(self.flagging)}
        self.steps.append(Step(name, opcode, operands, flags))
        return name

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def choose(self, *items: Operand) -> Operand:
        return self.random.choice(items)

    def nearly(self, value: Operand, probability: float = 0.25) -> Operand:
        return self.add("add", value, self.choose(1, -1, -1, 2, -2)) if self.chance(probability) else value

    def order(self, usual: str) -> str:
        if self.chance(0.15):
            return self.random.choice(PREDICATES)
        return self.sign + usual if usual[0] in "lg" else usual

    def limit(self, stride: int) -> Operand:
        """A count that has to do with the lengths."""
        power = stride.bit_length() - 1 or 1
        forms: list[tuple[str, Operand]] = [
            (f"{self.sign}min", "%b"),
            (f"{self.sign}div", max(stride, 2)),
            (self.random.choice(("lshr", "ashr")), power),
            ("and", -(1 << power)),
            (
                self.random.choice(("usub.sat", "sub", "urem", "srem", "and", "or", "xor")),
                self.choose(1, 3, 4, 15),
            ),
            (self.random.choice(("usub.sat", "sub", "and", "umax", "smax")), "%b"),
        ]
        value: Operand = "%a"
        for _ in range(self.random.choice((0, 0, 1, 1, 1, 2))):
            opcode, operand = self.random.choices(forms, (3, 2, 2, 1, 1, 1))[0]
            value = self.add(opcode, value, operand)
        return self.nearly(value, 0.15)

    def index(self, stride: int, count: Operand) -> Operand:
        value = self.choose("%i", "%i", "%i", "%j", "%j")
        if self.chance(0.3):
            value = self.add("mul", value, stride)
        elif self.chance(0.15):
            value = self.add("sub", self.add("add", self.choose("%a", count), -1), value)
        elif self.chance(0.1):
            value = self.add("lshr", self.add("add", "%i", "%j"), 1)
        return self.nearly(value, 0.4)

    def check(self, stride: int, count: Operand) -> None:
        index = self.index(stride, count)
        if self.chance(0.2):
            opcode = self.sign + self.random.choice(("add", "add", "sub", "mul")) + ".with.overflow"
            holds = self.add(opcode, index, self.choose(1, 1, 2, stride, "%j", -1))
        else:
            holds = self.add(
                self.order(self.random.choice(("lt", "lt", "le", "ne"))),
                index,
                self.choose("%a", "%a", "%a", "%b", count, 0),
            )
        self.add("check", holds)

    def generate(self) -> None:
        self.sign = self.random.choice("uus")
        stride = self.random.choice((1, 2, 2, 3, 4))
        count = self.limit(stride)
        counts_down = self.chance(0.3)
        step = self.random.choice((1, 1, 1, stride))
        start = self.nearly(count, 0.5) if counts_down else self.choose(0, 0, 0, 1)
        end = self.choose(0, 0, 1, -1) if counts_down else count
        goes_on = self.order("ne" if self.chance(0.3) else "gt" if counts_down else "lt")
        other_start = self.choose(0, 0, 0, 1, self.nearly("%a", 0.7))
        if self.chance(0.3):
            self.add("guard", self.add(self.order("le"), self.nearly("%a"), "%b"))
        if self.chance(0.9):
            self.add("guard", self.add(goes_on, start, end))

        self.steps = self.inside
        for _ in range(self.random.randint(1, 3)):
            self.check(stride, count)
        following = self.add("sub" if counts_down else "add", "%i", step)
        other: Operand = self.add("add", "%j", self.choose(1, 1, -1, stride))
        if self.chance(0.2):  # it moves only in some iterations
            other = self.add(
                "select", self.add("ult", self.add("and", "%i", 3), self.choose(1, 3)), other, "%j"
            )
        elif self.chance(0.15):  # it goes round
            other = self.add("select", self.add(self.order("ne"), other, "%a"), other, 0)
        elif self.chance(0.1):
            other = "%i"
        self.counters = {"%i": (start, following), "%j": (other_start, other)}
        self.repeats = self.add(goes_on, following, other if self.chance(0.1) else end)

    def ends(self, a: int, b: int) -> bool:
        """Runs the loop, and says whether it ends soon."""
        values: dict[Operand, int] = {"%a": a, "%b": b}

        def passes(steps: list[Step]) -> bool:
            for step in steps:
                values[step.name] = step.run(values)
                if step.opcode in ("check", "guard") and not values[step.name]:
                    return False
            return True

        if not passes(self.before):
            return True
        for iteration in range(MOST_ITERATIONS):
            arriving = {phi: sources[iteration > 0] for phi, sources in self.counters.items()}
            values |= {phi: values[x] if isinstance(x, str) else x & MASK for phi, x in arriving.items()}
            if not passes(self.inside) or not values[self.repeats]:
                return True
        return False

    def text(self, name: str) -> str:
        def last_block(steps: list[Step], first: str) -> str:
            return [first, *(step.name for step in steps if step.opcode in ("check", "guard"))][-1]

        entry, latch = last_block(self.before, "entry"), last_block(self.inside, "loop")
        lines = [*map(str, self.before), "br label %loop\nloop:"]
        lines += [
            f"{phi} = phi i5 [ {x}, %{entry} ], [ {y}, %{latch} ]" for phi, (x, y) in self.counters.items()
        ]
        lines += [
            *map(str, self.inside),
            f"br i1 {self.repeats}, label %loop, label %done\ndone:",
            "ret i5 %j",
        ]
        for number, step in enumerate(self.before + self.inside):
            if step.opcode == "guard":
                lines.append(f"\n{step.name}.failed:\n  ret i5 {number}")
            elif step.opcode == "check":
                lines.append(f"\n{step.name}.failed:\n  %r{number} = call i5 @failed(i5 %i, i5 {number})")
                lines.append(f"ret i5 %r{number}")
        body = "\n  ".join(lines)
        return f"define i5 @{name}(i5 noundef %a, i5 noundef %b) noinline {{\nentry:\n  {body}\n}}\n"


def generate_checked_loop(random: Random, name: str) -> str:
    """A function for `@sweep`."""
    while True:
        loop = CheckedLoop(random)
        uses_b = any("%b" in step.operands for step in loop.before + loop.inside)
        if all(loop.ends(a, b) for a, b in product(LENGTHS, LENGTHS if uses_b else (0,))):
            return loop.text(name)


# `@sweep` returns a checksum of a function's results for all pairs of lengths.
SWEEP = f"""
@lengths = internal constant [{len(LENGTHS)} x i5] [{", ".join(f"i5 {signed(n)}" for n in LENGTHS)}]

define i5 @failed(i5 %index, i5 %check) cold noinline optnone {{
  %spread = mul i5 %check, 11
  %result = xor i5 %index, %spread
  ret i5 %result
}}

define i64 @sweep(ptr %function) noinline optnone {{
entry:
  br label %loop
loop:
  %pair = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %row = udiv i64 %pair, {len(LENGTHS)}
  %column = urem i64 %pair, {len(LENGTHS)}
  %first = getelementptr i5, ptr @lengths, i64 %row
  %second = getelementptr i5, ptr @lengths, i64 %column
  %a = load i5, ptr %first
  %b = load i5, ptr %second
  %result = call i5 %function(i5 %a, i5 %b)
  %wide = zext i5 %result to i64
  %scaled = mul i64 %sum, 257
  %total = add i64 %scaled, %wide
  %next = add i64 %pair, 1
  %more = icmp ult i64 %next, {len(LENGTHS) ** 2}
  br i1 %more, label %loop, label %done
done:
  ret i64 %total
}}
"""
