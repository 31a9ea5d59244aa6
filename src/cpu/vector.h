/* Level 1: how long vectors are cut into tasks. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/vector/kernels.h"

#define cpu_update_vectors TYPED(cpu_update_vectors)
#define cpu_reduce_vectors TYPED(cpu_reduce_vectors)
#define cpu_set_up_rotation TYPED(cpu_set_up_rotation)
#define cpu_set_up_transform TYPED(cpu_set_up_transform)

tsr_status cpu_update_vectors(tsr_handle h, const vector_update *u);
tsr_status cpu_reduce_vectors(tsr_handle h, const vector_reduction *r);
tsr_status cpu_set_up_rotation(tsr_handle h, const rotation_setup *g);
tsr_status cpu_set_up_transform(tsr_handle h, const transform_setup *g);

KERNEL_FAMILY(vector_kernels)

typedef struct {
    double re, im;
} double_parts;

/* A task has at most so many elements in all its vectors, which is about a thread's worth, until
 * there are too many tasks. These fix the order of the sums. */
enum { PER_TASK = (128 << 10) / SCALAR_BYTES, MOST_VECTOR_TASKS = 64 };

INLINE int vectors_updated(update_kind kind) {
    return kind == FILL || kind == SCALE || kind == SCALE_BY_REAL ? 1 : 2;
}

INLINE int vectors_reduced(reduction_kind kind) { return kind < ABSOLUTE_SUM ? 2 : 1; }

/* The length of every task but the last. Their number is a power of two. */
INLINE int64_t task_length(int64_t n, int vectors) {
    if (n <= PER_TASK / vectors) return n;
    int halvings = 1;
    while (1 << halvings < MOST_VECTOR_TASKS && (n - 1) >> halvings >= PER_TASK / vectors)
        halvings++;
    return round_up(((n - 1) >> halvings) + 1, SUM_BYTES / SCALAR_BYTES);
}

INLINE range elements_of_task(int64_t n, int64_t length, int task) {
    int64_t begin = task * length;
    return (range){begin, begin + min(length, n - begin)};
}

/* Beyond an L3 cache, 32-byte loads are a fifth faster than 64-byte ones on Zen 4. A plain update
 * gains nothing from the wider ones beyond L1, and they lower Ice Lake's clock by an eighth. */
INLINE const vector_kernels *kernels_for(int64_t n, int vectors, bool is_plain_update) {
    int64_t longest = is_plain_update ? PER_TASK : (32 << 20) / SCALAR_BYTES;
    isa_id isa = process_settings()->isa;
    return vector_kernels_by_isa[isa == ISA_AVX512 && n > longest / vectors ? ISA_AVX2 : isa];
}

/* A job, but for what it runs. `passes` counts the vectors that are read and those
 * that are written. Within the L2 cache, turning round costs as much as it gains. */
INLINE job job_over(int64_t n, int64_t length, int vectors, int passes, int form) {
    int64_t time = form == STRIDED ? n / 8 : time_to_read(n); /* two elements a cycle */
    return (job){.tasks = (int)((n - 1) / length + 1),
                 .nanoseconds = time * passes,
                 .sweep = n > process_settings()->l2_bytes / SCALAR_BYTES / vectors};
}
