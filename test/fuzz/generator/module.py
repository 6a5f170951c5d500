"""Whole functions, and a module whose `main` prints a checksum of each one's results and memory.

A function, its helpers and its checksum depend on its seed alone, so it behaves the same in any module.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from .arrays import SUPPORT, generate_array_function
from .atomics import Atomics
from .builder import WIDE_POINTER, Value, constant
from .calls import LIBRARY, Calls
from .checked_loops import SWEEP, generate_checked_loop
from .floats import EDGE_CASES, Floats
from .hazards import Hazards
from .jumps import Gotos, Switches
from .memory import SIZES
from .statements import CHECKSUM, Effects, Statements, Target
from .unwinding import PERSONALITY, THROWERS, Unwinding
from .vectors import Vectors

X, Y, Z = Value("i32", "%x"), Value("i32", "%y"), Value("i64", "%z")
# The driver promises small <= large <= 15, and that `same` equals x.
SMALL, LARGE, SAME = Value("i32", "%small", 7), Value("i32", "%large", 15), Value("i32", "%same")
NUMBERS = (X, Y, Z, Value("i8", "%byte"), Value("i1", "%flag"), SMALL, LARGE, SAME)
# p, q and `nullable` point into @shared and often overlap. Only `own` reaches @own.
P, Q, NULLABLE, SHARED = (
    Value("ptr", name, size=32, align=8, base="shared") for name in ("%p", "%q", "%nullable", "@shared")
)
OWN = Value("ptr", "%own", size=32, align=8, base="own")


class Mixed(Vectors, Floats, Unwinding, Atomics, Switches, Gotos, Calls, Hazards):
    """Everything at once."""


WRITERS: dict[str, type[Statements]] = {
    "scalars": Statements,
    "vectors": Vectors,
    "floats": Floats,
    "exceptions": Unwinding,
    "atomics": Atomics,
    "switches": Switches,
    "irreducible": Gotos,
    "calls": Calls,
    "hazards": Hazards,
    "mixed": Mixed,
}
# Where no kind is asked for, the seeds take these in turn.
ROTATION = (*WRITERS, "arrays", "checks", "scalars", "arrays", "hazards", "arrays")
KINDS = tuple(dict.fromkeys(ROTATION))

INT_MIN, INT_MAX = -(1 << 31), (1 << 31) - 1
# The NUMBERS but for `same`; then the offsets of p, q and `nullable`.
INPUTS = (
    (0, 0, 0, 0, 0, 0, 0, 0, 0, None),
    (1, 1, 1, 1, 1, 1, 1, 0, 32, 0),
    (1, 2, 3, 2, 0, 2, 5, 8, 0, None),
    (3, 0, 2, -1, 1, 7, 7, 16, 16, 16),
    (7, 4, 5, 3, 1, 3, 15, 0, 8, None),
    (-1, 5, -1, 127, 0, 4, 8, 32, 24, 8),
    (2, -2, 1 << 32, -128, 1, 0, 3, 8, 8, 32),
    (INT_MAX, INT_MIN, (1 << 63) - 1, 8, 0, 5, 6, 0, 16, 0),
    (INT_MIN, -1, -(1 << 63), 0, 1, 6, 9, 24, 0, None),
    (0x12345679, 0x2F0F0F36, -0x123456789ABCDEF, 77, 0, 1, 2, 0, 0, 0),
)
PATTERN_WORDS = (1, 0, 2, 3, -1, 7, 0x04030201, 0, 5, 1, INT_MIN, 4, -0x35014542, 2, 2, 0x3F800000)


def hash_words(name: str, count: int) -> str:
    return "\n  ".join(
        f"call void @mix(ptr getelementptr (i64, ptr {name}, i64 {word}))" for word in range(count)
    )


def trial(row: Sequence[int | None]) -> str:
    numbers = [
        constant(value.type, number or 0) for value, number in zip(NUMBERS, [*row[:7], row[0]], strict=True)
    ]
    pointers = [
        "ptr null" if at is None else f"ptr getelementptr (i8, ptr @shared, i64 {at})" for at in row[7:]
    ]
    return f"call void @try(ptr %function, {', '.join([*map(str, numbers), *pointers])})"


PARAMETERS = ", ".join(map(str, (*NUMBERS, P, Q, NULLABLE)))
TRIALS = "\n  ".join(map(trial, INPUTS))
DRIVER = f"""
@pattern = internal constant [16 x i32] [{", ".join(f"i32 {word}" for word in PATTERN_WORDS)}], align 8
@shared = global [64 x i8] zeroinitializer, align 8
@own = global [32 x i8] zeroinitializer, align 8
@checksum = global i64 0
@format = constant [13 x i8] c"f%lld %llx\\0A\\00\\00"

