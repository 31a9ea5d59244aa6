#!/bin/sh
# abi.sh must notice each kind of incompatible change, and let additions pass.
#
#   abi_can_fail.sh CC LIBTESSERA_SO INCLUDE_DIR
set -eu
cc=$1 library=$2 include=$3 abi=$(dirname "$0")/abi.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    cat "$work/report"
    echo "FAILED: $1"
    exit 1
}

# check_with SED_SCRIPT: on a copy of the headers, changed so.
check_with() {
    cp -R "$include/." "$work/include"
    sed -i "$1" "$work/include"/*.h "$work/include"/tessera/*.h
    sh "$abi" "$cc" "$library" "$work/include" >"$work/report" 2>&1
}
expect_broken() { sed '/^These are new/q' "$work/report" | grep -q "^$1" || fail "it missed $1"; }

! check_with 's/TSR_UPPER = 1/TSR_UPPER = 2/
    s/tsr_handle h, int threads/tsr_handle h, int64_t threads/
    s/^int tsr_get_num_threads/size_t tsr_get_num_threads/
    s/int64_t rows, cols, pitch;/int64_t cols, rows, pitch, more;/
    s/float alpha, beta;/float alpha; int beta;/' || fail "it passed changed headers"
for fact in 'TSR_UPPER = 1' tsr_set_num_threads tsr_get_num_threads tsr_tile.rows \
    'tsr_tile has' tsr_matmul_options.beta; do
    expect_broken "$fact"
done

check_with 's/TSR_UPPER = 1/&, TSR_BOTH = 2/
    s/tsr_overflow overflow; .*/& int64_t later;/
    s/tsr_handle h, int threads/tsr_handle handle, const int32_t count/' ||
    fail "it refused compatible changes"
grep -q ' 0 are not recorded' "$work/report" && fail "it saw no additions"

echo 'int tsr_version(void) { return 0; }' | "$cc" -shared -fPIC -xc - -o "$work/small.so"
library=$work/small.so
! check_with '' || fail "it passed a library that lacks symbols"
for fact in tsr_sgemm cblas_dgemm_64 dgemm_ RowMajorStrg soname; do expect_broken "$fact"; done
