# shellcheck shell=sh disable=SC2154 # the sourcing script sets the variables
# Runs netlib's tester of linear equations on sizes of our choice. The script that sources this sets
# `type`, and `tester` to the program.

drivers=T # F leaves out gesv, gesvx and the like

list() { printf '%s\n%s\n' "$#" "$*"; }

# try ROWS COLUMNS SIDES PATH...
#
# The first three are lists. The tester takes each m with each n, or for a square matrix each n. A
# path is a family of routines, such as GE. It gets every kind of matrix, or as GE:4,9 those kinds.
try() {
    rows=$1 columns=$2 sides=$3 letter=$(echo "$type" | tr sdcz SDCZ)
    shift 3
    # shellcheck disable=SC2086,SC2046 # lists of words
    {
        echo 'Generated sizes'
        list $rows && list $columns && list $sides
        list 32 && echo 1 # only netlib's routines heed this block size and crossover
        list 50           # the rank of a deficient matrix, in percent
        echo 30.0         # the threshold, as in netlib's inputs
        printf 'T\n%s\nF\n' $drivers # the routines, but not the error exits again
        for path; do
            case $type$path in
            [sd]HE*) ;;
            *:*) printf %s "$letter${path%:*} " && list $(echo "${path#*:}" | tr , ' ') ;;
            *) echo "$letter$path" ;;
            esac
        done
    } >input
    run_lapack_tester "$tester" input
    [ "$passes" -ge "$(grep -c "^${letter}[A-Z][A-Z]" input)" ] || fail "a path has no pass line"
    echo "m = $rows; n = $columns; $*: $passes groups of tests passed"
}
