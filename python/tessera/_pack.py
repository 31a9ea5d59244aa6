"""Tiles from arrays."""

from __future__ import annotations

import dataclasses
from typing import Any

from . import _core, _layout, _types
from ._context import Context
from ._tile import Tile, choose, choose_format, layout_of, wrap
from ._types import MX_FORMATS


def pack(
    a: Any, dtype: Any = None, *, layout: str = "nz", saturate: bool = False, stream: Any = None
) -> Tile:
    """A tile of an array or of another tile.

    By default it keeps a's type if tiles have that, and is otherwise of f32. Each value is rounded
    once. One that is too large for the type becomes Inf or NaN, or with saturate the largest
    number, as Inf then does too.
    """
    context = Context("pack", {"a": a}, stream)
    a = a if isinstance(a, Tile) else context.take("a", a)
    if isinstance(dtype, str) and dtype.lower() in MX_FORMATS:
        raise ValueError(context.about("dtype", f"is {dtype!r}, which has scales; use quantize"))
    if dtype is None:
        has_scales = isinstance(a, Tile) and a.scales
        is_kept = _types.named_by(a.dtype) in _types.OF_TILES.values() and not has_scales
        dtype = a.dtype if is_kept else "float32"
    dtype, layout = choose_format(context, dtype, layout)
    source = layout_of(context, "a", a, dtype, saturate)
    to = _layout.zeroed(context, source.rows, source.cols, dtype, layout)
    return wrap(_layout.store(context, to, source, saturate), context.library)


def quantize(
    a: Any,
    format: str = "mxfp8",
    *,
    axis: int = 0,
    layout: str | None = None,
    rule: str = "floor",
    stream: Any = None,
) -> Tile:
    """A tile in which each block of 32 elements shares a scale: "mxfp8", "mxfp8_e5m2" or "mxfp4".

    The blocks run along axis, which should be the one that products sum over: 0 for `x @ tile`,
    and 1 for `tile @ x`. The default layout is the fastest for that. The rule "floor" is the
    standard's, and may clip a block's largest element; "ceil" never does.
    """
    context = Context("quantize", {"a": a}, stream)
    dtype = MX_FORMATS[choose(context, "format", format, MX_FORMATS)]
    avoids_clipping = choose(context, "rule", rule, ("floor", "ceil")) == "ceil"
    if axis not in (0, 1, -1, -2):
        raise ValueError(context.about("axis", f"is {axis!r}, must be 0 or 1"))
    axis = int(axis) % 2
    chosen = choose_format(context, dtype, ("nz", "zn")[axis] if layout is None else layout)
    source = _layout.unscaled(context, layout_of(context, "a", a, dtype))
    to = _layout.zeroed(context, source.rows, source.cols, *chosen)
    sizes = _layout.shape_of_scales(source.rows, source.cols, axis)
    scales = _layout.zeroed(context, *sizes, "float8_e8m0fnu", "zz2")
    tiles = to.members, source.members, scales.members
    _core.tile_scale(context.place, *tiles, axis == 0, True, avoids_clipping)
    return wrap(dataclasses.replace(to, scales=scales, axis=axis), context.library)
