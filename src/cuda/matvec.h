/* What the launch code of level 2 shares. */
#pragma once

#include "cuda/typed.h"

#define cut_product TYPED(cut_product)
#define launch_patches TYPED(launch_patches)

/* For a product by patches: shapes the teams and, if it may, splits the terms among them. */
void cut_product(matvec_arguments *m, int multiprocessors, bool may_split);
void launch_patches(visit *v, matvec_arguments *m);

/* Those of a single call that follow from A, which is stored m by n. */
INLINE matvec_arguments arguments_of(const matrix *a, int64_t m, int64_t n) {
    return (matvec_arguments){
        .a = (const number *)a->base,
        .m = m,
        .n = n,
        .step = a->step,
        .below = a->below,
        .above = a->above,
        .inputs = a->transposed ? m : n,
        .outputs = a->transposed ? n : m,
        .members = 1,
        .first_term = offsets_in_row(a).begin,
        .terms = diagonals_held(a),
        .reach = max(max(a->below, a->above), 0),
        .shape = a->structure,
        .curve = a->curve,
        .lower = a->lower,
        .unit = a->unit,
        .transposed = a->transposed,
        .conjugated = a->conjugated,
        .adds = adds_columns(a),
        .dots = dots_columns(a),
    };
}
