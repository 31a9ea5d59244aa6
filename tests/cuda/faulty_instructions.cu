/* Each kernel uses some of the modelled instructions, soundly or with one mistake, for
 * strictness.c. */
#include "cuda/instructions/boxes.cuh"
#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/fragments.cuh"
#include "cuda/instructions/groups.cuh"
#include "cuda/instructions/waits.cuh"
#include "cuda/kernels/basics.cuh"
#include "cuda/kernels/tile/descriptors.cuh"
#include "faulty_instructions.h"
#include "tile/one_lane.h"

#define MAKES(one) (p.mistake == (one))

enum { BF16_TWO = 0x4000 };

/* Thread t ends with t + 1, by way of shared memory. The odd threads copy nothing, and end with 0.
 */
KERNEL(copy_asynchronously, trial, 1) {
    char *shared = dynamic_shared_memory();
    float *own = (float *)(shared + DYNAMIC_BYTES) - THREADS + threadIdx.x;
    float *from = p.numbers + threadIdx.x;
    *from = (float)threadIdx.x + 1;
    if (MAKES(OVERRUN_DYNAMIC_MEMORY)) own++;
    *own = 0;
    copy_async_padded(MAKES(MISALIGN_A_COPY) ? 8 : 4, own,
                      MAKES(COPY_FROM_SHARED_MEMORY) ? own : from, threadIdx.x % 2 ? 0 : 4);
    if (!MAKES(FORGET_TO_COMMIT)) commit_copies();
    float early = *own;
    await_copies(MAKES(AWAIT_TOO_FEW_GROUPS) ? 1 : 0);
    float found = MAKES(READ_BEFORE_THE_WAIT) ? early : *own;
    await_copies(0);
    *from = found;
}

/* Each warp squares twice a cyclic shift of order 16, and the numbers end as that square. */
KERNEL(square_by_a_warp, trial, 1) {
    __shared__ __attribute__((aligned(16))) uint16_t matrix[16][16];
    const int lane = threadIdx.x % WARP;
    matrix[threadIdx.x / 16][threadIdx.x % 16] =
        threadIdx.x % 16 == (threadIdx.x / 16 + 1) % 16 ? BF16_TWO : 0;
    __syncthreads();
    const char *row = (const char *)&matrix[lane % 16][lane / 16 * 8];
    if (MAKES(MISALIGN_A_ROW) && lane == 9) row += 8;
    if (MAKES(LOAD_PAST_SHARED_MEMORY)) row += 16;
    if (MAKES(LOAD_FROM_GLOBAL_MEMORY)) row = (const char *)p.numbers;
    uint32_t left[4] = {0};
    uint32_t right[4] = {0};
    load_matrices(4, false, left, row);
    if (!MAKES(SKIP_A_LOAD) || lane != 7) load_matrices(4, true, right, row);
    for (int half = 0; half < 2; half++) {
        float sums[4] = {0};
        if (!MAKES(SKIP_A_PRODUCT) || lane != 7) multiply_bf16(sums, left, right + 2 * half);
        for (int r = 0; r < 4; r++)
            p.numbers[(lane / 4 + r / 2 * 8) * 16 + half * 8 + lane % 4 * 2 + r % 2] = sums[r];
    }
}

/* A crew is two warps, and each thread ends with the index of its twin in the other. */
KERNEL(hand_over_in_crews, trial, 1) {
    float *shared = dynamic_shared_memory();
    const int warp = threadIdx.x / WARP;
    int crew = 2 * WARP;
    if (MAKES(AWAIT_TOO_LARGE_A_CREW) || (MAKES(DISAGREE_ON_THE_CREW) && warp == 3)) crew += WARP;
    shared[threadIdx.x] = (float)threadIdx.x;
    sync_crew(1 + (MAKES(MEET_THE_WRONG_CREW) ? (warp + 1) % WARPS / 2 : warp / 2), crew);
    p.numbers[threadIdx.x] = shared[threadIdx.x ^ WARP];
}

/* The numbers start as zeros. The first counts tickets, the second is a flag, and each block in its
 * turn appends its ticket's digit to the third. */
KERNEL(hand_on_by_flags, trial, 1) {
    if (threadIdx.x != 0) return;
    unsigned *counters = (unsigned *)p.numbers;
    const unsigned turn = MAKES(TRUST_THE_ORDER_OF_BLOCKS) ? blockIdx.x : draw_ticket(&counters[0]);
    await_flag(&counters[1], turn);
    p.numbers[2] = 10 * p.numbers[2] + (float)turn + 1;
    raise_flag(&counters[1], turn + 1);
}

