"""A linear layer of distilgpt2 with its weights in bf16, MXFP8 and MXFP4, beside NumPy's f32.

The weights stay narrow in memory, and tessera.matmul decodes them as it reads them. The inputs are
random. distilgpt2 is Hugging Face's distillation of OpenAI's GPT-2, under the Apache 2.0 licence:
https://huggingface.co/distilbert/distilgpt2
"""

from __future__ import annotations

import argparse
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import huggingface_hub as hub
import numpy as np
import tessera
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

Array = NDArray[np.float32]

MODEL, FILE = "distilbert/distilgpt2", "model.safetensors"
SKIPPED = 77  # the exit status


def download() -> Path:
    cached = hub.try_to_load_from_cache(MODEL, FILE)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # This asks once, where the download would go on trying.
        url = hub.hf_hub_url(MODEL, FILE)
        hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hub.hf_hub_download(MODEL, FILE))
    except Exception as error:  # its type depends on the HTTP client that the hub's version uses
        reason = " ".join(str(error).split()) or type(error).__name__
        print(f"Skipped: cannot download {MODEL}; --model names a local copy. {reason}")
        sys.exit(SKIPPED)


def load(file: Path, layer: str) -> tuple[Array, Array]:
    """Returns w and b for y = x w + b."""
    with safe_open(file, framework="numpy") as model:
        # Some of GPT-2's files have the prefix, and some do not.
        keys = {key.removeprefix("transformer."): key for key in model.keys()}
        if f"{layer}.weight" not in keys:
            raise ValueError("it has no such layer")
        w = model.get_tensor(keys[f"{layer}.weight"])
        if layer == "wte":  # the output layer is the transpose of the token embeddings
            w = w.T
        bias = keys.get(f"{layer}.bias")
        b = model.get_tensor(bias) if bias else np.zeros(w.shape[-1:])
    if w.ndim != 2 or not w.size or b.shape != w.shape[1:]:
        raise ValueError(f"a weight of shape {w.shape} and a bias of {b.shape} are no linear layer")
    return np.ascontiguousarray(w, np.float32), b.astype(np.float32)


def best_seconds(call: Callable[[], object]) -> float:
    time.sleep(0.2)  # until the other library's idle threads have stopped spinning
    return min(timeit.repeat(call, number=1, repeat=20))


def compare(w: Array, b: Array, rows: int) -> None:
    x = np.random.default_rng(1).standard_normal((rows, len(w)), dtype=np.float32)
    product = x.astype(np.float64) @ w

    layers: dict[str, tuple[int, Callable[[], object]]] = {}
    layers["NumPy f32"] = w.nbytes, lambda: x @ w + b
    for name, tile in {
        "bf16": tessera.pack(w, "bf16"),
        "MXFP8": tessera.quantize(w, "mxfp8"),
        "MXFP4": tessera.quantize(w, "mxfp4"),
    }.items():
        layers[name] = tile.nbytes, partial(tessera.matmul, x, tile, bias=b)

    print(f"{'weights':10}{'bytes':>13}{'bits each':>11}{'error':>10}{'ms':>9}{'speed-up':>10}")
    times = {name: best_seconds(call) for name, (_, call) in layers.items()}
    for name, (size, call) in layers.items():
        error = np.linalg.norm(np.asarray(call()) - (product + b)) / np.linalg.norm(product)
        print(
            f"{name:10}{size:13,}{8 * size / w.size:11.2f}{error:10.1e}"
            f"{1e3 * times[name]:9.3f}{times['NumPy f32'] / times[name]:10.2f}"
        )
    print("\nThe error is that of x w + b, as a share of the norm of x w.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help=f"a local {FILE}, or its folder")
    parser.add_argument(
        "--layer", default="wte", help="such as h.0.mlp.c_fc (default: wte, the output layer)"
    )
    parser.add_argument("--rows", type=int, default=1, help="tokens at a time (default: 1)")
    options = parser.parse_args()
    if options.rows < 1:
        parser.error("--rows must be at least 1")

    file = options.model or download()
    if file.is_dir():
        file /= FILE
    try:
        w, b = load(file, options.layer)
    except (OSError, SafetensorError, TypeError, ValueError) as error:
        sys.exit(f"Cannot read {options.layer} from {file}: {error}")
    source = options.model or MODEL
    print(f"{options.layer} of {source}: x is {options.rows} by {len(w)}, w {len(w)} by {len(b)}\n")
    compare(w, b, options.rows)


if __name__ == "__main__":
    main()
