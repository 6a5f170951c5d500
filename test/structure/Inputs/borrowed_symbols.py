"""Lists what the given archive takes from LLVM beyond its plumbing."""

import subprocess
import sys

PLUMBING = ["support", "targetparser"]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def symbols(*arguments):
    return set(
        run("llvm-nm", "--extern-only", "--format=just-symbols", "--demangle", *arguments).splitlines()
    )


archive = sys.argv[1]
plumbing = run("llvm-config", "--link-static", "--libfiles", *PLUMBING).split()
for symbol in sorted(symbols("--undefined-only", archive) - symbols("--defined-only", archive, *plumbing)):
    if "llvm::" in symbol and "hone::" not in symbol and not symbol.startswith("llvm::ConstantRange::"):
        print(symbol)
