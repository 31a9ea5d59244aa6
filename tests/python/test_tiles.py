"""Tiles, against ml_dtypes and the layouts' formulas."""

import copy
import pickle

import ml_dtypes
import numpy as np
import pytest
import tessera
from reference import integers, rearranged
from tessera import Tile, matmul, pack, quantize

equal = np.testing.assert_array_equal
LAYOUTS = ["nd", "dn", "nz", "zn", "zz2"]
TYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e2m1": ml_dtypes.float4_e2m1fn,
}
W = integers(np.random.default_rng(0), (70, 37), np.float32)
WITHOUT_ML_DTYPES = """
import sys, pytest, tessera
sys.modules["ml_dtypes"] = None
tile = tessera.pack([[1, 2]], "bf16")
assert (tile @ [1, 1]).tolist() == [3]
with pytest.raises(TypeError, match="bfloat16 needs a recent ml_dtypes"):
    tile.unpack("bf16")
del sys.modules["ml_dtypes"]
assert tile.unpack("e2m1").dtype.name == "float4_e2m1fn"
"""


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", TYPES)
def test_pack_rounds_as_ml_dtypes_does(name, layout):
    rng = np.random.default_rng(1)
    a = rearranged(rng, rng.standard_normal((19, 70), np.float32))
    rounded = a.astype(TYPES[name])
    tile = pack(a, name, layout=layout)
    assert (tile.shape, tile.dtype, tile.layout, tile.scales) == ((19, 70), name, layout, None)
    equal(tile.unpack(), rounded.astype(np.float32))
    back = tile.unpack(TYPES[name])
    assert (back.dtype, back.tobytes()) == (rounded.dtype, rounded.tobytes())
    for same in pack(rearranged(rng, rounded), layout=layout), pack(pack(tile), layout=layout):
        assert (same.dtype, same.data.tobytes()) == (name, tile.data.tobytes())


def test_ml_dtypes_is_needed_only_for_its_arrays(python):
    python(WITHOUT_ML_DTYPES)


