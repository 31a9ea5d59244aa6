"""The summary, which stays under 4 KB whatever the stages have printed."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from stage import Outcome, Verdict

# Ten headlines, the title and the last line fit in the whole, so only notes are ever left out.
MOST_BYTES = 3900
HEADLINE_BYTES = 220
# A command that repeats a case takes up to about 350.
NOTE_BYTES = 400


def shorten(line: str, most: int) -> str:
    """Also makes it printable ASCII, in which a character is a byte."""
    plain = re.sub(r"[^ -~]", "?", line)
    return plain if len(plain) <= most else plain[: most - 3] + "..."


def describe(name: str, outcome: Outcome) -> list[str]:
    """A stage's headline, and then its notes."""
    seconds = "" if outcome.seconds is None else f"{outcome.seconds:.0f} s"
    headline = f"{name:<14}{outcome.verdict.value:<10}{seconds:>6}  {outcome.headline}".rstrip()
    notes = [shorten(f"    {note}", NOTE_BYTES) for note in outcome.notes]
    return [shorten(headline, HEADLINE_BYTES), *notes]


def size_of(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def summarize(outcomes: dict[str, Outcome], logs: Path) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes.values())
    tally = ", ".join(f"{counts[each]} {each.value}" for each in Verdict if counts[each])
    title = shorten(f"==== summary; the logs in {logs} have the rest", NOTE_BYTES)
    last_line = f"gpu-check: {tally}"

    # The stage that takes the most room gives up its last note, until all fits.
    blocks = [describe(name, outcome) for name, outcome in outcomes.items()]
    while size_of([title, last_line]) + sum(map(size_of, blocks)) > MOST_BYTES:
        max(blocks, key=lambda block: size_of(block[1:])).pop()
    return "\n".join([title, *(line for block in blocks for line in block), last_line, ""])
