#!/bin/sh
# Real programs, where they are installed: their results are right, and their calls arrive.
#
#   real.sh debian_numpy | r | octave | pip_numpy VENV
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

case $1 in
debian_numpy | pip_numpy)
    python=/usr/bin/python3
    if [ "$1" = pip_numpy ]; then
        python=$("$here/../../scripts/python_env.sh" "$2") || skip "cannot install packages into $2"
    fi
    "$python" -I -c 'import scipy' 2>/dev/null || skip "$python has no NumPy and SciPy"
    profile 0 "$python" -I -W error "$here/algebra.py"
    has_row zdotc_sub 1 n=1234
    has_row zdotu 1 n=1234
    has_row ssymv 1 n=23
    has_row dorgqr '[12]' 'm=37 n=11 k=11'
    has_row dgetrf 1 'm=19 n=13'
    has_row dgbsv 1 'n=29 kl=1 ku=2 nrhs=1'
    if [ "$1" = pip_numpy ] && [ "$(nproc)" -ge 2 ]; then
        (
            unset TESSERA_NUM_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS
            mkdir limits && cd limits && under 0 "$python" -I "$here/limits.py" && prints right
        ) || exit 1
    fi
    ;;
r)
    command -v Rscript >/dev/null || skip 'needs r-base-core (its name on Debian and Ubuntu)'
    profile 0 Rscript --vanilla "$here/algebra.R"
    ;;
octave)
    command -v octave-cli >/dev/null || skip 'needs octave (its name on Debian and Ubuntu)'
    profile 0 octave-cli --norc --no-history "$here/algebra.m"
    matches err '^zdotc '
    ;;
*) fail "unknown program $1" ;;
esac

prints right
matches err '^dgemm '
has_row dsyrk 1 'n=11 k=37'
if [ "$1" != octave ]; then
    has_row dgesv 1 'n=19 nrhs=3'
    has_row dpotrf 1 n=19
fi
# The calls that the other LAPACK makes arrive too, except in a wheel, where they are bound inside it.
[ "$1" = pip_numpy ] || matches err '^zhemv '
