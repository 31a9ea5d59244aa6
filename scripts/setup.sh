#!/bin/sh
# Installs the Debian or Ubuntu packages that the given jobs need and this machine lacks.
# Where it may not install, it names them and fails, unless the job can do without them.
#
#   scripts/setup.sh build|run|test|conformance|stress|deb|cluster|lint|ci...
set -eu

missing='' wanted=''
lack() { missing="$missing $1"; }
has_program() { command -v "$1" >/dev/null; }
has_package() { [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | sort -u)" = installed ]; }

# need_program PROGRAM [PACKAGE] and need_header HEADER PACKAGE accept one from any source.
need_program() { has_program "$1" || lack "${2:-$1}"; }
need_header() { echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1 || lack "$2"; }

# Without dpkg there is no telling, and a test that misses one of these says that it is skipped.
need_packages() {
    has_program dpkg-query || return 0
    for package; do has_package "$package" || lack "$package"; done
}

# want_package PACKAGE: the job does less without it.
want_package() { ! has_program dpkg-query || has_package "$1" || wanted="$wanted $1"; }

for job; do
    case $job in
    build)
        need_program "${CC:-cc}" gcc
        need_header stdio.h libc6-dev
        need_program cmake
        need_program ninja ninja-build
        want_package liblapack-dev # for liblapack.so.3; it brings Fortran's runtime
        ;;
    run) need_packages libblas3 ;;
    test)
        need_header cmocka.h libcmocka-dev
        need_packages libblas3 libblas-test liblapack-dev liblapacke python3-dev python3-venv
        need_packages g++ gfortran dpkg-dev
        has_program pkg-config || need_packages pkgconf
        ;;
    conformance)
        need_packages liblapack-dev liblapack-test python3-numpy python3-scipy python3-pytest \
            python3-hypothesis
        ;;
    stress)
        need_program clang
        # Before libclang-rt-dev existed, clang brought libFuzzer with it.
        runtime=$(clang -print-resource-dir 2>/dev/null) || true
        [ -d "$runtime/include/fuzzer" ] || need_packages libclang-rt-dev
        ;;
    deb) need_program dpkg-shlibdeps dpkg-dev ;;
    cluster) need_packages liblapack-dev openmpi-bin scalapack-mpi-test hpcc ;;
    lint)
        need_program clang-format
        need_program clang-tidy
        need_program shellcheck
        need_packages python3-venv
        ;;
    ci)
        need_program make
        need_program ccache
        need_program gcc
        need_program g++
        need_program clang
        need_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
        need_program qemu-aarch64 qemu-user
        need_program Rscript r-base-core
        need_packages libc6-dev-arm64-cross libomp-dev
        ;;
    *)
        echo "usage: $0 build|run|test|conformance|stress|deb|cluster|lint|ci..." >&2
        exit 2
        ;;
    esac
done

as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo -n "$@"; fi; }
apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"; }

# install_packages PACKAGE...: on failure, sets obstacle.
updated=false
install_packages() {
    obstacle="there is no apt-get to install them"
    has_program apt-get || return
    obstacle="installing them needs root or sudo without a password"
    as_root true 2>/dev/null || return
    echo "Installing $*"
    # One unreachable source fails the update, though the others may have all that is wanted.
    $updated || apt_get update || true
    updated=true obstacle="apt-get failed"
    apt_get install -y --no-install-recommends "$@" >/dev/null
}

# shellcheck disable=SC2086 # a list of words
if [ -n "$missing" ] && ! install_packages $missing; then
    echo "These packages are missing, and $obstacle:$missing" >&2
    echo "On Debian or Ubuntu: sudo apt-get install$missing" >&2
    exit 1
fi
for package in $wanted; do
    has_package "$package" || install_packages "$package" ||
        echo "Going on without these packages, since $obstacle: $package" >&2
done
