/* Narrow bands in BLAS band storage: which rows go which way. A tight band goes to band_tight.c but
 * for its ends, and everything else to band_quads.c, whose sums are finished here. */
#include "kernel/matvec/band.h"

/* The rows whose sums wait on the stack. They are few enough that a symmetric band finds their
 * columns in the cache when it reads them a second time. */
enum { PENDING_ROWS = 2048 / SCALAR_BYTES };
_Static_assert((int)PENDING_ROWS >= MOST_ROWS_LEFT, "an end of a tight band waits as a whole");

typedef struct {
    _Alignas(CACHE_LINE_BYTES) scalar sums[PENDING_ROWS];
    _Alignas(CACHE_LINE_BYTES) scalar stored_half[PENDING_ROWS]; /* if A is symmetric */
} pending_sums;

/* A symmetric band is two triangular ones. The mirror image takes the diagonal. */
static void sum_both_halves(const matvec *p, range rows, pending_sums *to) {
    matrix half = p->a;
    half.transposed = true;
    half.conjugated = p->a.conjugated != (p->a.structure == HERMITIAN);
    PER_ISA(multiply_by_quads)(&half, p->n, p->x.first, rows, to->sums - rows.begin);
    if (diagonals_held(&half) == 1) return;

    half = p->a;
    half.structure = TRIANGULAR;
    if (half.lower)
        half.above = -1;
    else
        half.below = -1;
    PER_ISA(multiply_by_quads)(&half, p->n, p->x.first, rows, to->stored_half - rows.begin);
}

INLINE void sum_rows(const matvec *p, range rows, pending_sums *to) {
    assert(length_of(rows) <= PENDING_ROWS);
    if (rows.begin == rows.end) return;
    if (has_mirror(&p->a))
        sum_both_halves(p, rows, to);
    else
        PER_ISA(multiply_by_quads)(&p->a, terms_of(p), p->x.first, rows, to->sums - rows.begin);
}

static void finish_rows(const matvec *p, range rows, const pending_sums *from) {
    bool has_two_halves = has_mirror(&p->a) && diagonals_held(&p->a) > 1;
    const scalar *y = p->alpha && *p->beta != 0 ? p->y.first + rows.begin : NULL;
    finish(length_of(rows), from->sums, has_two_halves ? from->stored_half : NULL, p->alpha,
           p->beta, y, p->z.first + rows.begin);
}

/* z may be x, so the rows at the two ends are summed first and stored last. */
static void multiply_tight(const matvec *p, range rows) {
    range inner = tight_rows(p, rows);
    range head = {rows.begin, inner.begin};
    range tail = {inner.end, rows.end};
    pending_sums ends[2];
    sum_rows(p, head, &ends[0]);
    sum_rows(p, tail, &ends[1]);
    if (inner.begin < inner.end) {
        if (has_mirror(&p->a))
            PER_ISA(multiply_tight_symmetric)(p, inner);
        else
            PER_ISA(multiply_tight_band)(p, inner);
    }
    finish_rows(p, head, &ends[0]);
    finish_rows(p, tail, &ends[1]);
}

static void multiply_through_stack(const matvec *p, range rows) {
    pending_sums pending;
    int64_t i = rows.begin;
    while (i < rows.end) {
        int64_t end = min(i + PENDING_ROWS, rows.end);
        /* The last turn gets at least a line, since less than a vector would go row by row. */
        if (end < rows.end) end = min(end, rows.end - LINE);
        sum_rows(p, (range){i, end}, &pending);
        finish_rows(p, (range){i, end}, &pending);
        i = end;
    }
}

void PER_ISA(multiply_band)(const matvec *p, range rows) {
    assert(!p->a.by_diagonals && diagonals_held(&p->a) > 0);
    assert(0 <= rows.begin && rows.begin <= rows.end && rows.end <= results_of(p));
    if (is_tight(&p->a, LARGEST_TIGHT_LDA))
        multiply_tight(p, rows);
    else if (p->alpha || has_mirror(&p->a))
        multiply_through_stack(p, rows);
    else
        PER_ISA(multiply_by_quads)(&p->a, terms_of(p), p->x.first, rows, p->z.first);
}
