#!/usr/bin/env python3
"""Compares the checksums of random C programs from Csmith before and after optimization."""

from __future__ import annotations

import argparse
import functools
import os
import shlex
import shutil
import signal
import sys
from dataclasses import replace
from pathlib import Path

import harness
from tools import Broken, llvm, must, run, scratch

# Csmith takes the address of packed members, which is undefined in LLVM IR.
CSMITH_FLAGS = "--no-argc --no-packed-struct --max-funcs 4 --max-block-depth 4 --max-array-dim 2"
# Some programs run for ever. One that takes longer than this unoptimized is replaced by another.
MILLISECONDS = 50
# The seeds take turns: unions or type tags, then with -g or without.
DIALECTS = 4
BATCH = 10 * DIALECTS


def csmith_header() -> Path:
    if program := shutil.which("csmith"):
        for header in sorted(Path(program).resolve().parent.parent.glob("include/csmith*/csmith.h")):
            return header
    raise Broken("Csmith or its headers are missing; scripts/setup installs them")


@functools.cache
def compiler(folder: Path, flags: tuple[str, ...]) -> list[str]:
    """A command that compiles many programs in one process, with Csmith's header precompiled in `folder`."""
    header, precompiled = csmith_header(), folder / f"{os.getpid()}{''.join(flags)}.pch"
    clang: list[str | Path] = [llvm("clang"), *harness.CLANG_FLAGS, *flags, f"-I{header.parent}"]
    must([*(word for word in clang if word != "-emit-llvm"), "-x", "c-header", header, "-o", precompiled])
    # The driver would start a process for each file, which takes longer than compiling it.
    job = run([*clang, "-include-pch", precompiled, "-x", "c", os.devnull, "-###"]).stderr
    words = shlex.split(job.splitlines()[-1])[:-1]
    for flag in ("-o", "-main-file-name"):
        del words[words.index(flag) : words.index(flag) + 2]
    return [word for word in words if word != "-disable-free"]


def check_dialect(options: argparse.Namespace, seeds: range, outcome: harness.Outcome) -> None:
    # Pointers into Csmith's unions break C's aliasing rules, so a program gets unions or type tags.
    has_unions, has_debug_info = seeds[0] % 2 == 0, options.debug_info or seeds[0] % 4 >= 2
    csmith = ["csmith", *CSMITH_FLAGS.split(), *["--no-unions"] * (not has_unions)]
    clang = compiler(options.shared_folder, ("-fno-strict-aliasing",) * has_unions + ("-g",) * has_debug_info)
    impatient = replace(options.bench, milliseconds=MILLISECONDS)
    with scratch() as work:
        for seed in seeds:
            must([*csmith, "--seed", str(seed), "-o", f"{seed}.c"], work)
        must([*clang, *(f"{seed}.c" for seed in seeds)], work)
        for seed in seeds:
            module = work / f"{seed}.bc"
            before = impatient.execute(module)
            if before.status == -signal.SIGVTALRM:
                continue
            if before.status or "checksum" not in before.stdout:
                raise Broken(f"the program of seed {seed} fails without optimization: {before.problem}")
            outcome.compared += 1
            pipelines = harness.pipelines_for(options, seed // DIALECTS)
            if failure := options.bench.compare(pipelines, module, before.stdout):
                report = harness.keep(options, f"csmith-{seed}", failure, module, module.with_suffix(".c"))
                outcome.reports.append(report)


def check(options: argparse.Namespace, seeds: range) -> harness.Outcome:
    outcome = harness.Outcome(0)
    for first in range(min(DIALECTS, len(seeds))):
        check_dialect(options, seeds[first::DIALECTS], outcome)
    return outcome


if __name__ == "__main__":
    sys.exit(harness.main(harness.argument_parser(__doc__, count=1000), "programs", check, BATCH))
