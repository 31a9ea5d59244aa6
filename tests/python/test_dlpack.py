"""Other libraries' tensors on the CPU."""

import gc
import sys
import types
import weakref

import ml_dtypes
import numpy as np
import pytest
import tessera
from producer import Legacy, Producer, Versioned, inside
from reference import OPTIONS, ORDINARY, all_options, check_routine

equal = np.testing.assert_array_equal
A, X = np.array([[1.0, 2], [3, 4]]), np.array([1.0, -1])


@pytest.mark.parametrize("version", [None, (1, 0), (1, 9)])
def test_every_routine(version):
    rng, made = np.random.default_rng(1), []

    def send(x):
        made.append(Producer(x, version))
        return made[-1]

    for routine in OPTIONS:
        for dtype in ORDINARY:
            options = rng.choice(all_options(routine, dtype))
            check_routine(
                tessera, rng, routine, dtype, options, send, lambda x: getattr(x, "array", x)
            )
    assert all(each.is_given_back() and each.streams == [None] for each in made)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float16, ml_dtypes.bfloat16])
def test_other_types(dtype):
    a, pinned = A.astype(dtype), (3, 0)
    equal(tessera.trmv(Producer(a.T, device=pinned), X), np.tril(a.T.astype(float)) @ X)
    equal(Producer(X) @ tessera.pack(Producer(a)), X @ a.astype(float))


def test_a_misaligned_out():
    out = np.frombuffer(bytearray(17), offset=1)
    tessera.gemv(A, X, out=Producer(out))
    equal(out, A @ X)


@pytest.mark.parametrize(
    "error, options, words",
    [
        (ValueError, {"flags": 1}, "out is read-only"),
        (ValueError, {"flags": 2}, "out is read-only"),  # a copy
        (BufferError, {"version": (2, 0)}, "out cannot .* version 2"),
        (BufferError, {"ndim": 65}, "out cannot .* 65 axes"),
        (TypeError, {"lanes": 4}, r"out cannot .* dtype, .* \(2, 64, 4\)"),
        (BufferError, {"device": (10, 0)}, "out is on DLPack device 10"),
        (ValueError, {"device": (2, 1)}, "out is on CUDA device 1, but a is on the CPU"),
    ],
)
def test_refusals(error, options, words):
    out = Producer(np.zeros(2), **options)
    with pytest.raises(error, match=f"^gemv: {words}"):
        tessera.gemv(A, X, out=out)
    gc.collect()
    assert not out.array.any() and ("device" in options or out.is_given_back())


def test_a_missing_gpu_is_an_error():
    with pytest.raises(RuntimeError, match="tsr_create_cuda"):
        tessera.syrk(Producer(A, device=(2, 200)))


def test_a_result_goes_to_the_inputs_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "arrays", types.SimpleNamespace(from_dlpack=lambda x: [x]))
    theirs = type("Array", (Producer,), {"__module__": "arrays.dense"})
    (product,) = X @ tessera.pack(theirs(A))
    equal(np.from_dlpack(product), X @ A)

    (result,) = tessera.gemm(A, theirs(A))
    equal(np.from_dlpack(result), A @ A)
    capsules = [result.__dlpack__(max_version=v) for v in (None, (0, 8), (1, 0), (2, 0))]
    assert [type(inside(each)) for each in capsules] == [Legacy, Legacy, Versioned, Versioned]
    assert {inside(each).tensor.data for each in capsules} == {np.from_dlpack(result).ctypes.data}
    copied = result.__dlpack__(max_version=(1, 0), copy=True)
    assert (
        inside(copied).flags == 2 and inside(copied).tensor.data != inside(capsules[0]).tensor.data
    )
    with pytest.raises(BufferError):
        result.__dlpack__(dl_device=(2, 0))

    alive = weakref.ref(result)
    del result, capsules[1:]
    assert alive()
    del capsules
    assert not alive()


def test_pytorch():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    a, x = torch.tensor(A), torch.tensor(X)
    for dtype in torch.float64, torch.complex64, torch.float16, torch.bfloat16:
        p, y = a.to(dtype), x.to(dtype, copy=True)
        torch.testing.assert_close(tessera.gemm(p.T.expand(3, 2, 2), p), (p.T @ p).expand(3, 2, 2))
        torch.testing.assert_close(tessera.trmv(p, y), p.tril() @ y)
        assert tessera.gemv(p, y, beta=1, out=y) is y and y.tolist() == [0, -2]
    assert tessera.gemm(x, x).item() == 2 and tessera.gemm(a[:0], a).shape == (0, 2)
    assert tessera.gemv(a.long(), x > 0).tolist() == [1, 3]
    tile = tessera.pack(a, torch.bfloat16)
    torch.testing.assert_close(x.float() @ tile, (x @ a).float())
    torch.testing.assert_close(tile.unpack(torch.bfloat16), a.bfloat16())
    equal(np.asarray(tile), A)
    for awkward in torch.nn.Parameter(x), (x + 1j).conj(), (x * 1j).conj().imag:
        with pytest.raises(BufferError, match="^gemv: x cannot"):
            tessera.gemv(a, awkward)
