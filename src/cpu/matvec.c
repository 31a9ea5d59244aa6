/* Level 2: the choice of algorithm, and the cases that need none. The algorithms sum in different
 * orders, so the choice follows from the sizes alone. */
#include "cpu/matvec.h"

/* Following the rows beats following the columns if those are short, and if the rows in the
 * corners, which go one element at a time, are a small part of the work. */
INLINE bool goes_by_rows(const matvec *p) {
    enum { NARROW = 256 / SCALAR_BYTES + 1 };
    int64_t diagonals = diagonals_held(&p->a);
    return p->a.by_diagonals || (p->a.structure == TRIANGULAR && diagonals <= NARROW &&
                                 p->n >= diagonals * diagonals + 4);
}

/* z = beta y, or z = y without beta. */
static __attribute__((noinline)) void scale_into(int64_t n, const scalar *beta, in_vector y,
                                                 out_vector z) {
    scalar by = beta ? *beta : 1;
    if (by == 1 && y.first == z.first && y.inc == z.inc) return;
    scalar buffer[CHUNK];
    for (int64_t i = 0; i < n; i += CHUNK) {
        range chunk = piece_at(i, CHUNK, n);
        if (by != 0) gather(y, chunk, buffer);
        active_matvec_kernels()->scale(length_of(chunk), &by, buffer);
        scatter(buffer, chunk, z);
    }
}

/* op(A)(i, j), which must not be a structural zero. */
static scalar element_of(const matrix *a, int64_t i, int64_t j) {
    bool mirrored = a->structure == TRIANGULAR ? a->transposed : (i < j) == a->lower;
    scalar stored = mirrored ? *element_at(a, j, i) : *element_at(a, i, j);
    if (a->structure != HERMITIAN) return conjugate_if(a->conjugated, stored);
    return i == j ? (real)stored : conjugate_if(a->conjugated != mirrored, stored);
}

/* The last resort: slow, but it needs no memory. In place, the rows go in the order that uses each
 * x before overwriting it. */
static __attribute__((cold, noinline)) void matvec_without_memory(const matvec *p) {
    range offsets = offsets_in_row(&p->a);
    if (p->a.structure != TRIANGULAR) offsets = (range){-p->n, p->n};
    scalar alpha = p->alpha ? *p->alpha : 1;
    scalar beta = p->beta ? *p->beta : 0;
    for (int64_t turn = 0; turn < p->n; turn++) {
        int64_t i = offsets.begin < 0 ? p->n - 1 - turn : turn;
        scalar sum = p->a.unit ? p->x.first[i * p->x.inc] : 0;
        for (int64_t j = max(i + offsets.begin, 0); j < min(i + offsets.end, p->n); j++)
            sum += element_of(&p->a, i, j) * p->x.first[j * p->x.inc];
        if (p->alpha) sum *= alpha;
        if (beta != 0)
            sum += beta == 1 ? p->y.first[i * p->y.inc] : beta * p->y.first[i * p->y.inc];
        p->z.first[i * p->z.inc] = sum;
    }
}

static __attribute__((noinline)) void matvec_in_any_way(tsr_handle h, const matvec *p) {
    if (p->alpha && *p->alpha == 0)
        scale_into(p->n, p->beta, p->y, p->z);
    else if (diagonals_held(&p->a) == 0)
        scale_into(p->n, NULL, p->x, p->z);
    else if (!(goes_by_rows(p) ? matvec_by_rows(h, p) : matvec_by_columns(h, p)))
        matvec_without_memory(p);
}

tsr_status cpu_matvec(tsr_handle h, const matvec *p) {
    /* The same choice, with less ado, where the call is most of the cost. */
    bool tiny = p->n <= 4 * LINE && diagonals_held(&p->a) > 0 && !(p->alpha && *p->alpha == 0);
    if (tiny && is_contiguous(p) && !goes_by_rows(p))
        active_matvec_kernels()->multiply_small(p);
    else
        matvec_in_any_way(h, p);
    return TSR_SUCCESS;
}
