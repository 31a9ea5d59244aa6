/* What the launch code of level 3 shares. */
#pragma once

#include "core/backend.h"
#include "cuda/matmul_arguments.h"
#include "cuda/typed.h"

#define run_launches TYPED(run_launches)
#define queue_kernel TYPED(queue_kernel)
#define queue_product TYPED(queue_product)

/* The launches of one call. They are gone through twice, first only to measure their workspace. */
typedef struct {
    tsr_handle handle;
    const batch *members; /* null in a single call */
    visit visit;
    size_t workspace_bytes;
    number *workspace;
    bool measuring, has_written;
} launches;

tsr_status run_launches(tsr_handle h, const char *routine, const batch *members,
                        void (*queue)(launches *l, const void *work), const void *work);
/* For one that writes the call's output. */
void queue_kernel(launches *l, kernel_id kernel, int64_t items, void *arguments);
/* Chooses the tiles and splits. With no terms, it scales C. */
void queue_product(launches *l, matmul_arguments m);

INLINE int64_t count_of(const batch *members) { return members ? members->count : 1; }

INLINE multiplier constant(scalar value) {
    multiplier m = {0};
    memcpy(&m.value, &value, sizeof m.value);
    return m;
}

INLINE bool is_known_zero(multiplier m) {
    scalar value = 0;
    memcpy(&value, &m.value, sizeof value);
    return !m.on_device && value == 0;
}

/* The same product, told as its transpose. C must be general. */
INLINE matmul_arguments transposed_product(matmul_arguments m) {
    matmul_arguments t = m;
    t.left = m.right;
    t.right = m.left;
    t.c_row_step = m.c_column_step;
    t.c_column_step = m.c_row_step;
    return t;
}
