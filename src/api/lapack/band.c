/* Bands: gbtrf, gbtrs and gbsv, and for a positive definite one pbtrf, pbtrs and pbsv. */
#include "lapack/band/band.h"
#include "api/lapack/lapack.h"

typedef struct {
    call call;

    bool general, factors, solves;

    unsigned uplo, trans;
    int64_t m, n, kl, ku, kd, nrhs, ldab, ldb;
    const scalar *ab;
    scalar *b;
    const blas_int *ipiv;
    blas_int *info;
    struct {
        int uplo, trans, m, n, kl, ku, kd, nrhs, ldab, ldb, ab, b, ipiv, info;
    } at;
} band_arguments;

/* The rows of `ab`. A sum that would wrap round is too large for any ldab. */
INLINE uint64_t rows_stored(const band_arguments *p) {
    uint64_t others = (uint64_t)p->ku + (uint64_t)p->kd + 1;
    uint64_t rows = 0;
    return __builtin_add_overflow(2 * (uint64_t)p->kl, others, &rows) ? UINT64_MAX : rows;
}

INLINE bool check_band(const band_arguments *p) {
    return CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_TRANS(p) && CHECK_SIZE(p, m) &&
           CHECK_SIZE(p, n) && CHECK_SIZE(p, kl) && CHECK_SIZE(p, ku) && CHECK_SIZE(p, kd) &&
           CHECK_SIZE(p, nrhs) &&
           CHECK_LEADING(p, ldab, p->general ? "2 kl + ku + 1" : "kd + 1", rows_stored(p)) &&
           (!p->solves || CHECK_LEADING(p, ldb, "n", p->n));
}

INLINE footprint footprint_of_ab(const band_arguments *p) {
    return matrix_footprint("ab", p->ab, (int64_t)rows_stored(p), p->n, p->ldab);
}

/* Only a native call checks these. */
INLINE bool check_operands(const band_arguments *p) {
    call c = p->call;
    footprint b = matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb);
    return check_operand(c, footprint_of_ab(p)) &&
           (!p->general || check_pointer(c, "ipiv", p->ipiv)) &&
           (p->nrhs == 0 || (check_operand(c, b) && check_apart(c, b, footprint_of_ab(p))));
}

INLINE bool check_band_pivots(const band_arguments *p) {
    for (int64_t k = 0; k < p->n; k++) {
        int64_t row = p->ipiv[k];
        int64_t last = min(k + 1 + p->kl, p->n);
        if (row <= k || row > last)
            return REFUSE(p->call, NO_POSITION,
                          "ipiv[%" PRId64 "] is %" PRId64 ", must be from %" PRId64 " to %" PRId64,
                          k, row, k + 1, last);
    }
    return true;
}

INLINE band band_view(const band_arguments *p, int64_t rows) {
    bool lower = p->uplo == TSR_LOWER;
    int64_t stored_above = p->general ? p->kl + p->ku : lower ? 0 : p->kd;
    int64_t kd = min(p->kd, p->n - 1);
    return (band){.base = (scalar *)p->ab + stored_above,
                  .step = tame_stride(footprint_of_ab(p)) - 1,
                  .rows = rows,
                  .columns = p->n,
                  .below = p->general ? p->kl
                           : lower    ? kd
                                      : 0,
                  .above = p->general ? p->ku
                           : lower    ? 0
                                      : kd};
}

INLINE tsr_status run_band(const band_arguments *p) {
    call c = p->call;
    if (!check_band(p)) return TSR_INVALID_ARGUMENT;
    bool has_m = p->general && !p->solves;
    int64_t rows = has_m ? p->m : p->n;
    bool is_empty = rows == 0 || p->n == 0 || (!p->factors && p->nrhs == 0);
    if (!(check_fits_index(c, has_m ? "m" : "n", rows) &&
          (!p->factors || has_pointer(c, "info", p->info)) &&
          (is_empty || !is_native(c) || check_operands(p))))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    if (p->factors) *p->info = 0;
    if (is_empty) return TSR_SUCCESS;
    if (p->general && !p->factors && is_native(c) && !check_band_pivots(p))
        return TSR_INVALID_ARGUMENT;

    execution *e = EXECUTION_OF(c.handle);
    band a = band_view(p, rows);
    dense b = dense_view(p->b, p->n, p->nrhs, p->ldb);
    indices pivots = indices_view(p->ipiv);
    if (p->factors)
        *p->info = (blas_int)(p->general ? band_lu(e, &a, pivots, &b) : band_cholesky(e, &a, &b));
    else if (p->general)
        band_lu_solve(e, &a, pivots, transposes(p->trans), conjugates(p->trans), &b);
    else
        band_cholesky_solve(e, &a, &b);
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS band_arguments

// clang-format off
#define GBTRF(_) INT(_, m) INT(_, n) INT(_, kl) INT(_, ku) OUT(_, ab) INT(_, ldab) \
                 INDICES_OUT(_, ipiv)
#define GBTRS(_) TRANS(_, trans) INT(_, n) INT(_, kl) INT(_, ku) INT(_, nrhs) IN(_, ab) \
                 INT(_, ldab) INDICES_IN(_, ipiv) OUT(_, b) INT(_, ldb)
#define GBSV(_)  INT(_, n) INT(_, kl) INT(_, ku) INT(_, nrhs) OUT(_, ab) INT(_, ldab) \
                 INDICES_OUT(_, ipiv) OUT(_, b) INT(_, ldb)
#define HEAD(_)  UPLO(_, uplo) INT(_, n) INT(_, kd)
#define PBTRF(_) HEAD(_) OUT(_, ab) INT(_, ldab)
#define PBTRS(_) HEAD(_) INT(_, nrhs) IN(_, ab) INT(_, ldab) OUT(_, b) INT(_, ldb)
#define PBSV(_)  HEAD(_) INT(_, nrhs) OUT(_, ab) INT(_, ldab) OUT(_, b) INT(_, ldb)
// clang-format on

NATIVE_WITH_INFO(gbtrf, GBTRF, run_band, .general = true, .factors = true)
FORTRAN_WITH_INFO(gbtrf, GBTRF, run_band, .general = true, .factors = true)
NATIVE_ENTRANCE(gbtrs, GBTRS, run_band, .general = true, .solves = true)
FORTRAN_WITH_INFO(gbtrs, GBTRS, run_band, .general = true, .solves = true)
NATIVE_WITH_INFO(gbsv, GBSV, run_band, .general = true, .factors = true, .solves = true)
FORTRAN_WITH_INFO(gbsv, GBSV, run_band, .general = true, .factors = true, .solves = true)

NATIVE_WITH_INFO(pbtrf, PBTRF, run_band, .factors = true)
FORTRAN_WITH_INFO(pbtrf, PBTRF, run_band, .factors = true)
NATIVE_ENTRANCE(pbtrs, PBTRS, run_band, .solves = true)
FORTRAN_WITH_INFO(pbtrs, PBTRS, run_band, .solves = true)
NATIVE_WITH_INFO(pbsv, PBSV, run_band, .factors = true, .solves = true)
FORTRAN_WITH_INFO(pbsv, PBSV, run_band, .factors = true, .solves = true)
