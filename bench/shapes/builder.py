"""Writes LLVM IR the way a front end does, and keeps the list of shapes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

PRELUDE = r"""
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@seeds = global [4 x i64] [i64 7046029254386353128, i64 3141592653589793237,
                           i64 2718281828459045234, i64 1618033988749894847]
@sink = global i64 0
@format = private constant [9 x i8] c"%016llx\0A\00"
@_ZTIi = external constant ptr

declare i32 @printf(ptr, ...)
declare void @abort() noreturn nounwind cold
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
"""

DEBUG_PRELUDE = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shape.c", directory: "/")
!2 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{null})
"""

PERSONALITY = "personality ptr @__gxx_personality_v0"


class Module:
    """Top-level text, a running size, and a fixed pseudo-random stream."""

    def __init__(self, debug_info: bool) -> None:
        self.parts: list[str] = [PRELUDE]
        self.debug_info = debug_info
        self.metadata: list[str] = []
        self.size = 0
        self._state = 1

    def rand(self, bound: int) -> int:
        """Return the next number in range(bound)."""
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._state >> 32) % bound

    def pick(self, items: Sequence[T]) -> T:
        return items[self.rand(len(items))]

    def const(self) -> int:
        """Return an odd 31-bit constant."""
        return self.rand(2**31) | 1

    def add(self, text: str, size: int = 0) -> None:
        self.parts.append(text)
        self.size += size

    def node(self, text: str) -> str:
        """Add a metadata node, in which SELF stands for the node."""
        name = f"!{len(self.metadata) + 5}"  # after those of the prelude
        self.metadata.append(f"{name} = {text.replace('SELF', name)}")
        return name

    @contextmanager
    def define(self, header: str) -> Iterator[Function]:
        function = Function(self)
        yield function
        header += f" !dbg {function.scope}" if function.scope else ""
        self.add("\n".join([f"define {header} {{", "entry:", *function.allocas, *function.body, "}"]))

    def define_may_throw(self, name: str) -> None:
        """Define a function that publishes its argument. It is weak, so it must be assumed to throw."""
        with self.define(f"weak void {name}(i64 %x)") as f:
            f.publish("%x")
            f.do("ret void")

    @contextmanager
    def work(self) -> Iterator[tuple[Function, str]]:
        """Define @work(%seed); yield it and a local hash, which it returns."""
        with self.define("i64 @work(i64 %seed) noinline") as f:
            h = f.local("%seed")
            yield f, h
            f.do(f"ret i64 {f.load(h)}")


