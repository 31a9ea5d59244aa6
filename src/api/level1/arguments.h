/* The arguments of level 1's two families. They have no positions, since as in the reference, no
 * size or increment is an error. Each is the same struct in every type, so that a call with types
 * at run time can fill it. */
#pragma once

#include "api/entrance.h"

/* A routine on a single vector takes it as x. */
typedef struct {
    call call;
    update_kind kind;

    int64_t n, incx, incy;
    const void *x, *y;
    union {
        const void *alpha, *c, *param;
    };
    union {
        const void *beta, *s;
    };
} update_arguments;

typedef struct {
    call call;
    reduction_kind kind;

    int64_t n, incx, incy;
    const void *x, *y;
    const void *sb; /* what sdsdot adds to */
} reduction_arguments;

/* The routine of that kind, for a caller that knows it only at run time. */
tsr_status update_in_type(update_arguments *p) PER_TYPE(update_in_type);
tsr_status reduce_in_type(reduction_arguments *p, void *result) PER_TYPE(reduce_in_type);
