"""Fails, with a list, if includes under the given src/ folder break the order of its layers."""

import re
import sys
from pathlib import Path

LAYERS = ["support", "ir", "target", "simplify", "analysis", "transform", "pipeline", "bridge", "api"]
LLVM_PROPER = ("llvm/IR/", "llvm/Analysis/", "llvm/Transforms/", "llvm/Passes/")


def is_allowed(file, header):
    layer = LAYERS.index(file.parts[0])
    folder = header.split("/")[0]
    if folder in LAYERS:
        return LAYERS.index(folder) <= layer
    if folder == "hone":
        return layer >= LAYERS.index("pipeline" if header == "hone/options.hpp" else "api")
    if header.startswith("llvm/IR/"):
        return layer >= LAYERS.index("bridge") or header == "llvm/IR/ConstantRange.h"
    if header.startswith(LLVM_PROPER):
        return file == Path("api/coroutines.cpp")
    return folder != ".."


root = Path(sys.argv[1])
faults = [
    f"{file.relative_to(root)} may not include {header}"
    for file in sorted(root.rglob("*.*"))
    for header in re.findall(r'^#include ["<](.+)[">]', file.read_text(), re.MULTILINE)
    if not is_allowed(file.relative_to(root), header)
]
sys.exit("\n".join(faults) or 0)
