"""CUDA tensors, on the stand-in driver. Its work runs only when something waits for it."""

import contextlib
import ctypes
import gc
import pickle
import sys
from ctypes import byref, c_size_t, c_void_p
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
import tessera
from producer import Producer, inside
from reference import OPTIONS, ORDINARY, all_options, check_routine, integers, rearranged

C = ctypes.CDLL(None)
if not hasattr(C, "stand_in_pending"):
    pytestmark = pytest.mark.skip("the stand-in driver is not preloaded, as ctest does with gcc")
equal = np.testing.assert_array_equal
A, X = np.float32([[1, 2], [3, 4]]), np.float32([1, -1])
DEVICE, LEGACY = 1, 1


class Gpu:
    """Another library on the same device, with a handle of its own."""

    def __init__(self):
        self.handle, self.blocks = c_void_p(), []
        assert C.tsr_create_cuda(byref(self.handle), DEVICE) == 0
        C.stand_in_new_stream.restype = c_void_p
        self.stream = C.stand_in_new_stream()

    def send(self, x, kind=Producer):
        whole, memory = x if x.base is None else x.base, c_void_p()
        size = c_size_t(whole.nbytes)
        assert C.tsr_malloc(self.handle, byref(memory), c_size_t(size.value + 64)) == 0
        assert C.tsr_upload(self.handle, memory, c_void_p(whole.ctypes.data), size) == 0
        self.blocks.append(memory)
        offset = x.ctypes.data - whole.ctypes.data if x.size else 0
        tensor = kind(x, device=(2, DEVICE), address=memory.value + offset)
        tensor.download = lambda: self.download(whole, memory)
        return tensor

    def download(self, to, memory):
        """On the legacy stream, which waits for no other."""
        assert (
            C.tsr_download(self.handle, c_void_p(to.ctypes.data), memory, c_size_t(to.nbytes)) == 0
        )

    def wait_for(self, stream):
        C.tsr_set_stream(self.handle, c_void_p(stream))
        assert C.tsr_synchronize(self.handle) == 0
        C.tsr_set_stream(self.handle, None)

    def fetch(self, x):
        if isinstance(x, Producer):
            x.download()
            return x.array
        capsule = x.__dlpack__(stream=LEGACY, max_version=(1, 0))
        tensor = inside(capsule).tensor
        assert tuple(tensor.device) == x.__dlpack_device__() == (2, DEVICE)
        shape, steps = tensor.shape[: tensor.ndim], tensor.strides[: tensor.ndim]
        flat = np.empty(np.prod(shape, dtype=int), x.dtype)
        self.download(flat, c_void_p(tensor.data))
        return np.lib.stride_tricks.as_strided(flat, shape, [n * flat.itemsize for n in steps])


@pytest.fixture(scope="module")
def device():
    device = Gpu()
    # The package keeps a handle and its workspace, which a matrix of this order needs.
    tessera.symv(*(device.send(np.ones(shape, np.float32)) for shape in ((200, 200), 200)))
    return device


@pytest.fixture
def gpu(device):
    gc.collect()
    before = C.stand_in_resources() - len(device.blocks)
    yield device
    while device.blocks:
        assert C.tsr_free(device.handle, device.blocks.pop()) == 0
    gc.collect()
    assert C.stand_in_resources() == before


@pytest.mark.parametrize("routine", OPTIONS)
def test_every_routine(gpu, routine):
    rng = np.random.default_rng(1)
    for dtype in ORDINARY * 3:
        options = rng.choice(all_options(routine, dtype))
        check_routine(tessera, rng, routine, dtype, options, gpu.send, gpu.fetch)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_narrow_types_and_stacks(gpu, dtype):
    rng = np.random.default_rng(2)
    a, b = (rearranged(rng, integers(rng, shape, dtype)) for shape in [(2, 1, 3, 4), (3, 4, 2)])
    result = gpu.fetch(tessera.gemm(gpu.send(a), gpu.send(b)))
    assert result.dtype == dtype
    equal(result.astype(float), a.astype(float) @ b.astype(float))
    result = gpu.fetch(tessera.trmv(gpu.send(A.astype(dtype)), gpu.send(X.astype(dtype))))
    assert (result.dtype, result.tolist()) == (dtype, [1, -1])


