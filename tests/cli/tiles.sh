#!/bin/sh
# Tile cases on the CPU: their grammar, their checks, their rivals and the report.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
time='[0-9]+\.[0-9]{3}'

every_tile_case >list
bench 0 list --threads 2 --peer "$GOOD_PEER"
is_empty err
holds out 'was checked and is right'
holds out 'Python: missing; '
[ "$(grep -cE " $time .*(GB/s|Gelem/s|Gflop/s) " out)" -eq "$(wc -l <list)" ] ||
    fail 'not every case has a time and a rate'
matches out "^insert f16:NZ f16:NZ 19 35 3 5 +$time +- +$time +[0-9.]+ +[0-9.]+ GB/s "
matches out "^copy e4m3 f32 19 35 +$time +- +missing +- +[0-9.]+ Gelem/s "
matches out "^matmul f32 f32 bf16:NZ 1 35 70 +$time +$time +- +[0-9.]+ +[0-9.]+ Gflop/s "
matches out "^matmul_sgemm f32 i8:DN i8 70 9 5 +$time +- +$time +[0-9.]+ "
for title in 'Plain copy over moves' '  ND to NZ' "Fastest peer's f32 product over matmul" \
    '  B in mxfp4' 'Our sgemm over matmul' 'Gelem/s of quantize and dequantize'; do
    matches out "^$title: geometric mean [0-9.]+, worst [0-9.]+ \\("
done

# Each array of these is longer than its pattern.
printf 'INSERT - E2M1:nz e2m1:Nd 1100 1000 0 0\nmatmul f32 f32 bf16:NZ 2 600 500\n' >list
bench 0 list
matches out "^insert e2m1:NZ e2m1 1100 1000 0 0 +$time "

# The faulty peer has the narrow products, and a wrong sgemv.
cat >list <<'END'
matmul_narrow f32 bf16 bf16:NZ 3 35 70
matmul_narrow i32 i8 i8:NZ 1 35 70
matmul_narrow f32 f16 f16 70 9 5
matmul f32 f32 f16 1 35 70
matmul f32 f32 f16 2 35 70
END
bench 0 list --peer "$GOOD_PEER" --peer "$FAULTY_PEER"
holds err "$GOOD_PEER has no cblas_gemm_s8u8s32"
holds err "$FAULTY_PEER has no cblas_gemm_f16f16f32"
holds err "1 35 70: $FAULTY_PEER gave a wrong result: element (0, 0) is "
matches out "^matmul_narrow f32 bf16 .* +missing +$time +[0-9.]+ "
matches out "^matmul_narrow i32 i8 .* +missing +$time +[0-9.]+ "
matches out "^matmul f32 f32 f16 1 35 70 +$time +$time +wrong "
matches out "^matmul f32 f32 f16 2 35 70 +$time +$time +$time "
holds out "Fastest peer's narrow gemm over matmul: "

cat >list <<'END'
insert f16 f16:NZ 9 9 1 2
copy e2m1 f32 1 1
copy hif8 f32 9 9
copy bf16 f32 9 9
copy f32 e4m3 9 9
quantize R mxfp8 f32 9 640
dequantize R f32 mxfp8 9 64
matmul f32 f32 bf16:NZ 2 300 4096
matmul i32 i8 i8 2 3 4096
zgeam NC 9 5
extract f16 f16:NZ 9 9 1 2
END
run 1 "$FAULTY_TESSERA" bench list --rounds 1 --seconds 1e-6
holds err 'insert f16 f16:NZ 9 9 1 2: Tessera gave a wrong result: element (9, 2) is nan, should be'
holds err '9 640: Tessera gave a wrong result: the scale of element ('
holds err '9 64: Tessera failed: tsr_tile_dequantize: '
[ "$(grep -c ' wrong ' out)" -eq 9 ] || fail 'a wrong result was missed'
holds out 'FAILED: 10 of 11 cases'

