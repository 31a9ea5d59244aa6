#!/bin/sh
# Runs netlib's tester of linear equations at sizes past the thresholds in src/lapack/*/bits.h. It
# builds the tester in FOLDER.
#
#   largest.sh TESSERA_BLAS REFERENCE_DIR TYPE FOLDER
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$here/sizes.sh"
type=$3 tester=$4/TESTING/LIN/xlintst$3
sh "$here/build_tester.sh" "$2" "$type" "$4"
export TESSERA_NUM_THREADS=3

# Its checks are of level 2, so the larger the order, the fewer the kinds of matrix. Those here are
# well conditioned, or singular from the middle on.
try 150 150 '2 70' GE:4,7 GB:1,4 PO:2,5 PB:1,4 SY:2,6 HE:2,6 TR:2,7 QR:4 LQ:4 QP:3,6 LS:1,4
try 541 541 '1 5' GT PT
# Tall and wide, past the L2 cache and past the most rows of a narrow block. The tester's
# arrays hold only these paths.
try 8301 '3 37 70' 3 GE:4 LS:1
try 19 8301 3 QP:3 LS:1

drivers=F
try 541 541 '1 5 290' GE:4,7 PO:2,5 SY:2,6 HE:2,6 TR:2
try 541 '90 541' 1 QR:4 LQ:4 QP:3,6
try 541 541 1 GB:1 PB:1
try 1100 1100 2 PO:2 SY:2 HE:2
try 2099 2099 2 GE:4
