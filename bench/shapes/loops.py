"""Shapes of loops: deep, wide, many, and with many ways in and out."""

from contextlib import ExitStack
from itertools import pairwise

from shapes.builder import PERSONALITY, Module, shape


@shape("frontiers, loops, the loop driver")
def do_while_nest(m: Module, n: int) -> None:
    """Thousands of do-while loops within each other."""
    with m.work() as (f, h), ExitStack() as nest:
        once = f.opaque("i64", 1)
        for _ in range(n // 9):
            nest.enter_context(f.do_while(once))
        f.absorb(h, f.unknown())


@shape("sroa: variables times depth")
def assigned_in_nest(m: Module, n: int) -> None:
    """A deep nest, whose innermost loop changes as many variables as there are levels."""
    with m.work() as (f, h):
        once, variables = f.opaque("i64", 1), [f.local(k) for k in range(n // 18)]
        with ExitStack() as nest:
            for _ in variables:
                nest.enter_context(f.do_while(once))
            for variable in variables:
                f.increase(variable, "%seed")
        for variable in variables:
            f.increase(h, f.load(variable))


@shape("replacing along chains of phis")
def unchanged_in_nest(m: Module, n: int) -> None:
    """Each level of a nest uses a variable that the innermost assigns to itself."""
    with m.work() as (f, _), ExitStack() as nest:
        once, copied, summed = f.opaque("i64", 1), f.local("%seed"), f.local("%seed")
        for _level in range(n // 13):
            nest.enter_context(f.do_while(once))
            f.publish(f.load(copied))
            f.publish(f.load(summed))
        f.store(f.load(copied), copied)
        f.increase(summed, 0)


@shape("loop-simplify, lcssa")
def breaks_from_nest(m: Module, n: int) -> None:
    """Each level of a nest may leave all of them at once, or go on with the outermost."""
    with m.work() as (f, h):
        once, done, again = f.opaque("i64", 1), f.name(), f.name()
        with f.do_while(once):
            with ExitStack() as nest:
                for _ in range(n // 16):
                    f.increase(h, nest.enter_context(f.do_while(once)))
                    f.leave_if(f.rarely(), m.pick([done, again]))
            f.enter(again)
        f.enter(done)


@shape("lcssa: values times exits")
def loop_exits(m: Module, n: int) -> None:
    """One loop with thousands of exits, each of which uses another of its values."""
    with m.work() as (f, h):
        exits, done = {}, f.name()
        with f.loop(f.opaque("i64", 3)) as i:
            for label in f.labels(n // 8):
                exits[label] = f.op(f"add i64 {f.unknown()}, {i}")
                f.leave_if(f.op(f"icmp ult i64 {exits[label]}, {m.const()}"), label)
        for label, value in exits.items():
            f.goto(done)
            f.start(label)
            f.publish(value)
            f.store(m.const(), h)
        f.enter(done)


@shape("lcssa: values times edges")
def loop_results(m: Module, n: int) -> None:
    """A loop computes thousands of values, then has thousands of breaks, and all values are used after it."""
    with m.work() as (f, h):
        done = f.name()
        with f.do_while(f.opaque("i64", 3)):
            results = [f.unknown() for _ in range(n // 8)]
            for _ in results:
                f.leave_if(f.rarely(), done)
        f.enter(done)
        for result in results:
            f.increase(h, result)


@shape("loop-simplify, constraint-elimination")
def many_latches(m: Module, n: int) -> None:
    """A loop with thousands of back edges, each after a test of its counter."""
    with m.work() as (f, h):
        limit, counter = f.opaque("i64", 50), f.local(0)
        head, done = f.enter(f.name()), f.name()
        f.leave_if(f.op(f"icmp ugt i64 {f.increase(counter, 1)}, {limit}"), done)
        while m.size < n:
            f.leave_if(f.bit(f.increase(h, f.load(counter)), m.rand(20)), head)
        f.goto(head)
        f.start(done)


@shape("licm")
def loop_invariants(m: Module, n: int) -> None:
    """A huge loop that loads and updates thousands of fields at fixed addresses, some conditionally."""
    fields = n // 14
    with m.work() as (f, h):
        record = f.buffer(2 * fields)
        with f.loop(f.opaque("i64", 3)) as i:
            for k in range(fields):
                factor = f.op(f"mul i64 {f.load(f.at(record, fields + k))}, %seed")
                total = f.increase(f.at(record, k), f.op(f"xor i64 {factor}, {i}"))
                with f.when(f.bit(total, 5)):
                    f.store(i, f.at(record, k))
        f.absorb(h, f.digest(record, fields))


@shape("licm: sinking, hoisting into a long preheader")
def loop_leftovers(m: Module, n: int) -> None:
    """A loop with one long chain that is invariant, and one that is used only after it."""
    with m.work() as (f, h):
        with f.do_while(f.opaque("i64", 3)) as i:
            invariant, late = "%seed", f.op(f"add i64 {f.unknown()}, {i}")
            while m.size < n:
                invariant = f.mix(invariant, m.const())
                late = f.mix(late, invariant)
        f.store(late, h)


@shape("scalar evolution, indvars, widening")
def many_counters(m: Module, n: int) -> None:
    """A loop with thousands of narrow counters, which index an array and are used after it."""
    with m.work() as (f, h):
        words, counters = f.buffer(64), [f.alloca("i32") for _ in range(n // 15)]
        for counter in counters:
            f.store(m.rand(8), counter, "i32")
        with f.loop(f.opaque("i64", 5)):
            for counter in counters:
                index = f.op(f"add nsw i32 {f.load(counter, 'i32')}, {1 + m.rand(8)}")
                f.store(index, counter, "i32")
                f.publish(f.load(f.at(words, f.op(f"sext i32 {index} to i64"))))
        for counter in counters:
            f.increase(h, f.op(f"zext i32 {f.load(counter, 'i32')} to i64"))


@shape("gvn's rounds, scalar evolution, peeling")
def shift_register(m: Module, n: int) -> None:
    """In each iteration, each of thousands of variables takes the value of the next."""
    with m.work() as (f, h):
        stages = [f.local(0) for _ in range(n // 8)]
        with f.loop(f.opaque("i64", 5)) as i:
            for stage, following in pairwise(stages):
                f.store(f.load(following), stage)
            f.store(f.op(f"add i64 {i}, %seed"), stages[-1])
        for stage in stages:
            f.increase(h, f.load(stage))


@shape("polynomials, the expander")
def chained_loops(m: Module, n: int) -> None:
    """Each loop starts where the last one ended, and has a closed form that feeds the next."""
    with m.work() as (f, h):
        position = f.local(f.op("and i64 %seed, 7"))
        while m.size < n:
            start = f.load(position)
            with f.loop(f.op(f"add i64 {start}, {f.op(f'and i64 {f.load(h)}, 3')}"), start) as i:
                f.increase(h, f.op(f"mul i64 {i}, {start}"))
                f.increase(position, 1)


@shape("constraint-elimination, trip counts, indvars")
def checked_loop(m: Module, n: int) -> None:
    """One loop with thousands of bounds checks on its counter."""
    with m.work() as (f, h):
        data, length, panic, done = f.buffer(n), f.opaque("i64", n), f.name(), f.name()
        with f.loop(f.opaque("i64", 3)) as i:
            while m.size < n:
                index = f.op(f"add nuw nsw i64 {i}, {m.size}")
                f.unless(f.op(f"icmp ult i64 {index}, {f.op(f'add nuw i64 {length}, 9')}"), panic)
                f.increase(h, f.load(f.at(data, f.op(f"lshr i64 {index}, 1"))))
        f.goto(done)
        f.start(panic)
        f.do("call void @abort()")
        f.do("unreachable")
        f.start(done)


@shape("simple-loop-unswitch")
def invariant_tests(m: Module, n: int) -> None:
    """A loop that starts with thousands of invariant exits, and goes on with invariant choices."""
    with m.work() as (f, _h):
        done, flags = f.name(), [f.rarely() for _ in range(n // 14)]
        with f.loop(f.opaque("i64", 3)) as i:
            for flag in flags:
                f.leave_if(flag, done)
            while m.size < n:
                with f.when(f.bit("%seed", m.rand(60))):
                    f.publish(i)
        f.enter(done)


@shape("loop-vectorize: dependences, checks")
def wide_vector_loop(m: Module, n: int) -> None:
    """One counted loop with thousands of streams, and a long sum."""
    with m.work() as (f, h):
        source, target = f.buffer(n + 16), f.buffer(n + 16)
        with f.loop(f.opaque("i64", 9)) as i:
            while m.size < n:
                index = f.op(f"add nuw nsw i64 {i}, {m.size}")
                value = f.load(f.at(source, index, "i32"), "i32")
                f.store(f.op(f"add i32 {value}, {m.const()}"), f.at(target, index, "i32"), "i32")
        f.absorb(h, f.digest(target, n))


@shape("loop-vectorize: recurrences, narrowing")
def long_vector_loop(m: Module, n: int) -> None:
    """One counted loop with one load, many sums and a long chain of arithmetic."""
    with m.work() as (f, h):
        source, sums = f.buffer(16), [f.local(k) for k in range(n // 14)]
        with f.loop(f.opaque("i64", 9)) as i:
            value = f.op(f"zext i8 {f.load(f.at(source, i, 'i8'), 'i8')} to i64")
            for total in sums:
                value = f.op(f"xor i64 {f.op(f'add i64 {value}, {m.const()}')}, %seed")
                f.increase(total, value)
        for total in sums:
            f.increase(h, f.load(total))


@shape("loop-vectorize, loop-idiom, unrolling, loop-deletion")
def array_loops(m: Module, n: int) -> None:
    """Thousands of loops in a row, which add, copy and clear arrays."""
    with m.work() as (f, h):
        words, count = f.buffer(256), f.opaque("i64", 40)
        while m.size < n:
            source, target, kind = f.at(words, m.rand(64)), f.at(words, 128 + m.rand(64)), m.rand(3)
            with f.loop(count) as i:
                value = f.load(f.at(source, i, "i32"), "i32") if kind else "0"
                value = f.op(f"add i32 {value}, {m.const()}") if kind == 2 else value
                f.store(value, f.at(target, i, "i32"), "i32")
        f.absorb(h, f.digest(words, 256))


@shape("loop-simplify: shared exits and landing pads")
def loops_in_try(m: Module, n: int) -> None:
    """Thousands of loops that may all unwind to one landing pad, or break to one block."""
    m.define_may_throw("@step")
    with m.define(f"i64 @work(i64 %seed) noinline {PERSONALITY}") as f:
        h, count, pad, done = f.local("%seed"), f.opaque("i64", 2), f.name(), f.name()
        while m.size < n:
            with f.loop(count) as i:
                onward = f.name()
                f.do(f"invoke void @step(i64 {f.increase(h, i)}) to label {onward} unwind label {pad}")
                f.start(onward)
                f.leave_if(f.rarely(), done)
        f.goto(done)
        f.start(pad)
        f.op("landingpad { ptr, i32 } catch ptr null")
        f.enter(done)
        f.do(f"ret i64 {f.load(h)}")


@shape("trip counts, exit values")
def counted_exits(m: Module, n: int) -> None:
    """One loop with thousands of exits, each with a count of its own and a use of the counter."""
    with m.work() as (f, h):
        exits, done, start = f.labels(n // 5), f.name(), f.opaque("i64", 0)
        with f.loop(f.opaque("i64", 5), start) as i:
            for k, label in enumerate(exits):
                f.leave_if(f.op(f"icmp eq i64 {f.op(f'add i64 {i}, {k}')}, %seed"), label)
        for label in exits:
            f.goto(done)
            f.start(label)
            f.publish(i)
        f.enter(done)
        f.absorb(h, f.unknown())
