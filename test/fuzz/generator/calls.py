"""Indirect calls, recursion, byval arguments, library calls, and objects that live only for a while."""

from __future__ import annotations

from random import Random

from .builder import Action, Value, constant
from .memory import PATTERN
from .statements import Effects, Statements

LIBRARY = """
@text = internal constant [12 x i8] c"abc\\00ab\\FFd\\00ab\\00"
declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i64 @strlen(ptr)
"""
TEXT = Value("ptr", "@text", size=12, base=PATTERN.base)


class Calls(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        self.helper_counts = (1, 2, 2, 3)
        self.pointer_passing = self.choose("", "", "byval([16 x i8]) align 8")
        self.may_recurse = True
        self.has_short_lived = False

    def more_expressions(self) -> list[Action[Value]]:
        return [
            *super().more_expressions(),
            (6 * bool(self.helpers), self.call),
            (1.5 * self.reading, self.library_call),
        ]

    def more_statements(self) -> list[Action[None]]:
        weight = 3 * (self.budget > 0 and self.effects == Effects.WRITE)
        return [*super().more_statements(), (weight, self.short_lived_object)]

    def callee(self) -> str:
        if self.chance(0.7):
            return super().callee()
        choice = f"select {self.condition()}, ptr {super().callee()}, ptr {super().callee()}"
        return self.temporary("ptr", choice).name

    def library_call(self) -> Value:
        length = constant("i64", self.choose(0, 1, 2, 4, 8))
        first, second = self.within(TEXT, 1), self.within(TEXT, 1)
        if self.chance(0.2):
            return self.emit("i64", f"call i64 @strlen({first})")
        if self.chance(0.3):
            call = self.choose(f"strcmp({first}, {second})", f"strncmp({first}, {second}, {length})")
        else:
            first, second = (self.within(self.choose(PATTERN, self.pointer(8)), 8) for _ in "ab")
            call = f"memcmp({first}, {second}, {length})"
        order = self.temporary("i32", f"call i32 @{call}")  # only its sign is specified
        return self.emit("i1", f"icmp {self.choose('eq', 'ne', 'slt', 'sgt')} {order}, 0")

    def short_lived_object(self) -> None:
        """A block of the heap, or a stack slot between lifetime markers."""
        size, name = self.choose(8, 16, 16, 32), self.fresh_name("%object")
        object, length = Value("ptr", name, size=size, align=8, base=name), constant("i64", size)
        origin = self.choose("stack", "stack", "malloc", "calloc")
        if origin == "stack":
            self.blocks[0].lines.insert(0, f"{name} = alloca [{size} x i8], align 8")
            self.statement(f"call void @llvm.lifetime.start({object})")
        else:
            self.statement(f"{name} = call ptr @{origin}({'i64 1, ' * (origin == 'calloc')}{length})")
        if origin != "calloc":
            if size <= 16 and self.chance(0.6):
                self.copy(object, self.pointer(size), length)
            else:
                self.fill(object, length)
        outer, known = self.has_short_lived, len(self.scope.values)
        self.has_short_lived = True
        self.scope.values += [object] * 3
        self.statements(4)
        if size <= 16 and self.chance(0.5):
            self.copy(self.pointer(size), object, length)
        self.has_short_lived = outer
        del self.scope.values[known:]
        self.statement(f"call void @{'llvm.lifetime.end' if origin == 'stack' else 'free'}({object})")

    # No pointer to a short-lived object may outlast it.

    def value_for(self, slot: int) -> Value:
        old = self.scope.variables[slot]
        return old if self.has_short_lived and old.type == "ptr" else super().value_for(slot)

    def store_pointer(self) -> None:
        if not self.has_short_lived:
            super().store_pointer()
