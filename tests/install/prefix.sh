#!/bin/sh
# Installs, moves the prefix, and builds and runs a C, a C++ and a Fortran program against it:
# through CMake and through pkg-config, shared and static.
#
#   prefix.sh SOURCE BUILD
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need_programs cc c++ gfortran pkg-config ninja

# The manifest may be the record of a real installation.
manifest=$build/install_manifest.txt
[ ! -e "$manifest" ] || mv "$manifest" "$manifest.kept"
status=0
DESTDIR="$scratch/staging area" cmake --install "$build" --prefix /opt/first >log 2>&1 || status=$?
rm -f "$manifest"
[ ! -e "$manifest.kept" ] || mv "$manifest.kept" "$manifest"
[ $status -eq 0 ] || fail "cmake --install: $(cat log)"

prefix="$scratch/moved prefix"
mv "staging area/opt/first" "$prefix"
[ -z "$(find "staging area" ! -type d)" ] || fail "files were installed outside the prefix"
lib=$(find "$prefix" -name libtessera.so.0 -printf %h)
! grep -rIlF -e /opt/first -e "$source/" -e "$build/" "$prefix" || fail "those files hold a path"
[ -z "$(find "$prefix" -name '*.py' -o -name '*cpython*')" ] || fail "Python's files are installed"
cmp "$source/LICENSE" "$prefix/share/doc/tessera/LICENSE"
for file in "$prefix"/include/cblas*.h "$lib"/libblas.* "$lib"/liblapack.* "$lib/blas"; do
    [ ! -e "$file" ] || fail "$file takes the place of another package's"
done
find "$source/include" -name '*.h' -printf '%f\n' | sort >headers
find "$prefix/include" -type f -printf '%f\n' | sort | diff headers - || fail "the headers differ"

export PKG_CONFIG_PATH="$lib/pkgconfig"
version=$(pkg-config --modversion tessera)
[ "$("$prefix/bin/tessera" --version)" = "tessera $version" ] || fail "the versions differ"

# runs_on LIBRARY PROGRAM [LOADER_PATH]: it succeeds, and loads no other BLAS. LIBRARY may be empty.
runs_on() {
    quietly env LD_DEBUG=libs LD_LIBRARY_PATH="${3:-}" "$2"
    loaded=$(sed -n 's/.*calling init: \(.*\/lib[^/]*\(blas\|tessera\)[^/]*\)$/\1/p' log)
    [ "${loaded:+$(realpath "$loaded")}" = "$1" ] || fail "$2 loads ${loaded:-no BLAS}"
}

# configure LANGUAGE MAIN VERSION
configure() {
    cmake -S user -B "$1" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
        -DLANGUAGE="$1" -DMAIN="$2" -DVERSION="$3"
}

# check LANGUAGE COMPILER MAIN
check() {
    quietly configure "$1" "$3" "$version"
    quietly cmake --build "$1" --parallel 1
    runs_on "" "$1/wholly_static"
    runs_on "$lib/libtessera.so.0" "$1/shared"
    runs_on "" "$1/static"

    # pkg-config escapes spaces for a shell, as a Makefile needs.
    quietly sh -c "$2 user/$3 -o shared $(pkg-config --cflags --libs tessera)"
    quietly sh -c "$2 user/$3 -o static -static $(pkg-config --static --cflags --libs tessera)"
    runs_on "$lib/libtessera.so.0" ./shared "$lib"
    runs_on "" ./static
    echo "$1: CMake and pkg-config, shared and static"
}
check C cc main.c
check CXX c++ main.cpp
check Fortran gfortran main.f90
! configure C main.c 99 >log 2>&1 || fail "version $version passes for 99"

# A program that knows only the system's BLAS.
quietly gfortran user/main.f90 -o unaware -L"$lib/tessera/blas" -lblas
runs_on "$lib/tessera/blas/libblas.so.3" ./unaware "$lib/tessera/blas"

# solves PROGRAM: its own call of LAPACK arrives, and so do those that netlib's driver makes.
solves() {
    quietly env TESSERA_LOG=1 LD_DEBUG=libs "$1"
    for routine in dgesv dlarfg; do
        grep -q "^tessera: ${routine}_ " log || fail "$1 does not call Tessera's $routine"
    done
    ! grep 'calling init: .*/lib\(blas\|lapack\)' log | grep -vF "$prefix/" ||
        fail "$1 loads those libraries"
}
if [ -e "$build/lib/blas/liblapack.so.3" ]; then
    grep -q 'University of Tennessee' "$prefix/share/doc/tessera/LICENSE.lapack" ||
        fail "netlib's licence is missing"
    solves Fortran/solve
    quietly sh -c "gfortran user/solve.f90 -o solve $(pkg-config --libs tessera-lapack)"
    solves ./solve
    # A linker takes from an archive only what is missing so far, so netlib's drivers would bring
    # netlib's factorisations.
    netlib=$(sed -n 's/^TESSERA_NETLIB_LAPACK:[A-Z]*=//p' "$build/CMakeCache.txt")
    quietly gfortran user/solve.f90 -o solve \
        -Wl,--whole-archive "$lib/libtessera.a" -Wl,--no-whole-archive "$netlib" -pthread -ldl
    solves ./solve
    # A line from before Tessera had these routines still links.
    quietly gfortran user/solve.f90 -o solve "$netlib" "$lib/libtessera.a" -pthread -ldl
    quietly ./solve
    echo "LAPACK: CMake, pkg-config and static"
fi

# The command finds what it preloads, and that finds the library.
[ -e "$build/lib/tessera/libtessera_run.so" ] || exit 0
quietly env TESSERA_LOG=1 LD_LIBRARY_PATH="$lib/tessera/blas" LD_DEBUG=libs \
    "$prefix/bin/tessera" run -- ./unaware
grep -q '^tessera: dsymv_' log || fail "no call arrives under tessera run"
grep -q 'calling init: .*/libtessera\.so\.0$' log || fail "tessera run does not load the library"
! grep -F "$build/" log || fail "tessera run uses the build folder"
