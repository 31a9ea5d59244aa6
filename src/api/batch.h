/* What follows the single call's checks and views, which a batch takes as its first member. */
#pragma once

#include "api/arguments.h"

/* A copy of these arguments. Were the whole's address passed on, even in a branch that folds away,
 * each single call would build it in memory. */
typedef struct {
    call call;
    int64_t count, members_before;
    bool listed;
    group_stage group;
} batch_call;

#define BATCH_OF(p)                                                                                \
    (&(batch_call){(p)->call, (p)->count, (p)->members_before, (p)->listed, (p)->group})

typedef struct {
    footprint first; /* which starts at the list, if there is one */
    bool used;
    int64_t stride;
    int position; /* its stride comes two places later */
} batch_operand;

/* These check the other members, and run them all. The operands come in the call's order, with the
 * output third, even if it is the second too. */
tsr_status run_matvec_batch(const batch_call *p, matvec *product, const batch_operand *operands)
    PER_TYPE(run_matvec_batch);
tsr_status run_matmul_batch(const batch_call *p, matmul *product, const batch_operand *operands)
    PER_TYPE(run_matmul_batch);
tsr_status run_solve_batch(const batch_call *p, triangular_matmul *system,
                           const batch_operand *operands) PER_TYPE(run_solve_batch);

/* Those checks alone. */
bool check_members(const batch_call *p, const batch_operand *operands) PER_TYPE(check_members);

/* No two of them may overlap. */
bool check_outputs(call c, int position, const char *name, const output_list *outputs)
    PER_TYPE(check_outputs);

/* A batch of general products, or one group of a batch. */
tsr_status run_gemm_batch(arguments *p) PER_TYPE(run_gemm_batch);

/* (A B)^T = B^T A^T. Positions trade too, as handlers trade back only for standard routines. */
INLINE void turn_to_columns(arguments *p) {
    if (!by_rows(p->call)) return;
    p->call.entrance = CBLAS_BY_COLUMNS;
    TRADE(p, m, n);
    TRADE(p, transa, transb);
    TRADE(p, a, b);
    TRADE(p, lda, ldb);
    TRADE(p, stride_a, stride_b);
}