class Function:
    """Emits one body the way a front end does. Values are i64 unless typed."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.allocas: list[str] = []
        self.body: list[str] = []
        self.block = "%entry"
        self._names = 0
        self.scope = ""
        if module.debug_info:
            self.scope = module.node(
                'distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)'
            )

    def location(self) -> str:
        return f"!DILocation(line: {len(self.body) // 4 + 1}, scope: {self.scope})"

    def name(self, prefix: str = "b") -> str:
        self._names += 1
        return f"%{prefix}{self._names}"

    def start(self, label: str) -> None:
        self.body.append(f"{label[1:]}:")
        self.block = label

    def do(self, text: str) -> None:
        self.body.append(f"  {text}, !dbg {self.location()}" if self.scope else f"  {text}")
        self.module.size += 1

    def op(self, text: str) -> str:
        value = self.name("v")
        self.do(f"{value} = {text}")
        return value

    def alloca(self, ty: str = "i64", prefix: str = "a") -> str:
        slot = self.name(prefix)
        self.allocas.append(f"  {slot} = alloca {ty}")
        self.module.size += 1
        return slot

    def local(self, initial: str | int) -> str:
        slot = self.alloca(prefix="local")
        self.declare(slot)
        self.store(initial, slot)
        return slot

    def declare(self, slot: str) -> None:
        """With debug info, say that a source variable lives in the slot."""
        if self.scope:
            name = f"v{len(self.body)}"
            variable = self.module.node(f'!DILocalVariable(name: "{name}", scope: {self.scope}, type: !2)')
            self.body.append(f"  #dbg_declare(ptr {slot}, {variable}, !DIExpression(), {self.location()})")

    def load(self, address: str, ty: str = "i64") -> str:
        return self.op(f"load {ty}, ptr {address}")

    def store(self, value: str | int, address: str, ty: str = "i64") -> None:
        self.do(f"store {ty} {value}, ptr {address}")

    def at(self, base: str, index: str | int, ty: str = "i64") -> str:
        return self.op(f"getelementptr inbounds {ty}, ptr {base}, i64 {index}")

    def bit(self, value: str, position: int) -> str:
        """Test one bit of a value."""
        masked = self.op(f"and i64 {value}, {1 << position}")
        return self.op(f"icmp ne i64 {masked}, 0")

    def mix(self, a: str, b: str | int) -> str:
        """Hash two values; one-to-one in each, so a wrong value reaches the checksum."""
        both = self.op(f"xor i64 {a}, {b}")
        product = self.op(f"mul i64 {both}, 6364136223846793005")
        return self.op(f"call i64 @llvm.fshl.i64(i64 {product}, i64 {product}, i64 29)")

    def absorb(self, slot: str, value: str | int) -> None:
        """Mix a value into the hash kept at an address."""
        self.store(self.mix(self.load(slot), value), slot)

    def absorb_all(self, slot: str, addresses: Sequence[str]) -> None:
        for address in addresses:
            self.absorb(slot, self.load(address))

    def increase(self, slot: str, amount: str | int) -> str:
        total = self.op(f"add i64 {self.load(slot)}, {amount}")
        self.store(total, slot)
        return total

    def copy(self, to: str, source: str, size: int) -> None:
        self.do(f"call void @llvm.memcpy.p0.p0.i64(ptr {to}, ptr {source}, i64 {size}, i1 false)")

    def unknown(self) -> str:
        """Return what was last published, of which nothing is known."""
        return self.op("load volatile i64, ptr @sink")

    def rarely(self) -> str:
        """Return a condition that no seed meets."""
        return self.op(f"icmp eq i64 {self.unknown()}, {self.module.const()}")

    def publish(self, value: str) -> None:
        """Store a value where it cannot be removed or speculated."""
        self.do(f"store volatile i64 {value}, ptr @sink")

    def opaque(self, ty: str, value: str | int) -> str:
        """Return a constant through a volatile load, so that nothing is known of it."""
        cell = f"@opaque{len(self.module.parts)}"
        self.module.add(f"{cell} = global {ty} {value}")
        return self.op(f"load volatile {ty}, ptr {cell}")

    def array(self, values: Sequence[int]) -> str:
        """Return an opaque pointer to the given words."""
        name = f"@array{len(self.module.parts)}"
        self.module.add(f"{name} = global [{len(values)} x i64] [{', '.join(f'i64 {v}' for v in values)}]")
        return self.opaque("ptr", name)

    def buffer(self, words: int) -> str:
        """Return an opaque pointer to words filled from %seed."""
        name = f"@buffer{len(self.module.parts)}"
        self.module.add(f"{name} = global [{words} x i64] zeroinitializer")
        base = self.opaque("ptr", name)
        self.do(f"call void @fill(ptr {base}, i64 {words}, i64 %seed)")
        return base

    def digest(self, base: str, words: int) -> str:
        return self.op(f"call i64 @digest(ptr {base}, i64 {words})")

    def goto(self, label: str) -> None:
        self.do(f"br label {label}")

    def enter(self, label: str) -> str:
        """Fall through into a new block."""
        self.goto(label)
        self.start(label)
        return label

    def labels(self, count: int) -> list[str]:
        return [self.name() for _ in range(count)]

    def switch(self, value: str, default: str, targets: Sequence[str]) -> None:
        """Go to targets[value]. Each case counts as an instruction."""
        cases = " ".join(f"i64 {k}, label {label}" for k, label in enumerate(targets))
        self.do(f"switch i64 {value}, label {default} [{cases}]")
        self.module.size += len(targets)

    def leave_if(self, condition: str, label: str) -> None:
        onward = self.name()
        self.do(f"br i1 {condition}, label {label}, label {onward}")
        self.start(onward)

    def unless(self, condition: str, label: str) -> None:
        """Go to a label unless the condition holds; otherwise carry on."""
        onward = self.name()
        self.do(f"br i1 {condition}, label {onward}, label {label}")
        self.start(onward)

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        """if (condition) { ... }"""
        join = self.name()
        self.unless(condition, join)
        yield
        self.enter(join)

    @contextmanager
    def loop(self, end: str | int, begin: str | int = 0) -> Iterator[str]:
        """for (i = begin; i < end; i++) { ... }; yields i."""
        counter, head, done = self.local(begin), self.name(), self.name()
        self.enter(head)
        i = self.load(counter)
        self.unless(self.op(f"icmp ult i64 {i}, {end}"), done)
        yield i
        self.store(self.op(f"add nuw i64 {i}, 1"), counter)
        self.goto(head)
        self.start(done)

    @contextmanager
    def do_while(self, trips: str | int) -> Iterator[str]:
        """i = 0; do { ... } while (++i < trips); yields i."""
        counter = self.local(0)
        head = self.enter(self.name())
        yield self.load(counter)
        self.leave_if(self.op(f"icmp ult i64 {self.increase(counter, 1)}, {trips}"), head)


Writer = Callable[[Module, int], None]


@dataclass(frozen=True)
class Shape:
    """`write(module, n)` adds about n instructions, among them those of @work."""

    write: Writer
    aim: str  # what it is hard for
    debug_info: bool
    runs_when_large: bool  # whether lli copes with it unoptimized


SHAPES: dict[str, Shape] = {}


def shape(aim: str, debug_info: bool = False, runs_when_large: bool = True) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        SHAPES[write.__name__] = Shape(write, aim, debug_info, runs_when_large)
        return write

    return register


def define_driver(m: Module, names: Sequence[str]) -> None:
    """Define @fill, @digest and @main, which are the same in every module."""
    with m.define("void @fill(ptr %words, i64 %count, i64 %seed) noinline") as f:
        h = f.local("%seed")
        with f.loop("%count") as i:
            f.absorb(h, i)
            f.store(f.load(h), f.at("%words", i))
        f.do("ret void")
    with m.define("i64 @digest(ptr %words, i64 %count) noinline") as f:
        h = f.local(1)
        with f.loop("%count") as i:
            f.absorb(h, f.load(f.at("%words", i)))
        f.do(f"ret i64 {f.load(h)}")
    with m.define("i32 @main()") as f:
        for name in names:
            h = f.local(1)
            with f.loop(4) as i:
                seed = f.op(f"load volatile i64, ptr {f.at('@seeds', i)}")
                f.publish(seed)
                f.absorb(h, f.op(f"call i64 @{name}.work(i64 {seed})"))
            f.absorb(h, f.unknown())
            f.op(f"call i32 (ptr, ...) @printf(ptr @format, i64 {f.load(h)})")
        f.do("ret i32 0")


def defined_names(lines: Iterable[str]) -> set[str]:
    return {found[1] for line in lines if (found := re.match(r"(?:define [^@]*)?@(\w+)[ (]", line))}


def with_prefix(text: str, prefix: str, own: set[str]) -> str:
    """Rename the globals that are in `own`."""
    return re.sub(r"@(\w+)", lambda use: f"@{prefix}.{use[1]}" if use[1] in own else use[0], text)


def generate(names: Sequence[str], n: int, debug_info: bool) -> str:
    """Return one program with these shapes, which prints a checksum for each."""
    m = Module(debug_info or any(SHAPES[name].debug_info for name in names))
    for name in names:
        first, m.size = len(m.parts), 0
        SHAPES[name].write(m, n)
        text = "\n".join(m.parts[first:])
        m.parts[first:] = [with_prefix(text, name, defined_names(text.splitlines()))]
    define_driver(m, names)
    return "\n".join([*m.parts, DEBUG_PRELUDE if m.debug_info else "", *m.metadata, ""])
