#!/usr/bin/env python3
"""Compares the checksums of random C programs from Csmith before and after optimization."""

from __future__ import annotations

import argparse
import functools
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import Broken, llvm, must

# Csmith takes the address of packed members, which is undefined in LLVM IR.
CSMITH_FLAGS = (
    "--no-argc",
    "--no-packed-struct",
    "--max-funcs",
    "4",
    "--max-block-depth",
    "4",
    "--max-array-dim",
    "2",
)
CLANG_FLAGS = ("-O2", "-Xclang", "-disable-llvm-passes", "-w")

# Some programs run for ever. Given an argument, a program stops itself after 50 ms of CPU time.
PRELUDE = """
#include <csmith.h>
#include <sys/time.h>
static void limit_time(void) {
  struct itimerval limit = {.it_value = {.tv_usec = 50000}};
  setitimer(ITIMER_VIRTUAL, &limit, 0);
}
int csmith_main(void);
int main(int argc, char **argv) {
  if (argc > 1)
    limit_time();
  return csmith_main();
}
#define main csmith_main
"""


def csmith_include() -> Path:
    if program := shutil.which("csmith"):
        for header in sorted(Path(program).resolve().parent.parent.glob("include/csmith*/csmith.h")):
            return header.parent
    raise Broken("Csmith or its headers are missing; scripts/setup installs them")


def precompile_prelude(folder: Path, debug_info: bool) -> list[str | Path]:
    """Returns the command that compiles a program with the prelude."""
    clang: list[str | Path] = [llvm("clang"), *CLANG_FLAGS, f"-I{csmith_include()}", *["-g"] * debug_info]
    (folder / "prelude.h").write_text(PRELUDE)
    must([*clang, "-x", "c-header", folder / "prelude.h", "-o", folder / "prelude.pch"])
    return [*clang, "-include-pch", folder / "prelude.pch", "-emit-llvm", "-c"]


def check(options: argparse.Namespace, clang: list[str | Path], seed: int) -> str | None:
    """A report if the seed's program fails, an empty string if it passes, None if it runs too long."""
    # Pointers into Csmith's unions break C's aliasing rules, so a program gets unions or type tags.
    csmith_flags, clang_flags = (["--no-unions"], []) if seed % 2 else ([], ["-fno-strict-aliasing"])
    with harness.scratch() as work:
        source, module = work / "program.c", work / "program.bc"
        must(["csmith", "--seed", str(seed), *CSMITH_FLAGS, *csmith_flags, "-o", source.name], work)
        must([*clang, *clang_flags, source.name, "-o", module], work)
        before = harness.execute(module, "limit-time")
        if before.status == -signal.SIGVTALRM:
            return None
        if before.status or "checksum" not in before.stdout:
            raise Broken(f"the program of seed {seed} fails without optimization: {before.problem}")
        failure = harness.compare(options, module, before.stdout)
        return harness.keep(options, f"csmith-{seed}", failure, module, source) if failure else ""


def fuzz(options: argparse.Namespace) -> Iterator[str]:
    with harness.scratch() as work:
        check_seed = functools.partial(check, options, precompile_prelude(work, options.debug_info))
        seeds = range(options.seed, options.seed + options.count)
        while seeds:
            skipped = 0
            for report in harness.in_parallel(options.jobs, check_seed, seeds):
                skipped += report is None
                if report:
                    yield report
            seeds = range(seeds.stop, seeds.stop + skipped)


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__, count=1000)
    parser.add_argument("--debug-info", action="store_true", help="compile with -g")
    sys.exit(harness.main(parser, "programs", fuzz))
