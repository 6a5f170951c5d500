#!/usr/bin/env python3
"""Measures hone beside LLVM's opt on real programs: compile time, peak memory and run time.

Exit status: 0 when all went well; 1 when hone crashed or gave an invalid or wrong result; 2 when the
measurement could not be made. LLVM_BIN names the folder of LLVM's tools.
"""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from bitcode import Bitcode, Variant, bitcode, reference_program
from cache import scratch
from chart import draw
from process import Broken, Failed, Outcome, exit_status, expect, must, race
from table import Table
from toolchain import check_dwarf, check_output, llc, opt, optimize, section_bytes
from workloads import WORKLOADS


@dataclass(frozen=True)
class Settings:
    hone: Sequence[str]  # the command, with its level
    variant: Variant
    per_tu: bool
    runs: int
    chart: Path | None


@dataclass(frozen=True)
class Figure:
    """One quantity, measured for both optimizers."""

    unit: str
    opt: float
    hone: float
    is_speedup: bool = False  # shown as opt's over hone's; other ratios are hone's over opt's

    @property
    def ratio(self) -> float:
        return self.opt / self.hone if self.is_speedup else self.hone / self.opt

    def headers(self) -> list[str]:
        return [f"opt {self.unit}", f"hone {self.unit}", "speed-up" if self.is_speedup else "hone/opt"]

    def cells(self) -> list[str]:
        digits = 3 if self.unit.endswith(" s") else 0
        return [f"{self.opt:.{digits}f}", f"{self.hone:.{digits}f}", f"{self.ratio:.2f}"]


def measure_speed(code: Bitcode, settings: Settings) -> list[Figure]:
    """Times are the best of interleaved runs, summed over the modules; memory is the highest peak."""
    theirs: list[list[Outcome]] = []
    ours: list[list[Outcome]] = []
    with scratch() as work:
        for module in code.modules(settings.per_tu):
            theirs.append([])
            ours.append([])
            for _ in range(settings.runs):
                theirs[-1].append(must([*opt(settings.variant.level), module, "-o", work / "opt.bc"]))
                ours[-1].append(optimize(settings.hone, module, work / "hone.bc"))
            check_output(module, work / "hone.bc")

    def times(seconds: Callable[[Outcome], float]) -> tuple[float, float]:
        first, second = (sum(min(map(seconds, runs)) for runs in side) for side in (theirs, ours))
        return first, second

    their_peak, our_peak = (max(run.rss_mib for runs in side for run in runs) for side in (theirs, ours))
    return [
        Figure("CPU s", *times(lambda run: run.cpu), is_speedup=True),
        Figure("wall s", *times(lambda run: run.wall), is_speedup=True),
        Figure("MiB", their_peak, our_peak),
    ]


def first_difference(expected: bytes, actual: bytes) -> str:
    for number, (want, got) in enumerate(zip(expected.split(b"\n"), actual.split(b"\n"), strict=False), 1):
        if want != got:
            return f"line {number} is {got[:90]!r}, not {want[:90]!r}"
    return f"{len(actual)} bytes printed, not {len(expected)}"


def run_time(code: Bitcode, theirs: Path, ours: Path, runs: int) -> Figure:
    """The least CPU time of opt's program and of hone's, which must print the same on every run."""
    workload = code.workload
    pairs = [race("run", [theirs, *workload.args], [ours, *workload.args], code.folder) for _ in range(runs)]
    expected = workload.comparable(pairs[0][0].stdout)
    for their_run, our_run in pairs:
        if not expected or workload.comparable(their_run.stdout) != expected:
            raise Broken(f"opt's own build of {workload.name} prints nothing, or not the same twice")
        if (actual := workload.comparable(our_run.stdout)) != expected:
            raise Failed(f"wrong result: {first_difference(expected, actual)}")
    return Figure("run s", min(pair[0].cpu for pair in pairs), min(pair[1].cpu for pair in pairs))


