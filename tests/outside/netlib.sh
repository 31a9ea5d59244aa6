#!/bin/sh
# Runs one of netlib's testers with Tessera preloaded in front of the reference BLAS.
#
#   netlib.sh LIBRARY_DIR REFERENCE_DIR TESTER [INPUT]
#
# The testers exit 0 when they fail, so their pass lines are compared with the reference's own.
# The loader goes on when a preload fails, so its trace must show who served each routine.
set -eu
library_dir=$1 reference_dir=$2 tester=$2/$3 input=${4:+$2/$4}
symbols=$(realpath "$(dirname "$0")/../interface/standard_symbols.txt")

if [ ! -x "$tester" ]; then
    echo "skipped: there is no $tester (libblas-test on Debian and Ubuntu)"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $1"
    cat report
    exit 1
}

# count_passes INPUT [VARIABLE=VALUE...] sets passes. Some testers report to a file of their own.
count_passes() {
    from=$1
    shift
    rm -f ./*.out trace.*
    env LD_LIBRARY_PATH="$library_dir:$reference_dir" "$@" "$tester" <"$from" >report 2>&1 ||
        fail "exit status $?"
    find . -name '*.out' -exec cat {} + >>report
    passes=$(grep -cE 'PASSED|- PASS -' report) || fail "no pass lines"
}

# Whether a routine, spelt as in an input file, is Tessera's. Sets symbol.
is_ours() {
    case $1 in
    cblas_*) symbol=$1 ;;
    *) symbol=$(echo "$1" | tr '[:upper:]' '[:lower:]')_ ;;
    esac
    grep -qxF -- "$symbol" "$symbols"
}

routines_in() { awk '/PUT F FOR NO TEST/ { print $1 }' "$1"; }

check() {
    count_passes "$2"
    expected=$passes
    count_passes "$2" LD_PRELOAD=libtessera.so LD_DEBUG=libs,bindings LD_DEBUG_OUTPUT=trace
    ! grep -qE 'FAIL|FATAL|SUSPECT|ABANDONED' report || fail "the tester complains"
    [ "$passes" -eq "$expected" ] || fail "$passes pass lines, and the reference has $expected"
    grep -qF "calling init: $library_dir/libtessera.so" trace.* || fail "Tessera was not loaded"
    served=
    for routine in $(routines_in "$2"); do
        is_ours "$routine" || continue
        grep -q "libtessera\.so .* symbol .$symbol'" trace.* || fail "$symbol was not Tessera's"
        served="$served $symbol"
    done
    echo "$1: $passes pass lines, as on the reference; Tessera served:${served:- nothing}"
}

check "shipped sizes" "${input:-/dev/null}"
[ -n "$input" ] || exit 0
[ -n "$served" ] || fail "the input names none of Tessera's routines"

# The testers' arrays end at 65. Larger sizes are slow, so they go to Tessera's routines alone.
sed -E -e 's/^.*(NUMBER OF VALUES OF N)$/6 \1/; t' -e 's/^.*(VALUES OF N)$/7 16 31 33 64 65 \1/' \
    -e 's/^.*(NUMBER OF VALUES OF K)$/5 \1/; t' -e 's/^.*(VALUES OF K)$/1 3 8 17 40 \1/' \
    "$input" >larger
grep -q '^7 16 ' larger || fail "the sizes in $input were not found"
for routine in $(routines_in "$input"); do
    is_ours "$routine" || sed -i -E "s/^($routine +)T/\\1F/" larger
done
check "larger sizes" larger
