/* P A = L U by panels, and the solves and the inverse that follow from it.
 *
 *     s s | u u | x x x      1. The leaders factor the panel, a column at a time.
 *     s s | l u | x x x      2. A thread for each other column makes the panel's exchanges there.
 *     ----+-----+------         To the right, it also solves for that column's part of U.
 *     s s | l l | c c c      3. The crew subtracts l x from c.
 *     s s | l l | c c c
 *
 * Pivots count from 1, as in LAPACK. Without any, no rows are exchanged. */
#pragma once

#include "cuda/kernels/factor/panels.cuh"

/* The first row from k on with the largest |re| + |im| in column k. Magnitudes are compared by
 * their bits, in which a NaN is large, so all lanes agree on a row of the matrix whatever it holds.
 */
DEVICE place pivot_row(crew c, place m, sheet a, place k) {
    real_bits largest = 0;
    place row = k;
    ROLLED (place i = k + c.lane; i < m; i += c.lanes) {
        number x = entry(a, i, k);
        real_bits bits = magnitude_bits(BY_DOMAIN(x, LIBM(fabs)(re_of(x)) + LIBM(fabs)(im_of(x))));
        if (bits > largest) {
            largest = bits;
            row = i;
        }
    }
    int32_t found = (int32_t)row;
    for (int bit = c.lanes / 2; bit > 0; bit >>= 1) {
        real_bits other = __shfl_xor_sync(ALL_LANES, largest, bit);
        int32_t other_row = __shfl_xor_sync(ALL_LANES, found, bit);
        if (other > largest || (other == largest && other_row < found)) {
            largest = other;
            found = other_row;
        }
    }
    return found;
}

/* Turns column k into multipliers, and updates the `width` - 1 columns after it. A pivot of 0
 * divides nothing. Returns whether it is one. */
DEVICE bool eliminate(crew c, place m, int width, sheet a, place k) {
    number top[PANEL];
    UNROLLED (j, PANEL) top[j] = j < width ? entry(a, k, k + j) : zero();
    bool is_singular = equals(top[0], 0);
    ROLLED (place i = k + 1 + c.lane; i < m; i += c.lanes) {
        number row[PANEL];
        UNROLLED (j, PANEL) row[j] = j < width ? entry(a, i, k + j) : zero();
        if (!is_singular) row[0] = divided(row[0], top[0]);
        UNROLLED (j, PANEL) {
            if (j > 0) row[j] = multiply_add(negated(row[0]), top[j], row[j]);
            if (j < width) set_entry(a, i, k + j, row[j]);
        }
    }
    return is_singular;
}

/* The leaders factor the columns from `first` up to `next`. Returns the info so far. */
DEVICE int32_t factor_panel(crew c, place m, sheet a, int32_t *pivots, place first, place next,
                            int32_t info) {
    ROLLED (place k = first; k < next; k++) {
        if (pivots) {
            place row = pivot_row(c, m, a, k);
            __syncwarp();
            if (c.lane == 0) pivots[k] = (int32_t)row + 1;
            ROLLED (place j = first + c.lane; j < next; j += c.lanes)
                exchange_in_column(a, j, k, row);
            __syncwarp();
        }
        if (eliminate(c, m, (int)(next - k), a, k) && info == 0) info = (int32_t)k + 1;
        __syncwarp();
    }
    return info;
}

/* Makes exchange k in column j, unless the pivot is not one of the m rows. */
DEVICE void follow_pivot(place m, const int32_t *pivots, place k, sheet b, place j) {
    int32_t pivot = pivots[k];
    if (pivot >= 1 && pivot <= m && pivot - 1 != k) exchange_in_column(b, j, k, pivot - 1);
}

/* Only the leaders get the info. */
DEVICE int32_t factor_lu(crew c, place m, place n, sheet a, int32_t *pivots) {
    place steps = lesser(m, n);
    int32_t info = 0;
    ROLLED (place first = 0; first < steps; first += PANEL) {
        int width = panel_width(steps - first);
        place next = first + width;
        if (leads(c)) info = factor_panel(c, m, a, pivots, first, next, info);
        meet(c);

        /* The columns to the right come first, so that their solves fall to the same warps. */
        ROLLED (place other = c.rank; other < n - width; other += c.size) {
            place j = next + other < n ? next + other : next + other - n;
            ROLLED (place k = first; pivots && k < next; k++) follow_pivot(m, pivots, k, a, j);
            if (j >= next)
                solve_in_column(width, part_from(a, first, first), true, part_from(a, first, 0), j);
        }
        meet(c);
        if (next == steps) break;

        subtract_product(c, BOTH_HALVES, m - next, n - next, part_from(a, next, first),
                         part_from(a, first, next), part_from(a, next, next));
        meet(c);
    }
    return info;
}

/* B = P B, or if `undoes`, P^T B. */
DEVICE void permute(crew c, place n, place sides, const int32_t *pivots, bool undoes, sheet b) {
    if (!pivots) return;
    ROLLED (place j = c.rank; j < sides; j += c.size)
        ROLLED (place k = 0; k < n; k++) follow_pivot(n, pivots, undoes ? n - 1 - k : k, b, j);
    meet(c);
}

/* B = A^-1 B = U^-1 L^-1 P B, or B = A^-T B = P^T L^-T U^-T B. Either way, the lower triangle of
 * `op_a` comes first. */
DEVICE void solve_lu(crew c, place n, place sides, sheet op_a, const int32_t *pivots, sheet b,
                     bool b_is_lower) {
    bool transposed = op_a.is_turned;
    if (!transposed) permute(c, n, sides, pivots, false, b);
    solve_lower(c, n, sides, op_a, !transposed, b, b_is_lower);
    solve_upper(c, n, sides, op_a, transposed, b);
    if (transposed) permute(c, n, sides, pivots, true, b);
}

/* Solves X A = I, as A^T X^T = I. That makes X A - I small, as LAPACK's getri does. The exchanges
 * then come last too, so the first solve is of a triangle, and takes a third of the work. */
DEVICE int32_t invert_lu(crew c, place n, sheet a, const int32_t *pivots, sheet x) {
    EACH_ELEMENT(e, c, n, n) set_entry(x, e.i, e.j, from_real(e.i == e.j ? 1 : 0));
    meet(c);
    solve_lu(c, n, n, transposed_if(true, a), pivots, transposed_if(true, x), true);
    return first_zero_on_diagonal(c, n, a);
}
