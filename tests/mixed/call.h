/* Any call of tessera/mixed.h, and how it is made on a target. */
#pragma once

#include "suites.h"

enum { ALL_TYPES = TSR_C64 + 1 };
const char *name_of_type(tsr_type type);

enum ex_routine {
    EX_DOT,
    EX_DOTC,
    EX_NRM2,
    EX_AXPY,
    EX_SCAL,
    EX_ROT,
    EX_GEMM,
    EX_BATCH,
    EX_LISTED, /* call_ex takes its lists, which run_ex makes from the strides */
    EX_ROUTINES
};
extern const char *const ex_names[EX_ROUTINES];

/* A and B are also x and y, and C is a sum's result. ALPHA and BETA are also c and s. */
enum ex_role { EX_A, EX_B, EX_C, EX_ALPHA, EX_BETA, EX_ROLES };

struct ex_call {
    enum ex_routine routine;
    tsr_op trans[2];
    int64_t m, n, k, count;
    tsr_type type[EX_ALPHA + 1], compute_type;
    int64_t step[EX_C + 1], stride[EX_C + 1]; /* a step is an increment or a leading dimension */
    void *pointer[EX_ROLES];
};

tsr_status call_ex(tsr_handle h, const struct ex_call *c);

/* A buffer of the test's, as one row, and the element at which the call's pointer points. An absent
 * one has no elements. */
struct buffer {
    struct matrix row;
    int64_t offset;
};

/* Full of NaN, or of a code that no case draws. */
struct buffer new_buffer(struct trial *t, tsr_type type, int64_t elements);
struct buffer scalar_buffer(struct trial *t, tsr_type type, double value);
struct buffer copy_of(struct trial *t, const struct buffer *b);
/* That every element has the expected code, or is NaN where that is. */
bool expect_buffer(struct trial *t, const struct buffer *b, const struct buffer *expected);
void add_to_digest(struct trial *t, const struct buffer *b);

/* Puts the buffers on the target, calls `entrance` with any number of threads, pointer mode and
 * workspace, and brings the outputs back. A clean call must raise no alarming flag. */
bool run_ex(struct trial *t, tsr_status (*entrance)(tsr_handle h, const struct ex_call *c),
            struct ex_call c, const struct buffer buffers[EX_ROLES], bool is_clean);
