#!/bin/sh
# What the libraries offer to a program, and what they ask of it.
#
#   symbols.sh LIBTESSERA_SO LIBBLAS_SO LIBTESSERA_A INCLUDE_DIR
set -eu
shared=$1 blas=$2 static=$3 include=$4
export LC_ALL=C

public=$(mktemp)
trap 'rm -f "$public" "$public.blas"' EXIT
{
    grep -ohE '\<tsr_[a-z0-9_]+\(' "$include"/tessera.h "$include"/tessera/*.h | tr -d '('
    sh "$(dirname "$0")/standard_symbols.sh"
} | sort -u >"$public"

fail() {
    echo "FAILED: $1"
    exit 1
}
defined() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u; }

defined --dynamic "$shared" | diff "$public" - ||
    fail "$shared lacks the symbols marked < or leaks those marked >"
sh "$(dirname "$0")/openblas_symbols.sh" | sort -u - "$public" >"$public.blas"
defined --dynamic "$blas" | diff "$public.blas" - ||
    fail "$blas lacks the symbols marked < or leaks those marked >"

for library in "$shared" "$blas"; do
    ! readelf --dynamic "$library" | grep NEEDED |
        grep -vE '\[(libc|libdl|libm|libpthread|ld-linux.*)\.so' ||
        fail "$library needs more than libc, libdl, libm and pthreads"
    readelf --dynamic "$library" | grep -q NODELETE || fail "dlclose would unload $library"
done
readelf --dynamic "$blas" | grep -q 'SONAME.*\[libblas\.so\.3\]' ||
    fail "the soname of $blas is not libblas.so.3"

# Nothing can be hidden in an archive, so internal names keep to a prefix.
defined "$static" | grep -v '^tsri_' | diff "$public" - ||
    fail "the static library lacks the symbols marked <, or those marked > lack the prefix tsri_"

echo "$(wc -l <"$public") public symbols, and no others"
