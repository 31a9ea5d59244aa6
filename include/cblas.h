/* The standard C interface to the BLAS. Each routine has a twin whose name ends in _64 and whose
 * integers are int64_t, such as cblas_dgemm_64. That is also spelled cblas_dgemm64_.
 *
 * The reference's two switches work here. With WeirdNEC, CBLAS_INT is int64_t and the plain names
 * stand for the twins. With CBLAS_API64, API_SUFFIX(cblas_dgemm) names the twin.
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
typedef enum CBLAS_TRANSPOSE {
    CblasNoTrans = 111,
    CblasTrans,
    CblasConjTrans,
    CblasConjNoTrans /* OpenBLAS's: the conjugate, not transposed */
} CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower } CBLAS_UPLO;
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit } CBLAS_DIAG;
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight } CBLAS_SIDE;

/* The older name is a macro, so that `enum CBLAS_ORDER` works too. */
#define CBLAS_ORDER CBLAS_LAYOUT
#define CBLAS_INDEX size_t

#ifndef CBLAS_INT
#ifdef WeirdNEC
#define CBLAS_INT int64_t
#else
#define CBLAS_INT int32_t
#endif
#endif

#ifndef CBLAS_IFMT
#ifdef WeirdNEC
#define CBLAS_IFMT PRId64
#else
#define CBLAS_IFMT PRId32
#endif
#endif

#ifndef API_SUFFIX
#ifdef CBLAS_API64
#define API_SUFFIX(name) name##_64
#else
#define API_SUFFIX(name) name
#endif
#endif

/* OpenBLAS's calls about itself. Only libblas.so.3 has these, and they answer for Tessera. */
void openblas_set_num_threads(int threads);
void goto_set_num_threads(int threads);
int openblas_get_num_threads(void);
int openblas_get_num_procs(void);
int openblas_get_parallel(void);   /* 1: the library has threads of its own */
char *openblas_get_config(void);   /* such as "Tessera 0.1.0 avx2 MAX_THREADS=1024" */
char *openblas_get_corename(void); /* the instruction set in use */

/* In the lists below, t is the type's letter, f spells a name and its parameters, and Int is the
 * integer type. An array holds Element, a scalar is passed as Scalar, and Real is the type of a
 * real part. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define TSR_CBLAS_PLAIN(name, parameters) name parameters
#define TSR_CBLAS_WIDENED(name, parameters) name parameters __asm__(#name "_64")
#define TSR_CBLAS_TWIN(name, parameters) name##_64 parameters
#define TSR_CBLAS_AS_IN_JULIA(name, parameters) name##64_ parameters
#define TSR_CBLAS_COMPLEX(Real) __extension__ Real _Complex

#define TSR_CBLAS_ANY_TYPE(t, f, Int, Element, Scalar) \
    /* Level 1 */ \
    void f(cblas_##t##swap, (Int n, Element *x, Int incx, Element *y, Int incy)); \
    void f(cblas_##t##copy, (Int n, const Element *x, Int incx, Element *y, Int incy)); \
    void f(cblas_##t##scal, (Int n, Scalar alpha, Element *x, Int incx)); \
    void f(cblas_##t##axpy, (Int n, Scalar alpha, const Element *x, Int incx, Element *y, \
        Int incy)); \
    void f(cblas_##t##axpby, (Int n, Scalar alpha, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy)); \
    CBLAS_INDEX f(cblas_i##t##amax, (Int n, const Element *x, Int incx)); \
    /* Level 2 */ \
    void f(cblas_##t##gemv, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, \
        Scalar alpha, const Element *a, Int lda, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy)); \
    void f(cblas_##t##gbmv, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, Int kl, \
        Int ku, Scalar alpha, const Element *a, Int lda, const Element *x, Int incx, Scalar beta, \
        Element *y, Int incy)); \
    void f(cblas_##t##trmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Int lda, Element *x, Int incx)); \
    void f(cblas_##t##tbmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, Int k, const Element *a, Int lda, Element *x, Int incx)); \
    void f(cblas_##t##tpmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Element *x, Int incx)); \
    void f(cblas_##t##trsv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Int lda, Element *x, Int incx)); \
    void f(cblas_##t##tbsv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, Int k, const Element *a, Int lda, Element *x, Int incx)); \
    void f(cblas_##t##tpsv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, \
        CBLAS_DIAG diag, Int n, const Element *a, Element *x, Int incx)); \
    /* Level 3 */ \
    void f(cblas_##t##gemm, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, \
        Int m, Int n, Int k, Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, \
        Scalar beta, Element *c, Int ldc)); \
    void f(cblas_##t##gemmtr, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        const Element *b, Int ldb, Scalar beta, Element *c, Int ldc)); \
    void f(cblas_##t##gemmt, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        const Element *b, Int ldb, Scalar beta, Element *c, Int ldc)); \
    void f(cblas_##t##symm, (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, Int m, Int n, \
        Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, Scalar beta, \
        Element *c, Int ldc)); \
    void f(cblas_##t##syrk, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Scalar alpha, const Element *a, Int lda, Scalar beta, Element *c, Int ldc)); \
    void f(cblas_##t##syr2k, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Scalar alpha, const Element *a, Int lda, const Element *b, Int ldb, Scalar beta, \
        Element *c, Int ldc)); \
    void f(cblas_##t##trmm, (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, \
        CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, Int m, Int n, Scalar alpha, const Element *a, \
        Int lda, Element *b, Int ldb)); \
    void f(cblas_##t##trsm, (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, \
        CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, Int m, Int n, Scalar alpha, const Element *a, \
        Int lda, Element *b, Int ldb)); \
    /* OpenBLAS's extensions. A is m by n. omatcopy is B = alpha op(A), imatcopy does that in \
     * place, and geadd, which only libblas.so.3 has, is C = alpha A + beta C. */ \
    CBLAS_INDEX f(cblas_i##t##amin, (Int n, const Element *x, Int incx)); \
    void f(cblas_##t##omatcopy, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, \
        Scalar alpha, const Element *a, Int lda, Element *b, Int ldb)); \
    void f(cblas_##t##imatcopy, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, Int m, Int n, \
        Scalar alpha, Element *a, Int lda, Int ldb)); \
    void f(cblas_##t##geadd, (CBLAS_LAYOUT layout, Int m, Int n, Scalar alpha, const Element *a, \
        Int lda, Scalar beta, Element *c, Int ldc)); \
    /* Batches, with MKL's arguments */ \
    void f(cblas_##t##gemm_batch, (CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa, \
        const CBLAS_TRANSPOSE *transb, const Int *m, const Int *n, const Int *k, \
        const Element *alpha, const Element **a, const Int *lda, const Element **b, \
        const Int *ldb, const Element *beta, Element **c, const Int *ldc, Int group_count, \
        const Int *group_size)); \
    void f(cblas_##t##gemm_batch_strided, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int m, Int n, Int k, Scalar alpha, const Element *a, Int lda, \
        Int stride_a, const Element *b, Int ldb, Int stride_b, Scalar beta, Element *c, Int ldc, \
        Int stride_c, Int count));

