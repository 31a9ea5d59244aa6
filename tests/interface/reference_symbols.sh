#!/bin/sh
# A program that links against the reference BLAS finds each of its symbols in ours.
#
#   reference_symbols.sh LIBBLAS_SO REFERENCE_LIBBLAS_SO
set -eu
ours=$1 reference=$2
if [ ! -e "$reference" ]; then
    echo "skipped: there is no $reference (libblas3 on Debian and Ubuntu)"
    exit 77
fi

defined() { nm --defined-only --dynamic "$1" | awk 'NF == 3 { print $3 }'; }

wanted=$(defined "$reference")
if echo "$wanted" | grep -vxF "$(defined "$ours")"; then
    echo "FAILED: $ours lacks the symbols above"
    exit 1
fi
echo "all $(echo "$wanted" | wc -l) symbols of the reference"
