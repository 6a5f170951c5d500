"""Runs commands and measures their time and memory."""

from __future__ import annotations

import contextlib
import os
import select
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

TURN_SECONDS = 0.01
TIMEOUT_SECONDS = 600.0


class Broken(Exception):
    """The benchmark or opt cannot work, so nothing was learned about hone (exit 2)."""


class Failed(Exception):
    """hone crashed, hung, or produced something invalid or wrong (exit 1)."""


def note(message: str) -> None:
    print(f"[bench] {message}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Outcome:
    status: int
    timed_out: bool
    cpu: float
    wall: float
    rss_mib: float  # never below this script's own size (about 21 MiB): Linux counts the fork
    stdout: bytes
    stderr: str

    @property
    def problem(self) -> str:
        """Why the process counts as failed; empty when it succeeded."""
        if self.timed_out:
            return f"timeout after {self.wall:.1f} s"
        if self.status == 0:
            return ""
        how = f"crash (signal {-self.status})" if self.status < 0 else f"exit {self.status}"
        first_line = (self.stderr or self.stdout.decode(errors="replace")).strip().partition("\n")[0][:200]
        return f"{how}: {first_line}" if first_line else how


class Process:
    """A command in a process group of its own, which runs only during the turns it is given."""

    def __init__(
        self, command: Command, cwd: Path | None, cpus: set[int] | None, cleanup: contextlib.ExitStack
    ) -> None:
        self.command, self.cwd, self.cpus, self.cleanup = command, cwd, cpus, cleanup
        self.out = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.err = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.child: subprocess.Popen[bytes] | None = None
        self.pidfd = -1
        self.wall = 0.0
        self.outcome: Outcome | None = None

    def start(self) -> subprocess.Popen[bytes]:
        try:
            child = subprocess.Popen(
                self.command,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=self.out,
                stderr=self.err,
                start_new_session=True,
            )
        except OSError as error:
            raise Broken(f"cannot run {self.command[0]}: {error.strerror}") from error
        self.cleanup.callback(kill_unfinished, child)
        self.pidfd = os.pidfd_open(child.pid)
        self.cleanup.callback(os.close, self.pidfd)
        if self.cpus:
            os.sched_setaffinity(child.pid, self.cpus)
        return child

    def take_turn(self, seconds: float) -> None:
        """Runs for up to `seconds`, and sets `outcome` on exit or once all turns add up to the timeout."""
        began = time.perf_counter()
        if self.child is None:
            self.child = self.start()
        else:
            os.killpg(self.child.pid, signal.SIGCONT)
        exited = bool(select.select([self.pidfd], [], [], min(seconds, TIMEOUT_SECONDS - self.wall))[0])
        self.wall += time.perf_counter() - began
        if not exited and self.wall < TIMEOUT_SECONDS:
            os.killpg(self.child.pid, signal.SIGSTOP)
            return
        if not exited:
            kill_unfinished(self.child)
        _, status, usage = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        self.out.seek(0)
        self.err.seek(0)
        self.outcome = Outcome(
            self.child.returncode,
            not exited,
            usage.ru_utime + usage.ru_stime,
            self.wall,
            usage.ru_maxrss / 1024,
            self.out.read(1 << 24),
            self.err.read(1 << 16).decode(errors="replace"),
        )


def kill_unfinished(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)


def run_in_turns(commands: Sequence[Command], cwd: Path | None) -> list[Outcome]:
    """Runs commands on one CPU, one at a time, in short alternating turns.

    A shared machine's speed drifts by 15% and more within seconds. Turns this short give all the
    commands the same drift, so the ratio of their CPU times holds when the times themselves do not.
    """
    allowed = sorted(os.sched_getaffinity(0))
    cpus = {allowed[os.getpid() % len(allowed)]} if len(commands) > 1 else None
    with contextlib.ExitStack() as cleanup:
        processes = [Process(command, cwd, cpus, cleanup) for command in commands]
        while waiting := [process for process in processes if process.outcome is None]:
            for process in waiting:
                process.take_turn(TURN_SECONDS if len(waiting) > 1 else TIMEOUT_SECONDS)
    return [process.outcome for process in processes if process.outcome]


def run(command: Command, cwd: Path | None = None) -> Outcome:
    """Runs a command unhindered and measures it, threads and children included."""
    return run_in_turns([command], cwd)[0]


def must(command: Command, cwd: Path | None = None) -> Outcome:
    """Runs one of the benchmark's own steps, whose failure is not hone's fault."""
    outcome = run(command, cwd)
    if outcome.problem:
        raise Broken(f"{shlex.join(map(str, command))}: {outcome.problem}\n{outcome.stderr[-3000:]}")
    return outcome


def expect(step: str, command: Command, cwd: Path | None = None) -> Outcome:
    """Runs a step whose failure is the fault of the optimizer being measured."""
    outcome = run(command, cwd)
    if outcome.problem:
        raise Failed(f"{step}: {outcome.problem}")
    return outcome


def race(
    step: str, reference: Command, candidate: Command, cwd: Path | None = None
) -> tuple[Outcome, Outcome]:
    """Runs the same step for opt's build and for hone's, in turns."""
    theirs, ours = run_in_turns([reference, candidate], cwd)
    if theirs.problem:
        raise Broken(f"{step} of opt's own build: {theirs.problem}")
    if ours.problem:
        raise Failed(f"{step}: {ours.problem}")
    return theirs, ours


def output_of(command: Command, cwd: Path | None = None) -> str:
    return must(command, cwd).stdout.decode(errors="replace").strip()


def exit_status(action: Callable[[], bool]) -> int:
    """Runs a script's main job: 0 if it passed, 1 if hone failed, 2 if nothing could be measured."""
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwind, so that no paused child is left behind
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    try:
        return 0 if action() else 1
    except Failed as error:
        note(f"FAILED {error}")
        return 1
    except Broken as error:
        note(f"not measured: {error}")
        return 2
