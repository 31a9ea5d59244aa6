/* Level-3 products: gemm, symm and the rank-k updates.
 *
 * An item is one region of C, for one split of the terms. The block keeps its sums in registers.
 * Shared memory has two buffers, each with a slice of both factors. While the block multiplies the
 * slices in one, the next pair is on its way through registers into the other.
 *
 * The threads are arranged in rows and columns, which share out the region's rows and columns as
 * register_block.cuh shows:
 *
 *     The warps of 16 by 16 threads        The lanes of one warp, 8 by 4
 *
 *         +---+---+---+---+                     0   1  16  17
 *         | 0 | 2 | 4 | 6 |                     2   3  18  19
 *         +---+---+---+---+                         ...
 *         | 1 | 3 | 5 | 7 |                    14  15  30  31
 *         +---+---+---+---+
 *
 * Neighbouring lanes thus read the same few runs of a slice, and their loads from shared memory are
 * mostly broadcasts. For each term a thread loads its rows of the left slice and its columns of the
 * right one, and adds their outer product to its register block.
 *
 * Within a split, every kernel here sums an element as one chain from +0 over ascending terms.
 * Throughout, `columns` is the region's width, and a constant. */
#pragma once

#include "cuda/kernels/matmul/results.cuh"
#include "cuda/kernels/matmul/slices.cuh"

enum {
    /* Items go down this many regions and then across. Those that are at work together then cover
     * about as many rows as columns, and share their slices in the L2 cache. */
    SWATH_REGIONS = 16,

    WARP_THREADS_DOWN = 8,
    WARP_THREADS_ACROSS = WARP / WARP_THREADS_DOWN,
    /* The threads are 16 by 16, but in a narrow region 32 by 8. */
    THREADS_DOWN = 16,
    NARROW_THREADS_DOWN = 32,

    /* A buffer has the left slice and then the right one. */
    RIGHT_SLICE_AT = SLICE_SIZE(REGION_ROWS),
    /* A longer stretch is cut, so that its terms can be counted in 32 bits. */
    LONGEST_STRETCH = 1 << 30,
};
#define BUFFER_SIZE(columns) (RIGHT_SLICE_AT + SLICE_SIZE(columns))

static_assert(REGION_ROWS <= MOST_OWN * THREADS_DOWN &&
                  WIDE_COLUMNS <= MOST_OWN * (THREADS / THREADS_DOWN),
              "a thread's sums fit in a register block");
static_assert(SLICE_TERMS % 2 == 0, "a slice is multiplied in two halves");

/* A run is as long as one load from shared memory allows. */
DEVICE share share_of(int length, int threads, int thread) {
    int own = length / threads;
    return (share){
        .threads = threads, .own = own, .run = own < PACK ? own : PACK, .thread = thread};
}

/* Loads a thread's share of one term of a slice. `from` points at the first number of that. */
DEVICE void load_share(share s, const number *from, number *own) {
    UNROLLED (k, s.own / s.run) {
        const number *run = from + k * s.threads * s.run;
        if (s.run == PACK) {
            pack loaded = *(const pack *)run;
            UNROLLED (e, PACK) own[k * PACK + e] = loaded.e[e];
        } else {
            UNROLLED (e, s.run) own[k * s.run + e] = run[e];
        }
    }
}

