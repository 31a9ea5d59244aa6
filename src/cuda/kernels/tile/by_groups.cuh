/* Tile products on Hopper, with wgmma and the copy engine.
 *
 * A region has 128 rows, and 64 to 256 columns. A block stays for all its regions, and its three
 * groups of warps have a job each. In the first, a thread for each factor asks the copy engine for
 * slices, and so fills a ring of stages in shared memory. The other two each multiply half of the
 * rows. Two mbarriers for each stage are all that ties them together, so the next region's slices
 * arrive while the sums of this one are on their way to C.
 *
 *                      filled                        +-----------------+
 *                    ---------->    group 1   ---->  |     64 rows     |
 *     copy engine       ring                         +-----------------+
 *                    <----------    group 2   ---->  |     64 rows     |
 *                      emptied                       +-----------------+
 *
 * Each block would ask the L2 cache for nearly 50 bytes a cycle. So blocks work in pairs, on
 * neighbouring regions that have one factor's slices in common. Each fetches half of such a slice
 * for both, and a stage is refilled only when both have emptied it. */
#pragma once

#include "cuda/instructions/boxes.cuh"
#include "cuda/instructions/groups.cuh"
#include "cuda/instructions/register_limits.cuh"
#include "cuda/kernels/tile/descriptors.cuh"
#include "cuda/kernels/tile/result_boxes.cuh"

#if FOR_HOPPER

enum {
    /* Of a thread. The block starts with 168 for each, and the groups share those out anew. */
    COPYING_REGISTERS = 56,
    MULTIPLYING_REGISTERS = 224,
    COPYING_WARPS = 2,
    LEFT_SLICE_BYTES = GROUP_ROWS * SLICE_BYTES,
};

/* A place in the ring, and the parity of the number of rounds so far. */
typedef struct {
    int stage, parity;
} ring_place;

DEVICE void advance(const group_arguments *p, ring_place *at) {
    at->stage++;
    if (at->stage == p->stages) *at = (ring_place){0, at->parity ^ 1};
}

DEVICE int stage_bytes(int columns) { return LEFT_SLICE_BYTES + columns * SLICE_BYTES; }

DEVICE int slices_in(tsr_type held, const region *r) {
    unsigned bytes = (unsigned)bytes_of_terms(held, r->end_term - r->first_term);
    return (int)((bytes + SLICE_BYTES - 1) / SLICE_BYTES);
}

/* It may lie wholly outside C, and its block then multiplies zeros to keep the other company. */
DEVICE region own_region(const group_arguments *p, int64_t item) {
    int block = blockIdx.x % PAIR;
    bool side_by_side = p->left.is_common;
    region r = region_of(&p->plan, side_by_side ? GROUP_ROWS : PAIR * GROUP_ROWS,
                         side_by_side ? PAIR * p->columns : p->columns, item);
    r.top += side_by_side ? 0 : block * GROUP_ROWS;
    r.left += side_by_side ? block * p->columns : 0;
    return r;
}

/* ---- Copying ----
 *
 * A lone thread takes several cycles for each instruction, and a narrow slice lasts only 256. So
 * its loop does little more than to add. */

/* A place in a map, or the way from one to another. */
typedef struct {
    int at[MAP_RANK];
} map_place;

DEVICE map_place place_in_map(const boxed_factor *f, int line, unsigned byte) {
    return (map_place){
        {f->in_strips ? 0 : (int)byte, line, f->in_strips ? (int)(byte / STRIP_BYTES) : 0, 0}};
}

DEVICE map_place place_of_element(const boxed_factor *f, tsr_type held, int row, int term) {
    return place_in_map(f, f->transposed ? term : row,
                        (unsigned)bytes_of_terms(held, f->transposed ? row : term));
}

DEVICE void move_in_map(map_place *place, map_place way, int times) {
    UNROLLED (d, MAP_RANK) place->at[d] += times * way.at[d];
}

/* What a thread copies of each slice. Of a common factor it has the first or the second half of the
 * boxes. */
typedef struct {
    const tensor_map *map;
    int first, count, box_bytes, slice_bytes;
    map_place to_next_box;
    bool to_both;
} box_share;

DEVICE box_share share_of(const boxed_factor *f) {
    int most = f->is_common ? (f->boxes + PAIR - 1) / PAIR : f->boxes;
    int first = f->is_common ? (int)(blockIdx.x % PAIR) * most : 0;
    return (box_share){.map = &f->map,
                       .first = first,
                       .count = (int)least(most, f->boxes - first),
                       .box_bytes = f->box_bytes,
                       .slice_bytes = f->boxes * f->box_bytes,
                       .to_next_box = place_in_map(f, f->box_lines, f->box_width),
                       .to_both = f->is_common};
}

