"""Tiles in pickles, and in the read-only memory that those may leave them in."""

import copy
import dataclasses
import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import stored_tiles
from producer import Producer
from stored_tiles import VALUES
from tessera import matmul, pack, quantize
from tessera._tensor import Tensor
from tessera._tile import Tile

equal = np.testing.assert_array_equal
CASES = stored_tiles.cases()
WITH_JOBLIB = """
import joblib, numpy as np, tessera

def work(tile):
    try:
        tile.insert([1])
    except ValueError as error:
        return str(error), tile.unpack().sum()

tile = tessera.pack(np.ones((1024, 512)))
for words, total in joblib.Parallel(2)(joblib.delayed(work)(tile) for _ in range(2)):
    assert words.startswith("insert: tile is read-only") and total == 1024 * 512
"""


def check_same(opened, tile, values):
    assert repr(opened) == repr(tile)
    equal(opened.unpack(), values)
    equal(opened.extract(opened.shape).unpack(), values)


@pytest.mark.parametrize("name", ["a228407-protocol2", "a228407-protocol5"])
def test_stored_pickles_open_whole(name):
    opened = pickle.loads((Path(__file__).parent / "pickles" / f"{name}.pickle").read_bytes())
    assert opened.keys() == CASES.keys()
    for case, (tile, values) in CASES.items():
        check_same(opened[case], tile, values)
        assert (opened[case].pitch, opened[case].data.tobytes()) == (
            tile.pitch,
            tile.data.tobytes(),
        )
        check_same(pickle.loads(pickle.dumps(opened[case])), tile, values)
    equal(np.ones(33, np.float32) @ opened["mxfp4 corner"], CASES["mxfp4 corner"][1].sum(0))
    assert pickle.loads(pickle.dumps(opened["corner"])).nbytes < opened["corner"].nbytes
    opened["corner"].insert([9])
    assert opened["transpose"].unpack()[0, 0] == 9


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_tile_comes_back(protocol):
    for tile, values in CASES.values():
        check_same(pickle.loads(pickle.dumps(tile, protocol)), tile, values)


@pytest.mark.parametrize("make", [pack, quantize, lambda a: quantize(a, "mxfp4", axis=1)])
@pytest.mark.parametrize("rows, cols", [(3, 5), (199, 128), (200, 127)])
def test_a_pickle_of_a_view_holds_only_the_view(make, rows, cols):
    tile = make(np.ones((200, 128)))
    view, alone = tile[:rows, :cols], make(np.ones((rows, cols)))
    pairs = [(view, alone), (view.T, alone.T), (view[:], alone), (view.scales, alone.scales)]
    for given, expected in pairs:
        assert len(pickle.dumps(given)) <= len(pickle.dumps(expected)) + 64
        for opened in pickle.loads(pickle.dumps(given)), copy.deepcopy(given):
            assert given is None or opened.data.tobytes() == expected.data.tobytes()


def test_a_whole_tile_is_pickled_without_a_copy_and_a_shallow_copy_shares():
    tile, buffers = pack(VALUES), []
    pickle.dumps(tile.T, 5, buffer_callback=buffers.append)
    assert np.shares_memory(np.asarray(buffers[0]), tile.data)
    copy.copy(tile[:2]).insert([9])
    assert tile.unpack()[0, 0] == 9


def with_layout(layout):
    """A pickle of a tile with any layout at all."""

    class Forged:
        def __reduce__(self):
            return object.__new__, (Tile,), {"_layout": layout, "_library": None}

    return pickle.dumps(Forged())


def buffer(array):
    return Tensor.from_numpy(array, "uint8")


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"cols": 10**6}, r"has shape \(.*, 1000000\) and pitch \d+, which need|must be at least"),
        ({"rows": 10**6, "pitch": 10**6}, "which need .* bytes, but a buffer of"),
        ({"pitch": 64}, "which need .* bytes, but a buffer of"),
        ({"pitch": 1}, "must be at least"),
        ({"rows": -1}, "must be at least 0"),
        ({"rows": 2**70}, "has shape"),
        ({"rows": 1.5}, "has shape"),
        ({"dtype": "float64"}, "which no tile has"),
        ({"name": "zz"}, "which no tile has"),
        ({"memory": buffer(np.zeros(1, np.uint8))}, "but a buffer of 1$"),
        ({"memory": buffer(np.zeros(9999, object))}, "contiguous buffer of bytes"),
        ({"memory": buffer(np.zeros((9999, 0), np.uint8))}, "contiguous buffer of bytes"),
        ({"memory": None}, "no memory"),
    ],
)
def test_a_shape_that_does_not_fit_the_buffer_is_refused(changes, words):
    plain, scaled = pack(VALUES)._layout, quantize(VALUES)._layout
    equal(pickle.loads(with_layout(plain)).unpack(), VALUES)
    with_bad_scales = dataclasses.replace(
        scaled, scales=dataclasses.replace(scaled.scales, **changes)
    )
    for layout in dataclasses.replace(plain, **changes), with_bad_scales:
        with pytest.raises(ValueError, match=f"^the pickle is damaged: .*({words})"):
            pickle.loads(with_layout(layout))


@pytest.mark.parametrize("changes", [{"rows": 32}, {"axis": 1}, {"axis": 2}, {"dtype": "int8"}])
def test_scales_that_do_not_fit_the_tile_are_refused(changes):
    with pytest.raises(ValueError, match="^the pickle is damaged: .*scales"):
        pickle.loads(with_layout(dataclasses.replace(quantize(VALUES)._layout, **changes)))


def read_only(tile):
    buffers = []
    pickled = pickle.dumps(tile, 5, buffer_callback=buffers.append)
    return pickle.loads(pickled, buffers=[bytes(each) for each in buffers])


@pytest.mark.parametrize(
    "write",
    [
        lambda t: t.insert([4]),
        lambda t: t[:1].insert(pack([4])),
        lambda t: matmul(np.ones((t.shape[0], 1), "f"), np.ones((1, t.shape[1]), "f"), out=t),
        lambda t: matmul(np.ones((t.shape[0], 1), "d"), np.ones((1, t.shape[1]), "d"), out=t),
        lambda t: t.data.fill(4),
    ],
)
def test_read_only_tiles_refuse_every_write(write):
    plain, scaled = read_only(pack(VALUES)), read_only(quantize(VALUES))
    for tile in plain, plain.T, scaled.scales:
        with pytest.raises(ValueError, match="read-only"):
            write(tile)
        write(copy.deepcopy(tile))
    for tile in plain, scaled:
        equal(np.ones(35, np.float32) @ tile, VALUES.sum(0))
        equal(tile.extract((2, 2), 33, 1).unpack(), VALUES[33:, 1:3])


def test_a_read_only_buffer_is_not_lent_to_another_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "other", SimpleNamespace(from_dlpack=lambda x: "lent"))
    tile = pack(type("Tensor", (Producer,), {"__module__": "other"})(VALUES))
    assert tile.data == "lent"
    assert not read_only(tile).data.flags.writeable


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.float16])
def test_a_read_only_out_of_matmul_is_refused(dtype):
    out = np.frombuffer(bytes(8), dtype)[:1]
    for given in out, Producer(out, flags=1):
        with pytest.raises(ValueError, match="^matmul: out is read-only"):
            matmul([1], pack([1]), out=given)


def test_a_worker_of_joblib_survives(python):
    python(WITH_JOBLIB)
