/* gemv, wide general bands and rank updates. A team of threads lies over a patch of A, so many down
 * and so many across as suit its shape. A small matrix leaves room for several teams in a block.
 *
 * In a product, the team moves along the terms of its outputs, and then adds its threads' sums in a
 * fixed order. Where the terms are split among teams, finish_matvec adds those. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/matvec.cuh"

/* A thread's elements: rows i + e*gap for e below PACK, in PATCH_COLUMNS columns from j on. */
typedef struct {
    int64_t i, j;
    int gap;
    unsigned held; /* a bit for each */
    bool in_packs; /* all are held, and can be moved as packs */
    pack a[PATCH_COLUMNS];
} patch;

DEVICE bool is_held(const patch *s, int e, int c) { return s->held >> (c * PACK + e) & 1; }

DEVICE number *address_in(const matvec_arguments *p, const patch *s, int e, int c) {
    return (number *)p->a + (s->i + e * s->gap + column_offset(p, s->j, c));
}

/* As far as it matters within a patch. */
DEVICE int narrowed(int64_t distance) {
    return (int)most(least(distance, PACK * THREADS), -THREADS);
}

DEVICE unsigned held_at_edge(const matvec_arguments *p, const patch *s) {
    int rows = narrowed(p->m - s->i);
    int columns = narrowed(p->n - s->j);
    int below = narrowed(p->below + (s->j - s->i));
    int above = -narrowed((s->j - s->i) - p->above);
    unsigned held = 0;
    UNROLLED (k, PATCH_COLUMNS * PACK) {
        int r = k % PACK * s->gap;
        int c = k / PACK;
        if (r < rows && c < columns && r - c <= below && c - r <= above) held |= 1U << k;
    }
    return held;
}

DEVICE void load_patch(const matvec_arguments *p, patch *s) {
    int64_t last_row = s->i + (PACK - 1) * s->gap;
    bool whole = holds(p, last_row, s->j) && holds(p, s->i, s->j + PATCH_COLUMNS - 1);
    s->held = whole ? ~0U : held_at_edge(p, s);
    s->in_packs = whole && columns_are_aligned(p);
    if (s->in_packs) {
        UNROLLED (c, PATCH_COLUMNS) s->a[c] = load_pack(true, address_in(p, s, 0, c));
    } else {
        UNROLLED (c, PATCH_COLUMNS)
            UNROLLED (e, PACK) s->a[c].e[e] = is_held(s, e, c) ? *address_in(p, s, e, c) : zero();
    }
}

/* `count` elements of a vector of n from `first` on, or zeros past its end. */
DEVICE void load_run(int count, const number *v, int64_t inc, int64_t first, int64_t n,
                     number *to) {
    if (inc == 1 && first + count <= n && packs_are_aligned(v + first, 0)) {
        UNROLLED (k, count / PACK) {
            pack loaded = load_pack(true, v + first + k * PACK);
            UNROLLED (e, PACK) to[k * PACK + e] = loaded.e[e];
        }
    } else {
        UNROLLED (k, count) to[k] = first + k < n ? v[(first + k) * inc] : zero();
    }
}

/* An element that is not held is left out: a zero in its place would turn Inf into NaN. */
DEVICE void multiply_patch(bool dots, const matvec_arguments *p, patch *s, number *sums) {
    number x[PATCH_COLUMNS];
    load_patch(p, s);
    load_run(dots ? PACK : PATCH_COLUMNS, p->x, p->incx, dots ? s->i : s->j, p->inputs, x);
    UNROLLED (c, PATCH_COLUMNS) {
        UNROLLED (e, PACK) {
            number *sum = &sums[dots ? c : e];
            number a = conjugated_if(p->conjugated, s->a[c].e[e]);
            if (is_held(s, e, c)) *sum = multiply_add(a, x[dots ? e : c], *sum);
        }
    }
}

/* The first of `count` threads, `stride` apart, gets their sums. This one is number `turn`. */
DEVICE void fold_sums(int outputs, number *sums, int turn, int count, int stride,
                      number (*handed_over)[THREADS]) {
    for (int half = count / 2; half > 0; half /= 2) {
        if (turn >= half && turn < 2 * half)
            UNROLLED (k, outputs) handed_over[k][threadIdx.x] = sums[k];
        __syncthreads();
        if (turn < half)
            UNROLLED (k, outputs)
                sums[k] = add(sums[k], handed_over[k][threadIdx.x + half * stride]);
    }
    if (count == 2) __syncthreads(); /* a later round has parted the others from the next item */
}

