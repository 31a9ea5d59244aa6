#!/bin/sh
# liblapack.so.3: its symbols, and the Tessera that it finds, however it is loaded.
#
#   liblapack.sh FOLDER REFERENCE_DIR LAPACK_USER LAPACK_USER_WITH_HANDLER
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR
. "$here/../cli/checks.sh"
blas=$1/libblas.so.3 lapack=$1/liblapack.so.3 system=$2 user=$3 user_with_handler=$4
other_blas=$system/blas/libblas.so.3 reference=$system/lapack/liblapack.so.3
lapacke=$system/liblapacke.so.3
for file in "$other_blas" "$reference" "$lapacke"; do
    [ ! -e "$file" ] || continue
    echo "skipped: there is no $file (libblas3, liblapack3 and liblapacke on Debian and Ubuntu)"
    exit 77
done
export LC_ALL=C
unset LD_LIBRARY_PATH LD_PRELOAD TESSERA_LOG

# ---- The symbols ----

defined() { nm --dynamic --defined-only "$1" | awk '{ print $3 }' | sort; }
sh "$here/standard_symbols.sh" lapack | sort >ours
{ defined "$reference" && echo tessera_lapack_xerbla; } | sort -u - ours >expected
defined "$lapack" | diff expected - >out || fail 'symbols are lacking (<) or extra (>)'

# Each of ours is a jump, and so cannot be netlib's routine either.
nm --dynamic --defined-only --print-size --radix=d "$lapack" | awk '$2 > 32 { print $4 }' | sort |
    comm -12 ours - >out
is_empty out

# ---- One runtime ----

# reaches ARGUMENT...: the log shows a call of ours, and those that netlib's driver makes.
reaches() {
    run 0 "$@" solve netlib
    for routine in dgesv sgetrf sgetrs; do matches err "^tessera: ${routine}_ "; done
}
reaches "$user" "$blas" log "$lapack"
reaches "$user" "$lapack" "$blas" log "$lapack"
reaches "$user" "$lapack" log
matches err '^tessera: dgemm_ '

# A program that links libtessera gets that one for LAPACK too.
tessera=$1/../libtessera.so.0
reaches env LD_PRELOAD="$tessera" "$user" "$tessera" log "$lapack"

mkdir copy
cp "$blas" "$lapack" copy
reaches env LD_DEBUG=libs "$user" copy/liblapack.so.3 copy/libblas.so.3 log copy/liblapack.so.3
! grep -F "$1" err || fail 'the copy uses the original'

run 0 env LD_LIBRARY_PATH="$1" "$user" "$blas" log "$lapacke" lapacke
matches err '^tessera: dgels_ '

# ---- Beside another BLAS, which does the work of netlib's routines ----

reaches "$user" "$other_blas" "$blas" log "$lapack"
lacks err dgemm_
# As Debian's alternatives arrange it.
mkdir links
ln -s "$other_blas" "$lapack" links
reaches env TESSERA_LOG=1 "$user" links/liblapack.so.3
lacks err dgemm_

rm copy/libblas.so.3
run 127 "$user" "$other_blas" copy/liblapack.so.3 solve
holds err "needs Tessera's libblas.so.3"

# ---- Errors ----

# With LAPACK first, as `-llapack -lblas` has it, its xerbla_ is the one that everything finds.
for first in "$lapack" "$blas"; do
    run 0 env LD_PRELOAD="$first" "$user" "$lapack" errors
    printf 'tessera: %s has an illegal value\n' 'DGESV: argument 4' 'DPTTRF: argument 1' \
        'cblas_dgemv: argument 3' | cmp -s - err || fail 'those are not the three messages'
    run 0 env LD_PRELOAD="$first" "$user_with_handler" "$lapack" errors
    printf 'the program heard %s\n' 'DGESV  4' 'DPTTRF 1' 'DGEMV  2' | cmp -s - out ||
        fail 'those are not the three errors'
    is_empty err
done

run 0 "$user" "$lapack" infinite
holds err DGEBAL
