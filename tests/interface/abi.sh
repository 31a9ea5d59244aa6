#!/bin/sh
# Fails if a line of abi.txt is no longer true of the library and its headers. New lines pass.
#
#   abi.sh CC LIBTESSERA_SO INCLUDE_DIR
#   abi.sh CC LIBTESSERA_SO INCLUDE_DIR --record    rewrites abi.txt
set -eu
cc=$1 library=$2 include=$3 here=$(dirname "$0")
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

nm --dynamic --defined-only "$library" | awk '{ print $3 }' | sort >"$work/exported"
printf '#include <%s>\n' tessera.h cblas.h >"$work/probe.c"
"$cc" -E -I"$include" "$work/probe.c" | grep -v '^#' | tr -cs 'A-Za-z0-9_' '\n' | sort -u \
    >"$work/words"

# A pointer to each function puts its type into the debugging information.
comm -12 "$work/exported" "$work/words" | sed 's/.*/__typeof__(&) *abi_&;/' >>"$work/probe.c"
"$cc" -g -gdwarf-4 -fno-eliminate-unused-debug-types -I"$include" -c "$work/probe.c" \
    -o "$work/probe.o"
{
    readelf --debug-dump=info "$work/probe.o" | awk -f "$here/abi.awk"
    comm -23 "$work/exported" "$work/words" | sed 's/$/ is exported/'
    readelf --dynamic "$library" | sed -n 's/.*SONAME.*\[\(.*\)\]/soname \1/p'
} | sort -u >"$work/now"

if [ "${4:-}" = --record ]; then cp "$work/now" "$here/abi.txt"; fi
comm -23 "$here/abi.txt" "$work/now" >"$work/broken"
if [ -s "$work/broken" ]; then
    echo "FAILED: programs that are already built rely on these, which no longer hold:"
    cat "$work/broken"
    echo "These are new:"
    comm -13 "$here/abi.txt" "$work/now"
    exit 1
fi
echo "$(wc -l <"$here/abi.txt") recorded facts hold," \
    "and $(comm -13 "$here/abi.txt" "$work/now" | wc -l) are not recorded yet"
