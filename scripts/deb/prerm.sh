#!/bin/sh
# An upgrade keeps the user's selection.
set -e
if [ "$1" = remove ]; then
    update-alternatives --remove libblas.so.3-@triplet@ @blas@
fi
