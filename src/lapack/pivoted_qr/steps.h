/* A factorisation under way, and the parts of a step. */
#pragma once

#include "core/divide.h"
#include "cpu/vector/steps.h"
#include "lapack/pivoted_qr/bits.h"
#include "lapack/pivoted_qr/pivoted_qr.h"
#include "lapack/qr/reflectors.h"

KERNEL_FAMILY(pivoted_qr_kernels)

enum { LONGEST_BLOCK = 32 }; /* steps */

/* Step k has row and column k of A. A norm's sign bit says that its column is awake, and norms are
 * never NaN. */
typedef struct {
    const pivoted_qr_kernels *kernels;
    dense a;
    indices order; /* jpvt */
    scalar *tau;
    column_records records;
    range steps;           /* all that choose a column */
    range block;           /* of steps. It starts and ends with a group. */
    overlap_row *overlaps; /* for each step of the block */
} pivoted_qr;

/* The first of some columns with the largest norm. If there are none, the norm is below 0. */
typedef struct {
    int64_t column;
    real norm;
} candidate;

#define NO_CANDIDATE ((candidate){.norm = -1})

INLINE candidate better_of(candidate x, candidate y) {
    return y.norm > x.norm || (y.norm == x.norm && y.column < x.column) ? y : x;
}

INLINE scalar *column_of(const pivoted_qr *f, int64_t j) { return f->a.base + j * f->a.ld; }

/* ---- Columns ---- */

/* Exchanges two columns' numbers, and their first rows. */
INLINE void exchange_columns(const pivoted_qr *f, int64_t rows, int64_t i, int64_t j) {
    int64_t kept = index_at(f->order, i);
    set_index(f->order, i, index_at(f->order, j));
    set_index(f->order, j, kept);
    if (rows == 0) return;
    active_vector_kernels()->update[CONTIGUOUS][SWAP](rows, (out_vector){column_of(f, i), 1},
                                                      (out_vector){column_of(f, j), 1}, NULL);
}

/* Makes the chosen column that of step k. It needs its records no more. */
INLINE void bring_to_front(const pivoted_qr *f, int64_t k, int64_t chosen) {
    if (chosen == k) return;
    exchange_columns(f, f->a.rows, k, chosen);
    f->records.norms[chosen] = f->records.norms[k];
    f->records.floors[chosen] = f->records.floors[k];
    f->records.settled[chosen] = f->records.settled[k];
}

INLINE void make_reflector(execution *e, const pivoted_qr *f, int64_t k) {
    scalar *diagonal = column_of(f, k) + k;
    f->tau[k] = find_reflector(e, diagonal, f->a.rows - k - 1, (out_vector){diagonal + 1, 1});
}

/* ---- Norms ---- */

INLINE scalar in_both_parts(real x) { return scalar_of(x, x); }

/* Replaces a norm that is in doubt by that of x. This may prove larger than the old one by the
 * error of that, but it must not grow, or a stale norm would be no bound. */
INLINE void renew_norm(execution *e, int64_t n, out_vector x, scalar *norm, scalar *floor) {
    real old = LIBM(fabs)(__real__ norm[0]);
    real fresh = LIBM(fabs)(norm_of(e, n, x));
    if (isnan(fresh)) fresh = 0;
    if (fresh > old) fresh = old;
    *norm = in_both_parts(fresh);
    *floor = in_both_parts(fresh * NORM_FLOOR);
}

/* ---- Long columns ---- */

INLINE reflector_group group_of_step(const pivoted_qr *f, int64_t k) {
    int64_t first = k - ((k - f->steps.begin) & (REFLECTOR_GROUP - 1));
    return (reflector_group){.head = first,
                             .tail = {first + REFLECTOR_GROUP, f->a.rows},
                             .v = column_of(f, first),
                             .ld = f->a.ld,
                             .tau = f->tau + first,
                             .overlaps = f->overlaps + (first - f->block.begin)};
}

/* The columns from `until` on that are awake, or those asleep with a norm of at least `least`, are
 * brought up to step `until`. */
typedef struct {
    int64_t until;
    bool of_awake, leaves_awake;
    real least;
} sweep;

typedef struct {
    candidate best;
    int64_t columns;
} sweep_result;

/* `most` is a bound on the number of those columns. */
sweep_result sweep_columns(execution *e, const pivoted_qr *f, const sweep *s, int64_t most)
    PER_TYPE(sweep_columns);

/* Computes the norms of all the columns, and leaves them asleep. */
void find_first_norms(execution *e, const pivoted_qr *f) PER_TYPE(find_first_norms);

/* Has a column take the reflectors of step k's group that come before k. It has taken all earlier
 * groups, and `settled` of this one. */
void settle_column(const pivoted_qr *f, scalar *column, real settled, int64_t k)
    PER_TYPE(settle_column);

/* ---- Short columns ---- */

/* All the steps from `first` on. Every column is up to date and asleep. */
void factor_short_columns(execution *e, const pivoted_qr *f, int64_t first, int64_t chosen)
    PER_TYPE(factor_short_columns);
