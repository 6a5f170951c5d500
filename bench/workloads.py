"""The programs that the benchmark measures."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    source: str = ""  # Debian source package
    packages: tuple[str, ...] = ()  # Debian binary packages to install
    setup: tuple[str, ...] = ()  # shell commands, run once in the unpacked source
    units: tuple[str, ...] = ()  # globs of the source's translation units
    skip: tuple[str, ...] = ()  # file names those globs match but the program leaves out
    drivers: tuple[str, ...] = ()  # files of drivers/: sources are compiled, the rest lie beside the run
    crates: tuple[str, ...] = ()  # Rust libraries from `packages`, each after those that it needs
    flags: tuple[str, ...] = ()  # for clang, which runs in the unpacked source
    args: tuple[str, ...] = ()
    ignore: bytes = b""  # a regular expression for timing text in stdout

    @property
    def is_rust(self) -> bool:
        return any(driver.endswith(".rs") for driver in self.drivers)

    def comparable(self, stdout: bytes) -> bytes:
        return re.sub(self.ignore, b"", stdout) if self.ignore else stdout


WORKLOADS = (
    Workload(
        "sqlite3",
        source="sqlite3",
        packages=("tcl",),
        setup=("./configure --disable-tcl", "make sqlite3.c"),
        units=("sqlite3.c", "test/speedtest1.c"),
        flags=("-I.", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION", "-DSQLITE_TEMP_STORE=3"),
        args=("--verify", "--size", "40", ":memory:"),
        ignore=rb"(?m) +\d+\.\d{3}s$",
    ),
    Workload(
        "lua",
        source="lua5.4",
        units=("src/*.c",),
        skip=("luac.c",),
        drivers=("bench.lua",),
        flags=("-DLUA_USE_POSIX", "-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"),
        args=("bench.lua", "6"),
    ),
    Workload(
        "zlib",
        source="zlib",
        units=("*.c",),
        drivers=("zlib_main.c", "corpus.h"),
        flags=("-I.", "-DZ_HAVE_UNISTD_H"),
        args=("2",),
    ),
    Workload(
        "bzip2",
        source="bzip2",
        units=(
            "blocksort.c",
            "bzlib.c",
            "compress.c",
            "crctable.c",
            "decompress.c",
            "huffman.c",
            "randtable.c",
        ),
        drivers=("bzip2_main.c", "corpus.h"),
        flags=("-I.",),
        args=("2",),
    ),
    Workload(
        "stb",
        packages=("libstb-dev",),
        drivers=("stb_read.c", "stb_write.c", "stb_main.c", "corpus.h"),
        flags=("-DSTBI_NO_SIMD",),
        args=("5",),
    ),
    Workload("json", packages=("nlohmann-json3-dev",), drivers=("json_main.cpp", "corpus.h"), args=("24",)),
    Workload("kernels", drivers=("kernels.c", "kernels_main.c", "kernels.h", "corpus.h"), args=("5",)),
    Workload("rust-std", drivers=("rust_std.rs",), args=("6",)),
    Workload(
        "mujs",
        source="mujs",
        units=("js*.c", "regexp.c", "utf*.c"),
        drivers=("mujs_main.c", "bench.js", "corpus.h"),
        flags=("-I.",),
        args=("6",),
    ),
    Workload(
        "lz4",
        source="lz4",
        units=("lib/lz4.c", "lib/xxhash.c"),
        drivers=("lz4_main.c", "corpus.h"),
        flags=("-Ilib",),
        args=("15",),
    ),
    Workload(
        "pugixml",
        source="pugixml",
        units=("src/pugixml.cpp",),
        drivers=("pugixml_main.cpp", "corpus.h"),
        flags=("-Isrc",),
        args=("38",),
    ),
    Workload(
        "eigen",
        packages=("libeigen3-dev",),
        drivers=("eigen_main.cpp", "corpus.h"),
        flags=("-I/usr/include/eigen3",),
        args=("120",),
    ),
    Workload(
        "rust-miniz",
        packages=("librust-adler-dev", "librust-miniz-oxide-dev"),
        crates=("adler", "miniz_oxide"),
        drivers=("rust_miniz.rs", "corpus.rs"),
        args=("3",),
    ),
    Workload(
        "rust-xml",
        packages=("librust-xmlparser-dev", "librust-roxmltree-dev"),
        crates=("xmlparser", "roxmltree"),
        drivers=("rust_xml.rs", "corpus.rs"),
        args=("26",),
    ),
    Workload(
        "rust-json",
        packages=("librust-json-dev",),
        crates=("json",),
        drivers=("rust_json.rs", "corpus.rs"),
        args=("54",),
    ),
    Workload(
        "rapidjson",
        packages=("rapidjson-dev",),
        drivers=("rapidjson_main.cpp", "corpus.h"),
        flags=("-fdelayed-template-parsing",),  # one unused member of version 1.1.0 is ill-formed
        args=("70",),
    ),
)
