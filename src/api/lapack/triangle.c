/* trtri inverts a triangular A, trtrs solves with it, and lauum multiplies it by its adjoint. */
#include "lapack/triangle/triangle.h"
#include "api/lapack/lapack.h"

typedef struct {
    call call;

    enum { INVERSE, SOLUTION, PRODUCT } wanted;

    unsigned uplo, trans, diag;
    int64_t n, nrhs, lda, ldb;
    const scalar *a, *b;
    blas_int *info;
    struct {
        int uplo, trans, diag, n, nrhs, a, lda, b, ldb;
    } at;
} triangle_arguments;

INLINE bool can_fail(const triangle_arguments *p) { return p->wanted != PRODUCT; }

INLINE bool check_triangle(const triangle_arguments *p) {
    return CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_TRANS(p) && CHECK_FLAG(p, tsr_diag, diag) &&
           CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) && CHECK_LEADING(p, lda, "n", p->n) &&
           (p->wanted != SOLUTION || CHECK_LEADING(p, ldb, "n", p->n));
}

/* A unit triangle of order 1 holds nothing. Without sides, trtrs still looks for a zero on a
 * diagonal that is stored. */
INLINE bool uses_a(const triangle_arguments *p) {
    if (p->diag != TSR_UNIT) return p->n > 0;
    return p->n > 1 && (p->wanted != SOLUTION || p->nrhs > 0);
}

INLINE bool check_native_operands(const triangle_arguments *p) {
    call c = p->call;
    if (can_fail(p) && !(check_fits_index(c, "n", p->n) && check_pointer(c, "info", p->info)))
        return false;
    footprint a = matrix_footprint("a", p->a, p->n, p->n, p->lda);
    if (uses_a(p) && !check_operand(c, a)) return false;
    if (p->n == 0 || p->nrhs == 0) return true;
    footprint b = matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb);
    return check_operand(c, b) && (!uses_a(p) || check_apart(c, b, a));
}

INLINE failed_step solve_unless_singular(execution *e, const triangle_arguments *p, dense a) {
    triangle t = triangle_of(a, stores_lower(p->call, p->uplo), p->diag == TSR_UNIT);
    t.transposed = transposes(p->trans);
    t.conjugated = conjugates(p->trans);
    failed_step failed = t.unit ? 0 : first_zero_on_diagonal(a);
    if (!failed) solve_triangle(e, &t, dense_view(p->b, p->n, p->nrhs, p->ldb));
    return failed;
}

INLINE tsr_status use_triangle(const triangle_arguments *p) {
    call c = p->call;
    if (!check_triangle(p) || (is_native(c) && !check_native_operands(p)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    execution *e = EXECUTION_OF(c.handle);
    bool lower = stores_lower(c, p->uplo);
    dense a = dense_view(p->a, p->n, p->n, p->lda);
    failed_step failed = 0;
    if (uses_a(p)) {
        if (p->wanted == INVERSE) failed = invert_triangle(e, a, lower, p->diag == TSR_UNIT);
        if (p->wanted == SOLUTION) failed = solve_unless_singular(e, p, a);
        if (p->wanted == PRODUCT) multiply_by_adjoint(e, &a, lower);
    }
    if (can_fail(p)) *p->info = (blas_int)failed;
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS triangle_arguments

// clang-format off
#define TRTRI(_) UPLO(_, uplo) DIAG(_, diag) INT(_, n) OUT(_, a) INT(_, lda)
#define TRTRS(_) UPLO(_, uplo) TRANS(_, trans) DIAG(_, diag) INT(_, n) INT(_, nrhs) \
                 IN(_, a) INT(_, lda) OUT(_, b) INT(_, ldb)
#define LAUUM(_) UPLO(_, uplo) INT(_, n) OUT(_, a) INT(_, lda)
// clang-format on

NATIVE_WITH_INFO(trtri, TRTRI, use_triangle, .wanted = INVERSE)
FORTRAN_WITH_INFO(trtri, TRTRI, use_triangle, .wanted = INVERSE)
NATIVE_WITH_INFO(trtrs, TRTRS, use_triangle, .wanted = SOLUTION)
FORTRAN_WITH_INFO(trtrs, TRTRS, use_triangle, .wanted = SOLUTION)
NATIVE_ENTRANCE(lauum, LAUUM, use_triangle, .wanted = PRODUCT)
FORTRAN_WITH_INFO(lauum, LAUUM, use_triangle, .wanted = PRODUCT)
