"""The class of tiles."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _layout, _types
from ._context import Context, Resident
from ._layout import Layout
from ._tensor import CPU


class Tile(Resident):
    """A matrix in a blocked layout and a narrow type, from pack, quantize or Tile.zeros."""

    _layout: Layout
    __array_ufunc__ = None  # so that NumPy leaves `array @ tile` to us

    def __init__(self) -> None:
        raise TypeError("a Tile comes from tessera.pack, tessera.quantize or Tile.zeros")

    @staticmethod
    def zeros(
        shape: tuple[int, int],
        dtype: Any = "f32",
        *,
        layout: str = "nz",
        like: Any = None,
        stream: Any = None,
    ) -> Tile:
        """A tile to insert into, on the device of `like`."""
        context = Context("zeros", {"like": like}, stream)
        sizes = pair(context, "shape", shape)
        zeroed = _layout.zeroed(context, *sizes, *choose_format(context, dtype, layout))
        return wrap(zeroed, context.library)

    @property
    def shape(self) -> tuple[int, int]:
        return self._layout.rows, self._layout.cols

    @property
    def dtype(self) -> str:
        """The type of its elements, such as "e4m3"."""
        return str(_types.LIBRARY[self._layout.dtype].tile_name)

    @property
    def layout(self) -> str:
        return self._layout.name

    @property
    def pitch(self) -> int:
        return self._layout.pitch

    @property
    def scales(self) -> Tile | None:
        """Its block scales, with a row for each line along which the blocks run."""
        return wrap(self._layout.scales, self._library) if self._layout.scales else None

    @property
    def data(self) -> Any:
        """Its buffer, as an array of bytes."""
        return Context("data", {"tile": self}, None).give(self._memory)

    @property
    def nbytes(self) -> int:
        """The size of its buffer and of its scales', padding included."""
        return self._memory.shape[0] + (self.scales.nbytes if self.scales else 0)

    @property
    def T(self) -> Tile:
        """Its transpose, over the same bytes."""
        if self.layout == "zz2":
            raise ValueError("the layout zz2 has no transpose; pack it into another")
        return wrap(self._layout.transposed(), self._library)

    def __getitem__(self, corner: slice | tuple[slice, slice]) -> Tile:
        """tile[:rows] and tile[:rows, :cols] are views."""
        parts = corner if isinstance(corner, tuple) else (corner, slice(None))
        if len(parts) == 2 and all(isinstance(part, slice) for part in parts):
            rows, cols = (range(size)[part] for size, part in zip(self.shape, parts))
            if (rows.start, rows.step, cols.start, cols.step) == (0, 1, 0, 1):
                return wrap(self._layout.corner(len(rows), len(cols)), self._library)
        raise TypeError("a tile's only views are [:rows, :cols]; extract copies any other part")

    def insert(
        self, src: Any, row: int = 0, col: int = 0, *, saturate: bool = False, stream: Any = None
    ) -> None:
        """Puts an array or a tile into it, converted to its type. A vector is a row."""
        context = Context("insert", {"tile": self, "src": src}, stream)
        if self.scales:
            raise ValueError(context.about("tile", "has block scales; quantize it again instead"))
        to = layout_of(context, "tile", self)
        source = _layout.unscaled(context, layout_of(context, "src", src))
        source = _layout.apart(context, source, to)
        at = self._position(context, "src", (source.rows, source.cols), row, col)
        _core.tile_move(context.place, to.members, source.members, *at, True, saturate)

    def extract(
        self, shape: tuple[int, int], row: int = 0, col: int = 0, *, stream: Any = None
    ) -> Tile:
        """A copy of a part of it. With block scales, the copy is of f32."""
        context = Context("extract", {"tile": self}, stream)
        sizes = pair(context, "shape", shape)
        at = self._position(context, "shape", sizes, row, col)
        corner = layout_of(context, "tile", self).corner(at[0] + sizes[0], at[1] + sizes[1])
        source = _layout.unscaled(context, corner)
        to = _layout.zeroed(context, *sizes, source.dtype, self.layout)
        _core.tile_move(context.place, to.members, source.members, *at, False, False)
        return wrap(to, self._library)

    def _position(
        self, context: Context, name: str, sizes: tuple[int, int], row: int, col: int
    ) -> tuple[int, int]:
        at = pair(context, "(row, col)", (row, col))
        if any(start + size > room for start, size, room in zip(at, sizes, self.shape)):
            words = f"is {sizes}, which at row {row}, col {col} does not fit in {self.shape}"
            raise ValueError(context.about(name, words))
        return at

    def unpack(self, dtype: Any = "f32", *, saturate: bool = False, stream: Any = None) -> Any:
        """An array of its values, times their scales if it has any."""
        context = Context("unpack", {"tile": self}, stream)
        wanted = _types.named_by(dtype)
        if wanted is None or wanted in ("hif8", "e1m2"):
            raise TypeError(context.about("dtype", f"is {dtype!r}, must be a type of arrays"))
        exact = "int32" if self.dtype in ("i8", "i32") else "float32"
        result = context.empty(self.shape, wanted if wanted in _types.SHARED else exact)
        to = _layout.of_array(context, "the result", result)
        _layout.store(context, to, layout_of(context, "tile", self), saturate)
        return context.give(context.cast("the result", result, wanted))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a tile cannot become an array without a copy")
        exact = self.dtype if self.dtype in ("i8", "i32") else "f32"
        return np.asarray(wrap(self._layout, None).unpack(exact), dtype)

    def __matmul__(self, b: Any) -> Any:
        return self._times(b, True)

    def __rmatmul__(self, a: Any) -> Any:
        return self._times(a, False)

    def _times(self, x: Any, is_left: bool) -> Any:
        own = self._layout
        is_ready = own.scales is None or own.axis == is_left
        if is_ready and self._library is None and own.memory.place[0] == CPU:
            result = _core.tile_times_ndarray(own.members, own.scale_members, x, is_left)
            if result is not None:
                return result
        from ._matmul import matmul

        return matmul(self, x) if is_left else matmul(x, self)

    def __repr__(self) -> str:
        scales = f", scaled along axis {self._layout.axis}" if self.scales else ""
        return f"<Tile {self.shape} of {self.dtype} in {self.layout}{scales}>"


