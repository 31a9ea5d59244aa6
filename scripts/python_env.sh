#!/bin/sh
# Prints the path of a Python that has tests/python/requirements.txt, after installing those into
# VENV if need be. Fails where it cannot, as without a network. $PYTHON makes the environment.
#
#   scripts/python_env.sh VENV
set -eu
requirements=$(dirname "$0")/../tests/python/requirements.txt
python=$1/bin/python

# Tests that start together take turns.
mkdir -p "$1"
exec 9>"$1/lock"
flock 9
if ! cmp -s "$requirements" "$1/requirements.txt"; then
    "${PYTHON:-python3}" -m venv "$1" >&2
    "$python" -m pip install --quiet --disable-pip-version-check --retries 1 --no-compile \
        --only-binary :all: --requirement "$requirements" >&2
    cp "$requirements" "$1/requirements.txt"
fi
echo "$python"
