#!/bin/sh
# Builds netlib's tester of linear equations with room for order 2,100 and 300 right-hand sides, as
# FOLDER/TESTING/LIN/xlintstTYPE. The packaged one ends at 132 and 16. The source is the
# distribution's, of the version that is installed.
#
#   build_tester.sh REFERENCE_DIR TYPE FOLDER
set -eu
system=$1 type=$2
mkdir -p "$3"
cd "$3"
# Tests that start together take turns.
exec 9>lock
flock 9

# With lists of its own, apt needs no root, and the system need not have its sources turned on.
own_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
}
if [ ! -e make.inc ]; then
    mkdir -p lists/partial
    apt-cache madison liblapack-test |
        awk -F ' *[|] *|[ ]+' '{ sub("/", " ", $4); print "deb-src", $3, $4 }' >sources.list
    own_apt update
    own_apt source --download-only "lapack=$(dpkg-query -W -f '${source:Version}' liblapack-test)"
    tar -xf lapack_*.orig.tar.* --strip-components=1 --wildcards '*/TESTING/LIN'
    # A thin matrix may be longer still, in the paths that take its rows as its leading dimension.
    sed -i -e 's/( NMAX = 132 )/( NMAX = 2100 )/; s/( MAXRHS = 16 )/( MAXRHS = 300 )/' \
        -e 's/VAL( I ).GT.NMAX/VAL( I ).GT.4*NMAX/' TESTING/LIN/?chkaa.*
    # The complex testers of least squares leave too little room for the norms of a tall matrix.
    sed -i 's/LRWORK = 1$/LRWORK = MAX( 1, M, N )/' TESTING/LIN/[cz]drvls.f
    : >make.inc
fi

# The loader's path decides later which BLAS and LAPACK it gets.
make -s -C TESTING/LIN "xlintst$type" FC=gfortran FFLAGS=-frecursive FFLAGS_DRV=-frecursive \
    TMGLIB="$system/libtmglib.so.3" LAPACKLIB="$system/lapack/liblapack.so.3" \
    BLASLIB="$system/blas/libblas.so.3"
