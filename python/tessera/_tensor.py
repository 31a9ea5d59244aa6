"""Strided memory on the CPU or a GPU, whoever owns it, and DLPack's protocol for it."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _types
from ._libraries import LEGACY_STREAM, Library
from ._streams import Allocation, Stream

Shape = tuple[int, ...]
Place = tuple[int, int]  # a CUDA device's number or CPU, and a stream
CPU = -1
HOST = (CPU, 0)

DL_CPU, DL_CUDA, DL_PINNED, DL_MANAGED = 1, 2, 3, 13
DL_READ_ONLY, DL_COPIED = 1, 2
DL_VERSION = (1, 1)
NO_WAIT = -1
DL_NAMES = {code: name for name, code in _types.DLPACK.items()}


def dense_strides(shape: Shape, itemsize: int, by_rows: bool = True) -> Shape:
    sizes = [max(size, 1) for size in shape]
    inner = (sizes[d + 1 :] if by_rows else sizes[:d] for d in range(len(shape)))
    return tuple(itemsize * math.prod(part) for part in inner)


class Tensor:
    """A CUDA result is one of these when its inputs' library has no from_dlpack to take it."""

    def __init__(
        self, owner: object, address: int, dtype: str, shape: Shape, strides: Shape, place: Place
    ) -> None:
        self.owner, self.address, self.dtype = owner, address, dtype
        self.shape, self.strides = shape, strides  # in bytes
        self.place = place  # with the stream of its last use
        self.itemsize = _types.size_of(dtype)
        self._is_lent_read_only = False
        self.is_native = math.gcd(address, *strides) % self.itemsize == 0

    @staticmethod
    def from_numpy(array: NDArray[Any], dtype: str) -> Tensor:
        tensor = Tensor(array, array.ctypes.data, dtype, array.shape, array.strides, HOST)
        tensor.is_native &= array.dtype.isnative
        return tensor

    @staticmethod
    def from_dlpack(source: Any, place: Place) -> Tensor:
        """The source orders its pending work before that of our stream."""
        options = {} if place[0] == CPU else {"stream": place[1]}
        try:
            capsule = source.__dlpack__(max_version=DL_VERSION, **options)
        except TypeError:  # from before DLPack 1.0
            capsule = source.__dlpack__(**options)
        owner, address, code, shape, steps, flags = _core.open_capsule(capsule)
        if code not in DL_NAMES:
            raise TypeError(f"its dtype, of DLPack's code, bits and lanes {code}, is not supported")
        size = code[1] // 8
        strides = dense_strides(shape, size) if steps is None else tuple(size * s for s in steps)
        tensor = Tensor(owner, address, DL_NAMES[code], shape, strides, place)
        tensor._is_lent_read_only = bool(flags & (DL_READ_ONLY | DL_COPIED))
        return tensor

    @staticmethod
    def empty(shape: Shape, dtype: str, stream: Stream | None, by_rows: bool = True) -> Tensor:
        """Without a stream, it is on the CPU."""
        size = _types.size_of(dtype)
        if stream is None:
            held_as = f"u{size}" if dtype in _types.OPAQUE else dtype
            return Tensor.from_numpy(np.empty(shape, held_as, "C" if by_rows else "F"), dtype)
        owner = Allocation(stream, size * math.prod(shape))
        strides = dense_strides(shape, size, by_rows)
        return Tensor(owner, owner.address, dtype, shape, strides, (stream.device, stream.address))

    @property
    def is_writable(self) -> bool:
        if isinstance(self.owner, np.ndarray):
            return self.owner.flags.writeable
        return not self._is_lent_read_only

    @property
    def runs_by_rows(self) -> bool:
        """Whether a copy in C order is at least as near to it as one in Fortran order."""
        return len(self.shape) != 2 or abs(self.strides[1]) <= abs(self.strides[0])

    def view(self) -> _core._View:
        code = _types.LIBRARY[self.dtype].code if self.dtype in _types.LIBRARY else -1
        return self.address, code, self.shape, tuple([s // self.itemsize for s in self.strides])

    def numpy(self) -> NDArray[Any]:
        """The same memory on the CPU. An opaque type is seen as unsigned integers."""
        held_as = np.dtype(f"u{self.itemsize}" if self.dtype in _types.OPAQUE else self.dtype)
        if isinstance(self.owner, np.ndarray):
            return self.owner.view(held_as) if self.dtype in _types.OPAQUE else self.owner
        if 0 in self.shape:  # its address may be null
            return np.empty(self.shape, held_as)
        interface = {
            "version": 3,
            "data": (self.address, not self.is_writable),
            "typestr": held_as.str,
            "shape": self.shape,
            "strides": self.strides,
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface, owner=self))

    def overlaps(self, other: Tensor) -> bool:
        """Whether their extents meet."""
        (begin, end), (other_begin, other_end) = self._extent(), other._extent()
        return begin < other_end and other_begin < end

    def _extent(self) -> tuple[int, int]:
        reaches = [(size - 1) * stride for size, stride in zip(self.shape, self.strides)]
        below = sum(reach for reach in reaches if reach < 0)
        return self.address + below, self.address + sum(reaches) - below + self.itemsize

    def move_to(self, stream: Stream) -> None:
        """Makes it ready for a call on that stream. Whoever launches a graph orders that."""
        if stream.address != self.place[1] and not stream.is_capturing():
            self._hand_over(stream.address)
            if isinstance(self.owner, Allocation):
                self.owner.last_stream = stream

    def _hand_over(self, stream: int) -> None:
        """The library has no events, so the host waits."""
        if self.place[0] != CPU and stream != self.place[1]:
            _core.synchronize(self.place)
            self.place = (self.place[0], stream)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DL_CPU, 0) if self.place[0] == CPU else (DL_CUDA, self.place[0])

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Only dense tensors of our own making are exported."""
        if self.dtype not in _types.DLPACK:
            raise BufferError(f"dtype {self.dtype} is only for NumPy arrays")
        given = self
        moves = dl_device is not None and tuple(dl_device) != self.__dlpack_device__()
        if moves and (copy is False or dl_device != (DL_CPU, 0)):
            raise BufferError(f"cannot give this tensor to device {dl_device} with copy={copy}")
        if moves or copy:
            by_rows = self.strides == dense_strides(self.shape, self.itemsize)
            own_stream = None if moves or self.place[0] == CPU else Stream(Library(), *self.place)
            given = Tensor.empty(self.shape, self.dtype, own_stream, by_rows)
            size = self.itemsize * math.prod(self.shape)
            if moves:
                _core.download(self.place, given.address, self.address, size)
            else:
                as_bytes = (_types.LIBRARY["int8"].code, (size,), (1,))
                _core.copy(self.place, (given.address, *as_bytes), (self.address, *as_bytes))
        if stream != NO_WAIT:
            given._hand_over(stream or LEGACY_STREAM)
        has_version = max_version is not None and max_version[0] >= DL_VERSION[0]
        flags = 0 if given is self else DL_COPIED
        device, code = given.__dlpack_device__(), _types.DLPACK[given.dtype]
        return _core.make_capsule(given, given.view(), device, code, has_version, flags)

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[Any]:
        raise TypeError("this tensor is on a GPU; give it to a library's from_dlpack")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.place[0] != CPU:
            raise TypeError("memory on a GPU cannot be pickled or deep-copied")
        return Tensor.from_numpy, (self.numpy(), self.dtype)

    def __repr__(self) -> str:
        return f"<tessera tensor {self.shape} of {self.dtype} on {device_name(self.place[0])}>"


def device_name(device: int) -> str:
    return "the CPU" if device == CPU else f"CUDA device {device}"
