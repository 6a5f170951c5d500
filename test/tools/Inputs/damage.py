"""Runs hone on cut and on damaged copies of a bitcode file.

Each run must either succeed, or blame the input, exit with 1, and leave the old output and nothing else.

usage: damage.py FILE SEED COUNT [OPTION...]
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
first, count = int(sys.argv[2]), int(sys.argv[3])


def damage(seed):
    rng = random.Random(seed)
    data = bytearray(original)
    at = rng.randrange(1, len(data) - 4)
    kind = rng.choice(["cut", "bit", "bit", "bit", "bytes", "zeros"])
    if kind == "cut":
        del data[at + 4 & ~rng.choice([0, 3]) :]
    elif kind == "bit":
        data[at] ^= 1 << rng.randrange(8)
    else:
        data[at : at + 4] = rng.randbytes(4) if kind == "bytes" else bytes(4)
    return kind, data


outcomes = Counter()
for seed in range(first, first + count):
    kind, data = damage(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.bc").write_bytes(data)
        (folder / "out.bc").write_text("old")
        command = ["hone", *sys.argv[4:], "in.bc", "-o", "out.bc"]
        run = subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
        is_old = (folder / "out.bc").read_bytes() == b"old"
        refused = run.returncode == 1 and b"hone: error: in.bc:" in run.stderr and is_old
        accepted = run.returncode == 0 and not is_old and (kind != "cut" or len(data) == len(original))
        if not (refused or accepted) or len(list(folder.iterdir())) != 2:
            outcomes["failed"] += 1
            print(f"seed {seed}: status {run.returncode}\n{run.stderr.decode(errors='replace')[:2000]}")
        outcomes["accepted" if accepted else "refused"] += 1
        outcomes["caught"] += b"while reading it" in run.stderr
print(dict(outcomes))
sys.exit(outcomes["failed"] != 0 or outcomes["refused"] == 0)
