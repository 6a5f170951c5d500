"""Shapes of call graphs and of globals."""

from shapes.builder import PERSONALITY, Module, shape


def call_from_work(m: Module, callee: str) -> None:
    with m.work() as (f, h):
        f.absorb(h, f.op(f"call i64 {callee}(i64 %seed)"))


@shape("inline, function-attrs: one giant component")
def call_ring(m: Module, n: int) -> None:
    """Thousands of small functions that all reach each other."""
    count = n // 12
    for k in range(count):
        with m.define(f"internal i64 @ring{k}(i64 %x)") as f:
            result = f.local("%x")
            with f.when(f.op("icmp ugt i64 %x, 255")):
                for callee in ((k + 1) % count, m.rand(count)):
                    f.absorb(result, f.op(f"call i64 @ring{callee}(i64 {f.op('lshr i64 %x, 12')})"))
            f.do(f"ret i64 {f.load(result)}")
    call_from_work(m, "@ring0")


@shape("inline: exponential growth")
def call_doubling(m: Module, n: int) -> None:
    """Each function calls the next twice, with arguments that are constant in part."""
    depth = n // 8
    for k in range(depth):
        with m.define(f"internal i64 @twice{k}(i64 %x, i64 %fuel)") as f:
            if k + 1 < depth:
                with f.when(f.op("icmp ne i64 %fuel, 0")):
                    fuel = f.op("lshr i64 %fuel, 1")
                    first = f.op(f"call i64 @twice{k + 1}(i64 %x, i64 {fuel})")
                    f.do(f"ret i64 {f.op(f'call i64 @twice{k + 1}(i64 {first}, i64 {fuel})')}")
                    f.start(f.name())
            f.do(f"ret i64 {f.op(f'add i64 %x, {m.const()}')}")
    with m.work() as (f, h):
        f.absorb(h, f.op("call i64 @twice0(i64 %seed, i64 1000)"))


@shape("always-inline: copies of copies")
def forced_chain(m: Module, n: int) -> None:
    """Each function must be inlined into the one before."""
    depth = n // 6
    for k in range(depth):
        with m.define(f"internal i64 @forced{k}(i64 %x) alwaysinline") as f:
            value = f.mix("%x", m.const())
            f.publish(value)
            f.do(f"ret i64 {f.op(f'call i64 @forced{k + 1}(i64 {value})') if k + 1 < depth else value}")
    call_from_work(m, "@forced0")


@shape("inlined locations and records", debug_info=True)
def wrapper_chain(m: Module, n: int) -> None:
    """Exported wrappers, each of which only calls the next, and so inlines all below it."""
    depth = n // 50  # the debug info is most of the size
    for k in range(depth):
        with m.define(f"i64 @wrapper{k}(i64 %x)") as f:
            value = f.load(f.local("%x"))
            value = f.op(f"call i64 @wrapper{k + 1}(i64 {value})") if k + 1 < depth else f.mix(value, 1)
            f.do(f"ret i64 {value}")
    call_from_work(m, "@wrapper0")


@shape("inline: noalias scopes")
def restrict_chain(m: Module, n: int) -> None:
    """Each function passes its two noalias pointers on to the next."""
    depth = n // 6
    for k in range(depth):
        with m.define(f"internal void @pass{k}(ptr noalias %to, ptr noalias %from)") as f:
            if k % 4 == 0:
                f.increase("%to", f.load("%from"))
            if k + 1 < depth:
                f.do(f"call void @pass{k + 1}(ptr %to, ptr %from)")
            f.do("ret void")
    with m.work() as (f, h):
        target = f.buffer(1)
        f.do(f"call void @pass0(ptr {target}, ptr {f.buffer(1)})")
        f.absorb(h, f.load(target))


@shape("inline: splitting one block")
def call_list(m: Module, n: int) -> None:
    """One block with thousands of calls of a function that branches and has a stack slot."""
    with m.define("internal i64 @pick(i64 %x)") as f:
        words = f.alloca("[2 x i64]")
        f.store("%x", words)
        f.store(1, f.at(words, 1))
        with f.when(f.bit("%x", 7)):
            f.publish("%x")
        f.do(f"ret i64 {f.load(f.at(words, f.op('and i64 %x, 1')))}")
    with m.work() as (f, h):
        while m.size < n:
            f.increase(h, f.op(f"call i64 @pick(i64 {f.load(h)})"))


