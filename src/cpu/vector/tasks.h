/* Level 1: cutting long vectors into tasks, and choosing the width of their kernels. Where the cuts
 * lie is vector_task_length's business, since that fixes the order of the sums. */
#pragma once

#include "cpu/vector/steps.h"

/* Strided kernels take about two elements a cycle. */
enum { STRIDED_ELEMENTS_PER_NS = 8 };

/* The elements of one or two vectors, cut into tasks. */
typedef struct {
    int64_t n;
    int64_t task_length; /* of every task but the last */
} vector_cut;

INLINE vector_cut cut_vectors(int64_t n, int vectors) {
    return (vector_cut){.n = n, .task_length = vector_task_length(n, vectors)};
}

INLINE int tasks_in(vector_cut cut) { return (int)((cut.n - 1) / cut.task_length + 1); }

INLINE range elements_of_task(vector_cut cut, int task) {
    int64_t begin = task * cut.task_length;
    return (range){begin, begin + min(cut.task_length, cut.n - begin)};
}

/* A rough time for reading or writing one vector. */
INLINE int64_t time_of_pass(int64_t n, vector_form form) {
    return form == STRIDED ? n / STRIDED_ELEMENTS_PER_NS : time_to_read(n);
}

/* Whether the job should be a sweep. Within the L2 cache, turning round costs what it gains. */
INLINE bool is_worth_sweeping(int64_t n, int vectors) {
    return n > machine()->l2_bytes / SCALAR_BYTES / vectors;
}

/* The widest registers are not always the fastest, and their width changes no bit.
 *
 * From memory, 32-byte loads are a fifth faster than 64-byte ones on Zen 4. An update that does
 * little but load and store gains nothing from the wider ones once it is well beyond L1, and they
 * lower Ice Lake's clock by an eighth. Zen 5 prefers them throughout. */
INLINE const vector_kernels *vector_kernels_for(int64_t n, int vectors, bool is_plain_update) {
    if (n <= TASK_SCALARS / vectors || machine()->tuning.prefers_wide_vectors)
        return active_vector_kernels();
    bool is_in_memory = n > machine()->operands.in_memory / SCALAR_BYTES / vectors;
    return is_plain_update || is_in_memory ? narrower_vector_kernels() : active_vector_kernels();
}
