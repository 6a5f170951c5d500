#!/usr/bin/env python3
"""Builds GPU kernels with opt -O3 and with hone -O3 and checks the code. With an NVIDIA GPU, it also compares
their results and times."""

import argparse
import math
import random
import shlex
import statistics
import sys
from array import array
from pathlib import Path

from gpu import build
from gpu.device import Device, open_driver
from gpu.kernels import LAUNCHES, SIZE
from process import Broken, Failed, exit_status, note
from table import Table
from toolchain import opt

BUILDS = ("opt", "hone")
ROUNDS, REPEATS = 15, 20
# The builds may fuse different multiplications and additions.
TOLERANCE = 1e-4


def build_all(hone: list[str], folder: Path, arch: str, toolkit: Path | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    build.compile_sources(folder, arch, toolkit)
    # opt takes __CUDA_ARCH from its command line, and hone from each function.
    build.build_cuda("opt", [*opt("O3"), f"-mcpu={arch}"], folder, arch, toolkit)
    build.build_cuda("hone", [*hone, "-O3"], folder, arch, toolkit)
    build.build_hip("hone", [*hone, "-O3"], folder)
    build.check_code(folder, "hone")
    theirs, ours = (build.kernels_in(folder / f"{name}.ptx") for name in BUILDS)
    table = Table("PTX instructions", *BUILDS, first_width=20)
    for kernel, code in theirs.items():
        table.row(kernel, build.count_instructions(code), build.count_instructions(ours[kernel]))


def compare(kernel: str, theirs: "array[float]", ours: "array[float]") -> None:
    if not any(theirs):
        raise Broken(f"opt's build of {kernel} wrote nothing")
    for index, (expected, found) in enumerate(zip(theirs, ours, strict=True)):
        if not math.isclose(expected, found, rel_tol=TOLERANCE):
            raise Failed(f"{kernel}: out[{index}] is {found}, and {expected} in opt's build")


def measure(device: Device, folder: Path) -> None:
    generator = random.Random(1)
    device.set_input(array("f", (generator.random() for _ in range(SIZE))))
    suffix = "cubin" if (folder / "hone.cubin").exists() else "ptx"
    print()
    table = Table(device.name, "opt, ms", "hone, ms", "hone / opt", "results", first_width=24)
    for kernel in build.kernels_in(folder / "opt.ptx"):
        launch = LAUNCHES[kernel]
        functions = [device.load(folder / f"{name}.{suffix}", kernel) for name in BUILDS]
        expected, found = (device.result(function, launch) for function in functions)
        compare(kernel, expected, found)
        rounds = [[device.milliseconds(f, launch, REPEATS) for f in functions] for _ in range(ROUNDS)]
        theirs, ours = (statistics.median(times[index] for times in rounds) for index in (0, 1))
        agreement = "equal" if expected == found else "close"
        table.row(kernel, f"{theirs:.4f}", f"{ours:.4f}", f"{ours / theirs:.2f}", agreement)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the builds are kept")
    parser.add_argument("--hone", type=shlex.split, metavar="COMMAND", help="without it, run what is there")
    parser.add_argument("--arch", default="sm_90", help="the NVIDIA card (default: %(default)s)")
    parser.add_argument("--no-toolkit", action="store_true", help="use neither libdevice nor ptxas")
    parser.add_argument("--no-run", action="store_true", help="only build and check")
    options = parser.parse_args()

    if options.hone:
        toolkit = None if options.no_toolkit else build.find_toolkit()
        if not toolkit:
            note("without the CUDA toolkit, ptxas and the kernel that needs libdevice are left out")
        build_all(options.hone, options.folder, options.arch, toolkit)
    elif not (options.folder / "hone.ptx").exists():
        raise Broken(f"{options.folder} holds no build: pass --hone")
    if options.no_run:
        return True
    if driver := open_driver():
        measure(Device(driver), options.folder)
    elif options.hone:
        note("no NVIDIA GPU, so nothing was run")
    else:
        raise Broken("no NVIDIA GPU")
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