def test_a_call_is_queued_on_the_stream_and_copies_nothing(gpu):
    for given, stream in [
        (None, LEGACY),
        (0, LEGACY),
        (gpu.stream, gpu.stream),
        (SimpleNamespace(cuda_stream=gpu.stream), gpu.stream),
        (SimpleNamespace(ptr=2), 2),
        (SimpleNamespace(__cuda_stream__=lambda: (0, gpu.stream)), gpu.stream),
    ]:
        tensors = a, x, y = gpu.send(A), gpu.send(X), gpu.send(np.zeros_like(X))
        C.stand_in_forget_calls()
        tessera.symv(a, x, out=y, stream=given)
        assert [C.stand_in_calls(name) for name in (b"cuMem", b"cuStreamSync", b"cuCtxSync")] == [
            0
        ] * 3
        assert all(each.streams == [stream] and each.is_given_back() for each in tensors)
        queued = [each for each in (LEGACY, 2, gpu.stream) if C.stand_in_pending(c_void_p(each))]
        assert queued == [stream]
        gpu.wait_for(stream)
        equal(gpu.fetch(y), [-2, -1])


@pytest.fixture
def torch(gpu, monkeypatch):
    """A library with a current stream and an allocator. tests/gpu has fuller imitations."""

    def empty(size, *, dtype, device):
        assert (dtype, device) == ("uint8", f"cuda:{DEVICE}")
        block = gpu.send(np.zeros(size, np.uint8))
        block.data_ptr = lambda: block.address
        block.view = lambda _: SimpleNamespace(as_strided=lambda *_: block)
        torch.blocks.append(block)
        return block

    cuda = SimpleNamespace(
        current_stream={DEVICE: SimpleNamespace(cuda_stream=gpu.stream)}.get,
        device={DEVICE: contextlib.nullcontext()}.get,
        is_current_stream_capturing=lambda: torch.captures,
    )
    torch = SimpleNamespace(cuda=cuda, empty=empty, from_dlpack=None, blocks=[], captures=False)
    torch.uint8, torch.float32 = "uint8", "float32"
    torch.send = lambda x: gpu.send(x, type("Tensor", (Producer,), {"__module__": "torch"}))
    monkeypatch.setitem(sys.modules, "torch", torch)
    return torch


def test_a_new_result_is_the_librarys_and_waits_for_nothing(gpu, torch):
    a, x = torch.send(A), torch.send(X)
    C.stand_in_forget_calls()
    result = tessera.trmv(a, x, alpha=2)
    # The result and a temporary are all that was allocated, each by the library's own call.
    assert len(torch.blocks) == C.stand_in_calls(b"cuMemAlloc") == 2 and result is torch.blocks[0]
    assert a.streams == [gpu.stream] and C.stand_in_pending(c_void_p(gpu.stream))
    gpu.wait_for(gpu.stream)
    equal(gpu.fetch(result).view(np.float32), [2, -2])


def test_memory_for_another_stream_is_ordered_with_the_current_one(gpu, torch):
    other = C.stand_in_new_stream()
    tile = tessera.pack(torch.send(A), stream=other)
    assert torch.blocks[0].streams == [other]
    torch.captures = True
    del tile
    assert C.stand_in_pending(c_void_p(other))
    torch.captures = False
    tessera.pack(torch.send(A))
    assert not C.stand_in_pending(c_void_p(other))
    gpu.wait_for(gpu.stream)


def test_a_failure_of_the_allocator_is_raised_as_it_is(gpu, torch):
    def refuse(*_, **__):
        raise OverflowError("no room")

    torch.empty = refuse
    y = torch.send(np.zeros_like(X))
    with pytest.raises(OverflowError, match="no room"):
        tessera.trmv(torch.send(A), torch.send(X), alpha=2, out=y)
    gpu.wait_for(gpu.stream)
    equal(gpu.fetch(y), [0, 0])


