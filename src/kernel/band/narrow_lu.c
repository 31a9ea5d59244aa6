/* LU of a band with a few diagonals below the main one, and any number above.
 *
 * The multipliers and the next pivot's column stay in registers, and the rest of the window in the
 * L1 cache, where rows can be exchanged by their addresses. While the diagonal wins, the processor
 * foresees that, and the next pivot waits only for a division and a multiply-add.
 *
 * Every step goes as far along its rows as any pivot row so far has. Stopping at the exact end
 * would cost more in mispredicted loops than it saves. */
#include "kernel/band/pivots.h"

enum { MOST_ROWS = NARROW_MULTIPLIERS + 1 };

INLINE bool diagonal_wins(int below, const scalar *column) {
    bool loses = false;
    UNROLLED (i, below) loses |= isgreater(pivot_size(column[i + 1]), pivot_size(column[0]));
    return __builtin_expect(!loses, true);
}

/* Sizes are compared as integers, for which a compiler chooses without a branch. */
INLINE int64_t find_pivot(int below, const scalar *column, const scalar *in_band) {
    int64_t place = 0;
    real_bits largest = magnitude_bits(pivot_size(column[0]));
    UNROLLED (i, below) {
        real_bits size = magnitude_bits(pivot_size(column[i + 1]));
        place = size > largest ? i + 1 : place;
        largest = size > largest ? size : largest;
    }
    bool met_nan = __builtin_expect(largest > magnitude_bits(INFINITY), false);
    return met_nan ? find_pivot_singly(in_band, below) : place;
}

/* Replaces the elements below a pivot that is not 0. */
INLINE void find_multipliers(int below, scalar *column) {
    if (IS_COMPLEX && __builtin_expect(has_safe_reciprocal(column[0]), true)) {
        scalar reciprocal = reciprocal_of(column[0]);
        UNROLLED (i, below) column[i + 1] = product(reciprocal, column[i + 1]);
    } else {
        UNROLLED (i, below) column[i + 1] = quotient(column[i + 1], column[0]);
    }
}

/* One step on the column that starts at the pivot row. The results are left in `rest` too. */
INLINE void subtract_multiples(int below, const scalar *multipliers, scalar *top, scalar *rest) {
    scalar u = top[0];
    UNROLLED (i, below) {
        rest[i] = minus_term(top[i + 1], multipliers[i], u);
        top[i + 1] = rest[i];
    }
}

/* Steps that all have rows - 1 multipliers. Those with a whole column of them also clear the last
 * column that they could fill. */
INLINE void eliminate(int rows, band_elimination *lu, range steps, early_side side) {
    scalar *x = side.x;
    int below = rows - 1;
    const band a = lu->a; /* No store can alias these copies. */
    const indices pivots = lu->pivots;
    int64_t width = a.above + lu->longest_exchange;
    int64_t clearing_end = below == a.below ? a.columns - room_above(&a) : 0;
    scalar *diagonal = band_element(&a, steps.begin, steps.begin);

    scalar column[MOST_ROWS];
    UNROLLED (i, below) column[i] = diagonal[i];
    for (int64_t j = steps.begin; j < steps.end; j++, diagonal += a.step + 1) {
        column[below] = diagonal[below];
        if (j < clearing_end)
            UNROLLED (i, below) diagonal[room_above(&a) * a.step + i] = 0;

        __builtin_prefetch(diagonal + (room_above(&a) + NARROW_COLUMNS_AHEAD) * (a.step + 1));
        if (x && below == a.below) side.kept[j + below] = x[j + below];

        int64_t place = 0;
        if (!diagonal_wins(below, column)) {
            place = find_pivot(below, column, diagonal);
            width = max(width, a.above + place);
            for (int64_t c = 0; c <= min(width, a.columns - 1 - j); c++)
                SWAP(diagonal[c * a.step], diagonal[c * a.step + place]);
            if (x) SWAP(x[j], x[j + place]);
            UNROLLED (i, rows) column[i] = diagonal[i];
        }
        set_index(pivots, j, j + place + 1);

        if (__builtin_expect(column[0] != 0, true))
            find_multipliers(below, column);
        else
            note_zero_pivot(lu, j);
        scalar multipliers[MOST_ROWS];
        UNROLLED (i, below) {
            multipliers[i] = column[i + 1];
            diagonal[i + 1] = multipliers[i];
        }

        int64_t count = min(width, a.columns - 1 - j);
        scalar unused[MOST_ROWS];
        scalar *beside = diagonal + a.step;
        if (count > 0 && below == 1)
            column[0] = beside[1] =
                next_pivot(j + 2 == a.rows, beside[1], multipliers[0], beside[0]);
        else if (count > 0)
            subtract_multiples(below, multipliers, beside, column);
        else if (j + 1 < steps.end)
            UNROLLED (i, below) column[i] = beside[1 + i];
        for (int64_t c = 2; below > 0 && c <= count; c++)
            subtract_multiples(below, multipliers, diagonal + c * a.step, unused);
        if (x) subtract_multiples(below, multipliers, x + j, unused);
    }
    lu->longest_exchange = width - a.above;
}

/* The last steps have ever fewer multipliers. */
void PER_ISA(lu_by_columns)(band_elimination *lu, early_side side) {
    const band *a = &lu->a;
    assert(multipliers_in(a, 0) <= MEDIUM_MULTIPLIERS);
    int64_t steps = min(a->rows, a->columns);
    int64_t whole_steps = clamp(a->rows - a->below, 0, steps);
    PER_ISA(clear_fill)(a, (range){0, room_above(a)});
    PER_ISA(clear_fill)(a, (range){whole_steps + room_above(a), steps + room_above(a)});
    /* A whole step in scalars keeps the element of the side that it brings into the window. */
    int64_t kept_now = a->below <= NARROW_MULTIPLIERS ? min(a->below, a->rows) : a->rows;
    if (side.x) memcpy(side.kept, side.x, kept_now * sizeof *side.x);
    for (int64_t j = 0; j < steps;) {
        range alike = {j, max(j + 1, whole_steps)};
        int64_t below = multipliers_in(a, j);
        if (below > NARROW_MULTIPLIERS) PER_ISA(eliminate_in_vectors)(lu, alike, side.x);
        WITH_CONSTANT(below + 1, MOST_ROWS, eliminate, lu, alike, side);
        j = alike.end;
    }
    if (side.x && lu->failed) memcpy(side.x, side.kept, a->rows * sizeof *side.x);
}
