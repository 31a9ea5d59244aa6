/* Level 3: the choice of how to sum, which follows from the shape alone. core/bits.h has its
 * thresholds and their reasons. */
#include "cpu/matmul/matmul.h"
#include "cpu/batch/batch.h"

/* For a product with one symmetric factor. */
INLINE bool is_skinny(const matmul *p) {
    if (p->k < SMALLEST_SKINNY_ORDER) return false;
    bool from_right = p->a.structure == GENERAL;
    if (from_right)
        return PARTS * p->m <= MOST_SKINNY_REALS_FROM_RIGHT &&
               p->k >= SKINNY_ORDER_PER_ROW_FROM_RIGHT * p->m;
    return PARTS * p->n <= MOST_SKINNY_REALS && p->k >= SKINNY_ORDER_PER_COLUMN * p->n;
}

/* For a product of general factors. Chains would have to transpose A for a few uses, or would leave
 * half of each vector empty. */
INLINE bool suits_dots(const matmul *p) {
    bool needs_packing = !p->a.transposed || p->b.transposed;
    if (p->c_structure == TRIANGULAR && needs_packing) return false; /* Half a C cannot repay it. */
    if (p->k < FEWEST_DOTTED_TERMS) return false;
    return dots_rows_of_a(p) || (!p->b.transposed && p->m <= MOST_DOTTED_ROWS);
}

/* One row or column of C is a product of level 2, whose x cannot be conjugated. */
INLINE bool is_one_row(const matmul *p) {
    return p->m == 1 && p->a.structure == GENERAL && !p->a.conjugated;
}

INLINE bool is_one_column(const matmul *p) {
    return p->n == 1 && p->b.structure == GENERAL && !p->b.conjugated;
}

INLINE bool suits_matvec(const matmul *p) {
    /* Chains do as well for a column of a plain product. */
    bool gains_as_column = is_one_column(p) && (p->m == 1 || p->a.transposed || has_mirror(&p->a));
    if (!is_one_row(p) && !gains_as_column) return false;
    /* The first test keeps the second from overflowing. */
    return p->k >= FEWEST_FOR_MATVEC || p->k * max(p->m, p->n) >= FEWEST_FOR_MATVEC;
}

/* A column is c = op(A) b. A row is c^T = op(B)^T a^T. */
static void multiply_as_matvec(execution *e, const matmul *p) {
    matvec product;
    product.alpha = p->alpha;
    product.beta = p->beta;
    product.routine = p->routine;
    matrix *a = &product.a;
    int64_t results = 0;
    if (is_one_column(p)) {
        results = p->m;
        *a = p->a;
        product.x = (in_vector){p->b.base, row_step_of(&p->b)};
        product.z = (out_vector){p->c, 1};
    } else {
        results = p->n;
        *a = has_mirror(&p->b) ? p->b : transpose_of(p->b);
        if (a->structure == HERMITIAN) a->conjugated = !a->conjugated;
        product.x = (in_vector){p->a.base, column_step_of(&p->a)};
        product.z = (out_vector){p->c, p->ldc};
    }
    product.y = (in_vector){product.z.first, product.z.inc};
    product.m = a->transposed ? p->k : results;
    product.n = a->transposed ? results : p->k;
    a->below = has_mirror(a) && !a->lower ? 0 : product.m - 1;
    a->above = has_mirror(a) && a->lower ? 0 : product.n - 1;
    cpu_matvec(e, &product);
}

bool sums_by_chains(const matmul *p) { return !suits_matvec(p) && !suits_dots(p); }

void scale_matrix(const matmul *p) {
    if (*p->beta == 1) return;
    diagonal_range held = diagonals_of_c(p);
    for (int64_t j = 0; j < p->n; j++) {
        range rows = rows_held(held, j, p->m);
        active_matvec_kernels()->scale(length_of(rows), p->beta, p->c + rows.begin + j * p->ldc);
    }
}

/* In batch-invariant mode, general factors always go by chains. */
INLINE void multiply(execution *e, const matmul *p) {
    bool general = p->a.structure == GENERAL && p->b.structure == GENERAL;
    if (*p->alpha == 0 || p->k == 0)
        scale_matrix(p);
    else if (suits_matvec(p) && !(general && is_batch_invariant(e->handle)))
        multiply_as_matvec(e, p);
    else if (!general && is_skinny(p))
        matmul_skinny(e, p);
    else if (general && suits_dots(p) && !is_batch_invariant(e->handle))
        matmul_by_dots(e, p);
    else
        matmul_by_chains(e, p);
}

static void make_diagonal_real(const matmul *p) {
    for (int64_t j = 0; j < p->n; j++) ((real *)(p->c + j * (p->ldc + 1)))[PARTS - 1] = 0;
}

/* Whether `multiply` can take an update of half of C as it is. A complex one may have real factors
 * and a real diagonal, and its mirror image may have an alpha of its own. */
INLINE bool goes_in_one_pass(const matmul *p) {
    if (IS_COMPLEX || p->n == 1) return false;
    return !p->adds_mirror || (2 * p->k <= DEPTH && p->n >= SMALLEST_ONE_PASS_ORDER);
}

INLINE bool suits_mirror(const matmul *p) {
    return p->n <= MOST_MIRRORED_ORDER && p->k >= max(p->n, FEWEST_MIRRORED_TERMS) &&
           *p->alpha != 0;
}

/* C = C + alpha op(B)^T op(A)^T, with all three conjugated if C is Hermitian. */
INLINE void add_mirror_image(execution *e, const matmul *first, bool hermitian) {
    scalar alpha = conjugate_if(hermitian, *first->alpha);
    matmul second = *first;
    second.a = transpose_of(first->b);
    second.b = transpose_of(first->a);
    second.a.conjugated ^= hermitian;
    second.b.conjugated ^= hermitian;
    second.alpha = &alpha;
    second.beta = &one;
    multiply(e, &second);
}

NOT_INLINE void update_half(execution *e, const matmul *given) {
    bool hermitian = IS_COMPLEX && given->c_structure == HERMITIAN;
    scalar alpha = hermitian && given->real_alpha ? *(const real *)given->alpha : *given->alpha;
    scalar beta = hermitian ? *(const real *)given->beta : *given->beta;
    matmul p = *given;
    p.alpha = &alpha;
    p.beta = &beta;
    p.adds_mirror = false;
    /* In herkx, as in gemmtr, the other half is no mirror image. */
    if (hermitian && !given->real_alpha && !given->adds_mirror) p.c_structure = TRIANGULAR;
    if (p.n == 1) p.c_structure = GENERAL;

    /* The diagonal's imaginary parts may be NaN on entry, and the sums leave rounding errors there.
     */
    if (hermitian) make_diagonal_real(&p);
    if (given->adds_mirror && suits_mirror(&p)) {
        matmul_with_mirror(e, &p);
    } else {
        multiply(e, &p);
        if (given->adds_mirror) add_mirror_image(e, &p, hermitian);
    }
    if (hermitian) make_diagonal_real(&p);
}

tsr_status cpu_matmul(execution *e, const matmul *p) {
    assert(p->m > 0 && p->n > 0 && p->k >= 0);
    assert(p->c_structure == GENERAL || p->m == p->n);
    if (p->c_structure != GENERAL && !goes_in_one_pass(p))
        update_half(e, p);
    else
        multiply(e, p);
    return TSR_SUCCESS;
}
