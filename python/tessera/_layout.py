"""A tile's memory and how it is laid out: what the library is given."""

from __future__ import annotations

import dataclasses
import functools
import math

import numpy as np

from . import _core, _types
from ._context import Context
from ._tensor import Tensor

LAYOUTS = ("nd", "dn", "nz", "zn", "zz2")  # by tsr_layout
BLOCK = 32
ALIGNMENT = 64
Pair = tuple[int, int]  # of rows and columns


@dataclasses.dataclass(frozen=True)
class Layout:
    memory: Tensor
    dtype: str
    name: str
    rows: int
    cols: int
    pitch: int
    scales: Layout | None = None
    axis: int = 0  # along which the blocks of a scale run
    is_corner: bool = False  # so its buffer may hold elements that are not its own

    @functools.cached_property
    def members(self) -> _core._Tile:
        code, layout = _types.LIBRARY[self.dtype].code, LAYOUTS.index(self.name)
        return self.memory.address, code, layout, self.rows, self.cols, self.pitch

    @functools.cached_property
    def scale_members(self) -> _core._Tile | None:
        return self.scales.members if self.scales else None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A copy has another address, so the cached members stay behind. See _pickling.py."""
        sizes = self.rows, self.cols, self.pitch
        return Layout, (self.memory, self.dtype, self.name, *sizes, self.scales, self.axis)

    def corner(self, rows: int, cols: int) -> Layout:
        if (rows, cols) == (self.rows, self.cols):
            return self
        scales = self.scales and self.scales.corner(*shape_of_scales(rows, cols, self.axis))
        return dataclasses.replace(self, rows=rows, cols=cols, scales=scales, is_corner=True)

    def transposed(self) -> Layout:
        """Each of nd, dn, nz and zn has its transpose's name backwards."""
        sizes = self.cols, self.rows, self.pitch
        rest = self.scales, 1 - self.axis, self.is_corner
        return Layout(self.memory, self.dtype, self.name[::-1], *sizes, *rest)


def shape_of_scales(rows: int, cols: int, axis: int) -> tuple[int, int]:
    lines, length = (cols, rows) if axis == 0 else (rows, cols)
    return lines, -(-length // BLOCK)


def pitch_and_size(rows: int, cols: int, dtype: str, name: str) -> tuple[int, int]:
    """Of a new tile."""
    return _core.tile_size((0, _types.LIBRARY[dtype].code, LAYOUTS.index(name), rows, cols, 0))


def zeroed(context: Context, rows: int, cols: int, dtype: str, name: str) -> Layout:
    """The padding is cleared too, so that equal tiles have equal bytes."""
    try:
        pitch, size = pitch_and_size(rows, cols, dtype, name)
    except ValueError as error:
        raise ValueError(context.about("shape", f"is {rows, cols}, which is too large")) from error
    if context.on_cpu:
        room = np.zeros(size + ALIGNMENT, np.uint8)
        memory = Tensor.from_numpy(room[-room.ctypes.data % ALIGNMENT :][:size], "uint8")
    else:
        memory = context.empty((size,), "uint8")
        _core.tile_clear(context.place, Layout(memory, "int8", "nd", 1, size, size).members)
    return Layout(memory, dtype, name, rows, cols, pitch)


def in_place(x: Tensor, rows: int, cols: int) -> Layout | None:
    """x as a matrix of that shape, if a layout describes it where it lies."""
    axes = [(n, stride // x.itemsize) for n, stride in zip(x.shape, x.strides) if n != 1]
    if rows * cols <= 1:
        return Layout(x, x.dtype, "nd", rows, cols, cols)
    across = 1 if cols == 1 else axes.pop()[1]
    down = axes[-1][1] if axes else 0
    if any(outer != n * inner for (_, outer), (n, inner) in zip(axes, axes[1:])):
        return None
    if across == 1 and (rows == 1 or down >= cols):
        return Layout(x, x.dtype, "nd", rows, cols, max(down, cols))
    if (rows == 1 or down == 1) and across >= rows:
        return Layout(x, x.dtype, "dn", rows, cols, across)
    return None


def of_array(
    context: Context,
    name: str,
    x: Tensor,
    bound_for: str = "float32",
    saturate: bool = False,
    *,
    is_column: bool = False,
) -> Layout:
    """A vector is a row, or a column. A stack's rows follow each other.

    A type that tiles lack is converted, so that the whole way to `bound_for` rounds only once.
    """
    if _types.is_complex(x.dtype):
        raise TypeError(context.about(name, f"has dtype {x.dtype}, must be real"))
    rows, cols = (x.shape[0], 1) if is_column else (math.prod(x.shape[:-1]), x.shape[-1])
    if x.dtype in _types.SHARED:
        x = context.cast(name, x, x.dtype)
    elif bound_for in ("float32", "int32"):
        x = context.cast(name, x, bound_for, saturate)
    else:
        x = context.halfway_down(name, x)
    return as_matrix(context, name, x, rows, cols)


def as_matrix(context: Context, name: str, x: Tensor, rows: int, cols: int) -> Layout:
    layout = in_place(x, rows, cols)
    return layout or Layout(context.copy(name, x, x.dtype), x.dtype, "nd", rows, cols, cols)


def store(context: Context, to: Layout, source: Layout, saturate: bool = False) -> Layout:
    """Gives `to` the values of a source of the same shape."""
    if source.scales:
        scales, along_columns = source.scales.members, source.axis == 0
        _core.tile_scale(
            context.place, to.members, source.members, scales, along_columns, False, saturate
        )
    else:
        _core.tile_move(context.place, to.members, source.members, 0, 0, True, saturate)
    return to


def unscaled(context: Context, x: Layout, saturate: bool = False) -> Layout:
    if not x.scales:
        return x
    return store(context, zeroed(context, x.rows, x.cols, "float32", "nd"), x, saturate)


def part(context: Context, x: Layout, sizes: Pair, at: Pair) -> Layout:
    """A copy of some of x's elements, without their scales."""
    to = zeroed(context, *sizes, x.dtype, x.name)
    _core.tile_move(context.place, to.members, x.members, *at, False, False)
    return to


def blocks_around(context: Context, x: Layout, sizes: Pair, at: Pair) -> tuple[Layout, Pair]:
    """A scaled tile of the blocks that a part of x touches and few more, and the part's place."""
    assert x.scales
    start, line = at[x.axis], at[1 - x.axis]
    lead = start % BLOCK
    within = (lead, 0) if x.axis == 0 else (0, lead)
    rows, cols = sizes[0] + within[0], sizes[1] + within[1]
    view = x.corner(at[0] + sizes[0], at[1] + sizes[1])
    if 2 * view.rows * view.cols <= 3 * rows * cols:  # copying would cost more than it saves
        return view, at
    elements = part(context, x, (rows, cols), (at[0] - within[0], at[1] - within[1]))
    of_scales = shape_of_scales(rows, cols, x.axis), (line, start // BLOCK)
    scales = part(context, x.scales, *of_scales)
    return dataclasses.replace(elements, scales=scales, axis=x.axis), within


def apart(context: Context, x: Layout, output: Layout) -> Layout:
    """x, or a copy of it if it may share memory with the output."""
    if x.scales and x.scales.memory.overlaps(output.memory):
        x = dataclasses.replace(x, scales=apart(context, x.scales, output))
    return clone(context, x) if x.memory.overlaps(output.memory) else x


def clone(context: Context, x: Layout) -> Layout:
    """A copy of its elements, with the same scales."""
    copied = part(context, x, (x.rows, x.cols), (0, 0))
    return dataclasses.replace(copied, scales=x.scales, axis=x.axis)
