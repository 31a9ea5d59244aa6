#!/bin/sh
# info, help, version, and bad command lines.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

run 0 "$TESSERA" --version
matches out '^tessera [0-9]+\.[0-9]+\.[0-9]+$'

run 0 env TESSERA_NUM_THREADS=3 TESSERA_ISA=generic "$TESSERA" info
matches out '^version: +[0-9]'
matches out '^instruction set: +(generic|nofma) \(.+\)$'
matches out '^threads: +3 \(.*TESSERA_NUM_THREADS.*\)$'
matches out '^CPU: +[^ ]'
matches out '^CUDA: +[^ ]'
matches out '^batch-invariant: +off$'
run 0 env TESSERA_BATCH_INVARIANT=1 "$TESSERA" info
matches out '^batch-invariant: +on$'

run 0 "$TESSERA" --help
matches out '^  \[UL\]\[NTC\]\[NU\] n k +stbmv '
mv out help
run 0 "$TESSERA" bench --help
cmp -s out help || fail 'bench --help differs from --help'

refused 'expected a command'
refused "unknown command 'benchmark'" benchmark
refused "info takes no arguments, but got 'all'" info all
refused "unknown option '--thread'" bench --thread 2
refused "unknown option '--thread'" bench --thread
refused "unknown option '-x'" bench -x
refused "unknown option '--'" bench -- quick
refused "unknown option '--json=1'" bench --json=1
refused '--peer needs a value' bench --peer
refused '--peer needs a value' bench --peer --json
refused '--peer needs a value' bench --peer=
for count in 0 -1 1025 two 2x 4294967298; do
    refused "--threads is '$count', must be a whole number from 1 to 1024" bench --threads "$count"
done
for device in gpu CUDA cuda0 cuda: cuda:-1 cuda:+1 cuda:1x cuda:4294967296 cpu:0; do
    refused "--device is '$device', must be cpu, cuda or cuda:N" bench --device "$device"
done
refused "--rounds is '0'" bench --rounds=0
for seconds in 0 -1 nan inf 1s; do
    refused "--seconds is '$seconds'" bench --seconds "$seconds"
done
refused 'at most 8 times' bench --peer=1 --peer=2 --peer=3 --peer=4 --peer=5 --peer=6 --peer=7 \
    --peer=8 --peer=9
refused "'quik' is not a suite, a file or a case" bench quik
refused "unexpected 'forms'" bench quick forms
refused 'cannot open ./absent: No such file' bench ./absent
refused 'cannot read .: Is a directory' bench .
refused "'ssymv L -5': n is '-5'" bench ssymv L -5
refused "'ssymv': no letters; the form is ssymv [UL] n" bench ssymv
refused 'the command line holds no cases' bench ' '

run 0 "$TESSERA" bench dgemv --threads 1 N 5 --list 6 --peer=-unopened
matches out '^dgemv N 5 6$'

# Each file of cases is the suite of its name.
for file in "$SCRIPTS"/../cli/bench/suites/*.txt; do
    run 0 "$TESSERA" bench --list "$(basename "$file" .txt)"
    grep '^[a-z]' "$file" | cmp -s - out || fail "the suite differs from $file"
done

command_line='info >/dev/full'
if "$TESSERA" info >/dev/full 2>err; then fail 'lost output went unnoticed'; fi
holds err 'cannot write the output'
