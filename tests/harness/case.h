/* A test case: all that decides one call and its operands, and its form on a command line. */
#pragma once

#include "fields.h"
#include "routine.h"
#include "types.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <tessera.h>

enum entrance { NATIVE, FORTRAN, CBLAS_COLUMNS, CBLAS_ROWS, ENTRANCES };

/* The value of `trans` for OpenBLAS's 'R', which no native call has. It follows BAD_FLAG. */
enum { CONJ_NO_TRANS = 4 };
static inline bool transposes(int64_t trans) {
    return trans != TSR_NO_TRANS && trans != CONJ_NO_TRANS;
}
static inline bool conjugates(int64_t trans) {
    return trans == TSR_CONJ_TRANS || trans == CONJ_NO_TRANS;
}

/* The last two catch a test for 0 or 1 that looks at the real part alone. */
enum scalar { SCALAR_ZERO, SCALAR_ONE, SCALAR_ANY, SCALAR_I, SCALAR_ONE_PLUS_I };

enum data {
    DATA_REALS,    /* random, with full mantissas */
    DATA_INTEGERS, /* so small that every sum is exact; zeros of both signs */
    DATA_GRADED,   /* scaled so that multiplying the wrong pair overflows */
    DATA_TINY,     /* products near the subnormal range */
    DATA_EXTREME,  /* for solves: integers, but for some subnormal or huge diagonal elements */
    DATA_INF_IN_X, /* a few infinities in x or B, and in what beta multiplies */
    DATA_ZERO_A,   /* A all zero, a few NaNs in x or B */
    DATA_ZERO_X    /* x or B all zero, a few NaNs in A */
};

enum mode { MODE_NEAREST, MODE_UP, MODE_DOWN, MODE_TO_ZERO, MODE_FLUSH, MODES };

/* Every field is an int64_t, so that one table prints and parses them all. A flag or size that the
 * routine does not take is ignored. */
struct test_case {
    int64_t routine, type, entrance;
    int64_t wide;                             /* 1 for the twin with 64-bit integers */
    int64_t side, uplo, trans, trans_b, diag; /* values of tsr_side and so on */
    int64_t m, n, k, kl, ku;
    /* The leading dimension less the smallest allowed; -p asks for the next multiple of p. */
    int64_t pad_a, pad_b, pad_c;
    int64_t incx, incy, incz; /* in symv_into, incz = 0 passes y as z */
    int64_t alpha, beta, data, mode;
    int64_t threads;                         /* 0 leaves the setting alone */
    int64_t batch_invariant;                 /* likewise */
    int64_t device_scalars, given_workspace; /* settings of a CUDA handle, 0 or 1 */
    int64_t seed;
};

/* A case with unit strides, no padding, random reals and general scalars; m = n. */
struct test_case plain_case(enum routine routine, enum type type, int64_t n);

static inline const struct routine_traits *traits_of(const struct test_case *c) {
    return &routine_traits[c->routine];
}
static inline bool takes(const struct test_case *c, char argument) {
    return strchr(traits_of(c)->arguments, argument) != NULL;
}
static inline bool is_solve(const struct test_case *c) { return traits_of(c)->operation == SOLVE; }
static inline bool is_update(const struct test_case *c) { return traits_of(c)->operation >= OUTER; }

/* Whether a GPU must give the same bits as the CPU. */
static inline bool has_portable_bits(const struct test_case *c) {
    return c->routine == GEMM && c->batch_invariant && !is_complex(c->type);
}

static inline bool has_conj_no_trans(const struct test_case *c) {
    return c->trans == CONJ_NO_TRANS || c->trans_b == CONJ_NO_TRANS;
}

/* Whether the library has this routine in this type, through this entrance. */
bool case_exists(const struct test_case *c);

/* Writes "routine=symv type=d ...". */
void case_format(const struct test_case *c, char text[CASE_TEXT_SIZE]);
/* Sets the field that a word such as "type=d" names; false if the word makes no sense. */
bool case_assign(struct test_case *c, const char *word);
