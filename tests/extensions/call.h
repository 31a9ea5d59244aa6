/* One call of geam, dgmm, tpttr or trttp, valid or not, in any type. */
#pragma once

#include "harness/target.h"

enum extension { GEAM, DGMM, TPTTR, TRTTP, EXTENSIONS };
extern const char *const extension_names[EXTENSIONS];

/* dgmm's x is the second input. tpttr and trttp have one input. */
enum operand { FIRST, SECOND, OUTPUT, OPERANDS };

struct extension_call {
    int64_t routine, type;
    int64_t trans[2], side, uplo, m, n;
    const void *factor[2];
    void *operand[OPERANDS];
    int64_t stride[OPERANDS];
};

tsr_status call_extension(tsr_handle h, const struct extension_call *call);
