/* The two ways along the rows of a narrow band. They give the same bits. */
#pragma once

#include "kernel/matvec/product.h"
#include "simd/deinterleave.h"

enum {
/* Two vectors of columns must fit in registers, and a row may reach one vector away at most. */
#ifdef __clang__ /* which leaves longer records in memory, five times slower */
    FIELDS_IN_REGISTERS = 5,
#else
    FIELDS_IN_REGISTERS = WIDE_SHUFFLES ? LONGEST_RECORD : 5,
#endif
    LARGEST_TIGHT_LDA = SPAN == 1                       ? 0
                        : VEC + 1 < FIELDS_IN_REGISTERS ? VEC + 1
                                                        : FIELDS_IN_REGISTERS,
    MOST_ROWS_LEFT = 6 * VEC + 2, /* by tight_rows, at either end */
};

/* Of the given rows, the whole vectors whose loads all lie inside A and x. */
INLINE range tight_rows(const matvec *p, range rows) {
    const matrix *a = &p->a;
    int64_t first_column = a->lower && a->above <= 0 ? 0 : 2; /* column 0 may hold nothing */
    int64_t margin = max(dots_columns(a) ? max(a->above, first_column) : 0,
                         adds_columns(a) ? first_column + VEC - a->above : 0);
    int64_t begin = rows.begin + round_up(max(margin - rows.begin, 0), VEC);
    int64_t count = (min(rows.end, terms_of(p) - 1 - max(a->above, a->below)) - begin) & -VEC;
    return count > 0 ? (range){begin, begin + count} : (range){rows.end, rows.end};
}

/* y = op(A) x on the given rows, with x of length n. Only the held elements count, with no mirror
 * image. A Hermitian A must be transposed, and its diagonal is taken as real. */
void PER_ISA(multiply_by_quads)(const matrix *a, int64_t n, const scalar *x, range rows, scalar *y);
__typeof__(PER_ISA(multiply_by_quads)) PER_ISA(multiply_corner_rows); /* the same, row by row */

/* For the rows that tight_rows gives. */
rows_kernel PER_ISA(multiply_tight_band), PER_ISA(multiply_tight_symmetric);
