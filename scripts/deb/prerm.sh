#!/bin/sh
# An upgrade keeps the user's selection.
set -e
[ "$1" = remove ] || exit 0
libraries='@alternatives@'
for library in $libraries; do
    update-alternatives --remove "${library##*/}-@triplet@" "$library"
done
