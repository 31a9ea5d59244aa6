#!/bin/sh
# Builds the sdist, and the wheel from that, then installs it in a clean environment and tests it
# there. The wheel is built as build/ is, so ccache has the library's objects.
#
#   wheel.sh VENV SCRATCH
set -eu
root=$(realpath "$(dirname "$0")/../..")
python=$("$root/scripts/python_env.sh" "$(realpath -m "$1")")
scratch=$(realpath -m "$2")
pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }

mkdir -p "$scratch"
cd "$scratch"
rm -rf dist source clean
pip install build
"$python" -m build --quiet --sdist --outdir dist "$root"
mkdir source
tar -xzf dist/tessera_blas-*.tar.gz -C source --strip-components=1
pip wheel ./source --no-deps --wheel-dir dist -C build-dir=build \
    -C cmake.define.TESSERA_WERROR=ON -C cmake.define.TESSERA_CUDA=OFF
rm -rf source

"$python" -m venv --without-pip clean
pip --python clean/bin/python install --no-compile dist/tessera_blas-*.whl pytest
clean/bin/tessera-plot --help >/dev/null
clean/bin/python -I - <<'END'
import importlib.metadata, pathlib, sys, tessera, threadpoolctl

(library,) = threadpoolctl.ThreadpoolController().select(internal_api="tessera").info()
assert pathlib.Path(library["filepath"]).is_relative_to(sys.prefix), library
assert importlib.metadata.version("tessera-blas") == tessera.__version__
files = {str(file) for file in importlib.metadata.files("tessera-blas")}
assert {"tessera/py.typed", "tessera/_core.pyi"} <= files
assert all(file.startswith("tessera") or file.endswith("/tessera-plot") for file in files), files
END
clean/bin/python -I -m pytest -q -p no:cacheprovider "$root/tests/python/test_process.py" \
    "$root/tests/python/test_routines.py" -k 'not complex'
