"""What the fuzzers share: options, spreading seeds over cores and pipelines, and keeping failures."""

from __future__ import annotations

import argparse
import json
import math
import os
import shlex
import shutil
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

from pass_orders import list_passes, random_pipeline
from tools import Bench, Broken, Failure, Flags, llvm, must, prepare_environment, scratch

HERE = Path(__file__).resolve().parent
LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")
RUNNER = "hone-fuzz-run"
CLANG_FLAGS = ("-O2", "-Xclang", "-disable-llvm-passes", "-w", "-emit-llvm", "-c")
# These lay out the generated types alike, so the runner can take their code.
TARGETS = (
    (),
    ("-mtriple=x86_64-linux-gnu",),
    ("-mtriple=x86_64-linux-gnu", "-mcpu=x86-64-v3"),
    ("-mtriple=x86_64-linux-gnu", "-mcpu=znver4"),
    ("-mtriple=aarch64-linux-gnu",),
)


@dataclass
class Outcome:
    compared: int
    reports: list[str] = field(default_factory=list)


Check = Callable[[argparse.Namespace, range], Outcome]


def pipelines_for(options: argparse.Namespace, turn: int, any_target: bool = False) -> list[Flags]:
    """The optimizer's flags for each run on one input. Under --spread, `turn` picks the pipeline."""
    random = Random(f"{options.seed} {turn}")
    flags = [options.flags[turn % len(options.flags)]] if options.spread and options.flags else options.flags
    pipelines = [(flag,) for flag in flags] + [
        (f"-passes={random_pipeline(options.known_passes, random)}", "-verify-each")
        for _ in range(options.random_passes)
    ]
    if any_target and not any(word.startswith("-mtriple") for word in options.hone):
        return [(*pipeline, *random.choice(TARGETS)) for pipeline in pipelines]
    return list(pipelines)


def keep(options: argparse.Namespace, name: str, failure: Failure, module: Path, *others: Path) -> str:
    """Saves a failing input beside a report of how to reproduce the failure, and returns the report."""
    folder: Path = options.keep.absolute() / name
    folder.mkdir(parents=True, exist_ok=True)
    for file in (module, *others):
        shutil.copy(file, folder)
    kept, runner = str(folder / module.name), shlex.quote(options.bench.runner)
    report = (
        f"FAIL {name} with {' '.join(failure.flags)}: {failure.symptom}: {failure.detail}\n"
        f"  before: {runner} {shlex.quote(kept)}\n"
        f"  after:  {shlex.join([*options.hone, *failure.flags, kept])} | {runner} -strict=1\n"
        f"  reduce: {shlex.join([str(HERE / 'reduce.py'), str(folder)])}"
    )
    (folder / "report.txt").write_text(report + "\n")
    facts = {"module": module.name, "bench": asdict(options.bench), "failure": asdict(failure)}
    (folder / "failure.json").write_text(json.dumps(facts, indent=2) + "\n")
    return report


def check_programs(
    file: str, generate: Callable[[int], str], options: argparse.Namespace, seeds: range
) -> Outcome:
    """Checks programs that are compiled as `file` and print a checksum."""
    outcome = Outcome(len(seeds))
    for seed in seeds:
        with scratch() as work:
            source, module = work / file, work / "program.bc"
            source.write_text(generate(seed))
            debug_flags = ["-g"] * (options.debug_info or seed % 3 == 0)
            must([llvm("clang"), *CLANG_FLAGS, *debug_flags, file, "-o", module], work)
            before = options.bench.execute(module)
            if before.status or "checksum" not in before.stdout:
                raise Broken(f"the program of seed {seed} fails without optimization: {before.problem}")
            if failure := options.bench.compare(pipelines_for(options, seed), module, before.stdout):
                outcome.reports.append(keep(options, f"{source.stem}-{seed}", failure, module, source))
    return outcome


def outcomes(options: argparse.Namespace, check: Check, batch: int) -> Iterator[Outcome]:
    """Checks batches of seeds, in order, until enough inputs are compared or the time is up."""
    deadline = time.monotonic() + (options.seconds or math.inf)
    seed, wanted = options.seed, options.count or sys.maxsize
    running: deque[tuple[int, Future[Outcome]]] = deque()
    with ProcessPoolExecutor(options.jobs) as pool:
        while True:
            while wanted and len(running) < options.jobs and time.monotonic() < deadline:
                size = min(batch, wanted)
                running.append((size, pool.submit(check, options, range(seed, seed + size))))
                seed, wanted = seed + size, wanted - size
            if not running:
                return
            size, future = running.popleft()
            wanted += size - future.result().compared
            yield future.result()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def pipelines_in(path: str) -> list[str]:
    try:
        lines = Path(path).read_text().splitlines()
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from error
    return [pipeline for line in lines if (pipeline := line.partition("#")[0].strip())]


def find_runner(hone: str) -> str:
    folders = [Path(hone).parent, HERE.parent.parent / "build/checked/bin"]
    if found := shutil.which(RUNNER) or shutil.which(RUNNER, path=os.pathsep.join(map(str, folders))):
        return str(Path(found).absolute())
    raise Broken(
        f"{RUNNER} is not on PATH, beside the optimizer or in build/checked/bin; 'make checked' builds it"
    )


def argument_parser(description: str, count: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="Exit status: 0 if all agree, 1 on a failure, 2 if the fuzzer cannot work. "
        "LLVM_BIN names the folder of LLVM's tools.",
    )
    parser.set_defaults(default_count=count)
    add = parser.add_argument
    add("--hone", type=shlex.split, required=True, metavar="COMMAND", help="the optimizer to test")
    add("--seed", type=int, default=1, help="the first input's seed; the next ones follow it (default 1)")
    add("--count", type=positive, help=f"inputs to compare (default {count}, or no limit with --seconds)")
    add("--seconds", type=float, help="start no more inputs after so long")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="default: one for each core")
    add("--level", action="extend", nargs="+", default=[], choices=LEVELS, help="default O2")
    add("--passes", action="append", default=[], metavar="PIPELINE", help="may repeat")
    add("--passes-file", type=pipelines_in, action="extend", dest="passes", metavar="FILE", help="one a line")
    add("--spread", action="store_true", help="give each input only one of these pipelines, in turn")
    add("--random-passes", type=positive, default=0, metavar="N", help="also N random pipelines an input")
    add("--debug-info", action="store_true", help="give all inputs debug info, and not only some")
    add("--keep", type=Path, default=Path("build/fuzz"), metavar="FOLDER", help="for failures (build/fuzz)")
    return parser


def main(parser: argparse.ArgumentParser, noun: str, check: Check, batch: int) -> int:
    """Runs a fuzzer, which checks `batch` seeds at a time, and returns the exit status."""
    options = parser.parse_args()
    options.count = options.count or (None if options.seconds else options.default_count)
    options.flags = [f"-{level}" for level in options.level] + [f"-passes={text}" for text in options.passes]
    options.flags = options.flags or ["-O2"] * (not options.random_passes)
    compared = failures = 0
    try:
        prepare_environment()
        if "/" in options.hone[0]:
            options.hone[0] = str(Path(options.hone[0]).absolute())
        options.bench = Bench(options.hone, find_runner(options.hone[0]))
        options.known_passes = list_passes(options.hone) if options.random_passes else []
        with scratch() as options.shared_folder:
            for outcome in outcomes(options, check, batch):
                compared += outcome.compared
                failures += len(outcome.reports)
                for report in outcome.reports:
                    print(report, flush=True)
    except Broken as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"{noun}: {compared}, pipelines: {len(pipelines_for(options, 0))}, failures: {failures}")
    return 1 if failures else 0
