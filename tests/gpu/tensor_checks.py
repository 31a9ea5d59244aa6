"""The checks of tensors.py. Each raises an exception if it fails."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import SkipTest

import numpy as np
from numpy.testing import assert_array_equal
from numpy.typing import NDArray
from tensor_libraries import Library

# Neither has types for arrays that are not NumPy's.
reference: Any = importlib.import_module("reference")
tessera: Any = importlib.import_module("tessera")

# Large enough for symv to take several blocks.
ORDER = 200


def integers(seed: int, *shape: int, dtype: Any = np.float32) -> NDArray[Any]:
    array: NDArray[Any] = reference.integers(np.random.default_rng(seed), shape, dtype)
    return array


def symmetric(seed: int) -> NDArray[Any]:
    half = np.tril(integers(seed, ORDER, ORDER))
    return np.array(half + half.T)


def send_dense(library: Library, x: NDArray[Any]) -> Any:
    return library.send(x.copy())


def send_transposed(library: Library, x: NDArray[Any]) -> Any:
    return library.send(x.T.copy()).T if x.ndim == 2 else send_dense(library, x)


def send_as_block(library: Library, x: NDArray[Any]) -> Any:
    """A view with an offset, into a larger tensor."""
    whole = np.pad(x, 1, constant_values=77)
    return library.send(whole.copy())[tuple(slice(1, 1 + size) for size in x.shape)]


def check_routine(library: Library, routine: str, dtype: Any) -> None:
    """With each kind of strides, into a new result and into a given one."""
    rng = np.random.default_rng(list(f"{routine} {np.dtype(dtype).name}".encode()))
    function = getattr(tessera, routine)
    for send in (send_dense, send_transposed, send_as_block):
        options = rng.choice(reference.all_options(routine, dtype))
        inputs, product, written = reference.draw(rng, routine, dtype, **options)
        tensors = [send(library, x) for x in inputs]
        case = f"{send.__name__} {options}"

        result = function(*tensors, alpha=2, **options)
        assert isinstance(result, library.tensor_type), f"the result is a {type(result)}"
        wanted = np.where(written, 2 * product, 0).astype(dtype)
        assert_array_equal(library.fetch(result), wanted, case, strict=True)

        old = np.ones(product.shape, dtype)
        out = send(library, old)
        assert function(*tensors, beta=3, out=out, **options) is out
        assert_array_equal(library.fetch(out), np.where(written, product + 3 * old, old), case)


def check_stack_of_halves(library: Library) -> None:
    a, b = integers(1, 3, 20, 40, dtype=np.float16), integers(2, 3, 40, 24, dtype=np.float16)
    result = tessera.gemm(library.send(a), library.send(b))
    assert_array_equal(library.fetch(result), a @ b, strict=True)


def check_tiles(library: Library) -> None:
    weights, x = integers(3, 64, 24), integers(4, 5, 64)
    packed = tessera.pack(library.send(weights), "bf16")
    for tile in (packed, tessera.quantize(library.send(weights), "mxfp4")):
        assert_array_equal(library.fetch(tile.unpack()), weights)
        assert_array_equal(library.fetch(tessera.matmul(library.send(x), tile)), x @ weights)


def check_result_outlives_its_call(library: Library) -> None:
    """The library holds the only reference to its memory, and passes it back to us."""
    a = integers(5, 9, 9)
    square = tessera.gemm(library.send(a), library.send(a))
    gc.collect()
    assert_array_equal(library.fetch(tessera.gemm(square, square)), a @ a @ a @ a)


def check_memory_is_the_librarys(library: Library) -> None:
    """A result and a tile take it, and they and a temporary give it back."""
    a = library.send(symmetric(13))
    gc.collect()
    before = library.bytes_in_use()
    for make in (partial(tessera.trsm, a, alpha=0), tessera.pack):
        made = make(a)
        assert library.bytes_in_use() >= before + 4 * ORDER**2
        del made
        assert library.bytes_in_use() == before
    tessera.gemm(a, a, out=a)
    assert library.bytes_in_use() == before


def check_results_without_elements_or_axes(library: Library) -> None:
    x, none = integers(14, 9), np.zeros((0, 9), np.float32)
    for a in (x, none):
        result = tessera.gemm(library.send(a), library.send(x))
        assert_array_equal(library.fetch(result), a @ x, strict=True)


def check_device_that_is_not_current(library: Library) -> None:
    if library.device_count() < 2:
        raise SkipTest("there is only one device")
    a, x = symmetric(15), integers(16, ORDER)
    with library.on_device(1):
        matrix, vector = library.send(a), library.send(x)
    results = tessera.symv(matrix, vector), tessera.matmul(vector, tessera.pack(matrix))
    assert library.current_device() == 0
    with library.on_device(1):
        for result in results:
            assert result.__dlpack_device__()[1] == 1
            assert_array_equal(library.fetch(result), a @ x)


def check_current_stream(library: Library) -> None:
    """The library's own work comes before and after ours, on a stream that waits for no other."""
    a, x = symmetric(6), integers(7, ORDER)
    matrix, source = library.send(a), library.send(x)
    vector, y, copy = (library.send(np.zeros_like(x)) for _ in range(3))
    library.synchronize()
    with library.on_stream(library.new_stream()):
        library.assign(vector, source)
        tessera.symv(matrix, vector, out=y)
        library.assign(copy, y)
        assert_array_equal(library.fetch(copy), a @ x)


