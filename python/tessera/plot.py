"""Plots the output of `tessera bench --json`: the speed of Tessera, each peer and the limit."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING or __package__:
    from ._plot.panels import Curves, Rows, arrange
    from ._plot.report import Refusal, Report, printable, read_report
else:  # run as a file, from a checkout
    from _plot.panels import Curves, Rows, arrange
    from _plot.report import Refusal, Report, printable, read_report

__all__ = ["main"]

KINDS = "png", "svg", "pdf"
MOST_MIB, MOST_PANELS = 4, 80  # a sweep of 500 cases needs up to about 70
OLDEST_MATPLOTLIB = 3, 6


def load_drawing() -> Callable[[Report, list[Curves | Rows], str], bytes]:
    try:
        import matplotlib

        if getattr(matplotlib, "__version_info__", ())[:2] < OLDEST_MATPLOTLIB:
            raise ImportError(f"this is version {matplotlib.__version__}")
        if TYPE_CHECKING or __package__:
            from ._plot.drawing import draw
        else:
            from _plot.drawing import draw
    except ImportError as error:
        raise Refusal(f"needs matplotlib 3.6 or later (pip install matplotlib): {error}") from None
    return draw


def read_input(name: str, output: Path) -> tuple[Report, list[Curves | Rows]]:
    shown = "standard input" if name == "-" else name
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            if os.path.exists(output) and os.path.samestat(os.fstat(file.fileno()), output.stat()):
                raise Refusal("it is also the output")
            data = file.read((MOST_MIB << 20) + 1)
        if len(data) > MOST_MIB << 20:
            raise Refusal(f"it is larger than {MOST_MIB} MiB")
        report = read_report(data)
        panels = arrange(report.cases)
        if len(panels) > MOST_PANELS:
            raise Refusal(f"its cases need {len(panels)} panels, and {MOST_PANELS} is the most")
    except OSError as error:
        raise Refusal(f"cannot read {shown}: {error.strerror}") from None
    except Refusal as refusal:
        raise Refusal(f"{shown}: {refusal}") from None
    return report, panels


def write_output(output: Path, picture: bytes) -> None:
    """An older picture stays whole until the new one is."""
    target = Path(os.path.realpath(output))
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"cannot write {output}: it is not a writable file")
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, "picture")
            draft.write_bytes(picture)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise Refusal(f"cannot write {output}: {error.strerror}") from None


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="tessera-plot", description=__doc__)
    parser.add_argument("input", help="the JSON file, or - for standard input")
    parser.add_argument("output", type=Path, help="the picture: a .png, .svg or .pdf file")
    options = parser.parse_args(arguments)
    try:
        kind = options.output.suffix[1:].lower()
        if kind not in KINDS:
            raise Refusal(f"{options.output}: the output's name must end in .png, .svg or .pdf")
        report, panels = read_input(options.input, options.output)
        write_output(options.output, load_drawing()(report, panels, kind))
    except Refusal as refusal:
        print(f"{parser.prog}: {printable(str(refusal))}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
