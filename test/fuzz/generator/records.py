"""C programs over arrays of one random struct, for the passes that reason about memory.

They are written in C so that they get a front end's type tags, lifetimes, and byval and sret arguments. The
structs have odd sizes and are indexed by loop counters with offsets. They are copied whole while partly
uninitialized, and change their type through `memcpy` and unions. No program has undefined behaviour.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

FUNCTIONS = 8
NESTING = 3
LENGTH = 16  # the elements that are valid behind the name of an array
MOST_TRIPS = 6
PARAMETERS = "R *p, R *q, R *restrict own, R *one, R v, unsigned x, unsigned n, int slow"
WORDS = {"uint8_t": 1, "uint16_t": 2, "uint32_t": 4, "uint64_t": 8}

PRELUDE = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static uint64_t hash = 1;
static unsigned fuel, words[4], *leak = words;
volatile unsigned sink;
static void mix(uint64_t x) { hash = (hash ^ hash >> 29) * 31 + x; }
__attribute__((noinline)) void touch(void) { *leak += 3; }
union Mixed { uint64_t whole[2]; uint32_t halves[4]; uint16_t quarters[8]; uint8_t bytes[16]; };
"""
# Each is too large to inline until `slow` is known to be 0.
SLOW_PATH = f"if (slow) {{ {'sink = sink * 3 + 1; ' * 20}}}"
ACCESSORS = "".join(
    f"void put_{word}({word} *to, unsigned n, unsigned x, int slow) {{ {SLOW_PATH}\n"
    "for (unsigned i = 0; i < n; ++i) to[i] = x * 0x9E3779B97F4A7C15 + i; }\n"
    f"uint64_t get_{word}(const {word} *restrict from, unsigned i, int slow) {{ {SLOW_PATH}\n"
    "return from[i]; }\n"
    for word in WORDS
)


@dataclass(frozen=True)
class Layout:
    text: str
    fields: tuple[str, ...]  # the integers in it
    has_link: bool  # a pointer that is null or points into `words`


def generate_layout(random: Random) -> Layout:
    members, fields = [], []
    uniform = random.choice([None, None, *WORDS])
    for index in range(random.randint(2, 5)):
        word, name = uniform or random.choice(list(WORDS)), f"m{index}"
        shape = random.choice(["", "", "", "", "[2]", "[3]", f" : {random.randint(1, 7)}"])
        members.append(f"{word} {name}{shape};")
        fields += [f"{name}[{at}]" for at in range(int(shape[1]))] if shape.startswith("[") else [name]
    has_link = random.random() < 0.3
    if has_link:
        members.insert(random.randrange(len(members)), "unsigned *link;")
    packed = "__attribute__((packed))" * (random.random() < 0.25)
    return Layout(f"typedef struct {packed} {{ {' '.join(members)} }} R;", tuple(fields), has_link)


@dataclass(frozen=True)
class Names:
    """What is in scope."""

    arrays: tuple[str, ...] = ("p", "q", "p", "own", "table")
    private: tuple[str, ...] = ("own",)  # the arrays that have no other name
    records: tuple[str, ...] = ("v", "(*one)")  # none lies in a private array
    scalars: tuple[str, ...] = ("y", "(*leak)", "words[x & 3]")
    counters: tuple[str, ...] = ()  # from 0 up to MOST_TRIPS - 1


