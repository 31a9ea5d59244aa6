#!/bin/sh
# Where netlib's LAPACK cannot be had, only liblapack.so.3 is left out, with a message. Building the
# rest again would take minutes, so the commands are read.
#
#   without_netlib.sh SOURCE BUILD
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need_programs ninja

# A machine that has every package but that one, and whose apt-get fails.
mkdir machine
# shellcheck disable=SC2016 # the script expands it
printf '#!/bin/sh\n%s\n' '[ "$4" != liblapack-dev ] && echo installed' >machine/dpkg-query
printf '#!/bin/sh\nexit 100\n' | tee machine/apt-get >machine/sudo
chmod +x machine/*
quietly env PATH="$scratch/machine:$PATH" "$source/scripts/setup.sh" build
grep -q 'Going on without .*: liblapack-dev$' log || fail "the package is not named"
! PATH="$scratch/machine:$PATH" "$source/scripts/setup.sh" conformance >log 2>&1 ||
    fail "the testers would run on another LAPACK"

quietly cmake -S "$source" -B out -G Ninja -DTESSERA_CUDA=OFF -DTESSERA_NETLIB_LAPACK="$scratch/none"
ninja -C out -t commands blas_folder >steps
grep -q -e '-o lib/blas/libblas\.so\.3' steps || fail "libblas.so.3 is left out"
grep -q 'echo .*liblapack\.so\.3 is left out' steps || fail "there is no message"
! grep -i 'liblapack\|LICENSE\.lapack\|tessera-lapack' out/cmake_install.cmake ||
    fail "those files would be installed"
