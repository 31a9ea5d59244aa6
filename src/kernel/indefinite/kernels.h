/* The kernels of Bunch and Kaufman's factorisation.
 *
 * A step must see one or two whole columns before it knows its pivot, and the second may be any of
 * those that are left. So a panel leaves the rest of the matrix alone, and brings a column up to
 * date only when it is looked at. With W = L D for the steps that the panel has taken,
 *
 *      to      from         W         one row of L
 *     +-+      +-+     +---------+     +-+
 *     |v|      |v|     | v v v v |     |l|     A few vectors v go through all the terms in
 *     |v|  =   |v|  -  | v v v v |  x  |l|     registers, and each l is broadcast. The same pass
 *     | |      | |     |         |     |l|     finds the largest size beside the diagonal.
 *     | |      | |     |         |     |l|
 *     +-+      +-+     +---------+     +-+
 *
 * column.c does that, divide.c turns W into L, and rest.c applies a finished panel to the rest of
 * the matrix. sides.c is for the solve.
 *
 * The size of a scalar is |re| + |im|. A NaN counts as larger than any number. */
#pragma once

#include "kernel/family.h"
#include "kernel/indefinite/pivot.h"

/* to = from - W l, or W conj(l), with the terms in order. Term t is at w + t*w_step and
 * l + t*l_step. `to` may be `from`. It lies in whole lines of the caches, whose other elements may
 * be overwritten. It is fastest if W lies in its lines as `to` does. */
typedef struct {
    int64_t rows, terms;
    int64_t diagonal; /* This row's size does not count. It may be outside the column. */
    const scalar *from, *w, *l;
    scalar *to;
    int64_t w_step, l_step;
    bool conjugated;
} column_update;

/* This sizes a buffer on the stack. */
enum { MOST_PANEL_TERMS = 65 };

/* C = C - W L^T, or W L^H, in one half of a square C. Each sum is one of level 3's chains. The
 * columns of W and of L are `ld` apart. Those of W lie in whole lines of the caches, all alike, and
 * the other elements of those lines must be numbers. */
typedef struct {
    int64_t order, terms;
    const scalar *w, *l;
    scalar *c;
    int64_t ld, ldc;
    bool lower, conjugated;
} half_update;

/* As many vectors as a pivot has columns. The second is `step` after the first. */
typedef struct {
    scalar *first;
    int64_t step;
} pivot_vectors;

/* One step of a solve. `own` are the pivot's rows of B, and `below` the first of those that its
 * columns of L meet. There is at least one of them. */
typedef struct {
    int order;
    int64_t rows, sides, ldb;
    pivot_vectors l, own;
    scalar *below;
    bool conjugated;
} sides_step;

typedef struct {
    /* Returns the largest size, or 0 if there is none. There is at least one row. */
    real (*update_column)(const column_update *given);
    /* The first row that has that size, which there must be. */
    int64_t (*row_of_size)(int64_t rows, const scalar *column, real size);
    /* to = from D^-1, for rows that may be none. `to` may be `from`. `copy` gets the same, unless
     * it is null. */
    void (*divide_by_pivot)(const pivot_inverse *inverse, int64_t rows, const pivot_vectors *from,
                            const pivot_vectors *to, const pivot_vectors *copy);
    /* For a block of C. Unless its rows start or end with those of C, they do so at a line of W. */
    void (*update_half)(const half_update *update, range rows, range columns);
    /* below = below - L own */
    void (*eliminate_in_sides)(const sides_step *step);
    /* own = own - L^T below, or L^H if it is `conjugated` */
    void (*substitute_in_sides)(const sides_step *step);
} indefinite_kernels;
