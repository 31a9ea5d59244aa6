/* The arguments of one call, valid or not, and the dispatch to the symbol that takes them. */
#pragma once

#include "operand.h"

/* As a flag or an order, becomes a value that the entrance does not know. */
enum { BAD_FLAG = 3 };

struct call {
    int64_t routine, type, entrance;
    tsr_handle handle;
    bool device_scalars, given_workspace; /* for a target to arrange */
    bool wide;                            /* the twin with 64-bit integers */
    bool lower_case;                      /* Fortran's option letters */
    int64_t order;                        /* CBLAS: 0 for columns, 1 for rows */
    int64_t side, uplo, trans, trans_b, diag, m, n, k, kl, ku;
    const void *alpha, *beta;
    void *operand[ROLES]; /* a routine that works in place gets ROLE_OUT */
    int64_t stride[ROLES];
};

/* Room for alpha and beta, which need only their real type's alignment. */
struct scalars {
    _Alignas(16) double storage[5];
};

/* The call of a case, with null operands. Its alpha and beta point into scalars. */
struct call call_of(const struct test_case *c, struct scalars *scalars);
/* CBLAS and Fortran have no status, and count as successful. */
tsr_status call_library(const struct call *call);

enum { SYMBOL_SIZE = 24 };
/* The name of the function that call_library reaches. */
void call_symbol(const struct call *call, char symbol[SYMBOL_SIZE]);
