/* The caller's arrays of pivots, which have 32 bits or 64, as its entrance has. */
#pragma once

#include "core/scalar.h"

typedef struct {
    void *first;
    bool wide;
} indices;

/* The two accessors take and give what is stored, which counts from 1. */
INLINE int64_t index_at(indices list, int64_t i) {
    return list.wide ? ((const int64_t *)list.first)[i] : ((const int32_t *)list.first)[i];
}

INLINE void set_index(indices list, int64_t i, int64_t value) {
    if (list.wide)
        ((int64_t *)list.first)[i] = value;
    else
        ((int32_t *)list.first)[i] = (int32_t)value;
}

/* The same list, from element i on. */
INLINE indices indices_from(indices list, int64_t i) {
    int64_t bytes = list.wide ? sizeof(int64_t) : sizeof(int32_t);
    return (indices){(char *)list.first + i * bytes, list.wide};
}
