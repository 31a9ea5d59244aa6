/* What one item of a product with weights works on. */
#pragma once

#include "cuda/instructions/waits.cuh"
#include "cuda/kernels/tile/runs.cuh"
#include "cuda/tile/weight_arguments.h"

/* How many of `wanted` things there are, if `remaining` are left. That may be negative. */
DEVICE int at_most(int wanted, int remaining) {
    int fewer = remaining < wanted ? remaining : wanted;
    return fewer > 0 ? fewer : 0;
}

typedef struct {
    int matrix; /* of the results: member * splits + split */
    int member;
    int top, left; /* its first row and column */
    int rows;      /* of the region that are inside C */
    int first_slice, slices;
} weight_item;

/* The items go down C, so that those with the same weights run together. Then they go across it,
 * through the splits, and through the members. */
DEVICE weight_item weight_item_of(const weight_arguments *p, unsigned item) {
    unsigned across = item / p->regions_down;
    unsigned matrix = across / p->regions_across;
    unsigned member = matrix / p->splits;
    int first = (int)(matrix - member * p->splits) * p->split_slices;
    int remaining = ((p->terms - 1) >> p->slice_terms_log2) + 1 - first;
    int top = (int)(item - across * p->regions_down) * p->region_rows;
    int left = (int)(across - matrix * p->regions_across) * SHARE_COLUMNS << p->across_log2;
    return (weight_item){.matrix = (int)matrix,
                         .member = (int)member,
                         .top = top,
                         .left = left,
                         .rows = at_most(p->region_rows, p->rows.rows - top),
                         .first_slice = first,
                         .slices = at_most(p->split_slices, remaining)};
}

DEVICE int region_columns(const weight_arguments *p) { return SHARE_COLUMNS << p->across_log2; }

/* The same arguments, provided that the number is not negative. But nvcc cannot tell. So what
 * follows from them stays in the rare branch that needs it, and takes no register or time from the
 * loop in which that number changes. */
DEVICE const weight_arguments *afresh(const weight_arguments *p, int number) {
    return p + ((unsigned)number >> 31);
}

#define IS_USUAL(condition) __builtin_expect(condition, 1)

/* The numbers of barriers. The two crews come to the first from different places. */
enum { BOTH_CREWS = 1, FEEDING_CREW, SUMMING_CREW };

DEVICE void meet_all_warps(void) { sync_crew(BOTH_CREWS, WEIGHT_THREADS); }

DEVICE item_troubles *troubles_in(const weight_arguments *p, char *shared) {
    return (item_troubles *)(shared + p->shared.troubles);
}

/* From the offset of one stage in shared memory to that of the next, in a ring. */
DEVICE int next_stage(const weight_staging *s, int stage) {
    return stage + s->stage_bytes == s->pieces ? s->first_stage : stage + s->stage_bytes;
}

/* Where an item's slices stop being whole, if nothing but the last term stops them. */
DEVICE int end_of_whole_slices(const weight_arguments *p, const weight_item *item) {
    return at_most(item->first_slice + item->slices, p->terms >> p->slice_terms_log2);
}

/* The element with that code, decoded and scaled. */
DEVICE float value_of_factor(const factor_by_rows *f, int row, int term, word code) {
    float x = as_floats(decode(f->elements.type, code));
    if (!f->scales.data) return x;
    word scale = load_code(8, &f->scales, index_of(&f->scales, row, term / MX_BLOCK));
    return x * as_floats(decode_e8m0(scale));
}
