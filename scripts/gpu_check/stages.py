"""The stages that use the GPU. None of them depends on another."""

from __future__ import annotations

import math
import os
import re
import sys
from functools import partial
from pathlib import Path

from jobs import Job, Runner
from options import ROOT, Options
from stage import EXIT_SKIPPED, Outcome, Part, Stage, Verdict, count_cases, judge
from toolkit import cublas_folders, find_sanitizer

# Each process takes about half a GiB of the device's memory for its context alone.
MOST_PROCESSES = 16

# The conformance programs, with the longest first, and the shards that each gets per process.
SHARDS_PER_PROCESS = {
    "conformance": 1,
    "tile_conformance": 1 / 2,
    "level1_conformance": 1 / 4,
    "extension_conformance": 1 / 4,
    "batch_conformance": 1 / 4,
    "factor_conformance": 1 / 4,
}

# A few small cases of every routine. Tiles name their suites, since --percent spares the
# exhaustive ones.
SMALL = ["--percent=2", "--max-work=1000000"]
SAMPLE = {
    "blas": ["conformance", *SMALL],
    "level1": ["level1_conformance", *SMALL],
    "batches": ["batch_conformance", *SMALL],
    "extensions": ["extension_conformance", *SMALL],
    "factors": ["factor_conformance", *SMALL],
    "moves": ["tile_conformance", "--suite=move", *SMALL],
    "scales": ["tile_conformance", "--suite=scale", *SMALL],
    "products": ["tile_conformance", "--suite=product", *SMALL],
    "mixed": ["tile_conformance", "--suite=mixed_narrow", *SMALL],
}

SANITIZER_TOOLS = ["memcheck", "racecheck", "synccheck", "initcheck"]
EXAMPLE_OUTPUT = "row 2 = 2 -6, largest at 5"


def program(options: Options, name: str) -> Path:
    return options.build / "tests/gpu" / f"cuda_{name}"


def tessera(options: Options) -> Path:
    return options.build / "bin/tessera"


def processes(options: Options) -> int:
    return min(options.jobs, MOST_PROCESSES)


def matching(job: Job, pattern: str) -> list[str]:
    return [line for line in job.lines if re.search(pattern, line)]


def smoke(options: Options, runner: Runner) -> Outcome:
    info = Job("info", [tessera(options), "info"])
    jobs = [info]
    for label, (name, *arguments) in SAMPLE.items():
        jobs.append(Job(label, [program(options, name), "--pooled", *arguments]))
    runner.run(jobs, processes(options))
    outcome = judge(jobs, runner)
    outcome.notes += [" ".join(line.split()) for line in matching(info, "^CUDA:")]
    return outcome


def speed(options: Options, runner: Runner) -> Outcome:
    folders = [os.environ.get("LD_LIBRARY_PATH", ""), *map(str, cublas_folders())]
    environment = {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}
    jobs = []
    for suite in ("gpu", "tiles"):
        arguments = ["--device", "cuda", "--save", str(options.logs / f"{suite}.json")]
        jobs.append(Job(suite, [tessera(options), "bench", suite, *arguments], environment))
    runner.run(jobs)
    outcome = judge(jobs, runner)

    lacks_cublas = [line for job in jobs for line in matching(job, "going on without cuBLAS")]
    if lacks_cublas:
        missing = "there is no cuBLAS to race, so Tessera was timed alone"
        outcome.headline = "; ".join(filter(None, [missing, outcome.headline]))
        outcome.notes.append(lacks_cublas[0].removeprefix("tessera: "))
        if outcome.verdict is Verdict.OK:
            outcome.verdict = Verdict.SKIPPED
    for job in jobs:
        means = matching(job, r"^\S.*: geometric mean|^FAILED: ")
        outcome.notes += [f"{job.label}: {line}" for line in means]
    outcome.notes += matching(jobs[0], r"^(peer 1|bandwidth):|^\[.*\] \d+ case")
    return outcome


