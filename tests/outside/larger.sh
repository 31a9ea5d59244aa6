#!/bin/sh
# Runs netlib's tester of linear equations on Tessera's routines, up to the largest order that its
# arrays hold. Its own sizes end at 50.
#
#   larger.sh TESSERA_BLAS REFERENCE_DIR TYPE
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$here/sizes.sh"
type=$3 tester=$lapack_dir/xlintst$3

try '4 8 16 17 33' '4 8 16 17 33' '1 5' GE GB GT PO PB PT SY HE TR QR LQ QP LS
try '7 67 131' '7 131' 16 GE GT PO PB PT SY HE TR QR LQ QP
try 131 131 3 GB:1,3,6
try '67 131' '9 131' 3 LS:1,4
