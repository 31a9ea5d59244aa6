/* C = alpha op(A) op(B) + beta C: general, or with a symmetric or Hermitian factor or result. */
#include "api/batch.h"
#include "api/signature.h"
#ifdef TYPE_s
#include "api/mixed/mixed.h"
#endif

/* What follows the reference's checks. The factors have these names in a native call. */
INLINE tsr_status multiply(const arguments *p, const char *left_name, matrix left,
                           const char *right_name, matrix right, structure of_c) {
    call c = p->call;
    if (p->m == 0 || p->n == 0 || is_empty_batch(p)) return TSR_SUCCESS;
    if (!check_factors(p)) return TSR_INVALID_ARGUMENT;
    bool multiplies = p->k > 0 && !alpha_is_zero(p);
    if (!multiplies && beta_is(p, 1)) return TSR_SUCCESS;

    footprint a = op_footprint(left_name, left.base, left.transposed, p->m, p->k, left.step);
    footprint b = op_footprint(right_name, right.base, right.transposed, p->k, p->n, right.step);
    footprint output = matrix_footprint("c", p->c, p->m, p->n, p->ldc);
    if (is_native(p)) {
        left.step = tame_stride(a);
        right.step = tame_stride(b);
    }
    if (has_mirror(&right)) SWAP(a, b);
    if (is_native(p) && !((!multiplies || (check_operand(c, a) && check_operand(c, b))) &&
                          check_operand(c, output)))
        return TSR_INVALID_ARGUMENT;

    /* The transpose of her2k's sum has its two terms the other way round. */
    bool swaps_terms = of_c == HERMITIAN && p->adds_mirror && by_rows(c);
    scalar swapped_alpha = swaps_terms ? conjugate_if(true, *p->alpha) : 0;
    matmul product = {.m = p->m,
                      .n = p->n,
                      .k = p->k,
                      .a = left,
                      .b = right,
                      .c = (scalar *)p->c,
                      .ldc = is_native(p) ? tame_stride(output) : p->ldc,
                      .c_structure = of_c,
                      .c_lower = of_c != GENERAL && stores_lower(c, p->uplo),
                      .adds_mirror = p->adds_mirror,
                      .real_alpha = p->real_alpha,
                      .alpha = swaps_terms ? &swapped_alpha : p->alpha,
                      .beta = p->beta,
                      .routine = c.name};
    if (!is_batch(p)) return RUN(c, matmul, &product);
    batch_operand all[] = {BATCH_OPERAND(p, a, a, input_if(multiplies)),
                           BATCH_OPERAND(p, b, b, input_if(multiplies)),
                           BATCH_OPERAND(p, c, output, OUTPUT)};
    if (c.part)
        return check_group_members(c, p->count, p->members_before, all, 3) ? TSR_SUCCESS
                                                                           : TSR_INVALID_ARGUMENT;
    if (!p->group_product && !check_members(c, p->count, all, 3)) return TSR_INVALID_ARGUMENT;
    bool from_right = has_mirror(&right);
    matmul_members members = {p->count, spread_of(&all[from_right], p->count, left.base),
                              spread_of(&all[!from_right], p->count, right.base),
                              spread_of(&all[2], p->count, p->c)};
    if (p->listed) product.a.base = product.b.base = product.c = NULL;
    if (!p->group_product) return RUN(c, matmul_batch, &product, &members);
    *p->group_product = product;
    *p->group_members = members;
    return TSR_SUCCESS;
}

/* Turns a row-major call into a column-major one, and makes the reference's checks. */
INLINE bool check_gemm(arguments *p) {
    if (!check_flags(p)) return false;
    const char *m_name = p->at.m ? "m" : "n";
    if (!p->at.m) p->m = p->n;
    if (by_rows(p->call)) { /* (A B)^T = B^T A^T */
        SWAP(p->m, p->n);
        SWAP(p->transa, p->transb);
        SWAP(p->a, p->b);
        SWAP(p->lda, p->ldb);
    }
    bool a_transposed = transposes(p->transa), b_transposed = transposes(p->transb);
    return check_sizes(p) &&
           CHECK_LEADING(p, lda, a_transposed ? "k" : m_name, a_transposed ? p->k : p->m) &&
           CHECK_LEADING(p, ldb, b_transposed ? "n" : "k", b_transposed ? p->n : p->k) &&
           CHECK_LEADING(p, ldc, m_name, p->m);
}

