#!/bin/sh
# Prints the path of a Python that has ml_dtypes, after installing that and NumPy into VENV if need
# be. Fails where it cannot, as without a network.
#
#   scripts/ml_dtypes_python.sh VENV
set -eu
python=$1/bin/python

if ! "$python" -I -c 'import ml_dtypes' 2>/dev/null; then
    python3 -m venv "$1" >&2
    "$python" -m pip install --quiet --disable-pip-version-check --retries 1 --only-binary :all: \
        'ml_dtypes==0.7.*' >&2
fi
echo "$python"
