/* The view of LAPACK's factorisations and of the solves that use them. tessera/factors.h says what
 * each computes. */
#pragma once

#include "core/batch.h"

typedef enum { GETRF, GETRS, GETRI, POTRF, POTRS, GEQRF, GELS } factor_method;

/* A is m by n. B has max(m, n) rows and `sides` columns, and getri's C takes its place. An operand
 * that the method lacks, or that has no elements, is null. Any size may be 0, since the infos must
 * be stored all the same. */
typedef struct {
    factor_method method;
    int64_t m, n, sides;
    bool lower;                  /* the half of A that potrf and potrs use */
    bool transposed, conjugated; /* op(A), in getrs and gels */
    scalar *a, *b, *tau;         /* A is only read by getrs, getri and potrs */
    int64_t lda, ldb;
    int32_t *pivots; /* null for no exchanges; only getrf writes them */
    int32_t *info;   /* null if none is wanted; member i's is info[i] */
    const char *routine;
} factor_problem;

/* The count is above 0. The pivots are never listed. */
typedef struct {
    int64_t count;
    spread a, b, tau, pivots;
} factor_members;
