/* Rank updates, by patches. A thread loads one patch of A, adds to it and stores it. A whole block
 * is one crew, and the items go down A and then across.
 *
 * Threads share no sum, so the result does not depend on which rows a thread has. It takes those
 * that make a warp's accesses contiguous. With 4 threads down and 2 numbers in a pack:
 *
 *     row                                      0  1  2  3  4  5  6  7
 *     thread, if the columns are aligned       0  0  1  1  2  2  3  3
 *     thread, if they are not                  0  1  2  3  0  1  2  3
 */
#pragma once

#include "cuda/kernels/matvec/patch.cuh"

/* Adds alpha x y^T to the patch, or with the constant `mirror` the transpose of that, which is
 * conjugated if A is Hermitian. Rows and columns beyond A repeat its last, and are never stored. */
DEVICE void add_outer_product(bool mirror, const matvec_arguments *p, number alpha, patch *s) {
    const number *down = mirror ? p->y : p->x;
    const number *across = mirror ? p->x : p->y;
    int64_t down_inc = mirror ? p->incy : p->incx;
    int64_t across_inc = mirror ? p->incx : p->incy;
    bool conjugates_all = mirror && p->a.structure == HERMITIAN;
    bool down_conjugated = (mirror ? p->y_conjugated : p->x_conjugated) != conjugates_all;
    bool across_conjugated = mirror ? p->x_conjugated : p->y_conjugated;

    pack of_rows;
    UNROLLED (e, PACK) {
        int64_t i = least(s->i + e * s->gap, p->m - 1);
        of_rows.e[e] = conjugated_if(down_conjugated, down[i * down_inc]);
    }
    UNROLLED (c, PATCH_COLUMNS) {
        int64_t j = least(s->j + c, p->n - 1);
        number of_column = scaled(alpha, conjugated_if(across_conjugated, across[j * across_inc]));
        of_column = conjugated_if(conjugates_all, of_column);
        UNROLLED (e, PACK) s->a[c].e[e] = multiply_add(of_rows.e[e], of_column, s->a[c].e[e]);
    }
}

KERNEL(update_patches, matvec_arguments, 3) {
    number alpha = value_of(p.alpha);
    if (equals(alpha, 0)) return;
    int down = threadIdx.x & ((1 << p.down_log2) - 1);
    bool aligned = columns_are_aligned(&p);
    EACH_ITEM (p) {
        int64_t top = item % p.output_ranges * (PACK << p.down_log2);
        int64_t i = top + (aligned ? down * PACK : down);
        int64_t patches_before_crew = (item / p.output_ranges) << p.across_log2;
        int64_t j = (patches_before_crew + (threadIdx.x >> p.down_log2)) * PATCH_COLUMNS;
        patch s = patch_at(i, j, aligned ? 1 : 1 << p.down_log2);
        if (holds_none_of(&p, s.i, (PACK - 1) * s.gap + 1, s.j, PATCH_COLUMNS)) continue;

        load_patch(PATCH_COLUMNS, &p, &s);
        add_outer_product(false, &p, alpha, &s);
        if (p.adds_mirror) add_outer_product(true, &p, alpha, &s);
        settle_diagonal(PATCH_COLUMNS, &p, &s);
        store_patch(PATCH_COLUMNS, &p, &s);
    }
}
