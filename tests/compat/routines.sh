#!/bin/sh
# Writes the table that operands.h declares. Each routine is called with the members of struct
# operands that are named as its native parameters, so cuBLAS's names get the native order.
#
#   routines.sh CC INCLUDE_DIR OUTPUT
set -eu
source=$("$1" -E -P "$2/tessera/cublas_compat.h")
routines=$(cd "$2/tessera" && cat batched.h extensions.h factors.h level?.h mixed.h)

{
    echo "$routines" | tr -d '\n' | grep -oE 'tsr_status tsr_\w+\([^)]*'
    echo "$source" | grep -oE 'cublasStatus_t cublas\w+' | grep -vE 'cublas([GS]et|Create|Destroy)'
} | awk '
function member(routine, parameter, name) {
    name = parameter
    sub(/.*[ *]/, "", name)
    if (name == "nrhs") return "k"
    if (routine ~ /getrf_batched/ && name == "m") return "n"
    if (routine ~ /(getrs|geqrf)_batched/ && name == "info") return "no_info"
    if (parameter ~ /\*const/) return name "_list"
    if (routine ~ /grouped/ && parameter ~ /(int64_t|tsr_op) \*/) return name "_array"
    if (routine ~ /rot/ && name ~ /^[abc]$/) return "rotation_" name
    if (name ~ /^[axy]_type$/) return "type"
    return name ~ /^(alpha|cs|result)_type$/ ? "scalar_type" : name
}
# The getrf of cuBLAS has one size. Three others have an info on the host.
function for_cublas(native, arguments) {
    if (native ~ /getrf/) sub(/, p->n/, "", arguments)
    if (native ~ /gels/) sub(/p->info/, "p->no_info, p->info", arguments)
    sub(/p->no_info/, "\\&(int){0}", arguments)
    return arguments (native ~ /^tsr_gemm/ ? ", CUBLAS_GEMM_DEFAULT" : "")
}
function define(name, arguments, native) {
    printf "static int call_%s(const struct operands *p) { return %s(%s); }\n", name, name, arguments
    rows[native] = rows[native] "    {\"" name "\", call_" name "},\n"
}
BEGIN { print "#include \"operands.h\"" }
$1 == "tsr_status" {
    split($2, words, "(")
    name = order[++natives] = words[1]
    count = split($0, parameters, ",")
    for (i = 2; i <= count; i++) given[name] = given[name] ", p->" member(name, parameters[i])
    define(name, "p->h" given[name], name)
}
# These two have no native routine with the same arguments.
$1 == "cublasStatus_t" && $2 !~ /^cublas[SC]gemmEx/ {
    native = substr($2, 7)
    gsub(/_v2|_64|3m/, "", native)
    gsub(/Strided|Grouped|Batched|Ex/, "_&", native)
    native = "tsr_" tolower(native)
    define($2, "p->handle" for_cublas(native, given[native]), native)
}
END {
    print "const struct routine routines[] = {"
    for (i = 1; i <= natives; i++) printf "%s", rows[order[i]]
    print "    {0}};"
}' >"$3"
