#!/usr/bin/env python3
"""Compares the results of small random functions in LLVM IR before and after optimization."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence

import harness
from generator.module import KINDS, ROTATION, generate_module
from profiles import record
from tools import Broken, Flags, llvm, must, scratch

FUNCTIONS_PER_MODULE = 100
DEBUG_INFO_PERIOD = 7  # one module in so many has debug info


def first_failure(
    options: argparse.Namespace, seeds: range, pipelines: Sequence[Flags], debug_info: bool
) -> str:
    """A report on the first function that fails; empty if none does."""
    with scratch() as work:
        module = work / "module.ll"
        module.write_text(generate_module(seeds, options.kind or ROTATION))
        if debug_info:
            source, module = module, work / "module.bc"
            must([llvm("opt"), "-passes=debugify", source, "-o", module])
        if options.profile:
            module, _ = record(module)
        name = f"f{seeds[0]}" if len(seeds) == 1 else f"f{seeds[0]}-f{seeds[-1]}"
        before = options.bench.execute(module)
        # LLVM's -O0 code generator may abort, or move a division above the call that throws to prevent it.
        if before.status == -signal.SIGFPE or "LLVM ERROR" in before.stderr:
            before = options.bench.execute(module, "-native", "-strict=1")
        if before.status or len(before.stdout.splitlines()) != len(seeds):
            raise Broken(f"{name} fails without optimization: {before.problem}")
        failure = options.bench.compare(pipelines, module, before.stdout)
        if not failure:
            return ""
        middle = len(seeds) // 2
        for half in (seeds[:middle], seeds[middle:]) if middle else ():
            if report := first_failure(options, half, [failure.flags], debug_info):
                return report
        return harness.keep(options, name, failure, module)


def check(options: argparse.Namespace, seeds: range) -> harness.Outcome:
    turn = seeds[0] // FUNCTIONS_PER_MODULE
    debug_info = options.debug_info or turn % DEBUG_INFO_PERIOD == DEBUG_INFO_PERIOD - 1
    report = first_failure(options, seeds, harness.pipelines_for(options, turn, any_target=True), debug_info)
    return harness.Outcome(len(seeds), [report] if report else [])


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__, count=5000)
    parser.add_argument("--kind", action="extend", nargs="+", choices=KINDS, help="default: all, in turn")
    parser.add_argument("--arrays", action="append_const", dest="kind", const="arrays", help="--kind arrays")
    parser.add_argument("--profile", action="store_true", help="give the functions their real profiles")
    sys.exit(harness.main(parser, "functions", check, FUNCTIONS_PER_MODULE))
