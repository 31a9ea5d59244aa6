# shellcheck shell=sh disable=SC2034 # the tests use the variables
# Sourced by every test here. The arguments of each are the source folder and a finished build.
set -eu
source=$(realpath "$1") build=$(realpath "$2")
export LC_ALL=C
unset DESTDIR LD_LIBRARY_PATH LD_PRELOAD

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
scratch=$(pwd -P)

fail() {
    echo "FAILED: $1"
    exit 1
}

skip() {
    echo "skipped: $1"
    exit 77
}

need_programs() {
    for program; do command -v "$program" >/dev/null || skip "needs $program"; done
}

# quietly COMMAND...: must succeed, and leaves its output in log.
quietly() {
    "$@" >log 2>&1 && return
    cat log
    fail "$*"
}

# A user's project, away from the checkout. Each program checks its own results. The one in C calls
# routines that the cblas.h of Debian 12 lacks, so it also shows that ours was found.
cp -R "$source/tests/install/user" .
cp "$source/tests/interface/from_cblas.c" user/main.c
cp "$source/tests/interface/from_cpp.cpp" user/main.cpp
