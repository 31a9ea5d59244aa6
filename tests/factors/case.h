/* One call of a batched factorisation or solve, and its operands on the host. */
#pragma once

#include "harness/types.h"
#include "harness/verdict.h"
#include "reference/factors.h"

enum factor_routine { GETRF, GETRS, GETRI, POTRF, POTRS, GEQRF, GELS, FACTOR_ROUTINES };

/* The last four apply to one member, and leave the others ordinary. */
enum factor_data {
    ORDINARY,
    NEAR_OVERFLOW,
    NEAR_UNDERFLOW,
    WITH_TIES, /* several elements of the first column have the largest |re| + |im| */
    SINGULAR,  /* or indefinite, from the middle of the diagonal on */
    ALL_ZERO,
    POISONED, /* with NaN, Inf and pivots out of range */
    KINDS_OF_FACTOR_DATA
};

struct factor_case {
    enum factor_routine routine;
    enum type type;
    int64_t m, n, nrhs, count;
    tsr_op trans;
    tsr_uplo uplo;
    bool has_pivots, has_info;
    enum factor_data data;
    uint64_t seed;

    /* These must not change a bit of any result. */
    bool is_listed, goes_backwards;
    bool goes_singly; /* by a single call for each member, on the CPU */
    int64_t pad, gap; /* elements after each column, and after each member */
};

static inline enum factor_data data_of_member(const struct factor_case *c, int64_t member) {
    return c->data < WITH_TIES || member == c->count / 2 ? c->data : ORDINARY;
}

/* The first column, from 0, that a SINGULAR member fails at. */
static inline int64_t failing_column(const struct factor_case *c) {
    return smaller(c->m, c->n) / 2;
}

/* Whether the op(A) of gels has at least as many rows as unknowns, as LAPACK decides it. */
static inline bool minimises_residual(const struct factor_case *c) {
    return (c->m >= c->n) == (c->trans == TSR_NO_TRANS);
}

/* getri's C takes the place of B. */
enum factor_operand {
    OPERAND_A,
    OPERAND_B,
    OPERAND_TAU,
    OPERAND_PIVOTS,
    OPERAND_INFO,
    FACTOR_OPERANDS
};

/* All members of one operand, among signalling NaNs. It has no bytes if the call lacks it. */
struct batch_array {
    int64_t element, rows, columns, ld, stride, first; /* all but the first count elements */
    int64_t bytes;
    char *before, *after; /* the call */
};

struct factor_trial {
    const struct factor_case *c;
    struct batch_array arrays[FACTOR_OPERANDS];
    struct ref_column v; /* room for the reference */
    struct verdict verdict;
};

static inline int64_t bytes_before(const struct batch_array *a, int64_t member, int64_t i,
                                   int64_t j) {
    return (a->first + member * a->stride + i + j * a->ld) * a->element;
}

enum moment { BEFORE, AFTER };

/* ---- operands.c ---- */

void make_operands(struct factor_trial *t);
void free_operands_of(const struct factor_trial *t);
struct ref_matrix matrix_of(const struct factor_trial *t, enum factor_operand which,
                            enum moment when, int64_t member);
/* Null if the call lacks them. */
const int32_t *integers_of(const struct factor_trial *t, enum factor_operand which, int64_t member);
/* Leaves in t->v the solution that a side of gels was made from, if op(A) is wide. */
void least_solution(const struct factor_trial *t, int64_t member, int64_t side);

/* ---- call.c ---- */

/* Uploads the operands, makes the call, and downloads them. A null handle is the CPU's. A GPU gets
 * a workspace of the queried size. */
tsr_status call_on_copies(tsr_handle h, const struct factor_trial *t);

/* ---- singly.c ---- */

/* The single call, on one member's operands. Returns false if it has none that does the same. */
bool call_singly(const struct factor_trial *t, void *const operands[FACTOR_OPERANDS]);

/* ---- judge.c ---- */

/* Runs the case, and holds it to the definitions. */
struct verdict try_factor_case(tsr_handle h, const struct factor_case *c);
