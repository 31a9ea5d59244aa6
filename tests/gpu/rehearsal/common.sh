# shellcheck shell=sh
# Sourced by every rehearsal. It lays out `build` as the GPU check would have built it, but with the
# programs for the stand-in driver, which take only a few of their cases.
: "${BUILD:?}" "${ROOT:?}"
if ! python3 -c 'import sys, venv; sys.exit(sys.version_info < (3, 9))'; then
    echo 'skipped: the GPU check needs Python 3.9 or later'
    exit 77
fi
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../../cli/checks.sh"
unset MAKEFLAGS MAKELEVEL CMAKE_FLAGS PYTHONPATH LD_LIBRARY_PATH

# script PATH: makes a program of the shell commands on standard input.
script() {
    rm -f "$1"
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

# Neither this machine's toolkit nor its Python's packages may play a part.
mkdir -p toolkit/bin build/bin build/tests/gpu
script toolkit/bin/nvcc </dev/null
export NVCC="$scratch/toolkit/bin/nvcc" PATH="$scratch/toolkit/bin:$PATH"
python3 -m venv --without-pip venv
python=$scratch/venv/bin/python

emulated=$BUILD/tests/cuda programs=build/tests/gpu few='--percent=1 --max-work=300'
echo "exec '$emulated/emulated_gpu_check' \"\$@\" $few" | script $programs/cuda_conformance
echo "exec '$emulated/emulated_gpu_batch_check' \"\$@\" $few" |
    script $programs/cuda_batch_conformance
echo "exec '$emulated/emulated_extensions' \"\$@\" $few" |
    script $programs/cuda_extension_conformance
echo "exec '$emulated/factors/emulated_gpu_factor_check' \"\$@\" $few" |
    script $programs/cuda_factor_conformance
echo "exec '$emulated/emulated_gpu_level1_check' \"\$@\" --percent=1" |
    script $programs/cuda_level1_conformance
script $programs/cuda_tile_conformance <<END
case \$* in *--suite=*) ;; *) set -- "\$@" --suite=move_small ;; esac
exec '$emulated/emulated_gpu_tile_check' "\$@" --percent=1 --max-work=100000
END
for name in streams graphs cublas_streams; do
    ln -s "$emulated/rehearsal/emulated_$name" "$programs/cuda_$name"
done
for name in cublas_routines cublas_example; do
    ln -s "$emulated/compat/$name" "$programs/cuda_$name"
done

# The check's `tessera` runs on the stand-in too, with a few small cases in place of each suite.
printf '%s\n' 'ssymv L 70' '[Products]' 'sgemm NN 9 9 9' 'dtrmv LNN 40' >gpu.cases
printf '%s\n' 'copy f16 f32 9 9' 'matmul f32 f32 bf16:NZ 1 35 70' >tiles.cases
tessera=$BUILD/tests/cli/mock/mock_tessera
script build/bin/tessera <<END
[ "\$1" = bench ] || exec '$tessera' "\$@"
suite=\$2
shift 2
exec '$tessera' bench "$scratch/\$suite.cases" --rounds 1 --seconds 1e-6 "\$@"
END

# Empty files hide any real cuBLAS.
mkdir no_cublas
for name in libcublas.so.13 libcublas.so.12 libcublas.so; do : >no_cublas/$name; done
export LD_LIBRARY_PATH="$scratch/no_cublas"

# use_mock_cublas FOLDER: puts the imitation of cuBLAS there, where the check has to find it.
use_mock_cublas() {
    mkdir -p "$1" libraries
    cp "$BUILD/tests/cli/mock/libcublas.so.13" "$1"
    cp "$BUILD/lib/libtessera.so.0" libraries
    export LD_LIBRARY_PATH="$scratch/libraries"
}

# It insists on the options that make a finding count. The stand-in's own checks play memcheck, and
# to save time the other tools only pretend to run the program.
script toolkit/bin/compute-sanitizer <<'END'
[ "$1 $3 $4 $5" = '--tool --error-exitcode 1 --print-limit' ] || exit 2
tool=$2
shift 6
echo '========= COMPUTE-SANITIZER'
if [ -n "${SANITIZER_SAYS:-}" ]; then
    echo "========= $SANITIZER_SAYS"
    exit 1
fi
[ "$tool" != memcheck ] || exec "$@"
echo 'device: 1 passed, 0 failed'
END

# check STATUS ARGUMENT...: runs the check on `build`, with its logs in `logs`.
check() {
    expected=$1
    shift
    run "$expected" "$python" "$ROOT/scripts/gpu_check" --build build --logs logs --jobs 2 "$@"
    ends_in_summary logs
}

# ends_in_summary LOGS: what was printed last is the summary in that folder, and is short.
ends_in_summary() {
    bytes=$(wc -c <"$1/summary.txt")
    [ "$bytes" -lt 4000 ] || fail "the summary has $bytes bytes"
    matches "$1/summary.txt" '^gpu-check: '
    tail -c "$bytes" out | cmp -s - "$1/summary.txt" || fail 'the summary did not come last'
}
