/* A leaf of LU. Sweep j finds it like this, from row j down:
 *
 *       0  ..  j-1   j
 *     |  \   U     | u |     The u are column j's finished elements of U.
 *     |  L    \    | u |
 *     +-------+----+---+
 *     |   L   | x  | y |     x becomes multipliers, and y loses L and x times the u.
 */
#include "kernel/lu/in_vectors.h"

/* What a sweep keeps in registers. Each lane has its highest key so far, and the number of the
 * first vector that had it. */
typedef struct {
    vec pivot;
    factor reciprocal, minus_u[LEAF_COLUMNS - 1];
    ivec highest, found_in, number;
} sweep_state;

/* The first `count` scalars of a vector of each column, of which those before `first` are in U. */
typedef struct {
    scalar *start;
    int64_t ld;
    int64_t first, count;
    bool is_whole;
} rows_at_hand;

INLINE mask lanes_of(rows_at_hand r) {
    return v_lanes_from(r.first * PARTS) & first_scalars(r.count);
}

INLINE vec load_column(rows_at_hand r, int j) {
    const scalar *at = r.start + j * r.ld;
    return r.is_whole ? v_load(at) : v_select(lanes_of(r), v_load_first(at, r.count), v_zero());
}

INLINE void store_column(rows_at_hand r, int j, vec v) {
    scalar *at = r.start + j * r.ld;
    if (r.first > 0) v = v_select(lanes_of(r), v, v_load_first(at, r.count));
    v_store_first(at, v, r.count);
}

INLINE void sweep_vector(int j, bool searches, rows_at_hand r, sweep_state *s) {
    vec multipliers = v_zero();
    if (j > 0) multipliers = multipliers_of(load_column(r, j - 1), s->pivot, s->reciprocal);
    if (!searches) {
        store_column(r, j - 1, multipliers);
        return;
    }
    vec y = load_column(r, j);
    UNROLLED (t, LEAF_COLUMNS)
        if (t < j - 1) y = multiply_add(load_column(r, t), s->minus_u[t], y);
    if (j > 0) {
        y = multiply_add(multipliers, s->minus_u[j - 1], y);
        store_column(r, j - 1, multipliers);
        store_column(r, j, y);
    }
    ivec keys = keys_of(y);
    s->found_in = i_if_greater(keys, s->highest, s->number, s->found_in);
    s->highest = i_max(keys, s->highest);
    s->number += 1;
}

/* Several lanes may have the highest key, and the first row among theirs wins. */
INLINE candidate best_of(const sweep_state *s, int64_t first_row) {
    enum { FIRST_PARTS = IS_COMPLEX ? 0x5555 : 0xFFFF };
    ivec top = highest_in_group(s->highest, VEC);
    uint32_t lanes = i_at_least_bits(s->highest, top) & FIRST_PARTS;
    lane_integer found_in[LANES];
    memcpy(found_in, &s->found_in, sizeof found_in);
    int64_t row = INT64_MAX;
    do {
        unsigned lane = __builtin_ctz(lanes);
        row = min(row, (int64_t)found_in[lane] * VEC + lane / PARTS);
        lanes &= lanes - 1;
    } while (__builtin_expect(lanes != 0, false));
    return (candidate){top[0], first_row + row};
}

INLINE factor factor_of(scalar x) {
    return complex_factor(v_splat(__real__ x), v_splat(__imag__ x), signs_for(false));
}

INLINE candidate sweep(int j, bool searches, const leaf *own, range rows) {
    dense a = own->a;
    scalar pivot = own->pivot;
    sweep_state s = {.pivot = v_load_repeated(&pivot, 1), .reciprocal = factor_of(own->reciprocal)};
    UNROLLED (t, LEAF_COLUMNS - 1)
        if (searches && t < j) s.minus_u[t] = factor_of(-own->u[t]);

    int64_t first_row = max(rows.begin, j / VEC * VEC);
    int64_t i = first_row;
    if (i < j) {
        int64_t count = min(rows.end - i, VEC);
        sweep_vector(j, searches, (rows_at_hand){a.base + i, a.ld, j - i, count, false}, &s);
        i += VEC;
    }
    for (; i + VEC <= rows.end; i += VEC)
        sweep_vector(j, searches, (rows_at_hand){a.base + i, a.ld, 0, VEC, true}, &s);
    if (i < rows.end)
        sweep_vector(j, searches, (rows_at_hand){a.base + i, a.ld, 0, rows.end - i, false}, &s);
    return best_of(&s, first_row);
}

/* Column j + 1 gets its u by forward substitution. The last is in the row that is about to arrive
 * in row j. */
