/* Which region of C has which number.
 *
 * The numbers go down a swath of a few regions, then across it, then on to the next swath, and then
 * to the next member. The regions that are at work together thus cover about as many rows as
 * columns, and share their slices in the L2 cache.
 *
 * One half of C is cut into squares as high as a region, and folded into a rectangle, so that every
 * number has work:
 *
 *     a . . .            j h
 *     b e . .            a i            An odd number of squares needs no extra row.
 *     c f h .     as     b e            An upper half is the mirror image.
 *     d g j i            c f
 *                        d g
 */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/region_arguments.h"

/* About the root of the regions in a wave. */
enum { SWATH_REGIONS = 16 };

typedef struct {
    int64_t member;
    int64_t top, left;
} region;

/* Takes a region of the rectangle to its place in the half. */
DEVICE region unfolded(int rows, const matmul_arguments *p, region r) {
    int64_t squares = (p->left.rows + rows - 1) / rows;
    int64_t extra_rows = 1 - squares % 2;
    int64_t down = r.top / rows;
    int64_t across = r.left / rows;
    bool is_turned = down < across + extra_rows;
    int64_t far = is_turned ? squares - 1 - down : down - extra_rows;
    int64_t near = is_turned ? squares - extra_rows - across : across;
    return (region){.member = r.member,
                    .top = (p->c_lower ? far : near) * rows,
                    .left = (p->c_lower ? near : far) * rows + r.left % rows};
}

/* In the last square of a half, the region may lie beyond C's last column. */
DEVICE region region_of(int rows, int columns, const region_arguments *p, int64_t index) {
    int64_t member_regions = p->regions_down * p->regions_across;
    int64_t member = index / member_regions;
    int64_t in_member = index - member * member_regions;
    int64_t swath_top = in_member / (SWATH_REGIONS * p->regions_across) * SWATH_REGIONS;
    int64_t swath_height = least(p->regions_down - swath_top, SWATH_REGIONS);
    int64_t in_swath = in_member - swath_top * p->regions_across;
    region r = {.member = member,
                .top = (swath_top + in_swath % swath_height) * rows,
                .left = in_swath / swath_height * columns};
    return p->product.c_shape == GENERAL ? r : unfolded(rows, &p->product, r);
}
