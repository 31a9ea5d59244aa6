"""As much of CuPy as tests/gpu/tensor_libraries.py and the package use."""

from contextlib import nullcontext
from types import SimpleNamespace

from on_stand_in import Array, Stream, current_stream, synchronize

__version__ = "0 (an imitation)"


class ndarray(Array):
    pass


array = ndarray.from_host
from_dlpack = ndarray.from_dlpack
copyto = ndarray.copy_
cuda = SimpleNamespace(
    is_available=lambda: True,
    Device=nullcontext,
    Stream=lambda *, non_blocking: Stream(),
    get_current_stream=current_stream,
    runtime=SimpleNamespace(deviceSynchronize=synchronize),
)
