/* The two passes over the tails of a batch, which kernels.h describes. The solve with an
 * indefinite matrix uses them too, with columns of L for the reflectors. */
#pragma once

#include "kernel/pivoted_qr/kernels.h"

/* A block of columns has a register for each of them and each of a group's four reals. That takes
 * half of all the registers. */
enum { WIDEST = VEC_REGISTERS / 8 < VEC ? VEC_REGISTERS / 8 : VEC };

/* A scalar for each column of a batch. */
typedef union {
    vec lanes;
    scalar of[VEC];
} per_column;

/* Some rows of a few reflectors and of a batch's columns. The pointers are to row 0. */
typedef struct {
    const scalar *v;
    int64_t ld;
    int reflectors, count;
    scalar *const *columns;
    range rows;
    bool conjugated; /* v is, in a dot product. */
    int64_t ahead;   /* What lies this far after a block's first column is prefetched. */
} tails;

/* dots[t] = v(t)^T a or v(t)^H a, with 0 in the spare lanes. */
void PER_ISA(dot_tails)(const tails *p, per_column *dots);

/* a = a + the sum of f[t] v(t). */
void PER_ISA(add_to_tails)(const tails *p, const per_column *f);
