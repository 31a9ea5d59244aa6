#!/bin/sh
# Runs the tests of a Python package, such as scipy.linalg, on the reference LAPACK.
#
#   python.sh TESSERA_BLAS REFERENCE_DIR PACKAGE
#
# A test may fail only if it fails on the reference BLAS too.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
suite=$3

# The system's Python and packages: a SciPy from PyPI brings a BLAS of its own.
python=/usr/bin/python3
for module in pytest hypothesis "${suite%%.*}"; do
    need "python3-$module" "$python" -I -c "import $module"
done

# list_failures BLAS FILE
list_failures() {
    run_on "$1" "$python" -I -m pytest -q -rfE -p no:cacheprovider -m 'not slow' --pyargs "$suite"
    sed -nE 's/ - .*//; s/^(FAILED|ERROR) //p' report | sort -u >"$2"
    case $status in
    0) ;;
    1) [ -s "$2" ] || fail "pytest failed on $1, and named no test" ;;
    *) fail "exit status $status on $1" ;;
    esac
    grep -E '[0-9]+ passed' report || fail "no test passed on $1"
}

list_failures "$tessera" ours
[ -s ours ] || exit 0

cat report
list_failures "$blas_dir/libblas.so.3" theirs
comm -23 ours theirs >report
[ ! -s report ] || fail "the tests just above pass on the reference BLAS"
echo "Each of these failures happens on the reference BLAS too."
