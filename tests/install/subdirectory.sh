#!/bin/sh
# A project that takes Tessera in with add_subdirectory, as FetchContent does. Building the library
# again would take minutes, so only the program is compiled, and the other commands are read.
#
#   subdirectory.sh SOURCE BUILD
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need_programs ninja
unset CMAKE_BUILD_TYPE CFLAGS

quietly cmake -S user -B out -G Ninja -DLANGUAGE=C -DMAIN=main.c -DCHECKOUT="$source" \
    -DTESSERA_CUDA=OFF -DCMAKE_C_FLAGS=-ffast-math
quietly ninja -C out CMakeFiles/shared.dir/main.c.o CMakeFiles/static.dir/main.c.o
ninja -C out -t commands >steps

grep -q -e '-o shared .*tessera/lib/libtessera\.so' steps || fail "no shared library is linked"
grep -q -e '-o static .*tessera/lib/libtessera\.a' steps || fail "no static library is linked"
! grep -e ' -c .*/user/main\.c' steps | grep -e -O2 -e -Wshadow -e _GNU_SOURCE ||
    fail "Tessera's options reach the project's own files"
grep -F -e "$source/src/" steps | grep -e ' -c ' >ours || fail "the library is not compiled"
! grep -v -e '-ffast-math .*-O2 -fno-fast-math' ours || fail "those lack -O2 or keep -ffast-math"
! grep -F "$source/cli/" steps || fail "the command is built unasked"

quietly cmake --install out --prefix "$scratch/prefix"
[ ! -e prefix ] || fail "Tessera is installed unasked"
