/* Symmetric and Hermitian matrices that are not definite: sytrf, sytrs, sysv and their he forms. */
#include "lapack/indefinite/indefinite.h"
#include "api/lapack/lapack.h"

typedef struct {
    call call;

    bool hermitian;

    unsigned uplo;
    int64_t n, nrhs, lda, ldb, lwork;
    const scalar *a;
    scalar *b, *work;
    const blas_int *ipiv;
    blas_int *info;
    struct {
        int uplo, n, nrhs, lda, ldb, lwork, a, b, ipiv, info;
    } at;
} indefinite_arguments;

enum { LEAST_WORK = 1 };

/* ---- Checks ---- */

INLINE bool check_shape(const indefinite_arguments *p) {
    return CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) &&
           CHECK_LEADING(p, lda, "n", p->n) && check_fits_index(p->call, "n", p->n);
}

INLINE bool has_a(const indefinite_arguments *p) {
    return check_matrix(p->call, "a", p->a, p->n, p->n, p->lda) &&
           (p->n == 0 || has_pointer(p->call, "ipiv", p->ipiv));
}

INLINE bool has_b(const indefinite_arguments *p) {
    if (!is_native(p->call) || p->n == 0 || p->nrhs == 0) return true;
    footprint b = matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb);
    return check_operand(p->call, b) &&
           check_apart(p->call, b, matrix_footprint("a", p->a, p->n, p->n, p->lda));
}

/* Whether sytrf could have given these pivots: negative ones come in equal pairs, and a step
 * exchanges its last row with one that is still left. */
static bool check_pivots(call c, const blas_int *ipiv, int64_t n, bool lower) {
    int64_t next = lower ? 1 : -1;
    for (int64_t k = lower ? 0 : n - 1; k >= 0 && k < n; k += next) {
        int64_t row = ipiv[k];
        if (row < 0) {
            k += next;
            if (k < 0 || k >= n || ipiv[k] != row)
                return REFUSE(c, NO_POSITION,
                              "ipiv[%" PRId64 "] is %" PRId64
                              ", must be positive or one of two equal neighbours",
                              k - next, row);
        }
        range left = lower ? (range){k + 1, n + 1} : (range){1, k + 2};
        if (max(row, -row) < left.begin || max(row, -row) >= left.end)
            return REFUSE(c, NO_POSITION,
                          "ipiv[%" PRId64 "] is %" PRId64 ", must name a row from %" PRId64
                          " to %" PRId64,
                          k, row, left.begin, left.end - 1);
    }
    return true;
}

/* ---- The routines ---- */

INLINE indefinite view_of(const indefinite_arguments *p) {
    return (indefinite){.a = dense_view(p->a, p->n, p->n, p->lda),
                        .lower = p->uplo == TSR_LOWER,
                        .hermitian = p->hermitian,
                        .pivots = indices_view(p->ipiv)};
}

/* sytrf is this without any sides. */
INLINE tsr_status factor_and_solve(const indefinite_arguments *p) {
    call c = p->call;
    if (!(CHECK_WORKSPACE(p, LEAST_WORK) && has_a(p) && has_b(p) &&
          has_pointer(c, "info", p->info)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    report_workspace(c, p->work, LEAST_WORK, block_of_work(p->n, ELIMINATION_WORK_COLUMNS));
    if (is_query(c, p->lwork)) return TSR_SUCCESS;

    execution *e = EXECUTION_OF(c.handle);
    indefinite s = view_of(p);
    failed_step failed = indefinite_factor(e, &s);
    if (!failed && p->nrhs > 0) indefinite_solve(e, &s, dense_view(p->b, p->n, p->nrhs, p->ldb));
    *p->info = (blas_int)failed;
    return TSR_SUCCESS;
}

INLINE tsr_status sytrf(const indefinite_arguments *p) {
    return check_shape(p) ? factor_and_solve(p) : TSR_INVALID_ARGUMENT;
}

INLINE tsr_status sysv(const indefinite_arguments *p) {
    if (!(check_shape(p) && CHECK_LEADING(p, ldb, "n", p->n))) return TSR_INVALID_ARGUMENT;
    return factor_and_solve(p);
}

INLINE tsr_status sytrs(const indefinite_arguments *p) {
    call c = p->call;
    if (!(check_shape(p) && CHECK_LEADING(p, ldb, "n", p->n))) return TSR_INVALID_ARGUMENT;
    if (p->n == 0 || p->nrhs == 0) return TSR_SUCCESS;
    if (!(has_a(p) && has_b(p))) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    indefinite s = view_of(p);
    if (is_native(c) && !check_pivots(c, p->ipiv, p->n, s.lower)) return TSR_INVALID_ARGUMENT;
    indefinite_solve(EXECUTION_OF(c.handle), &s, dense_view(p->b, p->n, p->nrhs, p->ldb));
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS indefinite_arguments

// clang-format off
#define SYTRF(_) UPLO(_, uplo) INT(_, n) OUT(_, a) INT(_, lda) INDICES_OUT(_, ipiv)
#define SYTRS(_) UPLO(_, uplo) INT(_, n) INT(_, nrhs) IN(_, a) INT(_, lda) INDICES_IN(_, ipiv) \
                 OUT(_, b) INT(_, ldb)
#define SYSV(_)  UPLO(_, uplo) INT(_, n) INT(_, nrhs) OUT(_, a) INT(_, lda) INDICES_OUT(_, ipiv) \
                 OUT(_, b) INT(_, ldb)
// clang-format on

NATIVE_WITH_INFO(sytrf, SYTRF, sytrf)
FORTRAN_WITH_WORK(sytrf, SYTRF, sytrf)
NATIVE_ENTRANCE(sytrs, SYTRS, sytrs)
FORTRAN_WITH_INFO(sytrs, SYTRS, sytrs)
NATIVE_WITH_INFO(sysv, SYSV, sysv)
FORTRAN_WITH_WORK(sysv, SYSV, sysv)

#if IS_COMPLEX
NATIVE_WITH_INFO(hetrf, SYTRF, sytrf, .hermitian = true)
FORTRAN_WITH_WORK(hetrf, SYTRF, sytrf, .hermitian = true)
NATIVE_ENTRANCE(hetrs, SYTRS, sytrs, .hermitian = true)
FORTRAN_WITH_INFO(hetrs, SYTRS, sytrs, .hermitian = true)
NATIVE_WITH_INFO(hesv, SYSV, sysv, .hermitian = true)
FORTRAN_WITH_WORK(hesv, SYSV, sysv, .hermitian = true)
#endif
