/* A panel of Cholesky that takes all its terms at once, from a copy of the columns before it. No
 * window is then loaded and stored for each panel, and no vector crosses a line of the cache.
 *
 * Each line of rows has its terms side by side, from the first that the band gives it. So the
 * terms of a strip are a staircase, and a register block takes in its vectors one by one:
 *
 *             terms                panel
 *     | x x x x x x x x x x |     | c c c c |     a line of rows
 *           | x x x x x x x |     | c c c c |
 *                 | x x x x |     | c c c c |
 */
#include "kernel/band/history.h"

/* Three or six vectors against four columns keep 12 of 16 registers summing, or 24 of 32. */
enum { MOST_VECS = VEC_REGISTERS * 3 / 16 };

/* Where row i has its first term, that of column first_term_in_history(i). */
INLINE scalar *place_of_row(const band_panel *panel, int64_t width, int64_t i) {
    uint32_t slot = (uint32_t)(i / LINE) % (uint32_t)lines_in_history(width);
    return panel->history + slot * width * LINE + i % LINE;
}

/* Vector v has its term t at terms[v] + t*LINE, from first[v] up to the panel. Terms count from
 * the panel's first column, so they are negative. */
typedef struct {
    int vecs;
    const scalar *terms[MOST_VECS];
    int64_t first[MOST_VECS + 1];
} staircase;

/* Memory that is wanted next. Each term prefetches a little of it. */
typedef struct {
    const char *next;
    int64_t bytes_per_term;
} pace;

INLINE void take_terms(int vecs, const staircase *s, const scalar *b, pace *ahead,
                       vec rest[MOST_VECS][PANEL_GROUP]) {
    int64_t end = s->first[vecs] * LINE;
    for (int64_t offset = s->first[vecs - 1] * LINE; offset < end; offset += LINE) {
        __builtin_prefetch(ahead->next, 0, 2);
        ahead->next += ahead->bytes_per_term;
        vec rows[MOST_VECS];
        UNROLLED (v, vecs) rows[v] = v_in_register(v_load(s->terms[v] + offset));
        UNROLLED (part, PARTS) {
            UNROLLED (v, vecs)
                if (part) rows[v] = times_i(rows[v], true);
            UNROLLED (q, PANEL_GROUP) {
                vec term = v_splat(((const real *)(b + offset + q))[part]);
                UNROLLED (v, vecs) rest[v][q] = v_fnma(rows[v], term, rest[v][q]);
            }
        }
    }
}

INLINE void update_block(const staircase *s, const scalar *b, scalar *c, int64_t ldc, pace *ahead) {
    vec rest[MOST_VECS][PANEL_GROUP] = {0};
    UNROLLED (v, MOST_VECS) {
        if (v >= s->vecs) break;
        UNROLLED (q, PANEL_GROUP) rest[v][q] = v_load(c + v * VEC + q * ldc);
        take_terms(v + 1, s, b, ahead, rest);
    }
    UNROLLED (v, MOST_VECS) {
        if (v >= s->vecs) break;
        UNROLLED (q, PANEL_GROUP) v_store(c + v * VEC + q * ldc, rest[v][q]);
    }
}

/* The next panel's columns, spread over about as many terms as this one takes. */
INLINE pace pace_for(const band_forecast *ahead, const band_panel *panel, int64_t width) {
    bool is_dense = ahead->length > 0 && ahead->step < 2 * ahead->length;
    if (!is_dense) return (pace){(const char *)panel->values, 0};
    uint32_t terms_per_group = width * (width + MOST_VECS * VEC) / (2 * MOST_VECS * VEC);
    uint32_t bytes_per_group = PANEL_GROUP * ahead->step * SCALAR_BYTES;
    return (pace){(const char *)ahead->first, bytes_per_group / terms_per_group + 1};
}

void PER_ISA(take_history)(const band_panel *given, int64_t width, const band_forecast *forecast) {
    const band_panel panel = *given; /* No store can alias this copy. */
    pace ahead = pace_for(forecast, &panel, width);
    int64_t end = round_up(min(width, panel.rows), LINE);

    /* Where the vectors of rows have their term 0, were the history to reach so far. */
    const scalar *rows[(HISTORY_HALF_WIDTH + LINE) / VEC] = {0};
    for (int64_t i = 0; i < end; i += VEC)
        rows[i / VEC] =
            place_of_row(&panel, width, panel.first + i) - first_term_in_history(i, width) * LINE;

    for (int64_t top = 0; top < end; top += MOST_VECS * VEC) {
        int64_t bottom = min(top + MOST_VECS * VEC, end);
        for (int64_t k = 0; k < min(panel.width, bottom); k += PANEL_GROUP) {
            int64_t i = max(top, start_of_vector(k));
            staircase s;
            s.vecs = (int)((bottom - i) / VEC);
            for (int v = 0; v < s.vecs; v++) {
                s.terms[v] = rows[i / VEC + v];
                s.first[v] = max(first_term_in_history(i + v * VEC, width), -panel.first);
            }
            s.first[s.vecs] = 0;
            update_block(&s, rows[k / VEC] + k % VEC, panel.values + i + k * panel.ld, panel.ld,
                         &ahead);
        }
    }
}

void PER_ISA(extend_history)(const band_panel *given, int64_t width) {
    const band_panel panel = *given;
    for (int64_t i = panel.width; i < panel.rows; i += LINE) {
        int64_t first = first_term_in_history(i, width);
        scalar *line = place_of_row(&panel, width, panel.first + i);
        for (int64_t k = max(first, 0); k < panel.width; k++)
            UNROLLED (v, LINE_VECS)
                v_store(line + (k - first) * LINE + v * VEC,
                        v_load(panel.values + i + v * VEC + k * panel.ld));
    }
}
