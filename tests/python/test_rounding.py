"""Every way into and out of a tile rounds once and never wraps, by a model in exact fractions."""

import functools
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
import tessera
from reference import rearranged
from tessera import Tile, matmul, pack, quantize

equal = np.testing.assert_array_equal
INF, NAN = np.inf, np.nan
NARROW = ["f16", "bf16", "e4m3", "e5m2", "hif8", "e8m0", "e2m1", "e1m2"]
LARGEST = dict(zip(NARROW, [65504, 255 * 2.0**120, 448, 57344, 32768, 2.0**127, 6, 1.75]))
INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
ONLY_IN_ARRAYS = [ml_dtypes.float8_e4m3fnuz, ml_dtypes.float8_e3m4, ml_dtypes.float6_e2m3fn]


@functools.cache
def ladder(name):
    """A type's positive numbers, in order."""
    tile = Tile.zeros((1, 1 << 16), name, layout="nd")
    tile.data.view(np.uint16)[:] = np.arange(tile.nbytes // 2)
    values = np.unique(tile.unpack())
    return values[(values > 0) & np.isfinite(values)].astype(float)


def beside_ties(rungs):
    """Numbers that float32 would round onto a tie, and the rungs that they are nearest to."""
    ties = (rungs[:-1] + rungs[1:]) / 2
    return np.stack([ties * (1 - 2**-40), ties * (1 + 2**-40)]), np.stack([rungs[:-1], rungs[1:]])


def test_the_sum_from_the_manual():
    assert pack([1 + 2**-11 + 2**-40], "f16").unpack().item() == 1.0009765625


@pytest.mark.parametrize("name", NARROW)
def test_float64_is_rounded_once(name):
    given, nearest = beside_ties(ladder(name))
    rng = np.random.default_rng(1)
    for sign in (1,) if name == "e8m0" else (1, -1):
        for source in [rearranged(rng, sign * given) for _ in range(4)] + [
            (sign * given).astype(">f8")
        ]:
            equal(pack(source, name).unpack(), sign * nearest)
    tile = Tile.zeros(given.shape, name)
    tile.insert(given)
    equal(tile.unpack(), nearest)
    tile = Tile.zeros(given.shape, name)
    equal(matmul(np.eye(2), given, out=tile).unpack(), nearest)


def test_float64_with_any_strides():
    a = np.arange(600.0 * 7).reshape(7, 600) / 1024 + (2**-9 + 2**-40)
    misaligned = np.frombuffer(bytes(1) + a.tobytes(), float, offset=1).reshape(a.shape)
    views = [a[1:, 3:-2], a[::-2], a[:, ::-1], a[:, ::3], a[:0], a[:, :1], a[0, ::2], misaligned]
    for given in [*views, np.broadcast_to(a[0], a.shape), np.broadcast_to(a[:, :1], a.shape)]:
        for each in given, given.T:
            equal(pack(each, "f16").unpack("f16"), np.atleast_2d(each.astype(np.float16)))
    out = np.zeros((), ml_dtypes.bfloat16)
    assert tessera.gemm([1 + 2**-8 + 2**-40], [1], out=out) == 1 + 2**-7


def test_a_number_below_float32_is_not_zero_in_e8m0():
    equal(pack([1e-300] * 600, "e8m0").unpack(), [[2.0**-127] * 600])


@pytest.mark.parametrize(
    "dtype", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, *ONLY_IN_ARRAYS]
)
def test_a_narrow_out_is_rounded_once(dtype):
    size = np.dtype(dtype).itemsize
    codes = np.arange(1 << ml_dtypes.finfo(dtype).bits - 1).astype(f"u{size}").view(dtype)
    values = codes.astype(np.float32)
    given, nearest = beside_ties(values[np.isfinite(values)].astype(float))
    for product in tessera.gemm, matmul:
        equal(product(np.eye(2), given, out=np.zeros(given.shape, dtype)).astype(float), nearest)


@pytest.mark.parametrize("name", ["bf16", "e8m0", "f32"])
@pytest.mark.parametrize("dtype", [np.uint32, np.int64, np.uint64, ">i4"])
def test_wide_integers_are_rounded_once(dtype, name):
    bits = {"bf16": 8, "e8m0": 1, "f32": 24}[name]
    powers = range(25, np.iinfo(dtype).max.bit_length())
    ties = [(1 << power) + (1 << power - bits) for power in powers]
    given = np.array([[tie - 1 for tie in ties], [tie + 1 for tie in ties]], dtype)
    nearest = np.array([[2.0**p for p in powers], [2.0**p + 2.0 ** (p - bits + 1) for p in powers]])
    equal(pack(given, name).unpack(), nearest)
    if given.dtype.kind == "i" and name != "e8m0":
        equal(pack(-given, name).unpack(), -nearest)


@pytest.mark.parametrize("power", [0, -127])
@pytest.mark.parametrize(
    "format, name", [("mxfp8", "e4m3"), ("mxfp8_e5m2", "e5m2"), ("mxfp4", "e2m1")]
)
def test_quantize_rounds_float64_once(format, name, power):
    given, nearest = (np.ldexp(x.ravel(), power) for x in beside_ties(ladder(name)))
    peaks = np.full_like(given, np.ldexp(LARGEST[name], power))
    equal(quantize([given, peaks], format).unpack(), [nearest, peaks])


