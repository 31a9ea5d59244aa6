#!/bin/sh
# The table of routines in docs/api.md names all that the library exports, and says where they run.
#
#   api_table.sh API_MD SERVED LIBTESSERA_SO INCLUDE_DIR
set -eu
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The lines that served.c would print, if the table were true.
awk -F '|' -v standard="$work/standard" '
/^\| Routines \|/ { inside = 1 }
!/^\|/ { inside = 0 }
inside && /`/ {
    names = split($2, name, "`")
    for (i = 2; i < names; i += 2)
        for (column = 4; column <= 5; column++)
            for (t = split($column, types, " "); t > 0; t--) {
                if (types[t] == "no") continue
                symbol = "tsr_" name[i]
                type = sub(/\?/, types[t], symbol) ? "-" : types[t]
                print symbol, type, column == 4 ? "CPU" : "CUDA"
                if (type == "-" && column == 4 && ($6 == " yes " || index($6, " " types[t] " ")))
                    print symbol >standard
            }
}' "$1" | sort >"$work/table"

fail() {
    echo "FAILED: $1"
    exit 1
}
"$2" >"$work/served"
sort "$work/served" | diff "$work/table" - ||
    fail "the table promises the lines marked <, and lacks those marked >"

# What tessera.h itself declares is no routine, and nor are the two that measure a tile. LAPACK
# has another page.
grep -hoE '\<tsr_\w+\(' "$4/tessera.h" "$4/tessera/lapack.h" | tr -d '(' >"$work/others"
nm --dynamic --defined-only "$3" >"$work/symbols"
grep -oE '\<tsr_\w+' "$work/symbols" | grep -vxFf "$work/others" |
    grep -vxE 'tsr_tile_(pitch|bytes)' | sort >"$work/exported"
cut -d ' ' -f 1 "$work/table" | uniq | diff - "$work/exported" ||
    fail "the library does not export the routines marked <, and the table lacks those marked >"
sed -n 's/.* \(.*\)_$/tsr_\1/p' "$work/symbols" | grep -xFf "$work/exported" | sort >"$work/fortran"
sort "$work/standard" | diff - "$work/fortran" ||
    fail "Fortran lacks the routines marked <, and has those marked >"
echo "$(wc -l <"$work/exported") routines in $(wc -l <"$work/table") cells"
