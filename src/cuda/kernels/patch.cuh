/* The part of a level-2 matrix that a thread has in registers at once. `columns` is a constant. */
#pragma once

#include "cuda/kernels/matvec.cuh"

/* Rows i + e*gap for e below PACK, in some columns from j on. */
typedef struct {
    int64_t i, j;
    int gap;
    unsigned held; /* a bit for each element that A has */
    bool in_packs; /* all are held, and can be moved as packs */
    pack a[GROUP_COLUMNS];
} patch;

DEVICE patch patch_at(int64_t i, int64_t j, int gap) { return (patch){i, j, gap, 0, false, {}}; }
DEVICE bool has_bit(unsigned bits, int e, int c) { return bits >> (c * PACK + e) & 1; }

DEVICE number *address_in(const matvec_arguments *p, const patch *s, int e, int c) {
    return first_of(p->a) + (s->i + e * s->gap + column_offset(p, s->j, c));
}

DEVICE bool columns_are_aligned(const matvec_arguments *p) {
    return packs_are_aligned(first_of(p->a), p->a.step) && (PACK == 1 || !p->a.curve);
}

/* Whether A holds nothing of these rows and columns. */
DEVICE bool misses(const matvec_arguments *p, int64_t i, int rows, int64_t j, int columns) {
    return i >= p->m || j >= p->n || i - (j + columns - 1) > p->a.below ||
           j - (i + rows - 1) > p->a.above;
}

/* As far as it matters within a patch. */
DEVICE int narrowed(int64_t distance) {
    return (int)most(least(distance, PACK * THREADS), -THREADS);
}

/* The bits of the elements in the matrix, and in the band that reaches so far from its diagonal. */
DEVICE unsigned bits_within(int columns, const matvec_arguments *p, const patch *s, int64_t below,
                            int64_t above) {
    int rows_left = narrowed(p->m - s->i), columns_left = narrowed(p->n - s->j);
    int highest = narrowed(s->j - s->i + below), lowest = narrowed(s->j - s->i - above);
    unsigned bits = 0;
    UNROLLED (k, columns * PACK) {
        int r = k % PACK * s->gap;
        int c = k / PACK;
        if (r < rows_left && c < columns_left && r - c <= highest && r - c >= lowest)
            bits |= 1U << k;
    }
    return bits;
}

/* All the loads go first, so that they are in flight together. */
DEVICE void load_patch(int columns, const matvec_arguments *p, patch *s) {
    int64_t bottom = s->i + (PACK - 1) * s->gap;
    int64_t right = s->j + columns - 1;
    bool whole =
        bottom < p->m && right < p->n && bottom - s->j <= p->a.below && right - s->i <= p->a.above;
    s->held = whole ? ~0U : bits_within(columns, p, s, p->a.below, p->a.above);
    s->in_packs = whole && columns_are_aligned(p);
    if (s->in_packs) {
        UNROLLED (c, columns) s->a[c] = *(const pack *)address_in(p, s, 0, c);
    } else {
        UNROLLED (c, columns)
            UNROLLED (e, PACK)
                s->a[c].e[e] = has_bit(s->held, e, c) ? *address_in(p, s, e, c) : zero();
    }
}

/* Makes a Hermitian diagonal real. Returns the bits of any diagonal. */
DEVICE unsigned settle_diagonal(int columns, const matvec_arguments *p, patch *s) {
    if (s->i >= s->j + columns || s->j > s->i + (PACK - 1) * s->gap) return 0;
    unsigned diagonal = bits_within(columns, p, s, 0, 0);
    UNROLLED (c, columns)
        UNROLLED (e, PACK)
            if (p->a.structure == HERMITIAN && has_bit(diagonal, e, c))
                s->a[c].e[e] = real_part(s->a[c].e[e]);
    return diagonal;
}

/* Adds to a sum for each row, or if it `dots`, for each column. An element that is not held is left
 * out: a zero in its place would turn Inf into NaN. */
DEVICE void multiply_patch(int columns, bool dots, bool conjugated, const patch *s, const number *x,
                           number *sums) {
    UNROLLED (c, columns) {
        UNROLLED (e, PACK) {
            number *sum = &sums[dots ? c : e];
            number a = conjugated_if(conjugated, s->a[c].e[e]);
            if (has_bit(s->held, e, c)) *sum = multiply_add(a, x[dots ? e : c], *sum);
        }
    }
}
