#!/bin/sh
# Builds the Debian package, and installs, selects, upgrades and removes it in a scratch root.
#
#   deb.sh SOURCE BUILD
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need_programs dpkg dpkg-shlibdeps update-alternatives gfortran
# An older one would change this machine's own links.
update-alternatives --help | grep -q -e --root || skip "update-alternatives has no --root"

umask 077
DPKG_DEB_COMPRESSOR_TYPE=none quietly sh "$source/scripts/deb/build.sh" "$build" .
deb=$(echo tessera-blas_*.deb)
umask 022

libraries=blas needs='libc6, libblas3 | libblas.so.3'
if [ -e "$build/lib/blas/liblapack.so.3" ]; then
    libraries='blas lapack'
    needs='libc6, libgfortran5, libblas3 | libblas.so.3, liblapack3 | liblapack.so.3'
fi
[ "$(dpkg-deb --field "$deb" Depends | sed 's/ (>= [^)]*)//g; s/ libgcc-s1,//')" = "$needs" ] ||
    fail "the package depends on $(dpkg-deb --field "$deb" Depends)"
[ -z "$(dpkg-deb --field "$deb" Provides)" ] || fail "apt could take it for the only BLAS"
dpkg-deb --info "$deb" triggers | grep -q ldconfig || fail "there is no trigger for ldconfig"
! dpkg-deb --contents "$deb" | grep -vE '^(l.{9}|[-d]rw.r-.r-.) root/root .* \./(usr/.*)?$' ||
    fail "those files have the wrong mode, owner or place"

root=$scratch/root triplet=$(dpkg-architecture -qDEB_HOST_MULTIARCH)
system=/usr/lib/$triplet
mkdir -p "$root/etc/alternatives" "$root$system/other" "$root/var/log" \
    "$root/var/lib/dpkg/alternatives" "$root/var/lib/dpkg/updates" "$root/var/lib/dpkg/info"
touch "$root/var/lib/dpkg/status"

# The root has no shell and no libc. The package's scripts run outside it, and DPKG_ROOT guides them.
in_root() {
    quietly env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$root" --log="$scratch/dpkg.log" \
        --force-script-chrootless --force-not-root --force-depends "$@"
}
alternatives() { quietly update-alternatives --root "$root" "$@"; }
# selected FOLDER WHEN
selected() {
    for library in $libraries; do
        name=lib$library.so.3
        [ "$(readlink "$root$system/$name")" = "/etc/alternatives/$name-$triplet" ] ||
            fail "$2, $name is not an alternative"
        [ "$(readlink "$root/etc/alternatives/$name-$triplet")" = "$1/$name" ] ||
            fail "$2, $name is not the one in $1"
    done
}

# The other libraries have less than the reference's priority of 10.
for library in $libraries; do
    name=lib$library.so.3
    touch "$root$system/other/$name"
    alternatives --install "$system/$name" "$name-$triplet" "$system/other/$name" 1
done
find "$root/usr" "$root/etc" ! -type d | sort >before
in_root --install "$deb"
selected "$system/other" "after installing"

ours=/$(find "$root" -type d -path '*/tessera/blas' -printf %P)
lib=$root${ours%/tessera/*}
for file in "$root$ours"/*.so.3 "$lib/libtessera.so.0" "$root/usr/bin/tessera"; do
    readelf --sections "$file" >sections
    ! grep -E '\.symtab|\.debug' sections || fail "$file is not stripped"
done
(cd "$root" && md5sum --quiet --check var/lib/dpkg/info/tessera-blas.md5sums)
for library in "$lib/libtessera.a" "$lib/libtessera.so" "$root$ours/libblas.so.3"; do
    quietly cc user/main.c -I"$root/usr/include/tessera/cblas" "$library" -lm -ldl -pthread
    quietly env LD_LIBRARY_PATH="${library%/*}" ./a.out
done
if [ "$libraries" != blas ]; then
    grep -q 'University of Tennessee' "$root/usr/share/doc/tessera-blas/copyright" ||
        fail "netlib's licence is missing"
    quietly gfortran user/solve.f90 -L"$root$ours" -llapack
    quietly env LD_LIBRARY_PATH="$root$ours" TESSERA_LOG=1 ./a.out
    grep -q '^tessera: dgesv_ ' log || fail "the package's LAPACK does not call Tessera"
fi

for library in $libraries; do
    alternatives --set "lib$library.so.3-$triplet" "$ours/lib$library.so.3"
done
selected "$ours" "after selecting"
in_root --install "$deb"
selected "$ours" "after an upgrade"
in_root --remove tessera-blas
selected "$system/other" "after removal"
! grep -r /tessera/ "$root/var/lib/dpkg/alternatives" || fail "an alternative is still registered"
find "$root/usr" "$root/etc" ! -type d | sort | diff before - || fail "removal leaves files behind"
