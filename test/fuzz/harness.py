"""What the differential fuzzers share: options, running a module before and after, keeping failures."""

from __future__ import annotations

import argparse
import contextlib
import functools
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# A busy machine must not look like a hang, so the tight limit is on CPU time.
CPU_SECONDS = 20
WALL_SECONDS = 600
LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")


class Broken(Exception):
    """The fuzzer itself cannot work, so nothing was learned about the optimizer."""


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def problem(self) -> str:
        if self.status == -signal.SIGXCPU:
            return f"no end after {CPU_SECONDS} s of CPU time"
        how = signal.strsignal(-self.status) if self.status < 0 else f"exit status {self.status}"
        return "\n".join([str(how), *self.stderr.splitlines()[:8]])


@dataclass(frozen=True)
class Failure:
    flag: str  # the pipeline, as the optimizer's flag
    cause: str


@functools.cache
def llvm(tool: str) -> Path:
    return Path(os.environ.get("LLVM_BIN") or must(["llvm-config-22", "--bindir"]).strip()).absolute() / tool


def run(command: Sequence[str | Path], cwd: Path | None = None) -> Run:
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(
            command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, errors="replace"
        )
    except OSError as error:
        raise Broken(f"cannot run {command[0]}: {error.strerror}") from error
    with contextlib.suppress(ProcessLookupError):
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    try:
        stdout, stderr = child.communicate(timeout=WALL_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        stdout, stderr = child.communicate()
    return Run(child.returncode, stdout, stderr)


def must(command: Sequence[str | Path], cwd: Path | None = None) -> str:
    """The output of one of the fuzzer's own steps."""
    result = run(command, cwd)
    if result.status:
        raise Broken(f"{shlex.join(map(str, command))}: {result.problem}")
    return result.stdout


def execute(module: Path, *arguments: str) -> Run:
    """Verifies a module and runs it, with no further optimization."""
    return run([llvm("lli"), "-O0", module, *arguments])


def difference(expected: str, after: Run) -> str:
    """What is wrong with the run of an optimized module; empty if nothing is."""
    if after.status:
        return f"the optimized module is invalid or fails: {after.problem}"
    if "invalid debug info" in after.stderr:
        return f"the optimized module has broken debug info: {after.stderr.splitlines()[0]}"
    for want, got in zip([*expected.splitlines(), ""], [*after.stdout.splitlines(), ""], strict=False):
        if want != got:
            return f"wrong result: '{got}', not '{want}'"
    return ""


def compare(options: argparse.Namespace, module: Path, expected: str) -> Failure | None:
    """The first pipeline under which a module no longer prints what is expected."""
    optimized = module.with_name("optimized.bc")
    for flag in options.flags:
        optimized.unlink(missing_ok=True)
        optimizer = run([*options.hone, flag, module, "-o", optimized])
        if optimizer.status:
            return Failure(flag, f"the optimizer fails: {optimizer.problem}")
        if cause := difference(expected, execute(optimized)):
            return Failure(flag, cause)
    return None


def keep(options: argparse.Namespace, name: str, failure: Failure, module: Path, *others: Path) -> str:
    """Saves a failing input beside a report of how to reproduce the failure, and returns the report."""
    folder: Path = options.keep.absolute() / name
    folder.mkdir(parents=True, exist_ok=True)
    for file in (module, *others):
        shutil.copy(file, folder)
    kept, lli = str(folder / module.name), shlex.join([str(llvm("lli")), "-O0"])
    report = (
        f"FAIL {name} with {failure.flag}: {failure.cause}\n"
        f"  before: {lli} {shlex.quote(kept)}\n"
        f"  after:  {shlex.join([*options.hone, failure.flag, kept])} | {lli}"
    )
    (folder / "report.txt").write_text(report + "\n")
    return report


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hone-fuzz-") as folder:
        yield Path(folder)


def in_parallel(threads: int, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def fuzz_programs(file: str, generate: Callable[[int], str], options: argparse.Namespace) -> Iterator[str]:
    """Reports the seeds whose program, which is compiled as `file` and prints a checksum, fails."""

    def check(seed: int) -> str:
        flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-w", *["-g"] * (seed % 3 == 0)]
        with scratch() as work:
            source, module = work / file, work / "program.bc"
            source.write_text(generate(seed))
            must([llvm("clang"), *flags, "-emit-llvm", "-c", file, "-o", module], work)
            before = execute(module)
            if before.status or "checksum" not in before.stdout:
                raise Broken(f"the program of seed {seed} fails without optimization: {before.problem}")
            failure = compare(options, module, before.stdout)
            return keep(options, f"{source.stem}-{seed}", failure, module, source) if failure else ""

    return filter(None, in_parallel(options.jobs, check, range(options.seed, options.seed + options.count)))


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


def argument_parser(description: str, count: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="Exit status: 0 if all agree, 1 on a failure, 2 if the fuzzer cannot work. "
        "LLVM_BIN names the folder of LLVM's tools.",
    )
    add = parser.add_argument
    add("--hone", type=shlex.split, required=True, metavar="COMMAND", help="the optimizer to test")
    add("--seed", type=int, default=1, help="the first input's seed; the next ones follow it (default 1)")
    add("--count", type=positive, default=count, help=f"inputs to compare (default {count})")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="default: one for each core")
    add("--level", action="append", default=[], choices=LEVELS, help="may repeat (default O2)")
    add("--passes", action="append", default=[], metavar="PIPELINE", help="may repeat")
    add(
        "--passes-file",
        type=pipelines_in,
        action="extend",
        dest="passes",
        metavar="FILE",
        help="a pipeline a line",
    )
    add(
        "--keep",
        type=Path,
        default=Path("build/fuzz"),
        metavar="FOLDER",
        help="for failures (default build/fuzz)",
    )
    return parser


def main(
    parser: argparse.ArgumentParser, noun: str, fuzz: Callable[[argparse.Namespace], Iterator[str]]
) -> int:
    """Runs a fuzzer, which yields a report for each failure, and returns the exit status."""
    options = parser.parse_args()
    options.flags = [f"-{level}" for level in options.level] + [f"-passes={text}" for text in options.passes]
    options.flags = options.flags or ["-O2"]
    # Crashes are expected: keep them quick, and off the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    failures = 0
    try:
        for report in fuzz(options):
            print(report, flush=True)
            failures += 1
    except Broken as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"{noun}: {options.count}, pipelines: {len(options.flags)}, failures: {failures}")
    return 1 if failures else 0