class Body:
    """The statements of a function that may call the first `callees` functions."""

    def __init__(self, random: Random, layout: Layout, callees: int) -> None:
        self.random = random
        self.layout = layout
        self.callees = callees
        self.names = 0
        self.fields = random.choices(layout.fields, k=3)  # few, so that accesses meet

    def choose(self, *items: str) -> str:
        return self.random.choice(items)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def index(self, scope: Names) -> str:
        """From 0 up to LENGTH - 3."""
        i = self.choose(*scope.counters * 4, "(x & 3)", "(x % 5)", "n")
        offset = self.random.randrange(3)
        forms = [f"{i} + {offset}"] * 3 + [f"2 * {i} + {offset}", f"{MOST_TRIPS + offset} - {i}", str(offset)]
        return self.choose(*forms)

    def record(self, scope: Names) -> str:
        if self.random.random() < 0.35:
            return self.choose(*scope.records)
        array, index = self.choose(*scope.arrays), self.index(scope)
        return self.choose(f"{array}[{index}]", f"{array}[{index}]", f"({array} + 2)[(int)({index}) - 1]")

    def place(self, scope: Names) -> str:
        if self.random.random() < 0.2:
            return self.choose(*scope.scalars)
        return f"{self.record(scope)}.{self.choose(*self.fields)}"

    def value(self, scope: Names) -> str:
        place = self.place(scope)
        return self.choose(place, place, f"{place} * 3u + y", "x", "0", str(self.random.randrange(300)))

    def condition(self, scope: Names) -> str:
        return self.choose(f"({self.value(scope)}) & 1", "x & 2", "n > 2", "p == q")

    def call(self, scope: Names) -> str:
        own = self.choose(*scope.private)
        p, q = (self.choose(*(array for array in scope.arrays if array != own)) for _ in range(2))
        one, x = self.choose(*scope.records, f"{p}[1]"), self.value(scope)
        rest = f"{self.record(scope)}, {x}, {self.choose('n', '2')}, {self.choose('slow', '0')}"
        return f"f{self.random.randrange(self.callees)}({p}, {q}, {own}, &{one}, {rest})"

    def whole(self, scope: Names) -> str:
        if self.callees and self.random.random() < 0.3:
            return self.call(scope)
        a, b = self.record(scope), self.record(scope)
        literal = f"(R){{ .{self.fields[0]} = {self.value(scope)} }}"
        return self.choose(a, a, f"same({a})", f"({self.condition(scope)} ? {a} : {b})", literal)

    def block_operation(self, scope: Names) -> str:
        to, source = (f"{self.choose(*scope.arrays)} + {self.index(scope)}" for _ in range(2))
        size = f"{self.choose('1', '2', '3', '(x & 3)')} * sizeof(R)"
        return self.choose(f"memmove({to}, {source}, {size});", f"memset({to}, 0, {size});")

    def partly_initialized(self, scope: Names) -> str:
        always, sometimes = self.random.sample(self.layout.fields, 2)
        return (
            f"{{ int set = {self.condition(scope)}; R t; t.{always} = {self.value(scope)};"
            f" if (set) t.{sometimes} = {self.value(scope)}; R u = {self.choose('t', 'same(t)')};"
            f" mix(u.{always}); if (set) mix(u.{sometimes}); }}"
        )

    def type_change(self, scope: Names) -> str:
        old, new = self.random.sample(list(WORDS), 2)
        size = self.random.choice([8, 16, 32])
        at = f"{self.choose('x', '1')} % {size // WORDS[new]}"
        fill = self.choose(
            f"put_{old}(a, {size // WORDS[old]}, y, slow);", "memset(a, y, sizeof a); a[0] = x;"
        )
        read = self.choose(f"b[{at}]", f"get_{new}(b, {at}, slow)")
        part = self.choose("whole[x & 1]", "halves[1]", "halves[x & 3]", "quarters[3]", "bytes[5]")
        return self.choose(
            f"{{ {old} a[{size // WORDS[old]}]; {fill} {new} b[{size // WORDS[new]}];"
            f" memcpy(b, a, {size}); mix({read}); }}",
            f"{{ union Mixed u = {{{{ y, {self.value(scope)} }}}}; u.{part} = {self.value(scope)};"
            " union Mixed w = u; mix(w.whole[0]); mix(w.halves[2]); }",
        )

    def simple(self, scope: Names) -> str:
        place, record = self.place(scope), self.record(scope)
        follow = f"{{ unsigned *link = {record}.link; if (link) mix(++*link); }}"
        linking = [f"{record}.link = words + (x & 3);", follow] * self.layout.has_link
        return self.choose(
            *[f"{place} = {self.value(scope)};", f"{place} += (uint64_t)({self.value(scope)});"] * 2,
            *[f"y = y * 5 + {place};", f"{record} = {self.whole(scope)};"] * 2,
            f"y += {place}; {self.place(scope)} = {self.value(scope)}; mix({place});",
            f"{place} = 1; y += {self.value(scope)}; {place} = y;",
            f"if ({self.condition(scope)}) {{ leak = outer; return {self.whole(scope)}; }}",
            self.choose("touch();", "sink = y;", "y += __atomic_fetch_add(leak, 1, __ATOMIC_ACQ_REL);"),
            self.block_operation(scope),
            self.partly_initialized(scope),
            self.type_change(scope),
            *linking,
        )

    def loop(self, scope: Names, depth: int) -> str:
        i, type = self.fresh("i"), self.choose("int", "int", "long", "unsigned", "uint8_t")
        trips = self.choose("n", "n", "3", str(MOST_TRIPS))
        if self.random.random() < 0.2:
            array = self.choose(*(array for array in scope.arrays if array not in scope.private))
            body = self.block(replace(scope, records=(*scope.records, *[f"(*{i})", f"{i}[1]"] * 2)), depth)
            return f"for (R *{i} = {array}; {i} != {array} + {trips}; ++{i}) {{ {body} }}"
        head = self.choose(f"{type} {i} = 0; {i} < {trips}; ++{i}", f"{type} {i} = {trips}; {i}-- > 0;")
        return f"for ({head}) {{ {self.block(replace(scope, counters=(*scope.counters, i)), depth)} }}"

    def local_records(self, scope: Names, depth: int) -> str:
        name = self.fresh("r")
        if self.random.random() < 0.6:
            declaration, records = f"R {name} = {self.whole(scope)};", [name] * 3
        else:
            declaration = f"R {name}[2] = {{ {self.whole(scope)}, {self.whole(scope)} }};"
            records = [f"{name}[0]", f"{name}[{self.choose('1', 'x & 1')}]"]
        body = self.block(replace(scope, records=(*scope.records, *records)), depth)
        return f"{{ {declaration} {body} mix({records[-1]}.{self.fields[0]}); }}"

    def local_array(self, scope: Names, depth: int) -> str:
        name, size = self.fresh("a"), f"{LENGTH} * sizeof(R)"
        copy = f"memcpy({name}, {self.choose(*scope.arrays)}, {size});"
        start = self.choose(
            f"R {name}[{LENGTH}]; {copy}",
            f"R {name}[{LENGTH}] = {{}};",
            f"R {name}[{LENGTH} + n]; {copy}",
            f"R *{name} = malloc({size}); {copy}",
            f"R *{name} = calloc(1, {size});",
        )
        body = self.block(
            replace(scope, arrays=(*scope.arrays, *[name] * 4), private=(*scope.private, name)), depth
        )
        end = f"free({name});" * ("alloc" in start)
        return f"{{ {start} {body} mix({name}[{self.index(scope)}].{self.fields[0]}); {end} }}"

    def escaping_scalar(self, scope: Names, depth: int) -> str:
        name = self.fresh("s")
        inner = replace(scope, scalars=(*scope.scalars, name, name))
        return (
            f"{{ unsigned {name} = y, *saved = leak; {self.simple(inner)} leak = &{name};"
            f" {self.block(inner, depth)} leak = saved; mix({name}); }}"
        )

    def conditional(self, scope: Names, depth: int) -> str:
        return (
            f"if ({self.condition(scope)}) {{ {self.block(scope, depth)} }} else {{ {self.simple(scope)} }}"
        )

    def statement(self, scope: Names, depth: int) -> str:
        if depth == 0 or self.random.random() < 0.55:
            return self.simple(scope)
        kinds = [self.loop, self.conditional, self.local_records, self.local_array, self.escaping_scalar]
        return self.random.choices(kinds, [5, 2, 3, 1, 1])[0](scope, depth - 1)

    def block(self, scope: Names, depth: int) -> str:
        return "\n".join(self.statement(scope, depth) for _ in range(self.random.randint(1, 3)))


