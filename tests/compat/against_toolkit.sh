#!/bin/sh
# Holds tessera/cublas_compat.h to the toolkit's cublas_v2.h, and compiles the example with each.
#
#   against_toolkit.sh NVCC
set -eu
nvcc=$1 root=$(dirname "$0")/../..
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
toolkit=$(dirname "$(realpath "$nvcc")")/../include
compile() { "$@" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$root/include"; }

header=$root/include/tessera/cublas_compat.h
{
    c++ -E -P -x c++ -isystem "$toolkit" "$header" | sed -n '/struct cublasContext/,$p'
    c++ -E -P -x c++ "$root/include/tessera/cublas/without_toolkit.h"
} | tr '\n' ' ' >"$work/ours"
grep -oE 'typedef enum (cudaDataType_t )?\{ *CU[^}]*\}' "$work/ours" | sed 's/typedef//' >"$work/enums"
{
    echo '#include <cublas_v2.h>'
    sed 's/.*/namespace ours { &; }/' "$work/enums"
    grep -oE '\<CU(BLAS|DA)_\w+' "$work/enums" | sed 's/.*/static_assert(int(ours::&) == int(&));/'
    # A pointer of our type takes their function, whichever overload that is.
    grep -oE 'static inline (cublasStatus_t |const char \*)cublas\w+ *\([^)]*\)' "$work/ours" |
        sed -E 's/static inline (.*[ *])(cublas\w+) *(\(.*)/static_assert(sizeof(static_cast<\1(*)\3>(\2)));/'
} >"$work/check.cpp"
compile c++ -std=c++17 -isystem "$toolkit" "$work/check.cpp"
functions=$(grep -c static_cast "$work/check.cpp") constants=$(grep -c 'ours::' "$work/check.cpp")
echo "$functions functions and $constants constants agree with cublas_v2.h"

example=$root/examples/from_cublas.c
"$nvcc" -c "$example" -o "$work/with_cublas.o"
"$nvcc" -c "$example" -o "$work/with_tessera.o" -DWITH_TESSERA -I"$root/include" \
    -x cu -Werror all-warnings
if nm "$work/with_tessera.o" | grep ' U cublas'; then exit 1; fi
compile cc -std=c99 -isystem "$toolkit" -DWITH_TESSERA "$example"
compile c++ -std=c++11 -x c++ -DTSRI_CUBLAS_HAS_RUNTIME=0 "$header"
