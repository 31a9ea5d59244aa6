# shellcheck shell=sh
# Sourced by every test here. CMake puts the paths of the programs and peers in the environment.
: "${TESSERA:?}" "${FAULTY_TESSERA:?}" "${GOOD_PEER:?}" "${FAULTY_PEER:?}" "${MOCK_GPU:?}"
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/checks.sh"

# bench STATUS ARGUMENT...: with the least timing there is.
bench() {
    expected=$1
    shift
    run "$expected" "$TESSERA" bench --rounds 1 --seconds 1e-6 "$@"
}

# every_case_under WORD M N: expands the list of --help whose title starts with that word, to each
# routine with each choice of letters. m, n and k should differ, so that no two can be mixed up.
every_case_under() {
    "$TESSERA" --help | sed -n "/^$1/,/^\$/p" | awk -v m="$2" -v n="$3" '
        BEGIN { size["m"] = m; size["n"] = n; size["k"] = 3; size["r"] = 2; size["c"] = 2 }
        function expand(routine, chosen, rest,    end, i) {
            if (rest == "" || rest == "-") { print routine, chosen rest sizes; return }
            end = index(rest, "]")
            for (i = 2; i < end; i++) expand(routine, chosen substr(rest, i, 1), substr(rest, end + 1))
        }
        NR > 1 {
            for (field = 1; field <= NF; field++)
                if ($field ~ /^[-[]/) { letters = $field; sizes = "" }
                else if ($field in size) sizes = sizes " " size[$field]
                else expand($field, "", letters)
        }'
}

# Prints a small case of each routine that runs on a GPU too, in each form.
every_gpu_case() {
    for uplo in L U; do
        for routine in ssymv dsymv chemv zhemv; do
            echo "$routine $uplo 19"
            echo "${routine}_into $uplo 19"
        done
        for routine in ssbmv dsbmv chbmv zhbmv; do echo "$routine $uplo 19 3"; done
        for routine in ssymm dsymm csymm zsymm chemm zhemm; do
            echo "$routine L$uplo 9 5"
            echo "$routine R$uplo 9 5"
        done
        for routine in ssyrk dsyrk csyrk zsyrk cherk zherk; do echo "$routine ${uplo}N 9 5"; done
        echo "dsyrk ${uplo}T 5 9"
        echo "cherk ${uplo}C 5 9"
        for letters in "${uplo}NN" "${uplo}TU" "${uplo}CN"; do
            for type in s d c z; do
                echo "${type}trsm L$letters 9 5"
                echo "${type}trsm R$letters 9 5"
                echo "${type}trmv $letters 19"
                echo "${type}trmv_into $letters 19"
                for form in '' _into _dia; do echo "${type}tbmv$form $letters 19 3"; done
            done
        done
        echo "dtbmv ${uplo}NN 3 7"
        echo "dtbmv_dia ${uplo}NU 3 7"
        echo "stbmv_dia ${uplo}NU 1 0"
        echo "stbmv_dia ${uplo}TU 5001 21"
    done
    for letters in NN NT CN TC; do
        for type in s d c z; do echo "${type}gemm $letters 9 5 40"; done
    done
}

# Prints small tile cases that have every routine, type and layout in every place.
every_tile_case() {
    for type in f32 f16 bf16 i32 i8 e4m3 e5m2 hif8 e8m0 e2m1 e1m2; do
        for layout in ND DN NZ ZN ZZ2; do
            echo "insert $type:$layout $type:NZ 19 35 3 5"
            echo "extract $type:NZ $type:$layout 19 35 0 7"
        done
        for other in f32 bf16 e5m2; do
            echo "copy $type $other 19 35"
            echo "copy $other:DN $type 19 35"
        done
        echo "matmul f32 f32 $type:NZ 1 35 70"
        echo "matmul $type:ZN i8 i8:DN 3 35 70"
        echo "matmul_sgemm f32 $type:DN $type 70 9 5"
    done
    for type in mxfp8 mxfp8_e5m2:NZ:DN mxfp4:ZN:ZZ2; do
        for axis in R C; do
            echo "quantize $axis $type f32 35 70"
            echo "quantize $axis $type e5m2:NZ 35 70"
            echo "dequantize $axis f16 $type 35 70"
        done
        echo "matmul f32 $type $type 5 35 70"
    done
    for letters in N0 T0 NC TN CT; do
        printf "%sgeam $letters 19 35\n" s d c z
    done
}

# on_mock STATUS ARGUMENT...: bench, on the make-believe GPU of mock/.
on_mock() {
    expected=$1
    shift
    run "$expected" env LD_LIBRARY_PATH="$scratch/lib:$MOCK_GPU:${GOOD_PEER%/*}" \
        "$MOCK_GPU/mock_tessera" bench --device cuda --rounds 2 --seconds 1e-6 "$@"
}
