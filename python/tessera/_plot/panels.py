"""Sorts cases into panels. Only cases that differ in nothing but one size are joined by a line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from .report import Case

FEWEST_POINTS = 4
FEWEST_ROWS, MOST_ROWS = 4, 16
VARIOUS = "various routines"


@dataclass(frozen=True)
class Curves:
    """Cases that the title spells, with each of these values for its n."""

    title: str
    cases: list[Case]
    sizes: list[int]


@dataclass(frozen=True)
class Rows:
    """Cases that lie on no curve, each under its own label."""

    title: str
    cases: list[Case]
    labels: list[str]


def patterns(case: Case) -> Iterator[tuple[str, int]]:
    """Each way to write n for some equal sizes: `8 8` is `n n`, `n 8` or `8 n`, with n = 8."""
    for n in sorted(set(case.sizes) - {0}):
        places = [i for i, size in enumerate(case.sizes) if size == n]
        for count in range(len(places), 0, -1):
            for chosen in combinations(places, count):
                sizes = ["n" if i in chosen else str(size) for i, size in enumerate(case.sizes)]
                yield " ".join([case.routine, *case.options, *sizes, *case.placement]), n


def find_curves(cases: list[Case]) -> list[Curves]:
    """The longest are taken first, and a shorter one only if it adds a case."""
    candidates: dict[str, dict[Case, int]] = defaultdict(dict)
    for case in cases:
        for title, n in patterns(case):
            candidates[title][case] = n
    curves = []
    drawn: set[Case] = set()
    for title, sizes in sorted(candidates.items(), key=lambda item: -len(item[1])):
        if len(set(sizes.values())) >= FEWEST_POINTS and not drawn.issuperset(sizes):
            members = sorted(sizes, key=sizes.__getitem__)
            curves.append(Curves(title, members, sorted(sizes.values())))
            drawn.update(members)
    return curves


def operation(case: Case) -> str:
    """The routine without its type, in levels 2 and 3; hemv and hemm go with symv and symm."""
    typed = re.fullmatch(r"[sdcz]((?:ge|gb|sy|sb|sp|he|hb|hp|tr|tb|tp).+)", case.routine)
    return re.sub(r"^(?:sy|he)(m[vm].*)", r"sy\1, he\1", typed[1]) if typed else case.routine


def make_rows(cases: list[Case]) -> Iterator[Rows]:
    kinds: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in cases:
        kinds[operation(case), case.unit].append(case)
    groups: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for (title, unit), members in kinds.items():
        groups[title if len(members) >= FEWEST_ROWS else VARIOUS, unit] += members

    for (title, _), members in sorted(groups.items(), key=lambda item: item[0][0] == VARIOUS):
        parts = -(-len(members) // MOST_ROWS)
        for i in range(parts):
            part = members[i * len(members) // parts : (i + 1) * len(members) // parts]
            labels = [str(case).removeprefix(f"{title} ") for case in part]
            yield Rows(f"{title} ({i + 1} of {parts})" if parts > 1 else title, part, labels)


def arrange(cases: list[Case]) -> list[Curves | Rows]:
    curves = find_curves(cases)
    drawn = {case for panel in curves for case in panel.cases}
    place = {case: i for i, case in enumerate(cases)}
    curves.sort(key=lambda panel: min(place[case] for case in panel.cases))
    return [*curves, *make_rows([case for case in cases if case not in drawn])]
