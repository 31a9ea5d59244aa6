"""The product of tiles and arrays."""

from __future__ import annotations

import numbers
import warnings
from typing import Any

from . import _core, _layout, _types
from ._context import Context
from ._layout import Layout
from ._tensor import Shape
from ._tile import Tile, layout_of


def matmul(
    a: Any,
    b: Any,
    *,
    alpha: float = 1,
    beta: float = 0,
    bias: Any = None,
    relu: bool = False,
    out: Any = None,
    stream: Any = None,
) -> Any:
    """alpha * a @ b + beta * out + bias, summed in f32, and with relu no less than 0.

    a, b and out are tiles or arrays, and a may be a stack. bias has a number for each column of b.
    A new result is an array of float32, or of int32 for the unscaled product of two of i8.
    """
    optional = {name: x for name, x in (("bias", bias), ("out", out)) if x is not None}
    context = Context("matmul", {"a": a, "b": b, **optional}, stream)
    for name, factor in (("alpha", alpha), ("beta", beta)):
        if not isinstance(factor, (float, int, numbers.Real)):
            raise TypeError(context.about(name, f"is {factor!r}, must be a real number"))
    if beta != 0 and out is None:
        raise ValueError(context.about("beta", f"is {beta}, must be 0 without an out to scale"))
    (left, a_shape), (right, b_shape) = _factor(context, "a", a), _factor(context, "b", b)
    if left.cols != right.rows:
        words = f"has shape {b_shape}, must have a row for each column of a, of shape {a_shape}"
        raise ValueError(context.about("b", words))
    shape = a_shape[:-1] + b_shape[1:]

    if isinstance(out, Tile):
        _check_shape(context, "out", out.shape, (left.rows, right.cols))
        if out.scales:
            raise ValueError(context.about("out", "has block scales, must be a plain tile"))
        to = layout_of(context, "out", out)
    else:
        is_exact = left.dtype == right.dtype == "int8"
        if out is None:
            is_exact &= alpha == 1 and bias is None
            result = context.empty(shape, "int32" if is_exact else "float32")
        else:
            result = context.take_out(out)
            _check_shape(context, "out", result.shape, shape)
            needs_fractions = _types.is_integer(result.dtype) and not is_exact
            if _types.is_complex(result.dtype) or needs_fractions:
                words = f"has dtype {result.dtype}, must be of real floating-point numbers"
                raise TypeError(context.about("out", words))
        dtype = "int32" if _types.is_integer(result.dtype) else "float32"
        work = context.cast("out", result, result.dtype if result.dtype in _types.SHARED else dtype)
        to = _layout.as_matrix(context, "out", work, left.rows, right.cols)

    left, right = _layout.apart(context, left, to), _layout.apart(context, right, to)
    row = None if bias is None else _bias(context, bias, to)
    tiles = to.members, left.members, right.members, left.scale_members, right.scale_members
    _core.tile_matmul(context.place, *tiles, alpha, beta, row.memory.address if row else 0, relu)
    if isinstance(out, Tile):
        return out
    if to.memory is not result:
        context.assign("out", result, to.memory)
    return context.give(result) if out is None else out


def _check_shape(context: Context, name: str, shape: Shape, wanted: Shape) -> None:
    if shape != wanted:
        raise ValueError(context.about(name, f"has shape {shape}, must be {wanted}"))


def _factor(context: Context, name: str, x: Any) -> tuple[Layout, Shape]:
    if not isinstance(x, Tile):
        tensor = context.take(name, x)
        axes = len(tensor.shape)
        if axes == 0 or (axes > 2 and name == "b"):
            words = f"has shape {tensor.shape}, must be a matrix or a vector"
            raise ValueError(context.about(name, words))
        return _layout.of_array(context, name, tensor, axes == 1 and name == "b"), tensor.shape
    layout = layout_of(context, name, x)
    summed_axis = 1 if name == "a" else 0
    if layout.scales and layout.axis != summed_axis:
        words = f"is unpacked for each product, which quantize(..., axis={summed_axis}) would avoid"
        warnings.warn(context.about(name, words), RuntimeWarning, stacklevel=3)
        layout = _layout.unscaled(context, layout)
    return layout, x.shape


def _bias(context: Context, bias: Any, to: Layout) -> Layout:
    tensor = context.take("bias", bias)
    _check_shape(context, "bias", tensor.shape, (to.cols,))
    row = _layout.of_array(context, "bias", tensor)
    if (row.dtype, row.name) == ("float32", "nd"):
        return _layout.apart(context, row, to)
    return _layout.store(context, _layout.zeroed(context, 1, to.cols, "float32", "nd"), row)