def test_the_drivers_memory_waits_for_its_own_stream_before_it_is_freed(gpu):
    result = tessera.gemm(gpu.send(A), gpu.send(A), stream=gpu.stream)
    for needs_no_wait in gpu.stream, -1:
        result.__dlpack__(stream=needs_no_wait)
        assert C.stand_in_pending(c_void_p(gpu.stream))
    C.stand_in_forget_calls()
    del result
    assert C.stand_in_calls(b"cuStreamSynchronize") == 2  # its own, and the default one


def test_a_result_is_ordered_with_the_next_stream(gpu):
    square = tessera.gemm(gpu.send(A), gpu.send(A), stream=gpu.stream)
    result = tessera.gemm(square, square)
    equal(gpu.fetch(result), A @ A @ A @ A)
    capsule = result.__dlpack__(max_version=(1, 0), dl_device=(1, 0))
    assert (tuple(inside(capsule).tensor.device), inside(capsule).flags) == ((1, 0), 2)
    assert ctypes.string_at(inside(capsule).tensor.data, 16) == (A @ A @ A @ A).tobytes()


def test_tiles(gpu):
    w = integers(np.random.default_rng(3), (40, 9), np.float32)
    x, bias = w[:, 0].copy(), w[0].copy()
    tile = tessera.quantize(gpu.send(w), "mxfp4", stream=gpu.stream)
    equal(gpu.fetch(gpu.send(x) @ tile), x @ w)
    equal(gpu.fetch(tile.data), tessera.quantize(w, "mxfp4").data)
    cache = tessera.Tile.zeros((41, 9), "bf16", like=tile)
    cache.insert(tile, 1, stream=gpu.stream)
    equal(gpu.fetch(cache.unpack()), np.vstack([0 * bias, w]))
    result = tessera.matmul(gpu.send(x), cache[:40], bias=gpu.send(bias), relu=True)
    equal(gpu.fetch(result), np.maximum(x[1:] @ w[:39] + bias, 0))


def test_matmul_keeps_float64_and_complex(gpu):
    for a in A + np.float64([2**-40, 0]), A * np.complex64(1j):
        result = gpu.fetch(tessera.matmul(gpu.send(a), gpu.send(np.eye(2, dtype=a.dtype)), alpha=2))
        assert result.dtype == a.dtype
        equal(result, 2 * a)


def test_saturation_and_a_part_of_a_scaled_tile(gpu):
    tile = tessera.pack(gpu.send(np.float32([np.inf, -np.inf])), "e4m3", saturate=True)
    equal(gpu.fetch(tile.unpack()), [[448, -448]])
    w = integers(np.random.default_rng(4), (70, 9), np.float32)
    part = tessera.quantize(gpu.send(w), "mxfp4").extract((30, 3), 37, 5)
    equal(gpu.fetch(part.unpack()), w[37:67, 5:8])


def test_refusals(gpu):
    a, wide = gpu.send(A), gpu.send(A.astype(float))
    with pytest.raises(TypeError, match="^matmul: the product is of float64, .* no relu"):
        tessera.matmul(wide, wide, relu=True)
    with pytest.raises(TypeError, match="^matmul: out has dtype float64, .* on a GPU"):
        tessera.matmul(a, tessera.pack(a), out=wide)
    with pytest.raises(TypeError, match="^pack: a has dtype float64, .* on a GPU"):
        tessera.pack(wide, "f16")
    with pytest.raises(TypeError, match="on a GPU cannot be pickled"):
        pickle.dumps(tessera.pack(a)[:1])
    with pytest.raises(TypeError, match="^gemv: a has dtype float32, .* float64 on a GPU"):
        tessera.gemv(a, gpu.send(X.astype(float)))
    with pytest.raises(ValueError, match="^gemv: x is on the CPU, but a is on CUDA device 1"):
        tessera.gemv(a, X)
    with pytest.raises(TypeError, match="^syrk: stream is 'main'"):
        tessera.syrk(a, stream="main")
    with pytest.raises(TypeError, match="on a GPU"):
        np.asarray(tessera.pack(a))
    C.stand_in_fail(b"cuLaunchKernel", 0, 701)
    with pytest.raises(RuntimeError, match="701"):
        tessera.gemm(a, a)
    C.stand_in_fail(b"cuMemAlloc", 0, 2)
    with pytest.raises(MemoryError):
        tessera.gemm(a, a)
