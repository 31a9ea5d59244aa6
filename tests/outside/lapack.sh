#!/bin/sh
# Runs one of netlib's LAPACK testers on one of its own inputs.
#
#   lapack.sh TESSERA_BLAS REFERENCE_DIR TESTER INPUT
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

run_lapack_tester "$lapack_dir/$3" "$lapack_dir/$4"
echo "$passes groups of tests passed, and none failed"
