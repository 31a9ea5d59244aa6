"""What the arrays of one call have in common: a device, a stream and a library."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from . import _convert, _core, _types
from ._libraries import library_named
from ._streams import Allocation, Stream, address_of
from ._tensor import CPU, DL_CPU, DL_CUDA, DL_MANAGED, DL_PINNED, HOST, Shape, Tensor, device_name


class Resident:
    """An object of ours that remembers which library its data came from."""

    _memory: Tensor
    _library: str | None


def is_foreign(x: object) -> bool:
    return not isinstance(x, (np.ndarray, np.generic, Tensor)) and hasattr(x, "__dlpack__")


def library_of(x: Any) -> str | None:
    """The name of the module whose from_dlpack makes arrays like x."""
    if isinstance(x, Resident):
        return x._library
    if not is_foreign(x):
        return None
    names = [kind.__module__.partition(".")[0] for kind in reversed(type(x).__mro__)]
    if hasattr(x, "__array_namespace__"):
        names.append(getattr(x.__array_namespace__(), "__name__", ""))
    return next((name for name in names if hasattr(sys.modules.get(name), "from_dlpack")), None)


class Context:
    def __init__(self, routine: str, arrays: dict[str, Any], stream: Any) -> None:
        self.routine = routine
        devices = {name: self._device_of(name, x) for name, x in arrays.items()}
        first, device = next(iter(devices.items()))
        for name, other in devices.items():
            if other != device:
                where = f"is on {device_name(other)}, but {first} is on {device_name(device)}"
                raise ValueError(self.about(name, where))
        self.library = next(filter(None, map(library_of, arrays.values())), None)
        self.on_cpu = device == CPU
        if self.on_cpu and stream is not None:
            raise ValueError(self.about("stream", "must be None for arrays on the CPU"))
        self.stream = None if self.on_cpu else self._stream(stream, device)
        self.place: _core._Place = HOST
        if self.stream:
            self.place = (device, self.stream.address, self.stream.lend)

    def about(self, name: str, words: str) -> str:
        return f"{self.routine}: {name} {words}"

    def _device_of(self, name: str, x: Any) -> int:
        if isinstance(x, (Resident, Tensor)):
            return (x._memory if isinstance(x, Resident) else x).place[0]
        if not is_foreign(x):
            return CPU
        try:
            kind, number = x.__dlpack_device__()
        except (AttributeError, BufferError, ValueError) as error:
            raise BufferError(self.about(name, f"has no DLPack device: {error}")) from error
        if kind in (DL_CPU, DL_PINNED):
            return CPU
        if kind in (DL_CUDA, DL_MANAGED):
            return int(number)
        raise BufferError(self.about(name, f"is on DLPack device {kind}, must be on a CPU or CUDA"))

    def _stream(self, given: Any, device: int) -> Stream:
        if isinstance(given, Stream):  # from a call of ours that is under way
            return given
        if given is not None and address_of(given) is None:
            raise TypeError(self.about("stream", f"is {given!r}, must be a stream or its address"))
        return Stream(library_named(self.library), device, given)

    def _import(self, x: Any) -> Tensor:
        if self.stream is None:
            return Tensor.from_dlpack(x, HOST)
        with library_named(library_of(x)).on_device(self.stream.device):
            return Tensor.from_dlpack(x, (self.stream.device, self.stream.address))

    def take(self, name: str, x: Any) -> Tensor:
        """x's own memory, if it has any."""
        if isinstance(x, Tensor):
            if self.stream:
                x.move_to(self.stream)
            return x
        try:
            if is_foreign(x):
                if self.library == "torch" and getattr(x, "is_neg", bool)():
                    raise BufferError("DLPack would lose its sign; call its resolve_neg()")
                return self._import(x)
            array = np.asarray(x)
        except (BufferError, TypeError, ValueError) as error:
            kind = next(k for k in (BufferError, TypeError, ValueError) if isinstance(error, k))
            raise kind(self.about(name, f"cannot be used as an array: {error}")) from error
        if "numpy.ma" in sys.modules and np.ma.is_masked(x):
            raise TypeError(self.about(name, "has masked elements; fill them first"))
        dtype = _types.name_of(array.dtype)
        if dtype is None:
            rule = "must be of numbers no wider than float64 or complex128"
            raise TypeError(self.about(name, f"has dtype {array.dtype}, {rule}"))
        return Tensor.from_numpy(array, dtype)

    def take_out(self, out: Any) -> Tensor:
        if not (isinstance(out, (np.ndarray, Tensor)) or is_foreign(out)):
            raise TypeError(self.about("out", f"is a {type(out).__name__}, must be an array"))
        tensor = self.take("out", out)
        if not tensor.is_writable:
            raise ValueError(self.about("out", "is read-only"))
        if 0 not in tensor.shape and any(
            n > 1 and not s for n, s in zip(tensor.shape, tensor.strides)
        ):
            raise ValueError(self.about("out", "has a stride of 0: its elements must be distinct"))
        return tensor

    def empty(self, shape: Shape, dtype: str, by_rows: bool = True) -> Tensor:
        return Tensor.empty(shape, dtype, self.stream, by_rows)

    def cast(self, name: str, x: Tensor, dtype: str, saturate: bool = False) -> Tensor:
        """x itself if the library can use it as that type, or else a copy."""
        # The library would copy a narrow matrix whose steps do not ascend an element at a time.
        steps = zip(x.shape[-2:], x.strides[-2:])
        is_slow = self.on_cpu and x.itemsize < 4 and any(n > 1 and s <= 0 for n, s in steps)
        if x.dtype == dtype and x.is_native and not is_slow:
            return x
        return self.copy(name, x, dtype, x.runs_by_rows, saturate)

    def copy(
        self, name: str, x: Tensor, dtype: str, by_rows: bool = True, saturate: bool = False
    ) -> Tensor:
        result = self.empty(x.shape, dtype, by_rows)
        self.assign(name, result, x, saturate)
        return result

    def halfway_down(self, name: str, x: Tensor) -> Tensor:
        """A copy in float32, from which a narrower type comes out as it would from x."""
        if self.on_cpu and x.dtype in _types.BEYOND_FLOAT32:
            return Tensor.from_numpy(_convert.rounded_to_odd(x.numpy()), "float32")
        return self.copy(name, x, "float32", x.runs_by_rows)

    def assign(self, name: str, to: Tensor, source: Tensor, saturate: bool = False) -> None:
        """Rounds once. `saturate` is for the conversions that the library does not do itself."""
        pair = {to.dtype, source.dtype}
        by_library = pair <= _types.SHARED or (len(pair) == 1 and to.dtype in _types.LIBRARY)
        if self.on_cpu and (len(pair) == 1 or pair.isdisjoint(_types.OPAQUE)):
            _convert.convert(to.numpy(), source.numpy(), saturate)
        elif by_library and to.is_native and source.is_native:
            _core.copy(self.place, to.view(), source.view())
        elif self.on_cpu:
            awkward = [
                x.dtype for x in (to, source) if x.dtype in _types.OPAQUE and not x.is_native
            ]
            if awkward:
                self.assign(name, to, self.copy(name, source, awkward[0]))
            else:
                self.assign(name, to, self.halfway_down(name, source))
        elif by_library:
            raise ValueError(self.about(name, "must be aligned to the size of its elements"))
        else:
            words = f"has dtype {source.dtype}, which is not converted to {to.dtype} on a GPU"
            raise TypeError(self.about(name, words))

    def give(self, result: Tensor) -> Any:
        """The result as an array of the inputs' library."""
        owner = result.owner
        if isinstance(owner, Allocation) and owner.library.has_allocator:
            assert self.stream
            if result.place[1] != self.stream.current_address:
                result.move_to(Stream(owner.library, self.stream.device))
            return owner.library.view(owner.block, result.dtype, result.shape, result.strides)
        if self.library in sys.modules:
            return sys.modules[self.library].from_dlpack(result)
        if not self.on_cpu:
            return result
        array = result.numpy()
        if result.dtype in _types.OPAQUE:
            array = array.view(_types.numpy_dtype(result.dtype))
        return array if array.ndim else array[()]
