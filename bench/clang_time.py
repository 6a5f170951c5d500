#!/usr/bin/env python3
"""Measures `clang -O2 -c sqlite3.c` with and without the plugin: the whole compile, and its optimizer.

Both are CPU time, in alternating turns. The optimizer's is what it adds to a run of the front end alone. With
the plugin that holds hone, loading it, and all that is left of LLVM's pipeline. How that divides is wall
time, and needs a quiet machine.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from statistics import median

from bitcode import unpack
from cache import apt_install, scratch
from process import Broken, Command, exit_status, expect, race, run_in_turns
from table import Table
from toolchain import check_made_by_hone, llvm
from workloads import WORKLOADS

NO_BACK_END = ("-Xclang", "-emit-llvm-only")


def optimizer_times(plain: Command, plugged: Command, work: Path) -> tuple[float, float]:
    commands = ([*plain, "-Xclang", "-disable-llvm-passes"], plain, plugged)
    front_end, theirs, ours = run_in_turns([[*command, *NO_BACK_END] for command in commands], work)
    if problem := front_end.problem or theirs.problem or ours.problem:
        raise Broken(f"clang without its back end: {problem}")
    return theirs.cpu - front_end.cpu, ours.cpu - front_end.cpu


def divide(command: Command, work: Path) -> None:
    """Prints how the optimizer's time with the plugin divides."""
    timed = ["env", "HONE_OPTIONS=-time-passes", *command, *NO_BACK_END, "-ftime-trace=trace.json"]
    log = expect("clang", timed, work).stderr
    events = json.loads((work / "trace.json").read_text())["traceEvents"]
    totals = {event["name"][6:]: event["dur"] / 1e6 for event in events if event["name"].startswith("Total ")}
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
    parser.add_argument("--runs", type=int, default=3, help="measure this many times (default 3)")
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

        shares = [optimizer_times(plain, plugged, work) for _ in runs]
        theirs, ours = map(median, zip(*shares, strict=True))
        table.row("optimizer", f"{theirs:.2f}", f"{ours:.2f}", f"1/{theirs / ours:.1f}")
        print()
        divide(plugged, work)
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
