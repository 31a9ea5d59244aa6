/* Tridiagonal systems: gtsv, and for a positive definite one ptsv. */
#include "api/lapack/lapack.h"
#include "lapack/band/band.h"

typedef struct {
    call call;

    bool general;

    int64_t n, nrhs, ldb;
    void *d; /* scalars, or in ptsv reals */
    scalar *dl, *du, *e, *b;
    blas_int *info;
    struct {
        int n, nrhs, ldb, d, dl, du, e, b, info;
    } at;
} tridiagonal_arguments;

/* Only a native call checks these. */
INLINE bool check_operands(const tridiagonal_arguments *p) {
    call c = p->call;
    bool has_others =
        p->n == 1 || (p->general ? check_pointer(c, "dl", p->dl) && check_pointer(c, "du", p->du)
                                 : check_pointer(c, "e", p->e));
    return has_others && check_pointer(c, "d", p->d) &&
           (p->nrhs == 0 || check_operand(c, matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb)));
}

INLINE tsr_status run_tridiagonal(const tridiagonal_arguments *p) {
    call c = p->call;
    if (!(CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) && CHECK_LEADING(p, ldb, "n", p->n) &&
          check_fits_index(c, "n", p->n) && has_pointer(c, "info", p->info) &&
          (p->n == 0 || !is_native(c) || check_operands(p))))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    *p->info = 0;
    if (p->n == 0) return TSR_SUCCESS;

    execution *e = EXECUTION_OF(c.handle);
    dense b = dense_view(p->b, p->n, p->nrhs, p->ldb);
    *p->info = (blas_int)(p->general ? tridiagonal_solve(p->dl, p->d, p->du, &b)
                                     : definite_tridiagonal_solve(e, p->d, p->e, &b));
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS tridiagonal_arguments

// clang-format off
#define GTSV(_) INT(_, n) INT(_, nrhs) OUT(_, dl) OUT(_, d) OUT(_, du) OUT(_, b) INT(_, ldb)
#define PTSV(_) INT(_, n) INT(_, nrhs) REALS_OUT(_, d) OUT(_, e) OUT(_, b) INT(_, ldb)
// clang-format on

NATIVE_WITH_INFO(gtsv, GTSV, run_tridiagonal, .general = true)
FORTRAN_WITH_INFO(gtsv, GTSV, run_tridiagonal, .general = true)
NATIVE_WITH_INFO(ptsv, PTSV, run_tridiagonal, .general = false)
FORTRAN_WITH_INFO(ptsv, PTSV, run_tridiagonal, .general = false)
