#!/bin/sh
# Runs against_ml_dtypes.py, or says that it is skipped. In CI a skip is a failure.
#
#   against_ml_dtypes.sh VENV LIBRARY
set -eu
here=$(dirname "$0")

if ! python=$("$here/../../scripts/python_env.sh" "$1"); then
    echo "skipped: ml_dtypes cannot be installed into $1"
    [ -n "${TESSERA_NEEDS_PYTHON:-}" ] || exit 77
    exit 1
fi
exec "$python" -I "$here/against_ml_dtypes.py" "$2"
