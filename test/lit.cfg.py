# ruff: noqa: F821 (lit defines `config`)
import os
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
config.name = "hone"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".test", ".c", ".cpp", ".cu", ".hip", ".rs"]
config.excludes = ["unit", "Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = f"{config.build_dir}/test"
config.environment["PATH"] = os.pathsep.join([f"{config.build_dir}/bin", config.llvm_bin, os.environ["PATH"]])
config.environment["LLVM_BIN"] = config.llvm_bin
for name in ("HOME", "RUSTUP_HOME", "CARGO_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.substitutions += [
    ("%python", sys.executable),
    ("%root", str(tests.parent)),
    ("%build", config.build_dir),
]
