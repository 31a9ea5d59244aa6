/* Narrow bands in BLAS band storage: which rows go which way. */
#include "kernel/matvec/band.h"

/* Rows whose sums wait on the stack. A symmetric band reads their columns twice, from the cache. */
enum { BATCH = 2048 / SCALAR_BYTES };
_Static_assert((int)BATCH >= MOST_ROWS_LEFT, "an end of a tight band is one batch");

typedef struct {
    _Alignas(64) scalar sums[BATCH], stored_half[BATCH];
} batch;

/* A symmetric band is two triangular ones. The mirror image takes the diagonal. */
static void sum_both_halves(const matvec *p, range rows, batch *b) {
    matrix half = p->a;
    half.transposed = true;
    half.conjugated = p->a.conjugated != (p->a.structure == HERMITIAN);
    PER_ISA(multiply_by_quads)(&half, p->n, p->x.first, rows, b->sums - rows.begin);
    if (diagonals_held(&half) == 1) return;
    half = p->a;
    half.structure = TRIANGULAR;
    *(half.lower ? &half.above : &half.below) = -1;
    PER_ISA(multiply_by_quads)(&half, p->n, p->x.first, rows, b->stored_half - rows.begin);
}

INLINE void sum_batch(const matvec *p, range rows, batch *b) {
    if (rows.begin == rows.end) return;
    if (has_mirror(&p->a))
        sum_both_halves(p, rows, b);
    else
        PER_ISA(multiply_by_quads)(&p->a, terms_of(p), p->x.first, rows, b->sums - rows.begin);
}

static void finish_batch(const matvec *p, range rows, const batch *b) {
    bool halved = has_mirror(&p->a) && diagonals_held(&p->a) > 1;
    finish(length_of(rows), b->sums, halved ? b->stored_half : NULL, p->alpha, p->beta,
           p->alpha && *p->beta != 0 ? p->y.first + rows.begin : NULL, p->z.first + rows.begin);
}

/* z may be x, so the rows at the two ends wait until the others are done. */
static void multiply_tight(const matvec *p, range rows) {
    range inner = tight_rows(p, rows);
    range head = {rows.begin, inner.begin};
    range tail = {inner.end, rows.end};
    batch ends[2];
    sum_batch(p, head, &ends[0]);
    sum_batch(p, tail, &ends[1]);
    if (inner.begin < inner.end)
        (has_mirror(&p->a) ? PER_ISA(multiply_tight_symmetric)
                           : PER_ISA(multiply_tight_band))(p, inner);
    finish_batch(p, head, &ends[0]);
    finish_batch(p, tail, &ends[1]);
}

static void multiply_in_batches(const matvec *p, range rows) {
    batch b;
    for (int64_t i = rows.begin, end = 0; i < rows.end; i = end) {
        end = min(i + BATCH, rows.end);
        if (end < rows.end) end = min(end, rows.end - LINE); /* less would go row by row */
        sum_batch(p, (range){i, end}, &b);
        finish_batch(p, (range){i, end}, &b);
    }
}

void PER_ISA(multiply_band)(const matvec *p, range rows) {
    if (is_tight(&p->a, LARGEST_TIGHT_LDA))
        multiply_tight(p, rows);
    else if (p->alpha || has_mirror(&p->a))
        multiply_in_batches(p, rows);
    else
        PER_ISA(multiply_by_quads)(&p->a, terms_of(p), p->x.first, rows, p->z.first);
}
