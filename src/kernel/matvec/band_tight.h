/* The fast way through most rows of a tight band. It gives the bits of any other band. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/matvec/kernels.h"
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
    MOST_ROWS_LEFT = 4 * VEC + 2, /* by tight_rows, at either end */
};

/* Of the given rows, the whole vectors whose loads all lie inside A and x. */
INLINE range tight_rows(const matrix *a, int64_t n, range rows) {
    int64_t first_column = a->lower ? 0 : 2; /* an upper band's first element may be in column 1 */
    int64_t margin = a->transposed ? max(a->above, first_column) : first_column + VEC - a->above;
    int64_t begin = rows.begin + round_up(max(margin - rows.begin, 0), VEC);
    int64_t count = (min(rows.end, n - 1 - max(a->above, a->below)) - begin) & -VEC;
    return count > 0 ? (range){begin, begin + count} : (range){rows.end, rows.end};
}

/* y may be x. */
void PER_ISA(multiply_tight_band)(const matrix *a, const scalar *x, range rows, scalar *y);
