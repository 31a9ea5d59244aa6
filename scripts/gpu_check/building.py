"""The stage that builds what the others run. It installs nothing."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from jobs import Job, Runner
from options import ROOT, Options
from stage import Outcome, Part, Stage, Verdict, judge
from toolkit import find_nvcc


def lacking_tool() -> str:
    compiler = os.environ.get("CC") or "cc"
    if not find_nvcc():
        return "there is no nvcc; install the CUDA toolkit, or name it with NVCC=/path/to/nvcc"
    if not shutil.which(shlex.split(compiler)[0]):
        return f"there is no C compiler ({compiler})"
    return "" if shutil.which("cmake") else "there is no cmake"


def configure(options: Options, *settings: str) -> Job:
    command = ["cmake", "-S", str(ROOT), "-B", str(options.build), "--log-level=WARNING"]
    return Job("configure", [*command, *settings])


def compile_targets(options: Options, *targets: str) -> Job:
    command = ["cmake", "--build", str(options.build), "--parallel", str(options.jobs)]
    return Job(targets[-1], [*command, "--target", *targets])


def library_steps(options: Options) -> list[Job]:
    is_new = not (options.build / "CMakeCache.txt").exists()
    generator = ["-G", "Ninja"] if is_new and shutil.which("ninja") else []
    settings = ["-DTESSERA_GPU_CHECK=ON", "-DTESSERA_CUDA=ON", f"-DTESSERA_NVCC={find_nvcc()}"]
    steps = [
        configure(options, *generator, *settings, "-DTESSERA_PYTHON=OFF", *options.cmake_options),
        compile_targets(options, "tessera_cli", "gpu_tests"),
    ]
    # The driver is asked before the build, which takes minutes on a small machine. A build alone
    # needs no GPU, so it can be made in advance.
    if len(options.limits) > 1:
        steps.insert(0, Job("probe", [sys.executable, Path(__file__).with_name("probe.py")]))
    return steps


def python_steps(options: Options) -> list[Job]:
    return [
        configure(options, "-DTESSERA_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"),
        compile_targets(options, "python_package"),
    ]


def run_steps(steps: list[Job], runner: Runner) -> list[Job]:
    """Returns those that were tried. Each step needs the one before."""
    for index, step in enumerate(steps):
        runner.run([step])
        if step.status != 0:
            return steps[: index + 1]
    return steps


def not_built() -> Outcome:
    return Outcome(Verdict.NOT_RUN, "its programs were not built")


def build(options: Options, runner: Runner) -> Outcome:
    nothing = {part: not_built() for part in Part}
    if lacking := lacking_tool():
        return Outcome(Verdict.FAILED, lacking, missing_parts=nothing)
    tried = run_steps(library_steps(options), runner)
    missing = nothing
    if tried[-1].status == 0:
        missing = {}
        others = {Part.RUNTIME_PROGRAMS: [compile_targets(options, "gpu_runtime_tests")]}
        if Path(sysconfig.get_path("include"), "Python.h").exists():
            others[Part.PYTHON_PACKAGE] = python_steps(options)
        else:
            reason = f"{sys.executable} has no headers to build the package with"
            missing[Part.PYTHON_PACKAGE] = Outcome(Verdict.SKIPPED, reason)
        for part, steps in others.items():
            tried += run_steps(steps, runner)
            if tried[-1].status != 0:
                missing[part] = not_built()
    outcome = judge(tried, runner)
    outcome.missing_parts = missing
    return outcome


BUILD = Stage("build", 1800, "build.log", Part.LIBRARY, build)
