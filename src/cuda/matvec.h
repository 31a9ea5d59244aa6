/* What the launch code of level 2 shares. */
#pragma once

#include "cuda/typed.h"

/* A general product, which splits its terms among blocks only if it may. */
void by_patches(visit *v, matvec_arguments *m, bool may_split) PER_TYPE(by_patches);

INLINE void take_workspace(visit *v, int64_t member_numbers, matvec_arguments *m) {
    m->member_workspace = member_numbers;
    m->workspace = tsri_workspace(v, m->members * member_numbers * sizeof(number));
}

INLINE void launch_members(visit *v, const char *kernel, int64_t each, matvec_arguments *m) {
    m->member_items = each;
    LAUNCH(v, kernel, m->members * each, m);
}

/* Those of a single call that follow from A, which is stored m by n. */
INLINE matvec_arguments arguments_of(const matrix *a, int64_t m, int64_t n) {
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
