/* Which sums of a tile product an item has.
 *
 * The items cover one split of one member after another. They go through it in bands, and down the
 * band before they go across. So the items that are at work together make a rectangle, and find
 * each other's slices in the L2 cache. With bands of 2:
 *
 *      0  2  4  6
 *      1  3  5  7
 *      8  9 10 11
 */
#pragma once

#include "cuda/kernels/tile/epilogue.cuh"
#include "cuda/tile/product_arguments.h"

/* A wave of the largest regions is then about square. */
enum { BAND_ROWS = 2048 };

typedef struct {
    int64_t member;
    int64_t matrix; /* of the results */
    int64_t top, left;
    int64_t first_term, end_term;
} region;

/* For items of so many rows and columns. */
DEVICE region region_of(const product_plan *p, int rows, int columns, int64_t item) {
    int64_t matrix = item / (p->items_down * p->items_across);
    int64_t in_matrix = item - matrix * p->items_down * p->items_across;
    int band_height = BAND_ROWS / rows;
    int64_t band_top = in_matrix / (band_height * p->items_across) * band_height;
    int64_t in_band = in_matrix - band_top * p->items_across;
    int64_t height = least(band_height, p->items_down - band_top);
    int64_t across = in_band / height;
    int64_t member = matrix / p->splits;
    int64_t first_term = (matrix - member * p->splits) * p->split_terms;
    return (region){.member = member,
                    .matrix = matrix,
                    .top = (band_top + in_band - across * height) * rows,
                    .left = across * columns,
                    .first_term = first_term,
                    .end_term = least(first_term + p->split_terms, p->left.terms)};
}

DEVICE operand elements_of(const tile_factor *f, int64_t member) {
    operand elements = f->elements;
    elements.view.data = start_of_member(&f->members, elements.view.data, member);
    return elements;
}

/* The scale of a factor's element, which must be inside it, as a code of e8m0. */
DEVICE word scale_of(const tile_factor *f, int64_t row, int64_t term) {
    return load_code(8, &f->scales, index_of(&f->scales, row, (uint64_t)term / MX_BLOCK));
}