DEVICE void multiply_by_team(bool dots, const matvec_arguments *all, int64_t team,
                             number (*handed_over)[THREADS]) {
    int down = threadIdx.x & ((1 << all->down) - 1);
    int across = threadIdx.x >> all->down & ((1 << all->across) - 1);
    int outputs = dots ? PATCH_COLUMNS : PACK; /* a thread's */
    int terms = dots ? PACK : PATCH_COLUMNS;
    int turn = dots ? down : across;
    int turns = 1 << (dots ? all->down : all->across);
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
            patch s;
            s.i = dots ? term : first;
            s.j = dots ? first : term;
            s.gap = 1;
            multiply_patch(dots, &p, &s, sums);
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
        if (p.transposed)
            multiply_by_team(true, &p, team, handed_over);
        else
            multiply_by_team(false, &p, team, handed_over);
    }
}

/* Adds alpha x y^T to the patch, or its mirror. */
DEVICE void add_outer_product(const matvec_arguments *p, patch *s, number alpha, bool mirror) {
    const number *down = mirror ? p->y : p->x;
    const number *across = mirror ? p->x : p->y;
    bool flips = mirror && p->shape == HERMITIAN;
    bool down_conjugated = (mirror ? p->y_conjugated : p->x_conjugated) != flips;
    bool across_conjugated = mirror ? p->x_conjugated : p->y_conjugated;
    pack rows;
    UNROLLED (e, PACK) {
        int64_t i = least(s->i + e * s->gap, p->m - 1);
        rows.e[e] = conjugated_if(down_conjugated, down[i * (mirror ? p->incy : p->incx)]);
    }
    UNROLLED (c, PATCH_COLUMNS) {
        number column = across[least(s->j + c, p->n - 1) * (mirror ? p->incx : p->incy)];
        column = conjugated_if(flips, product_of(alpha, conjugated_if(across_conjugated, column)));
        UNROLLED (e, PACK) s->a[c].e[e] = multiply_add(rows.e[e], column, s->a[c].e[e]);
    }
}

/* A Hermitian diagonal is stored real. */
DEVICE void store_patch(const matvec_arguments *p, patch *s) {
    UNROLLED (c, PATCH_COLUMNS)
        UNROLLED (e, PACK)
            if (IS_COMPLEX && p->shape == HERMITIAN && s->i + e * s->gap == s->j + c)
                s->a[c].e[e] = real_part(s->a[c].e[e]);
    if (s->in_packs) {
        UNROLLED (c, PATCH_COLUMNS) *(pack *)address_in(p, s, 0, c) = s->a[c];
    } else {
        UNROLLED (c, PATCH_COLUMNS)
            UNROLLED (e, PACK)
                if (is_held(s, e, c)) *address_in(p, s, e, c) = s->a[c].e[e];
    }
}

/* No sum is shared among threads, so where packs would be misaligned, neighbouring threads can take
 * neighbouring rows. */
KERNEL(update_patches, matvec_arguments, 3) {
    number alpha = value_of(p.alpha);
    if (equals(alpha, 0)) return;
    int down = threadIdx.x & ((1 << p.down) - 1);
    bool aligned = columns_are_aligned(&p);
    EACH_ITEM (p) {
        patch s;
        s.i = item % p.places * (PACK << p.down) + (aligned ? down * PACK : down);
        s.j = ((item / p.places << p.across) + (threadIdx.x >> p.down)) * PATCH_COLUMNS;
        s.gap = aligned ? 1 : 1 << p.down;
        if (s.i >= p.m || s.j >= p.n || s.i - (s.j + PATCH_COLUMNS - 1) > p.below ||
            s.j - (s.i + (PACK - 1) * s.gap) > p.above)
            continue;
        load_patch(&p, &s);
        add_outer_product(&p, &s, alpha, false);
        if (p.adds_mirror) add_outer_product(&p, &s, alpha, true);
        store_patch(&p, &s);
    }
}
