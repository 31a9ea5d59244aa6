/* The operands of a tile case: how they are spelled, their shapes, and a rival's view of them. */
#pragma once

#include "problem.h"
#include "reference/tiles.h"

/* A type that a case can name. */
struct format {
    const char *name;
    tsr_type type;
    const char *dtype; /* what Python converts in its place */
    tsr_type stand_in; /* the type of that */
    bool in_ml_dtypes; /* as itself */
    bool has_scales;
};

/* Each tsr_type at its own index, and then the three with block scales. */
enum { FORMAT_COUNT = REF_FORMATS + 3 };
extern const struct format formats[FORMAT_COUNT];

/* A move's source is A. Each operand's block scales come SCALES places after it. */
enum { TILE_OUT, TILE_A, TILE_B, SCALES, TILE_COUNT = 2 * SCALES };

static inline bool is_output_tile(int i) { return i == TILE_OUT || i == SCALES + TILE_OUT; }

/* Reads TYPE[:LAYOUT[:LAYOUT]]. These two return what is wrong, or null. */
const char *parse_tile_operand(const char *word, struct tile_operand *operand);
const char *derive_tile_shape(struct problem *problem);

struct label spell_tile_operand(const struct tile_operand *operand);

/* The tiles, without data. One that the case lacks has no rows. */
void shape_tiles(const struct problem *problem, tsr_tile tiles[TILE_COUNT]);
/* Which way the blocks of this operand's scales run. */
tsr_axis scale_axis(const struct problem *problem, int operand);

/* Of a conversion, the type that is not f32. */
const struct format *narrow_format(const struct problem *problem);

/* The same work as the rival does it: on plain row-major arrays, in types that it has. */
struct problem plain_problem(const struct problem *problem);
