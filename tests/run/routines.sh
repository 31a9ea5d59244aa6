#!/bin/sh
# Runs a conformance program, which checks the results of every routine and entrance, under the
# profile. For each routine, the calls and the extremes of each size must agree with the log.
#
#   routines.sh PROGRAM ARGUMENT...
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

under 0 "$@"
profile 0 env TESSERA_LOG=1 "$@"
mv err both
: >err
awk '
function note(side, name, calls, first,    i, part, count, key) {
    total[side, name] += calls
    names[name]
    for (i = first; i <= NF; i++) {
        if ($i !~ /^([mnk]|nrhs|k[lud])=/) continue
        count = split($i, part, /=|\.\./)
        key = name " " part[1]
        if (side == "profile") sizes[key]
        if (part[2] < 0) part[2] = part[count] = 0
        if (!((side, key) in least) || part[2] < least[side, key]) least[side, key] = part[2] + 0
        if (part[count] >= most[side, key]) most[side, key] = part[count] + 0
    }
}
$1 == "tessera:" && $2 !~ /^tsr_|:$/ { name = $2; gsub(/^cblas_|(_64)?_?$/, "", name); note("log", name, 1, 3) }
$4 ~ /%$/ && $1 != "total" { note("profile", $1, $2, 6) }
END {
    for (name in names)
        print total["log", name] == total["profile", name] ? "same" : "DIFFERENT", "calls", name
    for (key in sizes) {
        same = least["log", key] == least["profile", key] && most["log", key] == most["profile", key]
        print same ? "same" : "DIFFERENT", "size", key
    }
}' both >out
lacks out DIFFERENT
routines=$(grep -c calls out)
[ "$routines" -ge 50 ] || fail "only $routines routines were called"
echo "$routines routines agree with the log"
