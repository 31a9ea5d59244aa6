/* The kernels of the triangular solves with one vector. */
#pragma once

#include "kernel/family.h"

/* The diagonals of a triangular A beside its main one. */
INLINE int64_t bandwidth(const matrix *a) { return a->lower ? a->below : a->above; }

/* Up to this bandwidth a solve is faster row by row. This fixes the order of the sums. */
enum { NARROW = IS_COMPLEX ? 8 : 14 };
_Static_assert(NARROW + 2 >= (int)LINE, "a wider band must not cut the tiles on the diagonal");

/* A is cut into square tiles of LINE rows, numbered from the side where its columns are longest,
 * so that only the last row of tiles is ragged. A plain solve goes up these numbers, and a
 * transposed one down. A's bandwidth is above NARROW, or it is a whole triangle.
 *
 * solve_tiles does the part of the solve that lies in the tiles of `rows` and `columns`, on a
 * contiguous x. However the solve is cut into such parts, it gives the same bits. To that end a
 * transposed solve hands on its dot products unfolded, a line for each of the columns: `carried`
 * starts them unless `rows` ends with the last row, and takes those that miss the diagonal.
 *
 * Only the elements of x that belong to `rows` are touched, except that a plain solve reads those
 * of the columns. It takes them from `found` instead, if that is given. */
typedef struct {
    range rows, columns;
    scalar *carried;
    const scalar *found;
} tiles;

typedef struct {
    /* The whole solve, with any increment, for a bandwidth of up to NARROW and below n - 1. */
    void (*solve_narrow)(const vector_solve *system);
    void (*solve_tiles)(const matrix *a, int64_t n, scalar *x, const tiles *part);
} solve_kernels;
