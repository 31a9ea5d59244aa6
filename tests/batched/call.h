/* The arguments of one batched call, valid or not, and the dispatch to the function. */
#pragma once

#include "harness/call.h"

enum form { STRIDED, LISTED, GROUPED, FORMS };

/* All but the grouped form have one group. Its operands are not used here. */
struct group_call {
    struct call call;
    int64_t count;
};

struct batch_call {
    enum form form;
    const struct group_call *groups;
    int64_t group_count;
    tsr_handle handle;
    const void *alpha, *beta; /* one for each group */
    void *operand[ROLES];     /* the first member's or the list, for ROLE_A, ROLE_X and ROLE_OUT */
    int64_t stride[ROLES];
    int null_array; /* the position of an array of a grouped call to pass as null, or 0 */
};

bool batch_exists(const struct test_case *c, enum form form);
/* CBLAS has no status, and counts as successful. */
tsr_status call_batch(const struct batch_call *b);
