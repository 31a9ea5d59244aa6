/* A case of geam is raced as a move is. Its matrices are tiles of f32 words, a row for each column.
 */
#ifndef CLI_TILE_GEAM_H
#define CLI_TILE_GEAM_H

#include "operands.h"

static inline bool is_geam(const struct problem *p) {
    return p->routine->operation->formula == GEAM;
}

void shape_geam(const struct problem *problem, tsr_tile tiles[TILE_COUNT]);
/* A copy that reads and writes as many bytes in all. */
struct problem copy_like_geam(const struct problem *problem);
/* Ours or cuBLAS's. Returns its status. */
int call_geam(entrance routine, void *handle, const struct problem *problem,
              const tsr_tile tiles[TILE_COUNT]);
void check_geam(const struct tile_operands *operands, struct reply *reply);

#endif
