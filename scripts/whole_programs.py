#!/usr/bin/python3
"""Times SciPy's factorisations on Tessera, and on OpenBLAS under two LAPACKs.

Prints a Markdown table. Each pair of libraries has a process of its own, with one thread; the
processes take turns, and the best time counts. It needs a SciPy that links the system's
libblas.so.3 and liblapack.so.3, as Debian's does. One from PyPI brings its own.
"""

import argparse
import contextlib
import ctypes
import math
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"
SYSTEM_LIBRARIES = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")

# A case is a program, the order n of its matrix and, for a band, the number k of superdiagonals.
# LAPACK factors a narrow band column by column, and a wide one in blocks.
CASES = [
    "eigvalsh:1500",
    "eigh:1000",
    "svd:1000",
    "qr:1500",
    "cholesky:2000",
    "lu_factor:2000",
    "solveh_banded:200000:8",
    "solveh_banded:20000:200",
]

# OpenBLAS holds a LAPACK too, with its own code for some of these.
LAPACK_SYMBOLS = ["dsyevr_", "dgesdd_", "dgeqrf_", "dpotrf_", "dgetrf_", "dlaswp_", "dpbsv_"]
BLAS_SYMBOLS = ["ddot_", "dsymv_", "dgemv_", "dtbsv_", "dgemm_", "dtrsm_"]


@dataclass(frozen=True)
class Libraries:
    title: str
    blas: Path
    lapack: Path


def require_bound(libraries: Libraries) -> None:
    """Ends the process unless these libraries alone are mapped, each in its own role."""
    regions = [line.split(maxsplit=5) for line in Path("/proc/self/maps").read_text().splitlines()]
    files = {range(*(int(end, 16) for end in r[0].split("-"))): Path(r[-1]) for r in regions}
    mapped = {f for f in files.values() if re.match(r"lib.*(blas|lapack|blis|mkl|tessera)", f.name)}
    if mapped != {libraries.blas, libraries.lapack}:
        sys.exit(f"{libraries.title}: the libraries mapped are {sorted(map(str, mapped))}")
    for symbols, wanted in (BLAS_SYMBOLS, libraries.blas), (LAPACK_SYMBOLS, libraries.lapack):
        for symbol in symbols:
            address = ctypes.cast(ctypes.CDLL(None)[symbol], ctypes.c_void_p).value
            found = next(file for region, file in files.items() if address in region)
            if found != wanted:
                sys.exit(f"{libraries.title}: {symbol} comes from {found}, not from {wanted}")


def prepare(program: str, n: int, k: int = 0) -> Callable[[], Any]:
    """Returns the call to time. Its matrices are made without the BLAS."""
    import numpy
    import scipy.linalg

    random = numpy.random.default_rng(1)
    function = partial(getattr(scipy.linalg, program), check_finite=False)
    if program == "solveh_banded":
        band = numpy.asfortranarray(random.uniform(-1, 1, (k + 1, n)))
        band[k] = 2 * k + 1
        return partial(function, band, random.uniform(-1, 1, n))
    a = random.uniform(-1, 1, (n, n))
    if program in ("eigvalsh", "eigh", "cholesky"):
        a = a + a.T
    if program == "cholesky":
        a += 2 * n * numpy.eye(n)
    return partial(function, numpy.asfortranarray(a))


def serve(libraries: Libraries, parent: Connection) -> None:
    """A worker: answers each case with its time, and the sum of the magnitudes in its results."""
    prepared = None
    while True:
        case = parent.recv()
        if case != prepared:
            program, *sizes = case.split(":")
            call, prepared = prepare(program, *map(int, sizes)), case
            require_bound(libraries)
        start = time.perf_counter()
        result = call()
        seconds = time.perf_counter() - start
        arrays = result if isinstance(result, tuple) else [result]
        parent.send((seconds, sum(float(abs(array).sum()) for array in arrays)))


