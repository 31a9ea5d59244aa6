#!/bin/sh
# Builds a libFuzzer program for each of our parsers, with its first inputs, in BUILD/tests/stress.
#
#   fuzzers.sh BUILD
set -eu
build=$(realpath "$1")
out=$build/tests/stress
cd "$(dirname "$0")/../.."

# fuzzer NAME ARGUMENT...: only the sources that are named are instrumented.
fuzzer() {
    name=$1
    shift
    mkdir -p "$out/$name.inputs"
    clang -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -O1 -g1 -D_GNU_SOURCE \
        -U_FORTIFY_SOURCE -I. -Iinclude -Isrc -Icli "tests/stress/fuzz_$name.c" "$@" \
        -o "$out/fuzz_$name"
}

# inputs NAME: each line of standard input is one, with \n for the end of a line.
inputs() {
    count=0
    while read -r line; do
        count=$((count + 1))
        printf '%b' "$line" >"$out/$1.inputs/first$count"
    done
}

fuzzer cgroups src/runtime/cpu_quota.c -Dopen=fuzzed_open
inputs cgroups <<'END'
0::/a/b\n|max 100000\n|250000 100000\n
4:cpu,cpuacct:/a\n1:name=systemd:/\n|-1\n|50000\n|100000\n
0::/../a\n|100000 100000\n
END

fuzzer settings src/runtime/settings.c src/runtime/status.c "$build/lib/libtessera.a" \
    -Dgetenv=fuzzed_getenv -Dwrite=fuzzed_write -Dpthread_once=fuzzed_once
inputs settings <<'END'
4|generic|0|1
|0|1025|3,2|avx512|yes|\t1\n
END

fuzzer case_lists cli/bench/cases/*.c cli/bench/label.c -I"$build/cli" \
    "$build/lib/libtessera_command.a" "$build/reference/libtessera_reference.a" \
    "$build/lib/libtessera.a" -lm
{
    sed -n 's/^[a-z].*/&\\n/p' cli/bench/suites/*.txt
    printf '%s\n' '\0357\0273\0277sdot 2147483646 # a comment\r\n\r\nsgbmv N 9 9 1073741823\r'
} | inputs case_lists
