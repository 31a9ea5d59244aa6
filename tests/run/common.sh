# shellcheck shell=sh
# Sourced by every test here. CMake puts the command, and the folder of the programs, in the
# environment.
: "${TESSERA:?}" "${PROGRAMS:?}"
# shellcheck disable=SC2034 # the tests use it
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../cli/checks.sh"
unset LD_PRELOAD

# under STATUS COMMAND... and profile STATUS COMMAND...
under() {
    expected=$1
    shift
    run "$expected" "$TESSERA" run -- "$@"
}
profile() {
    expected=$1
    shift
    run "$expected" "$TESSERA" run --profile -- "$@"
}

# has_row ROUTINE CALLS SIZES: the last two are patterns.
has_row() { matches err "^$1 +$2 +[0-9.]+ +[0-9.]+% +[0-9.]+ *$3\$"; }

# prints LINE...: all of standard output.
prints() { printf '%s\n' "$@" | cmp -s - out || fail "the output should be: $*"; }

skip() {
    echo "skipped: $1"
    exit 77
}
