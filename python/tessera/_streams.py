"""The stream of a call on a GPU, and the memory that the call takes.

PyTorch and CuPy allocate without waiting, also in a graph's capture, because they hand a freed
block only to later work on its home: the stream that was current when it was allocated. So a block
that is used on another stream needs ordering at both ends of its life:

    home    ---- earlier uses ----+                  +---- later uses ---->
                                  | an event         | the host waits
    other                         +---- our work ----+
"""

from __future__ import annotations

import contextlib
import operator
import sys
from typing import Any

import numpy as np

from . import _core
from ._libraries import LEGACY_STREAM, Library


def address_of(stream: Any) -> int | None:
    """None for what is neither a stream nor an address."""
    number = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if number is stream and hasattr(stream, "__cuda_stream__"):
        number = stream.__cuda_stream__()[1]
    if not isinstance(number, (int, np.integer)) or number < 0:
        return None
    return operator.index(number) or LEGACY_STREAM


class Stream:
    """The one that is given, or else the library's current one."""

    def __init__(self, library: Library, device: int, given: Any = None) -> None:
        current = library.current_stream(device)
        self.library, self.device = library, device
        # CuPy destroys a stream along with its object, and memory may have to wait for it later.
        self.held = current if given is None else given
        self.current_address = address_of(current) or LEGACY_STREAM
        self.address = address_of(self.held) or LEGACY_STREAM

    def is_capturing(self) -> bool:
        return self.library.is_capturing(self.device)

    def lend(self, size: int) -> tuple[object, int]:
        """For the temporaries of core/job.c."""
        allocation = Allocation(self, size)
        return allocation, allocation.address


class Allocation:
    """A block from the library of a call, which is not freed before the work on it has ended."""

    def __init__(self, stream: Stream, size: int) -> None:
        _free_retired()
        self.last_stream: Stream | None = None  # of the latest call that used it
        self.library, self.home = stream.library, stream.current_address
        self.block, self.address = self.library.allocate(stream.device, size)
        if stream.address != self.home and self.library.has_allocator:
            with self.library.on_device(stream.device):
                self.block.__dlpack__(stream=stream.address)  # which has that stream wait
        self.last_stream = stream

    def __del__(self) -> None:
        stream = getattr(self, "last_stream", None)
        if stream and stream.address != self.home and not sys.is_finalizing():
            _retired.append((stream, self.block))
            _free_retired()


# The host may not wait during a capture, so blocks that need that stay here until it is over.
_retired: list[tuple[Stream, Any]] = []


def _free_retired() -> None:
    with contextlib.suppress(IndexError):  # another thread may empty the list
        while _retired and not _retired[-1][0].is_capturing():
            stream, _block = _retired.pop()
            _core.synchronize((stream.device, stream.address))
