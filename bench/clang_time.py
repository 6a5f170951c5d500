#!/usr/bin/env python3
"""Measures `clang -O2 -c sqlite3.c` with and without the plugin: the whole compile, and its optimizer.

The whole compile is CPU time, in alternating turns. The optimizer's part comes from clang's -ftime-trace, in
runs of its own. That is wall time, so the machine must be quiet. With the plugin it holds hone and all that
is left of LLVM's pipeline.
"""

import argparse
import json
import re
import sys
from operator import itemgetter
from pathlib import Path

from bitcode import unpack
from cache import apt_install, scratch
from process import Command, exit_status, expect, race
from table import Table
from toolchain import check_made_by_hone, llvm
from workloads import WORKLOADS


def trace(command: Command, work: Path) -> dict[str, float]:
    """Seconds in the optimizer, and in the parts of it if the plugin is there."""
    traced = [*command, f"-ftime-trace={work}/trace.json", "-o", work / "traced.o"]
    expect("clang", traced)
    events = json.loads((work / "trace.json").read_text())["traceEvents"]
    return {event["name"][6:]: event["dur"] / 1e6 for event in events if event["name"].startswith("Total ")}


def divide(command: Command, totals: dict[str, float], work: Path) -> None:
    """Prints how the optimizer's time with the plugin divides."""
    log = expect("clang", ["env", "HONE_OPTIONS=-time-passes", *command, "-o", work / "timed.o"]).stderr
    times = {name: float(ms) / 1000 for ms, name in re.findall(r"(?m)^ *([\d.]+) ms +\S+  (.+)$", log)}
    bridge = {name: times[f"({name})"] for name in ("import", "export")}
    parts = {**bridge, "hone's passes": times["total"] - sum(bridge.values())}
    table = Table("With the plugin", "s", first_width=24)
    for name, seconds in {**parts, "LLVM's pipeline": totals["Optimizer"] - totals["hone"]}.items():
        table.row(name, f"{seconds:.3f}")


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("-g", "--debug-info", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default 3)")
    options = parser.parse_args()

    sqlite = next(workload for workload in WORKLOADS if workload.name == "sqlite3")
    apt_install(sqlite.packages)
    plain: Command = [
        llvm("clang"),
        "-O2",
        *["-g"] * options.debug_info,
        "-c",
        unpack(sqlite)[0] / "sqlite3.c",
    ]
    plugged = [*plain, f"-fpass-plugin={options.plugin.absolute()}"]
    runs = range(max(options.runs, 1))
    with scratch() as work:
        pairs = [race("clang", [*plain, "-o", "llvm.o"], [*plugged, "-o", "hone.o"], work) for _ in runs]
        check_made_by_hone(work / "hone.o")
        theirs, ours = (min(outcome.cpu for outcome in side) for side in zip(*pairs, strict=True))
        table = Table("clang -O2 -c sqlite3.c", "LLVM, s", "hone, s", "hone/LLVM", first_width=24)
        table.row("whole compile", f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}")

        traces = [(trace(plain, work), trace(plugged, work)) for _ in runs]
        best = [min(side, key=itemgetter("Optimizer")) for side in zip(*traces, strict=True)]
        theirs, ours = (totals["Optimizer"] for totals in best)
        table.row("optimizer", f"{theirs:.2f}", f"{ours:.2f}", f"1/{theirs / ours:.1f}")
        print()
        divide(plugged, best[1], work)
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