DEVICE void copy_share(const box_share *share, map_place corner, char *to, uint64_t *filled) {
    arrive_expecting(filled, share->slice_bytes);
    ROLLED (int box = 0; box < share->count; box++) {
        copy_box(to, share->map, corner.at, filled, share->to_both);
        move_in_map(&corner, share->to_next_box, 1);
        to += share->box_bytes;
    }
}

/* In the first round nobody has emptied a stage, and the wait for the phase before passes at once.
 * The left factor's thread also leaves a note of each region, which spares the others its
 * divisions. */
DEVICE void copy_slices(const group_arguments *p, bool is_left, group_staging *shared) {
    const boxed_factor *f = is_left ? &p->left : &p->right;
    const box_share share = share_of(f);
    char *in_first_stage =
        shared->ring + (is_left ? 0 : LEFT_SLICE_BYTES) + share.first * share.box_bytes;
    map_place to_next_slice =
        place_of_element(f, p->held, 0, SLICE_BYTES / (int)bytes_of_terms(p->held, 1));
    ring_place at = {0, 0};
    for (int64_t item = blockIdx.x / PAIR; item < p->plan.items; item += gridDim.x / PAIR) {
        region r = own_region(p, item);
        map_place corner =
            place_of_element(f, p->held, (int)(is_left ? r.top : r.left), (int)r.first_term);
        corner.at[MAP_RANK - 1] = f->has_members ? (int)r.member : 0;
        move_in_map(&corner, share.to_next_box, share.first);
        await_phase(&shared->emptied[at.stage], at.parity ^ 1);
        if (is_left)
            shared->notes[at.stage] = (region_note){(int)r.matrix, (int)r.top, (int)r.left,
                                                    (int)r.first_term, (int)r.end_term};
        await_earlier_kernels();
        ROLLED (int slices = slices_in(p->held, &r); slices > 0; slices--) {
            await_phase(&shared->emptied[at.stage], at.parity ^ 1);
            copy_share(&share, corner, in_first_stage + at.stage * stage_bytes(p->columns),
                       &shared->filled[at.stage]);
            move_in_map(&corner, to_next_slice, 1);
            advance(p, &at);
        }
    }
    /* The block must not end while the other still has to arrive at its mbarriers. */
    ROLLED (int stage = 0; stage < p->stages; stage++) {
        await_phase(&shared->emptied[at.stage], at.parity ^ 1);
        advance(p, &at);
    }
}

/* ---- Multiplying ---- */

/* The descriptor of the first step's matrix in stage 0, and the units from one step to the next. */
typedef struct {
    uint64_t first;
    int step;
} matrices;

/* Of a slice of so many rows, from its panel number `panel` on. */
DEVICE matrices matrices_of(const boxed_factor *f, const char *slice, int rows, int panel) {
    int line_bytes = f->in_strips ? STRIP_BYTES : SLICE_BYTES;
    int lines = f->transposed ? PANEL_ROWS : rows;
    int panel_step = f->transposed ? PANEL_BYTES : PANEL_ROWS * line_bytes;
    int step = f->in_strips ? lines * STRIP_BYTES : STEP_BYTES;
    if (f->transposed) step = lines / STEPS * line_bytes;
    return (matrices){descriptor_of(shared_address(slice + panel * panel_step), line_bytes, lines),
                      step / DESCRIPTOR_UNIT};
}

/* No sum of addresses carries into the high word, and nvcc saves the addition there. */
DEVICE uint64_t matrix_at(matrices m, int stage_units, int step) {
    uint32_t low = (uint32_t)m.first + stage_units + step * m.step;
    return (m.first & ~(uint64_t)UINT32_MAX) | low;
}

/* What a multiplying thread keeps from one region to the next. */
typedef struct {
    group_staging *shared;
    matrices left, right;
    ring_place at;
} ring_reader;

DEVICE void release_stage(group_staging *shared, int stage) {
    int lane = threadIdx.x % WARP;
    if (lane < PAIR) arrive_in_block(&shared->emptied[stage], lane);
}

/* A slice's products start before those of the one before have ended, so the tensor cores never
 * wait for the threads. The form and the columns are constants. */
