/* One member of a batch. Unlike a single call, it may have no pivots, or some out of range. */
#include "lapack/batch/batch.h"
#include "lapack/cholesky/cholesky.h"
#include "lapack/lu/lu.h"
#include "lapack/qr/qr.h"

static bool are_in_range(const int32_t *pivots, int64_t n) {
    bool in_range = pivots != NULL;
    for (int64_t k = 0; k < n && pivots; k++) in_range &= (uint32_t)pivots[k] - 1 < n;
    return in_range;
}

/* The exchanges of those pivots that are in range. */
static void exchange_what_can_be(const int32_t *pivots, bool backwards, dense b) {
    for (int64_t j = 0; j < b.columns && pivots; j++) {
        scalar *column = b.base + j * b.ld;
        for (int64_t turn = 0; turn < b.rows; turn++) {
            int64_t k = backwards ? b.rows - 1 - turn : turn;
            uint32_t other = (uint32_t)pivots[k] - 1;
            if (other < b.rows) SWAP(column[k], column[other]);
        }
    }
}

static void solve_with_any_pivots(execution *e, dense a, const factor_problem *p, bool transposed,
                                  dense b) {
    triangle turns[] = {triangle_of(a, !transposed, !transposed),
                        triangle_of(a, transposed, transposed)};
    for (int turn = 0; turn < 2; turn++) {
        turns[turn].transposed = transposed;
        turns[turn].conjugated = p->conjugated;
    }
    if (!transposed) exchange_what_can_be(p->pivots, false, b);
    solve_two_triangles(e, turns, b);
    if (transposed) exchange_what_can_be(p->pivots, true, b);
}

static void solve(execution *e, dense a, const factor_problem *p, dense b) {
    if (!are_in_range(p->pivots, a.rows)) {
        solve_with_any_pivots(e, a, p, p->transposed, b);
        return;
    }
    matrix factors = as_input(a);
    factors.transposed = p->transposed;
    factors.conjugated = p->conjugated;
    lu_solve(e, &factors, (indices){.first = p->pivots}, b);
}

/* Without good pivots, this is the way that the single call takes for a small matrix. */
static failed_step invert(execution *e, dense a, const factor_problem *p, dense c) {
    int64_t n = a.rows;
    if (are_in_range(p->pivots, n)) {
        for (int64_t j = 0; j < n; j++)
            memcpy(c.base + j * c.ld, a.base + j * a.ld, n * sizeof *c.base);
        return lu_invert(e, c, (indices){.first = p->pivots});
    }
    failed_step failed = first_zero_on_diagonal(a);
    if (failed) return failed;
    for (int64_t j = 0; j < n; j++) {
        memset(c.base + j * c.ld, 0, n * sizeof *c.base);
        c.base[j + j * c.ld] = 1;
    }
    solve_with_any_pivots(e, a, p, true, c);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < j; i++) SWAP(c.base[i + j * c.ld], c.base[j + i * c.ld]);
    return 0;
}

failed_step factor_member(execution *e, const factor_problem *p) {
    dense a = {p->a, p->m, p->n, p->lda};
    dense b = {p->b, max(p->m, p->n), p->sides, p->ldb};
    if (b.rows == 0) return 0;
    switch (p->method) {
    case GETRF:
        return p->pivots ? lu_factor(e, a, (indices){.first = p->pivots}) : factor_unpivoted(e, a);
    case GETRS: solve(e, a, p, b); return 0;
    case GETRI: return invert(e, a, p, b);
    case POTRF: return factor_cholesky(e, &a, p->lower);
    case POTRS: solve_cholesky(e, a, p->lower, b); return 0;
    case GEQRF: factor_qr(e, a, p->tau); return 0;
    default: return solve_least_squares(e, a, p->transposed, b);
    }
}
