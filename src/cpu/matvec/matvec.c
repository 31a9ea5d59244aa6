/* Matrix-vector products: the choice of algorithm, and the cases that need none. The algorithms sum
 * in different orders, so the choice follows from the sizes alone. */
#include "cpu/matvec/matvec.h"

typedef enum { SCALE_Y, SINGLY, COPY_X, TRIM, BY_BLOCKS, BY_ROWS, BY_COLUMNS } method;

/* Following the rows beats following the columns if those are short, and if the rows in the
 * corners, which go one element at a time, are a small part of the work. A symmetric band is read
 * twice by rows, so it goes by columns as soon as a panel's two edges lie in different lines. */
INLINE bool goes_by_rows(const matvec *p) {
    enum { NARROW = 256 / SCALAR_BYTES + 1, NARROW_SYMMETRIC = LINE + 7 };
    int64_t diagonals = diagonals_held(&p->a);
    if (p->a.structure == TRIANGULAR)
        return p->a.by_diagonals || (diagonals <= NARROW && p->n >= diagonals * diagonals + 4);
    return diagonals <= (has_mirror(&p->a) ? NARROW_SYMMETRIC : NARROW) &&
           p->n >= diagonals * diagonals / 2 + 3 * LINE;
}

/* A panel's masks take as long to set up as this many elements take, or less in a full matrix. */
INLINE bool goes_singly(const matvec *p) {
    int64_t diagonals = diagonals_held(&p->a), order = max(p->m, p->n);
    if (order > 32) return false;
    if (p->a.curve || (p->a.structure == GENERAL && diagonals >= order)) return order <= 4;
    if (diagonals + p->a.unit >= order) return order <= 2;
    return order * (diagonals + 2) << has_mirror(&p->a) <= 96;
}

INLINE method method_for(const matvec *p) {
    const matrix *a = &p->a;
    if (p->alpha && *p->alpha == 0) return SCALE_Y;
    if (a->structure == GENERAL) {
        if (a->below == p->m - 1 && a->above == p->n - 1) return BY_BLOCKS;
        if (p->m > p->n + a->below || p->n > p->m + a->above) return TRIM;
    }
    if (diagonals_held(a) == 0) return COPY_X;
    if (goes_singly(p)) return SINGLY;
    return goes_by_rows(p) ? BY_ROWS : BY_COLUMNS;
}

/* z = beta y, or z = y without beta. */
NOT_INLINE void scale_into(int64_t n, const scalar *beta, in_vector y, out_vector z) {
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

/* A band ends before the matrix does. The rows or columns beyond it hold nothing. */
NOT_INLINE void multiply_trimmed(execution *e, const matvec *p) {
    matvec band = *p;
    band.m = min(p->m, p->n + p->a.below);
    band.n = min(p->n, p->m + p->a.above);
    cpu_matvec(e, &band);
    int64_t done = results_of(&band);
    if (done == results_of(p)) return;
    in_vector y = p->y;
    if (*p->beta != 0) y.first += done * y.inc; /* otherwise it may be null */
    scale_into(results_of(p) - done, p->beta, y,
               (out_vector){p->z.first + done * p->z.inc, p->z.inc});
}

NOT_INLINE void multiply_by(method how, execution *e, const matvec *p) {
    switch (how) {
    case SCALE_Y: scale_into(results_of(p), p->beta, p->y, p->z); break;
    case SINGLY: active_matvec_kernels()->multiply_singly(p); break;
    case COPY_X: scale_into(p->n, NULL, p->x, p->z); break;
    case TRIM: multiply_trimmed(e, p); break;
    case BY_BLOCKS: matvec_by_blocks(e, p); break;
    case BY_ROWS: matvec_by_rows(e, p); break;
    case BY_COLUMNS: matvec_by_columns(e, p); break;
    }
}

/* The kernel that does a method's one task, if the product needs nothing else. */
INLINE product_kernel *lone_kernel(method how, const matvec *p) {
    if (how == SINGLY) return active_matvec_kernels()->multiply_singly;
    if (how == BY_BLOCKS && is_one_block(p)) return rectangle_kernel_for(p).multiply;
    bool small = how == BY_COLUMNS && max(p->m, p->n) <= SMALL_ORDER && tasks_by_columns(p) == 1;
    return small ? active_matvec_kernels()->multiply_small : NULL;
}

NOT_INLINE void multiply_gathered(product_kernel *kernel, const matvec *p) {
    _Alignas(64) scalar x[SMALL_ORDER], sums[SMALL_ORDER];
    matvec contiguous = *p;
    bool buffered = !has_contiguous_results(p);
    if (p->x.inc != 1) {
        gather(p->x, (range){0, terms_of(p)}, x);
        contiguous.x = (in_vector){x, 1};
    }
    if (buffered) contiguous.alpha = NULL, contiguous.z = (out_vector){sums, 1};
    kernel(&contiguous);
    if (buffered) active_matvec_kernels()->finish_strided(p, (range){0, results_of(p)}, sums, NULL);
}

tsr_status cpu_matvec(execution *e, const matvec *p) {
    method how = method_for(p);
    product_kernel *kernel = lone_kernel(how, p);
    bool takes_x = p->x.inc == 1 || (how == BY_BLOCKS && takes_strided_x(rectangle_kernel_for(p)));
    if (kernel && (how == SINGLY || (takes_x && has_contiguous_results(p))))
        kernel(p);
    else if (kernel && max(p->m, p->n) <= SMALL_ORDER)
        multiply_gathered(kernel, p);
    else
        multiply_by(how, e, p);
    return TSR_SUCCESS;
}
