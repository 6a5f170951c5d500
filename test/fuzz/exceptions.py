#!/usr/bin/env python3
"""Compares the checksums of random C++ programs that throw and catch, before and after optimization."""

from __future__ import annotations

import functools
import random
import sys

import harness

FUNCTIONS = 9
NESTING = 2

PRELUDE = """
extern "C" int printf(const char *, ...);
static unsigned hash = 1, fuel = 20000;
static int never_written = 3, never_read;
volatile int opaque_zero;
static void mix(unsigned x) { hash = hash * 31 + x; }
struct Guard { int id; ~Guard() { mix(id); } };
struct First { int value; };
struct Second { int value; };
struct Large { long parts[5]; };
__attribute__((noinline)) static void may_throw(int x) {
  if ((x + hash) % 7 == 0) throw First{x};
  if ((x + hash) % 11 == 0) throw Second{x};
}
"""


class Body:
    """The statements of a function that may call the first `callees` functions."""

    def __init__(self, rng: random.Random, callees: int) -> None:
        self.rng = rng
        self.callees = callees

    def value(self) -> str:
        constant = str(self.rng.randrange(4))
        return self.rng.choice(["x", "y", "(x + y)", "*p", "int(copy.parts[1])", "never_written", constant])

    def call(self) -> str:
        callee, pointer = self.rng.randrange(self.callees), self.rng.choice(["p", "&local"])
        call = f"f{callee}({self.value()} % 9, {pointer}, copy)"
        return f"{{ int local = {self.value()}; y += {call} % 100; mix(local); }}"

    def simple(self) -> str:
        if self.callees and self.rng.random() < 0.4:
            return self.call()
        return self.rng.choice(
            [
                f"may_throw({self.value()});",
                f"y = y * 3 % 1000 + {self.value()} % 50; mix(y); never_read = y;",
                "*p = (*p + y) % 100; copy.parts[1] = (copy.parts[1] + 1) % 100;",
                f"if (x == {self.rng.randrange(4)}) return y % 1000;",
                f"if (x == {self.rng.randrange(9)}) throw First{{y % 100}};",
            ]
        )

    def statement(self, depth: int) -> str:
        if depth == 0 or self.rng.random() < 0.5:
            return self.simple()
        a, b, c = (self.block(depth - 1) for _ in range(3))
        caught, ending = self.rng.choice(["First &", "Second &", "..."]), self.rng.choice(["", "", "throw;"])
        handler = f"try {{ {a} }} catch ({caught}) {{ mix(y); {b} {ending} }}"
        return self.rng.choice(
            [
                handler,
                handler,
                f"{{ Guard guard{{{self.rng.randrange(99)}}}; {a} }}",
                f"for (int i = 0; i < 2 + opaque_zero; ++i) {{ {a} }}",
                f"if ({self.value()} & 1) {{ {a} }} else {{ {b} }}",
                f"switch (x) {{ case 0: {a} case 1: {b} break; default: {c} }}",
            ]
        )

    def block(self, depth: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.rng.randint(1, 3)))


def generate(seed: int) -> str:
    rng = random.Random(seed)
    lines = [PRELUDE]
    for index in range(FUNCTIONS):
        linkage = rng.choice(["", "static", "inline", "static inline", "__attribute__((always_inline))"])
        lines += [
            f"{linkage} int f{index}(int x, int *__restrict p, Large copy) {{",
            "if (fuel == 0) return 0; --fuel; int y = x;",
            Body(rng, index).block(NESTING),
            "return y % 1000; }",
        ]
    lines.append("int main() { Large large = {}; int shared = 0; for (int round = 0; round < 40; ++round) {")
    for index in range(FUNCTIONS // 2, FUNCTIONS):
        lines.append(f"try {{ mix(f{index}(round % 6, &shared, large)); }}")
        lines.append("catch (First &first) { mix(first.value); } catch (...) { mix(5); }")
    lines.append('} printf("checksum = %u %d\\n", hash, shared); }')
    return "\n".join(lines)


if __name__ == "__main__":
    check = functools.partial(harness.check_programs, "exceptions.cpp", generate)
    sys.exit(harness.main(harness.argument_parser(__doc__, count=200), "programs", check, batch=1))
