/* LU of a few short columns that stay in registers. No branch depends on the data.
 *
 * A column is one vector or two, and spare rows and columns are 0. In step k, the vectors before
 * k / VEC are finished. Throughout, k and the `form` are constants. */
#pragma once

#include "kernel/lu/pivot.h"

/* With more vectors to a column, exchanging rows between them would cost more than it saves. */
enum { MOST_VECS = 2, MOST_COLUMNS = LU_TINY_ORDER };

typedef struct {
    int vecs;
    int rows, columns; /* the most that there may be */
    bool fuses;        /* a product with its subtraction; see lapack/lu/bits.h */
} form;

typedef vec short_column[MOST_VECS];

typedef struct {
    short_column x[MOST_COLUMNS], side;
    vec reciprocals[MOST_COLUMNS]; /* of the pivots, in every scalar */
} in_vectors;

/* How step k reaches its pivot's row. */
typedef struct {
    int row;
    permutation spread;    /* its place in a vector, to every place */
    permutation exchange;  /* with row k, if both lie in the last vector */
    mask place[MOST_VECS]; /* its lanes in each vector */
    mask in_last;          /* every lane, if it is in the last vector */
} pivot_row;

enum { SCALAR_LANES = (1 << PARTS) - 1 };

INLINE mask rows_from(int row, int v) { return v_lanes_from((row - v * VEC) * PARTS); }
INLINE mask only_row(int row) { return v_mask(SCALAR_LANES << row % VEC * PARTS); }
INLINE scalar first_of(vec v) { return scalar_of(v[0], v[PARTS - 1]); }
INLINE factor as_factor(vec x) { return factor_each(x, signs_for(false)); }

/* That row's element, in every scalar. */
INLINE vec spread_row(int row, const short_column x) {
    return v_pick(x[row / VEC], x[row / VEC], i_splat(row % VEC));
}

/* ---- The pivot ---- */

/* The reciprocal of every element that might be an ordinary pivot. Those divisions need not wait
 * for the search. Where clang could see that a lane is not used, it would let that raise flags. */
INLINE vec reciprocals_of(vec x, ivec keys) {
    const lane_integer least = (lane_integer)(EXPONENT_BIAS - SAFE_EXPONENT - 1) << FRACTION_BITS;
    const lane_integer most = (lane_integer)(EXPONENT_BIAS + SAFE_EXPONENT + 1) << FRACTION_BITS;
    ivec not_tiny = i_if_greater(keys, i_splat(least), (ivec)x, (ivec)all_ones());
    vec d = v_in_register((vec)i_if_greater(keys, i_splat(most), (ivec)all_ones(), not_tiny));
    if (!IS_COMPLEX) return v_in_register(1 / d);
    vec squares = d * d;
    return v_in_register(flip_signs(d, imaginary_signs(true)) / (squares + v_swap_parts(squares)));
}

/* The first lane of the pivot. The last few rows lie in a small group, which takes fewer rounds. */
INLINE unsigned search(form f, int k, const ivec keys[MOST_VECS]) {
    int last = f.vecs - 1;
    int rows_left = f.rows - k;
    int group = rows_left > 2 ? 2 << (31 - __builtin_clz(rows_left - 1)) : rows_left;
    ivec top = highest_in_group(k / VEC == last ? keys[last] : i_max(keys[0], keys[last]), group);
    uint32_t lanes = 0;
    UNROLLED (v, f.vecs)
        if (v >= k / VEC) lanes |= i_at_least_bits(keys[v], top) << v * LANES;
    return __builtin_ctz(lanes & ~0U << k * PARTS);
}

INLINE pivot_row pivot_row_at(form f, int k, unsigned lane) {
    ivec parts = {EACH_LANE(PART_OF_LANE)};
    ivec own_lanes = scalar_numbers() * PARTS + parts;
    ivec source = i_splat((lane_integer)(lane % LANES));
    pivot_row p = {.row = (int)(lane / PARTS),
                   .spread = permutation_from(source + parts),
                   .in_last = v_mask(lane >= LANES ? EVERY_LANE : 0)};
    UNROLLED (v, f.vecs) p.place[v] = v_mask((uint32_t)SCALAR_LANES << lane >> v * LANES);
    ivec traded = own_lanes ^ source ^ (k % VEC * PARTS);
    mask both = p.place[f.vecs - 1] | only_row(k);
    p.exchange = permutation_from((ivec)v_select(both, (vec)traded, (vec)own_lanes));
    return p;
}

/* The column's element in the pivot's row, in every scalar. */
INLINE vec spread_from(form f, int k, const pivot_row *p, const short_column x) {
    int last = f.vecs - 1;
    return v_permute(k / VEC == last ? x[last] : v_select(p->in_last, x[last], x[0]), p->spread);
}

