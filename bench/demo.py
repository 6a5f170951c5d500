#!/usr/bin/env python3
"""Builds the example program once with opt -O2 and once with hone -O2, runs both and shows the times."""

import argparse
import shlex
import sys
from pathlib import Path

from cache import scratch
from process import Failed, exit_status, expect, must, race
from table import Table
from toolchain import clang, link, llc, opt, optimize

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "routes.cpp"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hone", type=shlex.split, required=True, metavar="COMMAND")
    optimizers = {"opt": opt("O2"), "hone": [*parser.parse_args().hone, "-O2"]}

    with scratch() as work:
        print(f"Compiling examples/{EXAMPLE.name} to unoptimized bitcode", flush=True)
        must(clang(EXAMPLE, work / "input.bc"))
        compiles = []
        for name, optimizer in optimizers.items():
            print(f"Optimizing it with {name} -O2, then generating code with llc", flush=True)
            compiles.append(optimize(optimizer, work / "input.bc", work / f"{name}.bc"))
            expect("llc", llc(work / f"{name}.bc", work / f"{name}.o"))
            expect("link", link([work / f"{name}.o"], work / name))
        runs = race("run", [work / "opt"], [work / "hone"])

    print(f"\n{runs[1].stdout.decode(errors='replace')}")
    if runs[0].stdout != runs[1].stdout:
        raise Failed(f"opt's build prints something else:\n{runs[0].stdout.decode()}")
    print("Both builds print the same.\n")
    table = Table("", "optimizing, ms", "running, ms")
    for name, optimizing, running in zip(optimizers, compiles, runs, strict=True):
        table.row(f"{name} -O2", f"{optimizing.wall * 1000:.0f}", f"{running.cpu * 1000:.0f}")
    print(f"\nhone optimized it {compiles[0].wall / compiles[1].wall:.1f} times as fast as opt.")
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
