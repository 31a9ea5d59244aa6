/* The kernels of Cholesky's factorisation and of LAPACK's triangles.
 *
 * All four operations find rows that do not depend on each other, or only at their ends:
 *
 *     a solve    X T = B       a row of X is one side
 *     potrf      L L^H = A     a row of L is a solve with the rows before it, and then a root
 *     trtri      X U = I       a row of X is a solve that starts at the diagonal
 *     lauum      U U^H         a row of U is multiplied by the rows after it
 *
 * So a strip of rows is copied into a buffer, where it fills the vectors, and is worked on a panel
 * of columns at a time. The triangle is never packed, since its elements are broadcast.
 *
 *          T                the strip
 *     \  |x x x|        +-------+-----+---+     The panel stays in registers while it takes the
 *       \|x x x|        | found |panel|   |     terms of all the earlier columns (x). Then its
 *        |\ o o|        +-------+-----+---+     own columns are finished one by one, and each
 *        |  \ o|                                gives its terms to the later ones (o).
 *        |    \|
 *
 * The other half of a matrix, or a solve from the left, differs only in that the copy transposes.
 * singly.c has the same arithmetic without vectors or a buffer. The bits.h of lapack/cholesky/ and
 * of lapack/triangle/ spell it out. */
#pragma once

#include "kernel/family.h"

enum {
    /* No instruction set has a taller strip. */
    MOST_STRIP_ROWS = 3 * LINE,
    /* Up to this order, a whole factor is kept in registers. It is a whole number of panels,
     * whatever the instruction set. */
    TINY_ORDER = 8,
};

/* Element (i, j) is at base + i*row_step + j*column_step. */
typedef struct {
    scalar *base;
    int64_t row_step, column_step;
} stepped;

/* The same matrix, from element (i, j) on. */
INLINE stepped from_element(stepped a, int64_t i, int64_t j) {
    a.base += i * a.row_step + j * a.column_step;
    return a;
}

INLINE scalar *element_of(stepped a, int64_t i, int64_t j) { return from_element(a, i, j).base; }

INLINE stepped transposed(stepped a) { return (stepped){a.base, a.column_step, a.row_step}; }

/* A lower triangle is an upper one that is counted from its end. Its steps are then negative, and
 * a solve goes `backwards` through the columns of X. */
typedef struct {
    stepped at;
    int64_t order;
    bool unit, conjugated, backwards;
    /* Of the diagonal, after any conjugation. The kernels of strips need them unless it is unit. */
    const scalar *reciprocals;
} upper_triangle;

/* The elements (i, j) of a block that move: all, or those with i >= j, i <= j or i < j. */
typedef enum { ALL_ELEMENTS, LOWER_HALF, UPPER_HALF, ABOVE_DIAGONAL } moved_elements;

/* A block of at most strip_rows rows. One of its steps is 1. */
typedef struct {
    stepped at;
    int64_t rows, columns;
    moved_elements moved;
} strip_block;

/* Element (i, j) of a strip is at strip[i + j*strip_rows]. It is aligned as a vector is, and has
 * room for LINE more columns than it holds. */
typedef struct {
    /* A load puts zeros wherever a kernel reads what has not moved, such as the spare rows. */
    void (*load_strip)(const strip_block *from, scalar *strip);
    void (*store_strip)(const strip_block *to, scalar *strip);

    /* X = X T^-1, of which the first `found` columns have been solved already. Unless that is 0,
     * the others are whole panels. */
    void (*solve_strip)(const upper_triangle *t, int64_t found, int64_t rows, scalar *strip);
    /* The strip becomes the first rows of T^-1, from the diagonal on. It is not read. */
    void (*invert_strip)(const upper_triangle *t, int64_t rows, scalar *strip);
    /* The strip has the first rows of T. They become those of T T^H, from the diagonal on. */
    void (*gram_strip)(const upper_triangle *t, int64_t rows, scalar *strip);
    /* The strip has rows of L in its first `found` columns, and then their square of A, which is
     * factored. The rows are whole panels. Writes the reciprocals of their diagonal, and returns
     * the row that fails, counting from 1, or else 0. */
    int64_t (*factor_strip)(int64_t found, int64_t rows, scalar *strip, scalar *reciprocals);

    /* The same in place, for one side or a whole triangle. They find any reciprocals that T lacks.
     */
    void (*solve_singly)(const upper_triangle *t, scalar *x, int64_t inc);
    void (*invert_singly)(const upper_triangle *t);
    void (*gram_singly)(const upper_triangle *t);

    /* The first factors a matrix of up to TINY_ORDER. The second finds some rows, given all before
     * them. Both write the reciprocals, and return the order that fails, or else 0. */
    int64_t (*cholesky_in_registers)(const stepped *lower, int64_t order, scalar *reciprocals);
    int64_t (*factor_rows_singly)(const stepped *lower, range rows, scalar *reciprocals);

    int strip_rows;
} cholesky_kernels;
