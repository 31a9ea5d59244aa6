#!/bin/sh
# Which calls are taken over, and how they are counted.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # the shells under test expand them
. "$(dirname "$0")/common.sh"
caller=$PROGRAMS/caller host=$PROGRAMS/host
usual=$PROGRAMS/libplugin.so foreign=$PROGRAMS/libforeign_plugin.so
export LC_ALL=C

# Every standard routine has all its spellings, and only Tessera's hook is exported besides.
sh "$here/../interface/standard_symbols.sh" | grep -vE '^(xerbla|lsame|RowMajor|CBLAS_)' |
    sed -E '/^cblas_.*_64$/ !{ p; s/^/scipy_/; }' | sed '$a tessera_run_displaced_threads' | sort >expected
nm --dynamic --defined-only "${TESSERA%/*}/../lib/tessera/libtessera_run.so" |
    awk '{ print $3 }' | sort | diff expected - >out || fail 'symbols are lacking (<) or extra (>)'

set -- ddot_ 32 ddot_64_ 64 scipy_ddot_ 32 scipy_ddot_64_ 64 cblas_ddot 32 cblas_ddot_64 64 \
    cblas_ddot64_ 64 scipy_cblas_ddot 32 scipy_cblas_ddot64_ 64 \
    dgetrf_ 32 dgetrf_64_ 64 scipy_dgetrf_ 32 scipy_dgetrf_64_ 64
printf '%s %s\n' "$@" >expected
for how in under profile; do
    # shellcheck disable=SC2046 # a list of words
    $how 0 "$caller" $(cut -d ' ' -f 1 expected) reflect
    cmp -s expected out || fail "the widths should be: $*"
done
has_row ddot 9 'n=0\.\.1'
has_row dgetrf 4 'm=2 n=1'
has_row dlarfb 1 'm=2 n=3 k=1'

run 1 "$caller" dot # without Tessera
profile 0 "$caller" dot threads
has_row ddot 40001 n=3
has_row total 40001 ''
profile 0 "$caller" dot fork dot fork dot _exit
has_row ddot 7 n=3
profile 137 "$caller" forget dot dot kill
has_row ddot 2 n=3
profile 0 sh -c '"$0" dot & "$0" dot dot; wait' "$caller"
has_row ddot 3 n=3

# Eleven classes of sizes become five rows, and no call is lost.
profile 0 "$caller" sizes
[ "$(awk '$1 == "ddot" { rows++; calls += $2 } END { print rows, calls }' err)" = '5 103' ] ||
    fail 'expected 103 calls in 5 rows'
has_row ddot '[0-9]+' 'n=[0-9.]+ \(the rest\)'

# Nested, each command hears of the calls under it.
profile 0 sh -c '"$0" dot; "$1" run -- "$0" dot dot' "$caller" "$TESSERA"
has_row total 3 ''
lacks err warning
under 0 sh -c '"$0" dot; "$1" run --profile -- "$0" dot dot' "$caller" "$TESSERA"
has_row total 2 ''
lacks err warning

for how in under profile; do
    $how 0 "$PROGRAMS/caller_with_handlers" errors
    prints 'the program heard DGEMM  3' 'the program heard cblas_dgemm 5' \
        'the program heard DPPTRF 4'
    $how 0 "$caller" errors
    prints 'the other BLAS heard DGEMM  3' 'the other BLAS heard DGEMM  4' \
        'the other BLAS heard DPPTRF 4'

    # Each plugin keeps its own integers, pivots, complex results and LAPACK errors, in either order.
    heard=$(printf 'pivot 2\nthe plugin heard DPPTRF 4')
    $how 0 "$host" "$usual" "$foreign"
    prints 'ddot 9 9 zdotu 4' "$heard" 'tail call 9' 'ddot 9 0 zdotu -1' "$heard"
    $how 0 "$host" "$foreign" "$usual"
    prints 'ddot 9 0 zdotu -1' "$heard" 'tail call 0' 'ddot 9 9 zdotu 4' "$heard"
done
has_row zdotu 1 n=1
has_row dgetrf 2 'm=2 n=1'
has_row total 8 ''
