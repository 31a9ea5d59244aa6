"""The precision of tessera.matmul."""

import numpy as np
import pytest
import tessera
from producer import Producer
from reference import integers, rearranged
from tessera import matmul, pack

equal = np.testing.assert_array_equal
FINE = 1 + 2**-30  # which float32 lacks


@pytest.mark.parametrize(
    "of_a, of_b",
    [
        (np.float64, np.float64),
        (np.float32, np.float64),
        (np.float64, np.int8),
        (np.int64, np.int64),
        (np.int32, np.float32),
        (np.complex64, np.float32),
        (np.complex64, np.float64),
        (np.complex128, np.complex128),
        (">f8", np.float16),
    ],
)
def test_two_arrays_have_the_type_and_bits_of_gemm(of_a, of_b):
    rng = np.random.default_rng(1)

    def draw(shape, dtype):
        x = 100 * (rng.random(shape) + 1j * rng.random(shape))
        return np.asarray(x if np.dtype(dtype).kind == "c" else x.real).astype(dtype)

    for a_shape in (9,), (4, 9), (2, 3, 9), (0, 9):
        for b_shape in (9,), (9, 5):
            a, b = draw(a_shape, of_a), draw(b_shape, of_b)
            result, expected = matmul(a, b), tessera.gemm(a, b)
            assert (type(result), result.dtype) == (type(expected), expected.dtype)
            equal(result, expected)


def test_narrow_arrays_still_give_float32():
    for dtype in np.float32, np.float16:
        a = np.ones((2, 2), dtype)
        assert matmul(a, a, bias=[1, 2]).dtype == np.float32


@pytest.mark.parametrize("dtype", [np.float64, np.complex128, ">f8"])
@pytest.mark.parametrize("as_tile", [False, True])
def test_options_keep_the_precision(dtype, as_tile):
    rng = np.random.default_rng(2)
    is_real = dtype != np.complex128
    for stack in (), (3,), (2, 3):
        a, b = integers(rng, (*stack, 7), np.float32), integers(rng, (7, 5), np.float32)
        old, bias = (FINE * integers(rng, shape, dtype) for shape in [(*stack, 5), (5,)])
        factor, out = pack(b) if as_tile and is_real else b, rearranged(rng, old.astype(dtype))
        assert matmul(a, factor, alpha=FINE, beta=-2, bias=bias, relu=is_real, out=out) is out
        expected = FINE * (a @ b).astype(float) - 2 * old + bias
        equal(out, np.maximum(expected, 0) if is_real else expected)


def test_a_bias_or_a_factor_widens_the_result():
    a = np.float32([[1]])
    assert matmul(a, a, bias=np.float64([FINE])).item() == 1 + FINE
    result = matmul(a, a, alpha=1j)
    assert (result.dtype, result.item()) == (np.complex64, 1j)
    assert matmul(Producer(np.float64([[FINE]])), a).item() == FINE


def test_two_of_i8_are_exact_in_float64():
    a = np.full((1, 9999), 127, np.int8)
    assert matmul(a, a.T, out=np.zeros((1, 1))).item() == 127 * 127 * 9999


def test_what_a_zero_multiplies_is_not_read():
    nan, one = np.full((1, 1), np.nan), np.ones((1, 1))
    for as_factor in np.asarray, pack:
        assert matmul(one, as_factor(one), out=nan.copy()).item() == 1
        assert matmul(nan, as_factor(nan), alpha=0, beta=2, out=one.copy()).item() == 2


def test_out_may_hold_the_inputs_and_the_bias():
    a = FINE * np.arange(9.0).reshape(3, 3)
    expected = 2 * a + a[0]
    equal(matmul(a, np.eye(3), beta=1, bias=a[0], out=a), expected)


def test_a_tile_as_out_is_scaled_by_beta():
    tile = pack([[1, 2]], "f16")
    equal(matmul([1.0], [[3.0, 4.0]], beta=2, out=tile).unpack(), [[5, 8]])


@pytest.mark.parametrize(
    "options, words",
    [
        ({"relu": True}, "matmul: relu needs real numbers"),
        ({"out": np.ones((1, 1))}, "matmul: out has dtype float64, which cannot hold"),
        ({"out": pack([1])}, "matmul: out has dtype f32, which cannot hold"),
        ({"alpha": "2"}, "matmul: alpha is '2', must be a number"),
    ],
)
def test_refusals_of_complex_products(options, words):
    with pytest.raises(TypeError, match=words):
        matmul([[1j]], [[3]], **options)
    equal(np.asarray(options.get("out", 1)), 1)
