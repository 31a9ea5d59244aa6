"""tessera-plot as a command: its inputs, outputs and refusals."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from bench_runs import case, run
from PIL import Image
from tessera import plot

SCRIPT = Path(__file__).parents[2] / "python/tessera/plot.py"
GOOD = json.dumps(run(case("ssymv L 8")), indent=2, ensure_ascii=False) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run.json").write_bytes(GOOD.encode())
    Path("old.png").write_bytes(b"an older picture")


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refused(capsys):
    def check(message, *arguments):
        before = snapshot()
        assert plot.main(list(arguments)) == 2
        out, err = capsys.readouterr()
        assert not out and err.startswith("tessera-plot: ") and err.count("\n") == 1
        assert message in err
        assert snapshot() == before

    return check


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, **options)


def test_the_name_chooses_the_kind():
    Path("old.png").chmod(0o640)
    Path("link.png").symlink_to("old.png")
    for name in "link.png", "a 'b'.PDF":
        assert plot.main(["run.json", name]) == 0
    with Image.open("old.png") as picture:
        assert picture.format == "PNG"
        assert picture.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert Path("old.png").stat().st_mode & 0o777 == 0o640
    assert Path("a 'b'.PDF").read_bytes().startswith(b"%PDF-")
    assert sorted(os.listdir()) == ["a 'b'.PDF", "link.png", "old.png", "run.json"]


def test_any_way_of_saving_gives_the_same_picture():
    assert plot.main(["run.json", "clean.svg"]) == 0
    for encoding in "utf-8-sig", "utf-16", "utf-16-be":
        Path("saved.json").write_bytes(GOOD.replace("\n", "\r\n").strip().encode(encoding))
        assert plot.main(["saved.json", "saved.svg"]) == 0
        assert Path("saved.svg").read_bytes() == Path("clean.svg").read_bytes()


@pytest.mark.parametrize("program", [["-m", "tessera.plot"], [SCRIPT]], ids=["module", "file"])
def test_a_real_run_from_standard_input(program):
    if "TESSERA" not in os.environ:
        pytest.skip("TESSERA does not name the tessera command")
    cases = [f"ssymv L {n}" for n in (8, 16, 32, 64)]
    cases += ["dtrmv_into LNN 9", "copy f16 f16 32 32", "sgemm_batched NNB 4 4 4 10"]
    bench = [os.environ["TESSERA"], *"bench - --json --threads 1 --seconds 1e-6".split()]
    results = subprocess.check_output(bench, input="\n".join(cases).encode())
    done = python(*program, "-", "run.svg", input=results)
    assert done.returncode == 0, done.stderr
    texts = {text.strip() for text in ElementTree.parse("run.svg").getroot().itertext()}
    assert {"ssymv L n", *cases[4:], "Tessera", "baseline: memcpy", "the machine's limit"} <= texts
    assert any(json.loads(results)["cpu"] in text and text.endswith("1 thread") for text in texts)


BAD_INPUTS = [
    ("it is empty", b"\n"),
    ("not the whole output of `tessera bench --json`", b"Tessera 0.1.0, avx2, 1 thread\n"),
    ("not the whole output", GOOD.encode()[:-20]),
    ("not the whole output", b"\x89PNG\r\n"),
    ("not the whole output", b"[" * 100_000),
    ("larger than 4 MiB", b" " * 2**22 + GOOD.encode()),
    ('it has no "format"', [1, 2]),
    ("its format is 2, and this version reads only 1", {"format": 2}),
    ('"peers" is missing', {"format": 1}),
    ("it has no cases", run()),
    ('"threads" cannot be "two"', run(case("ssymv L 8"), threads="two")),
    ('case 1: "sizes" is missing', run(None)),
    ('case 1: "sizes" cannot be [-8]', run(case("ssymv L -8"))),
    ('case 1: "placement" cannot be {"lda": "8"}', run(case("ssymv L 8", placement={"lda": "8"}))),
    ('"seconds" cannot be 0', run(case("ssymv L 8", tessera=0))),
    ('"seconds" cannot be nan', run(case("ssymv L 8", peers=[float("nan")]))),
    ('"flops" cannot be -1', run(case("ssymv L 8", flops=-1))),
    ("timings of 2 peers, but the run has 1", run(case("ssymv L 8", peers=[1, 1]))),
    ('2, sdot 9: Tessera\'s status is "wrong"', run(case("sdot - 8"), case("sdot - 9", "wrong"))),
    ('Tessera\'s status is "failed"', run(case("ssymv L 8", "failed"))),
    ("need 81 panels, and 80", run(*(case(f"dger - {n} {n + 1}") for n in range(1, 1282)))),
]


@pytest.mark.parametrize("message, content", BAD_INPUTS, ids=[row[0] for row in BAD_INPUTS])
def test_bad_input(refused, message, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    Path("bad.json").write_bytes(data)
    refused(message, "bad.json", "old.png")


def test_bad_names(refused):
    Path("folder.svg").mkdir()
    os.link("run.json", "same.svg")
    refused("cannot read ab sent: No such file", "ab\nsent", "new.png")
    refused("cannot read folder.svg: Is a directory", "folder.svg", "new.png")
    refused("run.json: the output's name must end in .png, .svg or .pdf", "old.png", "run.json")
    refused("cannot write absent/new.svg: No such file", "run.json", "absent/new.svg")
    refused("cannot write folder.svg: it is not a writable file", "run.json", "folder.svg")
    refused("run.json: it is also the output", "run.json", "same.svg")
    with open("same.svg") as file:
        done = python(SCRIPT, "-", "same.svg", stdin=file)
    assert done.stderr == b"tessera-plot: standard input: it is also the output\n"
    assert Path("same.svg").read_bytes() == GOOD.encode()


def test_a_failed_write_keeps_the_old_picture(refused):
    plot.load_drawing()  # which may write matplotlib's list of fonts
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        refused("cannot write old.png: File too large", "run.json", "old.png")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("module", [None, SimpleNamespace(__version__="3.3.4")], ids=["no", "old"])
def test_without_a_usable_matplotlib(refused, monkeypatch, module):
    monkeypatch.setitem(sys.modules, "matplotlib", module)
    refused("needs matplotlib 3.6 or later (pip install matplotlib)", "run.json", "old.png")
