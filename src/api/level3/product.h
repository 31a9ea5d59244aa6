/* The family of level 3's products, C = alpha op(A) op(B) + beta C. gemm.c has its routines. The
 * steps here also serve each group of groups.c, and mixed/gemm.c. */
#pragma once

#include "api/batch.h"
#include "api/views.h"

/* This is the same struct in every type, so that a call with types at run time can fill it. */
typedef struct {
    call call;

    structure structure; /* of A in symm and hemm, and otherwise of C */
    bool b_is_a;         /* an update of rank k, which takes no B */
    bool adds_mirror;    /* an update of rank 2k */
    bool real_alpha, real_beta;
    batch_form batch;

    unsigned side, uplo, trans, transa, transb;
    int64_t m, n, k, lda, ldb, ldc;
    int64_t count, stride_a, stride_b, stride_c;
    const void *alpha, *beta, *a, *b, *c;
    struct {
        int side, uplo, trans, transa, transb, m, n, k, lda, ldb, ldc;
        int count, stride_a, stride_b, stride_c, alpha, beta, a, b, c;
    } at;
} product_arguments;

/* gemm or a batch of them, after the call has been logged. */
tsr_status gemm_in_type(product_arguments *p) PER_TYPE(gemm_in_type);

/* A product in the back end's terms. A symmetric A may stand on either side, so each factor brings
 * the name that it has in the call. */
typedef struct {
    matrix left, right;
    const char *left_name, *right_name;
    structure c_structure;
} product_form;

/* ---- gemm, and gemmtr, which has no m and fills one triangle of C ---- */

/* Turns a row-major batch into a column-major one. check_gemm does so for a standard routine. */
INLINE void turn_batch_to_columns(product_arguments *p) {
    if (!by_rows(p->call)) return;
    p->call.entrance = CBLAS_BY_COLUMNS;
    TRADE(p, m, n);
    TRADE(p, transa, transb);
    TRADE(p, a, b);
    TRADE(p, lda, ldb);
    TRADE(p, stride_a, stride_b);
}

/* Makes the reference's checks. It checks the flags first, and then turns a row-major call into a
 * column-major one, by (A B)^T = B^T A^T. */
INLINE bool check_gemm(product_arguments *p) {
    if (!(check_order(p->call) && CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_FLAG(p, tsr_op, transa) &&
          CHECK_FLAG(p, tsr_op, transb)))
        return false;
    bool has_m = p->structure == GENERAL;
    const char *m_name = has_m ? "m" : "n";
    if (!has_m) p->m = p->n;
    if (by_rows(p->call)) {
        SWAP(p->m, p->n);
        SWAP(p->transa, p->transb);
        SWAP(p->a, p->b);
        SWAP(p->lda, p->ldb);
    }
    bool a_transposed = transposes(p->transa);
    bool b_transposed = transposes(p->transb);
    return (!has_m || CHECK_SIZE(p, m)) && CHECK_SIZE(p, n) && CHECK_SIZE(p, k) &&
           CHECK_SIZE(p, count) &&
           CHECK_LEADING(p, lda, a_transposed ? "k" : m_name, a_transposed ? p->k : p->m) &&
           CHECK_LEADING(p, ldb, b_transposed ? "n" : "k", b_transposed ? p->n : p->k) &&
           CHECK_LEADING(p, ldc, m_name, p->m);
}

INLINE product_form form_of_gemm(const product_arguments *p) {
    return (product_form){.left = general_view(p->a, p->lda, p->transa),
                          .right = general_view(p->b, p->ldb, p->transb),
                          .left_name = "a",
                          .right_name = "b",
                          .c_structure = p->structure};
}

/* ---- Every product, after the reference's checks and with m, n and k set ---- */

INLINE footprint footprint_of_left(const product_arguments *p, const product_form *f) {
    return op_footprint(f->left_name, f->left.base, f->left.transposed, p->m, p->k, f->left.step);
}

INLINE footprint footprint_of_right(const product_arguments *p, const product_form *f) {
    return op_footprint(f->right_name, f->right.base, f->right.transposed, p->k, p->n,
                        f->right.step);
}

INLINE footprint footprint_of_c(const product_arguments *p) {
    return matrix_footprint("c", p->c, p->m, p->n, p->ldc);
}

