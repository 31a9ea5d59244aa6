/* LU of a tiny matrix, whose time is the latency of its steps.
 *
 * The two fast ways keep the matrix in registers, and store it at the end. If a pivot has no safe
 * reciprocal they give up, and the plain loops start afresh. They may carry a right-hand side `b`
 * along as one more column, with the arithmetic of lapack/triangle/bits.h. */
#include "kernel/lu/pivot.h"

enum {
    ORDER = LU_TINY_ORDER,
    /* Up to here a square matrix goes in scalars, whose steps have no shuffles to wait for. */
    SCALAR_ORDER = 4,
    /* The vectors of a column. With more, the matrix would not stay in registers. */
    MOST_VECS = VEC < ORDER ? 2 : 1,
};

/* A solve has a way of its own with a complex pivot whose reciprocal is real. */
INLINE bool suits_solve(scalar reciprocal) { return !IS_COMPLEX || !is_real_number(&reciprocal); }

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
INLINE bool factor_in_scalars(int n, scalar *a, int64_t ld, indices pivots, bool solves,
                              scalar *b) {
    scalar x[SCALAR_ORDER + 1][SCALAR_ORDER]; /* by columns */
    scalar *side = x[n], reciprocals[SCALAR_ORDER];
    UNROLLED (j, n + solves)
        UNROLLED (i, n) x[j][i] = j < n ? a[i + j * ld] : b[i];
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
                UNROLLED (j, n + solves) SWAP(x[j][k], x[j][i]);

        scalar pivot = x[k][k];
        if (__builtin_expect(!has_safe_reciprocal(pivot), false)) return false;
        reciprocals[k] = reciprocal_of(pivot);
        if (solves && !suits_solve(reciprocals[k])) return false;
        UNROLLED (i, n) {
            if (i <= k) continue;
            x[k][i] = multiplier_of(x[k][i], pivot, reciprocals[k]);
            UNROLLED (j, n)
                if (j > k) x[j][i] -= product(x[j][k], x[k][i]);
            if (solves) side[i] = minus_product(side[i], x[k][i], side[k]);
        }
    }
    UNROLLED (turn, n) {
        if (!solves) break;
        int k = n - 1 - turn;
        scalar found = product(reciprocals[k], side[k]);
        b[k] = found;
        UNROLLED (i, k) side[i] = minus_product(side[i], x[k][i], found);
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
INLINE mask only_row(int row) { return v_mask(((1U << PARTS) - 1) << row % VEC * PARTS); }
INLINE scalar first_of(vec v) { return scalar_of(v[0], v[PARTS - 1]); }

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

/* Exchanges row k with the pivot's, in the same vector. */
INLINE permutation exchanging(int k, const pivot_row *p, mask place) {
    ivec lanes = scalar_numbers() * PARTS + (ivec){EACH_LANE(PART_OF_LANE)};
    ivec difference = i_splat((k ^ p->row) % VEC * PARTS);
    mask both = place | only_row(k);
    return permutation_from((ivec)v_select(both, (vec)(lanes ^ difference), (vec)lanes));
}

typedef struct {
    column x[ORDER], side;
    vec reciprocals[ORDER]; /* of the pivots, in every scalar */
} in_vectors;

/* What step k does to every column. */
typedef struct {
    pivot_row pivot;
    permutation within; /* the exchange, if it lies within the last vector */
    column l;           /* 0 in the rows up to k */
} step;

/* Returns the element that arrives in row k, in every scalar. */
INLINE vec exchange(int vecs, int k, const step *s, column x) {
    vec arriving = spread_from(vecs, k, &s->pivot, x);
    int own = k / VEC;
    if (own == vecs - 1) {
        x[own] = v_permute(x[own], s->within);
        return arriving;
    }
    vec leaving = v_pick(x[own], x[own], i_splat(k % VEC));
    UNROLLED (v, vecs) x[v] = v_select(s->pivot.place[v], leaving, x[v]);
    x[own] = v_select(only_row(k), arriving, x[own]);
    return arriving;
}

INLINE void replace_below(int k, int v, vec by, column x) {
    x[v] = v * VEC > k ? by : v_select(rows_from(k + 1, v), by, x[v]);
}

INLINE factor as_factor(vec x) { return factor_each(x, signs_for(false)); }

INLINE bool take_step(int vecs, int k, in_vectors *m, indices pivots, bool solves) {
    ivec keys[MOST_VECS];
    column reciprocals;
    UNROLLED (v, vecs) {
        if (v < k / VEC) continue;
        keys[v] = keys_of(v_select(rows_from(k, v), m->x[k][v], v_zero()));
        reciprocals[v] = reciprocals_of(m->x[k][v], keys[v]);
    }
    step s = {.pivot = search(vecs, k, keys)};
    s.within = exchanging(k, &s.pivot, s.pivot.place[vecs - 1]);
    m->reciprocals[k] = spread_from(vecs, k, &s.pivot, reciprocals);
    vec pivot = exchange(vecs, k, &s, m->x[k]);
    if (!has_safe_reciprocal(first_of(pivot))) return false;
    if (solves && !suits_solve(first_of(m->reciprocals[k]))) return false;

    int first = (k + 1) / VEC; /* the first vector with rows below the pivot */
    UNROLLED (v, vecs) {
        if (v < first) continue;
        vec below = v_select(rows_from(k + 1, v), m->x[k][v], v_zero());
        s.l[v] = multipliers_of(below, pivot, as_factor(m->reciprocals[k]));
        replace_below(k, v, s.l[v], m->x[k]);
    }
    UNROLLED (turn, ORDER - 1) {
        int j = (k + 1 + turn) % ORDER; /* The next step waits for the first. */
        factor u = as_factor(exchange(vecs, k, &s, m->x[j]));
        UNROLLED (v, vecs)
            if (j > k && v >= first) replace_below(k, v, m->x[j][v] - multiply(s.l[v], u), m->x[j]);
    }
    if (solves) {
        vec found = exchange(vecs, k, &s, m->side);
        UNROLLED (v, vecs)
            if (v >= first)
                replace_below(k, v, multiply_add(found, as_factor(-s.l[v]), m->side[v]), m->side);
    }
    set_index(pivots, k, s.pivot.row + 1);
    return true;
}

/* The rows from k on are not needed again, so they need not keep their values. */
INLINE void substitute_back(int vecs, int64_t n, in_vectors *m, scalar *b) {
    UNROLLED (turn, ORDER) {
        int k = ORDER - 1 - turn;
        if (k >= vecs * VEC || k >= n) continue;
        vec rest = v_pick(m->side[k / VEC], m->side[k / VEC], i_splat(k % VEC));
        vec found = multiply(rest, as_factor(m->reciprocals[k]));
        v_store_piece(b + k, found, 1);
        UNROLLED (v, (k + VEC - 1) / VEC) {
            vec above = v_select(rows_from(k, v), v_zero(), m->x[k][v]);
            m->side[v] = multiply_add(found, as_factor(-above), m->side[v]);
        }
    }
}

INLINE void load_column(int vecs, const scalar *from, int64_t last, bool is_there, column x) {
    UNROLLED (v, vecs)
        x[v] = is_there ? v_load_first(from + v * VEC, v == vecs - 1 ? last : VEC) : v_zero();
}

/* Without a right-hand side, b is null. */
NOT_INLINE bool factor_in_vectors(const dense *given, indices pivots, scalar *b) {
    const int vecs = MOST_VECS;
    dense a = *given;
    int64_t last = a.rows - (vecs - 1) * VEC;
    if (last <= 0 || last > VEC) return false;
    in_vectors m;
    UNROLLED (j, ORDER) {
        load_column(vecs, a.base + min(j, a.columns - 1) * a.ld, last, j < a.columns, m.x[j]);
        m.reciprocals[j] = v_zero();
    }
    load_column(vecs, b, last, b != NULL, m.side);
    UNROLLED (k, ORDER) {
        if (k >= vecs * VEC || k >= min(a.rows, a.columns)) break;
        if (__builtin_expect(!take_step(vecs, k, &m, pivots, b != NULL), false)) return false;
    }
    if (b) substitute_back(vecs, a.rows, &m, b);
    UNROLLED (j, ORDER) {
        if (j >= a.columns) break;
        UNROLLED (v, vecs)
            v_store_first(a.base + v * VEC + j * a.ld, m.x[j][v], v == vecs - 1 ? last : VEC);
    }
    return true;
}

/* ---- The choice ---- */

INLINE void try_scalars(int n, scalar *a, int64_t ld, indices pivots, bool solves, scalar *b,
                        bool *done) {
    *done = factor_in_scalars(n, a, ld, pivots, solves, b);
}

int64_t PER_ISA(factor_tiny)(int64_t rows, int64_t columns, scalar *a, int64_t ld, indices pivots) {
    assert(0 < rows && rows <= ORDER && 0 < columns && columns <= ORDER);
    bool done = false;
    if (rows == columns && rows <= SCALAR_ORDER)
        WITH_CONSTANT(rows, SCALAR_ORDER, try_scalars, a, ld, pivots, false, NULL, &done);
    else
        done = factor_in_vectors(&(dense){a, rows, columns, ld}, pivots, NULL);
    return done ? 0 : factor_singly(rows, columns, a, ld, pivots);
}

bool PER_ISA(solve_tiny)(int64_t n, scalar *a, int64_t ld, indices pivots, scalar *b) {
    assert(0 < n && n <= ORDER);
    if (n > SCALAR_ORDER) return factor_in_vectors(&(dense){a, n, n, ld}, pivots, b);
    bool done = false;
    WITH_CONSTANT(n, SCALAR_ORDER, try_scalars, a, ld, pivots, true, b, &done);
    return done;
}
