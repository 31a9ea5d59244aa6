"""What a NumPy user may pass, and what is refused."""

import array
import ast
import inspect
import pickle
import sys
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import tessera
from reference import OPTIONS, all_options, draw

equal = np.testing.assert_array_equal
BF16, E4M3 = ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn
A, X = np.array([[1.0, 0], [1, 1]]), np.array([1.0, 1])


@pytest.mark.parametrize(
    "of_a, of_x, of_result",
    [
        (bool, bool, np.float64),
        (np.int8, np.uint64, np.float64),
        (np.int16, np.float32, np.float32),
        (np.int32, np.float32, np.float64),
        (np.float16, np.float16, np.float16),
        (np.float16, np.float32, np.float32),
        (np.float32, np.float64, np.float64),
        (np.float64, np.complex64, np.complex128),
        (">f8", ">f8", np.float64),
        (">c8", "<f4", np.complex64),
        (BF16, BF16, BF16),
        (BF16, np.float16, np.float32),
        (BF16, np.complex128, np.complex128),
        (E4M3, E4M3, np.float32),
        (ml_dtypes.float4_e2m1fn, ml_dtypes.int4, np.float32),
    ],
)
def test_types_promote(of_a, of_x, of_result):
    a, x = A.astype(of_a), X.astype(of_x)
    for function, expected in (tessera.gemv, [1, 2]), (tessera.symv, [2, 2]):
        result = function(a, x)
        assert result.dtype == of_result
        equal(result.astype(complex), expected)


@pytest.mark.parametrize("dtype", [np.float16, BF16, np.int16, ">f4"])
@pytest.mark.parametrize("routine", OPTIONS)
def test_every_routine_converts(routine, dtype):
    options = all_options(routine, float)[0]
    inputs, product, written = draw(np.random.default_rng(8), routine, float, **options)
    assert product.size > 1
    result = getattr(tessera, routine)(*(np.nan_to_num(x).astype(dtype) for x in inputs), **options)
    equal(result.astype(float), np.where(written, product, 0))


def test_narrow_types_sum_in_float32():
    ones = np.ones(4096, BF16)
    assert tessera.gemm(ones, ones) == 4096
    assert tessera.gemm(ones[:257], ones[:257], out=np.empty((), np.float32)) == 257


def test_anything_that_numpy_takes_as_an_array():
    class Subclass(np.ndarray):
        pass

    read_only = np.frombuffer(X.tobytes())
    misaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1)
    field = np.ones(2, [("z", complex), ("pad", float)])["z"]
    buffers = array.array("d", X), memoryview(X)
    for x in [1, 1], (True, 1.0), read_only, misaligned, field, *buffers, np.ma.array(X):
        equal(tessera.trmv(A, x), [1, 2])
    assert type(tessera.gemm(A.view(Subclass), A.tolist())) is np.ndarray
    out = np.empty(2).view(Subclass)
    assert tessera.gemv(a=A, x=X, out=out) is out
    assert tessera.gemv(np.empty((2, 0)), []).tolist() == [0, 0]


@pytest.mark.parametrize("alpha", [2, np.int8(2), np.float32(2), np.array(2.0), Fraction(2)])
def test_a_real_factor_keeps_the_type(alpha):
    result = tessera.gemv(A.astype("f"), X.astype("f"), alpha=alpha)
    assert (result.dtype, result.tolist()) == (np.float32, [2, 4])


@pytest.mark.parametrize("alpha", [2j, 2 + 0j, np.complex64(2)])
def test_a_complex_factor_makes_the_result_complex(alpha):
    result = tessera.trmv(A.astype("f"), X.astype("f"), alpha=alpha)
    assert (result.dtype, result.tolist()) == (np.complex64, [alpha, 2 * alpha])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, ">f8", np.complex64, BF16, E4M3])
@pytest.mark.parametrize("offset", [0, 1])
def test_out_of_another_type_or_alignment(dtype, offset):
    out = np.frombuffer(bytearray(80), dtype, 4, offset).reshape(2, 2)
    out[...] = 3
    assert tessera.syrk(A, beta=2, out=out) is out
    equal(out.astype(complex), [[7, 3], [7, 8]])


def test_a_wider_out_keeps_its_digits():
    out = np.full(2, 2.0**-40)
    equal(tessera.gemv(A.astype("f"), X.astype("f"), beta=1, out=out), [1 + 2.0**-40, 2 + 2.0**-40])


def test_flags_as_numpy_and_scipy_spell_them():
    for options in {"trans": True}, {"trans": 1}, {"trans": 2, "lower": np.True_}:
        equal(tessera.trmv(A, X, **options), [2, 1])
    equal(tessera.trmv(A, X, **{"".join(["low", "er"]): 0}), [1, 1])


