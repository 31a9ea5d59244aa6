#!/bin/sh
# bench --device cuda without a GPU or cuBLAS, and with faults in either library.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# An empty file hides the installed library of its name.
mkdir lib
: >lib/libcuda.so.1
reason='tsr_create_cuda: (cannot load NVIDIA.s driver|this library has no GPU kernels)'
run 2 env LD_LIBRARY_PATH="$scratch/lib" "$TESSERA" bench --device cuda
matches err "^tessera: cannot use cuda:0: $reason"
is_empty out
run 0 env LD_LIBRARY_PATH="$scratch/lib" "$TESSERA" info
matches out "^CUDA: +none \\($reason.*\\)\$"
rm lib/libcuda.so.1

for case in 'dsdot - 5' 'dgemm_batch NNB 5 5 5 5' 'dgemmt LTN 5 5' 'srotg -'; do
    on_mock 2 "$case"
    holds err "'$case': on a GPU there are no cases of "
    is_empty out
done
on_mock 2 ssymv L 5 --device cuda:3
holds err 'cannot use cuda:3: '
on_mock 2 ssymv L 5 --peer ./absent.so
holds err 'cannot load the peer ./absent.so: '
on_mock 2 ssymv L 5 --peer "$GOOD_PEER"
holds err 'it is not cuBLAS'
is_empty out
(
    export MOCK_CANNOT_CREATE=1
    on_mock 2 ssymv L 5 --peer libcublas.so.13
    holds err 'cublasCreate: not initialized'
)

printf 'dtrmv LNN 40\ndtrmv LNN 9\nssymv L 5\n' >list
(
    export MOCK_SPOILS_TESSERA=1
    on_mock 1 list
    holds err 'dtrmv LNN 40: Tessera gave a wrong result: element 20 is '
    holds err 'dtrmv LNN 9: Tessera failed: tsr_dtrmv: '
    matches out '^dtrmv LNN 40 +wrong +100\.000 +- '
    matches out '^dtrmv LNN 9 +failed +100\.000 +- '
    matches out '^ssymv L 5 +1000\.000 +100\.000 '
    holds out 'FAILED: 2 of 3 cases'
)
(
    export STAND_IN_VICE=refuses_copies
    on_mock 1 ssymv L 5
    holds err "the limit's copy failed: cuMemcpyDtoDAsync_v2: invalid argument (CUDA error 1)"
    matches out '^ssymv L 5 +failed +failed +- +failed '
)

# peer_vice VICE OUTCOME MESSAGE: it costs neither Tessera's time nor the next case.
peer_vice() (
    export MOCK_VICE="$1"
    on_mock 0 list
    holds err "strmv LNN 9: libcublas.so.13 $3"
    matches out "^strmv LNN 9 +1000\\.000 +$2 +- "
    matches out '^ssymv L 5 +1000\.000 +100\.000 '
)
printf 'strmv LNN 9\nssymv L 5\n' >list
peer_vice wrong wrong 'gave a wrong result: element 0 is '
peer_vice refusal failed 'failed: cublasStrmv_v2: execution failed'
peer_vice crash failed 'died of signal 9'
peer_vice fault failed 'failed: cuEventSynchronize: illegal address (CUDA error 700)'
on_mock 0 zsymm LL 5 5
holds err 'libcublas.so.13 has no cublasZsymm_v2'
matches out '^zsymm LL 5 5 +1000\.000 +missing '

: >lib/libcublas.so.13
cp "$MOCK_GPU/libcublas.so.13" lib/libcublas.so.12
on_mock 0 ssymv L 5
matches out '^peer 1: .*/libcublas\.so\.12$'
is_empty err

: >lib/libcublas.so.12
: >lib/libcublas.so
on_mock 0 ssymm LL 50 50
matches err 'going on without cuBLAS.*libcublas\.so\.13'
matches out '^ssymm LL 50 50 +1000\.000 +- +[0-9.]+ +[0-9]+% bandwidth$'
lacks out 'peer|peak'
