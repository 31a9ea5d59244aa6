"""The largest eigenvalues of a dense symmetric matrix, by Lanczos's method on tessera.symv.

Nearly all the time goes into products with the matrix. symv reads half of it, and `a @ x` all.
The results are checked against SciPy's eigsh, which is timed on either product too.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import tessera
from numpy.typing import NDArray
from scipy.linalg import eigh_tridiagonal
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]
Product = Callable[[Array], Array]

TOLERANCE = 1e-10  # of each residual, relative to its eigenvalue


def lanczos(product: Product, start: Array, count: int) -> Array:
    """Builds orthonormal rows Q such that Q A Q' is tridiagonal, until its eigenvalues are A's."""
    n = len(start)
    basis = np.empty((n, n))  # rows that are never written take no memory
    diagonal, beside = np.empty(n), np.empty(n)
    basis[0] = start / np.linalg.norm(start)
    for j in range(n):
        q, w = basis[: j + 1], product(basis[j])
        diagonal[j] = w @ basis[j]
        for _ in range(2):  # w -= Q' Q w; one pass would let rounding bring old directions back
            tessera.gemv(q.T, tessera.gemv(q, w), alpha=-1, beta=1, out=w)
        beside[j] = np.linalg.norm(w)
        if j + 1 >= count:
            values, vectors = eigh_tridiagonal(diagonal[: j + 1], beside[:j])
            residuals = beside[j] * abs(vectors[-1])
            if j + 1 == n or (residuals <= TOLERANCE * abs(values))[-count:].all():
                break
        basis[j + 1] = w / beside[j]
    return np.asarray(values[-count:])


def scipy_eigsh(product: Product, start: Array, count: int) -> Array:
    operator = LinearOperator((len(start), len(start)), matvec=product, dtype=start.dtype)
    values = eigsh(operator, count, which="LA", v0=start, tol=TOLERANCE, return_eigenvectors=False)
    return np.sort(values)


def measure(solve: Callable[[Product], Array], product: Product) -> tuple[Array, int, float]:
    """Returns the eigenvalues, the number of products and the best of three times."""
    products = 0

    def counted(x: Array) -> Array:
        nonlocal products
        products += 1
        return product(x)

    time.sleep(0.2)  # until the other library's idle threads have stopped spinning
    times = []
    for _ in range(3):
        products, begin = 0, time.perf_counter()
        values = solve(counted)
        times.append(time.perf_counter() - begin)
    return values, products, min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--order", type=int, default=3000, help="of the matrix (default: 3000)")
    parser.add_argument("--count", type=int, default=6, help="of eigenvalues (default: 6)")
    options = parser.parse_args()
    n, count = options.order, options.count
    if not 0 < count < n:
        parser.error("--count must be at least 1, and less than --order")

    # The covariance exp(-distance) of random points in a cube, as in a Gaussian process.
    random = np.random.default_rng(1)
    points, start = random.random((n, 3)), random.standard_normal(n)
    a = np.exp(-cdist(points, points))

    methods = {"eigsh": scipy_eigsh, "Lanczos": lanczos}
    products: dict[str, Product] = {"a @ x": a.__matmul__, "tessera.symv": partial(tessera.symv, a)}
    results = {
        (method, name): measure(partial(solve, start=start, count=count), product)
        for method, solve in methods.items()
        for name, product in products.items()
    }

    expected = results["eigsh", "a @ x"][0]
    print(f"The largest eigenvalues at order {n}:", *results["Lanczos", "tessera.symv"][0][::-1])
    print(f"\n{'method':9}{'product':14}{'products':>8}{'ms':>10}{'difference':>12}")
    agree = True
    for (method, name), (values, calls, seconds) in results.items():
        difference = max(abs(values / expected - 1))
        agree &= bool(difference <= 2 * TOLERANCE)
        print(f"{method:9}{name:14}{calls:8}{1e3 * seconds:10.1f}{difference:12.1e}")
    if not agree:
        sys.exit("The eigenvalues differ from SciPy's.")


if __name__ == "__main__":
    main()
