"""Arrays, streams and graphs on the preloaded stand-in driver, for torch.py and cupy.py."""

from __future__ import annotations

import ctypes
import importlib
from ctypes import byref, c_size_t, c_void_p
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

producer: Any = importlib.import_module("producer")
ArrayKind = TypeVar("ArrayKind", bound="Array")

DL_CUDA = 2
DRIVER = ctypes.CDLL(None)
DRIVER.stand_in_new_stream.restype = c_void_p


def call(name: str, *arguments: object) -> None:
    if error := DRIVER[name](*arguments):
        raise RuntimeError(f"{name}: CUDA error {error}")


def enter_context() -> None:
    context = c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", byref(context), 0)
    call("cuCtxPushCurrent_v2", context)


def synchronize() -> None:
    call("cuCtxSynchronize")


class Stream:
    """Within `with`, it is the current one."""

    def __init__(self, address: int | None = None) -> None:
        self.address: int = DRIVER.stand_in_new_stream() if address is None else address
        self.ptr = self.cuda_stream = self.address

    def __enter__(self) -> None:
        entered.append(self)

    def __exit__(self, *_error: object) -> None:
        entered.pop()

    def wait(self) -> None:
        call("cuStreamSynchronize", c_void_p(self.address))

    def begin_capture(self) -> None:
        DRIVER.stand_in_begin_capture(c_void_p(self.address))

    def end_capture(self) -> Graph:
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


class Array:
    """`view` lies in `mirror` as the array does in the device's memory at `address`."""

    def __init__(self, view: NDArray[Any], mirror: NDArray[Any], address: int, owner: object):
        self.view, self.mirror, self.address, self.owner = view, mirror, address, owner
        offset = view.ctypes.data - mirror.ctypes.data if view.size else 0
        self.producer = producer.Producer(view, device=(DL_CUDA, 0), address=address + offset)

    @classmethod
    def from_host(cls: type[ArrayKind], array: NDArray[Any]) -> ArrayKind:
        mirror, memory = array.copy(), c_void_p()
        call("cuMemAlloc_v2", byref(memory), c_size_t(max(mirror.nbytes, 1)))
        assert memory.value
        copy("HtoD", memory.value, mirror.ctypes.data, mirror.nbytes)
        current_stream().wait()
        return cls(mirror, mirror, memory.value, None)

    @classmethod
    def from_dlpack(cls: type[ArrayKind], source: Any) -> ArrayKind:
        """Only for the package's results, which are dense."""
        capsule = source.__dlpack__(stream=current_stream().address or 1, max_version=(1, 0))
        tensor = producer.inside(capsule).tensor
        shape, steps = tensor.shape[: tensor.ndim], tensor.strides[: tensor.ndim]
        mirror = np.empty(np.prod(shape, dtype=int), source.dtype)
        view = np.lib.stride_tricks.as_strided(mirror, shape, [n * mirror.itemsize for n in steps])
        return cls(view, mirror, tensor.data or 0, capsule)

    def __dlpack_device__(self) -> tuple[int, int]:
        return DL_CUDA, 0

    def __dlpack__(self, **options: Any) -> object:
        return self.producer.__dlpack__(**options)

    def __getitem__(self: ArrayKind, index: Any) -> ArrayKind:
        return type(self)(self.view[index], self.mirror, self.address, self)

    @property
    def T(self: ArrayKind) -> ArrayKind:
        return type(self)(self.view.T, self.mirror, self.address, self)

    def get(self) -> NDArray[Any]:
        copy("DtoH", self.mirror.ctypes.data, self.address, self.mirror.nbytes)
        current_stream().wait()
        return self.view.copy()

    def copy_(self, source: Array) -> None:
        copy("DtoD", self.address, source.address, self.mirror.nbytes)


enter_context()
