/* The operands of a tile case: how they are spelled, their shapes, and a rival's view of them. */
#ifndef CLI_TILE_PROBLEM_H
#define CLI_TILE_PROBLEM_H

#include "bench/problem.h"

/* A move's source is A. Each operand's block scales come SCALES places after it. */
enum { TILE_OUT, TILE_A, TILE_B, SCALES, TILE_COUNT = 2 * SCALES };
enum { SCALE_BLOCK = 32 };

/* Reads TYPE[:LAYOUT[:LAYOUT]]. These two return what is wrong, or null. */
const char *parse_tile_operand(const char *word, struct tile_operand *operand);
const char *derive_tile_shape(struct problem *problem);

struct label spell_tile_operand(const struct tile_operand *operand);

/* The tiles, without data. One that the case lacks has no rows. */
void shape_tiles(const struct problem *problem, tsr_tile tiles[TILE_COUNT]);
bool scales_columns(const struct problem *problem, int operand);

/* Of a conversion, the type that is not f32. */
const struct format *narrow_format(const struct problem *problem);

/* The same work as the rival does it: on plain row-major arrays, in types that it has. */
struct problem rival_problem(const struct problem *problem);
/* Takes the same array of a rival's in row-major or column-major order. */
void reorder_rivals_tile(tsr_tile *tile, bool by_columns);

#endif
