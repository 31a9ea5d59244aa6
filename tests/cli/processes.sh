#!/bin/sh
# Workers are stopped while another runs, and none outlives the command.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# eventually COMMAND...: allows it a minute to come true.
eventually() {
    tries=0
    until "$@"; do
        tries=$((tries + 1))
        [ "$tries" -lt 3000 ] || fail "never true: $*"
        sleep 0.02
    done
}

# Prints the state of each live process that was started with the marker in its environment.
marker="CLI_TEST_MARKER=$scratch"
states() {
    grep -lszxF "$marker" /proc/[0-9]*/environ | while read -r file; do
        awk '/^State:/ { printf "%s", $2 }' "${file%environ}status" 2>/dev/null || true
    done
}
none_left() { [ -z "$(states)" ]; }
stopped_are() { [ "$(states | tr -cd T)" = "$1" ]; }

# A background job ignores SIGINT unless told otherwise.
for ending in INT:130 TERM:143 HUP:129 KILL:137; do
    command_line="a hanging peer, then SIG${ending%:*}"
    : >err
    env --default-signal "$marker" "$TESSERA" bench ztrmv LNN 5 --peer "$GOOD_PEER" \
        --peer "$FAULTY_PEER" >out 2>err &
    pid=$!
    eventually grep -q 'peer hangs' err
    stopped=yes
    stopped_are TT || stopped=no
    kill -s "${ending%:*}" "$pid"
    status=0
    wait "$pid" || status=$?
    [ "$stopped" = yes ] || fail 'Tessera and the first peer were not both stopped'
    [ "$status" -eq "${ending#*:}" ] || fail "exit status $status"
    eventually none_left
done

command_line='a long list piped into head'
yes 'ssymv L 5' | head -n 50000 >list
env --default-signal "$marker" "$TESSERA" bench list --seconds 1e-6 2>err | head -n 4 >out
matches out '^ssymv L 5 '
is_empty err
none_left || fail 'a worker outlived a closed pipe'

run 2 env "$marker" "$TESSERA" bench ssymv L 5 --peer "$GOOD_PEER" --peer ./absent.so
none_left || fail 'a worker outlived an error'
run 0 env "$marker" "$TESSERA" bench ssymv L 5 --peer "$GOOD_PEER" --seconds 1e-6
none_left || fail 'a worker outlived a whole run'
is_empty err

if command -v script >/dev/null; then
    # shellcheck disable=SC2016
    run 0 env SHELL=/bin/sh script -qec '"$TESSERA" bench ssymv L 5 --seconds 1e-6 >table' \
        /dev/null </dev/null
    holds out '[1/1] ssymv L 5'
    lacks table '\[1/1\]'
else
    echo 'skipped: progress on a terminal, which needs script'
    exit 77
fi
