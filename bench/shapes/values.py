"""Shapes of arithmetic: long chains, and values with many uses."""

from shapes.builder import Module, shape


@shape("known bits, combine, reassociate")
def expression_lattice(m: Module, n: int) -> None:
    """Each value is made of the few before it, so that the paths through them are beyond counting."""
    with m.work() as (f, h):
        values = ["%seed", f.unknown(), f.mix("%seed", 1)]
        while m.size < n:
            a, b, kind = (
                values[-1],
                m.pick(values[-3:-1]),
                m.pick(["add", "sub", "xor", "mul", "or", "select"]),
            )
            if kind == "select":
                values.append(f.op(f"select i1 {f.op(f'icmp ult i64 {a}, {b}')}, i64 {values[-3]}, i64 {a}"))
            else:
                values.append(f.op(f"{kind} i64 {a}, {b}"))
        f.store(values[-1], h)


@shape("slp-vectorizer: reductions, the order within a block")
def long_sum(m: Module, n: int) -> None:
    """One dot product, written out."""
    with m.work() as (f, h):
        left, right, total = f.buffer(n), f.buffer(n), "0"
        for k in range(n // 6):
            a, b = (f.load(f.at(side, k, "i16"), "i16") for side in (left, right))
            total = f.op(f"add i16 {total}, {f.op(f'mul i16 {a}, {b}')}")
        f.store(f.op(f"zext i16 {total} to i64"), h)


@shape("slp-vectorizer: trees, the order within a block")
def deep_lanes(m: Module, n: int) -> None:
    """Four lanes do the same long computation, and store their results now and then."""
    with m.work() as (f, h):
        words = f.buffer(n)
        lanes = [f.load(f.at(words, lane, "i32"), "i32") for lane in range(4)]
        while m.size < n:
            for opcode in ["add", "xor"] * 4:
                lanes = [f.op(f"{opcode} i32 {value}, {m.const()}") for value in lanes]
            for index, value in enumerate(lanes, m.size):
                f.store(value, f.at(words, index, "i32"), "i32")
        f.absorb(h, f.digest(words, n))


@shape("simplify, combine: aggregates")
def wide_aggregate(m: Module, n: int) -> None:
    """An aggregate with thousands of members is built one by one, and taken apart again."""
    members = n // 6
    with m.work() as (f, h):
        ty, whole = f"[{members} x i64]", "poison"
        for k in range(members):
            whole = f.op(f"insertvalue {ty} {whole}, i64 {f.unknown()}, {k}")
        for k in range(members):
            f.increase(h, f.op(f"extractvalue {ty} {whole}, {k}"))


@shape("constants: folding into aggregates")
def constant_aggregate(m: Module, n: int) -> None:
    """An aggregate with thousands of members is built from constants, one by one."""
    members = n // 2
    with m.work() as (f, h):
        ty, whole = f"[{members} x i64]", "zeroinitializer"
        for k in range(members):
            whole = f.op(f"insertvalue {ty} {whole}, i64 {m.const()}, {k}")
        for k in range(0, members, 4):
            f.increase(h, f.op(f"extractvalue {ty} {whole}, {k}"))


@shape("predicates, long use lists")
def many_assumes(m: Module, n: int) -> None:
    """Thousands of assumptions, tests and checked additions, all about one value."""
    with m.work() as (f, h):
        value = f.op(f"lshr i64 {f.unknown()}, 8")
        while m.size < n:
            f.do(f"call void @llvm.assume(i1 {f.op(f'icmp ne i64 {value}, {m.const()}')})")
            pair = f.op(f"call {{ i64, i1 }} @llvm.uadd.with.overflow.i64(i64 {value}, i64 {m.const()})")
            f.increase(h, f.op(f"extractvalue {{ i64, i1 }} {pair}, 0"))
            with f.when(f.op(f"icmp ugt i64 {value}, {m.const()}")):
                f.publish(f.op(f"zext i1 {f.op(f'extractvalue {{ i64, i1 }} {pair}, 1')} to i64"))


@shape("gvn: scalar PRE, sibling duplicates")
def repeated_expression(m: Module, n: int) -> None:
    """The same expression in thousands of blocks, none of which dominates another, and at their joins."""
    with m.work() as (f, h):
        while m.size < n:
            value = f.load(h)
            with f.when(f.bit(f.unknown(), m.rand(60))):
                f.publish(f.op("mul i64 %seed, %seed"))
                f.publish(f.op(f"mul i64 {value}, %seed"))
            f.store(f.op(f"add i64 {f.op(f'mul i64 {value}, %seed')}, 1"), h)


@shape("lower-constant-intrinsics", runs_when_large=False)
def size_queries(m: Module, n: int) -> None:
    """A pointer is chosen again and again, and after each choice its object's size is asked."""
    with m.work() as (f, h):
        pointer = f.alloca("[8 x i64]")
        while m.size < n:
            other = f.alloca(f"[{1 + m.rand(8)} x i64]")
            pointer = f.op(f"select i1 {f.bit('%seed', m.rand(60))}, ptr {pointer}, ptr {other}")
            size = f.op(f"call i64 @llvm.objectsize.i64.p0(ptr {pointer}, i1 false, i1 true, i1 true)")
            f.increase(h, f.op(f"zext i1 {f.op(f'icmp uge i64 {size}, 8')} to i64"))


@shape("debug records: heirs, copying", debug_info=True)
def dead_variables(m: Module, n: int) -> None:
    """Thousands of variables that nothing reads, in a block that thousands of edges could thread."""
    with m.work() as (f, h):
        cases, targets, middle, done = f.labels(120), f.labels(120), f.name(), f.name()
        f.switch(f.op("urem i64 %seed, 120"), middle, cases)
        for k, label in enumerate(cases):
            f.start(label)
            f.publish("%seed")
            f.store(k, h)
            f.goto(middle)
        f.start(middle)
        value = "%seed"
        for _ in range(n // 3):
            value = f.op(f"add i64 {value}, 1")
            f.local(value)
        f.switch(f.load(h), done, targets)
        for label in targets:
            f.start(label)
            f.publish(str(m.const()))
            f.goto(done)
        f.start(done)
