/* Holds a trial's results to their definitions in reference/factors.h and to LAPACK's conventions.
 *
 * Each definition is an identity between matrices, such as P^T L U = A. Both sides are applied to a
 * random vector, the probe, which takes a step for each stored element and meets every one. The
 * reference keeps the sum of the magnitudes of each result's terms, such as |L| |U| |probe|. The
 * backward error is a small multiple of eps times that. */
#pragma once

#include "trial.h"

void judge_trial(struct lapack_trial *t);

/* ---- probe.c ---- */

/* What rounding may cost, relative to the size of a sum's terms. */
long double tolerance_of(const struct lapack_trial *t);

/* Each sets both sides to the same n numbers. The second undoes the grades of A's columns. */
void draw_probe(const struct lapack_trial *t, int64_t n);
void draw_graded_probe(const struct lapack_trial *t, int64_t n);

/* Multiplies one side by an operand as it stands. */
void apply_slot(const struct lapack_trial *t, enum slot slot, enum when when, struct ref_column v);

/* Each requires the first n elements of the two sides to agree. The first goes by the size of each
 * element, and the second by the norm of the right side's sizes. */
void require_agreement(struct lapack_trial *t, int64_t n, const char *identity);
void require_agreement_in_norm(struct lapack_trial *t, int64_t n, const char *identity);

void require_unchanged(struct lapack_trial *t, enum slot slot, const char *name);

static inline long double magnitude_of(struct ref_sum x) { return fabsl(x.re) + fabsl(x.im); }

/* ---- The conventions of each method ----
 *
 * Pivots must be in range whatever the data, and before anything else is judged. */

void judge_range_of_row_pivots(struct lapack_trial *t);
void judge_lu_conventions(struct lapack_trial *t);
void judge_tridiagonal_lu(struct lapack_trial *t);
void judge_exchanges(struct lapack_trial *t);

void judge_range_of_ldl_pivots(struct lapack_trial *t);
void judge_ldl_conventions(struct lapack_trial *t);

void judge_order_of_columns(struct lapack_trial *t);
/* All the routines of QR and LQ, and the blocks. */
void judge_reflectors(struct lapack_trial *t);