@shape("inline: one landing pad")
def invoke_list(m: Module, n: int) -> None:
    """Thousands of invokes of a function with a cleanup, which share one long handler."""
    m.define_may_throw("@risky")
    with m.define(f"internal void @guarded(i64 %x) {PERSONALITY}") as f:
        f.do("invoke void @risky(i64 %x) to label %done unwind label %pad")
        f.start("%pad")
        exception = f.op("landingpad { ptr, i32 } cleanup")
        f.publish("1")
        f.do(f"resume {{ ptr, i32 }} {exception}")
        f.start("%done")
        f.do("ret void")
    with m.define(f"i64 @work(i64 %seed) noinline {PERSONALITY}") as f:
        h = f.local("%seed")
        for onward in f.labels(n // 8):
            f.do(f"invoke void @guarded(i64 {f.increase(h, m.const())}) to label {onward} unwind label %pad")
            f.start(onward)
        f.do(f"ret i64 {f.load(h)}")
        f.start("%pad")
        f.op("landingpad { ptr, i32 } catch ptr null")
        while m.size < n:
            f.publish(f.load(h))
        f.do("ret i64 0")


@shape("inline: pricing a huge switch")
def switch_callee(m: Module, n: int) -> None:
    """Thousands of calls, with constants, of a function that is one switch with thousands of cases."""
    cases = n // 2
    with m.define("internal i64 @classify(i64 %x)") as f:
        classes = f.labels(4)
        f.switch("%x", classes[0], [m.pick(classes) for _ in range(cases)])
        for k, label in enumerate(classes):
            f.start(label)
            f.do(f"ret i64 {k}")
    with m.work() as (f, h):
        while m.size < n:
            f.increase(h, f.op(f"call i64 @classify(i64 {m.rand(cases)})"))


@shape("ipsccp, deadargelim, function-attrs")
def many_parameters(m: Module, n: int) -> None:
    """A function with thousands of parameters: constant, unused and pointers."""
    count = n // 8
    parameters = ", ".join(f"i64 %x{k}, i64 %unused{k}, ptr %p{k}" for k in range(count))
    with m.define(f"internal i64 @wide({parameters}) noinline") as f:
        total = f.local(0)
        for k in range(count):
            f.increase(total, f.op(f"xor i64 %x{k}, {f.load(f'%p{k}')}"))
        f.do(f"ret i64 {f.load(total)}")
    with m.work() as (f, h):
        word = f.buffer(1)
        arguments = ", ".join(f"i64 {k}, i64 %seed, ptr {word}" for k in range(count))
        f.absorb(h, f.op(f"call i64 @wide({arguments})"))


@shape("tailcallelim")
def tail_recursions(m: Module, n: int) -> None:
    """A function that calls itself, last, in thousands of places."""
    with m.define("internal i64 @walk(i64 %x)") as f:
        cases, done = f.labels(n // 6), f.name()
        f.leave_if(f.op("icmp eq i64 %x, 0"), done)
        f.switch(f.op(f"urem i64 %x, {len(cases)}"), done, cases)
        for label in cases:
            f.start(label)
            rest = f.op(f"call i64 @walk(i64 {f.op(f'udiv i64 %x, {2 + m.rand(99)}')})")
            f.do(f"ret i64 {f.op(f'add i64 {rest}, {m.const()}')}")
        f.start(done)
        f.do("ret i64 1")
    call_from_work(m, "@walk")


@shape("devirtualization rounds")
def continuation_chain(m: Module, n: int) -> None:
    """Each call returns the function that is called next."""
    depth = n // 4
    for k in range(depth):
        with m.define(f"internal ptr @next{k}(i64 %x)") as f:
            f.publish("%x")
            f.do(f"ret ptr @next{(k + 1) % depth}")
    with m.work() as (f, _h):
        callee = "@next0"
        for _ in range(depth):
            callee = f.op(f"call ptr {callee}(i64 %seed)")


@shape("globalopt, globaldce, alias analysis")
def many_globals(m: Module, n: int) -> None:
    """Thousands of variables, some only read, some only written, and some unused."""
    count = n // 6
    for k in range(count):
        m.add(f"@variable{k} = internal global i64 {m.const()}", size=1)
    with m.work() as (f, h):
        while m.size < n:
            f.store(f.increase(h, f.load(f"@variable{m.rand(count)}")), f"@variable{m.rand(count)}")


@shape("globals, the bridge")
def equal_strings(m: Module, n: int) -> None:
    """A table of thousands of pointers to strings, most of which are equal."""
    count = n // 2
    for k in range(count):
        m.add(f'@text{k} = private unnamed_addr constant [8 x i8] c"string{m.rand(10)}\\00"')
    m.add(f"@texts = global [{count} x ptr] [{', '.join(f'ptr @text{k}' for k in range(count))}]")
    with m.work() as (f, h):
        f.absorb(h, f.load(f.load(f.at("@texts", f.op(f"urem i64 %seed, {count}"), "ptr"), "ptr")))


@shape("inline: merging attributes")
def varied_callees(m: Module, n: int) -> None:
    """One caller of thousands of small functions, no two of which have the same attributes."""
    count = n // 6
    for k in range(count):
        with m.define(f'internal i64 @varied{k}(i64 %x) "origin"="{k}"') as f:
            f.do(f"ret i64 {f.op(f'mul i64 %x, {m.const()}')}")
    with m.work() as (f, h):
        for k in range(count):
            f.increase(h, f.op(f"call i64 @varied{k}(i64 {f.load(h)})"))
