/* The regions of a tile product, and the way of their sums from shared memory to C. */
#pragma once

#include "cuda/kernels/tile/epilogue.cuh"

/* From one row of a region's sums to the next in shared memory. The padding spreads the rows over
 * the banks, and keeps them aligned. */
enum { SUMS_PITCH = REGION_COLUMNS + ACCESS_BYTES / 4 };

/* What one item works out. */
typedef struct {
    int64_t member;
    int64_t top, left;
    int64_t split; /* numbered on from one member of a batch to the next */
    int64_t first_term, end_term;
} region;

/* The items go across C and down it, then through the splits, and then through the members. */
DEVICE region region_of(const product_arguments *p, int rows, int64_t item) {
    int64_t top = item % p->regions / p->regions_across * rows;
    int64_t split = item / p->regions;
    int64_t first = split % p->splits * p->split_terms;
    int64_t end = least(first + p->split_terms, p->left.terms);
    return (region){.member = split / p->splits,
                    .top = top,
                    .left = item % p->regions_across * REGION_COLUMNS,
                    .split = split,
                    .first_term = first,
                    .end_term = end};
}

/* Takes `rows` rows of a region's sums from shared memory to C, or to the workspace if there is
 * one. Neighbouring threads have neighbouring places in C's lines, and a thread keeps its place in
 * every line that it visits. In a 4-bit C it has two places, which are one byte of C unless
 * there is a workspace. */
DEVICE void deliver(bool in_integers, int rows, const product_arguments *p, region r,
                    const word *sums) {
    (void)in_integers;
    const operand *c = &p->results.c;
    position corner = {p->by_columns ? r.left : r.top, p->by_columns ? r.top : r.left};
    position size = {p->by_columns ? REGION_COLUMNS : rows, p->by_columns ? rows : REGION_COLUMNS};
    int own_places = bits_of(c->view.type) == 4 ? 2 : 1;
    int threads_across = (int)size.j / own_places;
    int first = threadIdx.x % threads_across * own_places;
    int end = (int)least(first + own_places, c->length - corner.j);
    int lines = (int)least(size.i, c->lines - corner.i);
    const scalar_words scalars = scalars_of(&p->results);
    ROLLED (int place = first; place < end; place++) {
        ROLLED (int i = threadIdx.x / threads_across; i < lines; i += THREADS / threads_across) {
            position at = {corner.i + i, corner.j + place};
            word sum = sums[p->by_columns ? place * SUMS_PITCH + i : i * SUMS_PITCH + place];
            deliver_sum(&p->results, scalars, r.split, at, sum);
        }
    }
}
