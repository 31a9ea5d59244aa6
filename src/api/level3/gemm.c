/* C = alpha op(A) op(B) + beta C: general, or with a symmetric or Hermitian factor or result. Each
 * routine makes the reference's checks, says what its factors are, and ends in `multiply`. */
#include "api/level3/product.h"
#include "api/signature.h"
#ifdef TYPE_s
#include "api/mixed/mixed.h"
#endif

INLINE tsr_status status_of(verdict found) {
    return found == REFUSED ? TSR_INVALID_ARGUMENT : TSR_SUCCESS;
}

INLINE tsr_status multiply(const product_arguments *p, product_form f) {
    verdict found = judge_product(p, &f);
    if (found != TO_BE_RUN) return status_of(found);
    matmul product = view_of_product(p, &f);

    /* The transpose of her2k's sum has its two terms the other way round, so alpha and its
     * conjugate trade places. */
    scalar conjugate_alpha;
    if (f.c_structure == HERMITIAN && p->adds_mirror && by_rows(p->call)) {
        conjugate_alpha = conjugate_if(true, *product.alpha);
        product.alpha = &conjugate_alpha;
    }
    return RUN(p->call, matmul, &product);
}

NOT_INLINE tsr_status multiply_batch(const product_arguments *p, const product_form *f) {
    verdict found = judge_product(p, f);
    if (found != TO_BE_RUN) return status_of(found);
    product_operands o = operands_of_batch(p, f, reads_factors(p));
    if (!check_members(p->call, p->count, OPERANDS(&o.a, &o.b, &o.c))) return TSR_INVALID_ARGUMENT;
    matmul product = view_of_product(p, f);
    matmul_members members = spread_product(p, f, &o, &product);
    return RUN(p->call, matmul_batch, &product, &members);
}

INLINE tsr_status gemm(product_arguments *p) {
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    return multiply(p, form_of_gemm(p));
}

/* The batches share this one copy of the code, whatever the width of their integers. */
#ifndef WIDE_INTEGERS
tsr_status gemm_in_type(product_arguments *p) {
    turn_batch_to_columns(p);
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    product_form form = form_of_gemm(p);
    return p->batch == NO_BATCH ? multiply(p, form) : multiply_batch(p, &form);
}
#endif

#ifdef TYPE_s
/* OpenBLAS's sbgemm, whose A and B really hold bf16. It goes on as a native call, in which a real
 * matrix has no conjugate. */
INLINE tsr_status bf16_gemm(product_arguments *p) {
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    p->call = native_call(p->call.name, NULL);
    p->transa = transposes(p->transa) ? TSR_TRANS : TSR_NO_TRANS;
    p->transb = transposes(p->transb) ? TSR_TRANS : TSR_NO_TRANS;
    return tsri_gemm_on_tiles(p, (gemm_types){TSR_BF16, TSR_BF16, TSR_F32, .compute = TSR_F32});
}
#endif

/* For symm and hemm, which are A B or B A. This turns a row-major call round, and sets k. */
INLINE bool check_symm(product_arguments *p) {
    bool left = is_on_left(p->call, p->side);
    if (by_rows(p->call)) SWAP(p->m, p->n);
    p->k = left ? p->m : p->n;
    return check_order(p->call) && CHECK_FLAG(p, tsr_side, side) && CHECK_FLAG(p, tsr_uplo, uplo) &&
           CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_SIZE(p, count) &&
           CHECK_LEADING(p, lda, left ? "m" : "n", p->k) && CHECK_LEADING(p, ldb, "m", p->m) &&
           CHECK_LEADING(p, ldc, "m", p->m);
}

INLINE product_form form_of_symm(const product_arguments *p) {
    matrix a = general_view(p->a, p->lda, TSR_NO_TRANS);
    matrix b = general_view(p->b, p->ldb, TSR_NO_TRANS);
    a.structure = p->structure;
    a.lower = stores_lower(p->call, p->uplo);
    if (is_on_left(p->call, p->side)) return (product_form){a, b, "a", "b", GENERAL};
    return (product_form){b, a, "b", "a", GENERAL};
}

INLINE tsr_status symm(product_arguments *p) {
    if (!check_symm(p)) return TSR_INVALID_ARGUMENT;
    return multiply(p, form_of_symm(p));
}

NOT_INLINE tsr_status symm_batch(product_arguments *p) {
    if (!check_symm(p)) return TSR_INVALID_ARGUMENT;
    product_form form = form_of_symm(p);
    return multiply_batch(p, &form);
}

/* A complex update takes only the kind of transpose that its C is equal to. */
INLINE bool check_trans_of_update(const product_arguments *p, unsigned mirror) {
    if (!IS_COMPLEX) return CHECK_FLAG(p, tsr_op, trans);
    return p->trans == TSR_NO_TRANS || p->trans == mirror ||
           REFUSE(p->call, p->at.trans, "trans is %d, must be TSR_NO_TRANS or %s", (int)p->trans,
                  mirror == TSR_CONJ_TRANS ? "TSR_CONJ_TRANS" : "TSR_TRANS");
}

