#!/bin/sh
# Builds the Debian package, and installs, selects, upgrades and removes it in a scratch root.
#
#   deb.sh SOURCE BUILD
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
need_programs dpkg dpkg-shlibdeps update-alternatives
# An older one would change this machine's own links.
update-alternatives --help | grep -q -e --root || skip "update-alternatives has no --root"

umask 077
DPKG_DEB_COMPRESSOR_TYPE=none quietly sh "$source/scripts/deb/build.sh" "$build" .
deb=$(echo tessera-blas_*.deb)
umask 022

dpkg-deb --field "$deb" Depends | grep -qxE 'libc6 \(>= [0-9.]+\), libblas3 \| libblas\.so\.3' ||
    fail "the package depends on $(dpkg-deb --field "$deb" Depends)"
[ -z "$(dpkg-deb --field "$deb" Provides)" ] || fail "apt could take it for the only BLAS"
dpkg-deb --info "$deb" triggers | grep -q ldconfig || fail "there is no trigger for ldconfig"
! dpkg-deb --contents "$deb" | grep -vE '^(l.{9}|[-d]rw.r-.r-.) root/root .* \./(usr/.*)?$' ||
    fail "those files have the wrong mode, owner or place"

root=$scratch/root triplet=$(dpkg-architecture -qDEB_HOST_MULTIARCH)
name=libblas.so.3-$triplet other=/usr/lib/$triplet/blas/libblas.so.3
mkdir -p "$root/etc/alternatives" "$root${other%/*}" "$root/var/log" \
    "$root/var/lib/dpkg/alternatives" "$root/var/lib/dpkg/updates" "$root/var/lib/dpkg/info"
touch "$root$other" "$root/var/lib/dpkg/status"

# The root has no shell and no libc. The package's scripts run outside it, and DPKG_ROOT guides them.
in_root() {
    quietly env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$root" --log="$scratch/dpkg.log" \
        --force-script-chrootless --force-not-root --force-depends "$@"
}
alternatives() { quietly update-alternatives --root "$root" "$@"; }
# selected LIBRARY WHEN
selected() {
    [ "$(readlink "$root/usr/lib/$triplet/libblas.so.3")" = "/etc/alternatives/$name" ] ||
        fail "$2, libblas.so.3 is not an alternative"
    [ "$(readlink "$root/etc/alternatives/$name")" = "$1" ] || fail "$2, the BLAS is not $1"
}

# The other BLAS has less than the reference's priority of 10.
alternatives --install "/usr/lib/$triplet/libblas.so.3" "$name" "$other" 1
find "$root/usr" "$root/etc" ! -type d | sort >before
in_root --install "$deb"
selected "$other" "after installing"

ours=$(find "$root" -type f -path '*/tessera/blas/libblas.so.3' -printf /%P)
lib=$root${ours%/tessera/*}
for file in "$root$ours" "$lib/libtessera.so.0" "$root/usr/bin/tessera"; do
    readelf --sections "$file" >sections
    ! grep -E '\.symtab|\.debug' sections || fail "$file is not stripped"
done
(cd "$root" && md5sum --quiet --check var/lib/dpkg/info/tessera-blas.md5sums)
for library in "$lib/libtessera.a" "$lib/libtessera.so" "$root$ours"; do
    quietly cc user/main.c -I"$root/usr/include/tessera/cblas" "$library" -lm -ldl -pthread
    quietly env LD_LIBRARY_PATH="${library%/*}" ./a.out
done

alternatives --set "$name" "$ours"
selected "$ours" "after selecting"
in_root --install "$deb"
selected "$ours" "after an upgrade"
in_root --remove tessera-blas
selected "$other" "after removal"
alternatives --query "$name"
! grep /tessera/ log || fail "the alternative is still registered"
find "$root/usr" "$root/etc" ! -type d | sort | diff before - || fail "removal leaves files behind"
