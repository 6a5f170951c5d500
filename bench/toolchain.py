"""The commands that take a program from source to an executable, with opt or hone in the middle."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from process import Broken, Command, Failed, Outcome, expect, output_of

CLANG_FLAGS = ("-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-w", "-DNDEBUG")
RUSTC_FLAGS = (
    "-C",
    "opt-level=2",
    "-C",
    "no-prepopulate-passes",
    "-C",
    "codegen-units=1",
    "-C",
    "prefer-dynamic",
    "--cap-lints=allow",
)
LLC_FLAGS = ("-O2", "-relocation-model=pic", "-filetype=obj")


@functools.cache
def llvm_bin() -> Path:
    return Path(os.environ.get("LLVM_BIN") or output_of(["llvm-config-22", "--bindir"])).absolute()


def llvm(tool: str) -> str:
    return str(llvm_bin() / tool)


@functools.cache
def llvm_version() -> str:
    """LLVM's release, such as 22.1.8."""
    found = re.search(r"LLVM version (\S+)", output_of([llvm("opt"), "--version"]))
    if not found:
        raise Broken(f"{llvm('opt')} does not print an LLVM version")
    return found[1]


@functools.cache
def rustc_version() -> str:
    return output_of(["rustc", "--version"])


@functools.cache
def rust_link_flags() -> list[str]:
    """Links the toolchain's shared std, which also holds the allocator entry points."""
    libdir = Path(output_of(["rustc", "--print", "target-libdir"]))
    libraries = sorted(libdir.glob("libstd-*.so"))
    if not libraries:
        raise Broken(f"no shared Rust std in {libdir}")
    return [str(libraries[0]), f"-Wl,-rpath,{libdir}"]


def opt(level: str) -> list[str]:
    """opt at a level, spared the cost of recording use-list order, which a compiler does not pay."""
    return [llvm("opt"), f"-{level}", "--preserve-bc-uselistorder=false"]


def clang(source: Path, target: Path, flags: Sequence[str] = ()) -> Command:
    """Compiles C or C++ to the bitcode that clang -O2 hands to its optimizer."""
    compiler = [llvm("clang++"), "-std=c++17"] if source.suffix == ".cpp" else [llvm("clang")]
    return [*compiler, *CLANG_FLAGS, *flags, source, "-o", target]


def strong_symbols(module: Path) -> set[bytes]:
    flags = ("--defined-only", "--extern-only", "--no-weak", "--just-symbol-name")
    return set(expect("invalid output", [llvm("llvm-nm"), *flags, module]).stdout.split())


def optimize(optimizer: Command, source: Path, target: Path) -> Outcome:
    target.unlink(missing_ok=True)
    return expect("optimizer", [*optimizer, source, "-o", target])


def check_output(source: Path, target: Path) -> None:
    """Requires an optimized module to verify and still to define all that its input exported."""
    verifier = expect("invalid output", [llvm("opt"), "-disable-output", target])
    # opt drops broken debug info with only a warning.
    if "ignoring invalid debug info" in verifier.stderr:
        raise Failed("invalid output: broken debug info")
    if lost := strong_symbols(source) - strong_symbols(target):
        raise Failed(f"invalid output: {len(lost)} exported definitions lost, such as {min(lost).decode()}")


def check_dwarf(binary: Path) -> None:
    expect("llvm-dwarfdump --verify", [llvm("llvm-dwarfdump"), "--verify", "--quiet", binary])


def check_made_by_hone(binary: Path) -> None:
    if not re.search(r"hone \d", output_of([llvm("llvm-readelf"), "-p", ".comment", binary])):
        raise Failed(f"the plugin did not optimize {binary.name}")


def llc(module: Path, target: Path) -> Command:
    return [llvm("llc"), *LLC_FLAGS, module, "-o", target]


def link(objects: Sequence[Path], program: Path, libraries: Sequence[str] = ()) -> Command:
    linker = [llvm("clang++"), f"--ld-path={llvm('ld.lld')}", "-pie", "-Wl,--as-needed"]
    return [*linker, *objects, *libraries, "-o", program]


def section_bytes(binary: Path, name: str) -> int:
    sections = output_of([llvm("llvm-size"), "-A", binary])
    return sum(int(size) for size in re.findall(rf"(?m)^{re.escape(name)}\S*\s+(\d+)", sections))
