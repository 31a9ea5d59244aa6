"""Reads what `tessera bench --json` wrote."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

FORMAT = 1
TESSERA, LIMIT = "Tessera", "the machine's limit"
LIBRARIES = {"libopenblas": "OpenBLAS", "libblis": "BLIS", "libmkl": "MKL", "libcublas": "cuBLAS"}
BASELINES = {
    "copy": "a copy, then in place",
    "stream": "a loop that only streams",
    "usual": "gemm's usual mode",
    "sgemm": "Tessera's sgemm",
    "stand-in": "a stand-in type in Python",
}
MOST_SIZES, MOST_FIELDS, LONGEST_TEXT = 8, 8, 100


class Refusal(Exception):
    """Its message is one line for the user."""


@dataclass(frozen=True, eq=False)
class Case:
    routine: str
    options: tuple[str, ...]  # the letters, and the operands of a tile call
    sizes: tuple[int, ...]
    placement: tuple[str, ...]  # fields such as lda=64
    unit: str
    speeds: dict[str, float]  # by contender, for those that have a time
    absences: dict[str, str]  # the status of each of the others

    def __str__(self) -> str:
        return " ".join([self.routine, *self.options, *map(str, self.sizes), *self.placement])


@dataclass(frozen=True)
class Report:
    caption: str
    peers: list[str]
    cases: list[Case]


def field(parent: Any, name: str, *kinds: type) -> Any:
    if not isinstance(parent, dict) or name not in parent:
        raise Refusal(f'"{name}" is missing')
    if type(parent[name]) not in kinds:
        raise Refusal(f'"{name}" cannot be {json.dumps(parent[name])[:40]}')
    return parent[name]


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def shortened(text: str) -> str:
    """Keeps the end, which tells one path from another."""
    return printable(text if len(text) <= LONGEST_TEXT else "…" + text[1 - LONGEST_TEXT :])


def text(parent: Any, name: str) -> str:
    return shortened(field(parent, name, str))


def positive(parent: Any, name: str) -> float:
    number = field(parent, name, int, float)
    if not 1e-30 < number < 1e30:
        raise Refusal(f'"{name}" cannot be {str(number)[:40]}')
    return float(number)


def name_peers(peers: list[Any]) -> list[str]:
    """By maker, or else by folder and file. Two that would look alike get their numbers too."""
    names = []
    for peer in peers:
        path = PurePosixPath(field(peer, "path", str))
        maker = re.match("|".join(LIBRARIES), path.name)
        names.append(LIBRARIES[maker[0]] if maker else shortened(f"{path.parent.name}/{path.name}"))
    uses = Counter(names)
    return [f"{n} (peer {i})" if uses[n] > 1 else n for i, n in enumerate(names, 1)]


def read_timings(case: Any, peers: list[str]) -> dict[str, Any]:
    of_peers = field(case, "peers", list)
    if of_peers and len(of_peers) != len(peers):
        raise Refusal(f"it has timings of {len(of_peers)} peers, but the run has {len(peers)}")
    timings = {TESSERA: field(case, "tessera", dict)}
    timings.update((peers[i], timing) for i, timing in enumerate(of_peers))
    if baseline := field(case, "baseline", dict, type(None)):
        kind = text(baseline, "kind")
        timings[f"baseline: {BASELINES.get(kind, kind)}"] = baseline
    if field(case, "limit_seconds", int, float, type(None)) is not None:
        timings[LIMIT] = {"status": "ok", "seconds": positive(case, "limit_seconds")}
    return timings


def read_placement(case: Any) -> tuple[str, ...]:
    fields = field(case, "placement", dict) if "placement" in case else {}
    if len(fields) > MOST_FIELDS or not all(type(value) is int for value in fields.values()):
        raise Refusal(f'"placement" cannot be {json.dumps(fields)[:40]}')
    return tuple(shortened(f"{name}={value}") for name, value in fields.items())


def read_case(case: Any, peers: list[str]) -> Case:
    sizes = field(case, "sizes", list)
    if len(sizes) > MOST_SIZES or not all(type(n) is int and 0 <= n < 2**63 for n in sizes):
        raise Refusal(f'"sizes" cannot be {json.dumps(sizes)[:40]}')
    operands = field(case, "operands", list) if "operands" in case else []
    words = [text(case, "letters"), *(shortened(str(operand)) for operand in operands)]

    computes = field(case, "flops", int, float) != 0
    work = positive(case, "flops" if computes else "bytes")
    speeds, absences = {}, {}
    for contender, timing in read_timings(case, peers).items():
        if text(timing, "status") == "ok":
            speeds[contender] = 1e-9 * work / positive(timing, "seconds")
        else:
            absences[contender] = text(timing, "status")
    options = tuple(word for word in words if word != "-")
    unit = "Gflop/s" if computes else "GB/s read"
    placement = read_placement(case)
    return Case(text(case, "routine"), options, tuple(sizes), placement, unit, speeds, absences)


def describe_machine(run: Any) -> str:
    version = f"Tessera {text(run, 'version')}"
    if "gpu" in run:
        return f"{version} on {text(run['gpu'], 'name')}"
    threads: int = field(run, "threads", int)
    caption = f"{version} on {text(run, 'cpu')} ({text(run, 'isa')}), {threads} thread"
    return caption + "s" * (threads != 1) + ", batch-invariant" * bool(run.get("batch_invariant"))


def parse(data: bytes) -> Any:
    if not data.strip():
        raise Refusal("it is empty")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"not the whole output of `tessera bench --json`: {error}") from None


def read_report(data: bytes) -> Report:
    run = parse(data)
    if not isinstance(run, dict) or "format" not in run:
        raise Refusal('not the output of `tessera bench --json`: it has no "format"')
    if field(run, "format", int) != FORMAT:
        raise Refusal(f"its format is {run['format']}, and this version reads only {FORMAT}")

    peers = name_peers(field(run, "peers", list))
    cases = []
    for number, entry in enumerate(field(run, "cases", list), 1):
        try:
            case = read_case(entry, peers)
        except Refusal as refusal:
            raise Refusal(f"case {number}: {refusal}") from None
        if TESSERA in case.absences:
            status = case.absences[TESSERA]
            raise Refusal(f'case {number}, {case}: Tessera\'s status is "{status}", not "ok"')
        cases.append(case)
    if not cases:
        raise Refusal("it has no cases")
    return Report(describe_machine(run), peers, cases)
