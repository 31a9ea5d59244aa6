"""What torch.py and cupy.py share: devices, memory, arrays, streams and graphs on the stand-in."""

from __future__ import annotations

import ctypes
import importlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_void_p
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

producer: Any = importlib.import_module("producer")
ArrayKind = TypeVar("ArrayKind", bound="Array")

DL_CUDA = 2
DEVICES = 2
DRIVER = ctypes.CDLL(None)
DRIVER.stand_in_new_stream.restype = c_void_p


def call(name: str, *arguments: object) -> None:
    if error := DRIVER[name](*arguments):
        raise RuntimeError(f"{name}: CUDA error {error}")


devices: list[int] = []


def enter_context(device: int) -> None:
    context = c_void_p()
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    call("cuCtxPushCurrent_v2", context)
    devices.append(device)


@contextmanager
def on_device(device: int) -> Iterator[None]:
    enter_context(device)
    try:
        yield
    finally:
        call("cuCtxPopCurrent_v2", byref(c_void_p()))
        devices.pop()


def current_device() -> int:
    return devices[-1]


def synchronize() -> None:
    call("cuCtxSynchronize")


class Stream:
    """Within `with`, it is the current one."""

    def __init__(self, address: int | None = None) -> None:
        self.address: int = DRIVER.stand_in_new_stream() if address is None else address
        self.ptr = self.cuda_stream = self.address
        self.is_being_captured = False

    def __enter__(self) -> None:
        entered.append(self)

    def __exit__(self, *_error: object) -> None:
        entered.pop()

    def wait(self) -> None:
        call("cuStreamSynchronize", c_void_p(self.address))

    def begin_capture(self) -> None:
        DRIVER.stand_in_begin_capture(c_void_p(self.address))
        self.is_being_captured = True

    def is_capturing(self) -> bool:
        return self.is_being_captured

    def end_capture(self) -> Graph:
        self.is_being_captured = False
        call("stand_in_end_capture")
        return Graph()


class Graph:
    """The stand-in keeps only the latest capture."""

    def launch(self) -> None:
        DRIVER.stand_in_launch_graph(c_void_p(current_stream().address))

    replay = launch


entered = [Stream(0)]


def current_stream(_device: int = 0) -> Stream:
    return entered[-1]


def copy(direction: str, to: int, source: int, size: int) -> None:
    if size:
        stream = c_void_p(current_stream().address)
        call(f"cuMemcpy{direction}Async_v2", c_void_p(to), c_void_p(source), c_size_t(size), stream)


class Pool:
    """The current device's memory. As in the real ones, a freed block goes at once to the next
    request on the stream of its allocation, and the driver is not called."""

    BYTES, ALIGNMENT = 16 << 20, 256

    def __init__(self) -> None:
        memory = c_void_p()
        call("cuMemAlloc_v2", byref(memory), c_size_t(self.BYTES))
        assert memory.value
        self.next, self.end, self.used = memory.value, memory.value + self.BYTES, 0
        self.free: dict[tuple[int, int], list[int]] = defaultdict(list)  # by stream and size


class Block:
    """Memory on the current device, and room on the host to fetch it into."""

    def __init__(self, size: int) -> None:
        self.device, self.mirror = current_device(), np.empty(size, np.uint8)
        self.pool = pools[self.device]
        self.size = -(-size // Pool.ALIGNMENT) * Pool.ALIGNMENT
        self.free = self.pool.free[current_stream().address, self.size]
        if not self.free:
            self.free.append(self.pool.next)
            self.pool.next += self.size
            assert self.pool.next <= self.pool.end
        self.ptr = self.free.pop()
        self.pool.used += self.size

    def __del__(self) -> None:
        self.free.append(self.ptr)
        self.pool.used -= self.size


def bytes_in_use() -> int:
    return pools[current_device()].used


class Array:
    """`on_host` lies in the block's mirror as the array does in the device's memory."""

    def __init__(
        self, shape: tuple[int, ...], dtype: Any, data: Block, strides: Any = None, offset: int = 0
    ) -> None:
        self.data, self.offset = data, offset
        self.on_host: NDArray[Any] = np.ndarray(shape, dtype, data.mirror, offset, strides)

    @classmethod
    def empty(cls: type[ArrayKind], size: int, dtype: str) -> ArrayKind:
        return cls((size,), dtype, Block(size * np.dtype(dtype).itemsize))

    @classmethod
    def from_host(cls: type[ArrayKind], array: NDArray[Any]) -> ArrayKind:
        made = cls(array.shape, array.dtype, Block(array.nbytes))
        made.on_host[...] = array
        copy("HtoD", made.data.ptr, made.data.mirror.ctypes.data, array.nbytes)
        current_stream().wait()
        return made

    def __dlpack_device__(self) -> tuple[int, int]:
        return DL_CUDA, self.data.device

    def __dlpack__(self, **options: Any) -> object:
        """Both libraries order the work of the current device's stream, so that must be its own."""
        if self.data.device != current_device():
            raise BufferError("the array is not on the current device")
        address = self.data.ptr + self.offset
        exports.append(
            producer.Producer(self.on_host, (1, 0), 0, self.__dlpack_device__(), address)
        )
        return exports[-1].__dlpack__(**options)

    def _like(self: ArrayKind, part: NDArray[Any]) -> ArrayKind:
        offset = part.ctypes.data - self.data.mirror.ctypes.data if part.size else 0
        return type(self)(part.shape, part.dtype, self.data, part.strides, offset)

    def __getitem__(self: ArrayKind, index: Any) -> ArrayKind:
        return self._like(self.on_host[index])

    @property
    def T(self: ArrayKind) -> ArrayKind:
        return self._like(self.on_host.T)

    def get(self) -> NDArray[Any]:
        copy("DtoH", self.data.mirror.ctypes.data, self.data.ptr, self.data.mirror.nbytes)
        current_stream().wait()
        return self.on_host.copy()

    def copy_(self, source: Array) -> None:
        copy("DtoD", self.data.ptr, source.data.ptr, self.data.mirror.nbytes)


def refuse_dlpack(_source: object) -> None:
    """The package knows a library by its from_dlpack, but must use its allocator."""
    raise AssertionError("the result is not in the library's own memory")


def new_pool(device: int) -> Pool:
    with on_device(device):
        return Pool()


exports: list[Any] = []  # whose capsules point into them
call("cuInit", 0)
enter_context(0)
pools = [new_pool(device) for device in range(DEVICES)]