/* ---- Hopper ---- */

enum { LINE_BYTES = 2 * MAPPED_SIDE, BOX_BYTES = MAPPED_SIDE / 2 * LINE_BYTES };

typedef struct {
    char matrix[2 * BOX_BYTES];
    uint64_t filled, emptied;
} pair_staging;

/* Each block fetches half of the matrix for both. */
static void fetch_for_both(const trial p, pair_staging *shared) {
    const int block = blockIdx.x % 2;
    int announced = 2 * BOX_BYTES;
    if (MAKES(ANNOUNCE_TOO_MANY_BYTES)) announced += BOX_BYTES;
    if (MAKES(ANNOUNCE_TOO_FEW_BYTES)) announced -= BOX_BYTES;
    char *to = shared->matrix + block * BOX_BYTES;
    if (MAKES(MISALIGN_A_BOX)) to += LINE_BYTES;
    if (MAKES(COPY_PAST_SHARED_MEMORY)) to += DYNAMIC_BYTES - BOX_BYTES;
    static const trial without_map;
    const int corner[] = {0, block * MAPPED_SIDE / 2, 0, 0};
    arrive_expecting(&shared->filled, announced);
    copy_box(to, MAKES(FORGET_THE_MAP) ? without_map.map : p.map, corner, &shared->filled, true);
}

/* Both groups of both blocks square the matrix, and the numbers end as the corner of order 16. */
PAIRED_KERNEL(square_in_a_pair, trial, THREADS) {
    pair_staging *shared = dynamic_shared_memory();
    if (threadIdx.x == 0) {
        if (!MAKES(FORGET_AN_MBARRIER)) make_mbarrier(&shared->filled, 1);
        make_mbarrier(&shared->emptied, WARPS);
    }
    sync_pair();
    if (threadIdx.x == 0) fetch_for_both(p, shared);
    await_phase(&shared->filled, MAKES(AWAIT_THE_WRONG_PHASE) ? 1 : 0);

    const int lane = threadIdx.x % WARP;
    uint64_t matrix = descriptor_of(shared_address(shared->matrix), LINE_BYTES, MAPPED_SIDE);
    if (MAKES(DIFFER_IN_DESCRIPTOR) && lane == 9) matrix += 2;
    if (MAKES(DESCRIBE_PAST_SHARED_MEMORY)) matrix += (DYNAMIC_BYTES - BOX_BYTES) / DESCRIPTOR_UNIT;
    word sums[MAPPED_SIDE / 2] = {0};
    if (!MAKES(FORGET_THE_FENCE)) begin_products();
    start_product(MAPPED_SIDE, MAKES(TRANSPOSE_INTEGERS) ? TSR_I8 : TSR_BF16, false, true, sums,
                  matrix, matrix, true);
    commit_products();
    if (MAKES(OVERWRITE_A_FACTOR)) shared->matrix[0]++;
    if (MAKES(ABANDON_A_PRODUCT)) return;
    await_earlier_products();
    if (!MAKES(READ_THE_SUMS_EARLY)) await_all_products(MAPPED_SIDE, sums);
    for (int s = 0; s < 8 && threadIdx.x < WARP; s++)
        p.numbers[(lane / 4 + s % 4 / 2 * 8) * 16 + s / 4 * 8 + lane % 4 * 2 + s % 2] =
            as_floats(sums[s]);
    await_all_products(MAPPED_SIDE, sums);

    if (lane == 0) arrive_in_block(&shared->emptied, 1 - blockIdx.x % 2);
    if (!MAKES(END_BEFORE_THE_OTHER_BLOCK)) await_phase(&shared->emptied, 0);
}

/* The first warp fills a box with ones, of which the mapped numbers get their part. */
KERNEL(store_by_the_engine, trial, 1) {
    if (threadIdx.x >= WARP) return;
    float *box = dynamic_shared_memory();
    for (size_t at = threadIdx.x; at < BOX_BYTES / sizeof *box; at += WARP) box[at] = 1;
    if (!MAKES(FORGET_TO_PUBLISH) || threadIdx.x != 7) publish_to_engine();
    __syncwarp();
    if (!is_elected()) return;
    const int corner[] = {0, 0, 0, 0};
    store_box(p.map, corner, box);
    await_stores(1);
    if (MAKES(OVERWRITE_A_STORE)) box[0] = 2;
    if (!MAKES(ABANDON_A_STORE)) await_stores(0);
}