DEVICE void sum_slices(product_form form, int columns, const group_arguments *p, int slices,
                       ring_reader *ring, word *sums) {
    int earlier_stage = 0;
    int slice = 0;
    do {
        int stage_units = ring->at.stage * (stage_bytes(columns) / DESCRIPTOR_UNIT);
        await_phase(&ring->shared->filled[ring->at.stage], ring->at.parity);
        begin_products();
        UNROLLED (step, STEPS)
            start_product(columns, form.type, form.left_transposed, form.right_transposed, sums,
                          matrix_at(ring->left, stage_units, step),
                          matrix_at(ring->right, stage_units, step), slice > 0 || step > 0);
        commit_products();
        await_earlier_products();
        if (slice > 0) release_stage(ring->shared, earlier_stage);
        earlier_stage = ring->at.stage;
        advance(p, &ring->at);
        slice++;
    } while (slice < slices);
    await_all_products(columns, sums);
    release_stage(ring->shared, earlier_stage);
}

DEVICE void sum_region(const group_arguments *p, int slices, ring_reader *ring, word *sums) {
    product_form form = {p->held, p->left.transposed, p->right.transposed};
    switch (p->columns) {
    case 64: IN_ANY_FORM(form, sum_slices, 64, p, slices, ring, sums); break;
    case 128: IN_ANY_FORM(form, sum_slices, 128, p, slices, ring, sums); break;
    case 192: IN_ANY_FORM(form, sum_slices, 192, p, slices, ring, sums); break;
    default: IN_ANY_FORM(form, sum_slices, 256, p, slices, ring, sums); break;
    }
}

/* It comes with the region's first slice. */
DEVICE region next_region(const ring_reader *ring) {
    await_phase(&ring->shared->filled[ring->at.stage], ring->at.parity);
    region_note note = ring->shared->notes[ring->at.stage];
    return (region){.matrix = note.matrix,
                    .top = note.top,
                    .left = note.left,
                    .first_term = note.first_term,
                    .end_term = note.end_term};
}

/* `warp` counts those that multiply. */
DEVICE void multiply_slices(const group_arguments *p, group_staging *shared, int warp) {
    ring_reader ring = {
        .shared = shared,
        .left = matrices_of(&p->left, shared->ring, GROUP_ROWS, warp * SHEET_ROWS / PANEL_ROWS),
        .right = matrices_of(&p->right, shared->ring + LEFT_SLICE_BYTES, p->columns, 0),
        .at = {0, 0}};
    await_earlier_kernels();
    const scalar_words scalars = scalars_of(&p->plan.results);
    const sheet_order order = {
        .most = MOST_SHEETS, .go_downwards = false, .quads_at_once = MOST_QUADS};
    bool stores_boxes = p->maps_results && is_plain(&p->plan.results, scalars);
    for (int64_t item = blockIdx.x / PAIR; item < p->plan.items; item += gridDim.x / PAIR) {
        region r = next_region(&ring);
        word sums[MOST_SHEETS * SHEET_SUMS];
        sum_region(p, slices_in(p->held, &r), &ring, sums);
        r.top += warp * SHEET_ROWS;
        if (stores_boxes)
            deliver_boxes(p, scalars, &r, sums, shared->sheets[warp]);
        else
            deliver_sheets(order, p->columns / SHEET_COLUMNS, &p->plan, scalars, r, sums,
                           (word *)shared->sheets[warp]);
    }
    if (is_elected()) await_stores(0);
}

/* Each of the first warps makes the mbarriers of one stage. */
DEVICE group_staging *prepare_staging(const group_arguments *p, int warp) {
    char *start = (char *)dynamic_shared_memory();
    group_staging *shared = (group_staging *)(start + -shared_address(start) % SWIZZLE_PERIOD);
    if (is_elected()) {
        if (warp == 0) prefetch_map(&p->left.map);
        if (warp == 1) prefetch_map(&p->right.map);
        if (warp == 2 && p->maps_results) prefetch_map(&p->of_results);
        if (warp < MOST_STAGES) {
            make_mbarrier(&shared->filled[warp], COPYING_WARPS);
            make_mbarrier(&shared->emptied[warp], PAIR * MULTIPLYING_WARPS);
        }
    }
    sync_pair();
    return shared;
}

#endif

PAIRED_KERNEL(multiply_by_groups, group_arguments, PAIRED_THREADS) {
#if FOR_HOPPER
    admit_next_kernel();
    /* The shuffle tells nvcc that this is the same in every lane. */
    int warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
    group_staging *shared = prepare_staging(&p, warp);
    if (warp < GROUP_THREADS / WARP) {
        LOWER_REGISTER_LIMIT(COPYING_REGISTERS);
        if (warp < COPYING_WARPS && is_elected()) copy_slices(&p, warp == 0, shared);
    } else {
        RAISE_REGISTER_LIMIT(MULTIPLYING_REGISTERS);
        multiply_slices(&p, shared, warp - GROUP_THREADS / WARP);
    }
#endif
}
