"""Atomic accesses and fences among plain ones. One thread runs them, so only values are checked."""

from __future__ import annotations

from random import Random

from .builder import Action, Value
from .memory import SIZES
from .statements import Effects, Statements

UPDATES = ("xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap")
ORDERINGS = ("monotonic", "acquire", "release", "acq_rel", "seq_cst")


class Atomics(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        self.writing = max(self.writing, effects == Effects.WRITE)

    def more_expressions(self) -> list[Action[Value]]:
        return [
            *super().more_expressions(),
            (8 * self.reading, self.atomic_load),
            (4 * self.writing, self.update),
            (3 * self.writing, self.exchange),
        ]

    def more_statements(self) -> list[Action[None]]:
        return [
            *super().more_statements(),
            (4 * self.writing, self.atomic_store),
            (1 * self.writing, lambda: self.statement(f"fence {self.choose(*ORDERINGS[1:])}")),
        ]

    def aligned_place(self) -> tuple[Value, str]:
        pointer, type = self.place()
        return pointer, f"i{8 * min(SIZES[type], pointer.align)}"

    def atomic_load(self) -> Value:
        pointer, type = self.aligned_place()
        # A load that orders other accesses counts as a write.
        ordering = self.choose("unordered", *("monotonic", "acquire", "seq_cst") * bool(self.writing))
        return self.emit(type, f"load atomic {type}, {pointer} {ordering}, align {SIZES[type]}")

    def atomic_store(self) -> None:
        pointer, type = self.aligned_place()
        ordering = self.choose("unordered", "unordered", "monotonic", "release", "seq_cst")
        self.statement(f"store atomic {self.operand(type)}, {pointer} {ordering}, align {SIZES[type]}")

    def update(self) -> Value:
        pointer, type = self.aligned_place()
        operation = f"{self.choose(*UPDATES)} {pointer}, {self.operand(type)}"
        return self.emit(type, f"atomicrmw {operation} {self.choose(*ORDERINGS)}")

    def exchange(self) -> Value:
        pointer, type = self.aligned_place()
        expected = self.load_from(pointer, type) if self.chance(0.4) else self.operand(type)
        orderings = f"{self.choose(*ORDERINGS)} {self.choose('monotonic', 'acquire', 'seq_cst')}"
        pair = self.temporary(
            f"{{ {type}, i1 }}", f"cmpxchg {pointer}, {expected}, {self.operand(type)} {orderings}"
        )
        return self.choose(
            self.emit(type, f"extractvalue {pair}, 0"), self.emit("i1", f"extractvalue {pair}, 1")
        )
