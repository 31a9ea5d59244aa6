#!/bin/sh
# Runs the tests of a Python package, such as scipy.linalg. The first form takes the system's
# package, on Tessera's BLAS and LAPACK. The second takes PyPI's wheel, under `tessera run`.
#
#   python.sh TESSERA_BLAS REFERENCE_DIR PACKAGE
#   python.sh TESSERA_BLAS REFERENCE_DIR PACKAGE TESSERA_COMMAND VENV
#
# A test may fail only if it fails without Tessera too.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
suite=$3

if [ $# -eq 3 ]; then
    python=/usr/bin/python3
    for module in pytest hypothesis "${suite%%.*}"; do
        need "python3-$module" "$python" -I -c "import $module"
    done
    with_tessera() { run_on "$tessera" "$@" && require_lapack; }
    without_tessera() { run_on "$blas_dir/libblas.so.3" "$@"; }
else
    command=$4 python=$("$here/../../scripts/python_env.sh" "$5")
    without_tessera() {
        status=0
        "$@" >report 2>&1 || status=$?
    }
    with_tessera() {
        without_tessera "$command" run --profile -- "$@"
        for routine in sgemm dgesv zgetrf dpotrf dgeqrf zungqr; do
            grep -q "^$routine " report || fail "no call of $routine reached Tessera"
        done
        awk '$1 == "total" && $4 == "100.0%" { print $2, "calls reached Tessera" }' report
    }
fi

# list_failures FILE RUNNER [OPTION]
list_failures() {
    "$2" "$python" -I -m pytest -q -rfE -o "cache_dir=$scratch/cache" -m 'not slow' ${3:+"$3"} \
        --pyargs "$suite"
    sed -nE 's/ - .*//; s/^(FAILED|ERROR) //p' report | sort -u >"$1"
    case $status in
    0) ;;
    1) [ -s "$1" ] || fail "$2: pytest failed, and named no test" ;;
    *) fail "$2: exit status $status" ;;
    esac
}

list_failures ours with_tessera
grep -E '[0-9]+ passed' report || fail "no test passed"
[ -s ours ] || exit 0

cat report
list_failures theirs without_tessera --last-failed
comm -23 ours theirs >report
[ ! -s report ] || fail "the tests just above pass without Tessera"
echo "Each of these failures happens without Tessera too."