def test_the_buffer_follows_the_formula():
    tile = pack(W, np.int8)
    i, j = np.indices(W.shape)
    equal(tile.data.view(np.int8)[(j // 32 * tile.pitch + i) * 32 + j % 32], W)
    assert (tile.pitch, tile.nbytes, tile.data.ctypes.data % 64) == (80, 80 * 64, 0)


def test_other_types_and_saturation():
    assert pack([[1, 2]]).dtype == "f32"
    equal(pack([0.3, 9], "e1m2").unpack(float), [[0.25, 1.75]])
    equal(pack([3, 1e9], "hif8", saturate=True).unpack(), [[3, 32768]])
    equal(pack([1e3], "e4m3").unpack(), [[np.nan]])
    equal(pack([1e5]).unpack("f16", saturate=True), [[65504]])
    equal(np.asarray(pack(np.int32([2**24 + 1]))), [[2**24 + 1]])


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(
    "format, name", [("mxfp8", "e4m3"), ("mxfp8_e5m2", "e5m2"), ("mxfp4", "e2m1")]
)
@pytest.mark.parametrize("rule", ["floor", "ceil"])
def test_quantize_follows_the_standard(format, name, axis, rule):
    rng = np.random.default_rng(2)
    a = np.ldexp(rng.standard_normal((5, 64), np.float32), rng.integers(-9, 9, (5, 1)))
    blocks, largest = a.reshape(5, 2, 32), float(ml_dtypes.finfo(TYPES[name]).max)
    peak = abs(blocks).max(2, keepdims=True)
    floor = np.floor(np.log2(peak)) - np.floor(np.log2(largest))
    scales = 2 ** (floor if rule == "floor" else np.ceil(np.log2(peak / largest)))
    elements = np.clip(blocks / scales, -largest, largest).astype(TYPES[name]).astype(float)
    tile = quantize(a, format, axis=1, rule=rule) if axis else quantize(a.T, format, rule=rule).T
    equal(tile.scales.unpack(), scales[..., 0])
    equal(tile.unpack(), (elements * scales).reshape(5, 64))
    equal(tile[:3, :40].unpack(), tile.unpack()[:3, :40])
    equal(tile.extract((2, 9), 3, 30).unpack(), tile.unpack()[3:, 30:39])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("format", ["mxfp8", "mxfp4"])
def test_extract_decodes_only_the_blocks_of_its_part(format, axis, layout, monkeypatch):
    rng = np.random.default_rng(5)
    a = np.ldexp(rng.standard_normal((301, 203), np.float32), rng.integers(-9, 9, (301, 203)))
    tile = quantize(a, format, axis=axis, layout=layout)
    values, decoded, decode = tile.unpack(), [], tessera._core.tile_scale

    def counted(place, to, *rest):
        decoded.append(to[3] * to[4])
        decode(place, to, *rest)

    monkeypatch.setattr(tessera._core, "tile_scale", counted)
    corners = [(0, 0), (0, 31), (31, 0), (64, 96), (261, 163), *rng.integers(0, 163, (20, 2))]
    for row, col in corners:
        rows, cols = rng.integers(0, 41, 2)
        part = tile.extract((rows, cols), row, col)
        assert decoded.pop() <= 1.5 * (rows + 31 * (axis == 0)) * (cols + 31 * (axis == 1))
        assert (part.dtype, part.layout, part.scales) == ("f32", layout, None)
        equal(part.unpack(), values[row : row + rows, col : col + cols])
    equal(tile.extract((1, 1), 300, 202).unpack(), values[300:, 202:])
    assert tile.extract((0, 0), 301, 203).shape == (0, 0)


def test_nbytes_counts_the_scales():
    assert quantize(np.ones((64, 64)), "mxfp4").nbytes == 64 * 64 // 2 + 64 * 2 * 8


@pytest.mark.parametrize("format", ["bf16", "i8", "mxfp4"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, ml_dtypes.bfloat16, np.int64])
def test_products_from_both_sides(format, dtype):
    rng = np.random.default_rng(3)
    tile = quantize(W, format) if format == "mxfp4" else pack(W, format)
    for stack in [(), (1,), (5,), (0,), (2, 3), (2, 1, 4)] * 4:
        x = integers(rng, (*stack, 70), np.float32)
        result = rearranged(rng, x.astype(dtype)) @ tile
        assert (result.dtype, result.shape) == (np.float32, (*stack, 37))
        equal(result, x @ W)
        if len(stack) < 2:
            equal(tile.T @ rearranged(rng, x.T.astype(dtype)), W.T @ x.T)
    equal(tile.T @ tile, W.T @ W)
    equal([1] * 70 @ tile, W.sum(0))


def test_scales_along_the_other_axis_warn():
    with pytest.warns(RuntimeWarning, match="axis=1"):
        equal(quantize(W) @ W[0], W @ W[0])


def test_two_of_i8_are_exact():
    a = np.full((1, 9999), 127, np.int8)
    result = a @ pack(a.T)
    assert (result.dtype, result.item()) == (np.int32, 127 * 127 * 9999)
    assert matmul(a[:, :1], pack(a[:, :1]), alpha=0.5).item() == 127 * 127 / 2


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.float16, ">f4"])
def test_matmul_options(dtype):
    rng = np.random.default_rng(4)
    for stack in [(), (3,), (2, 3)] * 5:
        x, old = integers(rng, (*stack, 70), float), integers(rng, (*stack, 37), dtype)
        bias, out = rearranged(rng, integers(rng, (37,), dtype)), rearranged(rng, old)
        assert matmul(x, pack(W), alpha=2, beta=-1, bias=bias, relu=True, out=out) is out
        equal(out, np.maximum(2 * x @ W - old + bias, 0))


def test_out_may_be_a_tile_or_an_input():
    square = W[:37].copy()
    tile, expected = pack(square), square @ square + square[0]
    assert matmul(tile, tile, bias=square[0], out=tile) is tile
    equal(tile.unpack(), expected)
    equal(matmul(square, pack(square), bias=square[0], out=square), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_insert(layout):
    tile, expected = Tile.zeros((80, 40), "e2m1", layout=layout), np.zeros((80, 40))
    tile.insert(W, 3, 1)
    expected[3:73, 1:38] = W
    tile.insert(range(4), row=79, col=36)
    expected[79, 36:] = range(4)
    tile.insert(tile[:9, :9], 1, 2)
    expected[1:10, 2:11] = expected[:9, :9].copy()
    tile.insert(quantize(W[:2, :2]), 77)
    expected[77:79, :2] = W[:2, :2]
    equal(tile.unpack(), expected)
    equal(tile.extract((5, 6), 2, 3).unpack(), expected[2:7, 3:9])


def test_a_growing_cache():
    keys = Tile.zeros((100, 37), "e4m3")
    assert (W[0] @ keys[:0].T).shape == (0,)
    for n, key in enumerate(W):
        keys.insert(key, row=n)
        equal(W[0] @ keys[: n + 1].T, W[: n + 1] @ W[0])


def test_a_copy_has_its_own_memory():
    tile = quantize(W)
    assert (W[:, 0] @ tile).any()
    copies = copy.deepcopy(tile), pickle.loads(pickle.dumps(tile))
    tile.data[:] = 0
    tile.scales.data[:] = 0
    for each in copies:
        equal(W[:, 0] @ each, W[:, 0] @ W)


@pytest.mark.parametrize(
    "error, call, words",
    [
        (ValueError, lambda t: pack(np.ones((2, 2, 2))), "pack: a has shape"),
        (ValueError, lambda t: pack(1.0), "pack: a has shape"),
        (TypeError, lambda t: pack(W + 0j), "pack: a has dtype complex"),
        (TypeError, lambda t: pack(W, "fp7"), "pack: dtype is 'fp7', must be one of f32, "),
        (TypeError, lambda t: pack(W, np.float64), "pack: dtype is"),
        (ValueError, lambda t: pack(W, layout="zz"), "pack: layout is 'zz'"),
        (ValueError, lambda t: quantize(W, "e4m3"), "quantize: format is 'e4m3'"),
        (ValueError, lambda t: quantize(W, axis=2), "quantize: axis is 2"),
        (ValueError, lambda t: quantize(W, rule="up"), "quantize: rule is 'up'"),
        (ValueError, lambda t: Tile.zeros((-1, 2)), "zeros: shape is"),
        (TypeError, lambda t: Tile.zeros(5), "zeros: shape is 5"),
        (ValueError, lambda t: Tile.zeros((2**40, 2**40)), "zeros: shape is"),
        (TypeError, lambda t: Tile(), "tessera.pack"),
        (ValueError, lambda t: t.insert(W, 1), "insert: src is .* does not fit"),
        (ValueError, lambda t: t.insert([1], -1), r"insert: \(row, col\)"),
        (ValueError, lambda t: quantize(W).insert([1]), "insert: tile has block scales"),
        (ValueError, lambda t: t.extract((1, 38)), "extract: shape is .* does not fit"),
        (TypeError, lambda t: t.unpack("hif8"), "unpack: dtype is 'hif8'"),
        (TypeError, lambda t: t[1:], "extract"),
        (TypeError, lambda t: list(t), "extract"),
        (ValueError, lambda t: pack(W, layout="zz2").T, "zz2"),
        (ValueError, lambda t: W @ t, r"matmul: b has shape \(70, 37\), must have a row"),
        (ValueError, lambda t: 2 @ t, "matmul: a has shape"),
        (ValueError, lambda t: t @ np.ones((1, 37, 2)), "matmul: b has shape"),
        (TypeError, lambda t: W.T * 1j @ t, "matmul: a has dtype complex"),
        (ValueError, lambda t: matmul(W.T, t, bias=[1]), "matmul: bias has shape"),
        (ValueError, lambda t: matmul(W.T, t, beta=1), "matmul: beta is 1"),
        (TypeError, lambda t: matmul(W.T, t, alpha=1j), "matmul: alpha is 1j"),
        (ValueError, lambda t: tessera.pack(W, "mxfp4"), "pack: dtype is .* use quantize"),
        (ValueError, lambda t: matmul(W.T, t, out=t), "matmul: out has shape"),
        (TypeError, lambda t: matmul(W[:, 0], t, out=np.zeros(37, int)), "matmul: out has dtype"),
    ],
)
def test_a_refusal_names_the_argument(error, call, words):
    tile = tessera.pack(W)
    with pytest.raises(error, match=words):
        call(tile)
    equal(tile.unpack(), W)