def generate_program(seed: int) -> str:
    random = Random(seed)
    layout = generate_layout(random)
    lines = [PRELUDE, ACCESSORS, layout.text, f"R table[{LENGTH + 4}], separate[{LENGTH}];"]
    lines.append("static R same(R r) { return r; }")
    for index in range(FUNCTIONS):
        linkage = random.choice(["", "static", "static inline", "static __attribute__((always_inline))"])
        body = Body(random, layout, index)
        lines += [
            f"{linkage} R f{index}({PARAMETERS}) {{",
            "if (fuel == 0) return v; --fuel; unsigned y = x, *outer = leak;",
            body.block(Names(), NESTING),
            f"mix(y); return {body.whole(Names())}; }}",
        ]
    mix_all = " ".join(f"mix(r->{field});" for field in layout.fields)
    stir_all = " ".join(f"r->{field} += hash >> {at % 8} | 1;" for at, field in enumerate(layout.fields))
    lines += [
        "__attribute__((optnone, noinline)) void stir(R *r, int n) {",
        f"for (; n--; ++r) {{ {mix_all} {stir_all} }} }}",
        "__attribute__((optnone, noinline)) int main(void) { R result = {};",
        "for (unsigned round = 0; round < 60; ++round) {",
    ]
    pointers = "table + round % 3, table + round % 4, separate, table + round % 5"
    for index in range(FUNCTIONS):
        lines.append(f"fuel = 30; result = f{index}({pointers}, result, hash, round % {MOST_TRIPS}, 0);")
        lines.append(
            f"stir(&result, 1); stir(table, {LENGTH + 4}); stir(separate, {LENGTH}); mix(words[round & 3]);"
        )
    lines.append('} printf("checksum = %llx\\n", (unsigned long long)hash); }')
    return "\n".join(lines)
