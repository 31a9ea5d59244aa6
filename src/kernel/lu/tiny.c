/* LU of a tiny matrix, whose time is the latency of its steps.
 *
 * The two fast ways keep the matrix in registers, and store it at the end. If a pivot has no safe
 * reciprocal they give up, and the plain loops start afresh. */
#include "kernel/lu/pivot.h"

enum {
    ORDER = LU_TINY_ORDER,
    /* Up to here a square matrix goes in scalars, whose steps have no shuffles to wait for. */
    SCALAR_ORDER = 4,
    /* The vectors of a column. With more, the matrix would not stay in registers. */
    MOST_VECS = VEC < ORDER ? 2 : 1,
};

/* ---- Plain loops ---- */

NOT_INLINE int64_t factor_singly(int64_t rows, int64_t columns, scalar *a, int64_t ld,
                                 indices pivots) {
    int64_t failed = 0;
    for (int64_t k = 0; k < min(rows, columns); k++) {
        scalar *l = a + k * ld;
        int64_t row = search_singly(l, (range){k, rows});
        set_index(pivots, k, row + 1);
        for (int64_t j = 0; j < columns; j++) SWAP(a[k + j * ld], a[row + j * ld]);

        scalar pivot = l[k];
        if (has_safe_reciprocal(pivot)) {
            scalar reciprocal = reciprocal_of(pivot);
            for (int64_t i = k + 1; i < rows; i++) l[i] = multiplier_of(l[i], pivot, reciprocal);
        } else {
            divide_singly(l, (range){k + 1, rows}, pivot);
            if (pivot == 0 && !failed) failed = k + 1;
        }
        for (int64_t j = k + 1; j < columns; j++) {
            scalar u = a[k + j * ld];
            for (int64_t i = k + 1; i < rows; i++) a[i + j * ld] -= product(u, l[i]);
        }
    }
    return failed;
}

/* ---- In scalars ---- */

/* The search may pass a NaN over. That then fills its row, and so becomes a later pivot. */
INLINE bool factor_in_scalars(int n, scalar *a, int64_t ld, indices pivots) {
    scalar x[SCALAR_ORDER][SCALAR_ORDER]; /* by columns */
    UNROLLED (j, n)
        UNROLLED (i, n) x[j][i] = a[i + j * ld];
    UNROLLED (k, n) {
        int row = k;
        real largest = size_of(x[k][k]);
        UNROLLED (i, n) {
            if (i <= k || !(size_of(x[k][i]) > largest)) continue;
            largest = size_of(x[k][i]);
            row = i;
        }
        set_index(pivots, k, row + 1);
        UNROLLED (i, n)
            if (i > k && i == row)
                UNROLLED (j, n) SWAP(x[j][k], x[j][i]);

        scalar pivot = x[k][k];
        if (__builtin_expect(!has_safe_reciprocal(pivot), false)) return false;
        scalar reciprocal = reciprocal_of(pivot);
        UNROLLED (i, n) {
            if (i <= k) continue;
            x[k][i] = multiplier_of(x[k][i], pivot, reciprocal);
            UNROLLED (j, n)
                if (j > k) x[j][i] -= product(x[j][k], x[k][i]);
        }
    }
    UNROLLED (j, n)
        UNROLLED (i, n) a[i + j * ld] = x[j][i];
    return true;
}

/* ---- In vectors ----
 *
 * A column is `vecs` vectors, and spare rows and columns are 0. In step k, the vectors before
 * k / VEC are finished. No branch depends on the data. */

typedef vec column[MOST_VECS];

INLINE mask rows_from(int row, int v) { return v_lanes_from((row - v * VEC) * PARTS); }

/* The reciprocal of every element that might be an ordinary pivot. Those divisions need not wait
 * for the search. */
INLINE vec reciprocals_of(vec x, ivec keys) {
    const lane_integer least = (lane_integer)(EXPONENT_BIAS - SAFE_EXPONENT - 1) << FRACTION_BITS;
    const lane_integer most = (lane_integer)(EXPONENT_BIAS + SAFE_EXPONENT + 1) << FRACTION_BITS;
    ivec not_tiny = i_if_greater(keys, i_splat(least), (ivec)x, (ivec)all_ones());
    vec d = v_in_register((vec)i_if_greater(keys, i_splat(most), (ivec)all_ones(), not_tiny));
    if (!IS_COMPLEX) return 1 / d;
    vec squares = d * d;
    return flip_signs(d, imaginary_signs(true)) / (squares + v_swap_parts(squares));
}

/* How to reach the pivot's row. */
typedef struct {
    int row;
    permutation spread; /* its place in a vector, to every place */
    mask place[MOST_VECS];
    mask in_last; /* every lane, if it is in the last vector */
} pivot_row;

INLINE permutation spreading(int place) {
    return permutation_from(i_splat(place * PARTS) + (ivec){EACH_LANE(PART_OF_LANE)});
}

INLINE pivot_row search(int vecs, int k, const ivec *keys) {
    int first = k / VEC;
    ivec top = first == vecs - 1 ? keys[first] : i_max(keys[0], keys[vecs - 1]);
    /* The last rows lie in a smaller group, which takes fewer rounds. */
    int rows_left = (int)min(vecs * VEC, ORDER) - k;
    top = highest_in_group(top, rows_left > 4 ? 8 : rows_left > 2 ? 4 : rows_left);
    uint32_t lanes = 0;
    UNROLLED (v, vecs)
        if (v >= first) lanes |= i_at_least_bits(keys[v], top) << v * LANES;
    int lane = __builtin_ctz(lanes >> k * PARTS) + k * PARTS;

    pivot_row p = {.row = lane / PARTS, .spread = spreading(lane / PARTS % VEC)};
    UNROLLED (v, vecs) p.place[v] = v_mask(((1U << PARTS) - 1) << lane >> v * LANES);
    p.in_last = v_mask(p.row >= VEC ? EVERY_LANE : 0);
    return p;
}

