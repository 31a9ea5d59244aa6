"""Runs the Python examples, and checks the numbers that they print, but for the times."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

EXAMPLES = Path(__file__).parents[2] / "examples"
SKIPPED = 77


def example(name, *arguments, **options):
    command = [sys.executable, EXAMPLES / f"{name}.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_lanczos_finds_the_eigenvalues():
    done = example("lanczos", "--order=300", "--count=5")
    assert done.returncode == 0, done.stderr
    points = np.random.default_rng(1).random((300, 3))
    a = np.exp(-np.linalg.norm(points[:, None] - points, axis=2))
    printed = [float(word) for word in done.stdout.splitlines()[0].split(":")[1].split()]
    np.testing.assert_allclose(printed, np.linalg.eigvalsh(a)[::-1][:5], rtol=1e-10)

    rows = re.findall(r"^(?:eigsh|Lanczos) .* (\d+) +[\d.]+ +(\S+)$", done.stdout, re.MULTILINE)
    assert len(rows) == 4
    for products, difference in rows:
        assert 5 <= int(products) < 100 and float(difference) <= 2e-10


def read_table(done):
    """Returns the bytes and the errors, by format."""
    assert done.returncode == 0, done.stderr
    rows = re.findall(
        r"^(.+?) +([\d,]+) +[\d.]+ +(\S+) +[\d.]+ +[\d.]+$", done.stdout, re.MULTILINE
    )
    assert [name for name, _, _ in rows] == ["NumPy f32", "bf16", "MXFP8", "MXFP4"]
    return [int(size.replace(",", "")) for _, size, _ in rows], [float(e) for _, _, e in rows]


def check_sizes(sizes, k, n):
    """A block of 32 has one byte of scale, and a column's scales may be padded to 16."""
    assert sizes[:2] == [4 * k * n, 2 * k * n]
    scales = sizes[2] - k * n
    assert sizes[3] == k * n // 2 + scales
    assert k // 32 * n <= scales < (k // 32 + 16) * n


def through_blocks(w, dtype):
    """Rounds as OCP Microscaling does, in blocks of 32 down the columns."""
    blocks, largest = w.reshape(-1, 32, w.shape[1]), float(ml_dtypes.finfo(dtype).max)
    exponents = np.floor(np.log2(abs(blocks).max(axis=1, keepdims=True)))
    scales = 2.0 ** (exponents - np.floor(np.log2(largest)))
    codes = np.clip(blocks / scales, -largest, largest).astype(dtype)
    return (codes.astype(float) * scales).reshape(w.shape)


@pytest.fixture
def model(tmp_path):
    random = np.random.default_rng(2)
    w, b = random.standard_normal((64, 128), np.float32), random.standard_normal(128, np.float32)
    tensors = {"transformer.fc.weight": w, "transformer.fc.bias": b, "norm.weight": b}
    save_file(tensors | {"wte.weight": w.T.copy()}, tmp_path / "model.safetensors")
    return w


@pytest.mark.parametrize("layer, file", [("fc", ""), ("wte", "model.safetensors")])
def test_a_local_layer_has_the_errors_of_its_formats(model, tmp_path, layer, file):
    done = example("linear_layer", "--model", tmp_path / file, "--layer", layer, "--rows=3")
    sizes, errors = read_table(done)
    check_sizes(sizes, *model.shape)

    x = np.random.default_rng(1).standard_normal((3, 64), dtype=np.float32).astype(float)
    rounded = [
        model.astype(ml_dtypes.bfloat16).astype(float),
        through_blocks(model, ml_dtypes.float8_e4m3fn),
        through_blocks(model, ml_dtypes.float4_e2m1fn),
    ]
    expected = [np.linalg.norm(x @ (w - model)) / np.linalg.norm(x @ model) for w in rounded]
    assert errors[0] < 1e-6
    assert errors[1:] == pytest.approx(expected, rel=0.05)  # two digits are printed


@pytest.mark.parametrize(
    "file, layer, message",
    [
        ("absent", "fc", "No such file"),
        ("cut", "fc", "deserializing"),
        ("", "absent", "it has no such layer"),
        ("", "norm", "no linear layer"),
    ],
)
def test_a_bad_model_gets_one_line(model, tmp_path, file, layer, message):
    (tmp_path / "cut").write_bytes((tmp_path / "model.safetensors").read_bytes()[:-1])
    done = example("linear_layer", "--model", tmp_path / file, "--layer", layer)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_distilgpt2():
    done = example("linear_layer", "--layer=h.0.mlp.c_fc", "--rows=4")
    if done.returncode == SKIPPED:
        pytest.skip(done.stdout.strip())
    sizes, errors = read_table(done)
    check_sizes(sizes, 768, 3072)
    assert errors[0] < 1e-6
    # Rounding to p significant bits errs by at most 2^-p, and typically by 0.4 of that.
    for error, bits in (errors[1], 8), (errors[2], 4), (errors[3], 2):
        assert 0.2 * 2**-bits < error < 2**-bits


@pytest.mark.parametrize("hub", ["switched off", "refusing", "silent"])
def test_offline_it_skips(tmp_path, hub):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if hub == "silent":
            server.listen()
        environment = {k: v for k, v in os.environ.items() if not re.match("HF_|HUGGING", k)} | {
            "HF_HOME": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.getsockname()[1]}",
            "HF_HUB_OFFLINE": str(int(hub == "switched off")),
            "HF_HUB_ETAG_TIMEOUT": "1",
            "no_proxy": "127.0.0.1",
        }
        done = example("linear_layer", env=environment, timeout=120)
    # Each retry would leave a warning.
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (SKIPPED, "", 1)
    assert done.stdout.startswith("Skipped: cannot download distilbert/distilgpt2")
