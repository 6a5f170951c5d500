"""Turns a workload's recipe into unoptimized bitcode, and that into opt's build of the program."""

from __future__ import annotations

import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cache import Facts, apt_install, cached, digest, installed_version, upstream_tarball
from process import Broken, Command, must, note
from toolchain import (
    CLANG_FLAGS,
    LLC_FLAGS,
    RUSTC_FLAGS,
    clang,
    link,
    llc,
    llvm,
    llvm_version,
    opt,
    rust_link_flags,
    rustc_version,
)
from workloads import Workload

DRIVERS = Path(__file__).resolve().parent / "drivers"
CRATES = Path("/usr/share/cargo/registry")
UNPACK_PACKAGES = ("dpkg-dev", "bzip2", "xz-utils")


@dataclass(frozen=True)
class Variant:
    """What the front ends are told. They record it in the bitcode, where optimizer and llc find it."""

    level: str = "O2"
    debug_info: bool = False
    native: bool = False

    def choices(self) -> list[tuple[str, str, str]]:
        """For each departure from plain -O2: its name in the cache, clang's flag and rustc's."""
        choices = []
        if self.level in ("Os", "Oz"):  # the other levels leave no mark on a function
            choices.append((f"-{self.level}", f"-{self.level}", f"-Copt-level={self.level[1]}"))
        if self.native:
            choices.append(("-native", "-march=native", "-Ctarget-cpu=native"))
        if self.debug_info:
            choices.append(("-g", "-g", "-g"))
        return choices


@dataclass(frozen=True)
class Bitcode:
    """A workload compiled to unoptimized bitcode."""

    workload: Workload
    folder: Path
    key: str

    def modules(self, per_tu: bool) -> list[Path]:
        return sorted((self.folder / "tu").glob("*.bc")) if per_tu else [self.folder / "module.bc"]

    def link(self, objects: Sequence[Path], program: Path) -> Command:
        return link(objects, program, rust_link_flags() if self.workload.is_rust else ())


def unpack(workload: Workload) -> tuple[Path, Facts]:
    apt_install(UNPACK_PACKAGES)
    tarball = upstream_tarball(workload.source)

    def build(folder: Path) -> Facts:
        must(["tar", "-xf", tarball, "--strip-components=1", "--no-same-owner"], folder)
        for command in workload.setup:
            must(["sh", "-c", command], folder)
        return {}

    return cached(f"source/{workload.name}", digest(tarball.name, workload.setup), build)


def compile_c(workload: Workload, source: Path, folder: Path, flags: Sequence[str]) -> None:
    units: list[Path] = []
    for pattern in workload.units:
        matches = sorted(source.glob(pattern))
        if not matches:
            raise Broken(f"{workload.name}: no source file matches {pattern}")
        units += [unit.relative_to(source) for unit in matches if unit.name not in workload.skip]
    units += [folder / Path(name).name for name in workload.drivers if name.endswith((".c", ".cpp"))]
    for index, unit in enumerate(units):
        target = folder / "tu" / f"{index:02}-{unit.stem}.bc"
        must(clang(unit, target, [f"-ffile-prefix-map={folder}=.", *workload.flags, *flags]), source)


def compile_rust(workload: Workload, folder: Path, flags: Sequence[str]) -> None:
    """Each crate is a translation unit, built with its default features."""
    rustc = ["rustc", *RUSTC_FLAGS, *flags, "-L."]
    for crate in workload.crates:
        root = max(CRATES.glob(f"{crate}-[0-9]*"), default=None)
        if not root:
            raise Broken(f"{workload.name}: no crate {crate} in {CRATES}")
        manifest = tomllib.loads((root / "Cargo.toml").read_text())
        options = [f'--cfg=feature="{name}"' for name in manifest.get("features", {}).get("default", [])]
        options += [f"--edition={manifest['package'].get('edition', '2015')}", f"--crate-name={crate}"]
        must(
            [
                *rustc,
                *options,
                "--crate-type=rlib",
                f"--emit=link,llvm-bc=tu/{crate}.bc",
                root / "src/lib.rs",
            ],
            folder,
        )
        rustc.append(f"--extern={crate}=lib{crate}.rlib")
    must([*rustc, "--edition=2021", "--emit=llvm-bc=tu/main.bc", workload.drivers[0]], folder)


def bitcode(workload: Workload, variant: Variant) -> Bitcode:
    apt_install(workload.packages)
    source, source_facts = unpack(workload) if workload.source else (None, {})
    flags = [for_rustc if workload.is_rust else for_clang for _, for_clang, for_rustc in variant.choices()]
    suffix = "".join(name for name, _, _ in variant.choices())

    def build(folder: Path) -> Facts:
        note(f"compiling {workload.name} to bitcode")
        (folder / "tu").mkdir()
        for driver in workload.drivers:
            shutil.copy(DRIVERS / driver, folder)
        if workload.is_rust:
            compile_rust(workload, folder, flags)
        else:
            compile_c(workload, source or folder, folder, flags)
        units = sorted(f"tu/{unit.name}" for unit in (folder / "tu").glob("*.bc"))
        must([llvm("llvm-link"), *units, "-o", "module.bc"], folder)
        return {}

    key = digest(
        replace(workload, args=(), ignore=b""),
        source_facts,
        llvm_version(),
        (RUSTC_FLAGS, rustc_version()) if workload.is_rust else CLANG_FLAGS,
        [installed_version(package) for package in workload.packages],
        [(DRIVERS / driver).read_bytes() for driver in workload.drivers],
    )
    folder, _ = cached(f"bitcode/{workload.name}{suffix}", key, build)
    return Bitcode(workload, folder, key)


def reference_program(code: Bitcode, level: str, per_tu: bool) -> Path:
    """The workload as opt builds it."""

    def build(folder: Path) -> Facts:
        note(f"building {code.workload.name} with opt -{level}")
        objects: list[Path] = []
        for module in code.modules(per_tu):
            objects.append(folder / f"{module.stem}.o")
            must([*opt(level), module, "-o", folder / module.name])
            must(llc(folder / module.name, objects[-1]))
        must(code.link(objects, folder / "program"))
        return {}

    name = f"reference/{code.folder.name}-{level}{'-tu' if per_tu else ''}"
    return cached(name, digest(code.key, LLC_FLAGS), build)[0] / "program"
