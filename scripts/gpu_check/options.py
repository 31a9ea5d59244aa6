"""The command line, which the Makefile fills in."""

from __future__ import annotations

import argparse
import math
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Options:
    build: Path
    logs: Path
    jobs: int
    percent: int
    seconds: float
    limits: dict[str, float]  # for each stage that is to run, in their order
    cmake_options: list[str]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' must be a whole number above 0")
    return int(text)


def choose_stages(words: list[str], usual: dict[str, float], prebuilt: bool) -> dict[str, float]:
    limits = {} if prebuilt else {"build": usual["build"]}
    for word in words or [name for name in usual if name != "build"]:
        name, has_limit, seconds = word.partition(":")
        if name not in usual:
            raise argparse.ArgumentTypeError(
                f"there is no stage '{name}'; the stages are: {' '.join(usual)}"
            )
        if name == "build" and prebuilt:
            raise argparse.ArgumentTypeError("the stage 'build' does not go with --prebuilt")
        limits[name] = positive(seconds) if has_limit else usual[name]
    return limits


def parse_options(usual_limits: dict[str, float]) -> Options:
    parser = argparse.ArgumentParser(
        prog="gpu_check",
        description="Checks and times Tessera on this machine's GPU. See docs/gpu-check.md.",
        epilog="Anything after -- goes to CMake.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("stages", nargs="*", metavar="STAGE[:SECONDS]", help=" ".join(usual_limits))
    add("--build", type=Path, required=True, help="the folder to build in")
    add("--logs", type=Path, required=True, help="the folder for the logs and the summary")
    add("--jobs", type=positive, required=True, help="how many processes may run at once")
    add("--seconds", type=positive, default=math.inf, help="a time limit for the whole check")
    add("--percent", type=positive, default=100, help="the share of the conformance cases")
    add("--prebuilt", action="store_true", help="take the programs as they are, and build nothing")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    given = parser.parse_args(words[:end])
    try:
        limits = choose_stages(given.stages, usual_limits, given.prebuilt)
        given.logs.mkdir(parents=True, exist_ok=True)
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    except OSError as error:
        parser.error(f"cannot make the folder for the logs: {error}")
    return Options(
        build=given.build,
        logs=given.logs,
        jobs=given.jobs,
        percent=given.percent,
        seconds=given.seconds,
        limits=limits,
        cmake_options=words[end + 1 :],
    )
