/* The standard C interface to the BLAS. Each routine has a twin whose name ends in _64 and whose
 * integers are int64_t, such as cblas_dgemm_64.
 *
 * The routines mean what their namesakes in tessera.h do, but a matrix may also be stored by rows,
 * cblas_?trmm works in place, cblas_i?amax counts from 0, and errors go to cblas_xerbla. */
#ifndef CBLAS_H
#define CBLAS_H

#include <inttypes.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor } CBLAS_LAYOUT;
typedef enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans, CblasConjTrans } CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower } CBLAS_UPLO;
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit } CBLAS_DIAG;
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight } CBLAS_SIDE;

/* The older name is a macro, so that `enum CBLAS_ORDER` works too. */
#define CBLAS_ORDER CBLAS_LAYOUT
#define CBLAS_INDEX size_t
#ifndef CBLAS_INT
#define CBLAS_INT int32_t
#endif
#ifndef CBLAS_IFMT
#define CBLAS_IFMT PRId32
#endif

/* In the lists below, t is the type's letter, w is empty or _64, and Int is the integer type. An
 * array holds Element, a scalar is passed as Scalar, and Real is the type of a real part. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define TSR_CBLAS_ANY_TYPE(t, w, Int, Element, Scalar) \
    /* Level 1 */ \
    void cblas_##t##swap##w(Int n, Element *x, Int incx, Element *y, Int incy); \
    void cblas_##t##copy##w(Int n, const Element *x, Int incx, Element *y, Int incy); \
    void cblas_##t##scal##w(Int n, Scalar alpha, Element *x, Int incx); \
    void cblas_##t##axpy##w(Int n, Scalar alpha, const Element *x, Int incx, Element *y, \
        Int incy); \
    void cblas_##t##axpby##w(Int n, Scalar alpha, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy); \
    CBLAS_INDEX cblas_i##t##amax##w(Int n, const Element *x, Int incx); \
    /* Level 2 */ \
    void cblas_##t##gemv##w(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, \
        Scalar alpha, const Element *a, Int lda, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy); \
    void cblas_##t##gbmv##w(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, Int kl, \
        Int ku, Scalar alpha, const Element *a, Int lda, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy); \
    void cblas_##t##trmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Int lda, Element *x, Int incx); \
    void cblas_##t##tbmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, Int k, const Element *a, Int lda, Element *x, Int incx); \
    void cblas_##t##tpmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Element *x, Int incx); \
    void cblas_##t##trsv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Int lda, Element *x, Int incx); \
    void cblas_##t##tbsv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, Int k, const Element *a, Int lda, Element *x, Int incx); \
    void cblas_##t##tpsv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Element *x, Int incx); \
    /* Level 3 */ \
    void cblas_##t##gemm##w(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, \
        Int m, Int n, Int k, Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, \
        Scalar beta, Element *c, Int ldc); \
    void cblas_##t##gemmtr##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        const Element *b, Int ldb, Scalar beta, Element *c, Int ldc); \
    void cblas_##t##gemmt##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        const Element *b, Int ldb, Scalar beta, Element *c, Int ldc); \
    void cblas_##t##symm##w(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, Int m, Int n, \
        Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, Scalar beta, \
        Element *c, Int ldc); \
    void cblas_##t##syrk##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Scalar alpha, const Element *a, Int lda, Scalar beta, Element *c, Int ldc); \
    void cblas_##t##syr2k##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, Scalar beta, \
        Element *c, Int ldc); \
    void cblas_##t##trmm##w(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, \
        CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, Int m, Int n, Scalar alpha, const Element *a, \
        Int lda, Element *b, Int ldb); \
    void cblas_##t##trsm##w(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, \
        CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, Int m, Int n, Scalar alpha, const Element *a, \
        Int lda, Element *b, Int ldb); \
    /* Batches, with MKL's arguments */ \
    void cblas_##t##gemm_batch##w(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa, \
        const CBLAS_TRANSPOSE *transb, const Int *m, const Int *n, const Int *k, \
        const Element *alpha, const Element **a, const Int *lda, const Element **b, \
        const Int *ldb, const Element *beta, Element **c, const Int *ldc, Int group_count, \
        const Int *group_size); \
    void cblas_##t##gemm_batch_strided##w(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int m, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        Int stride_a, const Element *b, Int ldb, Int stride_b, Scalar beta, Element *c, Int ldc, \
        Int stride_c, Int count);

