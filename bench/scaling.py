#!/usr/bin/env python3
"""Checks that hone's time and memory grow about linearly with its input.

Each shape is optimized at N and at 10N instructions. So are SQLite, and renamed copies of it that add up to
3 million instructions. docs/scaling.md has the bounds.

Exit status: 0 if all is within them, 1 if not, 2 if nothing could be measured.
"""

from __future__ import annotations

import argparse
import math
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from bitcode import Variant, bitcode
from cache import Facts, cached, digest, scratch
from process import Failed, exit_status, expect, must, note
from shapes import SHAPES
from shapes.builder import defined_names, with_prefix
from table import Table
from toolchain import llvm
from workloads import WORKLOADS

# For ten times the input. What is quadratic grows 100 times, and memory has a large fixed part.
MAX_TIME_GROWTH, MAX_MEMORY_GROWTH = 25, 10
NOISE_SECONDS = 0.008  # anything less counts as this much
REPEAT_BELOW_SECONDS = 0.1
MAX_EXTRA_SHARE = 0.35  # of the instructions, which may remain at 10N beyond those that do at N
ADDRESS_SPACE = 8 << 30
LARGE_MODULE = "large_module"
LARGE_INSTRUCTIONS, MAX_LARGE_RATIO = 3_000_000, 1.5


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float


