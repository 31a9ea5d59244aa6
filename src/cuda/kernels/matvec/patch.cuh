/* A patch is the part of a level-2 matrix that one thread has in registers at once: PACK rows in a
 * few adjacent columns. It may lie across an edge of the matrix, of its band or of its stored half,
 * so a mask tells which of its elements A holds. With four numbers in a pack:
 *
 *                    j  j+1 j+2 j+3
 *         i          0   4   8  12          the bit of each element
 *         i + gap    1   5   9  13
 *         i + 2 gap  2   6  10  14
 *         i + 3 gap  3   7  11  15
 *
 * Throughout, `columns` is a constant. */
#pragma once

#include "cuda/kernels/matvec/common.cuh"

typedef struct {
    int64_t i, j;
    int gap;       /* 1 wherever the columns are aligned */
    unsigned held; /* the mask */
    bool in_packs; /* all elements are held, and each column can be moved in one access */
    pack a[PANEL_COLUMNS];
} patch;
static_assert(PANEL_COLUMNS * PACK <= 32, "the mask has a bit for each element");
static_assert((int)PATCH_COLUMNS <= (int)PANEL_COLUMNS, "a panel is the widest patch");

DEVICE patch patch_at(int64_t i, int64_t j, int gap) { return (patch){.i = i, .j = j, .gap = gap}; }

DEVICE int64_t last_row_of(const patch *s) { return s->i + (PACK - 1) * s->gap; }

/* Here and below, e is a row of the patch and c a column. */
DEVICE bool has_bit(unsigned mask, int e, int c) { return (mask >> (c * PACK + e)) & 1; }

DEVICE number *address_in(const matvec_arguments *p, const patch *s, int e, int c) {
    return first_of(p->a) + (s->i + e * s->gap + column_offset(p, s->j, c));
}

/* Whether every column starts on a pack. In packed storage they do only if a pack is one number. */
DEVICE bool columns_are_aligned(const matvec_arguments *p) {
    return packs_are_aligned(first_of(p->a), p->a.step) && (PACK == 1 || !p->a.curve);
}

/* Whether A holds nothing of the rectangle whose corner is (i, j). */
DEVICE bool holds_none_of(const matvec_arguments *p, int64_t i, int rows, int64_t j, int columns) {
    return i >= p->m || j >= p->n || i - (j + columns - 1) > p->a.below ||
           j - (i + rows - 1) > p->a.above;
}

/* Cuts a distance down to 32 bits, in which comparisons are cheaper. The limits are beyond any
 * distance within a patch, so no comparison with one of those changes. */
DEVICE int clamped_to_patch(int64_t distance) {
    return (int)most(least(distance, PACK * THREADS), -THREADS);
}

/* The mask of the elements that are inside the matrix, and at most `below` rows under its diagonal
 * and `above` rows over it. */
DEVICE unsigned mask_of_band(int columns, const matvec_arguments *p, const patch *s, int64_t below,
                             int64_t above) {
    int rows_inside = clamped_to_patch(p->m - s->i);
    int columns_inside = clamped_to_patch(p->n - s->j);
    /* The band's limits on r - c, for the element r rows and c columns from the patch's corner. */
    int highest = clamped_to_patch(s->j - s->i + below);
    int lowest = clamped_to_patch(s->j - s->i - above);
    unsigned mask = 0;
    UNROLLED (bit, columns * PACK) {
        int r = bit % PACK * s->gap;
        int c = bit / PACK;
        if (r < rows_inside && c < columns_inside && r - c <= highest && r - c >= lowest)
            mask |= 1U << bit;
    }
    return mask;
}

/* Sets the patch's mask and loads the elements that it names. The others become 0. */
DEVICE void load_patch(int columns, const matvec_arguments *p, patch *s) {
    int64_t bottom = last_row_of(s);
    int64_t right = s->j + columns - 1;
    bool whole =
        bottom < p->m && right < p->n && bottom - s->j <= p->a.below && right - s->i <= p->a.above;
    s->held = whole ? ~0U : mask_of_band(columns, p, s, p->a.below, p->a.above);
    s->in_packs = whole && columns_are_aligned(p);
    if (s->in_packs) {
        UNROLLED (c, columns) s->a[c] = *(const pack *)address_in(p, s, 0, c);
    } else {
        UNROLLED (c, columns)
            UNROLLED (e, PACK)
                s->a[c].e[e] = has_bit(s->held, e, c) ? *address_in(p, s, e, c) : zero();
    }
}

DEVICE void store_patch(int columns, const matvec_arguments *p, const patch *s) {
    if (s->in_packs) {
        UNROLLED (c, columns) *(pack *)address_in(p, s, 0, c) = s->a[c];
    } else {
        UNROLLED (c, columns)
            UNROLLED (e, PACK)
                if (has_bit(s->held, e, c)) *address_in(p, s, e, c) = s->a[c].e[e];
    }
}

/* Returns the mask of the elements on A's diagonal, and makes them real if A is Hermitian. */
DEVICE unsigned settle_diagonal(int columns, const matvec_arguments *p, patch *s) {
    bool misses_diagonal = s->i >= s->j + columns || s->j > last_row_of(s);
    if (misses_diagonal) return 0;
    unsigned diagonal = mask_of_band(columns, p, s, 0, 0);
    UNROLLED (c, columns) {
        UNROLLED (e, PACK) {
            if (p->a.structure == HERMITIAN && has_bit(diagonal, e, c))
                s->a[c].e[e] = real_part(s->a[c].e[e]);
        }
    }
    return diagonal;
}

/* sums[e] += a(e, c) x[c], or if it `dots`, sums[c] += a(e, c) x[e]. An element that is not held is
 * left out, because a zero in its place would turn an infinite x into NaN. */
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
