#!/bin/sh
# The stages for PyTorch and CuPy, with imitations of them on the stand-in driver.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

if [ -z "${PRELOAD:-}" ]; then
    echo "skipped: this needs the Python package, and gcc's AddressSanitizer to preload"
    exit 77
fi
if ! python=$("$ROOT/scripts/python_env.sh" "$BUILD/venv"); then
    echo "skipped: the Python packages cannot be installed into $BUILD/venv"
    [ -n "${TESSERA_NEEDS_PYTHON:-}" ] || exit 77
    exit 1
fi
ln -s "$BUILD/python" build/python
script preloaded <<END
export LD_PRELOAD='$PRELOAD' ASAN_OPTIONS=detect_leaks=0
export PYTHONPATH='$ROOT/tests/gpu/rehearsal/imitations'
exec '$python' "\$@"
END
python=$scratch/preloaded

check 0 --prebuilt torch cupy
for library in torch cupy; do
    matches out "^$library +ok .* [1-9][0-9]+ cases passed, 0 failed"
    holds out "    $library 0 (an imitation)"
done

export STAND_IN_VICE=drops_kernels
check 1 --prebuilt torch
holds out 'torch: graph of new results: AssertionError: '
matches out '^torch +FAILED .*  1 cases passed' # which only counts the allocator's bytes

export STAND_IN_VICE=ignores_streams
check 1 --prebuilt cupy
for name in 'current stream' 'named stream' graph 'graph of new results'; do
    holds logs/interop.log "[cupy] FAILED: $name: "
done
matches out '^cupy +FAILED .* 4 failed'
