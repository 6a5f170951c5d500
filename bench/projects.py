#!/usr/bin/env python3
"""Builds four of Debian's source packages with their own build systems, and runs their own test suites.

Each is built with and without the plugin's flag, and with and without debug info. The times are the CPU time
of the whole build, tests included, but not of configuring it. Exit status: as for run.py.
"""

import argparse
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from bitcode import UNPACK_PACKAGES
from cache import apt_install, scratch, upstream_tarball
from process import Failed, exit_status, must, run
from table import Table
from toolchain import check_made_by_hone, llvm, section_bytes


@dataclass(frozen=True)
class Project:
    source: str  # Debian source package
    system: str
    configure: str  # like the next two, a shell command
    build: str
    test: str
    product: str  # a glob


PROJECTS = (
    Project("zlib", "make", "./configure", "make", "make test", "libz.so"),
    Project(
        "jansson",
        "cmake",
        "cmake -B out -G Ninja -DJANSSON_BUILD_DOCS=OFF",
        "ninja -C out -j 1",
        "ctest --test-dir out --no-tests=error",
        "out/bin/json_process",
    ),
    Project(
        "tinyxml2",
        "meson",
        "meson setup out --buildtype=plain",
        "ninja -C out -j 1",
        "meson test -C out",
        "out/xmltest",
    ),
    Project(
        "rust-json",
        "cargo",
        "true",
        "cargo test --offline --release --tests -j 1 --no-run",
        "cargo test --offline --release --tests",
        "target/release/deps/json-" + "?" * 16,
    ),
)


def environment(plugin: Path | None, debug_info: bool) -> list[str]:
    """An `env` command that names the compilers and their flags."""
    clang = ["-O2", *["-g"] * debug_info, *([f"-fpass-plugin={plugin}"] if plugin else [])]
    rustc = ["--cap-lints=allow", *([f"-Zllvm-plugins={plugin}"] if plugin else [])]
    compilers = [f"CC={llvm('clang')}", f"CXX={llvm('clang++')}", "CCACHE_DISABLE=1"]
    cargo = ["RUSTC_BOOTSTRAP=1", f"CARGO_PROFILE_RELEASE_DEBUG={2 if debug_info else 0}"]
    flags = {"CFLAGS": clang, "CXXFLAGS": clang, "RUSTFLAGS": rustc}
    return ["env", *compilers, *cargo, *(f"{name}={shlex.join(words)}" for name, words in flags.items())]


def build_and_test(project: Project, plugin: Path | None, debug_info: bool) -> float:
    """The CPU time of the build."""
    with scratch() as work:

        def step(command: str) -> float:
            words = [*environment(plugin, debug_info), "sh", "-c", command]
            outcome = run(words, work) if plugin else must(words, work)
            if outcome.problem:
                log = outcome.stdout.decode(errors="replace")[-3000:] + outcome.stderr[-3000:]
                raise Failed(f"{project.source}: {command}: {outcome.problem}\n{log}")
            return outcome.cpu

        tarball = upstream_tarball(project.source)
        must(["tar", "-xf", tarball, "--strip-components=1", "--no-same-owner"], work)
        step(project.configure)
        seconds = step(project.build)
        if plugin:
            product = next(work.glob(project.product))
            check_made_by_hone(product)
            if debug_info and not section_bytes(product, ".debug_info"):
                raise Failed(f"{project.source}: the debug info is lost")
            step(project.test)
        return seconds


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=[project.source for project in PROJECTS])
    options = parser.parse_args()
    apt_install([*UNPACK_PACKAGES, "meson"])
    table = Table("project", "build system", "flags", "LLVM, s", "hone, s", "hone/LLVM", "tests")
    for project in PROJECTS:
        for debug_info in (False, True) if project.source in (options.only or [project.source]) else ():
            theirs = build_and_test(project, None, debug_info)
            ours = build_and_test(project, options.plugin.absolute(), debug_info)
            times = (f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}")
            table.row(project.source, project.system, "-g" * debug_info, *times, "pass")
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
