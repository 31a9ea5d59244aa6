/* One block, or one pair, with a fiber for each thread. A lane runs on until it must wait, and a
 * warp until all its lanes must, before another has a turn. Threads thus drift as far apart as the
 * GPU lets them, and a missing barrier changes the result in one order or another. */
#include "fiber.h"
#include "internal.h"

#include <string.h>

enum { MOST_WARPS = MOST_THREADS / LANES, BARRIERS = 16 };
/* The second block of a pair numbers its barriers on from the first one's. One more is for both. */
enum { PAIR_BARRIER = 2 * BARRIERS };
static const uint32_t WHOLE_WARP = 0xffffffff;

struct coordinate threadIdx, blockIdx, blockDim, gridDim;

static struct fiber host;

static struct thread {
    struct fiber fiber;
    const char *place; /* where it last had to wait */
    bool (*is_ready)(const void *data);
    const void *data;
} threads[MOST_THREADS];

/* The masks have a bit for each lane, in the order of their turns. */
struct warp {
    unsigned first_thread;
    uint32_t runnable, watching; /* the latter for a condition */
    uint32_t arrived;            /* at an instruction of the whole warp */
    const char *place;           /* of that instruction */
    void *operands[LANES];
    int barrier; /* at which the warp waits, or NO_BARRIER */
};
enum { NO_BARRIER = -1 };

struct barrier {
    const char *place;
    unsigned arrived, expected; /* threads */
    bool vote, outcome;
};

static struct {
    const struct kernel *kernel;
    const void *parameter;
    struct warp warps[MOST_WARPS]; /* in the order of their turns */
    unsigned warp_count, ended_warps;
    unsigned number;           /* of the block, or of the first in the pair */
    unsigned running_warps[2]; /* of each block */
    unsigned thread;           /* whose turn it is, counted through both blocks */
    unsigned lane_at[LANES];
    struct warp *warp; /* whose turn it is */
    uint32_t lane;     /* its bit */
    struct barrier barriers[PAIR_BARRIER + 1];
} block;

unsigned whose_turn(unsigned turn, unsigned count) {
    const uint64_t prime = 2654435789; /* larger than any count, so each gets one turn */
    switch (stand_in_machine()->order) {
    case ASCENDING: return turn;
    case DESCENDING: return count - 1 - turn;
    default: return (turn * prime + count / 2) % count;
    }
}

unsigned thread_in_pair(void) { return block.thread; }
int block_in_pair(void) { return block.thread >= blockDim.x; }

bool is_block_running(int number) {
    return (number == 0 || number == 1) && block.running_warps[number] > 0;
}

/* ---- Taking turns ---- */

static unsigned first_thread_in(const struct warp *warp, uint32_t lanes) {
    return warp->first_thread + block.lane_at[__builtin_ctz(lanes)];
}

static bool can_run(struct warp *warp) {
    if (warp->runnable) return true;
    for (uint32_t lanes = warp->watching; lanes; lanes &= lanes - 1) {
        const struct thread *thread = &threads[first_thread_in(warp, lanes)];
        if (thread->is_ready(thread->data)) warp->runnable |= lanes & -lanes;
    }
    warp->watching &= ~warp->runnable;
    return warp->runnable;
}

static _Noreturn void report_standstill(void) {
    for (unsigned t = 0; t < block.warp_count * LANES; t++)
        if (t == 0 || strcmp(threads[t].place, threads[t - 1].place) != 0)
            fprintf(stderr, "thread %u is at %s\n", t, threads[t].place);
    device_fault("threads diverge in block %u, or wait for what never comes", blockIdx.x);
}

static void hand_over(struct fiber *from) {
    if (block.ended_warps == block.warp_count) {
        fiber_switch(from, &host);
        return;
    }
    for (unsigned tried = 0; !can_run(block.warp); tried++) {
        if (tried == block.warp_count) report_standstill();
        block.warp = &block.warps[(block.warp - block.warps + 1) % block.warp_count];
    }
    block.lane = block.warp->runnable & -block.warp->runnable;
    block.warp->runnable ^= block.lane;
    block.thread = first_thread_in(block.warp, block.lane);
    threadIdx.x = block.thread - block_in_pair() * blockDim.x;
    blockIdx.x = block.number + block_in_pair();
    struct fiber *to = &threads[block.thread].fiber;
    if (to != from) fiber_switch(from, to);
}

static void meet(const char **meeting, bool first, const char *place) {
    if (first) *meeting = place;
    if (*meeting != place && strcmp(*meeting, place) != 0)
        device_fault("threads diverge in block %u: thread %u is at %s while others are at %s",
                     blockIdx.x, threadIdx.x, place, *meeting);
}

