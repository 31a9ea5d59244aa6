"""threadpoolctl limits the Tessera that stands in for NumPy's and SciPy's own OpenBLAS."""

import os

import numpy as np
import threadpoolctl
from scipy.linalg import blas


def count_workers() -> int:
    """Beside the threads that OpenBLAS starts as it is loaded."""
    return len(os.listdir("/proc/self/task")) - at_start


at_start = len(os.listdir("/proc/self/task"))
a = np.ones((500, 500))
with threadpoolctl.threadpool_limits(1):
    blas.dgemm(1, a @ a, a)
    assert count_workers() == 0
blas.dgemm(1, a @ a, a)
assert count_workers() > 0
print("right")