def test_a_scale_follows_the_float64():
    assert quantize([2 - 2**-40]).scales.unpack().item() == 2**-8
    assert quantize([448 + 2**-40], rule="ceil").scales.unpack().item() == 2


def nearest_integers(values, dtype):
    limits = ml_dtypes.iinfo(dtype)
    ends = int(limits.min), int(limits.max)
    finite = [0 if x != x else max(min(x, 2**70), -(2**70)) for x in values]
    return [sorted([round(Fraction(x)), *ends])[1] for x in finite]


REALS = [
    0.5,
    1.5,
    2.5,
    -0.7,
    -2.5,
    127.5,
    255.5,
    1e6,
    -1e6,
    2.0**31,
    2.0**32,
    2.0**63,
    -(2.0**63),
    2.0**64,
    1e30,
    INF,
    -INF,
    NAN,
]
WHOLES = [0, -1, 200, 40000, -40000, 2**24 + 1, 2**31 - 1, -(2**31)]


@pytest.mark.parametrize("dtype", [*INTEGERS, ml_dtypes.int4, ml_dtypes.uint4])
def test_unpack_to_integers_rounds_and_saturates(dtype):
    for given in np.float32(REALS), np.int32(WHOLES):
        tile, expected = pack(given), [nearest_integers(given.tolist(), dtype)]
        for result in (
            tile.unpack(dtype),
            tile.unpack(dtype, saturate=True),
            np.asarray(tile, dtype),
        ):
            assert (result.dtype, result.tolist()) == (dtype, expected)
    assert quantize([[1e6]]).unpack(dtype).tolist() == [nearest_integers([917504], dtype)]


@pytest.mark.parametrize("name, dtype", [("i8", np.int8), ("i32", np.int32)])
def test_pack_to_integers_rounds_and_saturates(name, dtype):
    for given in [
        np.float64([*REALS, 2.5 + 2**-40, 2**24 + 1, 2**31 - 1.4, 1e300]),
        np.int64([*WHOLES, 2**40 + 5, -(2**63), 2**63 - 1]),
        np.uint64([2**24 + 1, 2**64 - 1]),
        np.uint32([2**24 + 1, 2**32 - 1]),
        np.int16([-300, 300]),
        np.bool_([0, 1]),
        np.array([2.5, -3.5], ml_dtypes.float8_e3m4),
    ]:
        expected = [nearest_integers(given.tolist(), dtype)]
        assert pack(given, name).unpack(dtype).tolist() == expected
        tile = Tile.zeros((1, len(given)), name)
        tile.insert(given)
        assert tile.unpack(dtype).tolist() == expected


@pytest.mark.parametrize("dtype", INTEGERS)
def test_an_integer_out_saturates_at_its_own_ends(dtype):
    a, b = np.full((1, 100), 127, np.int8), np.int8([[127, -127, 0]] * 100)
    sums = np.array([1, -1, 0]) * 127 * 127 * 100
    old = min(np.iinfo(dtype).max, 2**40 + 1)
    for alpha, beta in (1, 0), (10**6, 0), (0.5, 1), (0, 1):
        out = matmul(a, pack(b), alpha=alpha, beta=beta, out=np.full((1, 3), old, dtype))
        assert out.tolist() == [nearest_integers((alpha * sums + beta * old).tolist(), dtype)]


def test_an_integer_bias_keeps_its_digits():
    one, bias = np.ones((1, 1), np.int8), np.int32([2**24 + 1])
    assert matmul(one, one, bias=bias, out=np.zeros((1, 1), np.int32)).item() == 2**24 + 2
    assert matmul(one, one, bias=bias).item() == 2**24 + 2


@pytest.mark.parametrize("name, largest", [*LARGEST.items(), ("f32", np.finfo(np.float32).max)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, ml_dtypes.float8_e3m4])
def test_inf_saturates(dtype, name, largest):
    given = np.tile([INF, -INF, 1], 50).astype(dtype)
    tile = Tile.zeros((1, 150), name)
    tile.insert(given, saturate=True)
    if pack(given).dtype == name and dtype in (np.float32, np.float16):
        largest = INF  # as nothing is converted
    expected = [np.tile([largest, NAN if name == "e8m0" else -largest, 1], 50)]
    equal(tile.unpack(), expected)
    equal(pack(given, name, saturate=True).unpack(), expected)


def test_what_float32_cannot_hold():
    equal(
        pack([1e300, -1e300], "f32", saturate=True).unpack(),
        [[np.finfo("f").max, np.finfo("f").min]],
    )
    equal(pack([1e300] * 300, "e5m2", saturate=True).unpack(), [[57344] * 300])
    equal(pack([1e300] * 300, "bf16").unpack(), [[INF] * 300])
    equal(quantize([1e300] * 300).unpack(), [[NAN] * 300])


@pytest.mark.parametrize(
    "dtype",
    [
        np.float16,
        np.float32,
        np.float64,
        np.complex64,
        ml_dtypes.float8_e4m3fn,
        ml_dtypes.float8_e5m2,
        ml_dtypes.float4_e2m1fn,
        *ONLY_IN_ARRAYS,
    ],
)
def test_unpack_to_floats_saturates(dtype):
    largest = float(ml_dtypes.finfo(dtype).max)
    result = pack([INF, -INF, 2.0**100, 1], "bf16").unpack(dtype, saturate=True)
    assert result.dtype == dtype
    assert result.tolist() == [[largest, -largest, min(largest, 2.0**100), 1]]
