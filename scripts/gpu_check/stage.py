"""What a stage is, and how its verdict follows from what its jobs did."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from jobs import Job, Runner, describe_status
from options import Options

EXIT_SKIPPED = 77
COUNTS = re.compile(r"\b(\d+) passed, (\d+) failed$")
# The lines that name a cause, from the best to the worst.
COMPLAINTS = [
    re.compile(pattern)
    for pattern in (
        r"^={9} (?!COMPUTE-SANITIZER|ERROR SUMMARY|RACECHECK SUMMARY|Target application)(\S.*)",
        r"^tessera: (.*: Tessera .*|cannot .*)",
        r"^FAILED: (.*\S)$",  # Ninja's ends in a space, and names only a file
        r"(.*(\berror:|Error\b).*)",  # from a compiler, CMake or Python
    )
]
# A command that repeats a case, or the kernel in which compute-sanitizer has found something.
WHEREABOUTS = re.compile(r" .* --case\b|={9} +at ")


class Verdict(Enum):
    OK = "ok"
    SKIPPED = "skipped"
    FAILED = "FAILED"
    TIMED_OUT = "TIMED OUT"
    STOPPED = "STOPPED"
    NOT_RUN = "NOT RUN"


class Part(Enum):
    """What is built apart from the rest, so that its failure costs only the stages that need it."""

    LIBRARY = auto()
    RUNTIME_PROGRAMS = auto()
    PYTHON_PACKAGE = auto()


@dataclass
class Outcome:
    verdict: Verdict
    headline: str
    notes: list[str] = field(default_factory=list)  # the most useful first
    seconds: float | None = None
    # Only for the build: the outcome of any stage that needs one of these.
    missing_parts: dict[Part, Outcome] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    name: str
    seconds: float
    log: str
    part: Part
    run: Callable[[Options, Runner], Outcome]


def count_cases(jobs: Sequence[Job]) -> str:
    passed = failed = 0
    for job in jobs:
        for match in filter(None, map(COUNTS.search, job.lines)):
            passed += int(match[1])
            failed += int(match[2])
    return f"{passed} cases passed, {failed} failed" if passed + failed else ""


def find_complaint(job: Job) -> list[str]:
    """The line that best says why the job failed, and any line after it that says where."""
    for pattern in COMPLAINTS:
        for index, line in enumerate(job.lines):
            if match := pattern.match(line):
                cause = match[1]
                # A harness prints the device's error, and then aborts.
                if cause == "the case crashed" and index > 0:
                    cause += f" after: {job.lines[index - 1]}"
                places = list(filter(WHEREABOUTS.match, job.lines[index + 1 : index + 3]))
                return [f"{job.label}: {cause}", *(f"  {place.strip('= ')}" for place in places)]
    return [": ".join([job.label, describe_status(job.status or 0), *job.lines[-1:]])]


def find_last_words(job: Job) -> list[str]:
    """What a job that was cut short had found wrong, and where it was."""
    has_failures = any(line.startswith("FAILED: ") for line in job.lines)
    found = find_complaint(job) if has_failures else []
    return [*found, *(f"{job.label} was at: {line.strip()}" for line in job.lines[-1:])]


def judge(jobs: Sequence[Job], runner: Runner) -> Outcome:
    """A stage is ok only if every one of its jobs has run to its end and passed."""
    failed = [job for job in jobs if job.status not in (None, 0, EXIT_SKIPPED)]
    unfinished = [job for job in jobs if job.status is None]
    skipped = [job for job in jobs if job.status == EXIT_SKIPPED]
    facts = [count_cases(jobs)]
    notes = [line for job in failed for line in find_complaint(job)]
    notes += [line for job in unfinished for line in find_last_words(job)]

    verdict = Verdict.OK
    if skipped:
        verdict = Verdict.SKIPPED
        reasons = [line for line in skipped[0].lines if line.startswith("skipped: ")]
        facts.insert(0, (reasons or ["no reason was given"])[0].removeprefix("skipped: "))
    if unfinished:
        verdict = Verdict.STOPPED if runner.clock.signal else Verdict.TIMED_OUT
        facts.append(f"{len(unfinished)} of {len(jobs)} jobs unfinished: {runner.stop_reason()}")
    if failed:
        verdict = Verdict.FAILED
        facts.append(f"{len(failed)} of {len(jobs)} jobs failed")
    return Outcome(verdict, "; ".join(filter(None, facts)), notes)
