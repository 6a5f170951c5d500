"""Shapes of control flow without natural loops."""

from contextlib import ExitStack

from shapes.builder import Module, shape


@shape("dominators, frontiers")
def shared_leaves(m: Module, n: int) -> None:
    """Handlers that are reached both from the entry and from the links of one long chain."""
    with m.work() as (f, h):
        leaves, chain, done = f.labels(n // 8), f.name(), f.name()
        f.switch(f.op(f"urem i64 %seed, {2 * len(leaves)}"), leaves[0], [*leaves, chain])
        f.start(chain)
        for leaf in leaves:
            f.leave_if(f.rarely(), leaf)
        f.increase(h, 1)
        f.goto(done)
        for leaf in leaves:
            f.start(leaf)
            f.publish(str(m.const()))
            f.goto(done)
        f.start(done)


@shape("sroa: variables times edges")
def error_exits(m: Module, n: int) -> None:
    """Each step sets another variable, and may go to the one cleanup that reads them all."""
    with m.work() as (f, h):
        resources, cleanup = [f.local(0) for _ in range(n // 12)], f.name()
        for resource in resources:
            value = f.unknown()
            f.store(value, resource)
            f.leave_if(f.op(f"icmp eq i64 {value}, {m.const()}"), cleanup)
        f.enter(cleanup)
        for resource in resources:
            f.increase(h, f.load(resource))


@shape("simplifycfg, frontiers")
def nested_ifs(m: Module, n: int) -> None:
    """Conditions within conditions, whose joins are a chain of empty blocks with phis."""
    with m.work() as (f, h), ExitStack() as nest:
        while m.size < n - n // 8:
            nest.enter_context(f.when(f.op(f"icmp ne i64 {f.unknown()}, {m.const()}")))
            f.increase(h, "%seed")


@shape("simplifycfg: selects, joined conditions")
def nested_choices(m: Module, n: int) -> None:
    """One long `a ? 1 : b ? 2 : ...`, with a join for each level."""
    with m.work() as (f, h), ExitStack() as nest:
        value = f.unknown()
        while m.size < n - n // 5:
            nest.enter_context(f.when(f.op(f"icmp ugt i64 {f.op(f'xor i64 {value}, {m.const()}')}, %seed")))
            f.store(m.const(), h)


@shape("simplifycfg: forming switches")
def compare_chain(m: Module, n: int) -> None:
    """`if (x == 0) ... else if (x == 1) ...`, with a join for each level."""
    with m.work() as (f, h):
        key, joins = f.local(f.op(f"urem i64 %seed, {n // 7}")), f.labels(n // 7)
        for k, join in enumerate(joins):
            otherwise = f.name()
            f.unless(f.op(f"icmp eq i64 {f.load(key)}, {k}"), otherwise)
            f.publish(str(m.const()))
            f.goto(join)
            f.start(otherwise)
        for join in reversed(joins):
            f.enter(join)
        f.absorb(h, f.unknown())


@shape("simplifycfg, jump-threading: huge switches")
def switch_pair(m: Module, n: int) -> None:
    """A switch that picks a constant, and a second one on that constant."""
    with m.work() as (f, h):
        first, second, middle, done = f.labels(n // 6), f.labels(n // 6), f.name(), f.name()
        token = f.local(0)
        f.switch(f.op(f"urem i64 %seed, {len(first)}"), middle, first)
        for label in first:
            f.start(label)
            f.store(m.rand(len(second)), token)
            f.goto(middle)
        f.start(middle)
        f.switch(f.load(token), done, second)
        for label in second:
            f.start(label)
            f.store(m.const(), h)
            f.goto(done)
        f.start(done)


@shape("simplifycfg: bypassing blocks")
def fallthrough(m: Module, n: int) -> None:
    """A switch whose cases fall into each other; most do nothing."""
    with m.work() as (f, h):
        cases, done = f.labels(n // 3), f.name()
        f.switch(f.op(f"urem i64 %seed, {len(cases)}"), done, cases)
        f.start(f.name())
        for k, label in enumerate(cases):
            f.enter(label)
            if k < len(cases) // 2:
                f.store(m.const(), h)
        f.increase(h, f.unknown())
        f.enter(done)


@shape("lower-expect, edge weights")
def expected_cases(m: Module, n: int) -> None:
    """Many expectations about one value, which a huge switch has chosen."""
    with m.work() as (f, h):
        cases, done = f.labels(n // 6), f.name()
        f.switch(f.op(f"urem i64 %seed, {len(cases)}"), done, cases)
        for label in cases:
            f.start(label)
            f.store(m.const(), h)
            f.goto(done)
        f.start(done)
        result = f.op(f"phi i64 [0, %entry], {', '.join(f'[{m.rand(9)}, {label}]' for label in cases)}")
        while m.size < n:
            f.publish(f.op(f"call i64 @llvm.expect.i64(i64 {result}, i64 0)"))


@shape("jump-threading, predicates: many questions about one switch")
def default_tests(m: Module, n: int) -> None:
    """The default of a huge switch and its cases all go on to test the same value."""
    with m.work() as (f, h):
        cases, default, done = f.labels(n // 14), f.name(), f.name()
        key = f.op(f"urem i64 %seed, {2 * len(cases)}")
        f.switch(key, default, cases)
        for label in [*cases, default]:
            f.start(label)
            with f.when(f.bit(f.unknown(), 3)):
                f.publish(key)
            with f.when(f.op(f"icmp eq i64 {key}, {m.rand(len(cases))}")):
                f.increase(h, 1)
            f.goto(done)
        f.start(done)


@shape("jump-threading, SSA repair")
def threaded_flags(m: Module, n: int) -> None:
    """Each diamond sets a flag that the next tests, and defines a value that is used at the very end."""
    with m.work() as (f, h):
        kept = []
        for _ in range(n // 20):
            flag = f.local(0)
            with f.when(f.bit(f.unknown(), m.rand(60))):
                f.store(1, flag)
                f.publish("%seed")
            kept.append(f.unknown())
            with f.when(f.bit(f.load(flag), 0)):
                f.publish(str(m.const()))
        for value in kept:
            f.increase(h, value)


@shape("fixed points: walk, simplifycfg, gvn")
def constant_cascade(m: Module, n: int) -> None:
    """Each branch is decided only once the one before it has folded, half of them through memory."""
    with m.work() as (f, h):
        slots, cell = [f.local(0), f.buffer(1)], 0
        f.store(0, slots[1])
        for k in range(n // 8):
            with f.when(f.op(f"icmp eq i64 {f.load(slots[cell])}, {k}")):
                cell = m.rand(2)
                f.store(k + 1, slots[cell])
                f.increase(h, "%seed")


@shape("simplifycfg: hoisting and sinking")
def twin_arms(m: Module, n: int) -> None:
    """Two long arms that differ only in the middle, and set many variables."""
    with m.work() as (f, h):
        variables = [f.local(0) for _ in range(n // 16)]
        arms, join = f.labels(2), f.name()
        f.do(f"br i1 {f.bit('%seed', 0)}, label {arms[0]}, label {arms[1]}")
        m.add(f"@words = global [{len(variables)} x i64] zeroinitializer")
        for arm in arms:
            f.start(arm)
            for k in range(len(variables)):
                f.store("%seed", f.at("@words", k))
            value = f.unknown()
            for k, variable in enumerate(variables):
                f.store(f.op(f"mul i64 {value}, {2 * k + 3}"), variable)
            f.goto(join)
        f.start(join)
        for variable in variables:
            f.increase(h, f.load(variable))


@shape("simplifycfg: undefined paths")
def doomed_paths(m: Module, n: int) -> None:
    """Checks that all lead into one long chain, which ends in `unreachable`."""
    with m.work() as (f, h):
        failures, done = f.labels(n // 7), f.name()
        for failure in failures:
            f.leave_if(f.op(f"icmp eq i64 {f.increase(h, f.unknown())}, {m.const()}"), failure)
        f.goto(done)
        f.start(f.name())
        for failure in failures:
            f.enter(failure)
        f.do("unreachable")
        f.start(done)


@shape("loops, gvn: irreducible cycles")
def goto_web(m: Module, n: int) -> None:
    """A generated state machine, whose states jump to each other at random."""
    with m.work() as (f, h):
        states, done, fuel = f.labels(n // 12), f.name(), f.local(0)
        for state in states:
            f.enter(state)
            f.leave_if(f.op(f"icmp ugt i64 {f.increase(fuel, 1)}, 1000"), done)
            f.leave_if(f.bit(f.increase(h, m.const()), m.rand(30)), m.pick(states))
        f.enter(done)


@shape("edges that cannot be split")
def computed_goto(m: Module, n: int) -> None:
    """A threaded interpreter: one indirect branch to thousands of labels."""
    with m.work() as (f, h):
        handlers, dispatch, done, fuel = f.labels(n // 10), f.name(), f.name(), f.local(0)
        addresses = ", ".join(f"ptr blockaddress(@work, {label})" for label in handlers)
        m.add(f"@handlers = internal constant [{len(handlers)} x ptr] [{addresses}]")
        f.enter(dispatch)
        address = f.load(f.at("@handlers", f.op(f"urem i64 {f.load(h)}, {len(handlers)}"), "ptr"), "ptr")
        f.do(f"indirectbr ptr {address}, [{', '.join(f'label {label}' for label in handlers)}]")
        for label in handlers:
            f.start(label)
            f.increase(h, m.const())
            again = f.op(f"icmp ult i64 {f.increase(fuel, 1)}, 1000")
            f.do(f"br i1 {again}, label {dispatch}, label {done}")
        f.start(done)


@shape("simplifycfg: joined conditions, predicates")
def long_condition(m: Module, n: int) -> None:
    """One `a && b && ...` of thousands of cheap tests."""
    with m.work() as (f, h):
        values, done = [f.unknown() for _ in range(n // 3)], f.name()
        for value in values:
            f.unless(f.op(f"icmp ne i64 {value}, {m.const()}"), done)
        f.absorb(h, f.unknown())
        f.enter(done)
