/* A case: one call of a routine of LAPACK, and all that decides its operands. */
#pragma once

#include "harness/case.h"

/* What the routine's factors are. A block is one of reflectors, as larft and larfb take it. */
enum method { BY_LU, BY_CHOLESKY, BY_TRIANGLE, BY_SYMMETRIC, BY_HERMITIAN, BY_QR, BY_LQ, BY_BLOCK };

enum matrix_form { DENSE, BANDED, TRIDIAGONAL };

/* The first four take a matrix, and all but the last of the others take its factors. */
enum action {
    FACTORISES,
    DRIVES,   /* factorises and solves */
    FITS,     /* gels */
    REFLECTS, /* larfg, which is geqrf for one column */
    SOLVES,
    INVERTS,
    SQUARES,   /* lauum */
    GENERATES, /* Q, from reflectors */
    APPLIES,   /* reflectors, to C */
    GATHERS,   /* reflectors, into T */
    EXCHANGES  /* laswp */
};

struct lapack_routine {
    const char *name;
    enum method method;
    enum matrix_form form;
    enum action action;
    const char *arguments;    /* of the Fortran routine; only a complex one has rwork */
    const char *complex_name; /* if it is another */
    const char *steps[2];     /* the routines whose bits a driver has */
};

enum { LAPACK_ROUTINES = 37 };
extern const struct lapack_routine lapack_routines[LAPACK_ROUTINES];
int64_t lapack_routine_named(const char *name);

enum matrix_kind {
    KIND_RANDOM,
    KIND_GRADED,         /* rows and columns are scaled by powers of two */
    KIND_CLUSTERED,      /* around 1, so that the columns are more or less nearly parallel */
    KIND_EXACT,          /* small integers, with ties among the pivots and needless reflectors */
    KIND_RANK_DEFICIENT, /* but for rounding */
    KIND_SINGULAR,       /* exactly, or not definite, at a chosen step */
    KIND_ZERO,
    KIND_HUGE,
    KIND_TINY,
    KIND_SUBNORMAL,
    KIND_NAN, /* one or many, in A or B */
    KIND_INF,
    MATRIX_KINDS
};

/* Each field is an int64_t, for harness/fields.h. Those that the routine does not take are 0, but
 * a square A has m = n, and the m of laswp is the number of its rows. */
struct lapack_case {
    int64_t routine, type;
    int64_t side, uplo, trans, diag, direct, storev;
    int64_t m, n, k, kl, ku, kd, nrhs, k1, k2, incx;
    int64_t data, seed;

    /* These must not change a bit of the results. */
    int64_t entrance, wide; /* NATIVE or FORTRAN, and 1 for the twin with 64-bit integers */
    int64_t pad;            /* as in harness/case.h; it also sets the increment of larfg */
    int64_t placement;      /* of the first array; the others take the next ones in turn */
    int64_t far;            /* the columns of each matrix spread over more than 2^32 elements */
    int64_t spare_work;     /* lwork, less the least allowed */
    int64_t in_steps;       /* a driver's two steps are called in its place */
    int64_t threads, batch_invariant;
};

extern const struct field lapack_fields[];
/* With no routine and no type, so that a description has both. */
#define BLANK_LAPACK_CASE ((struct lapack_case){LAPACK_ROUTINES, TYPES, .threads = 1})

static inline const struct lapack_routine *routine_of(const struct lapack_case *c) {
    return &lapack_routines[c->routine];
}
static inline enum method method_of(const struct lapack_case *c) { return routine_of(c)->method; }
static inline enum matrix_form form_of(const struct lapack_case *c) { return routine_of(c)->form; }
static inline enum action action_of(const struct lapack_case *c) { return routine_of(c)->action; }

bool has_argument(const struct lapack_case *c, const char *name);

static inline bool takes_factors(const struct lapack_case *c) { return action_of(c) > REFLECTS; }
static inline bool has_reflectors(const struct lapack_case *c) { return method_of(c) >= BY_QR; }
static inline bool is_indefinite(const struct lapack_case *c) {
    return method_of(c) == BY_SYMMETRIC || method_of(c) == BY_HERMITIAN;
}
static inline bool is_self_adjoint(const struct lapack_case *c) {
    return method_of(c) == BY_CHOLESKY || method_of(c) == BY_HERMITIAN;
}
/* Whether one half of A stands for the other. */
static inline bool is_mirrored(const struct lapack_case *c) {
    return is_self_adjoint(c) || is_indefinite(c);
}
static inline bool is_poisoned(const struct lapack_case *c) { return c->data >= KIND_NAN; }
static inline bool is_well_scaled(const struct lapack_case *c) { return c->data < KIND_HUGE; }

/* Whether good arguments can give an info, so that the native call has one. */
bool can_fail(const struct lapack_case *c);
/* Whether the reflectors lie in the rows of A. */
bool is_rowwise(const struct lapack_case *c);

/* The matrix that A stands for, which in band storage is not its array. */
struct shape_of_a {
    int64_t rows, columns, below, above;
};
struct shape_of_a shape_of_a(const struct lapack_case *c);

/* Whether the library has this routine in this type, and the sizes and flags are allowed. */
bool lapack_case_exists(const struct lapack_case *c);
/* Whether the kind of data means something for this routine, and netlib's is right on it. */
bool suits_data(const struct lapack_case *c);
/* Roughly the number of multiply-adds. */
int64_t lapack_work(const struct lapack_case *c);
/* The least lwork, or for larfb the least ldwork. */
int64_t least_workspace(const struct lapack_case *c);
