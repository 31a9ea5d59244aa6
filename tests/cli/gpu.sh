#!/bin/sh
# bench --device cuda where all goes well. The figures follow from the stand-in's clock.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

run 0 env LD_LIBRARY_PATH="$MOCK_GPU" "$MOCK_GPU/mock_tessera" info
matches out '^CUDA: +Stand-in GPU 0$'

{
    every_gpu_case | grep -v zsymm
    printf 'drot - 70\ndger - 9 5\n'
    printf 'dtrmm LLNN 9 5\ndtrmm RUTU 9 5 lda=7 ldb=11\nssymv L 19 lda=21 incx=-2 incy=3 offa=1\n'
    printf 'sgemm NT 9 5 7 lda=10 ldb=6 ldc=13 offc=3\nsgemm NN 9 5 7 ldc=300001\n'
    # Each array of these is longer than the pattern that the host makes.
    printf 'ssymv U 1501\nstbmv LTN 1100000 1\nstrsm LLNN 1030 2\nsgemv T 1100 1000\n'
    printf '%s - 1100000\n' isamax dznrm2 cdotc saxpy
    if [ "${TESSERA_ALL_CASES:-0}" = 1 ]; then printf 'dsymm RL 70000 16\nsgemm TN 16 17 70000\n'; fi
} >list
on_mock 0 list
is_empty err
holds out 'was checked and is right'
matches out '^Tessera [0-9.]+, cuda:0, Stand-in GPU 0$'
holds out "peer 1: $(readlink -f "$MOCK_GPU/libcublas.so.13")"
holds out 'bandwidth: 2 GB/s'
for type in s d c z; do holds out "peak: 1 Gflop/s in ${type}gemm"; done
[ "$(grep -cE '[0-9] +1000\.000 +100\.000 +- +0\.10 ' out)" -eq "$(grep -vc _ list)" ] ||
    fail 'not every standard case was raced'
# 4 (2,199,999 of A + 1,100,000 read + 1,100,000 written) bytes, and 2 * 1501^2 flops.
matches out '^stbmv LTN 1100000 1 .* 8799\.99[0-9] +880% bandwidth$'
matches out '^ssymv U 1501 .* 4506\.00[0-9] +451% peak$'
matches out '^dtrmv_into LNN 19 +1000\.000 +- +1000\.152 '
matches out '^dtbmv_dia LNN 19 3 +1000\.000 +- +- +- '

# A call reads 4 (820 + 40) bytes, so 5 copies hold four times the 4,096 bytes of L2.
export MOCK_CHATTERS=1 STAND_IN_VICE=renumbers_devices NVIDIA_TF32_OVERRIDE=1
on_mock 0 strmv LNN 40 --device cuda:1
holds out 'cuda:1, Stand-in GPU 1'
holds err 'cuBLAS sees device 1, TF32 unset'
holds err 'cuBLAS sees 5 copies'
lacks out dgemm
# A batch reads 4 * 3 * 1000 bytes, so there are two copies of it, each with its lists.
on_mock 0 sgemm_batched NNB 10 10 10 10
holds err 'cuBLAS sees 2 copies'
unset MOCK_CHATTERS STAND_IN_VICE

printf '%s\n' 'sgemm_batched NTB 3 4 5 60' 'sgemm_grouped_batched TN0 3 4 5 130' \
    'zgemm_strided_batched CNB 3 4 5 60' 'dgemm_batched NN0 3 4 5 2' 'sgemm_invariant NN 9 9 9' >list
on_mock 0 list
holds err 'has no cublasDgemmBatched'
[ "$(grep -cE '^[sz]gemm.*batched.*000 +100\.000 ' out)" -eq 3 ] || fail 'not every batch was raced'
matches out '^sgemm_invariant NN 9 9 9 +1000\.000 +- +1000\.000 +1\.00 '

cp "$MOCK_GPU/libcublas.so.13" other.so
on_mock 0 ssymv L 5 --peer ./other.so --peer libcublas.so.13
matches out '^peer 1: .*/other\.so$'
matches out '^ssymv L 5 +1000\.000 +100\.000 +100\.000 +0\.10 '

# The imitation of cuBLAS lacks these routines, so only Tessera's results are checked.
for routine in scopy dswap csscal zdrot srotm zdotu ddot scnrm2 dzasum izamax; do
    echo "$routine - 70"
done >list
printf '%s\n' 'dgbmv T 30 2' 'zhpmv U 9' 'ctpmv LCN 9' 'dtbsv UNN 30 2' 'stpsv LTN 9' 'zher U 9' \
    'sspr2 L 9' 'cher2k UN 9 4' 'zsymv L 9' >>list
on_mock 0 list
holds err 'has no cublasCsscal_v2'
lacks err Tessera

# The shares are 100,000 and 400,000 flops at 1 Gflop/s, over 1 ms.
printf '%s\n' 'dtrmv LNN 9' ' [One, or two] # cases' 'sgemm NN 100 50 10' 'sgemm NN 100 50 40' \
    '[Alone]' 'dtbmv_dia LNN 19 3' >list
on_mock 0 list
matches out '^\[One, or two\]$'
holds out '[One, or two] 2 cases, ratio 0.10 (0.10 to 0.10), share 20% (10% to 40%)'
matches out '^\[Alone\] 1 case, share 0% '
for title in '[]' '[open' '[a] b' '[é]' "[$(printf '%061d' 0)]"; do
    printf 'ssymv L 5\n%s\n' "$title" >list
    on_mock 2 list
    matches err "^tessera: list:2: .*: a section's title is 1 to 60 characters"
done
on_mock 2 ssymv L 5 --save absent/file
holds err 'cannot write absent/file: '
is_empty out

on_mock 0 ssymv L 5 --device cpu
lacks out 'cuda|bandwidth'

# The default suite is read whole before this, and is too large for the stand-in.
on_mock 2
holds err "GiB of the GPU's memory"
is_empty out

if ! command -v python3 >/dev/null; then
    echo 'skipped: the JSON report, which needs python3'
    exit 77
fi
printf 'ssymm LL 10 10\n[bands]\nztbmv_dia LNN 10 0\nsgemm_batched NNB 2 2 2 2\n' >list
on_mock 0 list --json
python3 - <<'END' || fail 'the report is not as documented'
import json

report = json.load(open("out"))
assert report["format"] == 1 and [peer["name"] for peer in report["peers"]] == ["libcublas.so.13"]
assert report["gpu"] == {"number": 0, "name": "Stand-in GPU 0", "bytes_per_second": 2e9,
                         "flops_per_second": {"s": 1e9, "d": None, "c": None, "z": 1e9}}
symm, dia, batch = report["cases"]
assert "section" not in symm and dia["section"] == batch["section"] == "bands"
assert batch["peers"] == symm["peers"] and "loops" not in batch
assert symm["tessera"] == {"status": "ok", "seconds": 1e-3}
assert symm["peers"] == [{"status": "ok", "seconds": 1e-4}] and symm["ratio"] == 0.1
assert (symm["limit_seconds"], symm["bound"]) == (2e-6, "peak")
assert (dia["peers"], dia["baseline"], dia["ratio"]) == ([], None, None)
assert (dia["limit_seconds"], dia["bound"]) == (2.4e-7, "bandwidth")
END
mv out printed
on_mock 0 list --save saved
cmp -s printed saved || fail '--save and --json differ'
holds out microseconds
