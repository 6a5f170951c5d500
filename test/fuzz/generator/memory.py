"""Addresses, loads, stores and block copies. Every access is in bounds and reads initialized bytes."""

from __future__ import annotations

import math
from dataclasses import replace
from random import Random

from .builder import WIDE_POINTER, Value, constant
from .expressions import FLOAT_TYPES, Expressions

SIZES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "float": 4, "double": 8}
ACCESS_TYPES = ("i32",) * 8 + ("i64", "i64", "i8", *SIZES)
# Aggregates, their sizes, and indices that lead to a field with the field's offset.
LAYOUTS = (
    ("{ i32, i32, i64 }", 16, {"i32 0": 0, "i32 1": 4, "i32 2": 8}),
    ("{ i8, i16, float, double }", 16, {"i32 1": 2, "i32 2": 4, "i32 3": 8}),
    ("{ i64, [4 x i32] }", 24, {"i32 1, i64 0": 8, "i32 1, i64 1": 12, "i32 1, i64 3": 20}),
    ("[2 x { i32, i32, i64 }]", 32, {"i64 0, i32 1": 4, "i64 1": 16, "i64 1, i32 2": 24}),
    ("[8 x i32]", 32, {"i64 1": 4, "i64 2": 8, "i64 7": 28}),
)
PATTERN = Value("ptr", "@pattern", size=64, align=8, base="pattern")  # constant, so never in scope


def aligned(pointer: Value) -> str:
    return f"ptr align {pointer.align} {pointer.name}"