declare i32 @printf(ptr, ...)

define void @mix(ptr %address) noinline optnone {{
  %word = load i64, ptr %address
  %old = load i64, ptr @checksum
  %mixed = xor i64 %old, %word
  %spread = mul i64 %mixed, 6364136223846793005
  %new = call i64 @llvm.fshl(i64 %spread, i64 %spread, i64 29)
  store i64 %new, ptr @checksum
  ret void
}}

define void @try(ptr %function, {PARAMETERS}) noinline optnone {PERSONALITY} {{
entry:
  %slot = alloca i64
  call void @llvm.memcpy(ptr @shared, ptr @pattern, i64 64, i1 false)
  call void @llvm.memcpy(ptr @own, ptr getelementptr (i8, ptr @pattern, i64 12), i64 32, i1 false)
  store i32 %y, ptr %q
  %returned = invoke i64 %function({PARAMETERS}, ptr @own) to label %done unwind label %pad
pad:
  %landed = landingpad {{ ptr, i32 }} catch ptr null
  %exception = extractvalue {{ ptr, i32 }} %landed, 0
  %thrown = call i64 @catch_all(ptr %exception)
  br label %done
done:
  %result = phi i64 [ %returned, %entry ], [ %thrown, %pad ]
  store i64 %result, ptr %slot
  call void @mix(ptr %slot)
  {hash_words("@shared", 8)}
  {hash_words("@own", 4)}
  ret void
}}

define void @report(ptr %function, i64 %seed) noinline optnone {{
  store i64 0, ptr @checksum
  {TRIALS}
  %checksum = load i64, ptr @checksum
  call i32 (ptr, ...) @printf(ptr @format, i64 %seed, i64 %checksum)
  ret void
}}
"""


def write_body(function: Statements, variable_count: int, observed: Sequence[Value] = ()) -> Value:
    """Spends a function's budget. Returns a checksum of its variables and of the `observed` memory."""
    function.declare(constant("i64", 1))
    for _ in range(variable_count):
        type = function.weighted(
            (11, function.choose(*function.variable_types)), (function.reading * 2, "ptr")
        )
        start = function.wide_pointer() if type == "ptr" else function.operand(type)
        function.assignable.append(function.declare(start))
    finish = function.new_block("finish")
    function.targets.append(Target(finish, function.assignable))
    while function.budget > 0:
        function.statements(3)
    function.jump(finish)
    function.enter(finish)
    for value in function.scope.variables[CHECKSUM + 1 :]:
        function.observe(function.load_from(value, "i32") if value.type == "ptr" else value)
    for pointer in observed:
        type = function.choose(*(type for type, size in SIZES.items() if size <= pointer.size))
        function.observe(function.load_from(function.within(pointer, SIZES[type]), type))
    return function.scope.variables[CHECKSUM]


def recurse(helper: Statements, result: Value) -> Value:
    """While x is from 1 to 4, a helper calls itself with x - 1. Returns its result for any other x."""
    deeper, bottom = helper.new_block("deeper"), helper.new_block("bottom")
    less = helper.binary("sub", X, constant("i32", 1))
    helper.branch(helper.icmp("ult", less, constant("i32", 4)), deeper, bottom)
    helper.enter(deeper)
    inner = helper.emit("i64", f"call i64 @{helper.name}({less}, {result}, {helper.pointer_argument()})")
    if helper.chance(0.15):  # a product that overflows only if it does not start from this zero
        inner, result = helper.emit("i64", f"mul nuw nsw {inner}, {result.name}"), constant("i64", 0)
    elif helper.chance(0.6):
        other = helper.convert(helper.expression(), "i64") if helper.chance(0.3) else result
        inner = helper.binary(helper.choose("add", "mul", "xor", "sub"), inner, other)
    helper.statement(f"ret {inner}")
    helper.enter(bottom)
    return result


