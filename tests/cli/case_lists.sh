#!/bin/sh
# Case lists as editors save them, and each way for a line to be bad.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

read_both_cases() {
    [ "$(grep -oE '^[sd]t?[a-z]+mv [A-Z]+( [0-9]+)+ ' out | tr -d '\n')" = \
        'ssymv L 5 dtbmv UTN 7 0 ' ] || fail 'the cases were misread'
    is_empty err
}

accepted() {
    printf '%b' "$1" >list
    bench 0 list
    read_both_cases
}

bom='\0357\0273\0277'
long=$(printf '%5000s' '')
accepted 'ssymv L 5\ndtbmv UTN 7 0\n'
accepted 'ssymv L 5\r\n\r\ndtbmv UTN 7 0\r\n'
accepted 'ssymv L 5\r# comment\rdtbmv UTN 7 0'
accepted "${bom}ssymv L 5\n$bom# two files joined\ndtbmv UTN 7 0"
accepted '\n \t\n\tSSYMV\tl  5 \t\nDtbmv uTn 007 0# Latin-1: \0351\n\n'
accepted "${long}ssymv L 5$long\n#$long x\ndtbmv UTN 7 0\n"

bench 0 - <list
read_both_cases
cp list 'my list'
bench 0 'my list'
read_both_cases

# bad_line LINE CAUSE: the good line before it must not be run.
bad_line() {
    printf '# comment\r\nssymv L 5\r\n\r\n%s\r\n' "$1" >list
    refused "list:4: '$1': $2" bench list
}

bad_line 'sgeev N 5' "unknown routine 'sgeev'"
bad_line 'shemv L 5' "unknown routine 'shemv'"
bad_line 'ddot N 5' 'it takes no letters; the form is ddot - n'
bad_line 'ddot -' 'too few sizes'
bad_line 'ddot -5' "n is '-5'"
bad_line 'drotg - 5' 'too many words; the form is drotg -'
bad_line 'dgemm NX 5 5 5' "transb is 'X', must be one of [NTC]"
bad_line 'zherk LT 5 5' "trans is 'T', must be one of [NC]"
bad_line 'dgemm NN 5 5 0' "k is '0', must be a whole number from 1 to"
bad_line 'sgbmv N 1 1073741824' 'lda, 2k + 1, must be at most 2147483647'
bad_line 'zgemm NN 2147483646 2147483646 2147483646' 'needs '
bad_line 'ssymv 5' 'no letters; the form is ssymv [UL] n'
bad_line 'strmv L N N 5' 'wrong number of letters; the form is strmv [UL][NTC][NU] n'
bad_line 'ssymv LLLLLLLL 5' 'wrong number of letters'
bad_line 'strmv LXN 5' "trans is 'X', must be one of [NTC]"
bad_line 'ssymm UL 5 5' "side is 'U', must be one of [LR]"
bad_line 'stbmv LNN 5' 'too few sizes; the form is stbmv [UL][NTC][NU] n k'
bad_line 'ssymv L 10 000' 'too many words'
bad_line 'stbmv LNN 5 -1' "k is '-1', must be a whole number from 0 to"
for size in 0 -3 ten 1e3 1,000 5.0 0x10 2147483647 4294967301 99999999999999999999999; do
    bad_line "ssymv L $size" "n is '$size', must be a whole number from 1 to"
done
bad_line 'zhemm LL 2147483646 2147483646' 'needs '
holds err 'GiB of memory'
bad_line 'ztbmv_dia LNN 1000000 2000000000' 'needs '
bad_line "$(printf 'ssymv\302\240L 5')" 'column 6 holds a character that is not ASCII'

printf 'ssymv L 5%s7\n' "$long" >list
refused 'a case has at most 200 characters' bench list
printf 'ssymv L 5\033[2J\n' >list
refused "list:1: 'ssymv L 5\\x1B[2J'" bench list
printf '\377\376s\000s\000' >list
refused 'list:1: holds a zero byte, as UTF-16' bench list
refused 'holds a zero byte' bench /dev/zero

# The limit of 1 MiB is exact, and stops endless input of any kind.
{
    printf 'ssymv L 5\r\ndtbmv UTN 7 0\r\n'
    yes '' | head -c $((1048576 - 26))
} >list
bench 0 list
read_both_cases
echo >>list
refused 'a list has at most 1 MiB' bench list
yes 'ssymv L 5' | refused 'standard input:104858: a list has at most 1 MiB' bench -
yes '# comment' | refused 'a list has at most 1 MiB' bench -
yes | tr -d '\n' | refused 'standard input:1: a list has at most 1 MiB' bench -

printf '# only a comment\n\n' >list
refused 'list holds no cases' bench list
refused 'standard input holds no cases' bench - </dev/null
