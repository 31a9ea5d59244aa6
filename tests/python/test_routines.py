"""Every routine, type and flag, with any strides."""

import re

import numpy as np
import pytest
import tessera
from reference import OPTIONS, ORDINARY, all_options, check_routine, draw, integers, rearranged

equal = np.testing.assert_array_equal


@pytest.mark.parametrize("dtype", ORDINARY)
@pytest.mark.parametrize("routine", OPTIONS)
def test_matches_the_definition(routine, dtype):
    rng = np.random.default_rng(1)
    every = all_options(routine, dtype)
    for options in every * max(4, 60 // len(every)):
        check_routine(tessera, rng, routine, dtype, options)


@pytest.mark.parametrize("routine", OPTIONS)
def test_out_may_overlap_any_input(routine):
    rng = np.random.default_rng(2)
    for options in all_options(routine, complex) * 8:
        inputs, product, written = draw(rng, routine, complex, **options)
        which, shift, beta = rng.integers(len(inputs)), rng.integers(3), rng.integers(2)
        x, order = inputs[which], rng.choice(["C", "F"])
        memory = np.zeros(x.size + product.size + 2, complex)
        inputs[which] = memory[: x.size].reshape(x.shape, order=order)
        inputs[which][...] = x
        out = memory[shift:][: product.size].reshape(product.shape, order=order)
        beta *= routine != "herk" and np.isfinite(out).all()
        expected = np.where(written, product + out if beta else product, out)
        getattr(tessera, routine)(*inputs, beta=beta, out=out, **options)
        equal(out, expected)


def test_out_may_be_any_block_of_the_inputs_matrix():
    rng = np.random.default_rng(3)
    for _ in range(300):
        whole = np.array(integers(rng, (7, 7), float), order=rng.choice(["C", "F"]))
        a, b, out = (whole[i : i + 3, j : j + 3] for i, j in rng.integers(5, size=(3, 2)))
        expected = a @ b + out
        equal(tessera.gemm(a, b, beta=1, out=out), expected)
        x, y = (block[1] if rng.integers(2) else block[:, 1] for block in (b, out))
        expected = np.tril(a) @ x
        equal(tessera.trmv(a, x, out=y), expected)


@pytest.mark.parametrize("dtype", [np.float16, np.float64, np.complex64])
def test_gemm_broadcasts_as_matmul_does(dtype):
    rng = np.random.default_rng(4)
    for _ in range(150):
        stack = rng.choice([0, 1, 2, 3], rng.integers(4), p=[0.04, 0.16, 0.4, 0.4])
        m, n, k = rng.integers(4, size=3)
        factors = []
        for matrix in (m, k), (k, n):
            own = np.where(rng.random(len(stack)) < 0.3, 1, stack)[rng.integers(2) :]
            shape = (k,) if rng.random() < 0.2 else (*own, *matrix)
            factors.append(rearranged(rng, integers(rng, shape, dtype)))
        expected = np.matmul(*factors)
        result = tessera.gemm(*factors)
        assert (type(result), result.shape, result.dtype) == (type(expected), expected.shape, dtype)
        equal(result, expected)
        out = rearranged(rng, np.ones_like(expected))
        equal(tessera.gemm(*factors, alpha=2, beta=3, out=out), 2 * expected + 3)


def test_sizes_that_take_several_blocks_and_threads():
    a = integers(np.random.default_rng(7), (600, 600), complex)[::-2, ::2]
    lower = np.tril(a, -1)
    hermitian = lower + lower.conj().T + np.diag(a.diagonal().real)
    for order in "CF":
        b = np.array(a, order=order)
        equal(tessera.hemv(b, a[0]), hermitian @ a[0])
        equal(tessera.hemm(b, a.T, side="right"), a.T @ hermitian)
        equal(tessera.herk(a, trans="C", out=np.zeros_like(b)), np.tril(a.conj().T @ a))


def test_a_stack_may_be_its_own_out():
    a = integers(np.random.default_rng(5), (2, 3, 4, 4), float)
    expected = a @ a[::-1]
    equal(tessera.gemm(a, a[::-1], out=a), expected)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.complex128])
def test_broadcast_inputs(dtype):
    rows, twos = np.broadcast_to(np.arange(3, dtype=dtype), (3, 3)), np.broadcast_to(dtype(2), 3)
    equal(tessera.gemv(rows, twos), [6, 6, 6])
    equal(tessera.hemv(rows, twos), [0, 4, 6])
    equal(tessera.gemm(rows.T, np.broadcast_to(rows, (2, 3, 3))), [rows.T @ rows] * 2)


def test_alpha_of_zero_reads_no_input():
    for routine in OPTIONS:
        inputs, product, written = draw(np.random.default_rng(6), routine, complex)
        out = np.ones_like(product)
        getattr(tessera, routine)(*(x * np.nan for x in inputs), alpha=0, beta=2, out=out)
        equal(out, np.where(written, np.full_like(out, 2), 1))


CALLS_WITHOUT_COPIES = """
import numpy as np, tessera
for order in "CF":
    whole = np.ones((9, 9), order=order)
    a, b, c = whole[:3, :3], whole[:3, 3:6], whole[:3, 6:]
    x, y = np.ones(9)[::-3], np.ones(6)[::2]
    for routine in "gemv", "symv", "trmv", "tbmv":
        getattr(tessera, routine)(a, x, out=y)
    tessera.gemm(a, b.T, out=c)
    tessera.symm(a.T, b)
    tessera.trsm(a.T, b, out=b)
    tessera.syrk(a.T, out=c)
    tessera.gemm(np.ones((2, 5, 3, 3)), a)
"""


def test_strides_that_the_library_can_take_cost_one_call(python):
    log = python(CALLS_WITHOUT_COPIES, TESSERA_LOG="1").stderr
    calls = re.findall(r"tsr_(\w+)", log)
    each = "dgemv dsymv dtrmv_into dtbmv_{} gemm_ex dsymm dtrsm dsyrk gemm_strided_batched_ex "
    assert calls == (each.format("dia") + each.format("into")).split()
    assert "count=10" in log
