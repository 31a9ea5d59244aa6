"""Each routine from its definition, in NumPy, and seeded cases of it."""

import itertools

import numpy as np

ORDINARY = [np.float32, np.float64, np.complex64, np.complex128]
FLAGS = {
    "lower": [True, False],
    "trans": ["N", "T", "C"],
    "unit_diagonal": [False, True],
    "side": ["left", "right"],
}
OPTIONS = {
    "gemv": ["trans"],
    "symv": ["lower"],
    "hemv": ["lower"],
    "trmv": ["lower", "trans", "unit_diagonal"],
    "tbmv": ["lower", "trans", "unit_diagonal"],
    "gemm": [],
    "symm": ["lower", "side"],
    "hemm": ["lower", "side"],
    "trsm": ["lower", "side", "trans", "unit_diagonal"],
    "syrk": ["lower", "trans"],
    "herk": ["lower", "trans"],
}


def all_options(routine, dtype):
    names = OPTIONS[routine]
    refused = {"syrk": "C", "herk": "T"}.get(routine, "") if np.dtype(dtype).kind == "c" else ""
    every = (dict(zip(names, values)) for values in itertools.product(*map(FLAGS.get, names)))
    return [options for options in every if options.get("trans") != refused]


def integers(rng, shape, dtype):
    """So small that every sum is exact."""
    parts = rng.integers(-3, 4, (2, *shape))
    return np.array(parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0], dtype)


def half(n, lower):
    return np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T


def op(a, trans):
    return {"N": a, "T": a.T, "C": a.conj().T}[trans]


def structured(rng, routine, n, dtype, lower, unit_diagonal):
    """The matrix as it is stored, with NaN in all that must not be used, and as it is meant."""
    a = integers(rng, (n, n), dtype)
    np.fill_diagonal(a, 1 if unit_diagonal else rng.choice([-2, -1, 1, 2], n))
    full = np.where(half(n, lower), a, 0)
    stored = np.where(half(n, lower), a, np.nan).astype(dtype)
    if unit_diagonal:
        np.fill_diagonal(stored, np.nan)
    if routine[:2] in ("sy", "he"):
        full = full + op(full - np.diag(np.diag(full)), "T" if routine[:2] == "sy" else "C")
    if routine == "tbmv":
        k = int(rng.integers(0, 4))
        i, j = np.nonzero(half(n, lower) & (abs(np.subtract.outer(range(n), range(n))) <= k))
        band, kept = np.full((k + 1, n), np.nan, dtype), np.zeros_like(full)
        band[i - j + (0 if lower else k), j], kept[i, j] = stored[i, j], full[i, j]
        return band, kept
    return stored, full


def draw(rng, routine, dtype, lower=True, trans="N", unit_diagonal=False, side="left"):
    """The inputs, their product, and which of its elements are written."""
    m, n, k = (int(size) for size in rng.choice([0, 1, 2, 3, 5, 19], 3, p=[0.05, *[0.19] * 5]))
    if routine == "gemm":
        a, b = integers(rng, (m, k), dtype), integers(rng, (k, n), dtype)
        return [a, b], a @ b, True
    if routine in ("syrk", "herk"):
        a = integers(rng, (n, k) if trans == "N" else (k, n), dtype)
        product = op(a, trans) @ op(op(a, trans), "T" if routine == "syrk" else "C")
        return [a], product, half(n, lower)
    if routine == "gemv":
        stored = full = integers(rng, (m, n) if trans == "N" else (n, m), dtype)
    else:
        stored, full = structured(rng, routine, n, dtype, lower, unit_diagonal)
    is_vector = routine.endswith("v") or rng.random() < 0.3
    b = integers(rng, (n,) if is_vector else (n, m) if side == "left" else (m, n), dtype)
    product = op(full, trans) @ b if side == "left" else b @ op(full, trans)
    return ([stored, product], b, True) if routine == "trsm" else ([stored, b], product, True)


def rearranged(rng, x):
    """The same values with other strides, inside an array of 77s."""
    steps = rng.choice([1, 2, -1, -3], x.ndim, p=[0.7, 0.1, 0.1, 0.1])
    room = [n * abs(step) + rng.integers(2) for n, step in zip(x.shape, steps)]
    whole = np.full(room, 77, x.dtype, order=rng.choice(["C", "F"]))
    view = whole[(*(slice(None, None, step) for step in steps), ...)]
    view = view[(*map(slice, x.shape), ...)]
    view[...] = x
    return view


def check_routine(library, rng, routine, dtype, options, send=lambda x: x, fetch=lambda x: x):
    """One case, with any strides and factors. send and fetch move an array to a device and back."""
    inputs, product, written = draw(rng, routine, dtype, **options)
    factors = [1, 1, 2, -0.5] + [1 - 2j] * (np.dtype(dtype).kind == "c" and routine != "herk")
    alpha, beta = (factors[i] for i in rng.integers(len(factors), size=2))
    sent = [send(rearranged(rng, x)) for x in inputs]
    function = getattr(library, routine)
    if rng.random() < 0.3:
        result = fetch(function(*sent, alpha=alpha, **options))
        expected = np.where(written, alpha * product, 0)
    else:
        old = integers(rng, product.shape, dtype)
        if routine == "herk":
            np.fill_diagonal(old, old.diagonal().real)
        expected = np.where(written, alpha * product + beta * old, old)
        if rng.random() < 0.5:
            old, beta = np.full_like(old, np.nan), 0
            expected = np.where(written, alpha * product, np.nan)
        view = rearranged(rng, old)
        gaps = view.base.size - view.size + np.count_nonzero(expected == 77)
        out = send(view)
        assert function(*sent, alpha=alpha, beta=beta, out=out, **options) is out
        result = fetch(out)
        assert np.count_nonzero(view.base == 77) == gaps
    assert (result.dtype, result.shape) == (dtype, product.shape)
    np.testing.assert_array_equal(result, expected, err_msg=f"{options} {alpha} {beta}")
    for given, x in zip(sent, inputs):
        np.testing.assert_array_equal(fetch(given), x)
