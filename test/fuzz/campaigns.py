#!/usr/bin/env python3
"""Runs every fuzzer for its share of the time, and then reduces what failed."""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness import HERE
from pass_orders import list_passes
from tools import prepare_environment

LEVELS = "--level O1 O2 O3 Os Oz --spread"
RANDOM = "--random-passes 3"
MOST_REDUCTIONS = 3
# Each campaign has its own seeds, so that no two keep a failure under one name.
SEEDS_PER_CAMPAIGN = 10_000_000


@dataclass(frozen=True)
class Campaign:
    share: int
    preset: str
    script: str  # empty for the parser's fuzzer
    arguments: str = ""


CAMPAIGNS = (
    Campaign(20, "checked", "csmith.py", LEVELS),
    Campaign(20, "checked", "functions.py", LEVELS),
    Campaign(
        6, "checked", "functions.py", f"--spread --passes-file {shlex.quote(str(HERE / 'pipelines.txt'))}"
    ),
    Campaign(10, "checked", "functions.py", RANDOM),
    Campaign(2, "checked", "functions.py", f"{LEVELS} --profile"),
    Campaign(6, "checked", "csmith.py", RANDOM),
    Campaign(5, "checked", "exceptions.py", f"{LEVELS} --random-passes 1"),
    Campaign(5, "checked", "records.py", f"{LEVELS} --random-passes 1"),
    Campaign(4, "checked", "stress.py", f"{LEVELS} {RANDOM}"),
    Campaign(7, "asan", "functions.py", f"{LEVELS} --random-passes 1"),
    Campaign(4, "asan", "csmith.py", LEVELS),
    Campaign(2, "asan", "stress.py", f"{LEVELS} --random-passes 1"),
    Campaign(3, "asan", ""),
    Campaign(4, "tsan", "functions.py", LEVELS),
    Campaign(2, "tsan", "exceptions.py", LEVELS),
)


def parser_command(programs: Path, seed: int, seconds: float, keep: Path) -> list[str]:
    """libFuzzer on the parser of -passes=, with the words of its language."""
    passes = list_passes([str(programs / "hone")])
    words = ["default<O2>", "devirt<4>(", "loop-mssa(", "require<", *(f"{item.level}(" for item in passes)]
    words += [word for item in passes for word in (item.name, *(f"<{text}>" for text in item.parameters))]
    (keep / "words.txt").write_text("".join(f'"{word}"\n' for word in dict.fromkeys(words)))
    limits = [f"-seed={seed}", f"-max_total_time={max(1, round(seconds))}", "-max_len=300", "-verbosity=0"]
    files = [f"-dict={keep / 'words.txt'}", f"-artifact_prefix={keep}/parser-"]
    return [str(programs / "hone-fuzz-parser"), *limits, *files]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=10, help="for all campaigns together (default 10)")
    add("--seed", type=int, default=1, help="default 1")
    add("--build", type=Path, default=Path("build"), help="the folder with a build of each preset")
    add("--keep", type=Path, default=Path("build/fuzz"), help="for failures (default build/fuzz)")
    options = parser.parse_args()
    prepare_environment()
    options.keep.mkdir(parents=True, exist_ok=True)
    start, shares = time.time(), sum(campaign.share for campaign in CAMPAIGNS)
    failed = 0
    for index, campaign in enumerate(CAMPAIGNS):
        programs, seed = options.build / campaign.preset / "bin", options.seed + index * SEEDS_PER_CAMPAIGN
        seconds = round(60 * options.minutes * campaign.share / shares, 1)
        if campaign.script:
            hone = shlex.join([str(programs / "hone"), *["-j", "4"] * (campaign.preset == "tsan")])
            command = [str(HERE / campaign.script), "--hone", hone, *shlex.split(campaign.arguments)]
            command += ["--seed", str(seed), "--seconds", str(max(seconds, 0.1)), "--keep", str(options.keep)]
        else:
            command = parser_command(programs, seed, seconds, options.keep)
        print("$", shlex.join(command), flush=True)
        failed += subprocess.run(command, check=False).returncode != 0
    fresh = [
        file.parent for file in sorted(options.keep.glob("*/failure.json")) if file.stat().st_mtime >= start
    ]
    for folder in fresh[:MOST_REDUCTIONS]:
        subprocess.run([HERE / "reduce.py", folder], check=False)
    print(f"campaigns: {len(CAMPAIGNS)}, failed: {failed}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