/* The column's element in the pivot's row, in every scalar. */
INLINE vec spread_from(int vecs, int k, const pivot_row *p, const column x) {
    bool has_choice = k / VEC < vecs - 1;
    return v_permute(has_choice ? v_select(p->in_last, x[vecs - 1], x[0]) : x[vecs - 1], p->spread);
}

/* Exchanges row k with the pivot's, whose element is `arriving`. */
INLINE void exchange(int vecs, int k, const pivot_row *p, vec arriving, column x) {
    vec leaving = v_pick(x[k / VEC], x[k / VEC], i_splat(k % VEC));
    UNROLLED (v, vecs)
        if (v >= k / VEC) x[v] = v_select(p->place[v], leaving, x[v]);
    x[k / VEC] = v_select(v_mask(((1U << PARTS) - 1) << k % VEC * PARTS), arriving, x[k / VEC]);
}

/* Within the last vector, one permutation does that. */
INLINE permutation exchanging(int k, const pivot_row *p, mask place) {
    ivec lanes = scalar_numbers() * PARTS + (ivec){EACH_LANE(PART_OF_LANE)};
    ivec difference = i_splat((k ^ p->row) % VEC * PARTS);
    mask both = place | v_mask(((1U << PARTS) - 1) << k % VEC * PARTS);
    return permutation_from((ivec)v_select(both, (vec)(lanes ^ difference), (vec)lanes));
}

INLINE bool take_step(int vecs, int k, column x[ORDER], indices pivots) {
    ivec keys[MOST_VECS];
    column reciprocals;
    UNROLLED (v, vecs) {
        if (v < k / VEC) continue;
        keys[v] = keys_of(v_select(rows_from(k, v), x[k][v], v_zero()));
        reciprocals[v] = reciprocals_of(x[k][v], keys[v]);
    }
    pivot_row p = search(vecs, k, keys);
    vec u[ORDER];
    permutation within = exchanging(k, &p, p.place[vecs - 1]);
    factor reciprocal = factor_each(spread_from(vecs, k, &p, reciprocals), signs_for(false));
    column l;
    UNROLLED (turn, ORDER) {
        int j = (k + turn) % ORDER; /* The next step waits for the first two. */
        u[j] = spread_from(vecs, k, &p, x[j]);
        if (k / VEC == vecs - 1)
            x[j][vecs - 1] = v_permute(x[j][vecs - 1], within);
        else
            exchange(vecs, k, &p, u[j], x[j]);
        if (j == k && !has_safe_reciprocal(scalar_of(u[k][0], u[k][PARTS - 1]))) return false;
        UNROLLED (v, vecs) {
            if (j < k || v < (k + 1) / VEC) continue;
            mask below = rows_from(k + 1, v);
            if (j == k) l[v] = multipliers_of(v_select(below, x[k][v], v_zero()), u[k], reciprocal);
            vec next = j == k ? l[v] : x[j][v] - multiply(l[v], factor_each(u[j], signs_for(false)));
            x[j][v] = v * VEC > k ? next : v_select(below, next, x[j][v]);
        }
    }
    set_index(pivots, k, p.row + 1);
    return true;
}

INLINE bool factor_in_vectors(int vecs, int64_t rows, int64_t columns, scalar *a, int64_t ld,
                              indices pivots) {
    column x[ORDER];
    int64_t last = rows - (vecs - 1) * VEC;
    UNROLLED (j, ORDER) {
        UNROLLED (v, vecs) {
            int64_t count = v == vecs - 1 ? last : VEC;
            x[j][v] = j < columns ? v_load_first(a + v * VEC + j * ld, count) : v_zero();
        }
    }
    UNROLLED (k, ORDER) {
        if (k >= vecs * VEC || k >= min(rows, columns)) break;
        if (__builtin_expect(!take_step(vecs, k, x, pivots), false)) return false;
    }
    UNROLLED (j, ORDER) {
        if (j >= columns) break;
        UNROLLED (v, vecs) v_store_first(a + v * VEC + j * ld, x[j][v], v == vecs - 1 ? last : VEC);
    }
    return true;
}

NOT_INLINE int64_t factor_larger(int64_t rows, int64_t columns, scalar *a, int64_t ld,
                                 indices pivots) {
    bool fits = rows > (MOST_VECS - 1) * VEC && rows <= MOST_VECS * VEC;
    if (fits && factor_in_vectors(MOST_VECS, rows, columns, a, ld, pivots)) return 0;
    return factor_singly(rows, columns, a, ld, pivots);
}

INLINE void try_scalars(int n, scalar *a, int64_t ld, indices pivots, bool *done) {
    *done = factor_in_scalars(n, a, ld, pivots);
}

int64_t PER_ISA(factor_tiny)(int64_t rows, int64_t columns, scalar *a, int64_t ld, indices pivots) {
    assert(0 < rows && rows <= ORDER && 0 < columns && columns <= ORDER);
    if (rows != columns || rows > SCALAR_ORDER) return factor_larger(rows, columns, a, ld, pivots);
    bool done = false;
    WITH_CONSTANT(rows, SCALAR_ORDER, try_scalars, a, ld, pivots, &done);
    return done ? 0 : factor_singly(rows, columns, a, ld, pivots);
}
