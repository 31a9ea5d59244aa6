/* Level 3: the choice of how to sum, which follows from the shape alone. */
#include "cpu/matmul/matmul.h"
#include "cpu/batch/batch.h"

/* With more columns, arithmetic hides the cost of packing. From the right, the packed core would
 * leave its vectors part empty with fewer, so the skinny path takes over at a smaller order. */
INLINE bool is_skinny(const matmul *p) {
    enum { SMALLEST_ORDER = 80 };
    bool from_right = p->a.structure == GENERAL;
    int64_t columns = from_right ? p->m : p->n;
    return p->k >= SMALLEST_ORDER && PARTS * columns <= (from_right ? 24 : 32) &&
           p->k >= (from_right ? 12 : 24) * columns;
}

/* Chains would have to transpose A for a few uses, or would leave half of each vector empty. Short
 * dot products would spend their time on folding, and gemmtr's do not repay packing. */
INLINE bool suits_dots(const matmul *p) {
    enum { FEWEST_TERMS = 4 * LINE };
    if (p->c_structure == TRIANGULAR && (!p->a.transposed || p->b.transposed)) return false;
    return p->k >= FEWEST_TERMS && (dots_rows_of_a(p) || (!p->b.transposed && p->m <= LINE / 2));
}

/* One row or column of C is a product of level 2, whose x cannot be conjugated. */
INLINE bool is_one_column(const matmul *p) {
    return p->n == 1 && p->b.structure == GENERAL && !p->b.conjugated;
}

/* Chains do as well for a column of a plain product, and for a few multiply-adds. */
INLINE bool suits_matvec(const matmul *p) {
    bool row = p->m == 1 && p->a.structure == GENERAL && !p->a.conjugated;
    bool column = is_one_column(p) && (p->m == 1 || p->a.transposed || has_mirror(&p->a));
    return (row || column) && (p->k >= 16 || p->k * max(p->m, p->n) >= 16);
}

static void multiply_as_matvec(execution *e, const matmul *p) {
    bool column = is_one_column(p);
    int64_t results = column ? p->m : p->n, inc = column ? 1 : p->ldc;
    matrix a = column ? p->a : p->b;
    in_vector x = column ? (in_vector){p->b.base, row_step_of(&p->b)}
                         : (in_vector){p->a.base, column_step_of(&p->a)};
    a.transposed ^= !column && !has_mirror(&a);
    a.conjugated ^= !column && a.structure == HERMITIAN;
    int64_t m = a.transposed ? p->k : results, n = a.transposed ? results : p->k;
    a.below = has_mirror(&a) && !a.lower ? 0 : m - 1;
    a.above = has_mirror(&a) && a.lower ? 0 : n - 1;
    cpu_matvec(e, &(matvec){m, n, a, x, {p->c, inc}, {p->c, inc}, p->alpha, p->beta, p->routine});
}

bool sums_by_chains(const matmul *p) { return !suits_matvec(p) && !suits_dots(p); }

void scale_matrix(const matmul *p) {
    diagonal_range held = diagonals_of_c(p);
    for (int64_t j = 0; *p->beta != 1 && j < p->n; j++) {
        range rows = {max(j + held.begin, 0), min(j + held.end, p->m)};
        active_matvec_kernels()->scale(length_of(rows), p->beta, p->c + rows.begin + j * p->ldc);
    }
}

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

/* Two shallow products share one pass over a large C, at the price of packing every operand. A
 * complex mirror image may have an alpha of its own. */
INLINE bool goes_in_one_pass(const matmul *p) {
    return !IS_COMPLEX && p->n > 1 && (!p->adds_mirror || (p->k <= DEPTH / 2 && p->n >= 128));
}

NOT_INLINE void update_in_steps(execution *e, const matmul *given) {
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
    if (hermitian) make_diagonal_real(&p);
    bool at_once = given->adds_mirror && p.n <= MOST_MIRRORED && p.k >= max(p.n, 32) && alpha != 0;
    at_once ? matmul_with_mirror(e, &p) : multiply(e, &p);
    if (given->adds_mirror && !at_once) {
        p.a = transpose_of(given->b);
        p.b = transpose_of(given->a);
        p.a.conjugated ^= hermitian;
        p.b.conjugated ^= hermitian;
        alpha = conjugate_if(hermitian, alpha);
        beta = 1;
        multiply(e, &p);
    }
    if (hermitian) make_diagonal_real(&p);
}

tsr_status cpu_matmul(execution *e, const matmul *p) {
    if (p->c_structure != GENERAL && !goes_in_one_pass(p))
        update_in_steps(e, p);
    else
        multiply(e, p);
    return TSR_SUCCESS;
}
