#!/usr/bin/env python3
"""Times the C interface beside LLVMRunPasses, on the programs of run.py and on a JIT's small function."""

import argparse
import subprocess
import sys
from pathlib import Path

from bitcode import Variant, bitcode
from cache import scratch
from process import exit_status
from workloads import WORKLOADS


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timer", type=Path, help="the program built from library.cpp")
    parser.add_argument("--only", nargs="+", choices=[workload.name for workload in WORKLOADS])
    options = parser.parse_args()
    workloads = [workload for workload in WORKLOADS if not options.only or workload.name in options.only]
    with scratch() as work:
        for workload in workloads:
            (module,) = bitcode(workload, Variant()).modules(per_tu=False)
            (work / workload.name).symlink_to(module)
        names = [workload.name for workload in workloads]
        return subprocess.run([options.timer.resolve(), *names], cwd=work, check=False).returncode == 0


if __name__ == "__main__":
    sys.exit(exit_status(main))