#define TSR_CBLAS_REAL_TYPE(t, f, Int, Real) \
    TSR_CBLAS_ANY_TYPE(t, f, Int, Real, Real) \
    /* Level 1 */ \
    Real f(cblas_##t##dot, (Int n, const Real *x, Int incx, const Real *y, Int incy)); \
    Real f(cblas_##t##nrm2, (Int n, const Real *x, Int incx)); \
    Real f(cblas_##t##asum, (Int n, const Real *x, Int incx)); \
    void f(cblas_##t##rot, (Int n, Real *x, Int incx, Real *y, Int incy, Real c, Real s)); \
    void f(cblas_##t##rotg, (Real *a, Real *b, Real *c, Real *s)); \
    void f(cblas_##t##rotm, (Int n, Real *x, Int incx, Real *y, Int incy, const Real *param)); \
    void f(cblas_##t##rotmg, (Real *d1, Real *d2, Real *x1, Real y1, Real *param)); \
    /* Level 2 */ \
    void f(cblas_##t##symv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *a, Int lda, const Real *x, Int incx, Real beta, Real *y, Int incy)); \
    void f(cblas_##t##sbmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Int k, Real alpha, \
        const Real *a, Int lda, const Real *x, Int incx, Real beta, Real *y, Int incy)); \
    void f(cblas_##t##spmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *a, const Real *x, Int incx, Real beta, Real *y, Int incy)); \
    void f(cblas_##t##ger, (CBLAS_LAYOUT layout, Int m, Int n, Real alpha, const Real *x, \
        Int incx, const Real *y, Int incy, Real *a, Int lda)); \
    void f(cblas_##t##syr, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, Real *a, Int lda)); \
    void f(cblas_##t##spr, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, Real *a)); \
    void f(cblas_##t##syr2, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, const Real *y, Int incy, Real *a, Int lda)); \
    void f(cblas_##t##spr2, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const Real *x, Int incx, const Real *y, Int incy, Real *a));

/* r is the letter of the real type. */
#define TSR_CBLAS_COMPLEX_TYPE(t, r, f, Int, Real) \
    TSR_CBLAS_ANY_TYPE(t, f, Int, void, const void *) \
    /* Level 1 */ \
    void f(cblas_##t##dotu_sub, (Int n, const void *x, Int incx, const void *y, Int incy, \
        void *result)); \
    void f(cblas_##t##dotc_sub, (Int n, const void *x, Int incx, const void *y, Int incy, \
        void *result)); \
    Real f(cblas_##r##t##nrm2, (Int n, const void *x, Int incx)); \
    Real f(cblas_##r##t##asum, (Int n, const void *x, Int incx)); \
    Real f(cblas_##r##cabs1, (const void *z)); \
    void f(cblas_##t##r##scal, (Int n, Real alpha, void *x, Int incx)); \
    void f(cblas_##t##r##rot, (Int n, void *x, Int incx, void *y, Int incy, Real c, Real s)); \
    void f(cblas_##t##rotg, (void *a, void *b, Real *c, void *s)); \
    /* Level 2 */ \
    void f(cblas_##t##hemv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *a, Int lda, const void *x, Int incx, const void *beta, void *y, Int incy)); \
    void f(cblas_##t##hbmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Int k, \
        const void *alpha, const void *a, Int lda, const void *x, Int incx, const void *beta, \
        void *y, Int incy)); \
    void f(cblas_##t##hpmv, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *a, const void *x, Int incx, const void *beta, void *y, Int incy)); \
    void f(cblas_##t##geru, (CBLAS_LAYOUT layout, Int m, Int n, const void *alpha, const void *x, \
        Int incx, const void *y, Int incy, void *a, Int lda)); \
    void f(cblas_##t##gerc, (CBLAS_LAYOUT layout, Int m, Int n, const void *alpha, const void *x, \
        Int incx, const void *y, Int incy, void *a, Int lda)); \
    void f(cblas_##t##her, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const void *x, Int incx, void *a, Int lda)); \
    void f(cblas_##t##hpr, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, Real alpha, \
        const void *x, Int incx, void *a)); \
    void f(cblas_##t##her2, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *x, Int incx, const void *y, Int incy, void *a, Int lda)); \
    void f(cblas_##t##hpr2, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, Int n, const void *alpha, \
        const void *x, Int incx, const void *y, Int incy, void *a)); \
    /* Level 3 */ \
    void f(cblas_##t##hemm, (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, Int m, Int n, \
        const void *alpha, const void *a, Int lda, const void *b, Int ldb, const void *beta, \
        void *c, Int ldc)); \
    void f(cblas_##t##herk, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, Real alpha, const void *a, Int lda, Real beta, void *c, Int ldc)); \
    void f(cblas_##t##her2k, (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, Int n, \
        Int k, const void *alpha, const void *a, Int lda, const void *b, Int ldb, Real beta, \
        void *c, Int ldc)); \
    /* OpenBLAS's extensions. gemm3m is gemm. */ \
    TSR_CBLAS_COMPLEX(Real) f(cblas_##t##dotu, (Int n, const void *x, Int incx, const void *y, \
        Int incy)); \
    TSR_CBLAS_COMPLEX(Real) f(cblas_##t##dotc, (Int n, const void *x, Int incx, const void *y, \
        Int incy)); \
    void f(cblas_##t##gemm3m, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, \
        CBLAS_TRANSPOSE transb, Int m, Int n, Int k, const void *alpha, const void *a, Int lda, \
        const void *b, Int ldb, const void *beta, void *c, Int ldc));

#define TSR_CBLAS_ROUTINES(f, Int) \
    TSR_CBLAS_REAL_TYPE(s, f, Int, float) \
    TSR_CBLAS_REAL_TYPE(d, f, Int, double) \
    TSR_CBLAS_COMPLEX_TYPE(c, s, f, Int, float) \
    TSR_CBLAS_COMPLEX_TYPE(z, d, f, Int, double) \
    float f(cblas_sdsdot, (Int n, float alpha, const float *x, Int incx, const float *y, \
        Int incy)); \
    double f(cblas_dsdot, (Int n, const float *x, Int incx, const float *y, Int incy)); \
    /* OpenBLAS's gemm with A and B in bf16. */ \
    void f(cblas_sbgemm, (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, \
        Int m, Int n, Int k, float alpha, const uint16_t *a, Int lda, const uint16_t *b, Int ldb, \
        float beta, float *c, Int ldc)); \
    void f(cblas_xerbla, (Int position, const char *routine, const char *format, ...));

/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef WeirdNEC
TSR_CBLAS_ROUTINES(TSR_CBLAS_WIDENED, int64_t)
#else
TSR_CBLAS_ROUTINES(TSR_CBLAS_PLAIN, int32_t)
#endif
TSR_CBLAS_ROUTINES(TSR_CBLAS_TWIN, int64_t)
TSR_CBLAS_ROUTINES(TSR_CBLAS_AS_IN_JULIA, int64_t)

/* clang-format on */

#undef TSR_CBLAS_PLAIN
#undef TSR_CBLAS_WIDENED
#undef TSR_CBLAS_TWIN
#undef TSR_CBLAS_AS_IN_JULIA
#undef TSR_CBLAS_COMPLEX
#undef TSR_CBLAS_ANY_TYPE
#undef TSR_CBLAS_REAL_TYPE
#undef TSR_CBLAS_COMPLEX_TYPE
#undef TSR_CBLAS_ROUTINES

#ifdef __cplusplus
}
#endif

#endif
