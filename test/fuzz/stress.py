#!/usr/bin/env python3
"""Checks that modules from llvm-stress stay valid. They cannot be run, but are full of odd vectors."""

from __future__ import annotations

import argparse
import sys

import harness
from tools import llvm, must, scratch

SIZES = (50, 150, 500)


def check(options: argparse.Namespace, seeds: range) -> harness.Outcome:
    outcome = harness.Outcome(len(seeds))
    for seed in seeds:
        with scratch() as work:
            module, size = work / "module.ll", SIZES[seed % len(SIZES)]
            must([llvm("llvm-stress"), f"-seed={seed}", f"-size={size}", "-o", module])
            pipelines = harness.pipelines_for(options, seed, any_target=True)
            checked = [tuple(dict.fromkeys((*flags, "-verify-each"))) for flags in pipelines]
            if failure := options.bench.compare(checked, module, None):
                outcome.reports.append(harness.keep(options, f"stress-{seed}", failure, module))
    return outcome


if __name__ == "__main__":
    sys.exit(harness.main(harness.argument_parser(__doc__, count=1000), "modules", check, batch=10))
