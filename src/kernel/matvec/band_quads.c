/* Narrow bands in BLAS band storage. A column is too short to fill a vector, so a vector holds the
 * sums of consecutive rows, and each of its 16-byte quads loads its own few rows straight from
 * their columns. Every row is one chain. This is one quad of four rows, with six terms each:
 *
 *     not transposed: A's columns run down         transposed: A's columns run across
 *
 *     step    0 1 2 3 4 5 6 7 8                    term    0 1 2 3   4 5
 *     row 0   a a a a a a . . .                    row 0  [a a a a] [a a . .]
 *     row 1   . a a a a a a . .                    row 1  [a a a a] [a a . .]
 *     row 2   . . a a a a a a .                    row 2  [a a a a] [a a . .]
 *     row 3   . . . a a a a a a                    row 3  [a a a a] [a a . .]
 *
 *     A step loads one column, masked on the       Four loads are transposed within the quad. Each
 *     two ramps, and multiplies it by one x.       term is then a diagonal, times a shifted x.
 *
 * The dots are loaded and discarded, so the rows near A's corners go one element at a time. */
#include "kernel/matvec/band.h"

/* The vectors in flight, which are enough to hide the latency of a chain. */
enum { GROUP = VEC_BYTES == 64 || QUAD == 4 ? 2 : 4 };

/* Prefetches start this far beyond the next group's columns. */
enum { PREFETCH_BYTES = 8192 };

/* What all the rows share. */
typedef struct {
    factor signs;
    mask ramp_up[QUAD];       /* the rows that the first steps hold */
    mask ramp_down[2 * QUAD]; /* the same from step `ramp_down_at` on */
    int64_t lda;
    int64_t terms;         /* in each row */
    int64_t real_term;     /* the number of the term from a Hermitian diagonal, or -1 */
    int64_t ramp_down_at;  /* a multiple of QUAD */
    int64_t prefetch_step; /* in bytes */
} band;

/* The vectors in flight, at their next term. */
typedef struct {
    const scalar *a[GROUP];
    const scalar *x;
    const char *prefetch;
    vec sum[GROUP];
} walk;

/* The loads jump between columns, which the hardware cannot foresee. So each turn of the walk
 * fetches as many bytes of the columns to come as it has loaded. */
INLINE void prefetch_share(int vecs, const band *b, walk *w) {
    UNROLLED (line, (int)divide_up(vecs * QUAD * VEC_BYTES, CACHE_LINE_BYTES)) {
        __builtin_prefetch(w->prefetch, 0, 2);
        w->prefetch += b->prefetch_step;
    }
}

/* Transposed: adds `count` terms, up to QUAD, of which the first has the number `first`. */
INLINE void add_diagonals(int vecs, int64_t first, int64_t count, const band *b, walk *w) {
    vec diagonal[GROUP][QUAD];
    UNROLLED (v, vecs) {
        const scalar *row = w->a[v];
        UNROLLED (r, QUAD) {
            diagonal[v][r] = v_load_quads(row, QUAD * b->lda);
            row = in_register(row + b->lda);
        }
        v_transpose_quads(diagonal[v]);
        w->a[v] = in_register(w->a[v] + QUAD);
    }
    prefetch_share(vecs, b, w);
    UNROLLED (d, QUAD) {
        if (d > 0 && d >= count) break;
        if (IS_COMPLEX && __builtin_expect(first + d == b->real_term, false)) {
            UNROLLED (v, vecs) {
                vec real_diagonal = v_real_parts(diagonal[v][d]);
                w->sum[v] = v_fma(real_diagonal, v_load(w->x + v * VEC + d), w->sum[v]);
            }
            continue;
        }
        UNROLLED (v, vecs) {
            factor x = factor_each(v_load(w->x + v * VEC + d), b->signs);
            w->sum[v] = multiply_add(diagonal[v][d], x, w->sum[v]);
        }
    }
    w->x += QUAD;
}

INLINE void sum_by_diagonals(int vecs, const band *b, walk *w) {
    int64_t left = b->terms;
    for (; left >= QUAD; left -= QUAD) add_diagonals(vecs, b->terms - left, QUAD, b, w);
    if (QUAD > 1 && left > 0) add_diagonals(vecs, b->terms - left, left, b, w);
}

/* Not transposed: takes `count` steps, up to QUAD. `held` has a mask for each, or is null. */
INLINE void add_columns(int vecs, int64_t count, const mask *held, const band *b, walk *w) {
    vec x[GROUP];
    UNROLLED (v, vecs) x[v] = v_load(w->x + v * VEC);
    w->x += QUAD;
    prefetch_share(vecs, b, w);
    UNROLLED (s, QUAD) {
        if (s > 0 && s >= count) break;
        UNROLLED (v, vecs) {
            vec a = v_load_quads(w->a[v], QUAD * b->lda);
            w->a[v] = in_register(w->a[v] + (b->lda - 1));
            factor f = factor_each(v_spread_in_quads(x[v], s), b->signs);
            w->sum[v] = held ? multiply_add_masked(a, f, w->sum[v], held[s])
                             : multiply_add(a, f, w->sum[v]);
        }
    }
}

