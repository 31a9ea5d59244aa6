"""Shows the library's threads to threadpoolctl."""

import ctypes

import threadpoolctl

MOST_THREADS = 1024


class Controller(threadpoolctl.LibController):  # type: ignore[misc] # threadpoolctl has no types
    user_api = "blas"
    internal_api = "tessera"
    filename_prefixes = ("libtessera.so",)
    check_symbols = ("tsr_set_num_threads",)

    def get_num_threads(self) -> int:
        return int(self.dynlib.tsr_get_num_threads(None))

    def set_num_threads(self, num_threads: int) -> None:
        self.dynlib.tsr_set_num_threads(None, max(0, min(int(num_threads), MOST_THREADS)))

    def get_version(self) -> str:
        return self._text("tsr_version")

    def set_additional_attributes(self) -> None:
        self.threading_layer = "pthreads"
        self.architecture = self._text("tsr_isa")

    def _text(self, name: str) -> str:
        function = self.dynlib[name]
        function.restype = ctypes.c_char_p
        return str(function().decode())


def register() -> None:
    threadpoolctl.register(Controller)
