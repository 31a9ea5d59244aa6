#!/bin/sh
# Packs a finished build into FOLDER/tessera-blas_VERSION_ARCHITECTURE.deb. Needs no root.
#
#   scripts/deb/build.sh BUILD FOLDER
set -eu
if [ $# -ne 2 ]; then
    echo "usage: $0 BUILD FOLDER" >&2
    exit 2
fi
here=$(realpath "$(dirname "$0")") build=$(realpath -e "$1") folder=$(realpath -e "$2")
package=tessera-blas
umask 022

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
root=debian/$package

# Naming the default component leaves alone the manifest of an earlier `make install`.
DESTDIR=$scratch/$root cmake --install "$build" --prefix /usr --strip --component Unspecified \
    >/dev/null
find $root -name '*.a' -exec strip --strip-debug --enable-deterministic-archives {} +
mv $root/usr/share/doc/tessera $root/usr/share/doc/$package
documents=$root/usr/share/doc/$package
mv $documents/LICENSE $documents/copyright
# Systems that leave out documents keep only the file of this name.
if [ -e $documents/LICENSE.lapack ]; then
    printf "\n\nliblapack.so.3 holds code from netlib's LAPACK, under these terms:\n\n" |
        cat - $documents/LICENSE.lapack >>$documents/copyright
    rm $documents/LICENSE.lapack
fi

version=$($root/usr/bin/tessera --version)
version=${version#tessera }
architecture=$(dpkg-architecture -qDEB_HOST_ARCH)
triplet=$(dpkg-architecture -qDEB_HOST_MULTIARCH)
alternatives=$(find $root -path '*/blas/lib*.so.3' -printf '/%P\n' | sort | xargs)
size=$(du -sk --apparent-size $root | cut -f1)

mkdir $root/DEBIAN
echo "libtessera 0 $package (>= $version)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
(cd $root && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

# dpkg-shlibdeps wants the layout of a source package.
printf 'Source: %s\n' $package >debian/control
depends=$(find $root/usr -type f \( -name '*.so*' -o -path '*/bin/*' \) \
    -exec dpkg-shlibdeps -O --warnings=0 -x$package {} +)
depends="${depends#shlibs:Depends=}, libblas3 | libblas.so.3"
case $alternatives in *liblapack*) depends="$depends, liblapack3 | liblapack.so.3" ;; esac

fill_in() {
    sed -e "s,@version@,$version,; s,@architecture@,$architecture,; s,@size@,$size," \
        -e "s,@triplet@,$triplet,g; s,@alternatives@,$alternatives,; s/@depends@/$depends/" \
        "$here/$1" >"$root/DEBIAN/${1%.sh}"
}
for template in control postinst.sh prerm.sh; do fill_in $template; done
chmod 755 $root/DEBIAN/postinst $root/DEBIAN/prerm

deb=$folder/${package}_${version}_$architecture.deb
# The default level takes most of a minute.
dpkg-deb -z1 --root-owner-group --build $root "$deb" >/dev/null
echo "$deb"
