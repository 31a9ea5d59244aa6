/* Matrix-vector products: the choice of method, and the cases that need none. The methods sum in
 * different orders, so the choice follows from the sizes alone. core/bits.h gives the reasons for
 * its limits. */
#include "cpu/matvec/methods.h"

typedef enum {
    SCALE_Y,    /* alpha is 0 */
    SINGLY,     /* a tiny band or triangle */
    COPY_X,     /* the identity */
    TRIM,       /* a band that ends before its matrix does */
    BY_BLOCKS,  /* a rectangle */
    BY_ROWS,    /* a narrow band */
    BY_COLUMNS, /* a triangle or a wide band */
} method;

INLINE bool goes_by_rows(const matvec *p) {
    int64_t diagonals = diagonals_held(&p->a);
    if (p->a.structure == TRIANGULAR) {
        if (p->a.by_diagonals) return true;
        return diagonals <= MATVEC_NARROW_DIAGONALS &&
               p->n >= diagonals * diagonals + MATVEC_TRIANGULAR_BAND_MARGIN;
    }
    int64_t most = has_mirror(&p->a) ? MATVEC_NARROW_SYMMETRIC_DIAGONALS : MATVEC_NARROW_DIAGONALS;
    return diagonals <= most && p->n >= diagonals * diagonals / 2 + MATVEC_BAND_MARGIN;
}

INLINE bool goes_singly(const matvec *p) {
    int64_t diagonals = diagonals_held(&p->a);
    int64_t order = max(p->m, p->n);
    if (order > MATVEC_SINGLY_BAND_ORDER) return false;
    if (p->a.curve || (p->a.structure == GENERAL && diagonals >= order))
        return order <= MATVEC_SINGLY_FULL_ORDER;
    int64_t unit_diagonals = p->a.unit ? 1 : 0;
    if (diagonals + unit_diagonals >= order) return order <= MATVEC_SINGLY_TRIANGLE_ORDER;

    int64_t steps = order * (diagonals + MATVEC_SINGLY_STEPS_PER_ROW);
    if (has_mirror(&p->a)) steps *= 2;
    return steps <= MATVEC_SINGLY_BAND_STEPS;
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

/* The rows or columns beyond the end of a band hold nothing, so their results are beta y. */
NOT_INLINE void multiply_trimmed(execution *e, const matvec *p) {
    matvec band = *p;
    band.m = min(p->m, p->n + p->a.below);
    band.n = min(p->n, p->m + p->a.above);
    cpu_matvec(e, &band);

    int64_t done = results_of(&band);
    if (done == results_of(p)) return;
    in_vector y = p->y;
    if (*p->beta != 0) y.first += done * y.inc; /* Otherwise it may be null. */
    out_vector z = {p->z.first + done * p->z.inc, p->z.inc};
    scale_into(results_of(p) - done, p->beta, y, z);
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

/* The kernel that does the whole product with the method's bits, or null if there is none. */
INLINE product_kernel *lone_kernel(method how, const matvec *p) {
    if (how == SINGLY) return active_matvec_kernels()->multiply_singly;
    if (how == BY_BLOCKS && is_one_block(p)) return rectangle_kernel_for(p).multiply;
    bool is_small = how == BY_COLUMNS && max(p->m, p->n) <= SMALL_ORDER && count_runs(p) == 1;
    return is_small ? active_matvec_kernels()->multiply_small : NULL;
}

/* Whether a method's lone kernel can use the vectors where they lie. */
INLINE bool takes_increments(method how, const matvec *p) {
    if (how == SINGLY) return true;
    if (!has_contiguous_results(p)) return false;
    return p->x.inc == 1 || (how == BY_BLOCKS && takes_strided_x(rectangle_kernel_for(p)));
}

/* Gives a lone kernel contiguous vectors on the stack, in place of those that are strided. */
NOT_INLINE void multiply_gathered(product_kernel *kernel, const matvec *p) {
    _Alignas(CACHE_LINE_BYTES) scalar x[SMALL_ORDER];
    _Alignas(CACHE_LINE_BYTES) scalar sums[SMALL_ORDER];
    matvec contiguous = *p;
    bool buffered = !has_contiguous_results(p);
    if (p->x.inc != 1) {
        gather(p->x, (range){0, terms_of(p)}, x);
        contiguous.x = (in_vector){x, 1};
    }
    if (buffered) {
        contiguous.alpha = NULL;
        contiguous.z = (out_vector){sums, 1};
    }
    kernel(&contiguous);
    if (buffered) active_matvec_kernels()->finish_strided(p, (range){0, results_of(p)}, sums, NULL);
}

/* A short call goes straight to its kernel. All else is out of line, so that it saves few
 * registers. */
tsr_status cpu_matvec(execution *e, const matvec *p) {
    assert(p->m > 0 && p->n > 0 && (p->a.structure == GENERAL || p->m == p->n));
    assert(!p->alpha == (p->a.structure == TRIANGULAR));
    method how = method_for(p);
    product_kernel *kernel = lone_kernel(how, p);
    if (kernel && takes_increments(how, p))
        kernel(p);
    else if (kernel && max(p->m, p->n) <= SMALL_ORDER)
        multiply_gathered(kernel, p);
    else
        multiply_by(how, e, p);
    return TSR_SUCCESS;
}
