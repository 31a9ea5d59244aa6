/* The crews' part in symm with few vectors. They multiply by each slice and by its mirror image. */
#pragma once

#include "cuda/kernels/matmul/mirror_fragments.cuh"
#include "cuda/kernels/matmul/mirror_places.cuh"

enum { MOST_WARP_SQUARES = 4 };

/* What a warp keeps while the block stays in a strip. */
typedef struct {
    group_sums direct[MOST_WARP_SQUARES][MOST_GROUPS];
    vector_fragment x[MOST_WARP_SQUARES][SQUARE_STEPS][MOST_GROUPS];
} strip_registers;

/* The first row of the warp's square `q`, from the top of the strip. The warps take turns, so they
 * have equal work where a strip meets the diagonal. */
DEVICE int top_of_square(int q) { return (q * WARPS + (int)(threadIdx.x / WARP)) * SQUARE; }

DEVICE bool has_row(const mirror_arguments *p, int row) {
    return (unsigned)row < (unsigned)p->order;
}

/* The loads have no branches between them, so that all are in flight together. In place of a row
 * that X lacks they take the first, and in place of a vector, whose sums are dropped, the last. */
DEVICE void enter_strip(int groups, const mirror_arguments *p, int top, int first_vector,
                        strip_registers *own) {
    int first_row = (int)opaque_32(top + top_of_square(0) + lane_term());
    int own_vector = (int)opaque_32(first_vector + lane_vector());
    vector_reals loaded[MOST_WARP_SQUARES][SQUARE_STEPS][MOST_GROUPS];
    UNROLLED (g, groups) {
        int vector = own_vector + g * GROUP_VECTORS;
        const number *x = p->x + (vector < p->vectors ? vector : p->vectors - 1) * p->x_vector_step;
        UNROLLED (q, squares_per_warp(groups))
            UNROLLED (step, SQUARE_STEPS) {
                int first = first_row + q * WARPS * SQUARE + step * FRAGMENT_TERMS;
                int last = first + LAST_TERM;
                loaded[q][step][g] =
                    load_vector_reals(x + (has_row(p, first) ? first : 0) * p->x_row_step,
                                      x + (has_row(p, last) ? last : 0) * p->x_row_step);
            }
    }
    UNROLLED (g, groups)
        UNROLLED (q, squares_per_warp(groups)) {
            own->direct[q][g] = (group_sums){{0}};
            UNROLLED (step, SQUARE_STEPS) {
                int first = first_row + q * WARPS * SQUARE + step * FRAGMENT_TERMS;
                vector_reals x = loaded[q][step][g];
                if (!has_row(p, first)) x.first = 0;
                if (!has_row(p, first + LAST_TERM)) x.second = 0;
                own->x[q][step][g] = fragment_of_vectors(x, p->conjugated != p->hermitian);
            }
        }
}

DEVICE void leave_strip(int groups, const mirror_arguments *p, int first_sheet, int first_vector,
                        const strip_registers *own) {
    int lane = (int)opaque_32(own_lane());
    UNROLLED (q, squares_per_warp(groups)) {
        number *sheet = sheet_at(p, first_sheet + top_of_square(q) / SQUARE);
        UNROLLED (g, groups)
            UNROLLED (s, LANE_SUMS) {
                int vector = first_vector + g * GROUP_VECTORS + vector_of_sum(lane, s);
                if (vector < p->vectors)
                    sheet[vector * SQUARE + row_of_sum(lane, s)] =
                        rounded_sum(&own->direct[q][g], s);
            }
    }
}

/* How many rows of squares lie between the diagonal and the warp's square `q` of a slice. If that
 * is negative, the square is not stored. `diagonal` is the top of the square that is on it. */
DEVICE int distance_of(const mirror_arguments *p, int diagonal, int q) {
    return p->lower ? top_of_square(q) - diagonal : diagonal - top_of_square(q);
}

/* Leaves the warp's mirrored sums of a slice in `handed_over`. A square on the diagonal is its own
 * mirror image, and is left out. Here and below, `meets_diagonal` is a constant. */
