/* The two ways along the rows of a narrow band, band_quads.c and band_tight.c. They give the same
 * bits, so the leading dimension may choose between them. */
#pragma once

#include "kernel/matvec/product.h"
#include "simd/deinterleave.h"

/* A tight band keeps two vectors of each of its diagonals in registers. With narrow shuffles there
 * is room for five diagonals. clang leaves more than five in memory, which is five times slower. */
#ifdef __clang__
enum { FIELDS_IN_REGISTERS = 5 };
#else
enum { FIELDS_IN_REGISTERS = WIDE_SHUFFLES ? LONGEST_RECORD : 5 };
#endif

enum {
    /* A row's terms must also lie within those two vectors of columns. */
    MOST_FIELDS = VEC + 1 < FIELDS_IN_REGISTERS ? VEC + 1 : FIELDS_IN_REGISTERS,
    /* Where a quad is one scalar, and shuffles stay within quads, there is nothing to sort. */
    LARGEST_TIGHT_LDA = SPAN == 1 ? 0 : MOST_FIELDS,
    /* tight_rows leaves no more rows than this at either end. */
    MOST_ROWS_LEFT = 6 * VEC + 2,
};

/* Of the given rows, the whole vectors whose loads all lie inside A and x. */
INLINE range tight_rows(const matvec *p, range rows) {
    const matrix *a = &p->a;
    /* A column is loaded with all of its places, so it must start after A's first element. Only a
     * lower triangle starts with its storage. Otherwise column 0 may even hold nothing. */
    int64_t first_column = a->lower && a->above <= 0 ? 0 : 2;
    /* Dotting row i loads column i, and x from i - above. Adding loads the vector of columns that
     * ends before column i + above. */
    int64_t first_to_dot = dots_columns(a) ? max(a->above, first_column) : 0;
    int64_t first_to_add = adds_columns(a) ? first_column + VEC - a->above : 0;
    int64_t first_row = max(first_to_dot, first_to_add);
    int64_t end = min(rows.end, terms_of(p) - 1 - max(a->above, a->below));

    int64_t begin = rows.begin + round_up(max(first_row - rows.begin, 0), VEC);
    int64_t count = (end - begin) & -VEC;
    return count > 0 ? (range){begin, begin + count} : (range){rows.end, rows.end};
}

/* y = op(A) x on the given rows, with x of length n. Only the held elements count, with no mirror
 * image. A Hermitian A must be transposed, and its diagonal is taken as real. */
typedef void held_rows_kernel(const matrix *a, int64_t n, const scalar *x, range rows, scalar *y);
held_rows_kernel PER_ISA(multiply_by_quads);
held_rows_kernel PER_ISA(multiply_corner_rows); /* one element at a time */

/* These take the rows that tight_rows gives. */
rows_kernel PER_ISA(multiply_tight_band), PER_ISA(multiply_tight_symmetric);