def conformance(options: Options, runner: Runner) -> Outcome:
    """The oracles on the host take most of the time, so the processes share the one GPU well."""
    jobs = []
    for name, share in SHARDS_PER_PROCESS.items():
        shards = math.ceil(share * processes(options))
        for shard in range(1, shards + 1):
            arguments = [f"--shard={shard}/{shards}", f"--percent={options.percent}"]
            label = f"{name} {shard}/{shards}"
            jobs.append(Job(label, [program(options, name), "--pooled", *arguments]))
    runner.run(jobs, processes(options))
    return judge(jobs, runner)


def sanitizer(options: Options, runner: Runner) -> Outcome:
    """Without the pool, each operand ends where its allocation does."""
    path = find_sanitizer()
    if not path:
        return Outcome(Verdict.SKIPPED, "there is no compute-sanitizer on the PATH or beside nvcc")
    jobs = []
    for tool in SANITIZER_TOOLS:
        command = [path, "--tool", tool, "--error-exitcode", "1", "--print-limit", "10"]
        for label, (name, *arguments) in SAMPLE.items():
            jobs.append(Job(f"{tool} {label}", [*command, program(options, name), *arguments]))
    runner.run(jobs, processes(options))

    for job in jobs:
        # Some virtual machines do not let it at the GPU, which says nothing about the kernels.
        if job.status is not None and matching(job, "^=+ .*Device not supported"):
            job.status = EXIT_SKIPPED
            job.lines = ["skipped: compute-sanitizer does not support this device"]
        # A compute-sanitizer that does not suit the driver may succeed without running the program.
        elif job.status == 0 and not count_cases([job]):
            job.status = 1
            job.lines.append("FAILED: compute-sanitizer succeeded, but no case ran")
    return judge(jobs, runner)


def one_program(name: str, options: Options, runner: Runner) -> Outcome:
    jobs = [Job(name, [program(options, name)])]
    runner.run(jobs)
    return judge(jobs, runner)


def cublas_header(options: Options, runner: Runner) -> Outcome:
    streams, routines, example = (
        Job(name, [program(options, f"cublas_{name}")])
        for name in ("streams", "routines", "example")
    )
    jobs = [streams, routines, example]
    runner.run(jobs)
    if example.status == 0 and EXAMPLE_OUTPUT not in example.lines:
        example.status = 1
        example.lines.append(f"FAILED: it printed {example.lines}, not '{EXAMPLE_OUTPUT}'")
    return judge(jobs, runner)


def tensors(library: str, options: Options, runner: Runner) -> Outcome:
    folders = [options.build / "python", ROOT / "tests/python", os.environ.get("PYTHONPATH", "")]
    environment = {"PYTHONPATH": ":".join(filter(None, map(str, folders)))}
    job = Job(library, [sys.executable, "-u", ROOT / "tests/gpu/tensors.py", library], environment)
    runner.run([job])
    outcome = judge([job], runner)
    outcome.notes += matching(job, f"^({library} [0-9]|not checked: )")
    return outcome


# The last five print little, and share a log to keep the folder's files few.
STAGES = [
    Stage("smoke", 60, "smoke.log", Part.LIBRARY, smoke),
    Stage("speed", 300, "speed.log", Part.LIBRARY, speed),
    Stage("conformance", 300, "conformance.log", Part.LIBRARY, conformance),
    Stage("sanitizer", 180, "sanitizer.log", Part.LIBRARY, sanitizer),
    Stage("streams", 60, "interop.log", Part.RUNTIME_PROGRAMS, partial(one_program, "streams")),
    Stage("graphs", 60, "interop.log", Part.RUNTIME_PROGRAMS, partial(one_program, "graphs")),
    Stage("cublas-header", 60, "interop.log", Part.RUNTIME_PROGRAMS, cublas_header),
    Stage("torch", 90, "interop.log", Part.PYTHON_PACKAGE, partial(tensors, "torch")),
    Stage("cupy", 90, "interop.log", Part.PYTHON_PACKAGE, partial(tensors, "cupy")),
]
