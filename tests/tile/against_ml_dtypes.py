"""Compares tsr_tile_copy's conversions with those of ml_dtypes.

    against_ml_dtypes.py LIBRARY

Every code is decoded. The numbers that are encoded have every pattern of an f32's upper 16 bits,
so every boundary of the narrow types, with low bits around bf16's boundary and at random.

The known differences, each checked in its own way:
  - ml_dtypes gives an e2m1 element a whole byte, and may take NaN to -0 where Tessera gives code 0.
  - It does not saturate. Saturation is compared with its conversion of the clipped number.
  - A NaN may have another sign or payload.
"""

import ctypes
import sys
from typing import Any

import ml_dtypes
import numpy as np

Array = Any
finfo: Any = ml_dtypes.finfo  # which has no annotations
F32, E2M1 = 0, 9
TYPES = {  # by tsr_type
    1: np.float16,
    2: ml_dtypes.bfloat16,
    5: ml_dtypes.float8_e4m3fn,
    6: ml_dtypes.float8_e5m2,
    8: ml_dtypes.float8_e8m0fnu,
    E2M1: ml_dtypes.float4_e2m1fn,
}


class Tile(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("type", ctypes.c_int),
        ("layout", ctypes.c_int),
        ("rows", ctypes.c_int64),
        ("cols", ctypes.c_int64),
        ("pitch", ctypes.c_int64),
    ]


def convert(library: ctypes.CDLL, source: Array, old: int, new: int, saturates: bool) -> Array:
    count = len(source)
    if old == E2M1:
        source = source.view(np.uint8)[::2] | source.view(np.uint8)[1::2] << 4
    result = np.zeros(count, TYPES.get(new, np.float32))
    dst = Tile(result.ctypes.data, new, 0, 1, count, count)
    src = Tile(source.ctypes.data, old, 0, 1, count, count)
    if library.tsr_tile_copy(None, ctypes.byref(dst), ctypes.byref(src), saturates):
        sys.exit("FAILED: tsr_tile_copy refused")
    if new == E2M1:
        pairs = result.view(np.uint8)[: count // 2]
        result = np.stack([pairs & 15, pairs >> 4], axis=1).ravel().view(TYPES[new])
    return result


def agree(what: str, given: Array, ours: Array, theirs: Array) -> bool:
    ours, theirs = ours.astype(np.float32), theirs.astype(np.float32)
    wrong = (ours.view(np.uint32) != theirs.view(np.uint32)) & ~(np.isnan(ours) & np.isnan(theirs))
    print(f"{what}: {wrong.sum()} of {len(given)} differ")
    for i in np.flatnonzero(wrong)[:4]:
        print(f"FAILED: {float(given[i]).hex()} gives {ours[i]}, and {theirs[i]} in ml_dtypes")
    return not wrong.any()


def encoded(numbers: Array, new: int, saturates: bool) -> Array:
    if saturates:
        largest = np.float32(finfo(TYPES[new]).max)
        numbers = np.clip(numbers, -largest, largest)
    if new == E2M1:
        numbers = np.where(np.isnan(numbers), np.float32(0), numbers)
    return numbers.astype(TYPES[new])


def main() -> int:
    library = ctypes.CDLL(sys.argv[1])
    np.seterr(all="ignore")
    upper = np.arange(1 << 16, dtype=np.uint32) << 16
    random = np.random.default_rng(1).integers(1 << 16, size=len(upper), dtype=np.uint32)
    lower: list[Array] = [0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF, random]
    numbers = np.concatenate([upper | bits for bits in lower]).view(np.float32)
    right = True
    for narrow, dtype in TYPES.items():
        name, size = np.dtype(dtype).name, np.dtype(dtype).itemsize
        codes = np.arange(1 << finfo(dtype).bits).astype(f"u{size}").view(dtype)
        right &= agree(f"from {name}", codes, convert(library, codes, narrow, F32, False), codes)
        for saturates in False, True:
            ours = convert(library, numbers, F32, narrow, saturates)
            what = f"to {name}{', saturating' if saturates else ''}"
            right &= agree(what, numbers, ours, encoded(numbers, narrow, saturates))
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