def generate_helper(caller: Statements, name: str) -> str:
    random = caller.random
    effects = random.choice([*Effects, *[Effects.WRITE] * caller.may_throw])
    helper = type(caller)(random, effects, budget=random.randint(1, 4))
    helper.name, helper.pointer_passing = name, caller.pointer_passing
    helper.loop_depth = 2  # its callers loop too
    pointer = replace(WIDE_POINTER, name="%p")
    reaches_global = effects > Effects.NONE and helper.chance(0.4)
    helper.scope.values += [X, Z, pointer, *[SHARED] * reaches_global]
    access = ("none", "read", "readwrite")[effects]
    attributes = ["noinline"] * helper.chance(0.5)
    if helper.chance(0.5):  # else they are left to be inferred
        # A volatile store touches inaccessible memory too, so a writer makes no claim.
        attributes += ["willreturn", *[f"memory({access})"] * (effects < Effects.WRITE)]
        attributes += ["nounwind"] * (not helper.may_throw)
    observed = [helper.allocate()] if helper.writing and helper.chance(0.3) else []
    result = write_body(helper, 1, observed)
    if helper.may_recurse and helper.chance(0.5):
        result = recurse(helper, result)
    helper.statement(f"ret {result}")
    heading = f"@{name}({X}, {Z}, ptr {helper.pointer_passing} %p) {' '.join(attributes)} {helper.suffix}"
    return f"define internal i64 {heading} {{\n{helper.body()}\n}}\n"


def generate_function(seed: int, kind: str) -> str:
    random = Random(seed)
    if kind == "arrays":
        return generate_array_function(seed, f"{PARAMETERS}, {OWN}")
    if kind == "checks":
        body = f"  %result = call i64 @sweep(ptr @f{seed}.loop)\n  ret i64 %result"
        caller = f"define i64 @f{seed}({PARAMETERS}, {OWN}) {{\n{body}\n}}\n"
        return generate_checked_loop(random, f"f{seed}.loop") + caller
    function = WRITERS[kind](random, Effects.WRITE, budget=random.choice((4, 8, 12, 16, 24)))
    function.name = f"f{seed}"
    function.helpers = [f"f{seed}.helper{index}" for index in range(function.choose(*function.helper_counts))]
    parts = [generate_helper(function, name) for name in function.helpers]
    function.nullable = NULLABLE
    function.promises = [("uge", LARGE, SMALL), ("sle", SMALL, LARGE), ("eq", SAME, X), ("sge", X, SAME)]
    function.scope.values += [*NUMBERS, P, *(pointer for pointer in (Q, OWN, SHARED) if function.chance(0.6))]

    observed = [function.allocate() for _ in range(function.choose(0, 0, 1, 2, 3))]
    if function.chance(0.2):
        name = f"@f{seed}.state"
        parts.append(f"{name} = internal global {{ i64, i64 }} {{ i64 1, i64 2 }}, align 8\n")
        observed.append(function.publish(Value("ptr", name, size=16, align=8, base=name)))
    if function.chance(0.15):
        function.pointer_cell = function.temporary("ptr", "alloca ptr")
        function.store_pointer()

    def parameter(value: Value, *attributes: str) -> str:
        return " ".join([value.type, *(word for word in attributes if function.chance(0.6)), value.name])

    valid = ("noundef", "align 8 dereferenceable(32)")
    parameters = [
        *(parameter(number, "noundef") for number in NUMBERS),
        parameter(P, *valid),
        parameter(Q, *valid),
        parameter(NULLABLE, "align 8 dereferenceable_or_null(32)"),
        parameter(OWN, "noalias", *valid),
    ]
    function.statement(f"ret {write_body(function, random.randint(1, 4), observed)}")
    heading = f"@f{seed}({', '.join(parameters)}) {function.suffix}"
    return "\n".join([*parts, f"define i64 {heading} {{\n{function.body()}\n}}\n"])


def generate_module(seeds: Sequence[int], kinds: Sequence[str] = ROTATION) -> str:
    functions = [generate_function(seed, kinds[seed % len(kinds)]) for seed in seeds]
    calls = "".join(f"  call void @report(ptr @f{seed}, i64 {seed})\n" for seed in seeds)
    main = f"define i32 @main() noinline optnone {{\n{calls}  ret i32 0\n}}\n"
    return "\n".join([*functions, SUPPORT, SWEEP, THROWERS, LIBRARY, EDGE_CASES, DRIVER, main])
