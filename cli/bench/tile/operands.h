/* The tiles of one case, Tessera's call on them, and the check of a result. */
#ifndef CLI_TILE_OPERANDS_H
#define CLI_TILE_OPERANDS_H

#include "bench/worker.h"
#include "problem.h"

struct tile_operands {
    struct problem problem;
    tsr_tile tiles[TILE_COUNT];
    size_t bytes[TILE_COUNT];
};

/* Returns false, leaving no data, when there is no memory. */
bool create_tile_operands(struct tile_operands *operands, const struct problem *problem);
void destroy_tile_operands(struct tile_operands *operands);

/* Sets every bit of the output, so that an element that is not written shows. */
void poison_tile_output(const struct tile_operands *operands);

tsr_status call_on_tiles(tsr_handle handle, const struct problem *problem,
                         const tsr_tile tiles[TILE_COUNT]);

/* If the output is wrong, the reply says so. */
void check_tile_output(const struct tile_operands *operands, struct reply *reply);

#endif
