#!/bin/sh
# Tile cases with --device cuda. The figures follow from the stand-in's clock.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

every_tile_case >list
cat >>list <<'END'
insert f32:NZ f32 500 500 16 128
matmul_narrow f32 bf16 bf16:NZ 3 35 70
matmul_narrow f32 f16 f16:NZ 35 3 70
matmul_narrow i32 i8 i8:NZ 3 35 70
ssymv L 5
END
on_mock 0 list --python ./ignored
is_empty err
holds out 'was checked and is right'
lacks out 'Python|missing'
[ "$(grep -cE '^matmul.* 1000\.000 +100\.000 +- +0\.10 ' out)" -eq "$(grep -c ^matmul list)" ] ||
    fail 'not every product was raced against cuBLAS'
[ "$(grep -cE '^.geam.* 1000\.000 +100\.000 +- +0\.10 ' out)" -eq "$(grep -c geam list)" ] ||
    fail 'not every geam was raced against cuBLAS'
# A million bytes are read, and as many written, at 2 GB/s.
matches out '^insert f32:NZ f32 500 500 .* 1000\.000 +- +1000\.000 +1\.00 +1\.0 GB/s +1000\.000 +100% bandwidth$'
matches out '^copy e4m3 f32 19 35 +1000\.000 +- +- +- .* 1\.66[23] '

# cuBLAS gives the case's own type if it can. It has 0 for f32, 2 for f16, 3 for i8, 10 for i32 and
# 14 for bf16. The limit of a narrow product is the bandwidth's.
export MOCK_CHATTERS=1
for types in 'f16 f16 2 2' 'bf16 bf16 14 14' 'f32 i8 0 3' 'i8 i8 10 3' 'bf16 f16 0 2'; do
    # shellcheck disable=SC2086
    set -- $types
    on_mock 0 matmul_narrow "$1" "$2" "$2" 35 35 70
    holds err "cuBLAS gives type $3 from $4"
    matches out '^matmul_narrow .* 100\.000 .* bandwidth$'
done
unset MOCK_CHATTERS

printf 'copy f16 f16 9 9\nextract f16 f16 9 9 0 0\n' >list
(
    export MOCK_SPOILS_TESSERA=1
    on_mock 1 list
    holds err 'copy f16 f16 9 9: Tessera gave a wrong result: element (0, 0) is nan'
    holds out 'FAILED: 1 of 2 cases'
)

# The suite is read whole before this, and is too large for the stand-in.
on_mock 2 tiles
holds err "of the GPU's memory"
is_empty out
