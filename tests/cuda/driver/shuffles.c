/* The shuffles and votes of a warp. */
#include "internal.h"

struct exchange {
    uint64_t offered, taken;
    int source;
};

static void exchange(void *const *operands) {
    for (int lane = 0; lane < LANES; lane++) {
        struct exchange *own = operands[lane];
        own->taken = ((const struct exchange *)operands[own->source])->offered;
    }
}

static void require_whole_warp(unsigned lanes, const char *place) {
    if (lanes != 0xffffffff) device_fault("the instruction at %s is not of one whole warp", place);
}

uint64_t warp_exchange(unsigned lanes, uint64_t bits, int source, const char *place) {
    require_whole_warp(lanes, place);
    const bool is_lane = source >= 0 && source < LANES;
    struct exchange own = {.offered = bits, .source = is_lane ? source : (int)threadIdx.x % LANES};
    warp_instruction(exchange, &own, place);
    return own.taken;
}

static void count_votes(void *const *operands) {
    unsigned votes = 0;
    for (int lane = 0; lane < LANES; lane++) votes |= *(unsigned *)operands[lane] << lane;
    for (int lane = 0; lane < LANES; lane++) *(unsigned *)operands[lane] = votes;
}

unsigned warp_ballot(unsigned lanes, bool vote, const char *place) {
    require_whole_warp(lanes, place);
    unsigned votes = vote;
    warp_instruction(count_votes, &votes, place);
    return votes;
}
