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

/* These fix the order of the sums. */
enum {
    LONGEST_UNCUT = (32 << 10) / SCALAR_BYTES, /* a vector that fits the L1 cache needs no sweep */
    SHORTEST_TASK = (16 << 10) / SCALAR_BYTES, /* two of them do */
    MOST_VECTOR_TASKS = 64,
};

INLINE int64_t task_length(int64_t n) {
    return max(SHORTEST_TASK, round_up(n / MOST_VECTOR_TASKS + 1, SUM_BYTES / SCALAR_BYTES));
}

INLINE range elements_of_task(int64_t n, int task) {
    int64_t begin = task * task_length(n);
    return (range){begin, begin + min(task_length(n), n - begin)};
}

/* `passes` counts the vectors that are read and those that are written. Returns the number of
 * tasks. */
INLINE int run_over_vectors(tsr_handle h, void (*run)(const void *, int), const void *context,
                            int64_t n, int passes, int form) {
    int64_t time = form == STRIDED ? n / 8 : time_to_read(n); /* two elements a cycle */
    int tasks = (int)((n - 1) / task_length(n) + 1);
    tsri_run(h, &(job){.run = run,
                       .context = context,
                       .tasks = tasks,
                       .nanoseconds = time * passes,
                       .sweep = true});
    return tasks;
}
