"""Writes one function's text in SSA form.

The generator thinks in numbered variables. Each edge records what the variables hold, and a block gets
phis for those that differ between its edges. Values and facts that all its edges have stay in scope.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import is_
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
Action = tuple[float, Callable[[], Item]]  # with its weight

BRANCH_WEIGHTS = [
    f', !prof !{{!"branch_weights", i32 {a}, i32 {b}}}' for a, b in ((1, 2000), (2000, 1), (0, 5))
]


@dataclass(slots=True, unsafe_hash=True)  # never changed, but `frozen` is slow
class Value:
    type: str
    name: str
    bound: int | None = None  # an integer's greatest unsigned value, if known
    size: int = 0  # the bytes that are valid behind a pointer
    align: int = 1
    base: str = ""  # the object that a pointer is in, if known

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def is_integer(self) -> bool:
        return self.type[0] == "i"

    @property
    def width(self) -> int:
        return int(self.type[1:])

    @property
    def all_ones(self) -> int:
        return (1 << self.width) - 1

    @property
    def top(self) -> int:
        return self.all_ones if self.bound is None else min(self.bound, self.all_ones)


def constant(type: str, number: int) -> Value:
    """An integer constant, wrapped to its type."""
    modulus = 1 << int(type[1:])
    number %= modulus
    signed = number - modulus if 2 * number >= modulus > 2 else number
    return Value(type, str(signed), number)


# All that is known of a pointer variable, wherever it came from.
WIDE_POINTER = Value("ptr", "", size=16, align=8)


@dataclass
class Scope:
    variables: list[Value] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)  # those that dominate this point; none is poison
    facts: list[tuple[Value, bool]] = field(default_factory=list)  # conditions whose outcome is known here


@dataclass
class Block:
    name: str
    variable_count: int
    edges: list[tuple[str, Scope]] = field(default_factory=list)
    phis: list[tuple[Value, int]] = field(default_factory=list)  # with their variables
    lines: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        phis = [
            f"{phi.name} = phi {phi.type} "
            + ", ".join(f"[ {scope.variables[slot].name}, %{source} ]" for source, scope in self.edges)
            for phi, slot in self.phis
        ]
        return "\n  ".join([f"{self.name}:", *phis, *self.lines])


def common_prefix(lists: Iterable[list[Item]]) -> list[Item]:
    first, *others = lists
    length = len(first)
    for other in others:
        length = min(length, [*map(is_, first, other), False].index(False))
    return first[:length]


class Builder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.scope = Scope()
        self.blocks = [Block("entry", 0)]
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def choose(self, *items: Item) -> Item:
        return items[int(self.random.random() * len(items))]

    def weighted(self, *choices: tuple[float, Item]) -> Item:
        totals = list(accumulate([weight for weight, _ in choices]))
        return choices[bisect(totals, self.random.random() * totals[-1])][1]

    def perform(self, *actions: Action[Item]) -> Item:
        return self.weighted(*actions)()

    def fresh_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def statement(self, text: str) -> None:
        self.blocks[-1].lines.append(text)

    def temporary(self, type: str, text: str) -> Value:
        """An instruction that nothing else will pick up, so that it may be poison."""
        value = Value(type, self.fresh_name("%v"))
        self.statement(f"{value.name} = {text}")
        return value

    def publish(self, value: Value) -> Value:
        self.scope.values.append(value)
        return value

    def emit(self, type: str, text: str, bound: int | None = None) -> Value:
        value = self.temporary(type, text)
        value.bound = bound
        return self.publish(value)

    def new_block(self, stem: str) -> Block:
        return Block(self.fresh_name(stem), len(self.scope.variables))

    def edge(
        self, target: Block, *facts: tuple[Value, bool], assign: Mapping[int, Value] | None = None
    ) -> str:
        """Records an edge from here, on which `facts` hold and variables are assigned, as an operand."""
        variables = list(self.scope.variables)
        for slot, value in (assign or {}).items():
            variables[slot] = value
        scope = Scope(variables, list(self.scope.values), [*self.scope.facts, *facts])
        target.edges.append((self.blocks[-1].name, scope))
        return f"label %{target.name}"

    def jump(self, target: Block) -> None:
        self.statement(f"br {self.edge(target)}")

    def branch(
        self, condition: Value, taken: Block, other: Block, assign: Mapping[int, Value] | None = None
    ) -> None:
        """Goes to `taken`, assigning on that edge alone, if the condition holds."""
        first = self.edge(taken, (condition, True), assign=assign)
        weights = self.choose(*BRANCH_WEIGHTS) if self.chance(0.05) else ""
        self.statement(f"br {condition}, {first}, {self.edge(other, (condition, False))}{weights}")

    def enter(self, block: Block, carried: Mapping[int, int | None] | None = None) -> None:
        """Continues in a block. Later edges may change the `carried` variables, within their bounds."""
        self.blocks.append(block)
        scopes = [scope for _, scope in block.edges]
        self.scope = Scope(
            [], common_prefix(s.values for s in scopes), common_prefix(s.facts for s in scopes)
        )
        for slot in range(block.variable_count):
            value, *others = (scope.variables[slot] for scope in scopes)
            is_carried = carried is not None and slot in carried
            if is_carried or any(other != value for other in others) or self.chance(0.02):
                name = self.fresh_name("%v")
                bound = carried.get(slot) if carried else None
                value = (
                    replace(WIDE_POINTER, name=name)
                    if value.type == "ptr"
                    else Value(value.type, name, bound)
                )
                block.phis.append((self.publish(value), slot))
            self.scope.variables.append(value)

    def body(self) -> str:
        return "\n".join(map(str, self.blocks))
