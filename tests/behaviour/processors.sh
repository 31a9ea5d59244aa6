#!/bin/sh
# The instruction set follows from a processor's features, whoever made it.
#
#   processors.sh TESSERA
set -eu
tessera=$1
unset TESSERA_ISA
if ! command -v qemu-x86_64 >/dev/null; then
    echo "skipped: there is no qemu-x86_64 (qemu-user on Debian and Ubuntu)"
    exit 77
fi

# expect PROCESSOR INSTRUCTION_SET
expect() {
    chosen=$(qemu-x86_64 -cpu "$1" "$tessera" info 2>/dev/null | awk '/^instruction/ { print $3 }')
    echo "$1: $chosen"
    [ "$chosen" = "$2" ]
}

expect Dhyana avx2 # Hygon's
expect Haswell,vendor=CentaurHauls avx2
expect Haswell avx2
for lacking in fma f16c avx2 xsave; do expect "Haswell,-$lacking" nofma; done