/* gemm, and gemmtr, which has no m and fills one triangle of C. */
INLINE tsr_status gemm(arguments *p) {
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    matrix a = general_view(p->a, p->lda, p->transa), b = general_view(p->b, p->ldb, p->transb);
    return multiply(p, "a", a, "b", b, p->structure);
}

#ifdef TYPE_s
/* OpenBLAS's sbgemm: A and B really hold bf16. */
INLINE tsr_status bf16_gemm(arguments *p) {
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    tsr_op transa = transposes(p->transa) ? TSR_TRANS : TSR_NO_TRANS;
    tsr_op transb = transposes(p->transb) ? TSR_TRANS : TSR_NO_TRANS;
    return tsr_gemm_ex(UNLOGGED(p->call), transa, transb, p->m, p->n, p->k, p->alpha, p->a,
                       TSR_BF16, p->lda, p->b, TSR_BF16, p->ldb, p->beta, (scalar *)p->c, TSR_F32,
                       p->ldc, TSR_F32);
}
#endif

/* symm and hemm: A B or B A. */
INLINE tsr_status symm(arguments *p) {
    bool left = is_on_left(p);
    if (by_rows(p->call)) SWAP(p->m, p->n);
    if (!(check_flags(p) && check_sizes(p) &&
          CHECK_LEADING(p, lda, left ? "m" : "n", left ? p->m : p->n) &&
          CHECK_LEADING(p, ldb, "m", p->m) && CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    p->k = left ? p->m : p->n;
    matrix a = general_view(p->a, p->lda, TSR_NO_TRANS);
    matrix b = general_view(p->b, p->ldb, TSR_NO_TRANS);
    a.structure = p->structure;
    a.lower = stores_lower(p->call, p->uplo);
    return left ? multiply(p, "a", a, "b", b, GENERAL) : multiply(p, "b", b, "a", a, GENERAL);
}

/* The updates of rank k and 2k: A B^T or A^T B, where B is A unless the routine takes one. */
INLINE tsr_status syrk(arguments *p) {
    call c = p->call;
    bool hermitian = p->structure == HERMITIAN;
    unsigned mirror = hermitian ? TSR_CONJ_TRANS : TSR_TRANS;
    bool transposed = transposes(p->trans) != by_rows(c);
    const char *rows_name = transposed ? "k" : "n";
    int64_t rows = transposed ? p->k : p->n;
    if (!(check_order(c) && CHECK_FLAG(p, UPLO, uplo) &&
          (!IS_COMPLEX || p->trans == TSR_NO_TRANS || p->trans == mirror ||
           REFUSE(c, p->at.trans, "trans is %d, must be TSR_NO_TRANS or %s", (int)p->trans,
                  hermitian ? "TSR_CONJ_TRANS" : "TSR_TRANS")) &&
          CHECK_FLAG(p, TRANS, trans) && check_sizes(p) && CHECK_LEADING(p, lda, rows_name, rows) &&
          (!p->at.b || CHECK_LEADING(p, ldb, rows_name, rows)) && CHECK_LEADING(p, ldc, "n", p->n)))
        return TSR_INVALID_ARGUMENT;
    p->m = p->n;

    matrix a = general_view(p->a, p->lda, transposed ? mirror : TSR_NO_TRANS);
    matrix b = general_view(p->at.b ? p->b : p->a, p->at.b ? p->ldb : p->lda,
                            transposed ? TSR_NO_TRANS : mirror);
    return multiply(p, "a", a, p->at.b ? "b" : "a", b, p->structure);
}

NOT_INLINE tsr_status symm_batch(arguments *p) { return symm(p); }

#ifndef WIDE_INTEGERS
tsr_status run_gemm_batch(arguments *p) {
    turn_to_columns(p);
    return gemm(p);
}
#endif

// clang-format off
#define A_AND_B(_) FACTOR(_, alpha) MATRIX(_, IN, a) MATRIX(_, IN, b)
#define BETA_C(_, kind) kind(_, beta) MATRIX(_, OUT, c)
#define RANK_K(_) UPLO(_, uplo) TRANS(_, trans) INT(_, n) INT(_, k)
#define GEMM(_)   TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) \
                  A_AND_B(_) BETA_C(_, FACTOR)
#define GEMMTR(_) UPLO(_, uplo) TRANS(_, transa) TRANS(_, transb) INT(_, n) INT(_, k) \
                  A_AND_B(_) BETA_C(_, FACTOR)
#define SYMM(_)   SIDE(_, side) UPLO(_, uplo) INT(_, m) INT(_, n) A_AND_B(_) BETA_C(_, FACTOR)
#define SYRK(_)   RANK_K(_) FACTOR(_, alpha) MATRIX(_, IN, a) BETA_C(_, FACTOR)
#define HERK(_)   RANK_K(_) REAL(_, alpha) MATRIX(_, IN, a) BETA_C(_, REAL)
#define SYR2K(_)  RANK_K(_) A_AND_B(_) BETA_C(_, FACTOR)
#define HER2K(_)  RANK_K(_) A_AND_B(_) BETA_C(_, REAL)
#define LISTS(_)   FACTOR(_, alpha) MATRIX(_, INS, a) MATRIX(_, INS, b) FACTOR(_, beta) \
                   MATRIX(_, OUTS, c) INT(_, count)
#define STRIDES(_) FACTOR(_, alpha) MATRICES(_, IN, a) MATRICES(_, IN, b) FACTOR(_, beta) \
                   MATRICES(_, OUT, c) INT(_, count)
#define GEMM_LISTED(_)  TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) LISTS(_)
#define GEMM_STRIDED(_) TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) STRIDES(_)
#define SYMM_STRIDED(_) SIDE(_, side) UPLO(_, uplo) INT(_, m) INT(_, n) STRIDES(_)
// clang-format on

ENTRANCES(gemm, GEMM, gemm, .structure = GENERAL)
ENTRANCES(gemmtr, GEMMTR, gemm, .structure = TRIANGULAR)
ENTRANCES(gemmt, GEMMTR, gemm, .structure = TRIANGULAR)
ENTRANCES(symm, SYMM, symm, .structure = SYMMETRIC)
ENTRANCES(syrk, SYRK, syrk, .structure = SYMMETRIC)
ENTRANCES(syr2k, SYR2K, syrk, .structure = SYMMETRIC, .adds_mirror = true)
NATIVE_ENTRANCE(syrkx, SYR2K, syrk, .structure = TRIANGULAR)
NATIVE_ENTRANCE(gemm_batched, GEMM_LISTED, run_gemm_batch, .structure = GENERAL, .listed = true)
NATIVE_ENTRANCE(gemm_strided_batched, GEMM_STRIDED, run_gemm_batch, .structure = GENERAL)
STANDARD_ENTRANCES(gemm_batch_strided, GEMM_STRIDED, run_gemm_batch, .structure = GENERAL)
NATIVE_ENTRANCE(symm_strided_batched, SYMM_STRIDED, symm_batch, .structure = SYMMETRIC)
#ifdef TYPE_s
STANDARD_ENTRANCES(bgemm, GEMM, bf16_gemm, .structure = GENERAL)
#endif
#if IS_COMPLEX
/* The name allows three real products in place of four, which would be less accurate. */
STANDARD_ENTRANCES(gemm3m, GEMM, gemm, .structure = GENERAL)
NATIVE_ENTRANCE(hemm_strided_batched, SYMM_STRIDED, symm_batch, .structure = HERMITIAN)
NATIVE_ENTRANCE(herkx, HER2K, syrk, .structure = HERMITIAN, .real_beta = true)
ENTRANCES(hemm, SYMM, symm, .structure = HERMITIAN)
ENTRANCES(herk, HERK, syrk, .structure = HERMITIAN, .real_alpha = true, .real_beta = true)
ENTRANCES(her2k, HER2K, syrk, .structure = HERMITIAN, .adds_mirror = true, .real_beta = true)
#endif