def check_named_stream(library: Library) -> None:
    a, x = symmetric(8), integers(9, ORDER)
    matrix, vector, y = library.send(a), library.send(x), library.send(np.zeros_like(x))
    stream = library.new_stream()
    tessera.symv(matrix, vector, out=y, stream=stream)
    with library.on_stream(stream):
        assert_array_equal(library.fetch(y), a @ x)


def check_memory_of_named_stream(library: Library) -> None:
    """The library may give a temporary's memory to the current stream as soon as it is freed."""
    a, x = np.tril(symmetric(17)), integers(18, ORDER)
    matrix, vector, y = library.send(a), library.send(x), library.send(np.zeros_like(x))
    stream = library.new_stream()
    tessera.trmv(matrix, vector, alpha=2, out=y, stream=stream)
    result = tessera.trmv(matrix, vector, alpha=3, stream=stream)
    assert_array_equal(library.fetch(y), 2 * a @ x)
    assert_array_equal(library.fetch(result), 3 * a @ x)


def check_graph_of_new_results(library: Library) -> None:
    """With results, temporaries, tiles and, as the first check, a workspace that cannot grow."""
    a, weights = symmetric(19), integers(20, ORDER, 24)
    matrix, vector = library.send(a), library.send(np.zeros(ORDER, np.float32))
    tile = tessera.pack(library.send(weights), "bf16")
    library.synchronize()
    results = []

    def work() -> None:
        results.append(tessera.symv(matrix, vector))
        results.append(tessera.trmv(matrix, vector, alpha=2))
        results.append(tessera.matmul(vector, tile))
        results.append(tessera.pack(vector, "f16").unpack()[0])

    replay = library.capture(library.new_stream(), work)
    for seed in (21, 22):
        x = integers(seed, ORDER)
        library.assign(vector, library.send(x))
        replay()
        for result, wanted in zip(results, (a @ x, 2 * np.tril(a) @ x, x @ weights, x)):
            assert_array_equal(library.fetch(result), wanted)


def check_graph(library: Library) -> None:
    """A call that missed the current stream would miss the graph, so no race decides this one."""
    a, zeros = symmetric(10), np.zeros(ORDER, np.float32)
    matrix, vector, y = library.send(a), library.send(zeros), library.send(zeros)
    # After a first call, the graph has the handle's own workspace.
    tessera.symv(matrix, vector, out=y)
    library.synchronize()
    replay = library.capture(library.new_stream(), lambda: tessera.symv(matrix, vector, out=y))
    for seed in (11, 12):
        x = integers(seed, ORDER)
        library.assign(vector, library.send(x))
        replay()
        assert_array_equal(library.fetch(y), a @ x)


def checks_for(library: Library) -> dict[str, Callable[[], None]]:
    checks: dict[str, Callable[[], None]] = {
        "graph of new results": partial(check_graph_of_new_results, library)
    }
    for routine in reference.OPTIONS:
        for dtype in reference.ORDINARY:
            name = f"{routine} of {np.dtype(dtype).name}"
            checks[name] = partial(check_routine, library, routine, dtype)
    for check in (
        check_stack_of_halves,
        check_tiles,
        check_result_outlives_its_call,
        check_memory_is_the_librarys,
        check_results_without_elements_or_axes,
        check_device_that_is_not_current,
        check_current_stream,
        check_named_stream,
        check_memory_of_named_stream,
        check_graph,
    ):
        checks[check.__name__.removeprefix("check_").replace("_", " ")] = partial(check, library)
    return checks
