#!/bin/sh
# The check of every routine, with every letter: it passes a right result and fails a wrong one.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# batches.sh has the batches.
every_case_under Letters 9 19 | grep -v _batch >list
for case in 'drotg -' 'idamax - 19' 'zgbmv C 19 3' 'ctrsm RLCU 9 19' 'sgemm_invariant TN 9 19 3'; do
    matches list "^$case\$"
done
cat >>list <<'END'
sgbmv N 3 7
dtbsv UTN 3 7
ztbsv LNN 5 0
dtpsv UNN 1
strsv LNU 1500
stbsv UNN 100000 1
sasum - 100000
dsyr2k LN 300 40
zhpr2 U 900
END

# A BLAS whose routines do nothing.
awk '$1 !~ /_/ && !seen[$1]++ {
    print ($1 ~ /^i/ ? "int" : "double"), $1 "_(void) { return 0; }"
}' list | "$CC" -shared -fPIC -x c - -o idle.so

bench 0 list --threads 1 --peer ./idle.so
holds out 'was checked and is right'
time='[0-9]+\.[0-9]{3}'
[ "$(grep -cE "^[a-z0-9_]+ [-A-Z]+[ 0-9]* +$time +(wrong|-) " out)" -eq "$(wc -l <list)" ] ||
    fail 'not every case has a time for Tessera and none for the idle peer'
[ "$(grep -c ' wrong ' out)" -eq "$(grep -cvE '_|^[cz](symv|spmv|syr|spr) ' list)" ] ||
    fail 'the idle peer was not tried on every standard routine'

# The definitions must hold for a library that shares no habit with Tessera.
if [ ! -e "$REFERENCE_BLAS" ]; then
    echo 'skipped: the reference BLAS as a peer, which needs libblas3'
    exit 77
fi
grep -vE '_|axpby|gemmt' list >standard
bench 0 standard --threads 1 --peer "$REFERENCE_BLAS"
is_empty err
