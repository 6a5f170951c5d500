"""Switches of the shapes that become tables, ranges and arithmetic, and control flow without structure."""

from __future__ import annotations

from .builder import Action, Block, Value, constant
from .statements import MAX_LOOP_DEPTH, Statements


class Switches(Statements):
    def more_statements(self) -> list[Action[None]]:
        nesting = self.budget > 0
        return [
            *super().more_statements(),
            (5, self.value_switch),
            (3 * nesting, self.switch),
            (2 * nesting, self.compare_chain),
        ]

    def selector(self) -> Value:
        """Often a value that an earlier switch or compare has tested."""
        if self.chance(0.3) and (old := self.recall(self.compares)):
            return old[1]
        value = self.perform((5, self.existing), (1, self.select), (1, self.arithmetic), (1, self.cast))
        return self.at_most(value, self.choose(3, 7, 15)) if self.chance(0.5) else value

    def case_values(self, type: str) -> list[Value]:
        """A run of values, perhaps with gaps, a stride, or a wrap past the largest number."""
        sign = 1 << (int(type[1:]) - 1)
        first = self.choose(0, 0, 0, 1, 2, -1, -3, sign - 2)
        stride, density = self.choose(1, 1, 1, 1, 2, 4, 3), self.choose(1, 1, 0.7)
        steps = [step for step in range(self.choose(2, 3, 4, 5, 8, 16)) if not step or self.chance(density)]
        return list(dict.fromkeys(constant(type, first + stride * step) for step in steps))

    def value_switch(self) -> None:
        """Its cases only choose constants."""
        slots = [slot for slot in self.assignable if self.scope.variables[slot].type != "ptr"]
        slots = self.random.sample(slots, min(len(slots), self.choose(1, 1, 2)))
        value = self.selector()
        numbers, join = self.case_values(value.type), self.new_block("join")
        self.remember(self.compares, "eq", value, numbers[0])
        slope, start, is_linear = (
            self.choose(1, 1, -1, 2, 5, 100),
            self.choose(0, 1, -7, 120),
            self.chance(0.4),
        )
        arms = [self.new_block("case") for _ in range(len(numbers) if is_linear or self.chance(0.6) else 2)]
        default = self.new_block("default")
        blocks = [arms[index % len(arms)] for index in range(len(numbers))]
        cases = " ".join(
            f"{number}, {self.edge(block)}" for number, block in zip(numbers, blocks, strict=True)
        )
        self.statement(f"switch {value}, {self.edge(default)} [ {cases} ]")
        is_covered = {number.top for number in numbers} >= set(range(min(value.top, 16) + 1))
        for arm, number in [*zip(arms, numbers, strict=False), (default, numbers[0])]:
            self.enter(arm)
            if arm is default and is_covered and value.top < 16 and self.chance(0.7):
                self.statement("unreachable")
                continue
            for slot in slots if arm is not default or self.chance(0.6) else ():
                type = self.scope.variables[slot].type
                on_line = is_linear and type[0] == "i" and arm is not default and self.chance(0.97)
                self.scope.variables[slot] = (
                    constant(type, start + slope * int(number.name)) if on_line else self.literal(type)
                )
            self.jump(join)
        self.enter(join)

    def compare_chain(self) -> None:
        """Tests of one value, which may become a switch."""
        value, then, join = self.selector(), self.new_block("then"), self.new_block("join")
        tested = None
        for number in self.case_values(value.type)[:5]:
            if tested and self.chance(0.6):
                onward = self.new_block("next")
                self.branch(
                    tested, then, onward, {slot: self.value_for(slot) for slot in self.assignable[:1]}
                )
                self.enter(onward)
                tested = None
            test = self.icmp(self.weighted((9, "eq"), (1, "ult"), (1, "sgt")), value, number)
            tested = self.emit("i1", f"or {tested}, {test.name}") if tested else test
        assert tested
        self.branch(tested, then, join)
        self.enter(then)
        self.statements(2)
        self.jump(join)
        self.enter(join)


class Gotos(Statements):
    def more_statements(self) -> list[Action[None]]:
        may_loop = self.budget > 0 and self.loop_depth < MAX_LOOP_DEPTH
        return [*super().more_statements(), (5 * may_loop, self.tangle), (may_loop, self.irreducible_cycle)]

    def dispatch(self, first: Block, *others: Block) -> None:
        """Goes to one of some blocks."""
        if not others:
            self.jump(first)
        elif len(others) == 1 and self.chance(0.8):
            self.branch(self.condition(), first, others[0])
        elif self.chance(0.15):
            address = Value("ptr", f"blockaddress(@{self.name}, %{first.name})")
            for other in others:
                choice = (
                    f"select {self.condition()}, ptr blockaddress(@{self.name}, %{other.name}), {address}"
                )
                address = self.temporary("ptr", choice)
            self.statement(f"indirectbr {address}, [ {', '.join(map(self.edge, (first, *others)))} ]")
        else:
            value = self.at_most(self.existing("i32"), 3)
            cases = " ".join(f"i32 {number}, {self.edge(other)}" for number, other in enumerate(others))
            self.statement(f"switch {value}, {self.edge(first)} [ {cases} ]")

    def tangle(self) -> None:
        """Blocks that jump among each other at random. Only the jumps back spend fuel."""
        fuel = self.trip_count()
        with self.cycle() as (exit, carried):
            counter = self.declare(constant(fuel.type, 0))
            # No block need dominate another, so all that passes between them goes through phis.
            carried = {slot: value.bound for slot, value in enumerate(self.scope.variables)} | carried
            carried[counter] = None
            blocks = [self.new_block("tangle") for _ in range(self.random.randint(2, 5))]
            values, facts = list(self.scope.values), list(self.scope.facts)
            self.dispatch(blocks[0], *self.random.sample(blocks, self.choose(0, 1, 1, 2)))
            for index, block in enumerate(blocks):
                self.enter(block, carried)
                self.scope.values, self.scope.facts = [*values, *self.scope.variables], list(facts)
                if self.chance(0.8):
                    self.statements(2)
                others = self.random.choices(blocks, k=self.choose(0, 1, 1, 1, 2))
                if any(other is earlier for other in others for earlier in blocks[: index + 1]):
                    spent = self.binary("add", self.scope.variables[counter], constant(fuel.type, 1))
                    self.scope.variables[counter], onward = spent, self.new_block("fuelled")
                    self.branch(self.icmp("ugt", spent, fuel), exit.block, onward)
                    self.enter(onward)
                self.dispatch([*blocks, exit.block][index + 1], *others)
