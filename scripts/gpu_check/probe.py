"""Succeeds if NVIDIA's driver starts, which it does only with a GPU; otherwise prints why not.

It has a process of its own, because a broken driver may hang.
"""

import ctypes
import sys

try:
    error = ctypes.CDLL("libcuda.so.1").cuInit(0)
except (OSError, AttributeError) as failure:
    sys.exit(f"FAILED: there is no GPU to run on: cannot load NVIDIA's driver: {failure}")
if error:
    sys.exit(f"FAILED: there is no GPU to run on: the driver finds none (CUDA error {error})")
