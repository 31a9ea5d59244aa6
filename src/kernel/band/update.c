/* The register block of the bands. Unlike level 3's, it starts from C and takes its terms straight
 * into that. With so few terms, scaling and adding the sums would be a good part of the time. */
#include "kernel/band/update.h"
#include "simd/addresses.h"

enum {
    /* Three or six vectors against four columns keep 12 of 16 registers summing, or 24 of 32. A
     * strip is whole groups of rows, so that no group's square on the diagonal lies in two. */
    FITTING_ROWS = VEC_REGISTERS * 3 / 16 * VEC,
    STRIP_GRAIN = (PANEL_GROUP + VEC - 1) / VEC * VEC,
    STRIP_ROWS =
        FITTING_ROWS < STRIP_GRAIN + 1 ? STRIP_GRAIN : FITTING_ROWS / STRIP_GRAIN * STRIP_GRAIN,
    MOST_VECS = STRIP_ROWS / VEC,
    /* A diagonal cuts this many vectors at one end of a block. */
    EDGE_VECS = STRIP_GRAIN / VEC,
};

/* Blocks side by side, from row i. Column q of each has the rows from i + head + q*head_slope up to
 * tail + q*tail_slope rows after the start of its last vector. */
typedef struct {
    int64_t i;
    range columns;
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

INLINE void subtract_terms(int vecs, const window_update *u, const scalar *a, const scalar *b,
                           vec rest[PANEL_GROUP][MOST_VECS]) {
    /* Each term prefetches from one column, since a burst would stall the loads. */
    band_forecast *ahead = u->ahead;
    const scalar *wanted = ahead->length > 0 ? ahead->first : a;
    int64_t to_next = ahead->length > 0 ? ahead->step : 0;
    ahead->first = wanted + PARTS * CACHE_LINE;
    ahead->length -= PARTS * CACHE_LINE;
    int64_t left = u->depth;
    do {
        UNROLLED (line, PARTS) __builtin_prefetch(wanted + line * CACHE_LINE, 0, 2);
        wanted += to_next;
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

/* The block from column j. */
INLINE void update_block(int vecs, const window_update *u, const block_place *at, int64_t j,
                         mask held[PANEL_GROUP][MOST_VECS]) {
    int64_t existing = at->columns.end - j;
    scalar *first = u->c + at->i + j * u->ldc;
    vec rest[PANEL_GROUP][MOST_VECS];
    const scalar *from = first;
    UNROLLED (q, PANEL_GROUP) {
        bool exists = q == 0 || __builtin_expect(q < existing, true);
        UNROLLED (v, vecs) {
            if (!exists)
                rest[q][v] = v_zero();
            else if (is_cut(vecs, v))
                rest[q][v] = v_load_masked(from + v * VEC, held[q][v]);
            else
                rest[q][v] = v_load(from + v * VEC);
        }
        from = in_register(from + u->ldc);
    }
    subtract_terms(vecs, u, u->a + at->i, u->b + j, rest);
    scalar *to = first;
    UNROLLED (q, PANEL_GROUP) {
        if (q > 0 && __builtin_expect(q >= existing, false)) break;
        UNROLLED (v, vecs) {
            if (is_cut(vecs, v))
                v_store_ragged(to + v * VEC, rest[q][v], held[q][v]);
            else
                v_store(to + v * VEC, rest[q][v]);
        }
        to = (scalar *)in_register(to + u->ldc);
    }
}

INLINE void update_blocks(int vecs, const window_update *u, const block_place *at) {
    mask held[PANEL_GROUP][MOST_VECS];
    UNROLLED (q, PANEL_GROUP)
        UNROLLED (v, vecs)
            if (is_cut(vecs, v)) held[q][v] = lanes_held(vecs, at, v, q);
    for (int64_t j = at->columns.begin; j < at->columns.end; j += PANEL_GROUP) {
        update_block(vecs, u, at, j, held);
    }
}

/* Some columns of a strip, which lie beside the diagonal, or are one group that crosses it. */
INLINE void update_run(const window_update *u, range strip, range columns, bool crosses) {
    block_place at = {.columns = columns,
                      .head_slope = crosses && u->part == LOWER_HALF,
                      .tail_slope = crosses && u->part == UPPER_HALF};
    int64_t begin = at.head_slope ? columns.begin : strip.begin;
    int64_t end = at.tail_slope ? min(columns.end, strip.end) : strip.end;
    at.i = start_of_vector(begin);
    int64_t last = start_of_vector(end - 1);
    at.head = begin - at.i;
    at.tail = (at.tail_slope ? columns.begin + 1 : end) - last;
    WITH_CONSTANT((last - at.i) / VEC + 1, MOST_VECS, update_blocks, u, &at);
}

INLINE void update_strip(const window_update *u, range strip, range all) {
    range beside = all;
    if (u->part == LOWER_HALF) {
        all.end = min(all.end, strip.end);
        beside.end = min(all.end, strip.begin);
    } else if (u->part == UPPER_HALF) {
        all.begin = max(all.begin, strip.begin);
        beside.begin = max(all.begin, round_up(strip.end, PANEL_GROUP));
    }
    for (int64_t j = all.begin; j < all.end;) {
        bool crosses = j < beside.begin || j >= beside.end;
        range run = run_at(j, crosses ? PANEL_GROUP : beside.end - j, all.end);
        update_run(u, strip, run, crosses);
        j = run.end;
    }
}

/* The rows that some columns hold. */
INLINE range rows_of(const window_update *u, range columns) {
    return (range){u->part == LOWER_HALF ? columns.begin : u->rows.begin,
                   u->part == UPPER_HALF ? columns.end : u->rows.end};
}

/* A strip of A stays in the L1 cache while it meets all of these columns. */
INLINE void update_columns(const window_update *u, range columns) {
    range rows = rows_of(u, columns);
    for (int64_t i = rows.begin; i < rows.end;) {
        /* Two middling strips at the end beat a whole one and a sliver. */
        int64_t left = rows.end - start_of_vector(i);
        int64_t height =
            left <= STRIP_ROWS ? left : min(round_up(left / 2, STRIP_GRAIN), STRIP_ROWS);
        range strip = {i, start_of_vector(i) + height};
        update_strip(u, strip, columns);
        i = strip.end;
    }
}

/* A far window goes in squares of columns, each of which prefetches the next. */
void PER_ISA(update_window)(const window_update *given) {
    window_update u = *given; /* No store can alias this copy. */
    assert(u.depth > 0);
    band_forecast ahead = given->ahead ? *given->ahead : (band_forecast){0};
    u.ahead = &ahead;
    int64_t width = ahead.far ? round_up(u.depth, PANEL_GROUP) : length_of(u.columns);
    for (int64_t j = u.columns.begin; j < u.columns.end; j += width) {
        if (ahead.far) {
            range rows = rows_of(&u, (range){j + width, j + 2 * width});
            int64_t top = u.part == WHOLE_WINDOW ? 0 : rows.begin;
            ahead.first = u.c + top + (j + width) * u.ldc;
            ahead.step = u.ldc;
            ahead.length = rows.end - top + CACHE_LINE;
        }
        update_columns(&u, run_at(j, width, u.columns.end));
    }
    if (given->ahead) *given->ahead = ahead;
}
