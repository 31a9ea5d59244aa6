"""The types of a routine's call, when its operands are not plain NumPy arrays of one type."""

from __future__ import annotations

from typing import Any

from . import _core, _types
from ._context import Context
from ._tensor import Shape


class Plan:
    """core/call.c asks for the views, then for a new result if there is no out, then finishes."""

    def __init__(
        self, routine: str, inputs: dict[str, Any], out: Any, has_complex_factor: bool, stream: Any
    ) -> None:
        context = Context(routine, inputs if out is None else {**inputs, "out": out}, stream)
        operands = {name: context.take(name, x) for name, x in inputs.items()}
        self.context, self.out = context, out
        self.result_type = _types.promote(*(x.dtype for x in operands.values()))
        if has_complex_factor:
            self.result_type = _types.promote(self.result_type, "complex64")
        self.working_type = _types.promote(self.result_type, "float32")
        if out is not None:
            self.destination = context.take_out(out)
            self._check_out(self.destination.dtype)
            self.working_type = _types.promote(self.working_type, self.destination.dtype)

        self.takes_narrow = routine in ("gemm", "gemv") and self.working_type == "float32"
        self.inputs = [context.cast(name, x, self._usable(x.dtype)) for name, x in operands.items()]
        if out is not None:
            self.work = context.cast("out", self.destination, self._usable(self.destination.dtype))

    def _check_out(self, dtype: str) -> None:
        needs_complex = _types.is_complex(self.result_type)
        if _types.is_integer(dtype) or (needs_complex and not _types.is_complex(dtype)):
            words = f"has dtype {dtype}, which cannot hold a result of {self.result_type}"
            raise TypeError(self.context.about("out", words))

    def _usable(self, dtype: str) -> str:
        return dtype if self.takes_narrow and dtype in _types.OF_GEMM else self.working_type

    def views(self) -> tuple[object, ...]:
        out = () if self.out is None else (self.work.view(),)
        return self.context.place, self.inputs[0].view(), self.inputs[-1].view(), *out

    def new_result(self, shape: Shape, by_rows: bool) -> _core._View:
        self.work = self.context.empty(shape, self._usable(self.result_type), by_rows)
        return self.work.view()

    def finish(self) -> Any:
        if self.out is None:
            return self.context.give(self.context.cast("the result", self.work, self.result_type))
        if self.work is not self.destination:
            self.context.assign("out", self.destination, self.work)
        return self.out