def wrap(layout: Layout, library: str | None) -> Tile:
    tile = object.__new__(Tile)
    tile._layout, tile._memory, tile._library = layout, layout.memory, library
    return tile


def layout_of(context: Context, name: str, x: Any) -> Layout:
    """Of a tile, a matrix or a vector, ready for the context's stream."""
    if isinstance(x, Tile):
        for part in filter(None, (x._layout, x._layout.scales)):
            context.take(name, part.memory)
        return x._layout
    tensor = context.take(name, x)
    if len(tensor.shape) not in (1, 2):
        words = f"has shape {tensor.shape}, must be a matrix or a vector"
        raise ValueError(context.about(name, words))
    return _layout.of_array(context, name, tensor)


def pair(context: Context, name: str, given: Any) -> tuple[int, int]:
    try:
        first, second = map(operator.index, given)
    except (TypeError, ValueError):
        raise TypeError(context.about(name, f"is {given!r}, must be two integers")) from None
    if min(first, second) < 0 or max(first, second) >= 2**63:
        raise ValueError(context.about(name, f"is {given!r}, must be from 0 to 2**63 - 1"))
    return first, second


def choose(context: Context, name: str, given: Any, choices: Any) -> str:
    if not isinstance(given, str) or given.lower() not in choices:
        raise ValueError(context.about(name, f"is {given!r}, must be one of {', '.join(choices)}"))
    return given.lower()


def choose_format(context: Context, dtype: Any, layout: str) -> tuple[str, str]:
    name = _types.named_by(dtype)
    if name is None or name not in _types.OF_TILES.values():
        words = f"is {dtype!r}, must be one of {', '.join(_types.OF_TILES)}"
        raise TypeError(context.about("dtype", words))
    return name, choose(context, "layout", layout, _layout.LAYOUTS)
