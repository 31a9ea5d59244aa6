"""Shows threadpoolctl the threads of each copy of Tessera in the process.

The package has a copy of its own, and NumPy may have another as its libblas.so.3.
"""

from __future__ import annotations

import ctypes

import threadpoolctl

MOST_THREADS = 1024
SETTING_CALLS = ("tsr_set_num_threads", "openblas_set_num_threads")


class DefaultCount(int):
    """A count that no call has set.

    threadpoolctl ends a limit by setting the count that it read before. Set as a plain number, that
    would stay for good, and no longer yield to OpenMP or follow the affinity mask.
    """


class Controller(threadpoolctl.LibController):  # type: ignore[misc] # threadpoolctl has no types
    user_api = "blas"
    internal_api = "tessera"
    # threadpoolctl skips the prefix "libblas" itself. The symbol tells ours from other libraries.
    filename_prefixes = ("libtessera", "libblas.so", "libcblas.so")
    check_symbols = ("tsr_set_num_threads",)

    def get_num_threads(self) -> int:
        count = int(self.dynlib.tsr_get_num_threads(None))
        was_set = self._text("tsr_num_threads_reason", None) in SETTING_CALLS
        return count if was_set else DefaultCount(count)

    def set_num_threads(self, num_threads: int) -> None:
        count = 0 if isinstance(num_threads, DefaultCount) else int(num_threads)
        self.dynlib.tsr_set_num_threads(None, max(0, min(count, MOST_THREADS)))

    def get_version(self) -> str | None:
        return self._text("tsr_version")

    def set_additional_attributes(self) -> None:
        self.threading_layer = "pthreads"
        self.architecture = self._text("tsr_isa")

    def _text(self, name: str, *arguments: None) -> str | None:
        """threadpoolctl asks for these texts before it checks that the library is ours."""
        if not hasattr(self.dynlib, name):
            return None
        function = self.dynlib[name]
        function.restype = ctypes.c_char_p
        return str(function(*arguments).decode())


def register() -> None:
    threadpoolctl.register(Controller)
