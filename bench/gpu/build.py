"""Takes kernels.cu through an optimizer to PTX and to an AMD object, and checks the code. Needs no GPU."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from process import Command, Failed, expect, must
from toolchain import check_output, llvm, optimize

SOURCE = Path(__file__).with_name("kernels.cu")
AMD_CPU = "gfx90a"
RAW_FLAGS = ("-O3", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-nogpuinc", "-w")

# Loads, stores and atomics that name no memory, or that use the stack.
SLOW_PTX = re.compile(r"(?m)^\s*(?:ld|st|atom|red)\.(?!\S*(?:global|shared|const|param))\S+")
SLOW_AMD = re.compile(r"(?m)^\s*flat_\w+")


def find_toolkit() -> Path | None:
    """The CUDA toolkit, which adds libdevice and ptxas."""
    ptxas = shutil.which("ptxas")
    root = os.environ.get("CUDA_HOME") or (ptxas and Path(ptxas).resolve().parent.parent)
    return Path(root) if root and Path(root, "nvvm/libdevice").is_dir() else None


def compile_sources(folder: Path, arch: str, toolkit: Path | None) -> None:
    """Writes the unoptimized cuda.bc and hip.bc."""
    # Without a toolkit, clang would choose a version of PTX that is older than the card.
    without_toolkit = ["-nogpulib", "--cuda-feature=+ptx80"]
    library = [f"--cuda-path={toolkit}", "-DHAVE_LIBDEVICE"] if toolkit else without_toolkit
    languages = {
        "cuda": [f"--offload-arch={arch}", *library],
        "hip": [f"--offload-arch={AMD_CPU}", "-nogpulib", "--no-gpu-bundle-output"],
    }
    for language, flags in languages.items():
        front_end = [llvm("clang++"), "-x", language, "--offload-device-only", *flags, *RAW_FLAGS]
        must([*front_end, SOURCE, "-o", folder / f"{language}.bc"])


def generate(optimizer: Command, source: Path, cpu: str, target: Path) -> None:
    optimized = target.with_name(f"{target.name}.bc")
    optimize(optimizer, source, optimized)
    check_output(source, optimized)
    expect("llc", [llvm("llc"), "-O3", f"-mcpu={cpu}", optimized, "-o", target])


def build_cuda(name: str, optimizer: Command, folder: Path, arch: str, toolkit: Path | None) -> None:
    """Writes NAME.ptx, and with a toolkit NAME.cubin."""
    ptx = folder / f"{name}.ptx"
    generate(optimizer, folder / "cuda.bc", arch, ptx)
    ptx.with_suffix(".cubin").unlink(missing_ok=True)
    if toolkit:
        expect("ptxas", [toolkit / "bin/ptxas", f"-arch={arch}", ptx, "-o", ptx.with_suffix(".cubin")])


def build_hip(name: str, optimizer: Command, folder: Path) -> None:
    """Writes NAME.s."""
    generate(optimizer, folder / "hip.bc", AMD_CPU, folder / f"{name}.s")


def kernels_in(ptx: Path) -> dict[str, str]:
    """Each kernel's name and code."""
    return dict(re.findall(r"(?ms)\.entry (\w+)\((.*?)^\}", ptx.read_text()))


def count_instructions(code: str) -> int:
    return len(re.findall(r"(?m)^\s+[@a-z].*;", code))


def check_code(folder: Path, name: str) -> None:
    """Requires that all calls were inlined, and that each access goes straight to its memory."""
    for kernel, code in kernels_in(folder / f"{name}.ptx").items():
        if found := SLOW_PTX.search(code) or re.search(r"\bcall\b", code):
            raise Failed(f"{kernel} in {name}.ptx has a {found[0].strip()}")
    if found := SLOW_AMD.search((folder / f"{name}.s").read_text()):
        raise Failed(f"{name}.s has a {found[0].strip()}")