class Memory(Expressions):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.accesses: list[tuple[Value, str]] = []
        self.pointer_cell: Value | None = None  # a local that holds a wide pointer
        self.indexing = self.choose(0, 0.15, 0.4)  # without variable indices, locals can be split

    def pointer(self, size: int, align: int = 1) -> Value:
        def fits(values: list[Value]) -> list[Value]:
            return [value for value in values if value.size >= size and value.align >= align]

        roots = [value for value in fits(self.scope.values) if not value.name.startswith("%v")]
        pool = self.weighted((5, roots), (2, fits(self.scope.values)), (1, fits(self.scope.variables)))
        return self.choose(*(pool or roots))

    def wide_pointer(self) -> Value:
        """A pointer that a variable or a helper may take."""
        return self.pointer(WIDE_POINTER.size, WIDE_POINTER.align)

    def advance(self, pointer: Value, indices: str, stride: int, farthest: int) -> Value:
        flags = self.choose("", " inbounds", " inbounds", " inbounds nuw")
        name = self.temporary("ptr", f"getelementptr{flags} {indices}").name
        moved = replace(
            pointer, name=name, size=pointer.size - farthest, align=math.gcd(pointer.align, stride)
        )
        return moved if pointer.base == PATTERN.base else self.publish(moved)

    def within(self, pointer: Value, size: int) -> Value:
        """An address at or after a pointer, with room for `size` bytes."""
        room = pointer.size - size
        stride = size if size in (1, 2, 4, 8) and self.chance(0.9) else self.choose(1, 4, 8)
        if room < stride or self.chance(0.3):
            return pointer
        if self.chance(self.indexing):
            index = self.convert(self.at_most(self.existing(), room // stride), "i64", signed=False)
            return self.advance(pointer, f"i{8 * stride}, {pointer}, {index}", stride, index.top * stride)
        layout, layout_size, fields = self.choose(*LAYOUTS)
        path, offset = self.choose(*fields.items())
        if layout_size <= pointer.size and offset <= room and self.chance(0.4):
            return self.advance(pointer, f"{layout}, {pointer}, i64 0, {path}", offset, offset)
        offset = stride * min(self.choose(1, 1, 2, 3), room // stride)
        return self.advance(pointer, f"i8, {pointer}, i64 {offset}", offset, offset)

    def select_pointer(self, size: int, align: int = 1) -> Value:
        first, second = self.pointer(size, align), self.pointer(size, align)
        name = self.temporary("ptr", f"select {self.condition()}, {first}, {second}").name
        return self.publish(
            Value("ptr", name, None, min(first.size, second.size), min(first.align, second.align))
        )

    def new_wide_pointer(self) -> Value:
        if self.pointer_cell and self.chance(0.5):
            name = self.temporary("ptr", f"load ptr, {self.pointer_cell}").name
            return self.publish(replace(WIDE_POINTER, name=name))
        return (
            self.select_pointer(WIDE_POINTER.size, WIDE_POINTER.align)
            if self.chance(0.3)
            else self.wide_pointer()
        )

    def place(self) -> tuple[Value, str]:
        """An address and a type to access, more often than not one that was accessed before."""
        type = self.choose(*ACCESS_TYPES)
        if seen := [access for access in self.accesses[-8:] if access[0] in self.scope.values]:
            pointer, old_type = self.choose(*seen)
            if self.chance(0.5):
                return pointer, old_type
            if SIZES[type] <= pointer.size and self.chance(0.3):
                return pointer, type
        size = SIZES[type]
        pointer = self.select_pointer(size) if self.chance(0.1) else self.within(self.pointer(size), size)
        self.accesses.append((pointer, type))
        return pointer, type

    def load_from(self, pointer: Value, type: str) -> Value:
        return self.emit(type, f"load {type}, {pointer}, align {min(pointer.align, SIZES[type])}")

    def load(self) -> Value:
        if self.chance(0.07):
            type = self.choose(*ACCESS_TYPES)
            return self.load_from(self.within(PATTERN, SIZES[type]), type)
        return self.load_from(*self.place())

    def store_to(self, pointer: Value, value: Value) -> None:
        if value.type in FLOAT_TYPES and value.name.startswith("%"):
            value = self.without_nan(value)
        volatile = " volatile" * self.chance(0.02)
        self.statement(f"store{volatile} {value}, {pointer}, align {min(pointer.align, SIZES[value.type])}")

    def store(self) -> None:
        pointer, type = self.place()
        value = self.perform(
            (4, lambda: self.operand(type)),
            (2, lambda: self.convert(self.pure_expression(), type)),
            (1, lambda: self.load_from(pointer, type)),
        )
        if value.is_integer and self.chance(0.3):
            value = self.binary(self.choose("add", "xor"), self.load_from(pointer, type), value)
        self.store_to(pointer, value)

    def store_pointer(self) -> None:
        self.statement(f"store {self.wide_pointer()}, {self.pointer_cell}")

    def fill(self, target: Value, length: Value) -> None:
        self.statement(f"call void @llvm.memset({aligned(target)}, {self.operand('i8')}, {length}, i1 false)")

    def copy(self, target: Value, source: Value, length: Value) -> None:
        disjoint = target.base and source.base and target.base != source.base
        name = "memcpy" if disjoint and self.chance(0.9) else "memmove"
        self.statement(f"call void @llvm.{name}({aligned(target)}, {aligned(source)}, {length}, i1 false)")

    def block_operation(self) -> None:
        size = self.choose(1, 3, 4, 4, 8, 8, 12, 16, 16)
        length = self.at_most(self.existing("i64"), size) if self.chance(0.1) else constant("i64", size)
        target = self.within(self.pointer(size), size)
        if self.chance(0.35):
            self.fill(target, length)
        else:
            self.copy(target, self.within(PATTERN if self.chance(0.15) else self.pointer(size), size), length)
        self.accesses.append((target, self.choose(*(type for type in ACCESS_TYPES if SIZES[type] <= size))))

    def compare_pointers(self) -> Value:
        return self.emit("i1", f"icmp {self.choose('eq', 'ne')} {self.pointer(1)}, {self.pointer(1).name}")

    def allocate(self) -> Value:
        """An initialized local: a scalar or an aggregate."""
        scalar = self.choose(*ACCESS_TYPES)
        type, size = (scalar, SIZES[scalar]) if self.chance(0.4) else self.choose(*LAYOUTS)[:2]
        name = self.fresh_name("%local")
        self.statement(f"{name} = alloca {type}, align 8")
        local, length = Value("ptr", name, size=size, align=8, base=name), constant("i64", size)
        if type == scalar:
            self.store_to(local, self.operand(type))
            self.accesses.append((local, type))
        elif self.chance(0.4):
            self.fill(local, length)
        else:
            has_source = any(value.size >= size for value in self.scope.values)
            self.copy(local, self.pointer(size) if has_source and self.chance(0.5) else PATTERN, length)
        return self.publish(local)
