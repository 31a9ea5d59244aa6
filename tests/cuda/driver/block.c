/* One block, with a fiber for each thread. A lane runs on to its next shuffle or barrier, and a
 * warp on to its next barrier, before another has a turn. Threads thus drift as far apart as the
 * GPU lets them, and a missing barrier changes the result in one order or another. */
#include "fiber.h"
#include "internal.h"

#include <string.h>

enum { WARPS = BLOCK_THREADS / LANES };

struct coordinate threadIdx, blockIdx, gridDim;

static struct fiber host, threads[BLOCK_THREADS];

static struct {
    const struct kernel *kernel;
    const void *parameter;
    unsigned turn, thread_at[BLOCK_THREADS];
    const char *warp_place, *block_place; /* where the first to arrive is waiting */
    /* A lane offers its next value while others have yet to take the last, so there are two. */
    double offers[2][LANES];
    unsigned round;
    bool votes[2]; /* likewise */
    unsigned barriers;
} block;

enum stop { SHUFFLE, BARRIER, END };

unsigned whose_turn(unsigned turn, unsigned count) {
    const uint64_t prime = 2654435789; /* larger than any count, so each gets one turn */
    switch (stand_in_machine()->order) {
    case ASCENDING: return turn;
    case DESCENDING: return count - 1 - turn;
    default: return (turn * prime + count / 2) % count;
    }
}

static void meet(const char **meeting, bool first, const char *place) {
    if (first) *meeting = place;
    if (*meeting != place && strcmp(*meeting, place) != 0)
        device_fault("threads diverge in block %u: thread %u is at %s while others are at %s",
                     blockIdx.x, threadIdx.x, place, *meeting);
}

static void switch_to_turn(struct fiber *from) {
    threadIdx.x = block.thread_at[block.turn];
    fiber_switch(from, &threads[threadIdx.x]);
}

static void wait_at(enum stop stop, const char *place) {
    struct fiber *self = &threads[threadIdx.x];
    meet(&block.warp_place, block.turn % LANES == 0, place);
    if (stop != SHUFFLE) meet(&block.block_place, block.turn == 0, place);
    block.turn++;
    if (stop == SHUFFLE && block.turn % LANES == 0) {
        block.turn -= LANES;
        block.round++;
    }
    if (stop == BARRIER) block.turn %= BLOCK_THREADS;
    if (block.turn == BLOCK_THREADS)
        fiber_switch(self, &host);
    else
        switch_to_turn(self);
}

bool block_barrier(bool vote, const char *place) {
    bool *votes = &block.votes[block.barriers % 2];
    *votes = vote || (block.turn > 0 && *votes);
    block.barriers += block.turn == BLOCK_THREADS - 1;
    wait_at(BARRIER, place);
    return *votes;
}

void warp_meet(const char *place) { wait_at(SHUFFLE, place); }
unsigned warp_round(void) { return block.round; }

double warp_exchange(unsigned lanes, double value, int lane_mask, const char *place) {
    if (lanes != 0xffffffff || lane_mask < 0 || lane_mask >= LANES)
        device_fault("the shuffle at %s is not of one whole warp", place);
    double *offers = block.offers[block.round % 2];
    const unsigned lane = threadIdx.x % LANES;
    offers[lane] = value;
    wait_at(SHUFFLE, place);
    return offers[lane ^ lane_mask];
}

static void run_thread(void) {
    for (;;) {
        block.kernel->run(block.parameter);
        wait_at(END, "the kernel's end");
    }
}

void run_block(const struct kernel *kernel, const void *parameter) {
    for (unsigned turn = 0; turn < BLOCK_THREADS; turn++) {
        if (!threads[turn].stack) fiber_create(&threads[turn], run_thread);
        block.thread_at[turn] =
            whose_turn(turn / LANES, WARPS) * LANES + whose_turn(turn % LANES, LANES);
    }
    block.kernel = kernel;
    block.parameter = parameter;
    block.turn = 0;
    switch_to_turn(&host);
}
