"""The class of tiles."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _layout, _pickling, _types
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
        """Its buffer, as an array of bytes. A read-only one is always NumPy's."""
        if not self._memory.is_writable:  # another library might ignore DLPack's flag, and crash
            return self._memory.numpy()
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
        to = writable_layout(context, "tile", self)
        source = layout_of(context, "src", src, to.dtype, saturate)
        source = _layout.unscaled(context, source, saturate)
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
        source = layout_of(context, "tile", self)
        if source.scales:
            blocks, at = _layout.blocks_around(context, source, sizes, at)
            source = _layout.unscaled(context, blocks)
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
        """An array of its values, times their scales if it has any.

        They are rounded to nearest, and integers always saturate. In a floating-point type, Inf
        and numbers that are too large become the largest one if saturate is set.
        """
        context = Context("unpack", {"tile": self}, stream)
        wanted = _types.named_by(dtype)
        if wanted is None or wanted in ("hif8", "e1m2"):
            raise TypeError(context.about("dtype", f"is {dtype!r}, must be a type of arrays"))
        exact = "int32" if self.dtype in ("i8", "i32") else "float32"
        result = context.empty(self.shape, wanted if wanted in _types.SHARED else exact)
        to = _layout.of_array(context, "the result", result)
        _layout.store(
            context, to, layout_of(context, "tile", self), saturate and to.dtype == wanted
        )
        return context.give(context.cast("the result", result, wanted, saturate))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a tile cannot become an array without a copy")
        exact = self.dtype if self.dtype in ("i8", "i32") else "f32"
        return np.asarray(wrap(self._layout, None).unpack(_types.named_by(dtype) or exact), dtype)

    def __copy__(self) -> Tile:
        """Another view of the same bytes."""
        return wrap(self._layout, self._library)

    def __getstate__(self) -> dict[str, Any]:
        if self._memory.place[0] != CPU:
            raise TypeError("a tile on a GPU cannot be pickled or deep-copied")
        layout = _pickling.trimmed(Context("pickle", {"tile": self}, None), self._layout)
        return vars(wrap(layout, self._library))

    def __setstate__(self, state: dict[str, Any]) -> None:
        layout = _pickling.check(state.get("_layout"))
        vars(self).update(vars(wrap(layout, state.get("_library"))))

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


def layout_of(
    context: Context, name: str, x: Any, bound_for: str = "float32", saturate: bool = False
) -> Layout:
    """Of a tile, a matrix or a vector, ready for the context's stream. See _layout.of_array."""
    if isinstance(x, Tile):
        for part in filter(None, (x._layout, x._layout.scales)):
            context.take(name, part.memory)
        return x._layout
    tensor = context.take(name, x)
    if len(tensor.shape) not in (1, 2):
        words = f"has shape {tensor.shape}, must be a matrix or a vector"
        raise ValueError(context.about(name, words))
    return _layout.of_array(context, name, tensor, bound_for, saturate)


def writable_layout(context: Context, name: str, tile: Tile) -> Layout:
    if not tile._memory.is_writable:
        words = "is read-only; copy.deepcopy gives one that can be written"
        raise ValueError(context.about(name, words))
    return layout_of(context, name, tile)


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
