"""Draws panels with matplotlib."""

from __future__ import annotations

import io
import math
import textwrap
from collections import Counter
from itertools import accumulate
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from PIL import Image

from .panels import Curves, Rows
from .report import LIMIT, TESSERA, Report

Styles = dict[str, dict[str, Any]]

INK, GREY, FAINT = "#1f2328", "#656d76", "#e6e8eb"
# Okabe and Ito's colours, which the colour-blind can tell apart, and two of Paul Tol's.
OUR_COLOUR = "#0072b2"
COLOURS = ["#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#332288", "#999933", INK]
MARKERS = "s^Dv<>P"

# The white background is opaque, so that the picture reads on a dark page too.
SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": GREY,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "tessera",
}


def choose_styles(report: Report, has_rows: bool) -> Styles:
    """In the legend's order. A peer keeps its colour even if one before it has no times."""
    timed = dict.fromkeys(name for case in report.cases for name in case.speeds)
    rivals = [
        name for name in dict.fromkeys([*report.peers, *timed]) if name not in (TESSERA, LIMIT)
    ]
    styles: Styles = {TESSERA: dict(color=OUR_COLOUR, marker="o", ms=5, lw=2.4, zorder=4)}
    for i, name in enumerate(rivals):
        colour, marker = COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)]
        styles[name] = dict(color=colour, marker=marker, ms=4, lw=1.3, zorder=3)
    styles[LIMIT] = dict(color=GREY, marker="|" * has_rows, ms=7, ls=(0, (4, 2)), lw=1.1, zorder=2)
    return {name: style for name, style in styles.items() if name in timed}


def speeds_of(name: str, panel: Curves | Rows) -> list[float]:
    """A NaN leaves a gap."""
    return [case.speeds.get(name, math.nan) for case in panel.cases]


def spell_tick(value: float, _: int | None) -> str:
    for factor, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value >= factor:
            return f"{value / factor:g}{suffix}"
    return f"{value:g}"


def make_x_logarithmic(axes: Axes, label: str, values: list[float]) -> None:
    """Spans a factor of 10 at least, so that small differences do not look large."""
    span = max(values) / min(values)
    margin = max(span**0.04, math.sqrt(10 / span))
    axes.set(xscale="log", xlim=(min(values) / margin, max(values) * margin))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if span < 150 else (1,), numticks=9))
    axes.xaxis.set_major_formatter(FuncFormatter(spell_tick))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(f"{label} (log scale)")


def draw_curves(axes: Axes, panel: Curves, styles: Styles) -> None:
    for name, style in styles.items():
        axes.plot(panel.sizes, speeds_of(name, panel), label=name, clip_on=False, **style)
    make_x_logarithmic(axes, "n", [*panel.sizes])
    if panel.sizes[-1] < 5 * panel.sizes[0]:
        axes.set_xticks([panel.sizes[0], panel.sizes[-1]])
    axes.set_ylim(0, 1.05 * max(max(case.speeds.values()) for case in panel.cases))
    axes.set_ylabel(panel.cases[0].unit)


def draw_rows(axes: Axes, panel: Rows, styles: Styles) -> None:
    rows = range(len(panel.cases))
    # Tessera's marker is the largest, so it goes beneath the others.
    for name, style in styles.items():
        [marks] = axes.plot(speeds_of(name, panel), rows, label=name, **style)
        marks.set(linestyle="", zorder=2)
    axes.lines[0].set_markersize(7)
    speeds = [speed for case in panel.cases for speed in case.speeds.values()]
    make_x_logarithmic(axes, panel.cases[0].unit, speeds)
    axes.set_yticks(rows, panel.labels, fontsize=8, color=INK)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(rows) - 0.4, -0.6)


def write_notes(report: Report, styles: Styles) -> str:
    notes = ["A case is named by its routine, its options and its sizes."]
    if LIMIT in styles:
        notes.append("The limit is what the measured bandwidth and peak rate allow.")
    absences = Counter(absence for case in report.cases for absence in case.absences.items())
    for (name, status), count in absences.items():
        notes.append(f"No time for {name} in {count} case{'s' * (count > 1)} ({status}).")
    return " ".join(notes)


def compose(report: Report, panels: list[Curves | Rows]) -> Figure:
    labels = [label for panel in panels if isinstance(panel, Rows) for label in panel.labels]
    styles = choose_styles(report, has_rows=bool(labels))
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    # Lengths are in inches, and those of text allow for average letters.
    panel_width = 3.7 + 0.055 * max(map(len, labels), default=0)
    width = max(columns * panel_width, 7, 0.11 * len(report.caption))
    entries = sorted((0.65 + 0.07 * len(name) for name in styles), reverse=True)
    across = max(1, sum(total < width for total in accumulate(entries)))
    notes = textwrap.wrap(write_notes(report, styles), int(14 * width))
    head, foot = 0.45 + 0.25 * math.ceil(len(styles) / across), 0.1 + 0.16 * len(notes)
    height = head + rows * (3.1 if labels else 2.7) + foot

    figure = Figure(figsize=(width, height))
    body = (0.05 / width, foot / height, 1 - 0.15 / width, 1 - (head + foot) / height)
    figure.set_layout_engine("constrained", rect=body, h_pad=0.08, w_pad=0.08)
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place, title=textwrap.fill(panel.title, 36))
        if isinstance(panel, Curves):
            draw_curves(axes, panel, styles)
        else:
            draw_rows(axes, panel, styles)

    left = 0.15 / width
    figure.text(left, 1 - 0.15 / height, report.caption, va="top", size=12, weight="bold")
    figure.text(left, 0.1 / height, "\n".join(notes), va="bottom", size=8, color=GREY)
    handles = [Line2D([], [], **style) for style in styles.values()]
    # The space keeps a name that starts with an underscore from being left out.
    names = [f" {name}" for name in styles]
    corner = (left, 1 - 0.45 / height)
    legend: dict[str, Any] = dict(frameon=False, borderaxespad=0, borderpad=0, handletextpad=0.3)
    figure.legend(handles, names, loc="upper left", bbox_to_anchor=corner, ncols=across, **legend)
    return figure


def draw(report: Report, panels: list[Curves | Rows], kind: str) -> bytes:
    """Returns a png, svg or pdf file. It holds no date, so one run always gives the same bytes."""
    picture = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with matplotlib.style.context(["default", SETTINGS]):
        compose(report, panels).savefig(picture, format=kind, metadata=undated)
    if kind == "png":  # a palette takes a third of the room
        pixels = Image.open(picture).convert("RGB").quantize()
        picture = io.BytesIO()
        pixels.save(picture, "png")
    return picture.getvalue()
