/* out = alpha P + beta out, where P is one routine's product of a and b. */
#pragma once

#include "job.h"

/* Each Hermitian routine follows its symmetric one. TRSV is trsm of a vector. */
typedef enum { GEMV, SYMV, HEMV, TRMV, TBMV, TRSV, GEMM, SYMM, HEMM, TRSM, SYRK, HERK } routine;

typedef struct {
    routine routine;
    operand a, b, out; /* of one ordinary type; GEMV and GEMM may mix f32 with narrow ones */
    tsr_cdouble alpha, beta;
    tsr_op trans;
    bool lower, unit_diagonal, from_right;
    bool conjugates; /* a; only after simplify */
} product;

static inline bool is_level2(routine r) { return r < GEMM; }
static inline bool is_update(routine r) { return r == SYRK || r == HERK; }

/* ---- product.c: any strides, overlap and factors ---- */

/* Moves `trans` into a's strides, but for TBMV, and gives a vector b its routine of level 2. */
void simplify(product *p, bool b_is_vector);
/* The order for a new result that saves the most copies. */
order best_order(const product *p);
void compute(job *j, product *p, bool out_is_new);

/* ---- routines.c: the library's calls ---- */

/* a lies in a_order. b and out are columns with any step but 0. */
void run_level2(job *j, const product *p, order a_order);
/* out lies in out_order. */
void run_level3(job *j, product p, order out_order);
