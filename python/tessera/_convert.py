"""Conversions on the CPU that the library lacks, by the library's rules.

NumPy's own casts cut fractions off and wrap around, and ml_dtypes' may round twice.
"""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _types


def convert(to: NDArray[Any], source: NDArray[Any], saturate: bool) -> None:
    """Rounds once, to nearest. Integers always saturate, and take NaN to 0."""
    name = _types.name_of(to.dtype) or ""
    with np.errstate(invalid="ignore"):  # what is never read may be a signalling NaN
        if to.dtype == source.dtype or name == "bool":
            np.copyto(to, source, "unsafe")
        elif _types.is_integer(name):
            _to_integers(to, source)
        elif _types.is_of_ml_dtypes(to.dtype):
            _to_narrow_floats(to, source, saturate)
        elif saturate:
            _to_finite_floats(to, source)
        else:
            np.copyto(to, source, "unsafe")


def rounded_to_odd(x: NDArray[Any]) -> NDArray[np.float32]:
    """float32 from which any narrower type comes out as it would from x. See tile/doubles.h."""
    if x.ndim == 2 and abs(x.strides[0]) < abs(x.strides[1]):
        return rounded_to_odd(x.T).T
    if x.dtype.kind in "iu":
        size = max(int(x.max(initial=0)), -int(x.min(initial=0)))
        if size <= 2**24:
            return x.astype(np.float32)
        if size > 2**53:
            x = _within_53_bits(x)
    rows = x if x.ndim == 2 and not x.flags.c_contiguous else x.reshape(1, x.size)
    if rows.dtype != np.float64 or not rows.flags.aligned or rows.strides[1] != rows.itemsize:
        rows = rows.astype(np.float64, order="C")
    result = np.empty(x.shape, np.float32)
    _core.round_to_odd(result, rows)
    return result


def _within_53_bits(x: NDArray[Any]) -> NDArray[Any]:
    """The last bits of an integer that float64 lacks stick to the one above them."""
    dropped = x.dtype.type(2**11 - 1)
    shortened = (x | ((x & dropped) + dropped)) & ~dropped
    return np.where(abs(x.astype(np.float64)) < 2.0**53, x, shortened)


def _limits_from(dtype: np.dtype[Any]) -> Any:
    """The module whose iinfo and finfo know the type."""
    return importlib.import_module("ml_dtypes") if _types.is_of_ml_dtypes(dtype) else np


def _to_integers(to: NDArray[Any], source: NDArray[Any]) -> None:
    limits = _limits_from(to.dtype).iinfo(to.dtype.type)
    least, largest = int(limits.min), int(limits.max)
    if source.dtype.kind in "iu":
        own = np.iinfo(source.dtype.type)
        ends = map(source.dtype.type, (max(least, own.min), min(largest, own.max)))
        np.copyto(to, np.clip(source, *ends), "unsafe")
        return
    real = np.float64 if source.itemsize == 8 else np.float32
    nearest = np.rint(source, dtype=real)
    # The float type may lack the largest integer, but it has the power of two that follows it.
    beyond = real(largest + 1)
    within = np.clip(nearest, real(least), np.floor(np.nextafter(beyond, real(0))))
    np.copyto(to, np.where(np.isnan(within), real(0), within), "unsafe")
    np.copyto(to, to.dtype.type(largest), where=nearest >= beyond)


def _to_narrow_floats(to: NDArray[Any], source: NDArray[Any], saturate: bool) -> None:
    if _types.name_of(source.dtype) in _types.BEYOND_FLOAT32:
        source = rounded_to_odd(source)
    if saturate:
        largest = np.float32(_limits_from(to.dtype).finfo(to.dtype).max)
        source = np.clip(source, -largest, largest)
    np.copyto(to, source, "unsafe")


def _to_finite_floats(to: NDArray[Any], source: NDArray[Any]) -> None:
    with np.errstate(over="ignore"):
        np.copyto(to, source, "unsafe")
    largest = np.finfo(to.dtype).max
    np.clip(to.real, -largest, largest, out=to.real)
