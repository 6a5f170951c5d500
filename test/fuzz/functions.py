#!/usr/bin/env python3
"""Compares the results of small random functions in LLVM IR before and after optimization."""

from __future__ import annotations

import argparse
import functools
import sys
from collections.abc import Iterator

import harness
from generator.module import generate_module

FUNCTIONS_PER_MODULE = 50


def check(options: argparse.Namespace, seeds: range) -> str:
    """A report on the first function that fails; empty if none does."""
    with harness.scratch() as work:
        module = work / "module.ll"
        module.write_text(generate_module(seeds, options.arrays))
        name = f"f{seeds[0]}" if len(seeds) == 1 else f"f{seeds[0]}-f{seeds[-1]}"
        before = harness.execute(module)
        if before.status or len(before.stdout.splitlines()) != len(seeds):
            raise harness.Broken(f"{name} fails without optimization: {before.problem}")
        failure = harness.compare(options, module, before.stdout)
        if not failure:
            return ""
        if len(seeds) > 1:
            narrowed = argparse.Namespace(**{**vars(options), "flags": [failure.flag]})
            middle = len(seeds) // 2
            if report := check(narrowed, seeds[:middle]) or check(narrowed, seeds[middle:]):
                return report
        return harness.keep(options, name, failure, module)


def fuzz(options: argparse.Namespace) -> Iterator[str]:
    seeds = range(options.seed, options.seed + options.count)
    batches = [
        seeds[start : start + FUNCTIONS_PER_MODULE] for start in range(0, len(seeds), FUNCTIONS_PER_MODULE)
    ]
    return filter(None, harness.in_parallel(options.jobs, functools.partial(check, options), batches))


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__, count=5000)
    parser.add_argument(
        "--arrays", action="store_true", help="generate loops over arrays, for the vectorizers"
    )
    sys.exit(harness.main(parser, "functions", fuzz))
