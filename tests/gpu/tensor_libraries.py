"""What tensors.py needs of PyTorch and of CuPy, under the same names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import NDArray


class Library(Protocol):
    tensor_type: type

    def has_gpu(self) -> bool: ...

    def device_count(self) -> int: ...

    def current_device(self) -> int: ...

    def on_device(self, device: int) -> Any:
        """A context in which the device is current."""

    def bytes_in_use(self) -> int:
        """Of its allocator's, on the current device."""

    def send(self, array: NDArray[Any]) -> Any:
        """Copies a C-ordered array to the device."""

    def fetch(self, tensor: Any) -> NDArray[Any]:
        """Copies it back, after the work of the current stream and of no other."""

    def assign(self, to: Any, source: Any) -> None:
        """Queues a copy between dense tensors on the current stream."""

    def new_stream(self) -> Any:
        """One that is ordered with no other."""

    def on_stream(self, stream: Any) -> Any:
        """A context in which the stream is current."""

    def capture(self, stream: Any, work: Callable[[], object]) -> Callable[[], object]:
        """Returns what queues the captured work on the current stream."""

    def synchronize(self) -> None: ...


class Torch:
    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.tensor_type: type = torch.Tensor

    def has_gpu(self) -> bool:
        return bool(self.torch.cuda.is_available())

    def device_count(self) -> int:
        return int(self.torch.cuda.device_count())

    def current_device(self) -> int:
        return int(self.torch.cuda.current_device())

    def on_device(self, device: int) -> Any:
        return self.torch.cuda.device(device)

    def bytes_in_use(self) -> int:
        return int(self.torch.cuda.memory_allocated())

    def send(self, array: NDArray[Any]) -> Any:
        return self.torch.tensor(array, device="cuda")

    def fetch(self, tensor: Any) -> NDArray[Any]:
        array: NDArray[Any] = tensor.cpu().numpy()
        return array

    def assign(self, to: Any, source: Any) -> None:
        to.copy_(source)

    def new_stream(self) -> Any:
        return self.torch.cuda.Stream()

    def on_stream(self, stream: Any) -> Any:
        return self.torch.cuda.stream(stream)

    def capture(self, stream: Any, work: Callable[[], object]) -> Callable[[], object]:
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph, stream=stream):
            work()
        replay: Callable[[], object] = graph.replay
        return replay

    def synchronize(self) -> None:
        self.torch.cuda.synchronize()


class CuPy:
    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy
        self.tensor_type: type = cupy.ndarray

    def has_gpu(self) -> bool:
        return bool(self.cupy.cuda.is_available())

    def device_count(self) -> int:
        return int(self.cupy.cuda.runtime.getDeviceCount())

    def current_device(self) -> int:
        return int(self.cupy.cuda.runtime.getDevice())

    def on_device(self, device: int) -> Any:
        return self.cupy.cuda.Device(device)

    def bytes_in_use(self) -> int:
        return int(self.cupy.get_default_memory_pool().used_bytes())

    def send(self, array: NDArray[Any]) -> Any:
        return self.cupy.array(array)

    def fetch(self, tensor: Any) -> NDArray[Any]:
        array: NDArray[Any] = tensor.get()
        return array

    def assign(self, to: Any, source: Any) -> None:
        self.cupy.copyto(to, source)

    def new_stream(self) -> Any:
        return self.cupy.cuda.Stream(non_blocking=True)

    def on_stream(self, stream: Any) -> Any:
        return stream

    def capture(self, stream: Any, work: Callable[[], object]) -> Callable[[], object]:
        with stream:
            stream.begin_capture()
            try:
                work()
            finally:
                graph = stream.end_capture()
        replay: Callable[[], object] = graph.launch
        return replay

    def synchronize(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


LIBRARIES: dict[str, Callable[[Any], Library]] = {"torch": Torch, "cupy": CuPy}
