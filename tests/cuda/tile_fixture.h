/* One call of tessera/tile.h with its operands on the device, and what the CPU makes of it. The
 * numbers are small integers, so the two must agree bit for bit. */
#pragma once

#include "fixture.h"

enum tile_job { TILE_COPY, TILE_FILL, TILE_QUANTIZE, TILE_DEQUANTIZE, TILE_MATMUL };
enum { TILE_C, TILE_A, TILE_B, TILE_SCALES, TILE_OPERANDS };

/* The output is c, which is m by n, and a move's source is b. Pitches are tight, plus `padding`. */
struct tile_case {
    const char *kernel; /* that must run */
    enum tile_job job;
    int m, n, k;
    struct {
        tsr_type type;
        tsr_layout layout;
    } c, b, a;
    int padding;
    bool scaled;
    bool overwrites; /* a product's beta is 0, and not -1 */
};

struct tile_work {
    tsr_handle h;
    struct tile_case c;
    tsr_tile before[TILE_OPERANDS], after[TILE_OPERANDS], on_device[TILE_OPERANDS];
};

void tile_work_init(struct tile_work *w, tsr_handle h, struct tile_case c);
void tile_work_free(struct tile_work *w);
/* Puts the operands back as they were before the call. */
void tile_work_reset(const struct tile_work *w);
tsr_status call_tiles(const struct tile_work *w);
const char *tile_routine(const struct tile_work *w);
/* These wait for the handle's stream. */
void assert_tiles_right(const struct tile_work *w);
void assert_tiles_unwritten(const struct tile_work *w);
