"""Runs a stage's processes side by side under its time limit, and logs each line as it comes."""

from __future__ import annotations

import contextlib
import os
import shlex
import signal
import subprocess
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

POLL_SECONDS = 0.02
# How long a process may take to say where it was, between SIGTERM and SIGKILL.
GRACE_SECONDS = 2
EXIT_CANNOT_START = 127


class Clock:
    """Knows whether the check as a whole must end."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        self.signal = 0

    def note_signal(self, number: int, _frame: object) -> None:
        self.signal = number

    def stop_reason(self) -> str:
        """Empty while the check may go on."""
        if self.signal:
            return f"the check got {signal.Signals(self.signal).name}"
        if time.monotonic() >= self.deadline:
            return f"the check's {self.seconds} s were over"
        return ""


class Log:
    """Adds to its file, so that stages which are run one at a time can share a folder."""

    def __init__(self, path: Path) -> None:
        self.file = path.open("a", encoding="utf-8", errors="replace")

    def __enter__(self) -> Log:
        return self

    def __exit__(self, *_error: object) -> None:
        self.file.close()

    def write(self, line: str) -> None:
        print(line, file=self.file, flush=True)


@dataclass
class Job:
    """A command, and what became of it."""

    label: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    status: int | None = None  # stays None if the job was cut short or never started


class Process:
    """A job while it runs. It leads a process group, so that its children can be ended with it."""

    def __init__(self, job: Job, log: Log) -> None:
        self.job, self.log, self.partial_line = job, log, b""
        self.popen = subprocess.Popen(
            job.command,
            env={**os.environ, **job.environment},
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        assert self.popen.stdout is not None
        self.output = self.popen.stdout
        os.set_blocking(self.output.fileno(), False)

    def _keep(self, line: bytes) -> None:
        self.job.lines.append(line.decode(errors="replace"))
        self.log.write(f"[{self.job.label}] {self.job.lines[-1]}")

    def has_ended(self) -> bool:
        """Also takes in what it has printed."""
        ended = self.popen.poll() is not None
        *lines, self.partial_line = (self.partial_line + (self.output.read() or b"")).split(b"\n")
        for line in lines:
            self._keep(line)
        return ended

    def send(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def close(self, ending: str) -> None:
        if self.partial_line:
            self._keep(self.partial_line)
        self.output.close()
        self.log.write(f"[{self.job.label}] {ending}")


def describe_status(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"died of signal {-status}"


class Runner:
    """Runs the jobs of one stage. Its time limit counts from its making."""

    def __init__(self, clock: Clock, seconds: float, log: Log) -> None:
        self.clock, self.seconds, self.log = clock, seconds, log
        self.deadline = time.monotonic() + seconds

    def stop_reason(self) -> str:
        """Empty while the stage may go on."""
        if time.monotonic() >= self.deadline:
            return self.clock.stop_reason() or f"its {self.seconds} s were over"
        return self.clock.stop_reason()

    def run(self, jobs: Sequence[Job], width: int = 1) -> None:
        """Starts the jobs in their order, with up to `width` at a time."""
        waiting = deque(jobs)
        running: list[Process] = []
        try:
            while (waiting or running) and not self.stop_reason():
                while waiting and len(running) < width:
                    self._start(waiting.popleft(), running)
                time.sleep(POLL_SECONDS)
                for process in [each for each in running if each.has_ended()]:
                    running.remove(process)
                    process.job.status = process.popen.returncode
                    process.close(describe_status(process.popen.returncode))
        finally:
            self._cut_short(running)

    def _start(self, job: Job, running: list[Process]) -> None:
        settings = [f"{name}={value}" for name, value in job.environment.items()]
        self.log.write(f"[{job.label}] $ {shlex.join([*settings, *map(str, job.command)])}")
        try:
            running.append(Process(job, self.log))
        except OSError as error:
            job.status = EXIT_CANNOT_START
            job.lines.append(f"FAILED: cannot start {job.command[0]}: {error.strerror}")
            self.log.write(f"[{job.label}] {job.lines[-1]}")

    def _cut_short(self, running: list[Process]) -> None:
        """A process that is stuck in the driver may outlive SIGKILL, so none is waited for."""
        for process in running:
            process.send(signal.SIGTERM)
        patience = time.monotonic() + GRACE_SECONDS
        while [each for each in running if not each.has_ended()] and time.monotonic() < patience:
            time.sleep(POLL_SECONDS)
        for process in running:
            process.send(signal.SIGKILL)
            process.close(f"cut short: {self.stop_reason()}")
