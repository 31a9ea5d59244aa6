"""As much of CuPy as tests/gpu/tensor_libraries.py and the package use."""

from types import SimpleNamespace

import on_stand_in
from on_stand_in import Array, Stream, bytes_in_use, current_stream, on_device, synchronize

__version__ = "0 (an imitation)"


class ndarray(Array):
    pass


def get_default_memory_pool() -> SimpleNamespace:
    return SimpleNamespace(used_bytes=bytes_in_use)


array = ndarray.from_host
empty = ndarray.empty
from_dlpack = on_stand_in.refuse_dlpack
copyto = ndarray.copy_
cuda = SimpleNamespace(
    is_available=lambda: True,
    Device=on_device,
    Stream=lambda *, non_blocking: Stream(),
    get_current_stream=current_stream,
    runtime=SimpleNamespace(
        deviceSynchronize=synchronize,
        getDevice=on_stand_in.current_device,
        getDeviceCount=lambda: on_stand_in.DEVICES,
    ),
)
