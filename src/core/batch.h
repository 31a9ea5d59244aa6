/* A batch is one operation's view, and where each member's operands lie. No two members write the
 * same element. Lists are in the handle's memory. */
#pragma once

#include "core/view.h"
#include "runtime/execution.h"

/* Member i's pointer is the view's plus i*stride; or list[i] + offset, and the view's is null. */
typedef struct {
    int64_t stride, offset;
    const scalar *const *list;
} spread;

/* A matvec's x is `b` here, and its y and z are `c`. So are a solve's B and C. */
typedef struct {
    int64_t count; /* above 0 */
    spread a, b, c;
} batch;

/* Batches of general products, each with a shape of its own. A group may be empty. */
typedef struct {
    int64_t m, n, k, count;
} group_shape;

typedef struct {
    int64_t count;
    const void *context;
    group_shape (*shape_of)(const void *context, int64_t group);
    /* Hands a group to matmul_batch. The groups before it have `before` members in all. */
    tsr_status (*run)(const void *context, execution *e, int64_t group, int64_t before);
} group_list;
