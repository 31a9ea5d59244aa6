/* What the launch code of level 2 shares. */
#pragma once

#include "cuda/matvec/arguments.h"
#include "cuda/typed.h"

/* Launches a general product. */
void queue_patches(visit *v, matvec_arguments *m, bool reads_a) PER_TYPE(queue_patches);

/* Launches a product with a triangle, a symmetric matrix or a wide band of either. */
void queue_cells(visit *v, matvec_arguments *m, bool reads_a) PER_TYPE(queue_cells);

/* Symmetric matrices that are so small that reading them twice costs less than a second launch. */
bool goes_by_strips(const matvec_arguments *m, int multiprocessors) PER_TYPE(goes_by_strips);
void queue_strips(visit *v, matvec_arguments *m) PER_TYPE(queue_strips);

/* Launches the addition of a product's partial sums. An output has at most so many. */
void queue_finish(visit *v, matvec_arguments *m, int64_t slots) PER_TYPE(queue_finish);

/* Narrow bands in BLAS band storage, and triangular ones that are stored by diagonals. */
bool goes_by_rows(const matvec_arguments *m, int multiprocessors) PER_TYPE(goes_by_rows);
void queue_rows(visit *v, matvec_arguments *m, bool in_place) PER_TYPE(queue_rows);
void queue_diagonals(visit *v, matvec_arguments *m) PER_TYPE(queue_diagonals);

/* Of the threads that cover a length with so much each, up to a whole block. */
INLINE int threads_log2_for(int64_t length, int each) {
    int log2 = 0;
    while (log2 < THREADS_LOG2 && (each << log2) < length) log2++;
    return log2;
}

INLINE void take_workspace(visit *v, int64_t member_numbers, matvec_arguments *m) {
    m->member_workspace = member_numbers;
    m->workspace = tsri_workspace(v, m->members * member_numbers * sizeof(number));
}

INLINE void launch_members(visit *v, const char *kernel, int64_t member_items,
                           matvec_arguments *m) {
    m->member_items = member_items;
    LAUNCH(v, kernel, m->members * member_items, m);
}

/* Those arguments of a single call that follow from A, which is stored m by n. */
INLINE matvec_arguments arguments_of(const matrix *a, int64_t m, int64_t n) {
    assert(m > 0 && n > 0);
    return (matvec_arguments){.a = *a,
                              .m = m,
                              .n = n,
                              .inputs = a->transposed ? m : n,
                              .outputs = a->transposed ? n : m,
                              .members = 1,
                              .first_term = offsets_in_row(a).begin,
                              .terms = diagonals_held(a),
                              .reach = max(max(a->below, a->above), 0),
                              .adds = adds_columns(a),
                              .dots = dots_columns(a)};
}
