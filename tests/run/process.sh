#!/bin/sh
# Arguments, streams, exit statuses and the environment pass through.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # the shells under test expand them
. "$(dirname "$0")/common.sh"
caller=$PROGRAMS/caller

refused 'expected a program' run
refused 'expected a program' run --profile --
refused "unknown option '--profil'" run --profil -- true
run 0 "$TESSERA" run --help
holds out 'tessera run [--profile] -- COMMAND'

under 0 printf '[%s]\n' '' 'a b' '"$x*' -- --profile
prints '[]' '[a b]' '["$x*]' '[--]' '[--profile]'
run 0 "$TESSERA" run echo --profile
prints --profile

echo input >in
under 0 sh -c 'cat; echo error >&2; echo third >&3' <in 3>third
prints input
matches err '^error$'
holds third third
"$TESSERA" run --profile -- "$caller" dot <&- >&- 2>&- || fail 'closed streams were an error'
# The reader sees the end of the output while the program still runs.
mkfifo pipe finish
"$TESSERA" run -- sh -c 'exec >&-; read -r _ <finish' >pipe 2>err &
cat pipe
echo >finish
wait $!
# The program inherits no descriptor of ours.
sh -c 'ls /proc/$$/fd' >expected 2>err
under 0 sh -c 'ls /proc/$$/fd'
cmp -s expected out || fail 'the program has other descriptors'

for code in 0 1 77 127 255; do under "$code" sh -c "exit $code"; done
under 127 'no such program'
[ "$(cat err)" = "tessera: cannot run 'no such program': No such file or directory" ] ||
    fail 'expected one line, about the program'
under 126 ./in
holds err 'Permission denied'
under 126 "$scratch"

# Ignored and blocked signals stay so, and no others become so.
for options in --default-signal '--ignore-signal=INT,HUP,CHLD,PIPE --block-signal=USR1'; do
    # shellcheck disable=SC2086 # a list of words
    set -- env $options
    "$@" grep -E '^Sig(Ign|Blk)' /proc/self/status >expected
    run 0 "$@" "$TESSERA" run -- grep -E '^Sig(Ign|Blk)' /proc/self/status
    cmp -s expected out || fail "the signals should be: $(cat expected)"
done

# limited 'OPTION LIMIT' COMMAND...: what it prints, and then its status, go through a pipe into
# out, since the limit may forbid it a file.
limited() {
    command_line="ulimit $*"
    {
        sh -c 'ulimit $0 && exec "$@"' "$@" 3>&- && status=0 || status=$?
        echo "status $status"
    } 2>&1 | cat >out
}

# A program runs under any limits that leave it room, and gets them and its signals unchanged.
for limit in '-f 2000' '-f 1' '-f 0' '-S -f 0' '-n 4' '-v 200000' '-d 2000' '-s 256'; do
    set -- grep -hE '^(Max|Sig(Ign|Blk))' /proc/self/limits /proc/self/status
    limited "$limit" "$@"
    holds out 'status 0'
    mv out expected
    for option in -- --profile; do
        limited "$limit" "$TESSERA" run "$option" "$@"
        grep -v 'warning: no BLAS call' out | cmp -s expected - || fail "expected: $(cat expected)"
    done
    limited "$limit" "$TESSERA" run -- "$caller" dot
    prints 'status 0'
    limited "$limit" "$TESSERA" run --profile -- "$caller" dot
    matches out '^ddot +[1-9]'
    holds out 'status 0'
done
# The program's own excess kills it, but a message of ours that does not fit changes no status.
limited '-f 0' "$TESSERA" run -- sh -c 'echo >file'
holds out 'status 153'
limited '-f 0' sh -c 'exec "$0" run -- sh -c "exit 3" 2>file' "$TESSERA"
prints 'status 3'
limited '-f 0' sh -c 'exec "$0" run -- "no such program" 2>file' "$TESSERA"
prints 'status 127'

# The shared memory goes with the last process, and a process with another stamp keeps out of it.
under 0 printenv TESSERA_RUN_TALLIES
segment=$(cut -d: -f1 out)
awk -v id="$segment" '$2 == id { exit 1 }' /proc/sysvipc/shm || fail 'the tally was left behind'
under 0 sh -c 'TESSERA_RUN_TALLIES="${TESSERA_RUN_TALLIES%%:*}:1 " "$0" dot' "$caller"
holds err 'warning: no BLAS call reached Tessera'

under 0 "$caller" dot
is_empty err
under 0 "$caller"
holds err "warning: no BLAS call reached Tessera. '$caller' may have made none"
profile 1 env -i "$caller" dot
holds err 'warning: no BLAS call reached Tessera'
lacks err '^total'
# ldconfig is linked statically.
if readelf --program-headers /sbin/ldconfig >headers && ! grep -q INTERP headers; then
    under 0 /sbin/ldconfig --version
    holds err 'may be linked statically'
fi

# The user's preloaded libraries stay, after ours, and nesting adds nothing.
cp "$PROGRAMS/libother_blas.so" .
run 0 env LD_PRELOAD="libm.so.6 $scratch/libother_blas.so" "$TESSERA" run -- "$TESSERA" run -- \
    sh -c 'echo "$LD_PRELOAD"; "$0" dot' "$caller"
matches out "^[^:]*/libtessera_run\.so:libm\.so\.6:$scratch/libother_blas\.so\$"
is_empty err
run 0 env OPENBLAS_THREAD_TIMEOUT=9 "$TESSERA" run -- printenv OPENBLAS_THREAD_TIMEOUT
prints 9

# A copy works anywhere, and through a link.
export TMPDIR="$scratch"
cp -R "${TESSERA%/*}/../lib/tessera" preloaded
mkdir -p copy/bin copy/lib
cp "$TESSERA" copy/bin
run 125 copy/bin/tessera run -- true
holds err 'libtessera_run.so: No such file'
mv preloaded copy/lib/tessera
run 125 copy/bin/tessera run -- true
holds err 'libtessera.so.0: No such file'
cp "${TESSERA%/*}/../lib/libtessera.so.0" copy/lib
for folder in plain 'a space' 'a:colon' '$ORIGIN' "it's;odd"; do
    mv copy "$folder"
    ln -sf "$scratch/$folder/bin/tessera" link
    for _ in first again; do
        run 0 ./link run -- sh -c 'cd / && "$0" dot' "$caller"
        is_empty err
    done
    mv "$folder" copy
done

# A process that outlives the command still gets Tessera.
mv copy 'a space'
run 0 'a space/bin/tessera' run -- \
    sh -c '(read -r _ <finish; "$0" dot; echo $?) >pipe 2>&1 &' "$caller"
exec 3<pipe
echo >finish
[ "$(cat <&3)" = 0 ] || fail 'a process that was left behind failed'

chmod g+w "tessera-run-$(id -u)"
run 125 'a space/bin/tessera' run -- true
holds err 'must be a folder that only you can write to'
