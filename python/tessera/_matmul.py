"""The product of tiles and arrays: its checks, and the type that it is worked out in."""

from __future__ import annotations

import math
import numbers
from typing import Any

import numpy as np

from . import _products, _types
from ._context import Context
from ._products import Product
from ._tensor import Shape, Tensor
from ._tile import Tile, writable_layout


def matmul(
    a: Any,
    b: Any,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    bias: Any = None,
    relu: bool = False,
    out: Any = None,
    stream: Any = None,
) -> Any:
    """alpha * a @ b + beta * out + bias, and with relu no less than 0.

    a, b and out are tiles or arrays, and a may be a stack. bias has a number for each column of b.
    Two arrays that gemm would multiply in float64 or a complex type keep that type. Any other
    product is summed in float32, which a new result is too, or exactly in int32 for two of i8.
    """
    optional = {name: x for name, x in (("bias", bias), ("out", out)) if x is not None}
    context = Context("matmul", {"a": a, "b": b, **optional}, stream)
    a, b = _take_factor(context, "a", a), _take_factor(context, "b", b)
    if a.shape[-1] != b.shape[0]:
        words = f"has shape {b.shape}, must have a row for each column of a, of shape {a.shape}"
        raise ValueError(context.about("b", words))
    bias = None if bias is None else context.take("bias", bias)
    p = Product(context, a, b, alpha, beta, bias, relu)
    if bias is not None:
        _check_shape(context, "bias", bias.shape, (math.prod(b.shape[1:]),))
    _check_scalars(p, out is not None)
    given = None if out is None else _take_out(p, out)

    dtype = _result_type(p)
    if given is not None:
        _check_out_type(p, given, dtype)
    result = context.empty(p.shape, dtype) if given is None else given
    if p.is_as_in_gemm and isinstance(result, Tensor):
        dtype = _types.promote(dtype, result.dtype)

    if dtype not in _types.SHARED:
        _products.by_gemm(p, result, dtype)
    elif _is_beyond_library(p, result):
        _products.with_wide_ending(p, result)
    else:
        _products.by_library(p, result)
    return context.give(result) if out is None and isinstance(result, Tensor) else out


def _take_factor(context: Context, name: str, x: Any) -> Tile | Tensor:
    if isinstance(x, Tile):
        return x
    tensor = context.take(name, x)
    if not tensor.shape or (len(tensor.shape) > 2 and name == "b"):
        words = f"has shape {tensor.shape}, must be a matrix or a vector"
        raise ValueError(context.about(name, words))
    return tensor


def _check_shape(context: Context, name: str, shape: Shape, wanted: Shape) -> None:
    if shape != wanted:
        raise ValueError(context.about(name, f"has shape {shape}, must be {wanted}"))


def _check_scalars(p: Product, has_out: bool) -> None:
    for name, factor in (("alpha", p.alpha), ("beta", p.beta)):
        if not isinstance(
            factor, (float, int, numbers.Complex if p.is_as_in_gemm else numbers.Real)
        ):
            wanted = "a number" if p.is_as_in_gemm else "a real number"
            raise TypeError(p.context.about(name, f"is {factor!r}, must be {wanted}"))
    if p.beta != 0 and not has_out:
        raise ValueError(p.context.about("beta", f"is {p.beta}, must be 0 without an out to scale"))


def _take_out(p: Product, out: Any) -> Tile | Tensor:
    if isinstance(out, Tile):
        _check_shape(p.context, "out", out.shape, p.matrix_shape)
        if out.scales:
            raise ValueError(p.context.about("out", "has block scales, must be a plain tile"))
        writable_layout(p.context, "out", out)
        return out
    tensor = p.context.take_out(out)
    _check_shape(p.context, "out", tensor.shape, p.shape)
    return tensor


def _result_type(p: Product) -> str:
    """That of a new result."""
    if not p.is_as_in_gemm:
        if p.bias is not None and _types.is_complex(p.bias.dtype):
            raise TypeError(p.context.about("bias", f"has dtype {p.bias.dtype}, must be real"))
        return "int32" if p.is_exact and p.alpha == 1 and p.bias is None else "float32"
    names = [_types.promote(p.a.dtype, p.b.dtype), "float32"]
    if p.bias is not None and not _types.is_integer(p.bias.dtype):
        names.append(p.bias.dtype)
    if not all(isinstance(factor, (float, int, numbers.Real)) for factor in (p.alpha, p.beta)):
        names.append("complex64")
    return _types.promote(*names)


def _check_out_type(p: Product, out: Tile | Tensor, dtype: str) -> None:
    is_complex = isinstance(out, Tensor) and _types.is_complex(out.dtype)
    is_integer = isinstance(out, Tensor) and _types.is_integer(out.dtype)
    if _types.is_complex(dtype) and not is_complex:
        words = f"has dtype {out.dtype}, which cannot hold a result of {dtype}"
        raise TypeError(p.context.about("out", words))
    if (is_complex and not p.is_as_in_gemm) or (is_integer and not p.is_exact):
        words = f"has dtype {out.dtype}, must be of real floating-point numbers"
        raise TypeError(p.context.about("out", words))


def _is_beyond_library(p: Product, result: Tile | Tensor) -> bool:
    """Whether it lacks out's type, or its float32 bias would spoil a sum of integers."""
    if isinstance(result, Tensor) and result.dtype not in _types.SHARED:
        return True
    if p.bias is None or not (p.is_exact and p.context.on_cpu and _types.is_integer(p.bias.dtype)):
        return False
    return not np.array_equal(p.bias.numpy(), p.bias.numpy().astype(np.float32))
