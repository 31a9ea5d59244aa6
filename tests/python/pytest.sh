#!/bin/sh
# Runs pytest on the package in BUILD, or says that it is skipped. In CI a skip is a failure.
# PRELOAD names libraries for Python alone.
#
#   pytest.sh BUILD ARGUMENT...
set -eu
here=$(dirname "$0")
build=$1
shift

if ! python=$("$here/../../scripts/python_env.sh" "$build/venv"); then
    echo "skipped: the Python packages cannot be installed into $build/venv"
    [ -n "${TESSERA_NEEDS_PYTHON:-}" ] || exit 77
    exit 1
fi
export PYTHONPATH="$build/python" TESSERA="$build/bin/tessera"
LD_PRELOAD=${PRELOAD:-} exec "$python" -m pytest -q -rs -p no:cacheprovider "$@"