def count_instructions(text: Path) -> int:
    with text.open(errors="replace") as lines:
        return sum(bool(re.match(r"  [%a-z]", line)) for line in lines)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.output = folder / "out.bc"

    def optimize(self, source: Path, timeout_factor: int = 1) -> Cost:
        limits = ["prlimit", f"--cpu={self.options.timeout * timeout_factor}", f"--as={ADDRESS_SPACE}"]
        # LLVM's verifier is itself quadratic on some shapes.
        flags: list[str | Path] = [
            f"-{self.options.level}",
            "-j",
            "1",
            "-disable-verify",
            source,
            "-o",
            self.output,
        ]
        runs = [expect("hone", [*limits, *self.options.hone, *flags])]
        while len(runs) < 3 and runs[-1].cpu < REPEAT_BELOW_SECONDS:
            runs.append(expect("hone", [*limits, *self.options.hone, *flags]))
        return Cost(min(run.cpu for run in runs), min(run.rss_mib for run in runs))

    def measure(self, name: str, size: int, runs_it: bool) -> tuple[Cost, float]:
        """What the shape costs, and the share of its instructions that remains."""
        text, source = self.folder / "in.ll", self.folder / "in.bc"
        debug_info = ["-g"] * self.options.debug_info
        must(
            [sys.executable, "-m", "shapes", str(size), name, *debug_info, "-o", text], Path(__file__).parent
        )
        must([llvm("llvm-as"), "-disable-verify", "-preserve-bc-uselistorder=false", text, "-o", source])
        before = count_instructions(text)
        cost = self.optimize(source)
        expect("invalid output", [llvm("opt"), "-S", self.output, "-o", text])
        lli = [llvm("lli"), "-jit-kind=mcjit", "-O0"]
        if runs_it and expect("run", [*lli, self.output]).stdout != must([*lli, source]).stdout:
            raise Failed("wrong checksum")
        return cost, count_instructions(text) / before

    def check_shape(self, name: str, table: Table) -> bool:
        runs_it = self.options.run and SHAPES[name].runs_when_large
        small, small_share = self.measure(name, self.options.size, runs_it)
        large, large_share = self.measure(name, 10 * self.options.size, runs_it=False)
        time = large.seconds / max(small.seconds, NOISE_SECONDS)
        memory = large.mib / small.mib
        faults = {
            "too slow": time > MAX_TIME_GROWTH,
            "too large": memory > MAX_MEMORY_GROWTH,
            "less optimized": large_share > small_share + MAX_EXTRA_SHARE,
        }
        table.row(
            name,
            *(f"{large.seconds:.2f}", f"{time:.1f}x", f"{large.mib:.0f}", f"{memory:.1f}x"),
            *(f"{small_share:.0%}", f"{large_share:.0%}"),
            ", ".join(fault for fault, holds in faults.items() if holds) or "ok",
        )
        return not any(faults.values())

    def check_large_module(self) -> bool:
        sqlite = bitcode(next(each for each in WORKLOADS if each.name == "sqlite3"), Variant())
        original = sqlite.modules(per_tu=False)[0]

        def build(folder: Path) -> Facts:
            note("linking renamed copies of SQLite")
            text = self.folder / "sqlite.ll"
            must([llvm("llvm-dis"), original, "-o", text])
            size = count_instructions(text)
            copies = [self.folder / f"copy{k}.ll" for k in range(math.ceil(LARGE_INSTRUCTIONS / size))]
            with text.open() as lines:
                own = defined_names(lines)
            for copy in copies:
                # A line at a time, since the children's peak memory includes this script's.
                with text.open() as lines, copy.open("w") as renamed:
                    renamed.writelines(with_prefix(line, copy.stem, own) for line in lines)
            link = [llvm("llvm-link"), "-disable-verify", "-preserve-bc-uselistorder=false"]
            must([*link, *copies, "-o", folder / "large.bc"])
            must([*link, copies[0], "-o", folder / "one.bc"])
            return {"size": size, "copies": len(copies)}

        folder, facts = cached("scaling/sqlite3", digest(sqlite.key, LARGE_INSTRUCTIONS), build)
        table = Table("module", "instructions", "seconds", "µs each", "MiB", "bytes each", first_width=18)
        costs = []
        for name, copies in (("one", 1), ("large", facts["copies"])):
            cost, size = self.optimize(folder / f"{name}.bc", copies), copies * facts["size"]
            costs.append(Cost(cost.seconds / size, cost.mib / size))
            table.row(
                f"{copies} x SQLite",
                *(size, f"{cost.seconds:.2f}", f"{costs[-1].seconds * 1e6:.2f}"),
                *(f"{cost.mib:.0f}", f"{costs[-1].mib * 2**20:.0f}"),
            )
        time, memory = costs[1].seconds / costs[0].seconds, costs[1].mib / costs[0].mib
        table.row("ratio", "", "", f"{time:.2f}", "", f"{memory:.2f}")
        return max(time, memory) <= MAX_LARGE_RATIO


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--hone", type=shlex.split, default="build/release/bin/hone", metavar="COMMAND")
    add("--list", action="store_true", help="say what each shape is, and what it aims at")
    add(
        "--only",
        nargs="+",
        choices=[*SHAPES, LARGE_MODULE],
        metavar="NAME",
        help=f"shapes, or {LARGE_MODULE}",
    )
    add("--size", type=int, default=20000, metavar="N", help="instructions (default 20000)")
    add("--timeout", type=int, default=20, metavar="SECONDS", help="CPU time for one run (default 20)")
    add("--level", choices=("O1", "O2", "O3", "Os", "Oz"), default="O2")
    add("-g", "--debug-info", action="store_true", help="give every shape debug info")
    add("--no-run", dest="run", action="store_false", help="do not compare checksums at N")
    options = parser.parse_args()
    if options.size < 400 or options.timeout < 1:
        parser.error("--size must be at least 400, and --timeout at least 1")
    return options


def main() -> bool:
    options = parse_arguments()
    if options.list:
        for name, shape in SHAPES.items():
            print(f"{name} ({shape.aim})\n    {shape.write.__doc__}")
        return True
    names = options.only or [*SHAPES, LARGE_MODULE]
    failed = []
    with scratch() as folder:
        bench = Bench(options, folder)
        if shapes := [name for name in names if name in SHAPES]:
            headers = ("seconds", "growth", "MiB", "growth", "left, N", "left, 10N", "result")
            table = Table("shape, at 10N", *headers, first_width=20)
        for name in shapes:
            try:
                failed += [] if bench.check_shape(name, table) else [name]
            except Failed as error:
                print(f"{name}: FAILED {error}", flush=True)
                failed.append(name)
        if LARGE_MODULE in names:
            print()
            failed += [] if bench.check_large_module() else [LARGE_MODULE]
    print(f"\n{len(names) - len(failed)} of {len(names)} within the bounds")
    for name in failed:
        print(f"  not {name}" + (f", which aims at {SHAPES[name].aim}" if name in SHAPES else ""))
    return not failed


if __name__ == "__main__":
    sys.exit(exit_status(main))
