#!/bin/sh
# Batches: every form is checked, and a peer is timed in both of its ways.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# More members than a group has, and than are distinct.
for form in batched strided_batched grouped_batched batch batch_strided; do
    for letters in NTB CN0; do printf "%sgemm_$form $letters 3 5 2 130\n" s d c z; done
done >list
bench 0 list --threads 2 --peer "$GOOD_PEER"
is_empty err
[ "$(grep -cE '^.gemm_[a-z_]+ ... 3 5 2 130( +[0-9.]+){4} ' out)" -eq 40 ] ||
    fail 'not every case has a time for Tessera and for the peer'

run 1 "$FAULTY_TESSERA" bench dgemm_strided_batched NNB 3 3 3 130 --rounds 1 --seconds 1e-6
matches err 'Tessera gave a wrong result: element 0 is .*, in member 129$'

printf '#include <unistd.h>\nvoid cblas_sgemm_batch(void) { for (;;) pause(); }\n' |
    "$CC" -shared -fPIC -x c - -o stuck.so
bench 0 sgemm_batch NNB 3 3 3 2 --peer ./stuck.so
holds err './stuck.so ran out of time'

refused 'cannot load the peer ./absent.so' bench batches --peer ./absent.so
refused "beta is '1', must be one of [B0]" bench dgemm_batched NN1 4 4 4 10
refused "c is '0', must be a whole number from 1" bench dgemm_batched NNB 4 4 4 0
refused 'GiB of memory' bench zgemm_batched NNB 999 999 999 2000000000
refused 'must have at most 2147483647 elements' bench sgemm_batch_strided NNB 50000 1 50000 1

if ! command -v python3 >/dev/null; then
    echo 'skipped: the JSON report, which needs python3'
    exit 77
fi

# The faulty peer has no batch calls, and an sgemm that ignores alpha. This one has an idle batch call.
echo 'void cblas_sgemm_batch(void) {}' | "$CC" -shared -fPIC -x c - -o idle.so
printf '%s\n' 'sgemm_batched NN0 3 5 2 70' 'dgemm_strided_batched NNB 3 5 2 70' >list
bench 0 list --json --threads 2 --peer "$GOOD_PEER" --peer "$FAULTY_PEER" --peer ./idle.so
holds err './idle.so gave a wrong result'
holds err 'a loop over ./idle.so has no sgemm_'
lacks err 'has no cblas'
python3 - <<'END' || fail 'the report is not as documented'
import json, math

def statuses(timings):
    return [timing["status"] for timing in timings]

first, second = json.load(open("out"))["cases"]
assert (first["letters"], first["sizes"]) == ("NN0", [3, 5, 2, 70])
assert (first["flops"], first["bytes"]) == (70 * 2 * 30, 70 * 4 * (6 + 10))
assert second["bytes"] == 70 * 8 * (6 + 10 + 15)
assert statuses(first["batch_calls"]) == ["ok", "missing", "wrong"]
assert statuses(second["batch_calls"]) == ["ok", "missing", "missing"]
assert statuses(first["loops"]) == ["ok", "wrong", "missing"]
for case in first, second:
    assert statuses(case["loops"]) == statuses(case["peers"])
    best = min(case["batch_calls"][0]["seconds"], case["loops"][0]["seconds"])
    assert case["peers"][0]["seconds"] == best
    assert math.isclose(case["ratio"], best / case["tessera"]["seconds"], rel_tol=1e-4)
END
