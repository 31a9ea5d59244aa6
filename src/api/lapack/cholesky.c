/* potrf factors a Hermitian positive definite A, potrs solves with the factor, and posv does both.
 * potri turns the factor into the inverse of A. */
#include "lapack/cholesky/cholesky.h"
#include "api/lapack/lapack.h"
#include "lapack/triangle/triangle.h"

typedef struct {
    call call;

    bool factors, solves, inverts;

    unsigned uplo;
    int64_t n, nrhs, lda, ldb;
    const scalar *a, *b;
    blas_int *info;
    struct {
        int uplo, n, nrhs, a, lda, b, ldb;
    } at;
} cholesky_arguments;

INLINE bool can_fail(const cholesky_arguments *p) { return p->factors || p->inverts; }

INLINE bool check_cholesky(const cholesky_arguments *p) {
    return CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) &&
           CHECK_LEADING(p, lda, "n", p->n) && (!p->solves || CHECK_LEADING(p, ldb, "n", p->n));
}

INLINE bool check_native_operands(const cholesky_arguments *p) {
    call c = p->call;
    if (can_fail(p) && !(check_fits_index(c, "n", p->n) && check_pointer(c, "info", p->info)))
        return false;
    if (p->n == 0) return true;
    footprint a = matrix_footprint("a", p->a, p->n, p->n, p->lda);
    if (p->nrhs == 0) return !can_fail(p) || check_operand(c, a);
    footprint b = matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb);
    return check_operand(c, a) && check_operand(c, b) && check_apart(c, b, a);
}

INLINE tsr_status cholesky(const cholesky_arguments *p) {
    call c = p->call;
    if (!check_cholesky(p) || (is_native(c) && !check_native_operands(p)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    execution *e = EXECUTION_OF(c.handle);
    bool lower = stores_lower(c, p->uplo);
    dense a = dense_view(p->a, p->n, p->n, p->lda);
    failed_step failed = 0;
    if (p->factors) failed = factor_cholesky(e, &a, lower);
    if (p->solves && !failed) solve_cholesky(e, a, lower, dense_view(p->b, p->n, p->nrhs, p->ldb));
    if (p->inverts) failed = invert_triangle(e, a, lower, false);
    if (p->inverts && !failed) multiply_by_adjoint(e, &a, lower);
    if (can_fail(p)) *p->info = (blas_int)failed;
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS cholesky_arguments

// clang-format off
#define POTRF(_) UPLO(_, uplo) INT(_, n)              OUT(_, a) INT(_, lda)
#define POTRS(_) UPLO(_, uplo) INT(_, n) INT(_, nrhs) IN(_, a)  INT(_, lda) OUT(_, b) INT(_, ldb)
#define POSV(_)  UPLO(_, uplo) INT(_, n) INT(_, nrhs) OUT(_, a) INT(_, lda) OUT(_, b) INT(_, ldb)
// clang-format on

NATIVE_WITH_INFO(potrf, POTRF, cholesky, .factors = true)
FORTRAN_WITH_INFO(potrf, POTRF, cholesky, .factors = true)
NATIVE_ENTRANCE(potrs, POTRS, cholesky, .solves = true)
FORTRAN_WITH_INFO(potrs, POTRS, cholesky, .solves = true)
NATIVE_WITH_INFO(posv, POSV, cholesky, .factors = true, .solves = true)
FORTRAN_WITH_INFO(posv, POSV, cholesky, .factors = true, .solves = true)
NATIVE_WITH_INFO(potri, POTRF, cholesky, .inverts = true)
FORTRAN_WITH_INFO(potri, POTRF, cholesky, .inverts = true)
