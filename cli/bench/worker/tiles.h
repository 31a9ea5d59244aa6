/* The tiles of a case, which are its arrays in the same order. */
#pragma once

#include "bench/cases/tiles.h"
#include "workload.h"

/* Replaces the problem by its plain_problem, and makes the tiles of that. */
void create_plain_tiles(struct operands *operands);

/* The problem's tiles, with their data at these addresses. */
void locate_tiles(const struct problem *problem, const struct addresses *at,
                  tsr_tile tiles[TILE_COUNT]);

/* The scales of an operand, or null if it has none. */
static inline const tsr_tile *scales_of(const tsr_tile tiles[TILE_COUNT], int operand) {
    return tiles[SCALES + operand].rows ? &tiles[SCALES + operand] : NULL;
}

/* Compares the output with the definition, and gives up if it is wrong. */
void check_tiles(const struct problem *problem, const tsr_tile tiles[TILE_COUNT]);
/* The same as a workload's check, for tiles that lie as the problem says. */
void check_tile_trial(const struct trial *trial);