/* Adds half 0 or half 1 of the slices' terms to the sums. */
DEVICE void multiply_half(int half, int columns, share down, share across, const number *left,
                          const number *right, register_block sums) {
    UNROLLED (k, SLICE_TERMS / 2) {
        int term = half * SLICE_TERMS / 2 + k;
        number a[MOST_OWN];
        number b[MOST_OWN];
        load_share(down, left + TERM_AT(REGION_ROWS, term), a);
        load_share(across, right + TERM_AT(columns, term), b);
        EACH_SUM (down, across) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

/* What one item works out. */
typedef struct {
    int64_t member, split;
    int64_t top, left;
} region;

/* The items come in layers, each of which covers C once. The layers are the splits of a single
 * call, or the members of a batch, which has no splits. */
DEVICE region region_of(int columns, const matmul_arguments *p, int64_t item) {
    int64_t layer_items = p->parts_down * p->parts_across;
    int64_t layer = item / layer_items;
    int64_t in_layer = item - layer * layer_items;
    int64_t swath_top = in_layer / (SWATH_REGIONS * p->parts_across) * SWATH_REGIONS;
    int64_t swath_height = least(p->parts_down - swath_top, SWATH_REGIONS);
    int64_t in_swath = in_layer - swath_top * p->parts_across;
    bool has_splits = p->splits > 1;
    return (region){.member = has_splits ? 0 : layer,
                    .split = has_splits ? layer : 0,
                    .top = (swath_top + in_swath % swath_height) * REGION_ROWS,
                    .left = in_swath / swath_height * columns};
}

DEVICE bool is_in_other_half(int columns, const matmul_arguments *p, region r) {
    if (p->c_shape == GENERAL) return false;
    return p->c_lower ? r.top + REGION_ROWS <= r.left : r.left + columns <= r.top;
}

/* Adds a stretch of slices to the sums: the pair that starts at `term`, of whatever kind, and the
 * steady ones that follow it before `end`. Returns how many terms it has passed. */
DEVICE int add_stretch(int columns, share down, share across, const matmul_arguments *p, region r,
                       int64_t term, int64_t end, number *shared, register_block sums) {
    const number *left = member_at(&p->left.at, r.member);
    const number *right = member_at(&p->right.at, r.member);
    int terms = (int)least(end - term, SLICE_TERMS);
    copy_slice(REGION_ROWS, &p->left, left, r.top, term, terms, shared);
    copy_slice(columns, &p->right, right, r.left, term, terms, shared + RIGHT_SLICE_AT);
    term += SLICE_TERMS;

    int64_t steady = least(steady_terms(REGION_ROWS, &p->left, r.top, term),
                           steady_terms(columns, &p->right, r.left, term));
    steady = least(steady, end - term);
    int steady_slices = (int)most(least(steady, LONGEST_STRETCH), 0) / SLICE_TERMS;
    reader a;
    reader b;
    begin_reading(REGION_ROWS, &p->left, left, r.top, term, shared, &a);
    begin_reading(columns, &p->right, right, r.left, term, shared + RIGHT_SLICE_AT, &b);
    const number *own_left = shared + position_of(down, 0);
    const number *own_right = shared + RIGHT_SLICE_AT + position_of(across, 0);
    /* A wide region of floats has registers for only one factor's packs at a time, if two blocks
     * are to share a multiprocessor. It fetches one factor during each half of the terms. */
    bool staggers = SCALAR_BYTES == 4 && columns == WIDE_COLUMNS;
    __syncthreads();

    int to_other_buffer = BUFFER_SIZE(columns);
    ROLLED (int to_fetch = steady_slices; to_fetch >= 0; to_fetch--) {
        bool fetches = to_fetch != 0;
        pack a_packs[2 * MOST_PACKS];
        pack *b_packs = staggers ? a_packs : a_packs + MOST_PACKS;
        a.to += to_other_buffer;
        b.to += to_other_buffer;

        if (fetches) fetch_slice(REGION_ROWS, &p->left, &a, a_packs);
        if (fetches && !staggers) fetch_slice(columns, &p->right, &b, b_packs);
        multiply_half(0, columns, down, across, own_left, own_right, sums);
        if (fetches && staggers) {
            store_slice(REGION_ROWS, &a, a_packs);
            fetch_slice(columns, &p->right, &b, b_packs);
        }
        multiply_half(1, columns, down, across, own_left, own_right, sums);
        if (fetches && !staggers) store_slice(REGION_ROWS, &a, a_packs);
        if (fetches) store_slice(columns, &b, b_packs);

        own_left += to_other_buffer;
        own_right += to_other_buffer;
        __syncthreads();
        to_other_buffer = -to_other_buffer;
    }
    return (steady_slices + 1) * SLICE_TERMS;
}

DEVICE void multiply_region(int columns, share down, share across, const matmul_arguments *p,
                            int64_t item, number *shared) {
    register_block sums;
    EACH_SUM (down, across) sums[j][i] = zero();
    int64_t done = 0;
    while (true) {
        /* A stretch leaves no registers for the region's place, so it is found anew each time. */
        region r = region_of(columns, p, item + opaque_32(0));
        if (is_in_other_half(columns, p, r)) return;
        int64_t first = r.split * p->split_terms;
        int64_t end = least(first + p->split_terms, p->terms);
        if (first + done >= end || equals(alpha_of(p), 0)) {
            destination d = p->splits > 1 ? split_of(p, r.split) : c_of(p, r.member);
            store_sums(p, &d, down, across, r.top, r.left, sums);
            return;
        }
        done += add_stretch(columns, down, across, p, r, first + done, end, shared, sums);
    }
}

DEVICE void multiply_regions(int columns, int threads_down, const matmul_arguments *p,
                             number *shared) {
    int warp = threadIdx.x / WARP;
    int lane = threadIdx.x % WARP;
    int warps_down = threads_down / WARP_THREADS_DOWN;
    int thread_down = warp % warps_down * WARP_THREADS_DOWN + lane / 2 % WARP_THREADS_DOWN;
    int thread_across = warp / warps_down * WARP_THREADS_ACROSS + lane / (WARP / 2) * 2 + lane % 2;
    share down = share_of(REGION_ROWS, threads_down, thread_down);
    share across = share_of(columns, THREADS / threads_down, thread_across);
    if (leaves_c_alone(p)) return;
    EACH_ITEM (*p) multiply_region(columns, down, across, p, item, shared);
}

/* Shared memory is declared in packs, for their alignment. */

KERNEL(multiply_wide_regions, matmul_arguments, WIDE_BLOCKS) {
    __shared__ pack shared[2 * BUFFER_SIZE(WIDE_COLUMNS) / PACK];
    multiply_regions(WIDE_COLUMNS, THREADS_DOWN, &p, (number *)shared);
}

KERNEL(multiply_middle_regions, matmul_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ pack shared[2 * BUFFER_SIZE(MIDDLE_COLUMNS) / PACK];
    multiply_regions(MIDDLE_COLUMNS, THREADS_DOWN, &p, (number *)shared);
}

KERNEL(multiply_narrow_regions, matmul_arguments, SCALAR_BYTES == 4 ? 3 : 2) {
    __shared__ pack shared[2 * BUFFER_SIZE(NARROW_COLUMNS) / PACK];
    multiply_regions(NARROW_COLUMNS, NARROW_THREADS_DOWN, &p, (number *)shared);
}
