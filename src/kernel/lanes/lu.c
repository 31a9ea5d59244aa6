/* getrf on bundles, in the order of lapack/lu/bits.h.
 *
 * Each lane has its own pivot row, so a step has a mask for each row, of the lanes that chose it.
 * The exchange is then a blend, which rides on the update's own load and store. */
#include "kernel/lanes/move.h"
#include "lapack/lu/bits.h"

typedef struct {
    bundle *a;
    int64_t m, k;
    mask is_pivot[LANE_ORDER]; /* for the rows below k */
} step;

/* |re| + |im|. A part that is capped keeps the sum finite, and is no safe divisor anyway. */
INLINE ivec pivot_sizes(bundle x) {
    if (!IS_COMPLEX) return largest_parts(x);
    real cap = ((vec)bits_of_power_of_two(SAFE_EXPONENT + 2))[0];
    return (ivec)(v_abs_up_to(x.part[RE], cap) + v_abs_up_to(x.part[IM], cap));
}

/* Returns the pivots' rows, counting from 1. */
INLINE ivec choose_pivots(step *s) {
    const bundle *column = s->a + s->k * s->m;
    ivec largest = pivot_sizes(column[s->k]);
    ivec rows = i_splat((lane_integer)s->k + 1);
    ivec row = rows;
    for (int64_t i = s->k + 1; i < s->m; i++) {
        ivec sizes = pivot_sizes(column[i]);
        row += 1;
        rows = i_if_greater(sizes, largest, row, rows);
        largest = i_max(sizes, largest);
    }
    for (int64_t i = s->m - 1; i > s->k; i--) {
        s->is_pivot[i] = v_mask_of(rows == row);
        row -= 1;
    }
    return rows;
}

/* Puts the pivot rows' elements of some columns in row k, and gives what they replace. */
INLINE void raise_pivot_rows(int count, const step *s, bundle *columns, bundle *raised,
                             bundle *displaced) {
    int64_t m = s->m;
    UNROLLED (j, count) raised[j] = displaced[j] = columns[s->k + j * m];
    for (int64_t i = s->k + 1; i < m; i++)
        UNROLLED (j, count) raised[j] = chosen(s->is_pivot[i], columns[i + j * m], raised[j]);
    UNROLLED (j, count) columns[s->k + j * m] = raised[j];
}

INLINE void exchange(int count, int64_t first, const step *s) {
    int64_t m = s->m;
    bundle *columns = s->a + first * m;
    bundle raised[ABREAST];
    bundle displaced[ABREAST];
    UNROLLED (j, count) raised[j] = displaced[j] = columns[s->k + j * m];
    for (int64_t i = s->k + 1; i < m; i++) {
        mask is_pivot = s->is_pivot[i];
        UNROLLED (j, count) {
            bundle x = columns[i + j * m];
            raised[j] = chosen(is_pivot, x, raised[j]);
            columns[i + j * m] = chosen(is_pivot, displaced[j], x);
        }
    }
    UNROLLED (j, count) columns[s->k + j * m] = raised[j];
}

INLINE void exchange_and_update(int count, int64_t first, bool fuses, const step *s) {
    int64_t m = s->m;
    bundle *columns = s->a + first * m;
    const bundle *multipliers = s->a + s->k * m;
    bundle u[ABREAST];
    bundle displaced[ABREAST];
    raise_pivot_rows(count, s, columns, u, displaced);
    for (int64_t i = s->k + 1; i < m; i++) {
        bundle l = multipliers[i];
        mask is_pivot = s->is_pivot[i];
        UNROLLED (j, count) {
            bundle x = chosen(is_pivot, displaced[j], columns[i + j * m]);
            columns[i + j * m] = fuses ? minus_product(x, l, u[j]) : minus(x, times(l, u[j]));
        }
    }
}

INLINE scalar scalar_in_lane(bundle x, int lane) {
    return scalar_of(x.part[RE][lane], x.part[IM][lane]);
}

INLINE void put_in_lane(bundle *x, int lane, scalar value) {
    x->part[IM][lane] = __imag__ value;
    x->part[RE][lane] = __real__ value;
}

/* Without pivoting there is no single call to leave a member to. So the lanes whose pivot is 0 or
 * unsafe are dealt with here, one by one. Returns the pivots, with 1 in those lanes. */
NOT_INLINE bundle divide_unsafe_lanes(bundle *column, int64_t k, int64_t m, int32_t *info) {
    bundle pivots = column[k];
    for (int lane = 0; lane < LANES; lane++) {
        scalar pivot = scalar_in_lane(pivots, lane);
        if (has_safe_reciprocal(pivot)) continue;
        put_in_lane(&pivots, lane, 1);
        if (pivot == 0 && info[lane] == 0) info[lane] = (int32_t)k + 1;
        for (int64_t i = k + 1; i < m && pivot != 0; i++)
            put_in_lane(column + i, lane, quotient(scalar_in_lane(column[i], lane), pivot));
    }
    return pivots;
}

INLINE void make_multipliers(bundle *below, int64_t count, bundle pivots) {
    bundle reciprocals = reciprocals_of(pivots);
    for (int64_t i = 0; i < count; i++) {
        bundle x = below[i];
        ivec repeats = (x.part[RE] == pivots.part[RE]) & (x.part[IM] == pivots.part[IM]);
        below[i] = where(repeats, all_equal_to(1), times(x, reciprocals));
    }
}

INLINE bool getrf(group *g, shape size) {
    int64_t m = size.m;
    int64_t n = size.n;
    int64_t steps = min(m, n);
    bool has_pivots = size.is_fixed || g->problem->pivots;
    bundle a[LANE_ORDER * LANE_ORDER];
    ivec pivot_rows[LANE_ORDER];
    member_block whole = block_of_a(g, size, WHOLE);
    gather_block(whole, a);

    step s;
    s.a = a;
    s.m = m;
    if (!has_pivots) memset(s.is_pivot, 0, sizeof s.is_pivot);
    for (int64_t k = 0; k < steps; k++) {
        prefetch_share(&g->next);
        s.k = k;
        if (has_pivots) {
            pivot_rows[k] = choose_pivots(&s);
            FOR_COLUMNS_ABREAST(0, k + 1, exchange, &s);
        }
        bundle *column = a + k * m;
        bundle pivots = column[k];
        if (!are_safe(largest_parts(pivots))) {
            if (has_pivots) return false;
            pivots = divide_unsafe_lanes(column, k, m, g->info);
        }
        if (k + 1 == m) break;
        make_multipliers(column + k + 1, m - k - 1, pivots);
        if (max(m, n) > LU_TINY_ORDER)
            FOR_COLUMNS_ABREAST(k + 1, n, exchange_and_update, true, &s);
        else
            FOR_COLUMNS_ABREAST(k + 1, n, exchange_and_update, false, &s);
    }

    scatter_block(a, whole);
    for (int64_t k = 0; k < steps && has_pivots; k++)
        UNROLLED (lane, LANES)
            ((int32_t *)g->pivots.of_lane[lane])[k] = (int32_t)pivot_rows[k][lane];
    return true;
}
GROUP_ROUTINE(getrf)