@contextlib.contextmanager
def start_worker(libraries: Libraries) -> Iterator[Connection]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "libblas.so.3").symlink_to(libraries.blas)
        Path(folder, "liblapack.so.3").symlink_to(libraries.lapack)
        # Preloaded, the LAPACK comes before a BLAS that has the same symbols.
        os.environ.update(LD_LIBRARY_PATH=folder, LD_PRELOAD="liblapack.so.3")
        os.environ.update(TESSERA_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
        for handicap in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "TESSERA_LOG":
            os.environ.pop(handicap, None)
        ours, theirs = multiprocessing.Pipe()
        worker = multiprocessing.get_context("spawn").Process(
            target=serve, args=(libraries, theirs)
        )
        worker.start()
        theirs.close()
        try:
            yield ours
        finally:
            worker.kill()
            worker.join()


def best_times(case: str, workers: list[Connection], rounds: int) -> list[float]:
    best = [math.inf] * len(workers)
    checksums = []
    for _ in range(rounds):
        for i, worker in enumerate(workers):
            try:
                worker.send(case)
                seconds, checksum = worker.recv()
            except (EOFError, ConnectionError):
                sys.exit(f"{case}: a worker died")
            best[i] = min(best[i], seconds)
            checksums.append(checksum)
    # Rounding moves the sums by far less than this, even those of eigenvectors.
    if not all(math.isclose(checksum, checksums[0], rel_tol=1e-8) for checksum in checksums):
        sys.exit(f"{case}: the results differ: {sorted(set(checksums))}")
    return best


def install_openblas() -> Path:
    """conda-forge's is current, and Debian's is years older."""
    prefix = BUILD / "openblas"
    library = prefix / "lib/libopenblas.so"
    if not library.exists():
        if not shutil.which("micromamba"):
            sys.exit("there is no micromamba to install OpenBLAS; name one with --openblas")
        command = ["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge"]
        if subprocess.run([*command, "openblas"], stdout=sys.stderr).returncode:
            sys.exit("micromamba could not install OpenBLAS; name one with --openblas")
    return library


def select_cases(word: str) -> list[str]:
    """A program's name stands for its usual cases."""
    program, *sizes = word.split(":")
    usual = [case for case in CASES if case.startswith(program + ":")]
    if usual and not sizes:
        return usual
    if usual and len(sizes) == usual[0].count(":") and re.fullmatch(r"\w+(:[1-9][0-9]*)+", word):
        return [word]
    raise argparse.ArgumentTypeError(f"'{word}' is not a program or a case like {' '.join(CASES)}")


def existing_file(name: str | Path) -> Path:
    if not Path(name).is_file():
        sys.exit(f"there is no {name}")
    return Path(name).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", type=select_cases, metavar="PROGRAM[:N[:K]]", help=" ".join(CASES))
    add("--tessera", metavar="LIB", default=BUILD / "lib/blas/libblas.so.3", help="%(default)s")
    ours = BUILD / "lib/blas/liblapack.so.3"
    add("--tessera-lapack", metavar="LIB", default=ours, help="the LAPACK above it, %(default)s")
    add("--openblas", metavar="LIB", help=f"conda-forge's, installed into {BUILD / 'openblas'}")
    lapack = SYSTEM_LIBRARIES / "lapack/liblapack.so.3"
    add("--lapack", metavar="LIB", default=lapack, help="the reference, %(default)s")
    add("--rounds", type=int, default=9, help="turns per library and case, %(default)s")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    arguments = parse_arguments()
    tessera, lapack = existing_file(arguments.tessera), existing_file(arguments.lapack)
    openblas = existing_file(arguments.openblas or install_openblas())
    contenders = [
        Libraries("Tessera", tessera, existing_file(arguments.tessera_lapack)),
        Libraries("OpenBLAS", openblas, lapack),
        Libraries("OpenBLAS on its own LAPACK", openblas, openblas),
    ]
    print(f"Milliseconds on one thread, best of {arguments.rounds},", end=" ")
    print(f"with {lapack.name} and {openblas.name}. A ratio is that time over Tessera's.\n")
    ours, swapped, own = (contender.title for contender in contenders)
    print_row("Program", ours, swapped, "Ratio", own, "Ratio")
    print_row("---", *["---:"] * 5)
    with contextlib.ExitStack() as stack:
        workers = [stack.enter_context(start_worker(contender)) for contender in contenders]
        for case in sum(arguments.cases, []) or CASES:
            program, *sizes = case.split(":")
            shape = [f"{name} = {int(size):,}" for name, size in zip("nk", sizes, strict=False)]
            first, *others = best_times(case, workers, arguments.rounds)
            cells = [", ".join([f"`{program}`", *shape]), f"{first * 1e3:.1f}"]
            for seconds in others:
                cells += [f"{seconds * 1e3:.1f}", f"{seconds / first:.2f}"]
            print_row(*cells)


if __name__ == "__main__":
    main()
