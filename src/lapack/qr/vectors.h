/* Level 1, by its short cut where that applies. Every length is above 0. */
#pragma once

#include "cpu/vector/vector.h"

INLINE void reduce_vector(execution *e, reduction_kind kind, int64_t length, out_vector x,
                          out_vector y, void *result) {
    in_vector first = {x.first, x.inc};
    in_vector second = {y.first, y.inc};
    if (!reduce_at_once(NULL, kind, length, first, second, result))
        cpu_reduce_vectors(
            e, &(vector_reduction){
                   .kind = kind, .n = length, .x = first, .y = second, .result = result});
}

INLINE scalar conjugated_dot(execution *e, int64_t length, out_vector x, out_vector y) {
    scalar dot = 0;
    reduce_vector(e, IS_COMPLEX ? DOT_CONJUGATED : DOT, length, x, y, &dot);
    return dot;
}

INLINE void update_vector(execution *e, update_kind kind, const void *alpha, int64_t length,
                          out_vector x, out_vector y) {
    if (!update_at_once(NULL, kind, length, x, y, alpha, NULL))
        cpu_update_vectors(
            e, &(vector_update){.kind = kind, .n = length, .x = x, .y = y, .alpha = alpha});
}
