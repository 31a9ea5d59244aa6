/* What the calls of tessera/mixed.h hand to both back ends and their kernels. */
#pragma once

#include "tile/view.h"

/* alpha and beta, or c and s. Each is either at `on_device`, with the pair's type, or else that is
 * null and it is in `bits`. There it is an i32 if the pair's type is, and otherwise an f32. */
typedef struct {
    const void *on_device[2];
    uint32_t bits[2];
    tsr_type type;
} scalar_pair;

/* A batch of `count` products. In a strided one, a, b and c are the bytes from one member to the
 * next, and the lists are null. In a listed one, the strides are 0, the views' `data` are null, and
 * list[i] is member i's `data`. The lists lie in the handle's memory. C's tells the two apart,
 * because A and B have none if they are not read. */
typedef struct {
    int64_t count, a, b, c;
    char *const *a_list, *const *b_list, *const *c_list;
} member_strides;

/* scal, axpy, rot, dot and nrm2. The updates come first. */
typedef enum { NARROW_SCALE, NARROW_AXPY, NARROW_ROTATE, NARROW_DOT, NARROW_NORM } narrow_kind;

/* Level 1 on f16 or bf16, by the rules of core/vector.h. x and y point at element 0. */
typedef struct {
    narrow_kind kind;
    tsr_type type;        /* of x and y */
    tsr_type result_type; /* of a dot product or a norm */
    bool in_order;        /* x and y overlap so that an element depends on those before it */
    int64_t n, incx, incy;
    uint16_t *x, *y;
    scalar_pair factors;
    void *result;
    const char *routine;
} narrow_vectors;

PORTABLE bool has_two_vectors(narrow_kind kind) {
    return kind != NARROW_SCALE && kind != NARROW_NORM;
}
