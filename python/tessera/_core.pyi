from collections.abc import Callable
from typing import Any, Literal, Protocol

from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypeAlias

class _HasDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...

_Array: TypeAlias = ArrayLike | _HasDLPack
_Out: TypeAlias = NDArray[Any] | _HasDLPack
_Trans: TypeAlias = Literal["N", "T", "C"] | bool
_Side: TypeAlias = Literal["left", "right"]

# A result is out, or else an array of the inputs' library.
def gemv(
    a: _Array,
    x: _Array,
    *,
    trans: _Trans = "N",
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def symv(
    a: _Array,
    x: _Array,
    *,
    lower: bool = True,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def hemv(
    a: _Array,
    x: _Array,
    *,
    lower: bool = True,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def trmv(
    a: _Array,
    x: _Array,
    *,
    lower: bool = True,
    trans: _Trans = "N",
    unit_diagonal: bool = False,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def tbmv(
    a: _Array,
    x: _Array,
    *,
    lower: bool = True,
    trans: _Trans = "N",
    unit_diagonal: bool = False,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def gemm(
    a: _Array,
    b: _Array,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def symm(
    a: _Array,
    b: _Array,
    *,
    lower: bool = True,
    side: _Side = "left",
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def hemm(
    a: _Array,
    b: _Array,
    *,
    lower: bool = True,
    side: _Side = "left",
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def trsm(
    a: _Array,
    b: _Array,
    *,
    side: _Side = "left",
    lower: bool = True,
    trans: _Trans = "N",
    unit_diagonal: bool = False,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def syrk(
    a: _Array,
    *,
    lower: bool = True,
    trans: _Trans = "N",
    alpha: complex = 1,
    beta: complex = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...
def herk(
    a: _Array,
    *,
    lower: bool = True,
    trans: _Trans = "N",
    alpha: float = 1,
    beta: float = 0,
    out: _Out | None = None,
    stream: Any = None,
) -> Any: ...

# The rest is for the package's own use, and trusts the addresses that it is given.

version: str

_Sizes: TypeAlias = tuple[int, ...]
# A device and a stream. On a GPU, a function may follow that allocates as `allocate` does.
_Place: TypeAlias = tuple[int, int] | tuple[int, int, Callable[[int], tuple[object, int]]]
_View: TypeAlias = tuple[int, int, _Sizes, _Sizes]  # address, tsr_type, shape, steps in elements
_Tile: TypeAlias = tuple[int, int, int, int, int, int]  # the members of a tsr_tile
_Code: TypeAlias = tuple[int, int, int]  # DLPack's code, bits and lanes

# Returns the memory's owner and its address.
def allocate(place: _Place, size: int, /) -> tuple[object, int]: ...
def copy(place: _Place, to: _View, source: _View, /) -> None: ...
def download(place: _Place, to: int, source: int, size: int, /) -> None: ...
def synchronize(place: _Place, /) -> None: ...

# From a matrix of float64 whose rows are contiguous, to as many float32 in C order.
def round_to_odd(to: NDArray[Any], source: NDArray[Any], /) -> None: ...

# Returns the tensor's owner, address, type, shape, steps and flags.
def open_capsule(capsule: object, /) -> tuple[object, int, _Code, _Sizes, _Sizes | None, int]: ...
def make_capsule(
    owner: object,
    view: _View,
    device: tuple[int, int],
    code: _Code,
    has_version: bool,
    flags: int,
    /,
) -> object: ...

# Returns the usual pitch, and the size of the buffer.
def tile_size(tile: _Tile, /) -> tuple[int, int]: ...

# The size of the buffer, at the tile's own pitch.
def tile_bytes(tile: _Tile, /) -> int: ...
def tile_clear(place: _Place, tile: _Tile, /) -> None: ...
def tile_move(
    place: _Place, dst: _Tile, src: _Tile, row: int, col: int, inserts: bool, saturates: bool, /
) -> None: ...

# The rule is whether to avoid clipping if it quantizes, and otherwise whether to saturate.
def tile_scale(
    place: _Place,
    dst: _Tile,
    src: _Tile,
    scales: _Tile,
    along_columns: bool,
    quantizes: bool,
    rule: bool,
    /,
) -> None: ...
def tile_matmul(
    place: _Place,
    c: _Tile,
    a: _Tile,
    b: _Tile,
    a_scales: _Tile | None,
    b_scales: _Tile | None,
    alpha: float,
    beta: float,
    bias: int,
    relu: bool,
    /,
) -> None: ...

# tile @ x, or x @ tile, on the CPU. None unless x is a plain matrix or vector of float32 that fits.
def tile_times_ndarray(
    tile: _Tile, scales: _Tile | None, x: object, is_left: bool, /
) -> NDArray[Any] | None: ...