#define TSR_CBLAS_REAL_TYPE(t, w, Int, Real) \
    TSR_CBLAS_ANY_TYPE(t, w, Int, Real, Real) \
    /* Level 1 */ \
    Real cblas_##t##dot##w(Int n, const Real *x, Int incx, const Real *y, Int incy); \
    Real cblas_##t##nrm2##w(Int n, const Real *x, Int incx); \
    Real cblas_##t##asum##w(Int n, const Real *x, Int incx); \
    void cblas_##t##rot##w(Int n, Real *x, Int incx, Real *y, Int incy, Real c, Real s); \
    void cblas_##t##rotg##w(Real *a, Real *b, Real *c, Real *s); \
    void cblas_##t##rotm##w(Int n, Real *x, Int incx, Real *y, Int incy, const Real *param); \
    void cblas_##t##rotmg##w(Real *d1, Real *d2, Real *x1, Real y1, Real *param); \
    /* Level 2 */ \
    void cblas_##t##symv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *a, Int lda, const Real *x, Int incx, Real beta, Real *y, Int incy); \
    void cblas_##t##sbmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Int k, Real alpha, \
        const Real *a, Int lda, const Real *x, Int incx, Real beta, Real *y, Int incy); \
    void cblas_##t##spmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *a, const Real *x, Int incx, Real beta, Real *y, Int incy); \
    void cblas_##t##ger##w(CBLAS_LAYOUT layout, Int m, Int n, Real alpha, const Real *x, \
        Int incx, const Real *y, Int incy, Real *a, Int lda); \
    void cblas_##t##syr##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, Real *a, Int lda); \
    void cblas_##t##spr##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, Real *a); \
    void cblas_##t##syr2##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, const Real *y, Int incy, Real *a, Int lda); \
    void cblas_##t##spr2##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, const Real *y, Int incy, Real *a);

/* r is the letter of the real type. */
#define TSR_CBLAS_COMPLEX_TYPE(t, r, w, Int, Real) \
    TSR_CBLAS_ANY_TYPE(t, w, Int, void, const void *) \
    /* Level 1 */ \
    void cblas_##t##dotu_sub##w(Int n, const void *x, Int incx, const void *y, Int incy, \
        void *result); \
    void cblas_##t##dotc_sub##w(Int n, const void *x, Int incx, const void *y, Int incy, \
        void *result); \
    Real cblas_##r##t##nrm2##w(Int n, const void *x, Int incx); \
    Real cblas_##r##t##asum##w(Int n, const void *x, Int incx); \
    Real cblas_##r##cabs1##w(const void *z); \
    void cblas_##t##r##scal##w(Int n, Real alpha, void *x, Int incx); \
    void cblas_##t##r##rot##w(Int n, void *x, Int incx, void *y, Int incy, Real c, Real s); \
    void cblas_##t##rotg##w(void *a, void *b, Real *c, void *s); \
    /* Level 2 */ \
    void cblas_##t##hemv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *a, Int lda, const void *x, Int incx, const void *beta, void *y, Int incy); \
    void cblas_##t##hbmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Int k, \
        const void *alpha, const void *a, Int lda, const void *x, Int incx, const void *beta, \
        void *y, Int incy); \
    void cblas_##t##hpmv##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *a, const void *x, Int incx, const void *beta, void *y, Int incy); \
    void cblas_##t##geru##w(CBLAS_LAYOUT layout, Int m, Int n, const void *alpha, const void *x, \
        Int incx, const void *y, Int incy, void *a, Int lda); \
    void cblas_##t##gerc##w(CBLAS_LAYOUT layout, Int m, Int n, const void *alpha, const void *x, \
        Int incx, const void *y, Int incy, void *a, Int lda); \
    void cblas_##t##her##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const void *x, Int incx, void *a, Int lda); \
    void cblas_##t##hpr##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const void *x, Int incx, void *a); \
    void cblas_##t##her2##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *x, Int incx, const void *y, Int incy, void *a, Int lda); \
    void cblas_##t##hpr2##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *x, Int incx, const void *y, Int incy, void *a); \
    /* Level 3 */ \
    void cblas_##t##hemm##w(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, Int m, Int n, \
        const void *alpha, const void *a, Int lda, const void *b, Int ldb, const void *beta, \
        void *c, Int ldc); \
    void cblas_##t##herk##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Real alpha, const void *a, Int lda, Real beta, void *c, Int ldc); \
    void cblas_##t##her2k##w(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, const void *alpha, const void *a, Int lda, const void *b, Int ldb, Real beta, \
        void *c, Int ldc);

#define TSR_CBLAS_ROUTINES(w, Int) \
    TSR_CBLAS_REAL_TYPE(s, w, Int, float) \
    TSR_CBLAS_REAL_TYPE(d, w, Int, double) \
    TSR_CBLAS_COMPLEX_TYPE(c, s, w, Int, float) \
    TSR_CBLAS_COMPLEX_TYPE(z, d, w, Int, double) \
    float cblas_sdsdot##w(Int n, float alpha, const float *x, Int incx, const float *y, \
        Int incy); \
    double cblas_dsdot##w(Int n, const float *x, Int incx, const float *y, Int incy); \
    void cblas_xerbla##w(Int position, const char *routine, const char *format, ...);

/* NOLINTEND(bugprone-macro-parentheses) */

TSR_CBLAS_ROUTINES(, int32_t)
TSR_CBLAS_ROUTINES(_64, int64_t)

/* clang-format on */

#undef TSR_CBLAS_ANY_TYPE
#undef TSR_CBLAS_REAL_TYPE
#undef TSR_CBLAS_COMPLEX_TYPE
#undef TSR_CBLAS_ROUTINES

#ifdef __cplusplus
}
#endif

#endif
