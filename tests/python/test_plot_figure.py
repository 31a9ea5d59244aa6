"""What tessera-plot draws, read back from matplotlib's figure."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from bench_runs import case, run, timing
from tessera._plot.drawing import compose, draw
from tessera._plot.panels import Curves, arrange
from tessera._plot.report import LIMIT, read_report


def read(run):
    report = read_report(json.dumps(run).encode())
    return report, arrange(report.cases)


def legend(figure):
    return [text.get_text().strip() for text in figure.legends[0].get_texts()]


def lines(axes):
    return {line.get_label(): line for line in axes.lines}


def panels(*cases):
    return {
        panel.title: panel.sizes if isinstance(panel, Curves) else panel.labels
        for panel in read(run(*map(case, cases)))[1]
    }


def test_curves_have_each_speed_at_its_size():
    figure = compose(*read(run(
        case("ssymv L 1000", tessera=4e-6, peers=["wrong"]),
        case("ssymv L 10"),
        case("ssymv L 5000", flops=16000, limit_seconds=None),
        case("ssymv L 100", peers=[8e-6]),
    )))  # fmt: skip
    [axes] = figure.axes
    expected = {
        "Tessera": [8, 8, 2, 16],
        "OpenBLAS": [4, 1, np.nan, 8],
        LIMIT: [16, 16, 16, np.nan],
    }
    assert legend(figure) == list(lines(axes)) == list(expected)
    for name, line in lines(axes).items():
        assert list(line.get_xdata()) == [10, 100, 1000, 5000]
        np.testing.assert_allclose(line.get_ydata(), expected[name])
    assert (axes.get_xscale(), axes.get_yscale(), axes.get_ylabel()) == ("log", "linear", "Gflop/s")
    assert axes.get_ylim()[0] == 0 and axes.get_ylim()[1] > 16
    caption, notes = (text.get_text() for text in figure.texts)
    assert caption == "Tessera 1.2.3 on Example® CPU (avx2), 2 threads"
    assert "No time for OpenBLAS in 1 case (wrong)." in notes.replace("\n", " ")


def test_a_move_is_in_bytes_beside_its_baseline():
    memcpy = {"kind": "memcpy"} | timing(3e-6)
    move = case("copy - 8 8", peers=[], operands=["f16:NZ", "f16"], flops=0, baseline=memcpy)
    figure = compose(*read(run(move)))
    [axes] = figure.axes
    speeds = {name: line.get_xdata()[0] for name, line in lines(axes).items()}
    assert speeds == pytest.approx({"Tessera": 3, "baseline: memcpy": 1, LIMIT: 6})
    assert axes.get_xlabel() == "GB/s read (log scale)"
    assert [label.get_text() for label in axes.get_yticklabels()] == ["copy f16:NZ f16 8 8"]


def test_a_gpu_without_peers_or_limit():
    lone = case("ssymv L 8", peers=[], limit_seconds=None, bound="peak", later_field=1)
    figure = compose(*read(run(lone, paths=[], gpu={"number": 0, "name": "Example GPU"})))
    assert figure.texts[0].get_text() == "Tessera 1.2.3 on Example GPU"
    assert legend(figure) == ["Tessera"]


def test_only_like_cases_are_joined():
    sizes = [2, 4, 8, 16]
    assert panels(
        *(f"dgemm NN {n} {n} {n}" for n in sizes),
        *(f"dgemm NN {n} 8 {n}" for n in [*sizes, 32] if n != 8),
        *(f"stbmv LNN 100 {k}" for k in [0, *sizes]),
        *["ssymv L 2", "ssymv U 4", "dsymv L 8", "zhemv L 16"],
        "drotg -",
    ) == {
        "dgemm NN n 8 n": [*sizes, 32],
        "stbmv LNN 100 n": sizes,
        "dgemm NN n n n": sizes,
        "symv, hemv": ["ssymv L 2", "ssymv U 4", "dsymv L 8", "zhemv L 16"],
        "various routines": ["stbmv LNN 100 0", "drotg"],
    }


def test_cases_of_different_placement_are_not_joined():
    sizes = [2, 4, 8, 16]
    wide = [case(f"ssymv L {n}", placement={"lda": 64, "incx": -2}) for n in sizes]
    mixed = [case("dsymv L 2"), *(case(f"dsymv L {n}", placement={"offa": n % 3}) for n in sizes)]
    curve, rows = read(run(*wide, case("ssymv L 32"), *mixed))[1]
    assert (curve.title, curve.sizes) == ("ssymv L n lda=64 incx=-2", sizes)
    assert rows.labels[:3] == ["ssymv L 32", "dsymv L 2", "dsymv L 2 offa=2"]


def test_many_rows_are_split_and_none_is_lost():
    cases = [f"dger - {n} {n + 1}" for n in range(1, 34)]
    parts = panels(*cases)
    assert list(parts) == ["ger (1 of 3)", "ger (2 of 3)", "ger (3 of 3)"]
    assert sum(parts.values(), []) == [line.replace(" -", "") for line in cases]


def test_every_peer_has_its_own_name_and_look():
    files = "libblis.so.4 libmkl_rt.so.2 libcublas.so.12 libopenblas.so libopenblas.so".split()
    paths = [f"/lib/{file}" for file in files] + [f"/lib/{c}/libblas.so.3" for c in "abc"]
    figure = compose(*read(run(case("ssymv L 8", peers=[1e-6] * 8), paths=paths)))
    assert legend(figure)[1:-1] == [
        *["BLIS", "MKL", "cuBLAS", "OpenBLAS (peer 4)", "OpenBLAS (peer 5)"],
        *["a/libblas.so.3", "b/libblas.so.3", "c/libblas.so.3"],
    ]
    assert len({(line.get_color(), line.get_marker()) for line in figure.axes[0].lines}) == 10


def test_names_stay_text():
    name = r"$\frac{$ <b>&amp;"
    odd = run(case("ssymv L 8", routine=name), paths=[f"/_hidden/{name}\x01"], cpu=name)
    texts = set(ElementTree.fromstring(draw(*read(odd), "svg")).itertext())
    assert {f"{name} L 8", f" _hidden/{name}\ufffd"} <= texts
    assert f"Tessera 1.2.3 on {name} (avx2), 2 threads" in texts
