/* The register block of the bands. Unlike level 3's, it starts from C and takes its terms straight
 * into that. With so few terms, scaling and adding the sums would be a good part of the time. */
#include "kernel/band/update.h"

enum {
    /* Three or six vectors against four columns keep 12 of 16 registers summing, or 24 of 32. */
    MOST_VECS = VEC_REGISTERS * 3 / 16,
    /* A diagonal cuts this many vectors at one end of a block. */
    EDGE_VECS = (PANEL_GROUP + VEC - 1) / VEC,
    /* The rows of A that meet every column of B in turn stay in the L1 cache. */
    CACHED_SCALARS = SMALLEST_L1_BYTES * 3 / 4 / SCALAR_BYTES,
};

/* The block whose first element is (i, j). Its column q has the rows from i + head + q*head_slope
 * up to tail + q*tail_slope rows after the start of its last vector. */
typedef struct {
    int64_t i, j, columns;
    int64_t head, tail, head_slope, tail_slope;
} block_place;

INLINE bool is_cut(int vecs, int v) { return v < EDGE_VECS || v >= vecs - EDGE_VECS; }

INLINE mask lanes_held(int vecs, const block_place *at, int v, int q) {
    mask head = v_lanes_from((at->head + q * at->head_slope - min(v, EDGE_VECS) * VEC) * PARTS);
    int64_t from_last = min(vecs - 1 - v, EDGE_VECS) * VEC;
    mask tail = v_lanes_before((at->tail + q * at->tail_slope + from_last) * PARTS);
    if (v >= EDGE_VECS) return tail;
    return v >= vecs - EDGE_VECS ? head & tail : head;
}

INLINE void subtract_terms(int vecs, const window_update *u, const block_place *at,
                           vec rest[PANEL_GROUP][MOST_VECS]) {
    const scalar *a = u->a + at->i;
    const scalar *b = u->b + at->j;
    int64_t left = u->depth;
    do {
        vec rows[MOST_VECS];
        UNROLLED (v, vecs) rows[v] = v_in_register(v_load(a + v * VEC));
        UNROLLED (part, PARTS) {
            UNROLLED (v, vecs)
                if (part) rows[v] = times_i(rows[v], u->b_conjugated);
            UNROLLED (q, PANEL_GROUP) {
                vec term = v_splat(((const real *)(b + q))[part]);
                UNROLLED (v, vecs) rest[q][v] = v_fnma(rows[v], term, rest[q][v]);
            }
        }
        a += u->lda;
        b += u->ldb;
    } while (--left > 0);
}

INLINE void update_block(int vecs, const window_update *u, const block_place *at) {
    scalar *first = u->c + at->i + at->j * u->ldc;
    int64_t ldc = u->ldc;
    vec rest[PANEL_GROUP][MOST_VECS];
    UNROLLED (q, PANEL_GROUP) {
        const scalar *column = first + q * ldc;
        bool exists = q == 0 || __builtin_expect(q < at->columns, true);
        UNROLLED (v, vecs) {
            if (!exists)
                rest[q][v] = v_zero();
            else if (is_cut(vecs, v))
                rest[q][v] = v_load_masked(column + v * VEC, lanes_held(vecs, at, v, q));
            else
                rest[q][v] = v_load(column + v * VEC);
        }
    }
    subtract_terms(vecs, u, at, rest);
    UNROLLED (q, PANEL_GROUP) {
        if (q > 0 && __builtin_expect(q >= at->columns, false)) break;
        scalar *column = first + q * ldc;
        UNROLLED (v, vecs) {
            if (is_cut(vecs, v))
                v_store_ragged(column + v * VEC, rest[q][v], lanes_held(vecs, at, v, q));
            else
                v_store(column + v * VEC, rest[q][v]);
        }
    }
}

/* The same rows of the next group of columns. */
INLINE void prefetch_beside(const window_update *u, const block_place *at, int64_t rows) {
    const scalar *next = u->c + at->i + (at->j + PANEL_GROUP) * u->ldc;
    for (int64_t i = 0; i <= rows; i += CACHE_LINE)
        UNROLLED (q, PANEL_GROUP) __builtin_prefetch(next + i + q * u->ldc, 0, 2);
}

/* The group of columns from j, in those of its rows that lie in `chunk`. */
INLINE void update_group(const window_update *u, int64_t j, range chunk) {
    block_place at = {.j = j,
                      .columns = u->columns.end - j,
                      .head_slope = u->part == LOWER_HALF,
                      .tail_slope = u->part == UPPER_HALF};
    range first_column = {u->part == LOWER_HALF ? j : u->rows.begin,
                          u->part == UPPER_HALF ? j + 1 : u->rows.end};
    int64_t end = min(first_column.end + at.tail_slope * (PANEL_GROUP - 1), chunk.end);
    at.i = max(start_of_vector(first_column.begin), chunk.begin);
    while (at.i < end) {
        /* Two middling blocks at the end beat a whole one and a sliver. */
        int64_t left = (int64_t)((uint64_t)(end - at.i + VEC - 1) / VEC);
        int64_t vecs = left <= MOST_VECS ? left : min((left + 1) >> 1, MOST_VECS);
        at.head = max(first_column.begin - at.i, -PANEL_GROUP);
        at.tail = min(first_column.end - (at.i + (vecs - 1) * VEC), VEC);
        if (u->ahead) {
            if (u->ahead->window) prefetch_beside(u, &at, vecs * VEC);
            prefetch_columns(u->ahead, 1);
        }
        WITH_CONSTANT(vecs, MOST_VECS, update_block, u, &at);
        at.i += vecs * VEC;
    }
}

void PER_ISA(update_window)(const window_update *given) {
    const window_update u = *given; /* No store can alias this copy. */
    assert(u.depth > 0 && u.depth <= WIDEST_BAND_PANEL);
    enum { BLOCK_ROWS = MOST_VECS * VEC };
    int64_t height = u.rows.end;
    if (height * u.depth > CACHED_SCALARS)
        height = max(CACHED_SCALARS / BLOCK_ROWS / u.depth, 1) * BLOCK_ROWS;
    for (int64_t i = 0; i < u.rows.end; i += height) {
        range chunk = run_at(i, height, u.rows.end);
        for (int64_t j = u.columns.begin; j < u.columns.end; j += PANEL_GROUP)
            update_group(&u, j, chunk);
    }
}