SHARED = np.lib.stride_tricks.as_strided(np.zeros(1), (2,), (0,))
VALUE_ERRORS = [
    ("gemv", (2.0, X), {}, r"a has shape \(\), must be a matrix"),
    ("gemv", (A, A), {}, r"x has shape \(2, 2\), must be a vector"),
    ("gemv", (np.ones((2, 3)), X), {}, r"x has shape \(2,\), which does not fit a, .* \(2, 3\)"),
    ("gemv", ([[1], [1, 2]], X), {}, "a cannot be used as an array"),
    ("symv", (np.ones((3, 2)), X), {}, "a has shape .* must be square"),
    ("tbmv", (np.ones((0, 2)), X), {}, "a has shape .* main diagonal"),
    ("gemm", (np.array(1.0), A), {}, "a has shape .* at least one axis"),
    ("gemm", (A, 3), {}, "b has shape .* at least one axis"),
    ("gemm", (A, np.ones((3, 2))), {}, "b has shape .* a row for each column"),
    ("gemm", (np.ones((2, 2, 2)), np.ones((3, 2, 2))), {}, "b has shape .* broadcasts"),
    ("symm", (A, np.ones((2, 3))), {"side": "right"}, "b has shape .* does not fit"),
    ("trsm", (A, np.ones((2, 2, 2))), {}, "b has shape .* a matrix or a vector"),
    ("trsm", (A, A), {"side": "R"}, "side is 'R'"),
    ("trmv", (A, X), {"trans": "H"}, "trans is 'H'"),
    ("syrk", (A + 0j,), {"trans": "C"}, "trans is 'C'"),
    ("herk", (A + 0j,), {"trans": "T"}, "trans is 'T'"),
    ("herk", (A,), {"alpha": 1j}, "alpha is 1j, must be real"),
    ("gemv", (A, X), {"alpha": 10**400}, "alpha is 1000"),
    ("gemv", (A, X), {"beta": 1}, "beta is 1, must be 0 without an out"),
    ("gemv", (A, X), {"out": np.zeros(3)}, r"out has shape \(3,\), must be \(2,\)"),
    ("gemv", (A, X), {"out": np.zeros((2, 1), "f")}, r"out has shape \(2, 1\)"),
    ("gemv", (A, X), {"out": np.frombuffer(bytes(16))}, "out is read-only"),
    ("gemv", (A, X), {"out": SHARED}, "out has .* stride of 0"),
    ("gemv", (A, [1, 1]), {"out": SHARED}, "out has .* stride of 0"),
    ("gemv", (A, X), {"stream": 0}, "stream must be None"),
]
TYPE_ERRORS = [
    ("gemv", (A, ["1", "2"]), {}, "x has dtype <U1"),
    ("gemv", (None, X), {}, "a has dtype object"),
    ("gemm", (A, A.astype(np.longdouble)), {}, "b has dtype float128"),
    ("gemv", (A, np.zeros(2, "m8[s]")), {}, "x has dtype timedelta"),
    ("gemv", (A, np.zeros(2, "f4,f4")), {}, "x has dtype"),
    ("gemv", (A, np.ma.array(X, mask=[0, 1])), {}, "x has masked elements"),
    ("gemv", (A, X), {"out": [0.0, 0.0]}, "out is a list"),
    ("gemv", (A, X), {"out": np.zeros(2, int)}, "out has dtype int64"),
    ("gemv", (A, X + 0j), {"out": np.zeros(2)}, "out has dtype float64, .* complex128"),
    ("gemv", (A, X), {"beta": 1j, "out": np.zeros(2)}, "out has dtype float64"),
    ("gemv", (A, X), {"alpha": "2"}, "alpha is '2', must be a number"),
    ("gemv", (A, X), {"alpha": X}, "alpha is array"),
    ("symv", (A, X), {"lower": "U"}, "lower is 'U', must be True or False"),
    ("symv", (A, X), {"trans": "T"}, "unexpected keyword argument 'trans'"),
    ("symv", (A, X), {"x": X}, "multiple values for argument 'x'"),
    ("symv", (A,), {}, "missing required argument 'x'"),
    ("syrk", (), {}, "missing required argument 'a'"),
    ("symv", (A, X, True), {}, "takes 2 positional"),
]


@pytest.mark.parametrize(
    "error, routine, inputs, options, words",
    [(ValueError, *case) for case in VALUE_ERRORS] + [(TypeError, *case) for case in TYPE_ERRORS],
)
def test_a_refusal_names_the_argument(error, routine, inputs, options, words):
    with pytest.raises(error, match=f"^{routine}.*{words}"):
        getattr(tessera, routine)(*inputs, **options)
    assert not np.any(options.get("out"))


def test_a_copy_that_cannot_be_allocated():
    a, x = np.broadcast_to(1.0, (1, 2**59)), np.broadcast_to(1.0, 2**59)
    with pytest.raises(MemoryError):
        tessera.gemv(a, x)


def test_no_reference_is_kept():
    a, x, out = A.copy(), X.astype("f"), np.zeros(2)
    before = [sys.getrefcount(each) for each in (a, x, out)]
    for given in out, x, None:
        tessera.gemv(a, x, out=given)
        tessera.gemv(a, out, out=given)
        with pytest.raises(ValueError):
            tessera.gemv(a, a, out=given)
    assert [sys.getrefcount(each) for each in (a, x, out)] == before


@pytest.mark.parametrize("routine", OPTIONS)
def test_the_signature_and_the_stub_give_the_defaults(routine):
    function = pickle.loads(pickle.dumps(getattr(tessera, routine)))
    parameters = inspect.signature(function).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.kind == p.KEYWORD_ONLY}
    assert set(defaults) == {*OPTIONS[routine], "alpha", "beta", "out", "stream"}
    stub = ast.parse(Path(tessera.__file__).with_name("_core.pyi").read_text())
    (declared,) = (node.args for node in stub.body if getattr(node, "name", "") == routine)
    assert {p.arg: d.value for p, d in zip(declared.kwonlyargs, declared.kw_defaults)} == defaults
    inputs = draw(np.random.default_rng(8), routine, float)[0]
    equal(function(*inputs, **defaults), function(*inputs))
