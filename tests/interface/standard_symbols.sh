#!/bin/sh
# Prints the symbols that standard_symbols.txt stands for, and the two variables.
#
#   standard_symbols.sh           all of them
#   standard_symbols.sh lapack    only LAPACK's
awk -v only="${1:-}" '!/^#/ && (!only || $1 == only) {
    for (t = 1; t <= length($2); t++)
        for (i = 3; i <= NF; i++) {
            name = $i
            sub(/\?/, substr($2, t, 1), name)
            if ($1 != "cblas") print name "_\n" name "_64_"
            if ($1 == "cblas" || $1 == "both")
                print "cblas_" name "\ncblas_" name "_64\ncblas_" name "64_"
        }
} END { if (!only) print "RowMajorStrg\nCBLAS_CallFromC" }' "$(dirname "$0")/standard_symbols.txt"
