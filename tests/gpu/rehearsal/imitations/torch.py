"""As much of PyTorch as tests/gpu/tensor_libraries.py and the package use."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from numpy.typing import NDArray
from on_stand_in import Array, Graph, Stream, current_stream, synchronize

__version__ = "0 (an imitation)"


class Tensor(Array):
    def cpu(self) -> SimpleNamespace:
        return SimpleNamespace(numpy=self.get)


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


from_dlpack = Tensor.from_dlpack
cuda = SimpleNamespace(
    is_available=lambda: True,
    Stream=Stream,
    stream=lambda stream: stream,
    current_stream=current_stream,
    CUDAGraph=Graph,
    graph=_capture,
    synchronize=synchronize,
)
