"""Running the optimizer, LLVM's tools and the modules, and saying what is wrong with the result."""

from __future__ import annotations

import contextlib
import functools
import os
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

# A busy machine must not look like a hang, so the tight limit is on CPU time.
CPU_SECONDS = 60
WALL_SECONDS = 900
PROGRAM_MILLISECONDS = 10_000

Flags = tuple[str, ...]  # the optimizer's, for one run


class Broken(Exception):
    """The fuzzer itself cannot work, so nothing was learned about the optimizer."""


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def problem(self) -> str:
        if self.status in (-signal.SIGXCPU, -signal.SIGVTALRM):
            return "it does not end"
        how = signal.strsignal(-self.status) if self.status < 0 else f"exit status {self.status}"
        return "\n".join([str(how), *self.stderr.splitlines()[:8]])


@dataclass(frozen=True)
class Failure:
    flags: Flags
    symptom: str  # one of the four below
    detail: str


CRASH = "the optimizer fails"
INVALID = "the optimized module is invalid"
WRONG = "wrong result"
UNDEFINED = "the input itself has undefined behaviour"


def prepare_environment() -> None:
    # Crashes are expected: keep them quick, and off the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    # LLVM's archives are not instrumented, so they would not unpoison what its inline allocators poison.
    os.environ.setdefault("ASAN_OPTIONS", "allow_user_poisoning=0:detect_leaks=0")
    os.environ["LLVM_BIN"] = str(llvm("opt").parent)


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


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hone-fuzz-") as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Bench:
    """The optimizer under test, and the program that runs modules."""

    hone: Sequence[str]
    runner: str
    milliseconds: int = PROGRAM_MILLISECONDS

    def execute(self, module: Path, *flags: str) -> Run:
        return run([self.runner, f"-milliseconds={self.milliseconds}", *flags, module])

    def defined_output(self, module: Path) -> str | None:
        """What a module prints, unless it does something undefined or depends on undefined values."""
        first, second = (self.execute(module, "-native", f"-strict={noise}") for noise in (1, 2))
        return None if first.status or first != second else first.stdout

    def try_pipeline(self, flags: Flags, module: Path, expected: str | None, *how: str) -> Failure | None:
        """With nothing expected, the optimized module is only verified. `how` goes to the runner."""
        optimized = module.with_name("optimized.bc")
        optimized.unlink(missing_ok=True)
        optimizer = run([*self.hone, *flags, module, "-o", optimized])
        if optimizer.status:
            return Failure(flags, CRASH, optimizer.problem)
        after = self.execute(optimized, "-verify-only" if expected is None else "-strict=1", *how)
        if "the module is invalid" in after.stderr or "invalid debug info" in after.stderr:
            return Failure(flags, INVALID, "\n".join(after.stderr.splitlines()[:8]))
        if after.status:
            return Failure(flags, INVALID if expected is None else WRONG, after.problem)
        for want, got in zip_longest((expected or "").splitlines(), after.stdout.splitlines(), fillvalue=""):
            if want != got:
                return Failure(flags, WRONG, f"'{got}', not '{want}'")
        return None

    def confirm(self, failure: Failure, module: Path) -> Failure | None:
        """LLVM's code generator has its faults, so a wrong result must show with other machine code too."""
        expected = self.defined_output(module)
        if expected is None:
            return Failure(failure.flags, UNDEFINED, "this is a fault of its generator")
        confirmed = self.try_pipeline(failure.flags, module, expected, "-native")
        if not confirmed:
            print(f"note: only LLVM's -O0 code differs: {failure.detail.splitlines()[0]}", file=sys.stderr)
        return confirmed

    def compare(self, pipelines: Sequence[Flags], module: Path, expected: str | None) -> Failure | None:
        """The first pipeline under which a module no longer prints what is expected."""
        for flags in pipelines:
            failure = self.try_pipeline(flags, module, expected)
            if failure and failure.symptom == WRONG:
                failure = self.confirm(failure, module)
            if failure:
                return failure
        return None
