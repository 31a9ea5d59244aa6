#!/bin/sh
# The highest priority is the default, and the reference BLAS has 10. Some other BLAS is always
# there to win: the package depends on libblas.so.3, and does not say that it provides it.
set -e
update-alternatives --install /usr/lib/@triplet@/libblas.so.3 libblas.so.3-@triplet@ @blas@ 0
