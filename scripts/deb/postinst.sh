#!/bin/sh
# The highest priority is the default, and the reference has 10. Some other library is always there
# to win: the package depends on libblas.so.3 and liblapack.so.3, and does not say that it provides
# them.
set -e
libraries='@alternatives@'
for library in $libraries; do
    name=${library##*/}
    update-alternatives --install "/usr/lib/@triplet@/$name" "$name-@triplet@" "$library" 0
done
