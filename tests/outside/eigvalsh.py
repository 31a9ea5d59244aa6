"""SciPy's eigvalsh on the reference LAPACK, with and without Tessera preloaded.

python3 eigvalsh.py LIBRARY_DIR REFERENCE_BLAS_DIR REFERENCE_LAPACK_DIR
"""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ORDER = 1500
SKIPPED = 77


def compute():
    """The child's part: prints the eigenvalues and the files that are mapped."""
    import numpy
    import scipy.linalg

    a = numpy.random.default_rng(1).standard_normal((ORDER, ORDER))
    eigenvalues = scipy.linalg.eigvalsh(a + a.T)
    maps = Path("/proc/self/maps").read_text()
    json.dump({"eigenvalues": eigenvalues.tolist(), "maps": maps}, sys.stdout)


def require(condition, complaint):
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def run_child(libraries, **variables):
    """Returns the eigenvalues and the number of dsymv calls that Tessera logged."""
    search_path = ":".join(str(library.parent) for library in libraries)
    child = subprocess.run(
        [sys.executable, __file__],
        env={**os.environ, "LD_LIBRARY_PATH": search_path, "TESSERA_LOG": "1", **variables},
        capture_output=True,
        text=True,
    )
    require(child.returncode == 0, f"exit status {child.returncode}\n{child.stderr[-2000:]}")
    report = json.loads(child.stdout)
    for library in libraries:
        require(str(library.resolve()) in report["maps"], f"{library} was not mapped")
    return report["eigenvalues"], child.stderr.count("tessera: dsymv_ ")


def main(library_dir, blas_dir, lapack_dir):
    reference = [Path(blas_dir, "libblas.so.3"), Path(lapack_dir, "liblapack.so.3")]
    if not find_spec("scipy") or not all(library.exists() for library in reference):
        print("skipped: needs the packages python3-scipy, libblas3 and liblapack3")
        return SKIPPED

    expected, calls = run_child(reference)
    require(calls == 0, "Tessera took part in the run without it")
    tessera = Path(library_dir, "libtessera.so")
    got, calls = run_child([tessera, *reference], LD_PRELOAD=tessera.name)
    # The reduction to tridiagonal form makes one call for each column, but for a last small block.
    require(calls > 0.8 * ORDER, f"only {calls} calls reached Tessera's dsymv_")

    # Both runs are backward stable, so they differ by a modest multiple of eps times the norm.
    bound = ORDER * sys.float_info.epsilon * max(map(abs, expected))
    errors = [abs(one - other) for one, other in zip(got, expected, strict=True)]
    require(len(errors) == ORDER, f"{len(errors)} eigenvalues")
    require(all(error <= bound for error in errors), f"the eigenvalues differ by over {bound:.1e}")
    print(f"{calls} calls of dsymv_; the eigenvalues agree within {max(errors):.1e}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else compute())
