#!/usr/bin/env python3
"""Runs the C and C++ programs for other processors under qemu-user, built by hone and by opt, and compares
what they print. `scripts/setup --cross` installs what this needs.
"""

import argparse
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from bitcode import Variant, bitcode
from cache import cached, digest, scratch
from process import Failed, exit_status, expect, must
from table import Table
from toolchain import check_output, opt, optimize
from workloads import WORKLOADS, Workload

EMULATE = Path(__file__).resolve().parent.parent / "scripts" / "emulate"
TARGETS = {
    "aarch64": ("--target=aarch64-linux-gnu",),
    "arm": ("--target=arm-linux-gnueabihf", "-mthumb"),
    # Without SSE, floats carry extra precision for as long as they stay in registers.
    "i686": ("--target=i686-linux-gnu", "-march=pentium4"),
    "s390x": ("--target=s390x-linux-gnu",),
}
PROGRAMS = {workload.name: workload for workload in WORKLOADS if not workload.is_rust}


def retarget(workload: Workload, target: str) -> Workload:
    """The workload for another target, and for one round only. Products and sums that may or may not be fused
    would make the results differ."""
    return replace(
        workload,
        name=f"{workload.name}-{target}",
        flags=(*workload.flags, *TARGETS[target], "-ffp-contract=off"),
        args=tuple("1" if word.isdigit() else word for word in workload.args),
    )


def check(workload: Workload, hone: list[str]) -> None:
    code = bitcode(workload, Variant())
    [module] = code.modules(per_tu=False)

    def run_reference(folder: Path) -> dict[str, object]:
        must([*opt("O2"), module, "-o", folder / module.name])
        (folder / "stdout").write_bytes(
            must([EMULATE, folder / module.name, *workload.args], code.folder).stdout
        )
        return {}

    reference, _ = cached(f"reference/{workload.name}", digest(code.key, workload.args), run_reference)
    with scratch() as work:
        optimize(hone, module, work / module.name)
        check_output(module, work / module.name)
        printed = expect("run", [EMULATE, work / module.name, *workload.args], code.folder).stdout
    if workload.comparable(printed) != workload.comparable((reference / "stdout").read_bytes()):
        raise Failed("other output")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--hone", type=shlex.split, required=True, metavar="COMMAND", help="the optimizer to test")
    add("--level", default="O2", choices=("O1", "O2", "O3", "Os", "Oz"), help="hone's (default O2)")
    add("--targets", nargs="+", default=list(TARGETS), choices=TARGETS, help="default: all")
    add("--only", nargs="+", default=list(PROGRAMS), choices=PROGRAMS, metavar="PROGRAM", help="default: all")
    options = parser.parse_args()

    table, passed = Table("Program", *options.targets), True
    for name in options.only:
        verdicts = []
        for target in options.targets:
            try:
                check(retarget(PROGRAMS[name], target), [*options.hone, f"-{options.level}"])
                verdicts.append("same")
            except Failed as error:
                verdicts.append(f"FAILED {error}")
                passed = False
        table.row(name, *verdicts)
    return passed


if __name__ == "__main__":
    sys.exit(exit_status(main))
