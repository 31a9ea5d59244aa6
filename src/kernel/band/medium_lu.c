/* LU of a band whose multipliers fill a few lines. They stay in registers while a step goes along
 * the pivot row, as in narrow_lu.c. A row is exchanged within each column's vectors, because a
 * vector could not be loaded soon after a store to one of its elements. */
#include "kernel/band/pivots.h"

enum { MOST_LINES = MEDIUM_MULTIPLIERS / LINE, MOST_VECS = MOST_LINES * LINE_VECS };

/* Columns are prefetched this far before they enter the window. */
enum { COLUMNS_AHEAD = 16 };

/* The elements under a pivot. Only those of the last line may be missing. */
typedef struct {
    int64_t count;
    mask last[LINE_VECS];
} column_shape;

INLINE vec load_under(int vecs, const column_shape *s, const scalar *top, int v) {
    const scalar *place = top + 1 + v * VEC;
    return v < vecs - LINE_VECS ? v_load(place) : v_load_masked(place, s->last[v % LINE_VECS]);
}

INLINE void store_under(int vecs, const column_shape *s, scalar *top, int v, vec value) {
    if (v < vecs - LINE_VECS)
        v_store(top + 1 + v * VEC, value);
    else
        v_store_ragged(top + 1 + v * VEC, value, s->last[v % LINE_VECS]);
}

/* How far below the diagonal the pivot lies. */
INLINE int64_t find_pivot(int vecs, const column_shape *s, const scalar *diagonal,
                          const vec *under) {
    ivec largest = sizes_of(under[0]);
    UNROLLED (v, vecs - 1) largest = i_max(largest, sizes_of(under[v + 1]));
    if (is_at_least_all(*diagonal, largest)) return 0;
    largest = largest_in_every_lane(largest);
    if (isnan(((vec)largest)[0])) return find_pivot_singly(diagonal, s->count);
    uint64_t lanes = 0;
    UNROLLED (v, vecs) lanes |= (uint64_t)i_at_least_bits(sizes_of(under[v]), largest) << v * LANES;
    return __builtin_ctzll(lanes) / PARTS + 1;
}
_Static_assert(MOST_VECS *LANES <= 64, "each lane must have a bit of one integer");

typedef struct {
    int64_t place;
    mask pivot_row[MOST_VECS];
    vec multipliers[MOST_VECS];
} step;

/* The step on one column, which starts at the row of the diagonal. */
INLINE void apply_step(int vecs, bool exchanges, const column_shape *s, const step *by,
                       scalar *top) {
    scalar u = top[exchanges ? by->place : 0];
    vec displaced = v_load_repeated(top, 1);
    vec rest[MOST_VECS];
    UNROLLED (v, vecs) rest[v] = load_under(vecs, s, top, v);
    if (exchanges) *top = u;
    UNROLLED (v, vecs) {
        if (exchanges) rest[v] = v_select(by->pivot_row[v], displaced, rest[v]);
        store_under(vecs, s, top, v, v_minus_term(rest[v], by->multipliers[v], u));
    }
}

/* `by` has the elements under the diagonal, and gets the multipliers. */
INLINE void take_step(int vecs, bool exchanges, const column_shape *s, step *by,
                      band_elimination *lu, int64_t j, scalar *x) {
    const int64_t to_next = lu->a.step;
    scalar *diagonal = band_element(&lu->a, j, j);
    int64_t count = min(lu->a.above + lu->longest_exchange, lu->a.columns - 1 - j);
    scalar pivot = diagonal[exchanges ? by->place : 0];
    UNROLLED (v, vecs) {
        if (!exchanges) break;
        uint64_t lanes = (uint64_t)BY_DOMAIN(1, 3) << (by->place - 1) * PARTS;
        by->pivot_row[v] = v_mask((uint32_t)(lanes >> v * LANES));
        by->multipliers[v] =
            v_select(by->pivot_row[v], v_load_repeated(diagonal, 1), by->multipliers[v]);
    }
    if (__builtin_expect(has_safe_reciprocal(pivot), true)) {
        scalar reciprocal = reciprocal_of(pivot);
        if (exchanges) *diagonal = pivot;
        UNROLLED (v, vecs) {
            by->multipliers[v] = v_times(by->multipliers[v], reciprocal);
            store_under(vecs, s, diagonal, v, by->multipliers[v]);
        }
    } else {
        SWAP(diagonal[0], diagonal[by->place]);
        scale_singly(lu, j, diagonal, s->count);
        UNROLLED (v, vecs) by->multipliers[v] = load_under(vecs, s, diagonal, v);
    }
    /* The side is taken as one more column. */
    for (int64_t c = 1; c <= count + (x != NULL); c++)
        apply_step(vecs, exchanges, s, by, c <= count ? diagonal + c * to_next : x + j);
}

INLINE void eliminate(int lines, band_elimination *lu, range steps, scalar *x) {
    const int vecs = lines * LINE_VECS;
    const band a = lu->a; /* No store can alias this copy. */
    column_shape s = {.count = multipliers_in(&a, steps.begin)};
    UNROLLED (v, LINE_VECS) s.last[v] = scalars_before(s.count - (vecs - LINE_VECS + v) * VEC);
    int64_t clearing_end = s.count == a.below ? a.columns - room_above(&a) : 0;
    for (int64_t j = steps.begin; j < steps.end; j++) {
        scalar *diagonal = band_element(&a, j, j);
        if (j < clearing_end) {
            scalar *top = diagonal + room_above(&a) * a.step;
            UNROLLED (v, vecs) store_under(vecs, &s, top - 1, v, v_zero());
            const scalar *next = top + COLUMNS_AHEAD * (a.step + 1);
            for (int64_t i = 0; i <= room_above(&a) + a.below; i += CACHE_LINE)
                __builtin_prefetch(next + i, 0, 2);
        }
        step by;
        UNROLLED (v, vecs) by.multipliers[v] = load_under(vecs, &s, diagonal, v);
        by.place = find_pivot(vecs, &s, diagonal, by.multipliers);
        set_index(lu->pivots, j, j + by.place + 1);
        lu->longest_exchange = max(lu->longest_exchange, by.place);
        if (by.place == 0)
            take_step(vecs, false, &s, &by, lu, j, x);
        else
            take_step(vecs, true, &s, &by, lu, j, x);
    }
}

void PER_ISA(eliminate_in_vectors)(band_elimination *lu, range steps, scalar *x) {
    int64_t lines = divide_up(multipliers_in(&lu->a, steps.begin), LINE);
    assert(lines >= 1 && lines <= MOST_LINES);
    WITH_CONSTANT(lines, MOST_LINES, eliminate, lu, steps, x);
}