/* Returns whether this is the last lane of its warp to come. */
static bool arrive(const char *place) {
    struct warp *warp = block.warp;
    threads[block.thread].place = place;
    meet(&warp->place, warp->arrived == 0, place);
    warp->arrived |= block.lane;
    if (warp->arrived != WHOLE_WARP) return false;
    warp->arrived = 0;
    return true;
}

/* ---- Waits ---- */

void warp_instruction(void (*run)(void *const *operands), void *own, const char *place) {
    struct thread *self = &threads[block.thread];
    block.warp->operands[threadIdx.x % LANES] = own;
    if (arrive(place)) {
        if (run) run(block.warp->operands);
        block.warp->runnable = WHOLE_WARP;
    }
    hand_over(&self->fiber);
}

void warp_meet(const char *place) { warp_instruction(NULL, NULL, place); }

static void open_barrier(int number) {
    struct barrier *barrier = &block.barriers[number];
    *barrier = (struct barrier){.outcome = barrier->vote};
    for (struct warp *warp = block.warps; warp < block.warps + block.warp_count; warp++) {
        if (warp->barrier != number) continue;
        warp->barrier = NO_BARRIER;
        warp->runnable = WHOLE_WARP;
    }
    block.warp = block.warps;
}

/* All of a block's threads must come to barrier 0, or to the pair's, from the same place. */
static void bring_warp_to(int number, unsigned expected, const char *place) {
    struct barrier *barrier = &block.barriers[number];
    if (number % BARRIERS == 0) meet(&barrier->place, barrier->arrived == 0, place);
    if (barrier->arrived > 0 && barrier->expected != expected)
        device_fault("the threads at %s disagree on how many the barrier is for", place);
    barrier->expected = expected;
    barrier->arrived += LANES;
    block.warp->barrier = number;
    if (barrier->arrived == expected) open_barrier(number);
}

bool block_barrier(bool vote, const char *place) {
    struct thread *self = &threads[block.thread];
    const int number = block_in_pair() * BARRIERS;
    block.barriers[number].vote |= vote;
    if (arrive(place)) bring_warp_to(number, blockDim.x, place);
    hand_over(&self->fiber);
    return block.barriers[number].outcome;
}

void pair_barrier(const char *place) {
    if (!block.kernel->in_pairs) device_fault("the barrier at %s needs a pair of blocks", place);
    struct thread *self = &threads[block.thread];
    if (arrive(place)) bring_warp_to(PAIR_BARRIER, 2 * blockDim.x, place);
    hand_over(&self->fiber);
}

void crew_barrier(int number, int expected, const char *place) {
    if (number < 1 || number >= BARRIERS || expected < LANES || expected % LANES)
        device_fault("the barrier at %s must be one of 1 to 15, for whole warps", place);
    struct thread *self = &threads[block.thread];
    if (arrive(place)) bring_warp_to(block_in_pair() * BARRIERS + number, expected, place);
    hand_over(&self->fiber);
}

void wait_until(bool (*is_ready)(const void *data), const void *data, const char *place) {
    if (is_ready(data)) return;
    struct thread *self = &threads[block.thread];
    self->place = place;
    self->is_ready = is_ready;
    self->data = data;
    block.warp->watching |= block.lane;
    hand_over(&self->fiber);
}

/* ---- A block's start and end ---- */

static void run_thread(void) {
    struct thread *self = &threads[block.thread];
    for (;;) {
        block.kernel->run(block.parameter);
        abandon_copies();
        if (arrive("the kernel's end")) {
            abandon_products();
            block.running_warps[block_in_pair()]--;
            block.ended_warps++;
        }
        hand_over(&self->fiber);
    }
}

void run_block(const struct kernel *kernel, unsigned number, const void *parameter) {
    blockDim.x = kernel->threads;
    block.number = number;
    block.running_warps[0] = blockDim.x / LANES;
    block.running_warps[1] = kernel->in_pairs ? blockDim.x / LANES : 0;
    block.warp_count = block.running_warps[0] + block.running_warps[1];
    for (unsigned t = 0; t < block.warp_count * LANES; t++)
        if (!threads[t].fiber.stack) fiber_create(&threads[t].fiber, run_thread);
    block.kernel = kernel;
    block.parameter = parameter;
    block.ended_warps = 0;
    for (unsigned turn = 0; turn < LANES; turn++) block.lane_at[turn] = whose_turn(turn, LANES);
    for (unsigned turn = 0; turn < block.warp_count; turn++) {
        block.warps[turn] =
            (struct warp){.first_thread = whose_turn(turn, block.warp_count) * LANES,
                          .runnable = WHOLE_WARP,
                          .barrier = NO_BARRIER};
    }
    block.warp = block.warps;
    hand_over(&host);
    abandon_boxes();
}
