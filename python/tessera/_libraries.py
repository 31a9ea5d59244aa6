"""What the package asks of an array library on a GPU: its devices, streams and memory."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

from . import _core, _types

Shape = tuple[int, ...]
LEGACY_STREAM = 1


class Library:
    """One of which only DLPack is known. It has the legacy stream and the driver's memory."""

    has_allocator = False

    def on_device(self, device: int) -> contextlib.AbstractContextManager[Any]:
        """Makes the device current, since the streams and exports of a library go by that."""
        return contextlib.nullcontext()

    def current_stream(self, device: int) -> Any:
        return LEGACY_STREAM

    def is_capturing(self, device: int) -> bool:
        """Whether its current stream is being captured in a graph."""
        return False

    def allocate(self, device: int, size: int) -> tuple[Any, int]:
        """A block of bytes and its address. Freeing it follows the work of the current stream."""
        return _core.allocate((device, LEGACY_STREAM), size)

    def view(self, block: Any, dtype: str, shape: Shape, strides: Shape) -> Any:
        """A block of its allocator's as one of its arrays. The strides are in bytes."""
        raise NotImplementedError


class Torch(Library):
    has_allocator = True

    def __init__(self, torch: Any) -> None:
        self.torch = torch

    def on_device(self, device: int) -> Any:
        return self.torch.cuda.device(device)

    def current_stream(self, device: int) -> Any:
        return self.torch.cuda.current_stream(device)

    def is_capturing(self, device: int) -> bool:
        with self.on_device(device):
            return bool(self.torch.cuda.is_current_stream_capturing())

    def allocate(self, device: int, size: int) -> tuple[Any, int]:
        block = self.torch.empty(size, dtype=self.torch.uint8, device=f"cuda:{device}")
        return block, block.data_ptr()

    def view(self, block: Any, dtype: str, shape: Shape, strides: Shape) -> Any:
        steps = [stride // _types.size_of(dtype) for stride in strides]
        return block.view(getattr(self.torch, dtype)).as_strided(shape, steps)


class CuPy(Library):
    has_allocator = True

    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy

    def on_device(self, device: int) -> Any:
        return self.cupy.cuda.Device(device)

    def current_stream(self, device: int) -> Any:
        with self.on_device(device):
            return self.cupy.cuda.get_current_stream()

    def is_capturing(self, device: int) -> bool:
        with self.on_device(device):
            return bool(self.cupy.cuda.get_current_stream().is_capturing())

    def allocate(self, device: int, size: int) -> tuple[Any, int]:
        with self.on_device(device):
            block = self.cupy.empty(size, "uint8")
        return block, block.data.ptr

    def view(self, block: Any, dtype: str, shape: Shape, strides: Shape) -> Any:
        return self.cupy.ndarray(shape, _types.numpy_dtype(dtype), block.data, strides)


def library_named(name: str | None) -> Library:
    if name == "torch":
        return Torch(sys.modules[name])
    return CuPy(sys.modules[name]) if name == "cupy" else Library()
