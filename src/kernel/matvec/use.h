/* What a product does with the stored columns, as a constant that shapes a kernel's code. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/matvec/kernels.h"

typedef enum { ADD = 1, DOT = 2, ADD_AND_DOT = 3 } use;

INLINE use use_of(const matrix *a) {
    return !dots_columns(a) ? ADD : !adds_columns(a) ? DOT : ADD_AND_DOT;
}

/* call(use_of(a), ...), with the use as a constant. */
#define WITH_USE(a, call, ...)                                                                     \
    (use_of(a) == ADD   ? call(ADD, __VA_ARGS__)                                                   \
     : use_of(a) == DOT ? call(DOT, __VA_ARGS__)                                                   \
                        : call(ADD_AND_DOT, __VA_ARGS__))

/* The signs for multiplying by the transpose, or by the mirror image. */
INLINE factor dot_signs_for(use uses, const matrix *a) {
    return signs_for(a->conjugated != (uses == ADD_AND_DOT && a->structure == HERMITIAN));
}