def build_program(code: Bitcode, settings: Settings, work: Path) -> Path:
    """The workload as hone builds it."""
    objects: list[Path] = []
    for module in code.modules(settings.per_tu):
        optimize(settings.hone, module, work / module.name)
        check_output(module, work / module.name)
        objects.append(work / f"{module.stem}.o")
        expect("llc", llc(work / module.name, objects[-1]))
        if settings.variant.debug_info:
            check_dwarf(objects[-1])
    program = work / "program"
    expect("link", code.link(objects, program))
    if settings.variant.debug_info and not section_bytes(program, ".debug_info"):
        raise Failed("the debug info is lost")
    return program


def measure_code(code: Bitcode, settings: Settings, *, timed: bool = True) -> list[Figure]:
    theirs = reference_program(code, settings.variant.level, settings.per_tu)
    with scratch() as work:
        ours = build_program(code, settings, work)
        size = Figure("code KiB", section_bytes(theirs, ".text") / 1024, section_bytes(ours, ".text") / 1024)
        return [run_time(code, theirs, ours, settings.runs), size] if timed else [size]


MEASUREMENTS: dict[str, Callable[[Bitcode, Settings], list[Figure]]] = {
    "speed": measure_speed,
    "code": measure_code,
    "size": partial(measure_code, timed=False),
}
TITLES = {"speed": "Compile time and peak memory", "code": "Run time and code size", "size": "Code size"}


def report(measurement: str, codes: Sequence[Bitcode], settings: Settings) -> bool:
    """Prints one table, and says whether hone got through every workload."""
    scope = "each translation unit alone" if settings.per_tu else "whole programs"
    variant = settings.variant
    flags = f"-{variant.level}{' -march=native' * variant.native}{' -g' * variant.debug_info}"
    print(f"\n{TITLES[measurement]}, {flags}, {scope}\n", flush=True)
    table = None
    rows: list[list[Figure]] = []
    for code in codes:
        try:
            figures = MEASUREMENTS[measurement](code, settings)
        except Failed as error:
            print(f"{code.workload.name}: FAILED {error}", flush=True)
            continue
        table = table or Table("workload", *(header for figure in figures for header in figure.headers()))
        table.row(code.workload.name, *(cell for figure in figures for cell in figure.cells()))
        rows.append(figures)
    if table and len(rows) == len(codes):
        means = [geometric_mean(figure.ratio for figure in column) for column in zip(*rows, strict=True)]
        table.row("geomean", *(cell for mean in means for cell in ("", "", f"{mean:.2f}")))
        if settings.chart and measurement == "speed" and not settings.per_tu:
            speed_ups = {code.workload.name: row[0].ratio for code, row in zip(codes, rows, strict=True)}
            draw(settings.chart, f"How many times as fast as opt hone is at {flags}, in CPU time", speed_ups)
    return len(rows) == len(codes)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--hone", type=shlex.split, required=True, metavar="COMMAND", help="such as 'hone -j 1'")
    add("--measure", choices=list(MEASUREMENTS), help="only compile time, run time and size, or size")
    add("--scope", choices=("whole", "per-tu"), help="only whole programs, or only translation units")
    add("--only", nargs="+", choices=[workload.name for workload in WORKLOADS], help="just these workloads")
    add("--level", choices=("O1", "O2", "O3", "Os", "Oz"), default="O2")
    add("--native", action="store_true", help="compile for this machine's processor")
    add("-g", "--debug-info", action="store_true", help="compile with -g and verify the objects' DWARF")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the speed-ups on whole programs")
    add("--runs", type=int, default=3, help="take the best of this many (default 3)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def main() -> bool:
    options = parse_arguments()
    workloads = [workload for workload in WORKLOADS if not options.only or workload.name in options.only]
    variant = Variant(options.level, options.debug_info, options.native)
    codes = [bitcode(workload, variant) for workload in workloads]
    has_level = any(word.startswith("-O") for word in options.hone)
    hone = options.hone if has_level else [*options.hone, f"-{options.level}"]
    passed = True
    for measurement in [options.measure] if options.measure else ["speed", "code"]:
        for per_tu in [options.scope == "per-tu"] if options.scope else [False, True]:
            passed &= report(measurement, codes, Settings(hone, variant, per_tu, options.runs, options.chart))
    return passed


if __name__ == "__main__":
    sys.exit(exit_status(main))
