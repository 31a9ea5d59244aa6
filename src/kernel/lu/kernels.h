/* The kernels of LU with partial pivoting.
 *
 * A panel is halved until it is a leaf of a few columns. Between the halves, `eliminate` does both
 * the triangular solve and the product, in one register block:
 *
 *        L              C
 *     |\   |      +-----------+     Row i of C loses L(i, t) times row t, for each t before i that
 *     |  \ |      |  becomes U|     L has a column for. The rows go in strips, from the top. A
 *     +----+      +-----------+     block of a strip first takes the finished rows above it, from
 *     |    |      |           |     memory. If the strip crosses the triangle, the block then takes
 *     | .. | ---> |  a strip  |     its own rows, one by one, from its registers.
 *     |    |      |           |
 *
 * A leaf looks left, with one sweep down its rows for each column. Sweep j scales column j - 1,
 * takes all the earlier columns from column j, and searches what is left for the pivot.
 *
 * In both, an element takes its terms one at a time and in order. So no cut changes a bit, and a
 * row that repeats a pivot's row becomes exactly 0. lapack/lu/bits.h has the arithmetic.
 *
 * A tiny matrix stays in registers from its first load to its last store. */
#pragma once

#include "core/dense.h"
#include "kernel/family.h"
#include "lapack/indices.h"
#include "lapack/lu/bits.h"

/* Up to here a square matrix goes in scalars, whose steps have no shuffles to wait for. A larger
 * one would spend that gain on moving between the registers and the stack. */
enum { LU_SCALAR_ORDER = IS_COMPLEX ? 4 : 6 };

/* A sweep keeps an element of U in registers for each earlier column. */
enum { LEAF_COLUMNS = 8 / PARTS };

/* Some columns of a matrix, from their diagonal down. Rows are exchanged only within them. */
typedef struct {
    dense a;
    indices pivots;
    int64_t rows_above; /* in the whole matrix, from whose top pivots and `failed` count */
    int64_t failed;     /* It is set at a pivot of 0, unless it has been set before. */

    /* What the next sweep scales by, and the elements of U in the column that it searches. */
    scalar pivot, reciprocal, u[LEAF_COLUMNS];
} leaf;

/* The first of the largest elements in some rows. Keys are ordered as the sizes are. */
typedef struct {
    int64_t key, row;
} candidate;

/* Both matrices start at the row of L's first diagonal element. The rows before `rows` that L has
 * a column for must be finished. `rows` begin at 0, or else below the triangle. */
typedef struct {
    const scalar *l;
    scalar *c;
    int64_t ld, terms, columns;
    range rows;
} elimination;

/* Row k, counting from 0, trades places with the row that a pivot names, counting from 1. */
typedef struct {
    range rows;     /* the values of k */
    indices pivots; /* Element (k - rows.begin) * stride is that of row k. */
    int64_t stride;
    bool backwards; /* from the last k to the first, which undoes the exchanges */
} exchanges;

/* This many columns share the reading of a pivot. */
enum { EXCHANGED_COLUMNS = 4 };

typedef struct {
    /* getrf, with from 1 to LU_TINY_ORDER rows and columns. Returns the info. */
    int64_t (*factor_tiny)(int64_t rows, int64_t columns, scalar *a, int64_t ld, indices pivots);
    /* gesv for such an order, with one side. It may return false, having written only pivots. */
    bool (*solve_tiny)(int64_t n, scalar *a, int64_t ld, indices pivots, scalar *b);

    /* getrs and getri, for an order from 1 to LU_SCALAR_ORDER. They may return false, having
     * written nothing. */
    bool (*solve_scalars)(const matrix *factors, indices pivots, const dense *b);
    bool (*invert_scalars)(int64_t n, scalar *a, int64_t ld, indices pivots);

    void (*factor_leaf)(leaf *own);
    /* Its two steps, for a caller that shares the sweeps. Each column j has a sweep, whose ranges
     * cover all the leaf's rows, and then takes its pivot. A last sweep has j = a.columns. */
    candidate (*sweep_leaf)(const leaf *own, int j, range rows);
    void (*take_pivot)(leaf *own, int j, candidate best);

    void (*eliminate)(const elimination *p);
    /* The number of A's rows is only a hint of how far the pivots reach. */
    void (*exchange)(const dense *a, range columns, const exchanges *list);
} lu_kernels;
