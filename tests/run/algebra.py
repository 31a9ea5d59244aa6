"""Some work for NumPy and SciPy, with its results checked. Each job has a size of its own."""

import numpy as np
import scipy.linalg

random = np.random.default_rng(1)


def product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray((a[:, :, None] * b[None, :, :]).sum(axis=1))


a, b = random.random((37, 11)), random.random((11, 5))
assert np.allclose(a @ b, product(a, b))
assert np.allclose(a @ b[:, 0].copy(), product(a, b)[:, 0])
assert np.allclose(a.T @ a, product(a.T, a))

z = random.random(1234) + 1j * random.random(1234)
assert np.isclose(np.vdot(z, z[::-1].copy()), (z.conj() * z[::-1]).sum())
assert np.isclose(scipy.linalg.blas.zdotu(z, z), (z * z).sum())

s = random.random((23, 23)).astype(np.float32)
s += s.T
assert np.allclose(scipy.linalg.blas.ssymv(2, s, s[0]), 2 * (s * s[0]).sum(axis=1))

h = random.random((70, 70)) + 1j * random.random((70, 70))
h += h.conj().T
for linalg in np.linalg, scipy.linalg:
    values, vectors = linalg.eigh(h)
    assert np.allclose(product(h, vectors), vectors * values)
    assert np.allclose(product(h, linalg.inv(h)), np.eye(70))
print("right")
