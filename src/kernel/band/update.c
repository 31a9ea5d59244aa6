/* The register block of the bands. Unlike level 3's, it starts from C and takes its terms straight
 * into that. With so few terms, scaling and adding the sums would be a good part of the time. */
#include "kernel/band/update.h"
#include "kernel/band/copy.h"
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

/* An update under way. Term t of a block prefetches from offsets[t] after a place that is wanted
 * soon. A burst of prefetches would stall the loads. */
typedef struct {
    window_update u;
    int64_t first_column; /* that of u.b */
    band_forecast ahead;
    const int64_t *offsets;
} progress;

/* A far window goes by runs of this many columns, each of which prefetches the next. */
enum { FAR_COLUMNS = 32 };

/* The place that the block at `first` prefetches from. */
INLINE const scalar *next_wanted(progress *p, const scalar *first) {
    if (p->ahead.far) return first + FAR_COLUMNS * p->u.ldc;
    if (p->ahead.length > 0) {
        p->ahead.first += PARTS * CACHE_LINE;
        p->ahead.length -= PARTS * CACHE_LINE;
    }
    return p->ahead.first - PARTS * CACHE_LINE;
}

INLINE void subtract_terms(int vecs, const progress *p, const scalar *a, const scalar *b,
                           const scalar *wanted, vec rest[PANEL_GROUP][MOST_VECS]) {
    const window_update *u = &p->u;
    const int64_t *offset = p->offsets;
    do {
        UNROLLED (line, PARTS) __builtin_prefetch(wanted + *offset + line * CACHE_LINE, 0, 2);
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
    } while (++offset < p->offsets + u->depth);
}

/* The block from column j. */
INLINE void update_block(int vecs, progress *p, const block_place *at, int64_t j,
                         mask held[PANEL_GROUP][MOST_VECS]) {
    const window_update *u = &p->u;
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
    subtract_terms(vecs, p, u->a + at->i, u->b + (j - p->first_column), next_wanted(p, first),
                   rest);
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

INLINE void update_blocks(int vecs, progress *p, const block_place *at) {
    mask held[PANEL_GROUP][MOST_VECS];
    UNROLLED (q, PANEL_GROUP)
        UNROLLED (v, vecs)
            if (is_cut(vecs, v)) held[q][v] = lanes_held(vecs, at, v, q);
    for (int64_t j = at->columns.begin; j < at->columns.end; j += PANEL_GROUP)
        update_block(vecs, p, at, j, held);
}

/* Some columns of a strip, which lie beside the diagonal, or are one group that crosses it. */
INLINE void update_run(progress *p, range strip, range columns, bool crosses) {
    const window_update *u = &p->u;
    block_place at = {.columns = columns,
                      .head_slope = crosses && u->part == LOWER_HALF,
                      .tail_slope = crosses && u->part == UPPER_HALF};
    int64_t begin = at.head_slope ? columns.begin : strip.begin;
    int64_t end = at.tail_slope ? min(columns.end, strip.end) : strip.end;
    at.i = start_of_vector(begin);
    int64_t last = start_of_vector(end - 1);
    at.head = begin - at.i;
    at.tail = (at.tail_slope ? columns.begin + 1 : end) - last;
    WITH_CONSTANT((last - at.i) / VEC + 1, MOST_VECS, update_blocks, p, &at);
}

INLINE void update_strip(progress *p, range strip, range all) {
    const window_update *u = &p->u;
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
        update_run(p, strip, run, crosses);
        j = run.end;
    }
}

/* A strip of A stays in the L1 cache while it meets all of these columns. */
INLINE void update_columns(progress *p, range columns) {
    range rows = {p->u.part == LOWER_HALF ? columns.begin : p->u.rows.begin,
                  p->u.part == UPPER_HALF ? columns.end : p->u.rows.end};
    for (int64_t i = rows.begin; i < rows.end;) {
        /* Two middling strips at the end beat a whole one and a sliver. */
        int64_t left = rows.end - start_of_vector(i);
        int64_t height =
            left <= STRIP_ROWS ? left : min(round_up(left / 2, STRIP_GRAIN), STRIP_ROWS);
        range strip = {i, start_of_vector(i) + height};
        update_strip(p, strip, columns);
        i = strip.end;
    }
}

/* They cover a block of a far window, or else one place in each of the forecast's columns. */
INLINE void find_offsets(const progress *p, int64_t *offsets) {
    for (int64_t t = 0; t < p->u.depth && !p->ahead.far; t++) offsets[t] = t * p->ahead.step;
    for (int64_t t = 0; t < p->u.depth && p->ahead.far; t++) {
        int64_t row = min(t / PANEL_GROUP * PARTS * CACHE_LINE, STRIP_ROWS);
        offsets[t] = row + t % PANEL_GROUP * p->u.ldc;
    }
}

/* B's terms are put side by side for a far window, where each would lie on a page of its own. */
void PER_ISA(update_window)(const window_update *given) {
    assert(given->depth > 0 && given->depth <= WIDEST_BAND_PANEL);
    static const int64_t no_offsets[WIDEST_BAND_PANEL] = {0};
    int64_t offsets[WIDEST_BAND_PANEL];
    progress p; /* No store can alias this copy. */
    p.u = *given;
    p.ahead = given->ahead ? *given->ahead : (band_forecast){0};
    p.offsets = given->ahead ? offsets : no_offsets;
    if (given->ahead) find_offsets(&p, offsets);
    if (!p.ahead.first) p.ahead.first = p.u.a + PARTS * CACHE_LINE;

    _Alignas(CACHE_LINE_BYTES) scalar packed[WIDEST_BAND_PANEL * FAR_COLUMNS];
    range all = p.u.columns;
    int64_t width = p.ahead.far ? FAR_COLUMNS : length_of(all);
    for (int64_t j = all.begin; j < all.end; j += width) {
        range columns = run_at(j, width, all.end);
        if (p.ahead.far) {
            for (int64_t t = 0; t < p.u.depth; t++)
                copy_run(packed + t * FAR_COLUMNS, given->b + j + t * given->ldb,
                         round_up(length_of(columns), PANEL_GROUP));
            p.u.b = packed;
            p.u.ldb = FAR_COLUMNS;
        } else {
            p.u.b = given->b + j;
        }
        p.first_column = j;
        update_columns(&p, columns);
    }
    if (given->ahead) *given->ahead = p.ahead;
}
