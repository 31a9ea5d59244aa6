#!/bin/sh
# Prints the symbols that only libblas.so.3 has: geadd, and OpenBLAS's calls about itself.
for name in sgeadd dgeadd cgeadd zgeadd; do
    printf '%s\n' "${name}_" "${name}_64_" "cblas_$name" "cblas_${name}_64" "cblas_${name}64_"
done
echo goto_set_num_threads
for call in set_num_threads get_num_threads get_num_procs get_parallel; do
    printf 'openblas_%s\n' "$call" "${call}_" "${call}64_"
done
for call in get_config get_corename; do
    printf 'openblas_%s\n' "$call" "${call}64_"
done