bad_case() { refused "'$1': $2" bench "$1"; }
bad_case 'copy f32 9 9' 'too few operands; the form is copy DST SRC m n'
bad_case 'insert f32 f32 9 9' 'too few sizes; the form is insert DST SRC m n i j'
bad_case 'matmul f32 f32 f32 1 2 3 4' 'too many words; the form is matmul C A B m n k'
bad_case 'quantize mxfp4 f32 9 9' 'wrong number of letters; the form is quantize [RC] DST SRC m n'
bad_case 'quantize N mxfp4 f32 9 9' "axis is 'N', must be one of [RC]"
bad_case 'copy f32 fp8 9 9' "in 'fp8': unknown type"
bad_case 'copy :NZ f32 9 9' "in ':NZ': unknown type"
bad_case 'copy f32:NN f32 9 9' "in 'f32:NN': a layout is ND, DN, NZ, ZN or ZZ2"
bad_case 'copy f32: f32 9 9' "in 'f32:': a layout is "
bad_case 'copy f32:NZ:ND f32 9 9' "in 'f32:NZ:ND': too many layouts"
bad_case 'quantize R mxfp4:NZ:ND:ND f32 9 9' "in 'mxfp4:NZ:ND:ND': too many layouts"
bad_case 'copy f32 f32 0 9' "m is '0', must be a whole number from 1 "
bad_case 'insert f32 f32 9 9 -1 0' "i is '-1', must be a whole number from 0 "
bad_case 'quantize R e4m3 f32 9 9' 'the output has an mx type in quantize, and nowhere else'
bad_case 'matmul mxfp4 f32 f32 9 9 9' 'the output has an mx type in quantize, and nowhere else'
bad_case 'copy f32 mxfp4 9 9' 'the source has an mx type in dequantize, and in no other move'
bad_case 'dequantize R f32 e2m1 9 9' 'the source has an mx type in dequantize'
bad_case 'matmul_narrow f32 f32 bf16 9 9 9' 'A and B must be both f16, both bf16 or both i8'
bad_case 'matmul i32 i8 i8 1 1 131072' 'with two i8 operands, k is at most 131071'
bad_case 'copy f32 f32 2000000 2000000' 'needs '
bad_case 'insert f32 f32 2147483646 2147483646 2147483646 2147483646' 'needs '

# A suite is read whole before any peer is loaded.
for suite in geam tiles tiles-insert tiles-convert tiles-weights tiles-square tiles-narrow; do
    refused 'cannot load the peer ./absent.so' bench "$suite" --peer ./absent.so
done

if ! command -v python3 >/dev/null; then
    echo 'skipped: the JSON report, which needs python3'
    exit 77
fi
cat >list <<'END'
insert e2m1:NZ e2m1 4 6 1 0
copy hif8 f32 4 6
quantize C mxfp8:NZ:ZZ2 f16 33 2
matmul f32 f32 mxfp4:NZ 2 3 64
matmul_sgemm f16 e4m3 e4m3 2 3 4
END
bench 0 list --json --peer "$GOOD_PEER"
python3 - <<'END' || fail 'the report is not as documented'
import json

report = json.load(open("out"))
cases = report["cases"]
assert "python" not in report
keys = "routine", "letters", "operands", "sizes", "flops", "bytes"
assert [tuple(case[key] for key in keys) for case in cases] == [
    ("insert", "-", ["e2m1:NZ", "e2m1"], [4, 6, 1, 0], 0, 12),
    ("copy", "-", ["hif8", "f32"], [4, 6], 0, 96),
    ("quantize", "C", ["mxfp8:NZ:ZZ2", "f16"], [33, 2], 0, 132),
    ("matmul", "-", ["f32", "f32", "mxfp4:NZ"], [2, 3, 64], 768, 512 + 96 + 6),
    ("matmul_sgemm", "-", ["f16", "e4m3", "e4m3"], [2, 3, 4], 48, 20),
]
assert [c["baseline"] and c["baseline"]["kind"] for c in cases] == [
    "memcpy", "stand-in", None, None, "sgemm"]
assert cases[1]["baseline"] == {
    "kind": "stand-in", "dtype": "float8_e4m3fn", "status": "missing", "seconds": None}
assert [len(c["peers"]) for c in cases] == [0, 0, 0, 1, 0]
assert [c["ratio"] is not None for c in cases] == [True, False, False, True, True]
END
