/* QR with column pivoting: geqp3. */
#include "lapack/pivoted_qr/pivoted_qr.h"
#include "api/lapack/lapack.h"
#include "runtime/workspace.h"

typedef struct {
    call call;

    int64_t m, n, lda, lwork;
    scalar *a, *tau, *work;
    real *rwork;
    blas_int *jpvt, *info;
    struct {
        int m, n, lda, lwork, a, jpvt, tau;
    } at;
} geqp3_arguments;

INLINE bool has_operands(const geqp3_arguments *p) {
    call c = p->call;
    return check_matrix(c, "a", p->a, p->m, p->n, p->lda) &&
           (p->n == 0 || has_pointer(c, "jpvt", p->jpvt)) &&
           (p->m == 0 || p->n == 0 || has_pointer(c, "tau", p->tau));
}

/* The records of n columns. The first two arrays are at `pair`, and the third at `single`. */
INLINE column_records records_in(real *pair, real *single, int64_t n) {
    return (column_records){.norms = pair, .floors = pair + n, .settled = single};
}

INLINE void factor(execution *e, const geqp3_arguments *p, column_records room) {
    factor_pivoted_qr(e, dense_view(p->a, p->m, p->n, p->lda), indices_view(p->jpvt), p->tau, room);
}

/* A native call has no workspace, and geqp3 cannot do without its records. Small ones may come from
 * the reserve, most of which is left for the QR of the fixed columns. */
INLINE tsr_status factor_in_own_room(execution *e, const geqp3_arguments *p) {
    size_t bytes = 3 * p->n * sizeof(real);
    workspace room = bytes <= RESERVE_BYTES / 8 ? tsri_take_workspace(e, bytes)
                                                : (workspace){.start = take_scratch(e, bytes)};
    real *start = room.start;
    if (!start)
        return tsri_fail(TSR_OUT_OF_MEMORY, p->call.name,
                         "no memory for the norms of %" PRId64 " columns", p->n);
    factor(e, p, records_in(start, start + 2 * p->n, p->n));
    tsri_release_workspace(e, &room);
    return TSR_SUCCESS;
}

/* The least workspace that LAPACK allows holds the records, with the 2 n reals of rwork in c and z.
 */
INLINE int64_t least_work(const geqp3_arguments *p) {
    enum { PER_COLUMN = IS_COMPLEX ? 1 : 3 };
    if (p->m <= 0 || p->n <= 0) return 1;
    return PER_COLUMN * min(p->n, INT64_MAX / 4) + 1;
}

/* The reference has a block with one row more, and two columns of norms. */
INLINE int64_t customary_work(const geqp3_arguments *p) {
    return block_of_work(p->n, QR_WORK_COLUMNS + 2) + QR_WORK_COLUMNS;
}

INLINE tsr_status geqp3(const geqp3_arguments *p) {
    call c = p->call;
    if (!(CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_WORKSPACE(p, least_work(p)) && check_fits_index(c, "n", p->n) && has_operands(p)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    execution *e = EXECUTION_OF(c.handle);
    real *work = (real *)p->work;
    if (!is_query(c, p->lwork)) {
        if (p->m == 0 || p->n == 0)
            factor(e, p, (column_records){0});
        else if (is_native(c))
            status = factor_in_own_room(e, p);
        else
            factor(e, p, records_in(IS_COMPLEX ? p->rwork : work + p->n, work, p->n));
    }
    report_workspace(c, p->work, least_work(p), customary_work(p));
    return status;
}

#define FAMILY_ARGUMENTS geqp3_arguments

// clang-format off
#define GEQP3(_) INT(_, m) INT(_, n) OUT(_, a) INT(_, lda) INDICES_OUT(_, jpvt) OUT(_, tau)
// clang-format on

NATIVE_ENTRANCE(geqp3, GEQP3, geqp3)

#if IS_COMPLEX
EXPORTED void FORTRAN_NAME(geqp3)(WITHOUT_FIRST_COMMA(GEQP3(FORTRAN_PARAMETER)), scalar *work,
                                  const blas_int *lwork, real *rwork, blas_int *info) {
    CALL_FROM_FORTRAN(GEQP3, geqp3, .work = work, .lwork = *lwork, .rwork = rwork,
                      .at.lwork = 2 GEQP3(PLUS_ONE));
}
#else
FORTRAN_WITH_WORK(geqp3, GEQP3, geqp3)
#endif
