#!/bin/sh
# The check of every routine, with every letter: it passes a right result and fails a wrong one.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# Expands the list at the end of --help. m, n and k differ, so that no two can be mixed up.
# batches.sh has the batches.
run 0 "$TESSERA" --help
sed -n '/^Letters and sizes/,/^$/p' out | awk '
    BEGIN { size["m"] = 9; size["n"] = 19; size["k"] = 3; size["c"] = 2 }
    function expand(routine, chosen, rest,    end, i) {
        if (rest == "" || rest == "-") { print routine, chosen rest sizes; return }
        end = index(rest, "]")
        for (i = 2; i < end; i++) expand(routine, chosen substr(rest, i, 1), substr(rest, end + 1))
    }
    NR > 1 {
        for (field = 1; field <= NF; field++)
            if ($field ~ /^[-[]/) { letters = $field; sizes = "" }
            else if ($field in size) sizes = sizes " " size[$field]
            else expand($field, "", letters)
    }' | grep -v _batch >list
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
