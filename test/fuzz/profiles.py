#!/usr/bin/env python3
"""Optimizes a program with its real profile, and checks that the output's profile is still true.

LLVM's tools record each profile, and work out the block counts that an entry count and weights imply. The
optimized program is profiled afresh, and each function's claimed counts are compared with the real ones.
"""

from __future__ import annotations

import argparse
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from tools import Broken, llvm, must, run, scratch

# The error of a function that runs fewer blocks than this share of all is measured against that many.
NEGLIGIBLE = 0.001

Counts = dict[str, dict[str, int]]


def record(module: Path, arguments: Sequence[str] = ()) -> tuple[Path, str]:
    """Runs a module. Returns a copy that has the profile of that run, and what it printed."""
    counting, code, program, raw, merged, profiled = (
        module.with_suffix(end) for end in (".counting.bc", ".o", ".exe", ".raw", ".data", ".profiled.bc")
    )
    must([llvm("opt"), "-passes=pgo-instr-gen,instrprof", module, "-o", counting])
    must([llvm("llc"), "-O0", "-relocation-model=pic", "-filetype=obj", counting, "-o", code])
    must([llvm("clang++"), "-fprofile-generate", code, "-o", program])
    printed = must(["env", f"LLVM_PROFILE_FILE={raw}", program, *arguments])
    must([llvm("llvm-profdata"), "merge", raw, "-o", merged])
    must([llvm("opt"), "-passes=pgo-instr-use", f"-pgo-test-profile-file={merged}", module, "-o", profiled])
    return profiled, printed


def block_counts(module: Path) -> Counts:
    report = run([llvm("opt"), "-passes=print<block-freq>", "-disable-output", module]).stderr
    parts = re.split(r"^block-frequency-info: (.*)$", report, flags=re.MULTILINE)
    return {
        function: {block: int(count) for block, count in re.findall(r" - (.*): float.* count = (\d+)", text)}
        for function, text in zip(parts[1::2], parts[2::2], strict=True)
    }


def untrue(claimed: Counts, real: Counts, tolerance: float) -> str:
    """Lists the functions whose counts are off by more than the tolerance."""
    everything = sum(sum(blocks.values()) for blocks in real.values())
    if not everything:
        raise Broken("no block has a count")
    lines, all_errors = [], 0
    for function, blocks in real.items():
        # Recording adds blocks of its own.
        pairs = [(count, blocks.get(block, 0)) for block, count in claimed[function].items()]
        error = sum(abs(a - b) for a, b in pairs) if pairs else sum(blocks.values())
        all_errors += error
        share = error / max(sum(blocks.values()), NEGLIGIBLE * everything)
        if share > tolerance:
            lines.append(f"\n  the counts of {function} are off by {share:.0%}, or {error}")
    print(f"all counts are off by {all_errors / everything:.1%}")
    return "".join(lines)


def fault(program: Path, options: argparse.Namespace) -> str:
    """What is wrong at the first level at which something is."""
    with scratch() as work:
        module, optimized = work / "module.bc", work / "optimized.bc"
        flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-w", "-emit-llvm", "-c"]
        must([llvm("clang"), *flags, program, "-o", module])
        profiled, expected = record(module, options.arguments)
        for level in options.level:
            must([*options.hone, f"-{level}", profiled, "-o", optimized])
            must([llvm("opt"), "-passes=instnamer", optimized, "-o", optimized])
            real, printed = record(optimized, options.arguments)
            if printed != expected:
                return f"at -{level} it prints something else"
            if functions := untrue(block_counts(optimized), block_counts(real), options.tolerance):
                return f"at -{level}{functions}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("program", type=Path, help="a whole program, in C, C++ or IR")
    add("--hone", type=shlex.split, required=True, metavar="COMMAND", help="the optimizer to test")
    add("--level", nargs="+", default=["O2"], help="default O2")
    add("--arguments", type=shlex.split, default=[], help="for the program")
    add("--tolerance", type=float, default=0.1, help="of each function's counts (default 0.1)")
    options = parser.parse_args()
    try:
        problem = fault(options.program, options)
    except Broken as error:
        problem = str(error)
    if problem:
        print(f"FAIL {options.program}: {problem}")
    return 1 if problem else 0


if __name__ == "__main__":
    sys.exit(main())
