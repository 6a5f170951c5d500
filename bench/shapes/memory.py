"""Shapes of loads, stores, stack slots and copies."""

from shapes.builder import Module, shape


@shape("sroa: fields times lifetimes")
def wide_struct(m: Module, n: int) -> None:
    """One local with thousands of fields, whose lifetime starts anew for each."""
    fields = n // 9
    with m.work() as (f, h):
        record = f.alloca(f"[{fields} x i64]")
        f.enter(f.name())
        for k in range(fields):
            f.do(f"call void @llvm.lifetime.start.p0(ptr {record})")
            f.store(f.unknown(), f.at(record, k))
            f.increase(h, f.load(f.at(record, k)))
            f.do(f"call void @llvm.lifetime.end.p0(ptr {record})")


@shape("sroa: fields times copies")
def struct_relay(m: Module, n: int) -> None:
    """A struct with thousands of fields is copied back and forth as often."""
    fields = n // 10
    with m.work() as (f, h):
        record = f.alloca(f"[{fields} x i64]")
        for k in range(fields):
            f.store(f.unknown(), f.at(record, k))
        spare = f.alloca(f"[{fields} x i64]")
        for _ in range(fields):
            f.copy(spare, record, 8 * fields)
            record, spare = spare, record
        for k in range(fields):
            f.increase(h, f.load(f.at(record, k)))


@shape("memcpyopt: forwarding, moves")
def moved_values(m: Module, n: int) -> None:
    """A value is moved from temporary to temporary, and each is changed by a call."""
    with m.define("void @touch(ptr captures(none) %words) noinline nounwind") as f:
        f.absorb("%words", 1)
        f.do("ret void")
    with m.work() as (f, h):
        value = f.buffer(8)
        while m.size < n:
            previous, value = value, f.alloca("[8 x i64]")
            f.copy(value, previous, 64)
            if m.rand(4):
                f.do(f"call void @touch(ptr {value})")
        f.absorb(h, f.digest(value, 8))


@shape("sroa: rounds, selects")
def pointer_slots(m: Module, n: int) -> None:
    """Slots that hold the address of the one before, and stores through choices between slots."""
    with m.work() as (f, h):
        top, depth = f.local("%seed"), n // 16
        for _ in range(depth):
            previous, top = top, f.alloca("ptr")
            f.store(previous, top, "ptr")
        for _ in range(depth):
            top = f.load(top, "ptr")
        f.absorb(h, f.load(top))
        while m.size < n:
            first, second = f.alloca(), f.alloca()
            f.store(1, first)
            f.store(2, second)
            f.store("%seed", f.op(f"select i1 {f.bit('%seed', m.rand(60))}, ptr {first}, ptr {second}"))
            f.increase(h, f.load(first))


@shape("address chains: alias analysis, walk, combine")
def pointer_bumps(m: Module, n: int) -> None:
    """A serializer: each address is the one before plus a constant, or in the second half plus a variable."""
    with m.work() as (f, h):
        words, one = f.buffer(n), f.opaque("i64", 1)
        cursor = words
        while m.size < n:
            f.store(f.op(f"xor i64 {f.load(cursor)}, %seed"), cursor)
            cursor = f.at(cursor, 1 if m.size < n // 2 else one)
        f.absorb(h, f.digest(words, n))


@shape("gvn: loads of one address")
def reloaded_field(m: Module, n: int) -> None:
    """One field is loaded in thousands of blocks, between writes that may or may not hit it."""
    with m.work() as (f, h):
        field, other = f.buffer(1), f.buffer(1)
        while m.size < n:
            with f.when(f.bit(f.increase(h, f.load(field)), m.rand(60))):
                f.store(m.const(), m.pick([field, other]))


@shape("gvn: chains of forwarded loads")
def relayed_stores(m: Module, n: int) -> None:
    """Each field is copied from one that was stored long before, and most stores are then overwritten."""
    fields = n // 7
    with m.work() as (f, h):
        record = f.buffer(fields + 20)
        for k in range(fields):
            f.store(f.load(f.at(record, k)), f.at(record, k + 20))
        for k in range(fields):
            f.store(k, f.at(record, k))
        f.absorb(h, f.digest(record, fields + 20))


@shape("dead-allocations, escapes")
def heap_objects(m: Module, n: int) -> None:
    """Thousands of allocations, each stored in the next, and all freed at the end."""
    with m.work() as (f, h):
        objects = ["null"]
        for _ in range(n // 9):
            objects.append(f.op("call ptr @malloc(i64 16)"))
            f.store(objects[-2], objects[-1], "ptr")
            f.store("%seed", f.at(objects[-1], 1))
            f.increase(h, f.load(f.at(objects[-1], 1)))
        for each in objects[1:]:
            f.do(f"call void @free(ptr {each})")


@shape("noalias scopes: import, dead-scopes, alias analysis")
def scope_lists(m: Module, n: int) -> None:
    """Thousands of accesses share one list of thousands of scopes."""
    with m.work() as (f, h):
        source, target = f.buffer(64), f.buffer(64)
        domain = m.node("distinct !{SELF}")
        scopes = [m.node(f"distinct !{{SELF, {domain}}}") for _ in range(n // 10)]
        every = m.node(f"!{{{', '.join(scopes)}}}")
        for scope in scopes:
            own = m.node(f"!{{{scope}}}")
            f.do(f"call void @llvm.experimental.noalias.scope.decl(metadata {own})")
            value = f.op(f"load i64, ptr {f.at(source, m.rand(64))}, !alias.scope {own}")
            f.do(f"store i64 {f.increase(h, value)}, ptr {f.at(target, m.rand(64))}, !noalias {every}")
        f.absorb(h, f.digest(target, 64))


@shape("debug records: variables times stores", debug_info=True)
def shared_slot(m: Module, n: int) -> None:
    """Thousands of source variables live in one slot, which is stored to as often."""
    with m.work() as (f, h):
        while m.size < n:
            f.declare(h)
            f.increase(h, f.unknown())
