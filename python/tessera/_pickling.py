"""What a pickle of a tile holds, and what is checked when one is opened.

Stored pickles name _tile.Tile with its attributes, _layout.Layout with the order of its fields, and
_tensor.Tensor.from_numpy, so none of those may move or change. tests/python/pickles has examples.
"""

from __future__ import annotations

import dataclasses

import numpy as np

from . import _core, _layout, _types
from ._context import Context
from ._layout import Layout
from ._tensor import Tensor


def trimmed(context: Context, x: Layout) -> Layout:
    """x itself, or if it is a part of a larger tile, a copy without the rest."""
    usual = _layout.pitch_and_size(x.rows, x.cols, x.dtype, x.name)
    # A part that was pickled with all of its buffer shows only in the sizes.
    if not x.is_corner and (x.pitch, x.memory.shape[0]) == usual:
        return x
    scales = x.scales and _layout.clone(context, x.scales)
    return dataclasses.replace(_layout.clone(context, x), scales=scales)


def check(x: object) -> Layout:
    """The library trusts a tile's members, and would go beyond a buffer that is too short."""
    tile = _check_elements("the tile", x)
    if tile.scales is None:
        return tile
    scales = _check_elements("its tile of scales", tile.scales)
    if tile.axis not in (0, 1) or tile.dtype not in _types.MX_FORMATS.values():
        raise _refusal(f"the tile of {tile.dtype} cannot have scales along axis {tile.axis!r}")
    found = scales.dtype, (scales.rows, scales.cols)
    wanted = "float8_e8m0fnu", _layout.shape_of_scales(tile.rows, tile.cols, tile.axis)
    if found != wanted or scales.scales is not None:
        raise _refusal(f"its scales have type and shape {found}, must be plain ones of {wanted}")
    return tile


def _check_elements(name: str, x: object) -> Layout:
    if not isinstance(x, Layout) or not isinstance(x.memory, Tensor):
        raise _refusal(f"{name} has no layout or no memory")
    buffer = x.memory.owner
    is_bytes = isinstance(buffer, np.ndarray) and buffer.dtype == x.memory.dtype == "uint8"
    if not is_bytes or x.memory.numpy().ndim != 1 or not x.memory.numpy().flags.c_contiguous:
        raise _refusal(f"{name} must have a contiguous buffer of bytes")
    if x.dtype not in _types.OF_TILES.values() or x.name not in _layout.LAYOUTS:
        raise _refusal(f"{name} has type {x.dtype!r} and layout {x.name!r}, which no tile has")
    sizes = f"{name} has shape {x.rows, x.cols} and pitch {x.pitch}"
    try:
        needed = _core.tile_bytes(x.members)
    except (OverflowError, TypeError, ValueError) as error:
        raise _refusal(f"{sizes}: {error}") from error
    if needed > x.memory.shape[0]:
        raise _refusal(f"{sizes}, which need {needed} bytes, but a buffer of {x.memory.shape[0]}")
    return x


def _refusal(cause: str) -> ValueError:
    return ValueError(f"the pickle is damaged: {cause}")
