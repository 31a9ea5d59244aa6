/* Rank updates, by patches. A thread loads one patch of A, adds to it and stores it. A whole block
 * is one crew, and the items go down A and then across. With 4 threads down and 2 rows in a patch:
 *
 *     row        0  1  2  3  4  5  6  7
 *     thread     0  1  2  3  0  1  2  3
 */
#pragma once

#include "cuda/kernels/matvec/patch.cuh"

/* Adds alpha x y^T to the patch, or with the constant `mirror` the transpose of that, which is
 * conjugated if A is Hermitian. Rows and columns beyond A repeat its last, and are never stored. */
DEVICE void add_outer_product(bool whole, bool mirror, const matvec_arguments *p, number alpha,
                              patch *s) {
    const number *down = mirror ? p->y : p->x;
    const number *across = mirror ? p->x : p->y;
    int64_t down_inc = mirror ? p->incy : p->incx;
    int64_t across_inc = mirror ? p->incx : p->incy;
    bool conjugates_all = mirror && p->a.structure == HERMITIAN;
    bool down_conjugated = (mirror ? p->y_conjugated : p->x_conjugated) != conjugates_all;
    bool across_conjugated = mirror ? p->x_conjugated : p->y_conjugated;

    number of_rows[PATCH_ROWS];
    UNROLLED (e, PATCH_ROWS) {
        int64_t i = s->i + e * s->gap;
        if (!whole) i = least(i, p->m - 1);
        of_rows[e] = conjugated_if(down_conjugated, down[i * down_inc]);
    }
    UNROLLED (c, PATCH_COLUMNS) {
        int64_t j = whole ? s->j + c : least(s->j + c, p->n - 1);
        number of_column = scaled(alpha, conjugated_if(across_conjugated, across[j * across_inc]));
        of_column = conjugated_if(conjugates_all, of_column);
        UNROLLED (e, PATCH_ROWS) s->a[c][e] = multiply_add(of_rows[e], of_column, s->a[c][e]);
    }
}

/* A patch that is `whole`, a constant, needs no masks. */
DEVICE void update_patch(bool whole, const matvec_arguments *p, number alpha, patch s) {
    if (!whole) s.held = mask_of_held(p, &s);
    load_patch(p, &s);
    add_outer_product(whole, false, p, alpha, &s);
    if (p->adds_mirror) add_outer_product(whole, true, p, alpha, &s);
    if (!whole) {
        settle_diagonal(p, &s);
        s.held = opaque_32(s.held);
    }
    store_patch(p, &s);
}

KERNEL(update_patches, matvec_arguments, 2) {
    admit_next_kernel();
    number alpha = value_of(p.alpha);
    if (equals(alpha, 0)) return;
    int gap = 1 << p.down_log2;
    EACH_ITEM (p) {
        int64_t i = item % p.output_ranges * (PATCH_ROWS * gap) + (threadIdx.x & (gap - 1));
        int64_t patches_before_crew = (item / p.output_ranges) << p.across_log2;
        int64_t j = (patches_before_crew + (threadIdx.x >> p.down_log2)) * PATCH_COLUMNS;
        int rows = (PATCH_ROWS - 1) * gap + 1;
        bool has_diagonal = p.a.structure == HERMITIAN && i < j + PATCH_COLUMNS && j < i + rows;
        if (holds_all_of(&p, i, rows, j) && !has_diagonal)
            update_patch(true, &p, alpha, patch_at(i, j, gap));
        else if (!holds_none_of(&p, i, rows, j))
            update_patch(false, &p, alpha, patch_at(i, j, gap));
    }
}
