/* Narrow bands in BLAS band storage. A column is too short to fill a vector, so each
 * quad of a vector follows its own few rows, loaded straight from their columns. */
#include "kernel/matvec/band.h"

/* Vectors in flight, enough to hide the latency of a chain. */
enum { GROUP = VEC_BYTES == 64 || QUAD == 4 ? 2 : 4 };
enum { PREFETCH_BYTES = 8192 }; /* beyond the next group */

typedef struct {
    factor signs;
    mask ramp_up[QUAD], ramp_down[2 * QUAD];
    int64_t lda, terms;
    int64_t real_term;     /* the number of the term from a Hermitian diagonal, or -1 */
    int64_t ramp_down_at;  /* see sum_by_columns */
    int64_t prefetch_step; /* in bytes */
} band;

/* The vectors in flight, at their next term. */
typedef struct {
    const scalar *a[GROUP], *x;
    const char *prefetch;
    vec sum[GROUP];
} walk;

/* The loads jump between columns, which the hardware cannot foresee, so each turn of the walk
 * fetches its share of the columns to come. */
INLINE void prefetch_share(int vecs, const band *b, walk *w) {
    UNROLLED (line, (vecs * QUAD * VEC_BYTES + 63) / 64) {
        __builtin_prefetch(w->prefetch, 0, 2);
        w->prefetch += b->prefetch_step;
    }
}

/* Rows of op(A) are contiguous. QUAD terms of QUAD rows, turned in each quad, are diagonals. */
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
            UNROLLED (v, vecs)
                w->sum[v] =
                    v_fma(v_real_parts(diagonal[v][d]), v_load(w->x + v * VEC + d), w->sum[v]);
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

/* Not transposed: the rows of a quad are contiguous in each column. Step s takes the quad's
 * column number s, in which its row r is held if r <= s < r + terms. */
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

/* Only the first QUAD steps and those from `ramp_down_at` need masks. */
INLINE void sum_by_columns(int vecs, const band *b, walk *w) {
    if (QUAD > 1) add_columns(vecs, QUAD, b->ramp_up, b, w);
    for (int64_t step = QUAD > 1 ? QUAD : 0; step < b->ramp_down_at; step += QUAD)
        add_columns(vecs, QUAD, NULL, b, w);
    int64_t left = b->terms + QUAD - 1 - b->ramp_down_at;
    if (left > 0 && QUAD > 1) add_columns(vecs, left, b->ramp_down, b, w);
    if (QUAD > 2 && left > QUAD) add_columns(vecs, left - QUAD, b->ramp_down + QUAD, b, w);
}

INLINE mask rows_held(int64_t step, int64_t terms) {
    uint32_t every_quad = QUAD_LANES == 4 ? 0x1111 : 0x5555;
    return v_mask(scalar_bits(step - terms + 1, step + 1, QUAD) * every_quad);
}

/* a and x point at the first row's first term; unit_x at its diagonal's, if that is a unit one. */
INLINE void multiply_vectors(int vecs, bool transposed, const band *b, const scalar *a,
                             const scalar *x, const scalar *unit_x, scalar *y) {
    walk w;
    w.x = in_register(x);
    w.prefetch =
        (const char *)(a + (GROUP * VEC + (transposed ? 0 : b->terms)) * b->lda) + PREFETCH_BYTES;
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

/* At least one vector of rows, far enough from the corners that every load is inside A and x. */
INLINE void multiply_inner_rows(bool transposed, const matrix *m, const scalar *x, range rows,
                                scalar *y) {
    band b;
    b.lda = m->step + 1;
    b.terms = diagonals_held(m);
    b.real_term = m->structure == HERMITIAN ? m->above : -1;
    b.signs = signs_for(m->conjugated);
    b.ramp_down_at = max(b.terms / QUAD, 1) * QUAD;
    b.prefetch_step = b.lda <= 2 * b.terms ? 64 : 0; /* wide padding is not worth fetching */
    if (!transposed) {
        UNROLLED (s, QUAD) b.ramp_up[s] = rows_held(s, b.terms);
        UNROLLED (s, 2 * QUAD) b.ramp_down[s] = rows_held(b.ramp_down_at + s, b.terms);
    }
    int64_t first = offsets_in_row(m).begin;
    const scalar *a = m->base + (transposed ? first : first * m->step);
    bool unit = m->unit;
    int64_t i = rows.begin;
    for (; i + GROUP * VEC <= rows.end; i += GROUP * VEC)
        multiply_vectors(GROUP, transposed, &b, a + i * b.lda, x + i + first, unit ? x + i : NULL,
                         y + i);
    for (; i < rows.end; i += VEC) {
        i = min(i, rows.end - VEC); /* the last vector may repeat some rows */
        multiply_vectors(1, transposed, &b, a + i * b.lda, x + i + first, unit ? x + i : NULL,
                         y + i);
    }
}

void PER_ISA(multiply_by_quads)(const matrix *a, int64_t n, const scalar *x, range rows,
                                scalar *y) {
    range offsets = offsets_in_row(a);
    range inner = {max(rows.begin, QUAD - 1 - min(offsets.begin, 0)),
                   min(rows.end, n - (QUAD - 1) - max(offsets.end - 1, 0))};
    if (inner.end - inner.begin < VEC)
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
