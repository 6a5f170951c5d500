#!/usr/bin/env python3
"""Optimizes programs with their real profiles, and checks that the output's profile is still true.

LLVM's tools record each profile, and work out the block counts that an entry count and weights imply. The
optimized program is profiled afresh, and each function's claimed counts are compared with the real ones.

Without programs it takes random functions. They run too rarely for counts to mean much, so only their results
are compared.
"""

from __future__ import annotations

import argparse
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import harness
from generator.module import generate_module
from harness import llvm, must

FUNCTIONS_PER_MODULE = 50
# The error of a function that runs fewer blocks than this share of all is measured against that many.
NEGLIGIBLE = 0.001

Counts = dict[str, dict[str, int]]


def record(module: Path, options: argparse.Namespace) -> tuple[Path, str]:
    """Runs a module. Returns a copy that has the profile of that run, and what it printed."""
    counting, code, program, raw, merged, profiled = (
        module.with_suffix(end) for end in (".counting.bc", ".o", ".exe", ".raw", ".data", ".profiled.bc")
    )
    must([llvm("opt"), "-passes=pgo-instr-gen,instrprof", module, "-o", counting])
    must([llvm("llc"), "-O0", "-relocation-model=pic", "-filetype=obj", counting, "-o", code])
    must([llvm("clang++"), "-fprofile-generate", code, "-o", program])
    printed = must(["env", f"LLVM_PROFILE_FILE={raw}", program, *options.arguments])
    must([llvm("llvm-profdata"), "merge", raw, "-o", merged])
    must([llvm("opt"), "-passes=pgo-instr-use", f"-pgo-test-profile-file={merged}", module, "-o", profiled])
    return profiled, printed


def block_counts(module: Path) -> Counts:
    report = harness.run([llvm("opt"), "-passes=print<block-freq>", "-disable-output", module]).stderr
    parts = re.split(r"^block-frequency-info: (.*)$", report, flags=re.MULTILINE)
    return {
        function: {block: int(count) for block, count in re.findall(r" - (.*): float.* count = (\d+)", text)}
        for function, text in zip(parts[1::2], parts[2::2], strict=True)
    }


def untrue(claimed: Counts, real: Counts, options: argparse.Namespace) -> str:
    """Lists the functions whose counts are off by more than the tolerance."""
    everything = sum(sum(blocks.values()) for blocks in real.values())
    if not everything:
        raise harness.Broken("no block has a count")
    lines, all_errors = [], 0
    for function, blocks in real.items():
        # Recording adds blocks of its own.
        pairs = [(count, blocks.get(block, 0)) for block, count in claimed[function].items()]
        error = sum(abs(a - b) for a, b in pairs) if pairs else sum(blocks.values())
        all_errors += error
        share = error / max(sum(blocks.values()), NEGLIGIBLE * everything)
        if share > options.tolerance:
            lines.append(f"\n  the counts of {function} are off by {share:.0%}, or {error}")
    print(f"all counts are off by {all_errors / everything:.1%}")
    return "".join(lines)


def check(module: Path, options: argparse.Namespace) -> harness.Failure | None:
    profiled, expected = record(module, options)
    if not options.programs:
        return harness.compare(options, profiled, expected)
    optimized = module.with_name("optimized.bc")
    for flag in options.flags:
        if (optimizer := harness.run([*options.hone, flag, profiled, "-o", optimized])).status:
            return harness.Failure(flag, f"the optimizer fails: {optimizer.problem}")
        must([llvm("opt"), "-passes=instnamer", optimized, "-o", optimized])
        real, printed = record(optimized, options)
        cause = harness.difference(expected, harness.Run(0, printed, ""))
        if cause := cause or untrue(block_counts(optimized), block_counts(real), options):
            return harness.Failure(flag, cause)
    return None


def fuzz(options: argparse.Namespace) -> Iterator[str]:
    seeds = range(options.seed, options.seed + options.count)
    options.count = len(options.programs) or options.count
    for job in options.programs or range(0, len(seeds), FUNCTIONS_PER_MODULE):
        with harness.scratch() as work:
            module = work / "module.ll"
            if isinstance(job, int):
                name = f"profile-{seeds[job]}"
                module.write_text(generate_module(seeds[job : job + FUNCTIONS_PER_MODULE]))
            else:
                name = f"profile-{job.stem}"
                flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-w"]
                must([llvm("clang"), *flags, "-emit-llvm", "-S", job, "-o", module])
            if failure := check(module, options):
                yield harness.keep(options, name, failure, module.with_suffix(".profiled.bc"))


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__, count=500)
    parser.add_argument("programs", nargs="*", type=Path, help="whole programs, in C, C++ or IR")
    parser.add_argument("--arguments", type=shlex.split, default=[], help="for the programs")
    parser.add_argument(
        "--tolerance", type=float, default=0.1, help="of each function's counts (default 0.1)"
    )
    sys.exit(harness.main(parser, "inputs", fuzz))
