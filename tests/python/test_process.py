"""Threads, fork, and the host's other libraries."""

import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tessera
import threadpoolctl


def test_the_version_is_the_headers():
    header = (Path(__file__).parents[2] / "include/tessera.h").read_text()
    assert tessera.__version__ == ".".join(re.findall(r"#define TSR_VERSION_\w+ (\d+)", header))


def test_threadpoolctl_sees_the_library():
    (ours,) = threadpoolctl.ThreadpoolController().select(internal_api="tessera").info()
    assert (ours["user_api"], ours["version"]) == ("blas", tessera.__version__)


THREADS = """
import os, numpy as np, tessera, threadpoolctl
a, ours = np.ones((400, 400)), threadpoolctl.ThreadpoolController().select(internal_api="tessera")
before = len(os.listdir("/proc/self/task"))
for limit in 1, 2, None:
    with ours.limit(limits=limit, user_api="blas"):
        tessera.gemm(a, a)
    print(len(os.listdir("/proc/self/task")) - before)
if (child := os.fork()) == 0:
    os._exit(0 if (tessera.gemm(a, a) == 400).all() else 1)
assert os.waitpid(child, 0)[1] == 0
"""


def test_threadpoolctl_limits_the_workers_and_a_forked_child_works(python):
    workers = python(THREADS, TESSERA_NUM_THREADS="3").stdout
    assert workers.split() == ["0", "1", "2"]


RESTORED = """
import tessera, threadpoolctl
ours = threadpoolctl.ThreadpoolController().select(internal_api="tessera")
with ours.limit(limits=1):
    pass
print(ours.lib_controllers[0]._text("tsr_num_threads_reason", None))
"""


def test_the_end_of_a_limit_restores_the_default_and_not_only_its_number(python):
    assert python(RESTORED, TESSERA_NUM_THREADS="3").stdout == "TESSERA_NUM_THREADS\n"


OTHER_COPY = """
import ctypes, os, numpy as np, tessera, threadpoolctl
blas = ctypes.CDLL(os.environ["BLAS"])
a, c, one = np.ones((400, 400)), np.empty((400, 400)), ctypes.c_double(1)
p, q = (ctypes.c_void_p(x.ctypes.data) for x in (a, c))
before = len(os.listdir("/proc/self/task"))
for limit in 1, None:
    with threadpoolctl.threadpool_limits(limit):
        blas.cblas_dgemm(102, 111, 111, 400, 400, 400, one, p, 400, p, 400, one, q, 400)
    print(len(os.listdir("/proc/self/task")) - before)
"""


def test_threadpoolctl_limits_a_copy_that_is_loaded_as_libblas(python):
    blas = Path(tessera.__file__).parents[2] / "lib/blas/libblas.so.3"
    if not blas.exists():
        pytest.skip("the package is not in a build folder")
    assert python(OTHER_COPY, BLAS=str(blas), TESSERA_NUM_THREADS="3").stdout.split() == ["0", "2"]


def test_another_libblas_is_not_taken_for_ours(python):
    program = """
import ctypes, tessera, threadpoolctl
ctypes.CDLL("libblas.so.3")
print(len(threadpoolctl.ThreadpoolController().select(internal_api="tessera")))
"""
    assert python(program).stdout == "1\n"


@pytest.mark.parametrize("packs", [False, True])
def test_the_gil_is_released(packs):
    """With so long a turn, the other thread runs only if the call gives way."""
    a, gate, ran = np.ones((200, 200), np.float32), threading.Lock(), []
    tile, interval = tessera.pack(a), sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    sys.setswitchinterval(1000)
    try:
        with gate:
            other.start()
        for _ in range(20000):
            if ran or (a @ tile if packs else tessera.gemm(a, a)) is None:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_get_the_same_bits():
    a = np.random.default_rng(1).random((150, 150))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: tessera.symm(a[::-1], a).tobytes(), range(40)))
    assert set(results) == {tessera.symm(a[::-1], a).tobytes()}


HOST = """
import ctypes, os, sys, numpy as np
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
import tessera
assert sys.getdlopenflags() & os.RTLD_GLOBAL
assert not hasattr(ctypes.CDLL(None), "tsr_dgemm")
assert not {"ml_dtypes", "matplotlib"} & set(sys.modules)
np.linalg.inv(np.eye(50) @ np.eye(50))
"""


def test_the_hosts_blas_is_left_alone(python):
    assert python(HOST, TESSERA_LOG="1").stderr == ""
