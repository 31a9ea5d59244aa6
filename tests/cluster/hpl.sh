#!/bin/sh
# Runs HPL on two ranks, on Tessera and on OpenBLAS in turn, and prints the best time of each.
#
#   [OPENBLAS=LIBRARY] [HPL_N=5000] [HPL_ROUNDS=3] hpl.sh TESSERA_BLAS REFERENCE_DIR
#
# HPL exits 0 when it fails, so its report is read.
set -eu
export LC_ALL=C
order=${HPL_N:-5000} rounds=${HPL_ROUNDS:-3} openblas=${OPENBLAS:-}
refuse() {
    printf '%s\n' "$1" >&2
    exit 2
}
# in_range NAME VALUE LEAST MOST
in_range() {
    case $2 in
    *[!0-9]* | 0* | ???????*) ;;
    *) [ "$2" -lt "$3" ] || [ "$2" -gt "$4" ] || return 0 ;;
    esac
    refuse "$1 is '$2', must be a whole number from $3 to $4"
}
in_range HPL_N "$order" 500 40000
in_range HPL_ROUNDS "$rounds" 1 100
if [ -n "$openblas" ]; then
    grep -qs openblas_get_config -- "$openblas" ||
        refuse "OPENBLAS is '$openblas', must be the path of OpenBLAS's shared library"
    openblas=$(realpath -- "$openblas")
fi

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need hpcc test -x /usr/bin/hpcc

# find_in PACKAGE FILE sets found: the file as installed, or else in an unpacked copy of the
# package. Installing OpenBLAS would make it the system's BLAS, and some images leave out examples.
find_in() {
    found=$2
    [ ! -e "$found" ] || return 0
    echo "Unpacking $1 into a temporary folder"
    apt-get -qq download "$1" >report 2>&1 || fail "there is no $2, and $1 cannot be downloaded"
    dpkg-deb --extract "$1"_*.deb unpacked
    found=$scratch/unpacked$2
}
[ -n "$openblas" ] || [ ! -e "$2/libopenblas.so.0" ] || openblas=$(realpath "$2/libopenblas.so.0")
if [ -z "$openblas" ]; then
    find_in libopenblas0-pthread "$2/openblas-pthread/libopenblas.so.0"
    openblas=$(realpath "$found")
fi
mkdir peer
ln -s "$openblas" peer/libblas.so.3
# OpenBLAS chooses its own kernels, and says which.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OPENBLAS_VERBOSE=2

find_in hpcc /usr/share/doc/hpcc/examples/_hpccinf.txt
input() { sed -E "s/^[0-9]+( +Ns)/$1\\1/; s/^[0-9]+( +NBs)/$2\\1/; s/^[0-9]+( +Ps)/1\\1/" "$found"; }
input 200 32 >small
input "$order" 256 >large

# hpcc runs other benchmarks first, which at HPL's size take a hundred times as long as HPL. It opens
# its input twice for those and again for HPL, so pipes hand it a small problem the first two times.
# shellcheck disable=SC2094 # once a pipe is open, what comes next takes its name
feed() {
    { mkfifo next && mv next hpccinf.txt && cat small; } >hpccinf.txt
    { cp large next && mv next hpccinf.txt && cat small; } >hpccinf.txt
}
feeder=
trap '[ -z "$feeder" ] || kill "$feeder" 2>/dev/null; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# solve NAME BLAS adds a line to the file NAME: seconds, Gflop/s and the scaled residual.
solve() {
    rm -f hpccinf.txt hpccoutf.txt
    mkfifo hpccinf.txt
    feed &
    feeder=$!
    run_ranks "$2" 2 /usr/bin/hpcc
    cat hpccoutf.txt >>report
    grep -qx "HPL_N=$order" report || fail "HPL did not solve a system of order $order on $1"
    wait "$feeder"
    feeder=
    grep -q '^||Ax-b||.* PASSED$' report || fail "HPL's residual check on $1"
    awk -F '= *' '/^HPL_time=/ { time = $2 } /^HPL_Tflops=/ { rate = 1000 * $2 }
        /^\|\|Ax-b/ { residual = $2 + 0 } END { print time, rate, residual }' report >>"$1"
}
for _ in $(seq "$rounds"); do
    solve Tessera "$tessera"
    solve OpenBLAS "$scratch/peer/libblas.so.3"
done

echo "HPL: N = $order on two ranks of one thread, best of $rounds; every residual check passed"
for name in Tessera OpenBLAS; do
    sort -g $name | sed -n "1s/^/$name /p"
done | awk '{ printf "%-9s %8.3f s %8.1f Gflop/s   scaled residual %.4f\n", $1, $2, $3, $4 }
    NR == 1 { ours = $2 } END { printf "OpenBLAS takes %.2f times as long\n", $2 / ours }'
echo "OpenBLAS is ${openblas##*/}$(sed -n 's/^Core: \(.*\)/, with its \1 kernels/p' report | sed 1q)"