/* Exchanges that row with row k, and returns the same. */
INLINE vec exchange_with(form f, int k, const pivot_row *p, short_column x) {
    vec arriving = spread_from(f, k, p, x);
    int own = k / VEC;
    if (own == f.vecs - 1) {
        x[own] = v_permute(x[own], p->exchange);
        return arriving;
    }
    vec leaving = spread_row(k, x);
    UNROLLED (v, f.vecs) x[v] = v_select(p->place[v], leaving, x[v]);
    x[own] = v_select(only_row(k), arriving, x[own]);
    return arriving;
}

/* ---- The steps ---- */

INLINE void replace_below(int k, int v, vec by, short_column x) {
    x[v] = v * VEC > k ? by : v_select(rows_from(k + 1, v), by, x[v]);
}

/* Returns the pivot's row, or -1 if the step is not ordinary. */
INLINE int take_step(form f, int k, in_vectors *m, bool solves) {
    ivec keys[MOST_VECS];
    short_column reciprocals, l;
    UNROLLED (v, f.vecs) {
        if (v < k / VEC) continue;
        keys[v] = keys_of(v_select(rows_from(k, v), m->x[k][v], v_zero()));
        reciprocals[v] = reciprocals_of(m->x[k][v], keys[v]);
    }
    pivot_row p = pivot_row_at(f, k, search(f, k, keys));
    m->reciprocals[k] = spread_from(f, k, &p, reciprocals);
    vec pivot = exchange_with(f, k, &p, m->x[k]);
    if (!has_safe_reciprocal(first_of(pivot))) return -1;
    if (solves && !suits_solve(first_of(m->reciprocals[k]))) return -1;

    int first = (k + 1) / VEC; /* the first vector with rows below the pivot */
    UNROLLED (v, f.vecs) {
        if (v < first) continue;
        vec below = v_select(rows_from(k + 1, v), m->x[k][v], v_zero());
        l[v] = multipliers_of(below, pivot, as_factor(m->reciprocals[k]));
        replace_below(k, v, l[v], m->x[k]);
    }
    UNROLLED (turn, f.columns - 1) {
        int j = (k + 1 + turn) % f.columns; /* The next step waits for the first. */
        vec *x = m->x[j];
        vec u = exchange_with(f, k, &p, x);
        UNROLLED (v, f.vecs) {
            if (j < k || v < first) continue;
            vec rest = f.fuses ? multiply_add(l[v], as_factor(-u), x[v])
                               : x[v] - multiply(l[v], as_factor(u));
            replace_below(k, v, rest, x);
        }
    }
    if (solves) {
        vec found = exchange_with(f, k, &p, m->side);
        UNROLLED (v, f.vecs)
            if (v >= first)
                replace_below(k, v, multiply_add(found, as_factor(-l[v]), m->side[v]), m->side);
    }
    return p.row;
}

/* The rows from k on are not needed again, so they need not keep their values. */
INLINE void substitute_back(form f, int64_t n, in_vectors *m, scalar *b) {
    UNROLLED (turn, f.columns) {
        int k = f.columns - 1 - turn;
        if (k >= f.rows || k >= n) continue;
        vec found = v_in_register(multiply(spread_row(k, m->side), as_factor(m->reciprocals[k])));
        v_store_piece(b + k, found, 1);
        UNROLLED (v, f.vecs) {
            if (v * VEC >= k) break;
            vec above = v_select(rows_from(k, v), v_zero(), m->x[k][v]);
            m->side[v] = multiply_add(found, as_factor(-above), m->side[v]);
        }
    }
}

/* ---- The whole ---- */

INLINE void load_short(form f, const scalar *from, int64_t rows, short_column x) {
    UNROLLED (v, f.vecs)
        x[v] = rows > v * VEC ? v_load_first(from + v * VEC, min(rows - v * VEC, VEC)) : v_zero();
}

INLINE void store_short(form f, scalar *to, int64_t rows, const short_column x) {
    UNROLLED (v, f.vecs)
        if (rows > v * VEC) v_store_first(to + v * VEC, x[v], min(rows - v * VEC, VEC));
}

/* Factors `a`, whose pivots count from `rows_above` it, and solves for `b` unless that is null.
 * Returns false, having written only pivots, if a step is not ordinary. */
INLINE bool factor_in_vectors(form f, dense a, indices pivots, int64_t rows_above, scalar *b) {
    assert(a.rows <= f.rows && f.rows <= f.vecs * VEC && a.columns <= f.columns);
    in_vectors m;
    UNROLLED (j, f.columns) {
        bool is_there = j < a.columns;
        load_short(f, is_there ? a.base + j * a.ld : NULL, is_there ? a.rows : 0, m.x[j]);
        m.reciprocals[j] = v_zero();
    }
    load_short(f, b, b ? a.rows : 0, m.side);
    UNROLLED (k, f.columns) {
        if (k >= f.rows || k >= min(a.rows, a.columns)) break;
        int row = take_step(f, k, &m, b != NULL);
        if (__builtin_expect(row < 0, false)) return false;
        set_index(pivots, k, rows_above + row + 1);
    }
    if (b) substitute_back(f, a.rows, &m, b);
    UNROLLED (j, f.columns)
        if (j < a.columns) store_short(f, a.base + j * a.ld, a.rows, m.x[j]);
    return true;
}
