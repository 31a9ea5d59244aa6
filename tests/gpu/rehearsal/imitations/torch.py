"""As much of PyTorch as tests/gpu/tensor_libraries.py and the package use."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import on_stand_in
from numpy.typing import NDArray
from on_stand_in import Array, Graph, Stream, bytes_in_use, current_stream, on_device, synchronize

__version__ = "0 (an imitation)"


class Tensor(Array):
    def cpu(self) -> SimpleNamespace:
        return SimpleNamespace(numpy=self.get)

    def data_ptr(self) -> int:
        return self.data.ptr + self.offset

    def view(self, dtype: str) -> Tensor:
        return self._like(self.on_host.view(dtype))

    def as_strided(self, shape: tuple[int, ...], steps: list[int]) -> Tensor:
        strides = [step * self.on_host.itemsize for step in steps]
        return Tensor(shape, self.on_host.dtype, self.data, strides, self.offset)


def empty(size: int, *, dtype: str, device: str) -> Tensor:
    with on_device(int(device.removeprefix("cuda:"))):
        return Tensor.empty(size, dtype)


def tensor(array: NDArray[Any], *, device: str) -> Tensor:
    assert device == "cuda"
    return Tensor.from_host(array)


@contextmanager
def _capture(_graph: Graph, *, stream: Stream) -> Iterator[None]:
    with stream:
        stream.begin_capture()
        try:
            yield
        finally:
            stream.end_capture()


uint8, float16, float32, float64 = "uint8", "float16", "float32", "float64"
complex64, complex128 = "complex64", "complex128"
from_dlpack = on_stand_in.refuse_dlpack
cuda = SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: on_stand_in.DEVICES,
    current_device=on_stand_in.current_device,
    device=on_device,
    memory_allocated=bytes_in_use,
    is_current_stream_capturing=lambda: current_stream().is_capturing(),
    Stream=Stream,
    stream=lambda stream: stream,
    current_stream=current_stream,
    CUDAGraph=Graph,
    graph=_capture,
    synchronize=synchronize,
)
