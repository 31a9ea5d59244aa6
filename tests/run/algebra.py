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

g = random.random((19, 19)) + 19 * np.eye(19)
assert np.allclose(product(g, np.linalg.solve(g, g[:, :3])), g[:, :3])
assert np.allclose(product(*np.linalg.qr(a)), a)
p, lower, upper = scipy.linalg.lu(g[:, :13])
assert np.allclose(product(p, product(lower, upper)), g[:, :13])
upper = scipy.linalg.cholesky(g + g.T)
assert np.allclose(product(upper.T, upper), g + g.T)
band = np.array([[0.0] * 29, [-1] * 29, [4] * 29, [-1] * 29])
assert np.allclose(scipy.linalg.solve_banded((1, 2), band, [3] + [2] * 27 + [3]), 1)
print("right")