DEVICE void multiply_mirrored(int groups, bool meets_diagonal, const mirror_arguments *p,
                              int diagonal, const number *stage, const strip_registers *own,
                              number *handed_over) {
    group_sums sums[MOST_GROUPS];
    UNROLLED (g, groups) sums[g] = (group_sums){{0}};
    UNROLLED (q, squares_per_warp(groups)) {
        if (meets_diagonal && distance_of(p, diagonal, q) <= 0) continue;
        const number *square = stage + top_of_square(q);
        UNROLLED (step, SQUARE_STEPS) {
            square_fragment image = fragment_of_square(square, slice_pitch(groups), 1, step);
            UNROLLED (g, groups) multiply_group(&sums[g], image, own->x[q][step][g]);
        }
    }
    UNROLLED (g, groups)
        UNROLLED (s, LANE_SUMS) {
            int at = (g * LANE_SUMS + s) * WARP + own_lane();
            handed_over[at] = rounded_sum(&sums[g], s);
        }
}

DEVICE void multiply_direct(int groups, bool meets_diagonal, const mirror_arguments *p,
                            int diagonal, const number *stage, strip_registers *own) {
    int pitch = slice_pitch(groups);
    const number *vectors = stage + SQUARE * pitch + lane_vector() * VECTOR_PITCH + lane_term();
    UNROLLED (step, SQUARE_STEPS) {
        vector_fragment x[MOST_GROUPS];
        UNROLLED (g, groups) {
            const number *term = vectors + g * GROUP_VECTORS * VECTOR_PITCH + step * FRAGMENT_TERMS;
            x[g] = fragment_of_vectors(load_vector_reals(term, term + LAST_TERM), p->conjugated);
        }
        UNROLLED (q, squares_per_warp(groups)) {
            if (meets_diagonal && distance_of(p, diagonal, q) < 0) continue;
            const number *square = stage + top_of_square(q);
            square_fragment a = meets_diagonal && distance_of(p, diagonal, q) == 0
                                    ? fragment_of_diagonal(p, square, pitch, step)
                                    : fragment_of_square(square, 1, pitch, step);
            UNROLLED (g, groups) multiply_group(&own->direct[q][g], a, x[g]);
        }
    }
}

/* The slice that a crew takes next, and the stage that it is in. */
typedef struct {
    int slice, stage;
} progress;

DEVICE int own_crew(void) { return (int)(threadIdx.x / CREW_THREADS); }

/* The mirrored sums go first, so the tensor cores have work while those are handed over. */
DEVICE void multiply_slice(int groups, bool meets_diagonal, const mirror_arguments *p, int diagonal,
                           progress *next, strip_registers *own) {
    const number *stage = stage_at(groups, next->stage);
    number *sums = handed_over_for(groups, next->slice) + threadIdx.x / WARP * slice_sums(groups);
    meet_for_slice(own_crew());
    multiply_mirrored(groups, meets_diagonal, p, diagonal, stage, own, sums);
    multiply_direct(groups, meets_diagonal, p, diagonal, stage, own);
    *next = (progress){next->slice + 1, stage_after(groups, next->stage)};
}

DEVICE void multiply_item(int groups, const mirror_arguments *p, mirror_item item) {
    progress next = {item.first, 0};
    for (int strip = place_of(p, item.first).strip; next.slice < item.end; strip++) {
        int top = top_of(p, strip);
        int first = slices_before(p, strip);
        int end = (int)least(item.end, first + slices_in(p, strip));
        strip_registers own;
        enter_strip(groups, p, top, item.first_vector, &own);
        while (next.slice < end && next.slice - first < p->strip_squares) {
            int left = left_of(p, (slice_place){strip, next.slice - first});
            multiply_slice(groups, true, p, left - top, &next, &own);
        }
        while (next.slice < end) multiply_slice(groups, false, p, 0, &next, &own);
        if (end == item.end) meet_for_slice(own_crew());
        leave_strip(groups, p, first_direct_sheet(p, item.share, strip), item.first_vector, &own);
    }
}
