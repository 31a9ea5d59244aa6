"""Element types. They go by NumPy's and ml_dtypes' names, so that neither need know them."""

from __future__ import annotations

import functools
import importlib
from typing import Any, NamedTuple

import numpy as np


class Type(NamedTuple):
    code: int  # its tsr_type
    tile_name: str | None


LIBRARY = {
    "float32": Type(0, "f32"),
    "float16": Type(1, "f16"),
    "bfloat16": Type(2, "bf16"),
    "int32": Type(3, "i32"),
    "int8": Type(4, "i8"),
    "float8_e4m3fn": Type(5, "e4m3"),
    "float8_e5m2": Type(6, "e5m2"),
    "hif8": Type(7, "hif8"),
    "float8_e8m0fnu": Type(8, "e8m0"),
    "float4_e2m1fn": Type(9, "e2m1"),
    "e1m2": Type(10, "e1m2"),
    "float64": Type(11, None),
    "complex64": Type(12, None),
    "complex128": Type(13, None),
}
OF_TILES = {t.tile_name: name for name, t in LIBRARY.items() if t.tile_name}
# The types that lie alike in tiles and arrays. ml_dtypes gives 4 bits a whole byte.
SHARED = set(OF_TILES.values()) - {"hif8", "float4_e2m1fn", "e1m2"}
# Those of them that NumPy lacks, by their size. It handles their bits as unsigned integers.
OPAQUE = {"bfloat16": 2, "float8_e4m3fn": 1, "float8_e5m2": 1, "float8_e8m0fnu": 1}
HALVES = {"float16", "bfloat16"}
OF_GEMM = {"float32", "float8_e4m3fn", "float8_e5m2"} | HALVES
# The real types with numbers that float32 lacks
BEYOND_FLOAT32 = {"float64", "int32", "uint32", "int64", "uint64"}
MX_FORMATS = {"mxfp8": "float8_e4m3fn", "mxfp8_e5m2": "float8_e5m2", "mxfp4": "float4_e2m1fn"}

# DLPack's code, bits and lanes
DLPACK = {
    **{f"int{bits}": (0, bits, 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits, 1) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits, 1) for bits in (16, 32, 64)},
    **{f"complex{bits}": (5, bits, 1) for bits in (64, 128)},
    "bfloat16": (4, 16, 1),
    "bool": (6, 8, 1),
    "float8_e4m3fn": (10, 8, 1),
    "float8_e5m2": (12, 8, 1),
    "float8_e8m0fnu": (14, 8, 1),
}


@functools.cache
def size_of(name: str) -> int:
    return DLPACK[name][1] // 8 if name in DLPACK else numpy_dtype(name).itemsize


def is_of_ml_dtypes(dtype: np.dtype[Any]) -> bool:
    return bool(dtype.type.__module__.startswith("ml_dtypes"))


@functools.lru_cache(maxsize=64)
def name_of(dtype: np.dtype[Any]) -> str | None:
    """None for a dtype that is not a number, or is wider than the library's."""
    if dtype.name in DLPACK or (is_of_ml_dtypes(dtype) and np.can_cast(dtype, np.float32)):
        return dtype.name
    return None


def named_by(dtype: Any) -> str | None:
    """The name of what a user gives as a dtype: ours, NumPy's, ml_dtypes' or PyTorch's."""
    text = str(dtype).removeprefix("torch.")
    if text in OF_TILES or text in LIBRARY:
        return OF_TILES.get(text, text)
    try:
        return None if dtype is None else name_of(np.dtype(dtype))
    except (TypeError, ValueError):
        return None


def numpy_dtype(name: str) -> np.dtype[Any]:
    if name in DLPACK and name not in OPAQUE:
        return np.dtype(name)
    try:
        dtype: np.dtype[Any] = np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    except (ImportError, AttributeError):
        raise TypeError(f"a NumPy array of dtype {name} needs a recent ml_dtypes") from None
    return dtype


def is_integer(name: str) -> bool:
    return name.startswith(("int", "uint", "bool"))


def is_complex(name: str) -> bool:
    return name.startswith("complex")


@functools.cache
def promote(*names: str) -> str:
    """NumPy's promotion, in which integers give float64 and ml_dtypes' types count as float32."""
    if len(set(names)) == 1 and names[0] in HALVES:
        return names[0]
    known = [name if name in DLPACK and name not in OPAQUE else "float32" for name in names]
    result = np.result_type(*known).name
    return "float64" if is_integer(result) else result
