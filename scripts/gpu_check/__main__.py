"""Builds Tessera, checks its results on this machine's GPU, and races it against cuBLAS.

Time on a GPU is scarce. So each stage has a time limit, a failure stops no other stage, all output
goes to the logs as it comes, and a short summary is printed last however the check ends.
"""

from __future__ import annotations

import signal
import sys
import time
import traceback

from building import BUILD
from jobs import Clock, Log, Runner
from options import Options, parse_options
from stage import EXIT_SKIPPED, Outcome, Stage, Verdict
from stages import STAGES
from summary import describe, summarize

EXIT_FAILED = 1
EXIT_SIGNALLED = 128


def reason_not_to_start(stage: Stage, clock: Clock, build: Outcome | None) -> Outcome | None:
    if clock.stop_reason():
        return Outcome(Verdict.NOT_RUN, clock.stop_reason())
    # An older program may lie where a failed build has put none, and must not be taken for it.
    if build is not None and stage.part in build.missing_parts:
        return build.missing_parts[stage.part]
    return None


def run_stage(stage: Stage, options: Options, clock: Clock) -> Outcome:
    started = time.monotonic()
    with Log(options.logs / stage.log) as log:
        log.write(f"==== {stage.name}, {time.strftime('%Y-%m-%d %H:%M:%S')}")
        try:
            outcome = stage.run(options, Runner(clock, options.limits[stage.name], log))
        except Exception as error:  # a fault of this script's must not cost the other stages
            log.write(traceback.format_exc())
            outcome = Outcome(Verdict.FAILED, f"the check itself has a fault: {error!r}")
        outcome.seconds = time.monotonic() - started
        log.write("\n".join(describe(stage.name, outcome)))
    return outcome


def exit_status(outcomes: dict[str, Outcome], clock: Clock) -> int:
    verdicts = {outcome.verdict for outcome in outcomes.values()}
    if clock.signal:
        return EXIT_SIGNALLED + clock.signal
    if not verdicts <= {Verdict.OK, Verdict.SKIPPED}:
        return EXIT_FAILED
    checks = [outcome for name, outcome in outcomes.items() if name != BUILD.name]
    if checks and all(outcome.verdict is Verdict.SKIPPED for outcome in checks):
        return EXIT_SKIPPED
    return 0


def main() -> int:
    stages = {stage.name: stage for stage in [BUILD, *STAGES]}
    options = parse_options({name: stage.seconds for name, stage in stages.items()})
    clock = Clock(options.seconds)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, clock.note_signal)

    outcomes = {name: Outcome(Verdict.NOT_RUN, "the check was killed") for name in options.limits}
    summary_file = options.logs / "summary.txt"
    build = None
    for name in options.limits:
        # If the check is killed outright, the file still tells how far it came.
        summary_file.write_text(summarize(outcomes, options.logs))
        stage = stages[name]
        outcome = reason_not_to_start(stage, clock, build)
        if outcome is None:
            print(f"{name}: started, see {options.logs / stage.log}", flush=True)
            outcome = run_stage(stage, options, clock)
            print(f"{name}: {outcome.verdict.value}", flush=True)
        if stage is BUILD:
            build = outcome
        outcomes[name] = outcome

    summary = summarize(outcomes, options.logs)
    summary_file.write_text(summary)
    print(summary, end="", flush=True)
    return exit_status(outcomes, clock)


if __name__ == "__main__":
    sys.exit(main())
