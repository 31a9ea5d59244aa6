"""The ways to work out a matmul whose arguments have been checked."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _core, _layout, _types
from ._context import Context
from ._layout import Layout
from ._tensor import Shape, Tensor
from ._tile import Tile, layout_of, wrap


@dataclasses.dataclass
class Product:
    """relu(alpha * a @ b + beta * out + bias)"""

    context: Context
    a: Tile | Tensor
    b: Tile | Tensor
    alpha: Any
    beta: Any = 0
    bias: Tensor | None = None
    relu: bool = False

    def __post_init__(self) -> None:
        a, b = self.a, self.b
        self.shape: Shape = a.shape[:-1] + b.shape[1:]
        self.matrix_shape = math.prod(a.shape[:-1]), math.prod(b.shape[1:])
        self.is_exact = a.dtype in ("i8", "int8") and b.dtype in ("i8", "int8")
        # Whether the types decide the precision. With a tile, or two of i8, the factors do.
        self.is_as_in_gemm = isinstance(a, Tensor) and isinstance(b, Tensor) and not self.is_exact


def by_library(p: Product, out: Tile | Tensor) -> None:
    """As a product of tiles, into a type that tiles have."""
    context = p.context
    left, right = _factor(context, "a", p.a), _factor(context, "b", p.b)
    if isinstance(out, Tile):
        to = layout_of(context, "out", out)
    else:
        to = _layout.as_matrix(context, "out", context.cast("out", out, out.dtype), *p.matrix_shape)
    left, right = _layout.apart(context, left, to), _layout.apart(context, right, to)
    row = None if p.bias is None else _bias(context, p.bias, to)
    tiles = to.members, left.members, right.members, left.scale_members, right.scale_members
    bias = row.memory.address if row else 0
    _core.tile_matmul(context.place, *tiles, p.alpha, p.beta, bias, p.relu)
    if isinstance(out, Tensor) and to.memory is not out:
        context.assign("out", out, to.memory)


def by_gemm(p: Product, out: Tile | Tensor, dtype: str) -> None:
    """Of two arrays, in float64 or a complex type."""
    context = p.context
    assert isinstance(p.a, Tensor) and isinstance(p.b, Tensor)
    a, b = context.cast("a", p.a, dtype), context.cast("b", p.b, dtype)
    with _wide_result(p, out, dtype) as work:
        if context.on_cpu:
            _core.gemm(a.numpy(), b.numpy(), alpha=p.alpha, beta=p.beta, out=work.numpy())
        else:
            _core.gemm(a, b, alpha=p.alpha, beta=p.beta, out=work, stream=context.stream)


def with_wide_ending(p: Product, out: Tile | Tensor) -> None:
    """The library gives the sums alone, and the rest of the formula is worked out in float64."""
    if not p.context.on_cpu:
        words = f"has dtype {out.dtype}, which a product of tiles does not give on a GPU"
        raise TypeError(p.context.about("out", words))
    with _wide_result(p, out, "float64") as work:
        sums = p.context.empty(p.shape, "int32" if p.is_exact else "float32")
        by_library(Product(p.context, p.a, p.b, alpha=int(p.alpha != 0)), sums)
        values, alpha = work.numpy(), float(p.alpha)
        if p.beta == 0:
            np.multiply(sums.numpy(), alpha, out=values, dtype=np.float64)
        else:
            values *= float(p.beta)
            values += np.multiply(sums.numpy(), alpha, dtype=np.float64)


@contextlib.contextmanager
def _wide_result(p: Product, out: Tile | Tensor, dtype: str) -> Iterator[Tensor]:
    """Lends out's values in that type. Afterwards it applies the bias and relu, and stores them."""
    context = p.context
    if p.relu and _types.is_complex(dtype):
        raise TypeError(context.about("relu", f"needs real numbers, but the result is of {dtype}"))
    if not context.on_cpu and (p.bias is not None or p.relu or isinstance(out, Tile)):
        words = f"is of {dtype}, which on a GPU takes no bias, no relu and no tile as out"
        raise TypeError(context.about("the product", words))
    # A copy, since the bias may lie in out.
    bias = None if p.bias is None else context.copy("bias", p.bias, dtype).numpy()
    if isinstance(out, Tile):
        work = Tensor.from_numpy(wrap(out._layout, None).unpack(dtype).reshape(p.shape), dtype)
    else:
        work = context.cast("out", out, dtype)

    with np.errstate(all="ignore"):  # the library, too, gives Inf and NaN without a warning
        yield work
        if bias is not None:
            np.add(work.numpy(), bias.reshape(p.b.shape[1:]), out=work.numpy())
        if p.relu:
            np.copyto(work.numpy(), 0, where=work.numpy() <= 0)
        if isinstance(out, Tile):
            out.insert(work.numpy().reshape(out.shape))
        elif work is not out:
            context.assign("out", out, work)


def _factor(context: Context, name: str, x: Tile | Tensor) -> Layout:
    if isinstance(x, Tensor):
        return _layout.of_array(context, name, x, is_column=len(x.shape) == 1 and name == "b")
    layout = layout_of(context, name, x)
    summed_axis = 1 if name == "a" else 0
    if layout.scales and layout.axis != summed_axis:
        words = f"is unpacked for each product, which quantize(..., axis={summed_axis}) would avoid"
        warnings.warn(context.about(name, words), RuntimeWarning, stacklevel=4)
        layout = _layout.unscaled(context, layout)
    return layout


def _bias(context: Context, bias: Tensor, to: Layout) -> Layout:
    row = _layout.of_array(context, "bias", bias)
    if (row.dtype, row.name) == ("float32", "nd"):
        return _layout.apart(context, row, to)
    return _layout.store(context, _layout.zeroed(context, 1, to.cols, "float32", "nd"), row)
