/* A patch is the part of a level-2 matrix that one thread has in registers at once: PATCH_ROWS
 * rows, `gap` apart, in PATCH_COLUMNS adjacent columns. The rows between belong to the next
 * threads. So a warp's access is contiguous although each lane moves a single number, and nothing
 * depends on how the columns are aligned.
 *
 * A patch may lie across an edge of the matrix, of its band or of its stored half, so a mask tells
 * which of its elements A holds:
 *
 *                    j  j+1 ... j+7
 *         i          0   1  ...  7          the bit of each element
 *         i + gap    8   9  ... 15
 *          ...
 *
 * Where a kernel gives the constant WHOLE_PATCH as the mask, no test of it is left in the code. */
#pragma once

#include "cuda/kernels/matvec/common.cuh"

typedef struct {
    int64_t i, j;
    int gap;
    unsigned held; /* the mask */
    number a[PATCH_COLUMNS][PATCH_ROWS];
} patch;
static_assert(PATCH_COLUMNS * PATCH_ROWS <= 32, "the mask has a bit for each element");

#define WHOLE_PATCH 0xffffffffU

DEVICE patch patch_at(int64_t i, int64_t j, int gap) {
    return (patch){.i = i, .j = j, .gap = gap, .held = WHOLE_PATCH};
}

/* Here and below, e is a row of the patch and c a column. */
DEVICE bool has_bit(unsigned mask, int e, int c) { return (mask >> (e * PATCH_COLUMNS + c)) & 1; }

/* These two are about so many rows from i on, in the PATCH_COLUMNS columns from j on. */

DEVICE bool holds_none_of(const matvec_arguments *p, int64_t i, int rows, int64_t j) {
    return i >= p->m || j >= p->n || i - j - (PATCH_COLUMNS - 1) > p->a.below ||
           j - i - (rows - 1) > p->a.above;
}

DEVICE bool holds_all_of(const matvec_arguments *p, int64_t i, int rows, int64_t j) {
    return i + rows <= p->m && j + PATCH_COLUMNS <= p->n && i - j + (rows - 1) <= p->a.below &&
           j - i + (PATCH_COLUMNS - 1) <= p->a.above;
}

/* The mask of the elements that are inside the matrix, and at most `below` rows under its diagonal
 * and `above` rows over it. */
DEVICE unsigned mask_of_band(const matvec_arguments *p, const patch *s, int64_t below,
                             int64_t above) {
    int rows = narrowed(p->m - s->i);
    unsigned inside = bits_before(narrowed(p->n - s->j), PATCH_COLUMNS);
    /* The band's columns in the patch's first row. */
    int begin = narrowed(s->i - s->j - below);
    int end = narrowed(s->i - s->j + above + 1);
    unsigned mask = 0;
    UNROLLED (e, PATCH_ROWS) {
        int r = e * s->gap;
        unsigned in_band = bits_between(begin + r, end + r, PATCH_COLUMNS);
        if (r < rows) mask |= (in_band & inside) << (e * PATCH_COLUMNS);
    }
    return opaque_32(mask); /* or nvcc would keep a predicate for each bit */
}

DEVICE unsigned mask_of_held(const matvec_arguments *p, const patch *s) {
    return mask_of_band(p, s, p->a.below, p->a.above);
}

/* Elements that are not held become 0. */
DEVICE void load_patch(const matvec_arguments *p, patch *s) {
    cursor at = cursor_at(p, s->i, s->j, 1);
    UNROLLED (c, PATCH_COLUMNS) {
        UNROLLED (e, PATCH_ROWS)
            s->a[c][e] = has_bit(s->held, e, c) ? at.element[e * s->gap] : zero();
        advance(&at);
    }
}

DEVICE void store_patch(const matvec_arguments *p, const patch *s) {
    cursor at = cursor_at(p, s->i, s->j, 1);
    UNROLLED (c, PATCH_COLUMNS) {
        UNROLLED (e, PATCH_ROWS)
            if (has_bit(s->held, e, c)) at.element[e * s->gap] = s->a[c][e];
        advance(&at);
    }
}

/* Returns the mask of the elements on A's diagonal, and makes them real if A is Hermitian. */
DEVICE unsigned settle_diagonal(const matvec_arguments *p, patch *s) {
    unsigned diagonal = mask_of_band(p, s, 0, 0);
    unsigned real_ones = p->a.structure == HERMITIAN ? diagonal : 0;
    UNROLLED (c, PATCH_COLUMNS)
        UNROLLED (e, PATCH_ROWS)
            if (has_bit(real_ones, e, c)) s->a[c][e] = real_part(s->a[c][e]);
    return diagonal;
}
