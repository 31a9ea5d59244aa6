/* The kernels of the triangular solves with one vector, x = inverse(op(A)) x.
 *
 * A narrow band goes row by row (rows.c). Anything else is cut into squares of LINE rows and
 * columns. A row's or column's *place* counts from the side where the columns are longest, and so
 * do the squares. An upper triangle then looks like a lower one, and only the last row of squares
 * is ragged:
 *
 *              0   1   2   3
 *          0 | D
 *          1 | P | D               D: on the diagonal, solved by substitution (diagonal.h)
 *          2 | P | P | D           P: beyond it, done by panels of columns (panel.h)
 *          3 | p | p | p | d       p, d: ragged
 *
 * A plain solve goes through the columns of squares from the first. It solves D, and subtracts the
 * columns of P, times the x just found, from the later rows. A transposed solve goes from the last.
 * It dots the columns of P with the x found so far, and then solves D. Either way a row takes its
 * terms in the order in which their x were found, so little has to wait. */
#pragma once

#include "kernel/family.h"

/* The diagonals of a triangular A beside its main one. */
INLINE int64_t bandwidth(const matrix *a) { return a->lower ? a->below : a->above; }

/* Whether a solve goes row by row. Any other band holds its squares on the diagonal whole. */
INLINE bool is_narrow_band(const matrix *a, int64_t n) {
    return bandwidth(a) <= TRSV_NARROW_BANDWIDTH && bandwidth(a) < n - 1;
}
_Static_assert(TRSV_NARROW_BANDWIDTH + 1 >= LINE - 1, "a wider band must cover a square's corner");

/* The squares along a side of this length. Without a sign, the division is one shift. */
INLINE int64_t squares_in(int64_t length) {
    return (int64_t)(((uint64_t)length + LINE - 1) / LINE);
}

/* The part of a solve that lies in a rectangle of squares. However a solve is cut into such parts,
 * it gives the same bits. Only the elements of x that belong to `rows` are touched, except that a
 * plain solve reads those of the columns. */
typedef struct {
    range rows, columns;
    /* A transposed solve hands on its dot products unfolded, as a line for each column of A. They
     * start from here, unless `rows` ends with the last row. They end here too, unless `rows` has
     * their square on the diagonal. It may be null if neither happens. */
    scalar *carried;
    /* If this is not null, a plain solve reads the x of the columns from here instead. */
    const scalar *found;
} solve_part;

typedef struct {
    /* The whole solve, with any increment, if is_narrow_band. */
    void (*solve_narrow)(const vector_solve *system);
    /* A part of any other solve, of order n, on a contiguous x. */
    void (*solve_squares)(const matrix *a, int64_t n, scalar *x, const solve_part *part);
} solve_kernels;
