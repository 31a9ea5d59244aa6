/* Where the slices of symm with few vectors lie: in the matrix, in shared memory, and as sheets in
 * the workspace. mirrors.cuh draws them. */
#pragma once

#include "cuda/instructions/waits.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/mirror_arguments.h"

/* ---- In the matrix ---- */

typedef struct {
    int strip;
    int slice; /* counted from the strip's end on the diagonal */
} slice_place;

DEVICE int slices_in(const mirror_arguments *p, int strip) {
    return p->squares - strip * p->strip_squares;
}

/* Of the slice that has so many before it, in all strips. */
DEVICE slice_place place_of(const mirror_arguments *p, int earlier) {
    int strip = 0;
    for (int beyond = p->strips; beyond - strip > 1;) {
        int middle = (strip + beyond) / 2;
        if (slices_before(p, middle) <= earlier)
            strip = middle;
        else
            beyond = middle;
    }
    return (slice_place){strip, earlier - slices_before(p, strip)};
}

DEVICE slice_place place_after(const mirror_arguments *p, slice_place at) {
    if (at.slice + 1 == slices_in(p, at.strip)) return (slice_place){at.strip + 1, 0};
    return (slice_place){at.strip, at.slice + 1};
}

/* A lower half is an upper one whose squares are counted from the far corner. This turns the
 * matrix's count into the strips', and back. */
DEVICE int counted_by_strips(const mirror_arguments *p, int square) {
    return p->lower ? p->squares - 1 - square : square;
}

/* The last strip of a lower half may begin above the matrix. */
DEVICE int top_of(const mirror_arguments *p, int strip) {
    int square = p->lower ? p->squares - (strip + 1) * p->strip_squares : strip * p->strip_squares;
    return square * SQUARE;
}

DEVICE int left_of(const mirror_arguments *p, slice_place at) {
    return counted_by_strips(p, at.strip * p->strip_squares + at.slice) * SQUARE;
}

/* One share of the slices, for one panel of the vectors. */
typedef struct {
    int share, first_vector;
    int first, end; /* of its slices */
} mirror_item;

/* The panels of a share are neighbours, so that all but one find its slices in the L2 cache. */
DEVICE mirror_item item_of(int groups, const mirror_arguments *p, int item) {
    int share = item / p->panels;
    int first = share * p->share_slices;
    return (mirror_item){.share = share,
                         .first_vector = item % p->panels * groups * GROUP_VECTORS,
                         .first = first,
                         .end = (int)least(first + p->share_slices, p->slices)};
}

/* ---- In shared memory ---- */

DEVICE number *stage_at(int groups, int stage) {
    return (number *)dynamic_shared_memory() + stage * stage_numbers(groups);
}

DEVICE int stage_after(int groups, int stage) { return stage + 1 < stages(groups) ? stage + 1 : 0; }

/* Where the warps leave their mirrored sums of a slice. A lane's sum `s` of group g is element
 * [warp][g][s][lane]. */
DEVICE number *handed_over_for(int groups, int slice) {
    return stage_at(groups, stages(groups)) + (slice & 1) * WARPS * slice_sums(groups);
}

enum { CREWS = 2, CREW_THREADS = THREADS / CREWS };

/* A crew meets the servers before each slice of an item, and after the last. By then the slice has
 * arrived, and the crew is done with the one before and has handed over its sums. */
DEVICE void meet_for_slice(int crew) { sync_crew(1 + crew, CREW_THREADS + SERVERS); }

/* ---- In the workspace ---- */

DEVICE number *sheet_at(const mirror_arguments *p, int sheet) {
    return p->sheets + (int64_t)sheet * sheet_numbers(p);
}
