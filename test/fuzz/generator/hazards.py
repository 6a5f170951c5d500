"""Code that is right only by a narrow margin, which chance alone would rarely write.

Each pattern offers the optimizer a tempting step, and makes sure that some input would show it to be wrong.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from .builder import Action, Value, constant
from .expressions import PREDICATES
from .memory import PATTERN
from .statements import MAX_LOOP_DEPTH, Effects, Statements


class Hazards(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        self.risky_tests: list[tuple[Value, Value]] = []  # the second is poison unless the first holds

    def more_statements(self) -> list[Action[None]]:
        may_loop = self.budget > 0 and self.loop_depth < MAX_LOOP_DEPTH
        return [
            *super().more_statements(),
            (4, self.unequal_twins),
            (2, self.flagged_pair),
            (1.5 * self.reading, self.unequal_loads),
            (1.5 * may_loop, self.loop_with_risky_test),
            (1.5 * may_loop, self.loop_across_boundary),
            (1.5 * may_loop * bool(self.writing), self.loop_over_constant_memory),
            (1.5 * bool(self.writing), self.copy_through_temporary),
        ]

    def flagged(self) -> tuple[Value, str, str]:
        """A condition, a type, and an instruction whose [flag] is right only under that condition."""
        a = self.existing(self.choose("i8", "i32", "i32", "i64"))
        b, type, sign = self.operand(a.type), a.type, 1 << (a.width - 1)
        narrow = self.choose(2, 3, 4) if type == "i8" else self.choose(3, 8)
        half, cut = 1 << (narrow - 1), f"{a} to i{narrow}"

        def below(limit: int, value: Value = a) -> Value:
            return self.icmp("ult", value, constant(type, limit))

        def is_clear(mask: Value) -> Value:
            return self.icmp("eq", self.binary("and", a, mask), constant(type, 0))

        def fits_signed() -> Value:
            return below(2 * half, self.binary("add", a, constant(type, half)))

        def no_overflow() -> tuple[Value, str, str]:
            kind, opcode, pair = self.choose("s", "u"), self.choose("add", "sub", "mul"), f"{{ {type}, i1 }}"
            both = self.temporary(pair, f"call {pair} @llvm.{kind}{opcode}.with.overflow({a}, {b})")
            safe = self.emit("i1", f"xor {self.temporary('i1', f'extractvalue {both}, 1')}, true")
            return safe, type, f"{opcode} [n{kind}w] {a}, {b.name}"

        return self.perform(
            (4, no_overflow),
            (2, lambda: (self.icmp("uge", a, b), type, f"sub [nuw] {a}, {b.name}")),
            (1, lambda: (below(sign >> 1), type, f"shl [nuw] {a}, 2")),
            (1, lambda: (is_clear(b), type, f"or [disjoint] {a}, {b.name}")),
            (1, lambda: (is_clear(constant(type, 1)), type, f"{self.choose('lshr', 'ashr')} [exact] {a}, 1")),
            (2, lambda: (below(2 * half), f"i{narrow}", f"trunc [nuw] {cut}")),
            (1, lambda: (fits_signed(), f"i{narrow}", f"trunc [nsw] {cut}")),
            (type != "i64", lambda: (below(sign), "i64", f"zext [nneg] {a} to i64")),
            (1, lambda: (below(sign), "i1", f"icmp [samesign] {self.choose(*PREDICATES)} {a}, 3")),
        )

    def use(self, value: Value) -> None:
        if self.chance(0.5):
            value = self.icmp(self.choose(*PREDICATES), value, self.literal(value.type))
        elif self.chance(0.5):
            value = self.binary(
                self.choose("add", "sub", "mul", "and", "or"), value, self.literal(value.type)
            )
        self.observe(value)

    def in_arms(self, condition: Value, type: str, first: str, second: str) -> None:
        """Runs `first` if the condition holds, and `second` otherwise or afterwards."""
        then, other, join = (self.new_block(stem) for stem in ("then", "else", "join"))
        self.branch(condition, then, other)
        is_afterwards = self.chance(0.4)
        for arm, text in ((then, first), (other, second)):
            self.enter(arm)
            if arm is then or not is_afterwards:
                self.use(self.emit(type, text))
            self.jump(join)
        self.enter(join)
        if is_afterwards:
            self.use(self.emit(type, second))

    def unequal_twins(self) -> None:
        safe, type, text = self.flagged()
        self.in_arms(safe, type, with_flag(text), without_flag(text))

    def flagged_pair(self) -> None:
        safe, type, text = self.flagged()
        risky = self.temporary(type, with_flag(text))
        self.use(self.emit(type, f"select {safe}, {risky}, {self.operand(type)}"))
        self.use(self.emit(type, without_flag(text)))

    def unequal_loads(self) -> None:
        offset = self.convert(self.at_most(self.existing(), 3), "i64", signed=False)
        address = self.temporary("ptr", f"getelementptr i8, {self.pointer(8, 4)}, {offset}")
        is_aligned = self.icmp("eq", offset, constant("i64", 0))
        self.in_arms(is_aligned, "i32", f"load i32, {address}, align 4", f"load i32, {address}, align 1")

    def condition(self) -> Value:
        usable = [pair for pair in self.risky_tests if pair[0] in self.scope.values]
        if not usable or self.chance(0.5):
            return super().condition()
        safe, risky = self.choose(*usable)
        guard = self.temporary("i1", f"and {self.compare()}, {safe.name}")
        return self.emit("i1", f"select {guard}, {risky}, i1 false")

    def counted_loop(self, start: Value, flags: str, body: Callable[[Value], None]) -> None:
        """Counts up by one from `start`, at most eight times."""
        last = self.convert(self.at_most(self.existing(), 7), start.type, signed=False)
        end = self.emit(start.type, f"add {last}, {start.name}")
        with self.cycle() as (exit, carried):
            counter = self.declare(start)
            header = self.new_block("header")
            self.jump(header)
            self.enter(header, carried | {counter: None})
            body(self.scope.variables[counter])
            now = self.scope.variables[counter]
            self.scope.variables[counter] = self.emit(start.type, f"add {flags} {now}, 1")
            self.branch(self.icmp("eq", now, end), exit.block, header)

    def loop_with_risky_test(self) -> None:
        safe, type, text = self.flagged()
        risky = self.temporary(type, with_flag(text))
        test = self.temporary("i1", f"icmp {self.choose(*PREDICATES)} {risky}, {self.literal(type).name}")
        self.risky_tests.append((safe, test))
        self.counted_loop(constant("i32", 0), "nsw", lambda _: self.conditional())

    def loop_across_boundary(self) -> None:
        """The counter passes from -1 to 0, or from the largest signed number to the smallest."""
        type, is_signed = self.choose("i8", "i16", "i32", "i32"), self.chance(0.5)
        start = constant(type, (0 if is_signed else 1 << (int(type[1:]) - 1)) - self.choose(1, 2, 3))

        def body(counter: Value) -> None:
            self.observe(self.convert(counter, "i64", signed=is_signed != self.chance(0.2)))
            self.observe(self.icmp(self.choose(*PREDICATES), counter, self.operand(type)))
            if self.chance(0.4):
                self.statements(2)

        self.counted_loop(start, "nsw" if is_signed else "nuw", body)

    def loop_over_constant_memory(self) -> None:
        """A store that is invented where there was none would hit memory that cannot be written."""
        is_writable = self.compare()
        name = self.temporary("ptr", f"select {is_writable}, {self.pointer(4, 4)}, {PATTERN}").name
        address = Value("ptr", name, size=4, align=4)

        def body(counter: Value) -> None:
            old, then, join = self.load_from(address, "i32"), self.new_block("then"), self.new_block("join")
            is_due = self.icmp(self.choose(*PREDICATES), counter, self.operand("i32"))
            self.branch(self.emit("i1", f"and {is_writable}, {is_due.name}"), then, join)
            self.enter(then)
            self.store_to(address, self.binary("add", old, counter))
            self.jump(join)
            self.enter(join)
            self.observe(old)

        self.counted_loop(constant("i32", 0), "nsw", body)

    def copy_through_temporary(self) -> None:
        """The two ends may overlap, and the source may change in between."""
        size, name = self.choose(8, 12, 16), self.fresh_name("%temporary")
        self.blocks[0].lines.insert(0, f"{name} = alloca [{size} x i8], align 8")
        temporary, length = Value("ptr", name, size=size, align=8, base=name), constant("i64", size)
        source, target = (self.within(self.pointer(size), size) for _ in "ab")
        # A variable index keeps the temporary in memory, and a constant one splits it.
        index = (
            self.at_most(self.existing("i64"), 7)
            if self.chance(0.5)
            else constant("i64", self.choose(1, 2, 5))
        )
        part = self.temporary("ptr", f"getelementptr i8, {temporary}, {index}")
        self.copy(temporary, replace(source, base="elsewhere"), length)
        if self.chance(0.3):
            self.store()
        if self.chance(0.3):
            self.store_to(part, self.operand("i8"))
        self.copy(replace(target, base="elsewhere"), temporary, length)
        if self.chance(0.5):
            self.observe(self.load_from(part, "i8"))


def with_flag(text: str) -> str:
    return text.replace("[", "").replace("]", "")


def without_flag(text: str) -> str:
    return re.sub(r"\[\w+\]", "", text)
