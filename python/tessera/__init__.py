"""Tessera's BLAS and tiles, on NumPy arrays and on any CPU or CUDA tensor that has DLPack."""

import os
import sys

import numpy  # noqa: F401 (before the flags change)

from . import _threads

# Loaded globally, the library would become the BLAS of every later import.
_flags = sys.getdlopenflags()
sys.setdlopenflags(_flags & ~os.RTLD_GLOBAL)
try:
    from . import _core
finally:
    sys.setdlopenflags(_flags)

from ._core import gemm, gemv, hemm, hemv, herk, symm, symv, syrk, tbmv, trmv, trsm  # noqa: E402
from ._matmul import matmul  # noqa: E402
from ._pack import pack, quantize  # noqa: E402
from ._tile import Tile  # noqa: E402

__version__: str = _core.version
__all__ = [
    "Tile",
    "gemm",
    "gemv",
    "hemm",
    "hemv",
    "herk",
    "matmul",
    "pack",
    "quantize",
    "symm",
    "symv",
    "syrk",
    "tbmv",
    "trmv",
    "trsm",
]

_threads.register()
