#!/usr/bin/env python3
"""Runs the other fuzzers' functions and programs for another processor, under qemu-user, before and after
optimization. `scripts/setup --cross` installs what this needs.
"""

from __future__ import annotations

import argparse
import re
import shlex
import shutil
import sys
from pathlib import Path

import exceptions
import harness
from generator.module import ROTATION, generate_module
from generator.records import generate_program
from tools import Broken, Flags, llvm, must, run, scratch

EMULATE = harness.HERE.parent.parent / "scripts" / "emulate"
FUNCTIONS_PER_MODULE = 50
# The triple and the processor. Without SSE, floats carry extra precision while they stay in registers.
TARGETS = {
    "aarch64": ("aarch64-linux-gnu", "generic"),
    "arm": ("armv7-linux-gnueabihf", "cortex-a15"),
    "i686": ("i686-linux-gnu", "pentium4"),
    "s390x": ("s390x-linux-gnu", "z196"),
}
# These call the C and C++ libraries with a size_t of 64 bits.
KINDS_FOR_64_BITS = ("calls", "exceptions", "mixed")


def generate(target: str, seed: int, module: Path) -> None:
    """Of four seeds, two give functions in LLVM IR, one a C program and one a C++ program."""
    triple, cpu = TARGETS[target]
    if seed % 4 < 2:
        kinds = [kind for kind in ROTATION if target not in ("arm", "i686") or kind not in KINDS_FOR_64_BITS]
        source = module.with_suffix(".ll")
        first = seed * FUNCTIONS_PER_MODULE
        text = generate_module(range(first, first + FUNCTIONS_PER_MODULE), kinds)
        # LLVM's code generator for s390x makes no copy of a byval argument.
        source.write_text(re.sub(r"byval\(.*?\)", "", text) if target == "s390x" else text)
        must([llvm("opt"), f"-mtriple={triple}", f"-mcpu={cpu}", source, "-o", module])
    else:
        source = module.with_suffix(".c" if seed % 4 == 2 else ".cpp")
        source.write_text(generate_program(seed) if seed % 4 == 2 else exceptions.generate(seed))
        flags = [f"--target={triple}", "-Xclang", "-target-cpu", "-Xclang", cpu, "-ffp-contract=off"]
        must([llvm("clang"), *harness.CLANG_FLAGS, *flags, source, "-o", module])


def find_problem(options: argparse.Namespace, flags: Flags, module: Path) -> str:
    optimized = module.with_name("optimized.bc")
    optimizer = run([*options.hone, *flags, module, "-o", optimized])
    if optimizer.status:
        return optimizer.problem
    # LLVM's code generators have their faults, so a difference must show at both levels.
    for level in ("-O0", "-O2"):
        before, after = (run([EMULATE, level, each]) for each in (module, optimized))
        if before == after and not before.status:
            return ""
    if before.status:
        raise Broken(f"an input fails without optimization: {before.problem}")
    return after.problem if after.status else "wrong result"


def check(options: argparse.Namespace, seeds: range) -> harness.Outcome:
    outcome = harness.Outcome(len(seeds))
    for seed in seeds:
        with scratch() as work:
            module = work / f"{options.target}-{seed}.bc"
            generate(options.target, seed, module)
            for flags in harness.pipelines_for(options, seed // 4):
                if problem := find_problem(options, flags, module):
                    options.keep.mkdir(parents=True, exist_ok=True)
                    kept = shutil.copy(module, options.keep)
                    outcome.reports.append(f"FAIL {shlex.join([*options.hone, *flags, kept])}: {problem}")
                    break
    return outcome


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__, count=100)
    parser.add_argument("--target", required=True, choices=TARGETS)
    sys.exit(harness.main(parser, "modules", check, 1))
