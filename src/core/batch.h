/* A batch is the view of one operation, as if for its first member, and a spread for each operand,
 * which says where the other members have theirs. An operation names its own spreads, so it may
 * have any number of operands, with elements of any type. No two members write the same element. */
#pragma once

#include "core/view.h"

#include <stddef.h>

/* Member i's pointer is the view's plus i*stride bytes. Or there is a list, in the handle's memory:
 * the pointer is then list[i] plus `offset` bytes, and the view's own is null. An operand that is
 * not read has a spread of all zeros. */
typedef struct {
    int64_t stride, offset;
    const void *const *list;
} spread;

/* That formula, for a list that the host can read. `viewed` is the view's pointer. */
INLINE void *member_of(const void *viewed, const spread *s, int64_t i) {
    if (s->list) return (char *)s->list[i] + s->offset;
    return viewed ? (char *)viewed + i * s->stride : NULL;
}

/* In each of these, the count is above 0. */

/* A member's z is its y. If A is triangular, it is its x too. */
typedef struct {
    int64_t count;
    spread a, x, z;
} matvec_members;

typedef struct {
    int64_t count;
    spread a, b, c;
} matmul_members;

/* A member's C is its B. */
typedef struct {
    int64_t count;
    spread a, b;
} solve_members;

/* Groups are batches of general products, each with a shape of its own. A group may be empty. */
typedef struct {
    int64_t m, n, k, count;
} group_shape;

/* The groups stay in the caller's arrays, and any thread may ask about any of them. */
typedef struct {
    int64_t count;
    const void *context;
    group_shape (*shape_of)(const void *context, int64_t group);
    /* Gives a group as a batch, or returns false if it leaves C as it is. The groups before it have
     * `before` members in all. */
    bool (*view_of)(const void *context, int64_t group, int64_t before, matmul *product,
                    matmul_members *members);
} group_list;
