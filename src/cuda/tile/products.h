/* What the launch code of tile products shares.
 *
 *     products.c   chooses the method, and launches products in f32
 *     widening.c   brings factors into a form that the tensor cores take
 *     warps.c      launches products with mma.sync
 *     groups.c     launches products with wgmma
 *     results.c    takes the sums of all to C
 */
#pragma once

#include "cuda/tile/product_arguments.h"
#include "cuda/tile/tiles.h"

/* The copy engine counts in 32 bits with a sign, and so does every kernel on the tensor cores
 * within a split. This leaves room for bytes, and for regions that reach beyond an edge. */
enum { LARGEST_SIZE = 1 << 28 };

/* A product for the tensor cores. The rows of its left factor are C's lines. */
typedef struct {
    product_plan plan;
    int64_t members;
    tsr_type held;
    held_factor left, right;
    void *sums; /* of its splits, in the workspace */
} held_product;

/* Each split but the last has a multiple of `unit` terms, so there may be fewer than are wanted. */
static inline void split_terms(product_plan *plan, int64_t wanted, int64_t unit) {
    assert(wanted > 0 && plan->left.terms > 0);
    plan->split_terms = divide_up(plan->left.terms, wanted * unit) * unit;
    plan->splits = divide_up(plan->left.terms, plan->split_terms);
}

/* Covers the sums with items of so many rows and columns, and returns how many a split has. */
static inline int64_t cover_sums(product_plan *plan, int rows, int columns) {
    plan->items_down = divide_up(plan->left.rows, rows);
    plan->items_across = divide_up(plan->right.rows, columns);
    return plan->items_down * plan->items_across;
}

static inline int terms_of_slice(tsr_type held) { return 8 * SLICE_BYTES / bits_of(held); }

/* The copy engine takes no step that is negative, or of 2^40 bytes or more. */
static inline bool has_good_steps(const held_factor *m) {
    uint64_t steps = (uint64_t)m->line_step | (uint64_t)m->strip_step | (uint64_t)m->member_step;
    return ((uintptr_t)m->data | steps) % ACCESS_BYTES == 0 && steps >> 40 == 0;
}

/* Comes once the terms are split. It takes the workspace, launches the widening pass if that is
 * needed, and fills in the last three members. The lines are then multiples of `piece_bytes`, which
 * divides ACCESS_BYTES. */
void tsri_hold_factors(visit *v, held_product *p, int piece_bytes);

/* The plan that a kernel on the tensor cores gets, after that. */
static inline product_plan plan_for_kernel(const held_product *p) {
    product_plan plan = p->plan;
    plan.results = tsri_results_of_splits(&p->plan.results, plan.splits, p->sums);
    plan.items = p->members * plan.splits * plan.items_down * plan.items_across;
    return plan;
}

/* These two launch all but tsri_add_splits. */
void tsri_multiply_by_warps(visit *v, held_product *p);
void tsri_multiply_by_groups(visit *v, held_product *p);

/* The choice must not depend on where the operands lie, since the two may differ in their bits. */
bool tsri_suits_groups(const gpu *g, const held_product *p);
