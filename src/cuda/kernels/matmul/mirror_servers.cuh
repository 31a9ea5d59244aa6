/* The servers' part in symm with few vectors. They copy the slices to shared memory, and take the
 * mirrored sums from there to the workspace. */
#pragma once

#include "cuda/instructions/cache_policies.cuh"
#include "cuda/kernels/matmul/mirror_fragments.cuh"
#include "cuda/kernels/matmul/mirror_places.cuh"

enum { GROUP_REALS = GROUP_VECTORS * PARTS };
static_assert(SERVERS == SQUARE * GROUP_REALS, "there is a server for each real of a group's sums");

DEVICE int server(void) { return (int)(threadIdx.x % SERVERS); }

/* Copies the squares that are stored, with zeros for what lies outside the matrix. A server takes
 * `run` neighbouring rows at a time, a constant. */
DEVICE void copy_squares(int groups, int run, const mirror_arguments *p, int top, int left,
                         cache_policy policy, number *stage) {
    int runs = strip_rows(groups) / run;
    int servers_down = runs < SERVERS ? runs : SERVERS;
    int servers_across = SERVERS / servers_down;
    int first_column = server() / servers_down;
    int bytes = run * SCALAR_BYTES;

    ROLLED (int pass = 0; pass < runs / servers_down; pass++) {
        int down = (pass * servers_down + server() % servers_down) * run;
        int row = top + down;
        if (p->lower ? row < left : row >= left + SQUARE) continue;
        int rows = p->order - row;
        int held = (rows >= run ? run : rows > 0 ? rows : 0) * SCALAR_BYTES;
        const number *from = p->a + row + (left + first_column) * p->a_step;
        number *to = stage + down + first_column * slice_pitch(groups);
        if (left + SQUARE <= p->order) {
            UNROLLED (k, SQUARE / servers_across) {
                int across = k * servers_across;
                copy_async_by_policy(bytes, to + across * slice_pitch(groups),
                                     from + across * p->a_step, held, policy);
            }
        } else {
            int columns = p->order - left - first_column;
            ROLLED (int across = 0; across < SQUARE; across += servers_across)
                copy_async_by_policy(bytes, to + across * slice_pitch(groups),
                                     from + across * p->a_step, across < columns ? held : 0,
                                     policy);
        }
    }
}

/* Copies SQUARE rows of the panel's vectors. Each pass covers a group. Neighbouring threads take
 * neighbours in memory. */
DEVICE void copy_vectors(int groups, const mirror_arguments *p, int top, int first_vector,
                         number *to) {
    if (server() >= SQUARE * GROUP_VECTORS) return;
    bool by_columns = p->x_row_step == 1;
    int row = by_columns ? server() % SQUARE : server() / GROUP_VECTORS;
    int vector = by_columns ? server() / SQUARE : server() % GROUP_VECTORS;
    int vectors = top + row < p->order ? p->vectors - first_vector - vector : 0;
    const number *from =
        p->x + (top + row) * p->x_row_step + (first_vector + vector) * p->x_vector_step;
    UNROLLED (g, groups) {
        int later = g * GROUP_VECTORS;
        copy_async_padded(SCALAR_BYTES, to + row + (vector + later) * VECTOR_PITCH,
                          from + later * p->x_vector_step, later < vectors ? SCALAR_BYTES : 0);
    }
}

/* Starts to fill a stage. Its contents do not depend on the size of the copies. */
DEVICE void copy_slice(int groups, const mirror_arguments *p, slice_place at, int first_vector,
                       cache_policy policy, number *stage) {
    int top = top_of(p, at.strip);
    int left = left_of(p, at);
    if (PACK > 1 && packs_are_aligned(p->a, p->a_step))
        copy_squares(groups, PACK, p, top, left, policy, stage);
    else
        copy_squares(groups, 1, p, top, left, policy, stage);
    copy_vectors(groups, p, left, first_vector, stage + SQUARE * slice_pitch(groups));
}

/* Adds the mirrored sums that the warps have handed over for a slice, into the workspace. A server
 * has one real of each group. */
DEVICE void store_mirrored_sums(int groups, const mirror_arguments *p, int slice,
                                int first_vector) {
    const real *own = (const real *)handed_over_for(groups, slice) + server();
    real sums[MOST_GROUPS];
    UNROLLED (warp, WARPS)
        UNROLLED (g, groups) {
            real sum = own[(warp * groups + g) * SERVERS];
            sums[g] = warp == 0 ? sum : sums[g] + sum;
        }
    int lane = server() / PARTS % WARP;
    int s = server() / PARTS / WARP;
    int vector = first_vector + vector_of_sum(lane, s);
    number *to = sheet_at(p, slice) + vector * SQUARE + row_of_sum(lane, s);
    UNROLLED (g, groups)
        if (vector + g * GROUP_VECTORS < p->vectors)
            ((real *)(to + g * GROUP_VECTORS * SQUARE))[server() % PARTS] = sums[g];
}

/* The copies run ahead of the crews by all stages but one, even from one strip into the next. */
DEVICE void serve_item(int groups, const mirror_arguments *p, mirror_item item) {
    int ahead = stages(groups) - 1;
    slice_place to_copy = place_of(p, item.first);
    int stage = 0;
    cache_policy policy = policy_for(p->streams);
    ROLLED (int slice = item.first - ahead; slice <= item.end; slice++) {
        if (slice >= item.first) {
            await_copies(ahead - 1);
            UNROLLED (crew, CREWS) meet_for_slice(crew);
        }
        if (slice + ahead < item.end) {
            copy_slice(groups, p, to_copy, item.first_vector, policy, stage_at(groups, stage));
            to_copy = place_after(p, to_copy);
            stage = stage_after(groups, stage);
        }
        commit_copies();
        if (slice > item.first) store_mirrored_sums(groups, p, slice - 1, item.first_vector);
    }
}