/* There are terms + QUAD - 1 steps. A quad of one row has no ramps. */
INLINE void sum_by_columns(int vecs, const band *b, walk *w) {
    if (QUAD > 1) add_columns(vecs, QUAD, b->ramp_up, b, w);
    for (int64_t step = QUAD > 1 ? QUAD : 0; step < b->ramp_down_at; step += QUAD)
        add_columns(vecs, QUAD, NULL, b, w);
    int64_t left = b->terms + QUAD - 1 - b->ramp_down_at;
    if (left > 0 && QUAD > 1) add_columns(vecs, left, b->ramp_down, b, w);
    if (QUAD > 2 && left > QUAD) add_columns(vecs, left - QUAD, b->ramp_down + QUAD, b, w);
}

/* In every quad, the rows r that a step holds: r <= step < r + terms. */
INLINE mask rows_held(int64_t step, int64_t terms) {
    uint32_t first_lane_of_each_quad = QUAD_LANES == 4 ? 0x1111 : 0x5555;
    return v_mask(scalar_bits(step - terms + 1, step + 1, QUAD) * first_lane_of_each_quad);
}

/* a and x point at the first row's first term. If the diagonal is a unit one, unit_x points at that
 * row's own x, and otherwise it is null. */
INLINE void multiply_vectors(int vecs, bool transposed, const band *b, const scalar *a,
                             const scalar *x, const scalar *unit_x, scalar *y) {
    walk w;
    w.x = in_register(x);
    int64_t columns_in_use = GROUP * VEC + (transposed ? 0 : b->terms);
    w.prefetch = (const char *)(a + columns_in_use * b->lda) + PREFETCH_BYTES;
    UNROLLED (v, vecs) {
        w.a[v] = in_register(a + v * VEC * b->lda);
        w.sum[v] = v_zero();
    }
    if (transposed)
        sum_by_diagonals(vecs, b, &w);
    else
        sum_by_columns(vecs, b, &w);
    UNROLLED (v, vecs) {
        if (unit_x) w.sum[v] += v_load(unit_x + v * VEC);
        v_store(y + v * VEC, v_settle_zero(w.sum[v]));
    }
}

INLINE void describe_band(bool transposed, const matrix *a, band *b) {
    b->lda = a->step + 1;
    b->terms = diagonals_held(a);
    b->real_term = a->structure == HERMITIAN ? a->above : -1;
    b->signs = signs_for(a->conjugated);
    b->ramp_down_at = max(b->terms / QUAD, 1) * QUAD;
    /* Prefetches go by address, which does not pay if most of the storage is padding. */
    b->prefetch_step = b->lda <= 2 * b->terms ? CACHE_LINE_BYTES : 0;
    if (transposed) return;
    UNROLLED (s, QUAD) b->ramp_up[s] = rows_held(s, b->terms);
    UNROLLED (s, 2 * QUAD) b->ramp_down[s] = rows_held(b->ramp_down_at + s, b->terms);
}

/* At least one vector of rows, far enough from the corners that every load is inside A and x. */
INLINE void multiply_inner_rows(bool transposed, const matrix *a, const scalar *x, range rows,
                                scalar *y) {
    band b;
    describe_band(transposed, a, &b);
    int64_t first = offsets_in_row(a).begin;
    const scalar *row_0 = a->base + (transposed ? first : first * a->step); /* its first term */
    bool unit = a->unit;
    int64_t i = rows.begin;
    for (; i + GROUP * VEC <= rows.end; i += GROUP * VEC)
        multiply_vectors(GROUP, transposed, &b, row_0 + i * b.lda, x + i + first,
                         unit ? x + i : NULL, y + i);
    for (; i < rows.end; i += VEC) {
        i = min(i, rows.end - VEC); /* The last vector may repeat some rows. */
        multiply_vectors(1, transposed, &b, row_0 + i * b.lda, x + i + first, unit ? x + i : NULL,
                         y + i);
    }
}

void PER_ISA(multiply_by_quads)(const matrix *a, int64_t n, const scalar *x, range rows,
                                scalar *y) {
    assert(a->structure != HERMITIAN || a->transposed);
    range offsets = offsets_in_row(a);
    range off_corners = {QUAD - 1 - min(offsets.begin, 0),
                         n - (QUAD - 1) - max(offsets.end - 1, 0)};
    range inner = common_range(rows, off_corners);
    if (length_of(inner) < VEC)
        inner = (range){rows.end, rows.end};
    else if (a->transposed)
        multiply_inner_rows(true, a, x, inner, y);
    else
        multiply_inner_rows(false, a, x, inner, y);

    if (rows.begin < inner.begin)
        PER_ISA(multiply_corner_rows)(a, n, x, (range){rows.begin, inner.begin}, y);
    if (inner.end < rows.end)
        PER_ISA(multiply_corner_rows)(a, n, x, (range){inner.end, rows.end}, y);
}
