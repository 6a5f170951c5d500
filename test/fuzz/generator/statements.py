"""Assignments, calls and control flow. Every cycle has a counter that nothing else assigns."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random

from .builder import Action, Block, Value, constant
from .memory import ACCESS_TYPES, Memory

MAX_LOOP_DEPTH = 3
CHECKSUM = 0  # the variable into which results are mixed


class Effects(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2


@dataclass(frozen=True)
class Target:
    """Where a break, a continue or a return goes, and the variables that it may assign on the way."""

    block: Block
    assignable: Sequence[int]


class Statements(Memory):
    """A subclass adds its own kind of code through `more_expressions` and `more_statements`."""

    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random)
        self.effects = effects
        self.budget = budget  # statements left
        self.assignable: list[int] = []
        self.targets: list[Target] = []
        self.loop_depth = 0
        self.name = ""
        self.suffix = ""  # what follows the attributes in the function's heading
        self.variable_types: list[str] = [*self.types, "double"]
        self.helpers: list[str] = []
        self.helper_counts: Sequence[int] = (0, 0, 0, 1, 2)
        self.pointer_passing = ""  # the attributes of the helpers' pointer parameter
        self.may_recurse = self.may_throw = False
        self.nullable: Value | None = None  # an argument that is null or a wide pointer
        self.promises: list[tuple[str, Value, Value]] = []  # compares that the caller makes true
        # Each function leans its own way, so that some have no memory accesses or loops in the way.
        self.reading = self.choose(0.2, 1, 2) if effects >= Effects.READ else 0
        self.writing = self.reading * self.choose(0.3, 1) if effects >= Effects.WRITE else 0
        self.looping = self.choose(0, 1, 1, 2)

    def declare(self, value: Value) -> int:
        self.scope.variables.append(value)
        return len(self.scope.variables) - 1

    def more_expressions(self) -> list[Action[Value]]:
        return []

    def more_statements(self) -> list[Action[None]]:
        return []

    def instruction(self, type: str, text: str) -> Value:
        """Like `temporary`, but the type may be void."""
        if type != "void":
            return self.temporary(type, text)
        self.statement(text)
        return Value(type, "")

    def call_function(self, type: str, callee: str) -> Value:
        return self.instruction(type, f"call {type} {callee}")

    def callee(self) -> str:
        return f"@{self.choose(*self.helpers)}"

    def pointer_argument(self) -> str:
        return f"ptr {self.pointer_passing} {self.wide_pointer().name}"

    def call(self) -> Value:
        text = f"{self.callee()}({self.operand('i32')}, {self.operand('i64')}, {self.pointer_argument()})"
        result = self.publish(self.call_function("i64", text))
        if self.chance(0.4):
            self.observe(result)
            if self.chance(0.5):
                self.store()
            result = self.publish(self.call_function("i64", text))
        return result

    def expression(self) -> Value:
        return self.perform(
            (10, self.pure_expression),
            (6 * self.reading, self.load),
            (0.2 * self.reading, self.compare_pointers),
            (1.5 * bool(self.helpers), self.call),
            *self.more_expressions(),
        )

    def observe(self, value: Value) -> None:
        scaled = self.temporary("i64", f"mul {self.scope.variables[CHECKSUM]}, 31")
        self.scope.variables[CHECKSUM] = self.emit("i64", f"add {scaled}, {self.bits(value).name}")

    def value_for(self, slot: int) -> Value:
        old = self.scope.variables[slot]
        if old.type == "ptr":
            return self.new_wide_pointer()
        if self.chance(0.2):
            return self.literal(old.type)
        new = self.convert(self.expression(), old.type)
        return (
            self.binary(self.choose("add", "sub", "xor"), old, new)
            if old.is_integer and self.chance(0.4)
            else new
        )

    def assign(self) -> None:
        if self.assignable:
            slot = self.choose(*self.assignable)
            self.scope.variables[slot] = self.value_for(slot)

    def assume(self) -> None:
        if self.scope.facts and self.chance(0.4):
            condition, holds = self.choose(*self.scope.facts)
            if not holds:
                condition = self.emit("i1", f"xor {condition}, true")
        else:
            value = self.existing()
            condition = self.icmp(
                *self.choose(*self.promises, ("ule", value, constant(value.type, value.top)))
            )
        self.statement(f"call void @llvm.assume({condition})")

    def statements(self, most: int) -> None:
        for _ in range(self.random.randint(1, most)):
            self.budget -= 1
            nesting = self.budget > 0
            looping = self.looping * (nesting and self.loop_depth < MAX_LOOP_DEPTH)
            self.perform(
                (5, lambda: self.observe(self.expression())),
                (5, self.assign),
                (4 * self.writing, self.store),
                (0.8 * self.writing, self.block_operation),
                (0.5 * bool(self.pointer_cell), self.store_pointer),
                (0.6 * bool(self.promises), self.assume),
                (4 * nesting, self.conditional),
                (0.8 * nesting, self.switch),
                (1.0 * nesting, self.guarded_operation),
                ((3 if self.loop_depth else 0.3) * nesting, self.leave),
                (2 * looping, self.loop),
                (0.3 * looping, self.irreducible_cycle),
                *self.more_statements(),
            )

    # Branches

    def conditional(self) -> None:
        then, join = self.new_block("then"), self.new_block("join")
        other = self.new_block("else") if self.chance(0.5) else join
        self.branch(self.condition(), then, other)
        for arm in [then] if other is join else [then, other]:
            self.enter(arm)
            if self.chance(0.2) and (compare := self.recall(self.compares[-1:])):
                self.observe(compare[1])  # an equality may have replaced it
            self.statements(3)
            self.jump(join)
        self.enter(join)

    def switch(self) -> None:
        value = self.existing()
        if self.chance(0.6):
            value = self.at_most(value, self.choose(3, 7))
        arms = [self.new_block("case") for _ in range(self.random.randint(1, 3))]
        join = self.new_block("join")
        # Cases share blocks, and may leave a loop.
        others = [join, *(target.block for target in self.targets[-2:] if self.chance(0.3))]
        default, *blocks = arms + self.random.choices(arms + others, k=self.random.randint(1, 3))
        if self.chance(0.4):
            default, blocks = self.choose(*others), [default, *blocks]
        numbers = dict.fromkeys(
            constant(value.type, number) for number in self.random.sample(range(-1, 8), 7)
        )
        cases = " ".join(
            f"{number}, {self.edge(block)}" for number, block in zip(numbers, blocks, strict=False)
        )
        self.statement(f"switch {value}, {self.edge(default)} [ {cases} ]")
        arms = [arm for arm in arms if arm.edges]
        for arm, following in zip(arms, [*arms[1:], join], strict=False):
            self.enter(arm)
            self.statements(2)
            self.jump(following if self.chance(0.25) else join)
        self.enter(join)

    def guarded_operation(self) -> None:
        """A division or a load that is undefined or poison unless its branch is taken."""
        then, join = self.new_block("guarded"), self.new_block("join")
        if self.reading and self.chance(0.2):  # only here is the value in its range
            pointer = self.within(self.pointer(4), 4)
            self.branch(self.icmp("ult", self.load_from(pointer, "i32"), constant("i32", 4)), then, join)
            self.enter(then)
            facts = "!range !{i32 0, i32 4}" + ", !noundef !{}" * self.chance(0.5)
            self.observe(self.emit("i32", f"load i32, {pointer}, align 1, {facts}", 3))
        elif self.nullable and self.chance(0.4):
            self.branch(self.emit("i1", f"icmp ne {self.nullable}, null"), then, join)
            self.enter(then)
            self.observe(self.load_from(self.nullable, self.choose(*ACCESS_TYPES)))
            if self.chance(0.3):
                self.store_to(self.nullable, self.operand("i32"))
        else:
            divisor = self.existing()
            dividend, signed = self.operand(divisor.type), self.chance(0.5)
            self.branch(self.icmp("sgt" if signed else "ne", divisor, constant(divisor.type, 0)), then, join)
            self.enter(then)
            opcode = ("s" if signed else "u") + self.choose("div", "rem")
            self.observe(self.emit(divisor.type, f"{opcode} {dividend}, {divisor.name}"))
        self.jump(join)
        self.enter(join)

    def exit_values(self, target: Target) -> dict[int, Value]:
        """Values that only one edge uses, so that the target's phis differ and their operands can sink."""
        count = min(len(target.assignable), self.choose(0, 1, 1, 2))
        return {slot: self.value_for(slot) for slot in self.random.sample(target.assignable, count)}

    def leave(self) -> None:
        target = self.choose(*self.targets, *self.targets[-2:])
        rest = self.new_block("stay")
        if self.chance(0.7):
            values = self.exit_values(target)
            self.branch(self.condition(), target.block, rest, values)
        else:
            leaving = self.new_block("leave")
            self.branch(self.condition(), rest, leaving)
            self.enter(leaving)
            self.statements(2)
            self.jump(target.block)
        self.enter(rest)

    # Cycles

    @contextlib.contextmanager
    def cycle(self) -> Iterator[tuple[Target, dict[int, int | None]]]:
        """Yields a cycle's exit and the variables that it changes; the others are invariant in it."""
        outer = self.assignable, self.targets, self.invariant_count
        exit = Target(self.new_block("exit"), self.assignable)
        self.assignable = [slot for slot in self.assignable if self.chance(0.6)]
        self.targets = [*self.targets, exit]
        self.invariant_count = len(self.scope.values)
        self.loop_depth += 1
        yield exit, dict.fromkeys([CHECKSUM, *self.assignable])
        self.loop_depth -= 1
        self.assignable, self.targets, self.invariant_count = outer
        self.enter(exit.block)

    def trip_count(self) -> Value:
        type = self.choose("i32", "i32", "i64", "i8")
        most = self.choose(3, 7, 7, 31 if self.loop_depth == 0 else 3)
        if self.chance(0.4):
            return constant(type, self.random.randint(1, most))
        return self.at_most(self.existing(type), most)

    def loop(self) -> None:
        trips = self.trip_count()
        zero, one = constant(trips.type, 0), constant(trips.type, 1)
        tests_first = self.chance(0.5)
        counts_down = tests_first and self.chance(0.25)
        start, step = (trips, constant(trips.type, -1)) if counts_down else (zero, one)

        with self.cycle() as (exit, carried):
            counter = self.declare(start)
            carried[counter] = trips.top
            steps = {counter: step}
            if self.chance(0.4):  # a twin, or nearly
                twin = self.declare(self.choose(start, start, start, one))
                carried[twin], steps[twin] = None, self.choose(step, step, self.literal(trips.type))

            def count() -> None:
                for slot, amount in steps.items():
                    self.scope.variables[slot] = self.binary("add", self.scope.variables[slot], amount)

            def test(onward: Block) -> None:
                values = self.exit_values(exit)
                predicate = (
                    self.choose("eq", "sle")
                    if counts_down
                    else self.choose("uge", "sge", "eq" if tests_first else "uge")
                )
                done = self.icmp(predicate, self.scope.variables[counter], zero if counts_down else trips)
                self.branch(done, exit.block, onward, values)

            header, body, latch = (self.new_block(stem) for stem in ("header", "body", "latch"))
            self.jump(header)
            self.enter(header, carried)
            if len(steps) > 1:
                self.observe(self.binary("sub", *(self.scope.variables[slot] for slot in steps)))
            if tests_first:
                test(body)
                self.enter(body)
                if self.chance(0.3):  # each continue is a back edge of its own
                    count()
                    latch = header
            self.targets.append(Target(latch, self.assignable))
            self.statements(5)
            self.jump(latch)
            if latch is not header:
                self.enter(latch)
                count()
                if tests_first:
                    self.jump(header)
                else:
                    test(header)

    def irreducible_cycle(self) -> None:
        """Two blocks that lead to each other, and can both be entered from outside."""
        trips, condition = self.trip_count(), self.condition()
        with self.cycle() as (exit, carried):
            counter = self.declare(constant(trips.type, 0))
            carried[counter] = trips.top
            first, second = self.new_block("cycle"), self.new_block("cycle")
            self.statement(f"br {condition}, {self.edge(first)}, {self.edge(second)}")
            for block, following in ((first, second), (second, first)):
                self.enter(block, carried)
                self.statements(3)
                count = self.binary("add", self.scope.variables[counter], constant(trips.type, 1))
                self.scope.variables[counter] = count
                self.branch(self.icmp("uge", count, trips), exit.block, following)
