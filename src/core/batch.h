/* A batch is one operation's view, and where each member's operands lie. No two members write the
 * same element. Lists are in the handle's memory. */
#pragma once

#include "core/view.h"

/* Member i's pointer is the view's plus i*stride. With a list it is list[i] + offset instead, and
 * the view's is null. */
typedef struct {
    int64_t stride, offset;
    const scalar *const *list;
} spread;

/* A matvec's x is `b` here, and its y and z are `c`. So are a solve's B and C. */
typedef struct {
    int64_t count; /* above 0 */
    spread a, b, c;
} batch;