/* The updates of rank k and 2k, and syrkx: A B^T or A^T B, with ^H for ^T if C is Hermitian. */
INLINE tsr_status syrk(product_arguments *p) {
    call c = p->call;
    unsigned mirror = p->structure == HERMITIAN ? TSR_CONJ_TRANS : TSR_TRANS;
    bool transposed = transposes(p->trans) != by_rows(c);
    const char *rows_name = transposed ? "k" : "n";
    int64_t rows = transposed ? p->k : p->n;
    p->m = p->n;
    if (p->b_is_a) {
        p->b = p->a;
        p->ldb = p->lda;
    }
    if (!(check_order(c) && CHECK_FLAG(p, tsr_uplo, uplo) && check_trans_of_update(p, mirror) &&
          CHECK_SIZE(p, n) && CHECK_SIZE(p, k) && CHECK_LEADING(p, lda, rows_name, rows) &&
          CHECK_LEADING(p, ldb, rows_name, rows) && CHECK_LEADING(p, ldc, "n", p->n)))
        return TSR_INVALID_ARGUMENT;
    matrix a = general_view(p->a, p->lda, transposed ? mirror : TSR_NO_TRANS);
    matrix b = general_view(p->b, p->ldb, transposed ? TSR_NO_TRANS : mirror);
    return multiply(p, (product_form){a, b, "a", p->b_is_a ? "a" : "b", p->structure});
}

#define FAMILY_ARGUMENTS product_arguments

// clang-format off
#define TAIL(_)   FACTOR(_, alpha) IN(_, a) INT(_, lda) IN(_, b) INT(_, ldb) \
                  FACTOR(_, beta) OUT(_, c) INT(_, ldc)
#define GEMM(_)   TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) TAIL(_)
#define GEMMTR(_) UPLO(_, uplo) TRANS(_, transa) TRANS(_, transb) INT(_, n) INT(_, k) TAIL(_)
#define SYMM(_)   SIDE(_, side) UPLO(_, uplo) INT(_, m) INT(_, n) TAIL(_)
#define SYR2K(_)  UPLO(_, uplo) TRANS(_, trans) INT(_, n) INT(_, k) TAIL(_)
#define HER2K(_)  UPLO(_, uplo) TRANS(_, trans) INT(_, n) INT(_, k) FACTOR(_, alpha) \
                  IN(_, a) INT(_, lda) IN(_, b) INT(_, ldb) REAL(_, beta) OUT(_, c) INT(_, ldc)
#define SYRK(_)   UPLO(_, uplo) TRANS(_, trans) INT(_, n) INT(_, k) FACTOR(_, alpha) \
                  IN(_, a) INT(_, lda) FACTOR(_, beta) OUT(_, c) INT(_, ldc)
#define HERK(_)   UPLO(_, uplo) TRANS(_, trans) INT(_, n) INT(_, k) REAL(_, alpha) \
                  IN(_, a) INT(_, lda) REAL(_, beta) OUT(_, c) INT(_, ldc)

#define GEMM_LISTED(_)  TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) \
                        FACTOR(_, alpha) INS(_, a) INT(_, lda) INS(_, b) INT(_, ldb) \
                        FACTOR(_, beta) OUTS(_, c) INT(_, ldc) INT(_, count)
#define STRIDED_TAIL(_) FACTOR(_, alpha) IN(_, a) INT(_, lda) INT(_, stride_a) \
                        IN(_, b) INT(_, ldb) INT(_, stride_b) \
                        FACTOR(_, beta) OUT(_, c) INT(_, ldc) INT(_, stride_c) INT(_, count)
#define GEMM_STRIDED(_) TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) INT(_, k) \
                        STRIDED_TAIL(_)
#define SYMM_STRIDED(_) SIDE(_, side) UPLO(_, uplo) INT(_, m) INT(_, n) STRIDED_TAIL(_)

ENTRANCES(gemm, GEMM, gemm, .structure = GENERAL)
ENTRANCES(gemmtr, GEMMTR, gemm, .structure = TRIANGULAR)
ENTRANCES(gemmt, GEMMTR, gemm, .structure = TRIANGULAR)
ENTRANCES(symm, SYMM, symm, .structure = SYMMETRIC)
ENTRANCES(syrk, SYRK, syrk, .structure = SYMMETRIC, .b_is_a = true)
ENTRANCES(syr2k, SYR2K, syrk, .structure = SYMMETRIC, .adds_mirror = true)
NATIVE_ENTRANCE(syrkx, SYR2K, syrk, .structure = TRIANGULAR)
NATIVE_ENTRANCE(gemm_batched, GEMM_LISTED, gemm_in_type,
                .structure = GENERAL, .batch = LISTED_BATCH)
NATIVE_ENTRANCE(gemm_strided_batched, GEMM_STRIDED, gemm_in_type,
                .structure = GENERAL, .batch = STRIDED_BATCH)
STANDARD_ENTRANCES(gemm_batch_strided, GEMM_STRIDED, gemm_in_type,
                   .structure = GENERAL, .batch = STRIDED_BATCH)
NATIVE_ENTRANCE(symm_strided_batched, SYMM_STRIDED, symm_batch,
                .structure = SYMMETRIC, .batch = STRIDED_BATCH)
#ifdef TYPE_s
STANDARD_ENTRANCES(bgemm, GEMM, bf16_gemm, .structure = GENERAL, .count = 1)
#endif
#if IS_COMPLEX
/* The name allows three real products in place of four, which would be less accurate. */
STANDARD_ENTRANCES(gemm3m, GEMM, gemm, .structure = GENERAL)
ENTRANCES(hemm, SYMM, symm, .structure = HERMITIAN)
ENTRANCES(herk, HERK, syrk,
          .structure = HERMITIAN, .b_is_a = true, .real_alpha = true, .real_beta = true)
ENTRANCES(her2k, HER2K, syrk, .structure = HERMITIAN, .adds_mirror = true, .real_beta = true)
NATIVE_ENTRANCE(herkx, HER2K, syrk, .structure = HERMITIAN, .real_beta = true)
NATIVE_ENTRANCE(hemm_strided_batched, SYMM_STRIDED, symm_batch,
                .structure = HERMITIAN, .batch = STRIDED_BATCH)
#endif
// clang-format on
