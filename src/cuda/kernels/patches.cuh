/* gemv, wide general bands and rank updates. A team of threads lies over a patch of A, so many down
 * and so many across as suit its shape. A small matrix leaves room for several teams in a block.
 *
 * In a product, the team moves along the terms of its outputs, and then adds its threads' sums in a
 * fixed order. Where the terms are split among teams, finish_matvec adds those. */
#pragma once

#include "cuda/kernels/patch.cuh"

DEVICE void multiply_by_team(bool dots, const matvec_arguments *all, int64_t team,
                             number (*handed_over)[THREADS]) {
    int down = threadIdx.x & ((1 << all->down) - 1);
    int across = threadIdx.x >> all->down & ((1 << all->across) - 1);
    int outputs = dots ? PATCH_COLUMNS : PACK; /* a thread's */
    int terms = dots ? PACK : PATCH_COLUMNS;
    int turn = dots ? down : across, turns = 1 << (dots ? all->down : all->across);
    int team_outputs = outputs << (dots ? all->across : all->down);

    bool idle = team >= all->members * all->member_items;
    int64_t part = 0;
    matvec_arguments p = member_for(all, idle ? 0 : team, &part);
    int64_t split = p.splits == 1 ? 0 : part / p.places;
    int64_t top = (part - split * p.places) * team_outputs;
    int64_t first = top + (dots ? across : down) * outputs;
    int64_t begin = most(top + p.first_term, 0) / PACK * PACK + split * p.split_terms;
    int64_t end =
        least(least(begin + p.split_terms, p.inputs), first + outputs + p.first_term + p.terms - 1);
    idle = idle || first >= p.outputs;

    number sums[PATCH_COLUMNS];
    UNROLLED (k, outputs) sums[k] = zero();
    if (!idle && reads_a(&p)) {
        ROLLED (int64_t term = begin + turn * terms; term < end; term += turns * terms) {
            patch s = patch_at(dots ? term : first, dots ? first : term, 1);
            number x[PATCH_COLUMNS];
            load_patch(PATCH_COLUMNS, &p, &s);
            load_vector(terms, PACK, p.x, p.incx, term, p.inputs, x);
            multiply_patch(PATCH_COLUMNS, dots, p.a.conjugated, &s, x, sums);
        }
    }
    fold_sums(outputs, sums, turn, turns, dots ? 1 : 1 << p.down, handed_over);
    if (idle || turn > 0) return;
    UNROLLED (k, outputs)
        if (p.splits == 1 && first + k < p.outputs) sums[k] = result_of(&p, first + k, sums[k]);
    number *to = p.splits == 1 ? p.z : p.workspace + split * p.outputs;
    int64_t inc = p.splits == 1 ? p.incz : 1;
    UNROLLED (k, outputs)
        if (first + k < p.outputs) to[(first + k) * inc] = sums[k];
}

KERNEL(multiply_patches, matvec_arguments, PATCH_BLOCKS) {
    __shared__ number handed_over[PATCH_COLUMNS][THREADS];
    int team_bits = p.down + p.across;
    EACH_ITEM (p) {
        int64_t team = item * (THREADS >> team_bits) + (threadIdx.x >> team_bits);
        if (p.a.transposed)
            multiply_by_team(true, &p, team, handed_over);
        else
            multiply_by_team(false, &p, team, handed_over);
    }
}

/* Adds alpha x y^T to the patch, or its mirror. */
DEVICE void add_outer_product(const matvec_arguments *p, patch *s, number alpha, bool mirror) {
    const number *down = mirror ? p->y : p->x;
    const number *across = mirror ? p->x : p->y;
    bool flips = mirror && p->a.structure == HERMITIAN;
    bool down_conjugated = (mirror ? p->y_conjugated : p->x_conjugated) != flips;
    bool across_conjugated = mirror ? p->x_conjugated : p->y_conjugated;
    pack rows;
    UNROLLED (e, PACK) {
        int64_t i = least(s->i + e * s->gap, p->m - 1);
        rows.e[e] = conjugated_if(down_conjugated, down[i * (mirror ? p->incy : p->incx)]);
    }
    UNROLLED (c, PATCH_COLUMNS) {
        number column = across[least(s->j + c, p->n - 1) * (mirror ? p->incx : p->incy)];
        column = conjugated_if(flips, scaled(alpha, conjugated_if(across_conjugated, column)));
        UNROLLED (e, PACK) s->a[c].e[e] = multiply_add(rows.e[e], column, s->a[c].e[e]);
    }
}

DEVICE void store_patch(const matvec_arguments *p, const patch *s) {
    if (s->in_packs) {
        UNROLLED (c, PATCH_COLUMNS) *(pack *)address_in(p, s, 0, c) = s->a[c];
    } else {
        UNROLLED (c, PATCH_COLUMNS)
            UNROLLED (e, PACK)
                if (has_bit(s->held, e, c)) *address_in(p, s, e, c) = s->a[c].e[e];
    }
}

/* Threads share no sum, so where packs would be misaligned, neighbours can take adjacent rows. */
KERNEL(update_patches, matvec_arguments, 3) {
    number alpha = value_of(p.alpha);
    if (equals(alpha, 0)) return;
    int down = threadIdx.x & ((1 << p.down) - 1);
    bool aligned = columns_are_aligned(&p);
    EACH_ITEM (p) {
        int64_t i = item % p.places * (PACK << p.down) + (aligned ? down * PACK : down);
        int64_t j = ((item / p.places << p.across) + (threadIdx.x >> p.down)) * PATCH_COLUMNS;
        patch s = patch_at(i, j, aligned ? 1 : 1 << p.down);
        if (misses(&p, s.i, (PACK - 1) * s.gap + 1, s.j, PATCH_COLUMNS)) continue;
        load_patch(PATCH_COLUMNS, &p, &s);
        add_outer_product(&p, &s, alpha, false);
        if (p.adds_mirror) add_outer_product(&p, &s, alpha, true);
        settle_diagonal(PATCH_COLUMNS, &p, &s);
        store_patch(&p, &s);
    }
}