INLINE void find_next_u(leaf *own, int j, int64_t arriving) {
    dense a = own->a;
    UNROLLED (i, LEAF_COLUMNS - 1) {
        if (i > j) break;
        const scalar *row = a.base + (i < j ? i : arriving);
        scalar u = row[(j + 1) * a.ld];
        UNROLLED (t, i) u = minus_product(u, own->u[t], row[t * a.ld]);
        own->u[i] = u;
    }
}

INLINE void exchange(dense a, int j, int64_t row) {
    scalar *column = a.base;
    UNROLLED (t, LEAF_COLUMNS) {
        if (t > j && t >= a.columns) break;
        SWAP(column[j], column[row]);
        column += a.ld;
    }
}

/* Searches again, since NaNs have different keys, and a spare lane may have won among zeros or
 * infinities. Then divides, which leaves the next sweep nothing to scale by. */
static __attribute__((cold, noinline)) int64_t divide_by_unsafe_pivot(scalar *column, range rows) {
    int64_t row = search_singly(column, rows);
    divide_singly(column, (range){rows.begin, row}, column[row]);
    divide_singly(column, (range){row + 1, rows.end}, column[row]);
    return row;
}

INLINE bool is_ordinary(candidate best, const scalar *column) {
    const int64_t infinite_key = (int64_t)(2 * EXPONENT_BIAS + 1) << FRACTION_BITS;
    return best.key > 0 && best.key < infinite_key && has_safe_reciprocal(column[best.row]);
}

/* The u are stored only after their sweep, whose loads would otherwise wait for them. */
INLINE void take_pivot(leaf *own, int j, candidate best) {
    dense a = own->a;
    scalar *column = a.base + j * a.ld;
    bool has_next = j + 1 < LEAF_COLUMNS && j + 1 < a.columns;
    UNROLLED (t, LEAF_COLUMNS - 1)
        if (0 < t && t < j) column[t] = own->u[t];
    if (__builtin_expect(is_ordinary(best, column), true)) {
        own->pivot = column[best.row];
        own->reciprocal = reciprocal_of(own->pivot);
    } else {
        best.row = divide_by_unsafe_pivot(column, (range){j, a.rows});
        if (column[best.row] == 0 && !own->failed) own->failed = own->rows_above + j + 1;
        own->pivot = 1;
        own->reciprocal = 1;
    }
    if (has_next) find_next_u(own, j, best.row);
    exchange(a, j, best.row);
    set_index(own->pivots, j, own->rows_above + best.row + 1);
}

candidate PER_ISA(sweep_leaf)(const leaf *own, int j, range rows) {
    assert(rows.begin == 0 || rows.begin >= j);
    return j < own->a.columns ? sweep(j, true, own, rows) : sweep(j, false, own, rows);
}

void PER_ISA(take_pivot)(leaf *own, int j, candidate best) { take_pivot(own, j, best); }

/* Each sweep has code of its own, and hands the next its scalars in registers. */
NOT_INLINE void factor_by_sweeps(leaf *given) {
    leaf own = *given; /* No store can alias this copy. */
    range rows = {0, own.a.rows};
    UNROLLED (j, LEAF_COLUMNS) {
        if (j > 0 && j >= own.a.columns) break;
        take_pivot(&own, j, sweep(j, true, &own, rows));
    }
    if (own.a.rows > own.a.columns) sweep((int)own.a.columns, false, &own, rows);
    given->failed = own.failed;
}

/* The same in a fraction of the code, for processors too old to have a fused multiply-add. */
INLINE void factor_compactly(leaf *own) {
    range rows = {0, own->a.rows};
    for (int j = 0; j < own->a.columns; j++)
        PER_ISA(take_pivot)(own, j, PER_ISA(sweep_leaf)(own, j, rows));
    PER_ISA(sweep_leaf)(own, (int)own->a.columns, rows);
}

/* A short leaf stays in registers, where a step takes two thirds of the time. */
enum { SHORT_ROWS = MOST_VECS * VEC };

NOT_INLINE bool factor_short(const leaf *own) {
    form f = {MOST_VECS, SHORT_ROWS, LEAF_COLUMNS, .fuses = true};
    return factor_in_vectors(f, own->a, own->pivots, own->rows_above, NULL);
}

void PER_ISA(factor_leaf)(leaf *own) {
    assert(0 < own->a.columns && own->a.columns <= min(own->a.rows, LEAF_COLUMNS));
    if (VEC_QUADS > 1 && own->a.rows <= SHORT_ROWS && factor_short(own)) return;
    if (FUSES)
        factor_by_sweeps(own);
    else
        factor_compactly(own);
}
