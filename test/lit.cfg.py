# ruff: noqa: F821 (lit defines `config`)
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
config.name = "hone"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".test", ".c", ".cpp", ".cu", ".hip", ".rs"]
config.excludes = ["unit", "runner", "pipeline_parser.cpp", "Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = f"{config.build_dir}/test"
config.environment["PATH"] = os.pathsep.join([f"{config.build_dir}/bin", config.llvm_bin, os.environ["PATH"]])
config.environment["LLVM_BIN"] = config.llvm_bin
for name in ("HOME", "RUSTUP_HOME", "CARGO_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
plugin = f"{config.build_dir}/lib/hone-plugin.so"
config.substitutions += [
    ("%plugin", plugin),
    ("%hone-cc", f"clang -O2 -fpass-plugin={plugin}"),
    ("%hone-cxx", f"clang++ -O2 -fpass-plugin={plugin}"),
    ("%hone-link", f"-fuse-ld=lld -Wl,--load-pass-plugin={plugin}"),
    ("%llvm-include", config.llvm_include),
    ("%llvm-libs", f"-L{config.llvm_lib} -Wl,-rpath,{config.llvm_lib} -lLLVM-22"),
    ("%python", sys.executable),
    ("%root", str(tests.parent)),
    ("%build", config.build_dir),
]

config.available_features.update(filter(shutil.which, ["clang-14", "clang-19"]))

# The plugin needs a rustc whose LLVM has its own major version.
if shutil.which("rustc"):
    about = subprocess.run(["rustc", "-vV"], capture_output=True, text=True, check=False).stdout
    if "LLVM version: 22." in about:
        config.available_features.add("rustc")
