/* Narrow triangular bands in BLAS band storage. A column is too short to fill a vector, so each
 * quad of a vector follows its own few rows, loaded straight from their columns. */
#include "kernel/arithmetic.h"

/* Vectors in flight, enough to hide the latency of a chain. */
enum { GROUP = VEC_BYTES == 64 ? 2 : 4 };

typedef struct {
    const scalar *a; /* op(A)(0, first), the start of row 0 if the matrix went on to the left */
    const scalar *x; /* x + first, likewise */
    int64_t lda, terms;
    const scalar *unit_x; /* x if the diagonal is a unit one, else null */
    factor signs;
    int64_t ramp_down_at; /* see sum_by_columns */
    mask ramp_up[QUAD], ramp_down[2 * QUAD];
} band;

/* Transposed: a row of op(A) is contiguous. QUAD terms of QUAD rows, transposed within each quad,
 * are QUAD diagonals. */
INLINE void add_diagonals(int vecs, bool all, const band *b, int64_t i, int64_t term, vec *sum) {
    UNROLLED (v, vecs) {
        int64_t row = i + v * VEC;
        vec diagonal[QUAD];
        UNROLLED (r, QUAD)
            diagonal[r] = v_load_quads(b->a + (row + r) * b->lda + term, QUAD * b->lda);
        v_transpose_quads(diagonal);
        UNROLLED (d, QUAD) {
            if (!all && term + d >= b->terms) break;
            factor x = factor_each(v_load(b->x + row + term + d), b->signs);
            sum[v] = multiply_add(diagonal[d], x, sum[v]);
        }
    }
}

INLINE void sum_by_diagonals(int vecs, const band *b, int64_t i, vec *sum) {
    int64_t term = 0;
    for (; term + QUAD <= b->terms; term += QUAD) add_diagonals(vecs, true, b, i, term, sum);
    if (QUAD > 1 && term < b->terms) add_diagonals(vecs, false, b, i, term, sum);
}

/* Not transposed: the rows of a quad are contiguous in each column. Step s takes the quad's
 * column number s, in which its row r is held if r <= s < r + terms. */
INLINE void add_columns(int vecs, const mask *held, const band *b, int64_t i, int64_t step,
                        vec *sum) {
    vec x[GROUP];
    UNROLLED (v, vecs) x[v] = v_load(b->x + i + v * VEC + step);
    UNROLLED (s, QUAD) {
        if (held && step + s >= b->terms + QUAD - 1) break;
        UNROLLED (v, vecs) {
            const scalar *first = b->a + (i + v * VEC) * b->lda + (step + s) * (b->lda - 1);
            vec a = v_load_quads(first, QUAD * b->lda);
            factor f = factor_each(v_spread_in_quads(x[v], s), b->signs);
            sum[v] = held ? multiply_add_masked(a, f, sum[v], held[s]) : multiply_add(a, f, sum[v]);
        }
    }
}

/* Only the first QUAD steps and those from `ramp_down_at` need masks. */
INLINE void sum_by_columns(int vecs, const band *b, int64_t i, vec *sum) {
    if (QUAD > 1) add_columns(vecs, b->ramp_up, b, i, 0, sum);
    int64_t step = QUAD > 1 ? QUAD : 0;
    for (; step < b->ramp_down_at; step += QUAD) add_columns(vecs, NULL, b, i, step, sum);
    for (; QUAD > 1 && step < b->terms + QUAD - 1; step += QUAD)
        add_columns(vecs, b->ramp_down + (step - b->ramp_down_at), b, i, step, sum);
}

INLINE mask rows_held(int64_t step, int64_t terms) {
    uint32_t every_quad = QUAD_LANES == 4 ? 0x1111 : 0x5555;
    return v_mask(scalar_bits(step - terms + 1, step + 1, QUAD) * every_quad);
}

INLINE void multiply_vectors(int vecs, bool transposed, const band *b, int64_t i, scalar *y) {
    vec sum[GROUP];
    UNROLLED (v, vecs) sum[v] = v_zero();
    if (transposed)
        sum_by_diagonals(vecs, b, i, sum);
    else
        sum_by_columns(vecs, b, i, sum);
    UNROLLED (v, vecs) {
        int64_t row = i + v * VEC;
        v_store(y + row, b->unit_x ? sum[v] + v_load(b->unit_x + row) : sum[v]);
    }
}

/* At least one vector of rows, far enough from the corners that every load is inside A and x. */
INLINE void multiply_inner_rows(bool transposed, const matrix *a, const scalar *x, range rows,
                                scalar *y) {
    int64_t first = offsets_in_row(a).begin;
    band b;
    b.a = a->base + (transposed ? first : first * a->step);
    b.x = x + first;
    b.lda = a->step + 1;
    b.terms = diagonals_held(a);
    b.unit_x = a->unit ? x : NULL;
    b.signs = signs_for(a->conjugated);
    b.ramp_down_at = max(b.terms / QUAD, 1) * QUAD;
    if (!transposed) {
        UNROLLED (s, QUAD) b.ramp_up[s] = rows_held(s, b.terms);
        UNROLLED (s, 2 * QUAD) b.ramp_down[s] = rows_held(b.ramp_down_at + s, b.terms);
    }
    int64_t i = rows.begin;
    for (; i + GROUP * VEC <= rows.end; i += GROUP * VEC)
        multiply_vectors(GROUP, transposed, &b, i, y);
    for (; i < rows.end; i += VEC) multiply_vectors(1, transposed, &b, min(i, rows.end - VEC), y);
}

/* The same chains, one row at a time. */
static void multiply_corner_rows(const matrix *a, int64_t n, const scalar *x, range rows,
                                 scalar *y) {
    range offsets = offsets_in_row(a);
    factor signs = signs_for(a->conjugated);
    int64_t row_step = a->transposed ? a->step : 1;
    int64_t column_step = a->transposed ? 1 : a->step;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        vec sum = v_zero();
        int64_t end = min(i + offsets.end, n);
        for (int64_t j = max(i + offsets.begin, 0); j < end; j++)
            sum = multiply_add(v_splat_scalar(a->base + i * row_step + j * column_step),
                               factor_all(x + j, signs), sum);
        if (a->unit) sum += v_splat_scalar(x + i);
        memcpy(y + i, &sum, sizeof *y);
    }
}

void PER_ISA(multiply_band)(const matrix *a, int64_t n, const scalar *x, int64_t begin, int64_t end,
                            scalar *y) {
    range offsets = offsets_in_row(a);
    range inner = {max(begin, QUAD - 1 - min(offsets.begin, 0)),
                   min(end, n - (QUAD - 1) - max(offsets.end - 1, 0))};
    if (inner.end - inner.begin < VEC)
        inner = (range){end, end};
    else if (a->transposed)
        multiply_inner_rows(true, a, x, inner, y);
    else
        multiply_inner_rows(false, a, x, inner, y);
    if (begin < inner.begin) multiply_corner_rows(a, n, x, (range){begin, inner.begin}, y);
    if (inner.end < end) multiply_corner_rows(a, n, x, (range){inner.end, end}, y);
}
