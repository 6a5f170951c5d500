"""Shapes that imitate what code generators emit."""

from contextlib import ExitStack

from shapes.builder import PERSONALITY, Module, shape


@shape("slp-vectorizer, dse, gvn")
def straight_line(m: Module, n: int) -> None:
    """A hardware simulator's eval(): one huge block of loads and stores on a state struct."""
    groups = n // 64
    with m.work() as (f, h):
        state = f.buffer(2 * groups)
        while m.size < n:
            a, b, target = (4 * m.rand(groups) for _ in range(3))
            opcode = m.pick(["add", "sub", "xor"])
            for lane in range(4):
                x, y = (f.load(f.at(state, source + lane, "i32"), "i32") for source in (a, b))
                value = f.op(f"{opcode} i32 {x}, {y}")
                value = f.op(f"add i32 {value}, {m.const()}")
                f.store(value, f.at(state, target + lane, "i32"), "i32")
        f.absorb(h, f.digest(state, 2 * groups))


@shape("memory SSA, load PRE")
def memory_diamonds(m: Module, n: int) -> None:
    """Generated message code: conditional field updates, each field read again many blocks later."""
    fields = n // 40
    with m.work() as (f, h):
        record = f.buffer(fields)
        alias = f.at(record, f.opaque("i64", fields // 2))
        while m.size < n:
            value = f.load(f.at(record, m.rand(fields)))
            with f.when(f.bit(value, m.rand(60))):
                target = f.at(record, m.rand(fields)) if m.rand(64) else alias
                f.store(f.op(f"add i64 {value}, {m.const()}"), target)
            f.absorb(h, value)
        f.absorb(h, f.digest(record, fields))


@shape("sroa")
def many_allocas(m: Module, n: int) -> None:
    """Transpiled or macro-expanded code: thousands of struct temporaries and function-wide locals."""
    with m.work() as (f, h):
        results = [f.local(k) for k in range(n // 32)]
        for result in results:
            first, second = f.alloca("[2 x i64]"), f.alloca("[2 x i64]")
            for slot in (first, second):
                f.do(f"call void @llvm.lifetime.start.p0(ptr {slot})")
            value = f.load(h)
            f.store(value, first)
            f.store(m.const(), f.at(first, 1))
            f.copy(second, first, 16)
            with f.when(f.bit(value, m.rand(60))):
                f.store(f.load(second), result)
                f.publish(value)
            f.store(f.mix(value, f.load(f.at(second, 1))), h)
            for slot in (second, first):
                f.do(f"call void @llvm.lifetime.end.p0(ptr {slot})")
        for result in results:
            f.absorb(h, f.load(result))


@shape("phis with many edges")
def interpreter(m: Module, n: int) -> None:
    """A bytecode VM or CPU emulator: a loop around one switch with thousands of cases."""
    opcodes = n // 12
    with m.work() as (f, h):
        code = f.array([m.rand(opcodes) for _ in range(2 * opcodes)] + [opcodes] * 2)
        registers = [f.local(f.mix("%seed", k)) for k in range(8)]
        pc, dispatch, halt = f.local(0), f.name(), f.name()
        handlers = [f.name() for _ in range(opcodes)]
        f.goto(dispatch)
        f.start(dispatch)
        here = f.load(pc)
        f.store(f.op(f"add i64 {here}, 1"), pc)
        f.switch(f.load(f.at(code, here)), halt, handlers)
        for label in handlers:
            f.start(label)
            target, source = m.rand(8), 1 + m.rand(7)
            operand = f.op(f"add i64 {f.load(registers[(target + source) % 8])}, {m.const()}")
            f.absorb(registers[target], operand)
            if m.rand(2):
                with f.when(f.bit(operand, m.rand(60))):
                    f.store(f.op(f"add i64 {here}, 2"), pc)
            f.goto(dispatch)
        f.start(halt)
        for register in registers:
            f.absorb(h, f.load(register))


@shape("jump-threading, SSA repair")
def thread_chain(m: Module, n: int) -> None:
    """Fortran array code or inlined logging: one condition retested thousands of times in a row."""
    with m.work() as (f, h):
        enabled = f.bit("%seed", 0)
        kept = []
        for _ in range(n // 13):
            with f.when(enabled):
                f.absorb(h, m.const())
                f.publish("%seed")
            kept.append(f.op(f"xor i64 {f.load(h)}, {m.const()}"))
        total = f.load(h)
        for value in kept:
            total = f.op(f"mul i64 {total}, 31")
            total = f.op(f"add i64 {total}, {value}")
        f.store(total, h)


@shape("the loop driver, licm")
def loop_nest(m: Module, n: int) -> None:
    """A compiled SQL query with hundreds of joins: one loop level per join."""
    depth = n // 100
    with m.work() as (f, h):
        twice = {m.rand(depth) for _ in range(5)}
        rows = f.array([2 if level in twice else 1 for level in range(depth)])
        columns = f.buffer(64)
        with ExitStack() as nest:
            for level in range(depth):
                row = f.at(columns, nest.enter_context(f.loop(f.load(f.at(rows, level)))))
                value = f.load(h)
                for _ in range(17):
                    value = f.mix(value, f.load(f.at(row, m.rand(62))))
                f.store(value, h)
                f.publish(value)


@shape("the loop driver, unrolling")
def many_loops(m: Module, n: int) -> None:
    """Inlined wide-integer code: thousands of short loops in a row, each fed by the one before."""
    with m.work() as (f, h):
        words = f.buffer(256)
        carry = f.local("%seed")
        count = f.opaque("i64", 3)
        while m.size < n:
            base = f.at(words, m.rand(250))
            with f.loop(m.pick(["1", "2", count])) as i:
                value = f.op(f"add i64 {f.load(carry)}, {m.const()}")
                f.store(value, carry)
                word = f.at(base, i)
                f.store(f.op(f"xor i64 {f.load(word)}, {value}"), word)
        f.absorb(h, f.digest(words, 256))


@shape("escapes, inline")
def landing_pads(m: Module, n: int) -> None:
    """A C++ initializer list of strings: thousands of invokes, each with its own cleanup pad."""
    objects = n // 10
    m.add("@trace = global i64 0\n@fail_at = global i64 0")
    with m.define("void @construct(ptr %self, i64 %index) noinline") as f:
        with f.when(f.op(f"icmp eq i64 %index, {f.load('@fail_at')}")):
            error = f.op("call ptr @__cxa_allocate_exception(i64 4)")
            f.store(0, error, "i32")
            f.do(f"call void @__cxa_throw(ptr {error}, ptr @_ZTIi, ptr null)")
        f.store(f.mix(f.load("@trace"), "%index"), "%self")
        f.do("ret void")
    with m.define("void @release(i64 %value) noinline nounwind") as f:
        f.absorb("@trace", "%value")
        f.do("ret void")
    with m.define("internal void @destroy(ptr %self) nounwind") as f:
        value = f.load("%self")
        with f.when(f.bit(value, 0)):
            f.do(f"call void @release(i64 {value})")
        f.do("ret void")
    with m.define(f"void @build() noinline {PERSONALITY}") as f:
        pending = f.alloca("{ ptr, i32 }")
        slots = [f.alloca() for _ in range(objects)]
        for k, slot in enumerate(slots):
            f.do(f"call void @llvm.lifetime.start.p0(ptr {slot})")
            f.do(f"invoke void @construct(ptr {slot}, i64 {k}) to label %made{k} unwind label %pad{k}")
            f.start(f"%pad{k}")
            f.store(f.op("landingpad { ptr, i32 } cleanup"), pending, "{ ptr, i32 }")
            f.goto(f"%undo{k}")
            f.start(f"%undo{k}")
            if k:
                f.do(f"call void @destroy(ptr {slots[k - 1]})")
                f.goto(f"%undo{k - 1}")
            else:
                f.do(f"resume {{ ptr, i32 }} {f.load(pending, '{ ptr, i32 }')}")
            f.start(f"%made{k}")
        for slot in reversed(slots):
            f.do(f"call void @destroy(ptr {slot})")
            f.do(f"call void @llvm.lifetime.end.p0(ptr {slot})")
        f.do("ret void")
    with m.define(f"i64 @work(i64 %seed) noinline {PERSONALITY}") as f:
        f.store("%seed", "@trace")
        position = f.op(f"urem i64 %seed, {objects}")
        f.store(f.op(f"select i1 {f.bit('%seed', 0)}, i64 {position}, i64 -1"), "@fail_at")
        f.do("invoke void @build() to label %done unwind label %caught")
        f.start("%caught")
        error = f.op(f"extractvalue {{ ptr, i32 }} {f.op('landingpad { ptr, i32 } catch ptr null')}, 0")
        f.op(f"call ptr @__cxa_begin_catch(ptr {error})")
        f.do("call void @__cxa_end_catch()")
        f.goto("%done")
        f.start("%done")
        f.do(f"ret i64 {f.load('@trace')}")


@shape("globalopt, the bridge")
def big_initializer(m: Module, n: int) -> None:
    """Generated tables: a long chain of linked constants, and an array a static constructor fills."""
    count = n // 6
    for k in range(count):
        following = f"@node{k + 1}" if k + 1 < count else "null"
        m.add(f"@node{k} = internal constant {{ i64, ptr }} {{ i64 {m.const()}, ptr {following} }}", size=2)
    m.add(f"@table = internal global [{count} x {{ i64, ptr }}] zeroinitializer")
    m.add(
        "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] "
        "[{ i32, ptr, ptr } { i32 65535, ptr @initialize, ptr null }]"
    )
    with m.define("internal void @initialize()") as f:
        for k in range(count):
            entry = f.at("@table", k, "{ i64, ptr }")
            f.store(m.const(), entry)
            f.store(f"@node{m.rand(count)}", f.at(entry, 1), "ptr")
        f.do("ret void")
    with m.work() as (f, h):
        cursor = f.alloca("ptr")
        f.store("@node0", cursor, "ptr")
        with f.loop(f.opaque("i64", count)) as i:
            entry, node = f.at("@table", i, "{ i64, ptr }"), f.load(cursor, "ptr")
            for address in (entry, f.load(f.at(entry, 1), "ptr"), node):
                f.absorb(h, f.load(address))
            f.store(f.load(f.at(node, 1), "ptr"), cursor, "ptr")


@shape("inline, call graph")
def call_chain(m: Module, n: int) -> None:
    """Recursive template or continuation expansion: each function is the only caller of the next."""
    depth = n // 8
    for k in range(depth):
        with m.define(f"internal i64 @step{k}(i64 %x, ptr %log)") as f:
            value = f.mix("%x", m.const())
            f.store(value, f.at("%log", m.rand(64)))
            if k + 1 < depth:
                value = f.op(f"call i64 @step{k + 1}(i64 {value}, ptr %log)")
            f.do(f"ret i64 {f.op(f'add i64 {value}, %x')}")
    with m.work() as (f, h):
        log = f.buffer(64)
        f.absorb(h, f.op(f"call i64 @step0(i64 %seed, ptr {log})"))
        f.absorb(h, f.digest(log, 64))


@shape("the scheduler")
def tiny_functions(m: Module, n: int) -> None:
    """Kotlin- or Swift-style objects: thousands of accessors and methods tied together by one vtable."""
    methods = n // 12
    entries = ", ".join(f"ptr @method{k}" for k in range(methods))
    m.add(f"@vtable = internal constant [{methods} x ptr] [{entries}]", methods)
    for k in range(methods):
        with m.define(f"internal i64 @get{k}(ptr %self)") as f:
            f.store("@vtable", "%self", "ptr")
            f.do(f"ret i64 {f.load(f.at('%self', 1 + m.rand(15)))}")
        with m.define(f"internal i64 @method{k}(ptr %self, i64 %x)") as f:
            value = f.op(f"call i64 @get{k}(ptr %self)")
            value = f.op(f"add i64 {value}, {m.const()}")
            f.do(f"ret i64 {f.mix('%x', value)}")
    with m.work() as (f, h):
        this = f.buffer(16)
        f.store("@vtable", this, "ptr")
        with f.loop(f.opaque("i64", methods)) as i:
            method = f.load(f.at(f.load(this, "ptr"), i, "ptr"), "ptr")
            f.store(f.op(f"call i64 {method}(ptr {this}, i64 {f.load(h)})"), h)


@shape("predicates, constraint-elimination")
def guard_ladder(m: Module, n: int) -> None:
    """A derived deserializer: every read is bounds-checked, so the dominator tree is one long path."""
    reads = n // 10
    with m.work() as (f, h):
        data, length = f.buffer(4 * reads + 1), f.opaque("i64", 4 * reads + 1)
        position, value, panic, done = f.opaque("i64", 0), "%seed", f.name(), f.name()
        for k in range(reads):
            inside = f.op(f"icmp ult i64 {position}, {length}")
            if k % 8 == 7:
                f.do(f"call void @llvm.assume(i1 {inside})")
            else:
                f.unless(inside, panic)
            word = f.load(f.at(data, position))
            value = f.mix(value, word)
            step = f.op(f"and i64 {word}, 3") if m.rand(2) else 1
            position = f.op(f"add nuw i64 {position}, {step}")
        f.goto(done)
        f.start(panic)
        f.do("call void @abort()")
        f.do("unreachable")
        f.start(done)
        f.absorb(h, f.mix(value, position))
