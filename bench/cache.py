"""Keeps downloads and builds in ~/.cache/hone-bench, and gets the workloads' sources from Debian."""

from __future__ import annotations

import contextlib
import fcntl
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from process import Broken, must, note, output_of, run

Facts = dict[str, Any]


@functools.cache
def cache_root() -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hone-bench"
    root.mkdir(parents=True, exist_ok=True)
    return root.absolute()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def cached(name: str, key: str, build: Callable[[Path], Facts]) -> tuple[Path, Facts]:
    """A cache folder and the facts its builder returned; rebuilt when unfinished or `key` changed."""
    folder = cache_root() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    stamp = folder / "stamp.json"
    with folder.with_name(folder.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with contextlib.suppress(OSError, ValueError):
            facts: Facts = json.loads(stamp.read_text())
            if facts.get("key") == key:
                return folder, facts
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        facts = {**build(folder), "key": key}
        stamp.write_text(json.dumps(facts))
        return folder, facts


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hone-bench-") as folder:
        yield Path(folder)


# Debian packages


def installed_version(package: str) -> str:
    """The version of an installed package; empty when it is not installed."""
    words = run(["dpkg-query", "-W", "-f=${db:Status-Status} ${Version}", package]).stdout.split()
    return words[1].decode() if words[:1] == [b"installed"] else ""


def as_root(*command: str) -> None:
    if os.geteuid() == 0:
        must(command)
    elif subprocess.run(["sudo", *command], check=False).returncode:  # sudo may need the terminal
        raise Broken(f"sudo {' '.join(command)} failed")


def apt_install(packages: Iterable[str]) -> None:
    missing = sorted({package for package in packages if not installed_version(package)})
    if missing:
        note(f"installing {' '.join(missing)}")
        as_root("apt-get", "update")
        as_root(
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "-oDPkg::Lock::Timeout=600",
            "install",
            "-y",
            "--no-install-recommends",
            *missing,
        )


def debian_source_files() -> list[Path]:
    """The machine's apt source files that name Debian's own archives."""
    rows = output_of(["apt-get", "indextargets", "--format", "$(SOURCESENTRY)", "Origin: Debian"])
    return sorted({Path(row.rpartition(":")[0]) for row in rows.splitlines()})


@functools.cache
def apt_source_options() -> list[str]:
    """apt options for a private, fresh deb-src twin of the machine's Debian sources."""
    if not debian_source_files():
        as_root("apt-get", "update")
    parts, lists = cache_root() / "apt" / "parts", cache_root() / "apt" / "lists"
    shutil.rmtree(parts, ignore_errors=True)
    parts.mkdir(parents=True)
    (lists / "partial").mkdir(parents=True, exist_ok=True)
    for file in debian_source_files():
        text = re.sub(r"(?mi)^Types:.*$", "Types: deb-src", file.read_text())
        (parts / file.name).write_text(re.sub(r"(?m)^deb(?=\s)", "deb-src", text))
    options = [
        f"-oDir::Etc::SourceParts={parts}",
        f"-oDir::Etc::SourceList={os.devnull}",
        f"-oDir::State::Lists={lists}",
        "-oDir::Cache::pkgcache=",
        "-oDir::Cache::srcpkgcache=",
    ]
    must(["apt-get", *options, "update"])
    return options


def upstream_tarball(package: str) -> Path:
    """The upstream tarball of a Debian source package (Debian's patches are not applied)."""

    def download(folder: Path) -> Facts:
        note(f"downloading source package {package}")
        must(
            ["apt-get", *apt_source_options(), "source", "--download-only", "--only-source", package], folder
        )
        names = [file.name for file in folder.glob("*.orig.tar.*") if file.suffix != ".asc"]
        if len(names) != 1:
            raise Broken(f"source package {package}: expected one upstream tarball, got {names}")
        return {"tarball": names[0]}

    folder, facts = cached(f"download/{package}", package, download)
    return folder / str(facts["tarball"])