/* The inputs are checked in the call's order, where a symmetric factor comes first. */
INLINE bool a_is_on_right(const product_form *f) { return has_mirror(&f->right); }

INLINE footprint footprint_of_a(const product_arguments *p, const product_form *f) {
    return a_is_on_right(f) ? footprint_of_right(p, f) : footprint_of_left(p, f);
}

INLINE footprint footprint_of_b(const product_arguments *p, const product_form *f) {
    return a_is_on_right(f) ? footprint_of_left(p, f) : footprint_of_right(p, f);
}

INLINE const void *alpha_of(const product_arguments *p) {
    return factor_for_inputs(p->call.handle, p->alpha, p->a && p->b);
}

INLINE bool reads_factors(const product_arguments *p) {
    return p->k > 0 && !factor_is(p->call.handle, alpha_of(p), p->real_alpha, 0);
}

INLINE bool is_empty_product(const product_arguments *p) {
    return p->m == 0 || p->n == 0 || is_empty_batch(p->batch, p->count);
}

INLINE bool leaves_c_alone(const product_arguments *p) {
    return !reads_factors(p) && factor_is(p->call.handle, p->beta, p->real_beta, 1);
}

typedef enum { REFUSED, NOTHING_TO_DO, TO_BE_RUN } verdict;

/* The quick returns, and a native call's checks of what it will touch. */
INLINE verdict judge_product(const product_arguments *p, const product_form *f) {
    call c = p->call;
    if (is_empty_product(p)) return NOTHING_TO_DO;
    if (!has_factors(c, p->alpha, p->beta)) return REFUSED;
    if (leaves_c_alone(p)) return NOTHING_TO_DO;
    if (!is_native(c)) return TO_BE_RUN;
    if (reads_factors(p) &&
        !(check_operand(c, footprint_of_a(p, f)) && check_operand(c, footprint_of_b(p, f))))
        return REFUSED;
    return check_operand(c, footprint_of_c(p)) ? TO_BE_RUN : REFUSED;
}

INLINE matmul view_of_product(const product_arguments *p, const product_form *f) {
    matrix left = f->left;
    matrix right = f->right;
    int64_t ldc = p->ldc;
    if (is_native(p->call)) {
        left.step = tame_stride(footprint_of_left(p, f));
        right.step = tame_stride(footprint_of_right(p, f));
        ldc = tame_stride(footprint_of_c(p));
    }
    return (matmul){.m = p->m,
                    .n = p->n,
                    .k = p->k,
                    .a = left,
                    .b = right,
                    .c = (scalar *)p->c,
                    .ldc = ldc,
                    .c_structure = f->c_structure,
                    .c_lower = f->c_structure != GENERAL && stores_lower(p->call, p->uplo),
                    .adds_mirror = p->adds_mirror,
                    .real_alpha = p->real_alpha,
                    .alpha = alpha_of(p),
                    .beta = p->beta,
                    .routine = p->call.name};
}

/* ---- Batches ---- */

typedef struct {
    batch_operand a, b, c;
} product_operands;

INLINE product_operands operands_of_batch(const product_arguments *p, const product_form *f,
                                          bool multiplies) {
    operand_use of_factors = input_if(multiplies);
    return (product_operands){BATCH_OPERAND(p, a, footprint_of_a(p, f), of_factors),
                              BATCH_OPERAND(p, b, footprint_of_b(p, f), of_factors),
                              BATCH_OPERAND(p, c, footprint_of_c(p), OUTPUT)};
}

/* Finds the spreads for a view, and clears those of its pointers that are really lists. */
INLINE matmul_members spread_product(const product_arguments *p, const product_form *f,
                                     const product_operands *o, matmul *product) {
    matmul_members members = {
        .count = p->count,
        .a = spread_of(a_is_on_right(f) ? &o->b : &o->a, p->count, product->a.base),
        .b = spread_of(a_is_on_right(f) ? &o->a : &o->b, p->count, product->b.base),
        .c = spread_of(&o->c, p->count, product->c)};
    if (p->batch == LISTED_BATCH) {
        product->a.base = NULL;
        product->b.base = NULL;
        product->c = NULL;
    }
    return members;
}
