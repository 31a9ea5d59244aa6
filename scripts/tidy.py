"""Runs clang-tidy on every C file of a configured build: python3 scripts/tidy.py BUILD

A file that is compiled in several ways is checked in one of them, or with TESSERA_ALL_CASES=1 in
the environment, in each of the variants below.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Each kernel is compiled for every type and instruction set. To keep the time down, only these
# pairs are checked: they hold each type and each instruction set's header at least once.
KERNEL_VARIANTS = {"s_avx512", "z_avx2", "c_generic", "d_nofma", "s_neon", "z_neon"}
# Other typed code is checked in s and z, which hold both precisions and both domains.
TYPED_VARIANTS = {"s", "z"}
# The analyser gives up on a function after this many steps. It visits new blocks first, so its
# default of 225,000 takes three times as long and mostly adds paths through the same blocks.
ANALYSER_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=40000"]
# What CMake adds for a precompiled header, which may be another compiler's.
PRECOMPILED = re.compile(r"(-Xclang )?-include(-pch)? (-Xclang )?\S*cmake_pch\.h\S*")
# The options of gcc's optimiser that clang lacks.
GCC_ONLY = re.compile(r"-fpeel-loops|--param=\S+")

Entry = dict[str, str]


def is_checked(entry: Entry) -> bool:
    variant = re.search(
        r"/(?:kernels|(?:openblas_|cuda_)?(?:typed|wide))_(\w+)\.dir/", entry["command"]
    )
    wanted = not variant or variant[1] in KERNEL_VARIANTS | TYPED_VARIANTS
    return wanted and entry["file"].endswith(".c") and "cmake_pch" not in entry["file"]


def one_for_each_file(entries: list[Entry]) -> list[Entry]:
    """The file's name chooses, so the variants are spread and no other file changes the choice."""
    variants: dict[str, list[Entry]] = {}
    for entry in entries:
        variants.setdefault(entry["file"], []).append(entry)
    return [
        choices[zlib.crc32("/".join(Path(file).parts[-2:]).encode()) % len(choices)]
        for file, choices in variants.items()
    ]


def tidy(entry: Entry) -> str:
    """Returns the findings, or an empty string."""
    words = shlex.split(GCC_ONLY.sub("", PRECOMPILED.sub("", entry["command"])))
    flags = words[1 : words.index("-o")]
    result = subprocess.run(
        ["clang-tidy", "--quiet", entry["file"], "--", *flags, *ANALYSER_BUDGET],
        cwd=entry["directory"],
        capture_output=True,
        text=True,
    )
    return (result.stdout or result.stderr or "clang-tidy died\n") if result.returncode else ""


def main(build: str) -> int:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    entries = list(filter(is_checked, entries))
    if os.environ.get("TESSERA_ALL_CASES") != "1":
        entries = one_for_each_file(entries)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = list(filter(None, pool.map(tidy, entries)))
    print(*dict.fromkeys(findings), sep="", end="")  # a header's findings come many times
    print(f"clang-tidy: findings in {len(findings)} of {len(entries)} compilations")
    return 1 if findings or not entries else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
