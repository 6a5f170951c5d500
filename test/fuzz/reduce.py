#!/usr/bin/env python3
"""Shrinks an input that a fuzzer has kept, with llvm-reduce, to reduced.ll in the same folder.

Left to itself, llvm-reduce soon finds a module that gives a wrong result only through undefined behaviour.
So a candidate must pass the strict runner with two kinds of noise, and print the same after LLVM's own -O2.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from tools import WRONG, Bench, Failure, llvm, must, prepare_environment, run, scratch

CANDIDATE_MILLISECONDS = 500  # many candidates loop for ever
# The other reductions change signatures, which leaves indirect calls undefined in ways that no run notices.
REDUCTIONS = (
    "strip-debug-info,function-bodies,functions,simplify-conditionals-true,simplify-conditionals-false,"
    "basic-blocks,simplify-cfg,instructions,operands-zero,operands-one,operands-skip,global-variables,"
    "instruction-flags,metadata,attributes"
)


def still_fails(bench: Bench, failure: Failure, candidate: Path) -> bool:
    with scratch() as work:
        module = Path(shutil.copy(candidate, work))
        if failure.symptom != WRONG:
            again = bench.try_pipeline(failure.flags, module, None)
            return again is not None and again.symptom == failure.symptom
        before = bench.execute(module, "-strict=1")
        again = None if before.status else bench.try_pipeline(failure.flags, module, before.stdout)
        if not again or again.symptom != WRONG or bench.defined_output(module) != before.stdout:
            return False
        return not replace(bench, hone=[str(llvm("opt"))]).try_pipeline(("-O2",), module, before.stdout)


def reduce(folder: Path, module: Path, seconds: float) -> int:
    reduced = folder / "reduced.ll"
    must([llvm("opt"), "-S", module, "-o", reduced])
    test = [str(Path(__file__).resolve()), str(folder), "--test"]
    if run([sys.executable, *test, reduced]).status:
        print(f"{module} does not fail as reported, or its behaviour is undefined", file=sys.stderr)
        return 1
    lines = len(reduced.read_text().splitlines())
    command: list[str | Path] = [
        llvm("llvm-reduce"),
        f"--test={sys.executable}",
        *(f"--test-arg={word}" for word in test),
    ]
    command += [f"--delta-passes={REDUCTIONS}", "--in-place", reduced]
    quiet = subprocess.DEVNULL
    with scratch() as work:  # for the candidates that an interrupted run leaves
        environment = {**os.environ, "TMPDIR": str(work)}
        child = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment, start_new_session=True)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(seconds)
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
                child.wait()
    print(f"reduced from {lines} to {len(reduced.read_text().splitlines())} lines: {reduced}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the fuzzer kept the failure")
    parser.add_argument("--seconds", type=float, default=600, help="stop after so long (default 600)")
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="only exit with 0 if FILE shows the failure"
    )
    options = parser.parse_args()
    folder = options.folder.absolute()
    try:
        facts = json.loads((folder / "failure.json").read_text())
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")
    prepare_environment()
    if not options.test:
        return reduce(folder, folder / facts["module"], options.seconds)
    bench = Bench(facts["bench"]["hone"], facts["bench"]["runner"], CANDIDATE_MILLISECONDS)
    return 0 if still_fails(bench, Failure(**facts["failure"]), options.test) else 1


if __name__ == "__main__":
    sys.exit(main())
