"""The tiles that pickles/ holds. Release a228407 wrote those files, with NumPy 1.24, by

    python3 stored_tiles.py pickles/a228407

Every later release must open them, so they are never written again. If the form of a pickle
changes, add that release's files beside them.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import tessera

# Every type and scale here holds these exactly.
VALUES = np.float32(np.arange(35 * 6).reshape(35, 6) ** 2 % 11 % 7 - 3)
SCALED = VALUES * np.float32(2.0 ** np.arange(6))
SCALED[32:] /= 8


def cases():
    """Each name has a tile, and the values that it holds."""
    formats = zip(
        ["f32", "f16", "bf16", "i32", "i8", "e4m3", "e5m2", "hif8", "e2m1"],
        ["nd", "dn", "nz", "zn", "zz2"] * 2,
    )
    small = VALUES[:5, :3]
    tiles = {name: (tessera.pack(small, name, layout=layout), small) for name, layout in formats}
    plain, mxfp4 = tessera.pack(VALUES, "e4m3"), tessera.quantize(SCALED, "mxfp4")
    peaks = np.maximum.reduceat(abs(SCALED), [0, 32]).T
    return {
        **tiles,
        "e1m2": (tessera.pack(small / 4, "e1m2"), small / 4),
        "empty": (tessera.Tile.zeros((0, 3)), VALUES[:0, :3]),
        "corner": (plain[:20, :5], VALUES[:20, :5]),
        "transpose": (plain.T, VALUES.T),
        "mxfp4": (mxfp4, SCALED),
        "mxfp4 corner": (mxfp4[:33, :4], SCALED[:33, :4]),
        "mxfp4 transposed corner": (mxfp4.T[:5, :7], SCALED.T[:5, :7]),
        "mxfp4 scales": (mxfp4.scales, 2 ** np.floor(np.log2(peaks / 4))),
        "mxfp8": (tessera.quantize(SCALED.T, axis=1), SCALED.T),
        "mxfp8_e5m2": (tessera.quantize(SCALED, "mxfp8_e5m2", layout="nd"), SCALED),
    }


if __name__ == "__main__":
    for protocol in 2, 5:  # which name a method, and hold an array, in different ways
        tiles = {name: tile for name, (tile, _) in cases().items()}
        Path(f"{sys.argv[1]}-protocol{protocol}.pickle").write_bytes(pickle.dumps(tiles, protocol))
