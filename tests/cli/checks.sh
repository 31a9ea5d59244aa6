# shellcheck shell=sh
# A scratch folder to work in, and ways to run a command and check what it printed.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: >out
: >err
command_line=

fail() {
    printf 'FAILED: %s\nafter: %s\n--- stdout\n' "$1" "$command_line"
    cat out
    echo '--- stderr'
    cat err
    exit 1
}

# run STATUS COMMAND...: leaves what it prints in the files out and err.
run() {
    expected=$1
    shift
    command_line=$*
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" -eq "$expected" ] || fail "exit status $status, expected $expected"
}

holds() { grep -qF -- "$2" "$1" || fail "$1 lacks the text: $2"; }
matches() { grep -qE -- "$2" "$1" || fail "no line of $1 matches: $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "a line of $1 matches: $2"; }
is_empty() { [ ! -s "$1" ] || fail "$1 is not empty"; }

# refused MESSAGE ARGUMENT...
refused() {
    message=$1
    shift
    run 2 "$TESSERA" "$@"
    holds err "$message"
    is_empty out
}
