#!/bin/sh
# Says how many lines of src/ the tests ran in BUILD, which gcc compiled with --coverage. A line
# counts if it ran for any type or instruction set. Those that did not go to BUILD/uncovered.txt.
#
#   scripts/coverage.sh BUILD
set -eu
build=$(realpath "$1")
cd "$(dirname "$0")/.."
target=95

find "$build" -name '*.gcno' -exec gcov --stdout {} + 2>/dev/null |
    awk -F: -v src="$(pwd -P)/src/" -v list="$build/uncovered.txt" -v target=$target '
    $3 == "Source" && $2 == 0 {
        file = index($4, src) == 1 ? "src/" substr($4, length(src) + 1) : ""
    }
    file && $1 ~ /^ *([0-9]+\*?|#####)$/ { ran[file ":" $2 + 0] += $1 !~ /#/ }
    END {
        printf "" >list
        for (line in ran) {
            lines++
            if (ran[line]) continue
            print line | "sort -t: -k1,1 -k2n >\"" list "\""
            sub(/:.*/, "", line)
            missed[line]++
            all_missed++
        }
        print "The files with the most lines that did not run:"
        fflush()
        for (file in missed) printf "%5d %s\n", missed[file], file | "sort -rn | head -15"
        close("sort -rn | head -15")
        percent = lines ? 100 * (lines - all_missed) / lines : 0
        printf "%.1f%% of %d lines ran; the target is %d%%\n", percent, lines, target
        exit percent < target
    }'
