/* Puts an operand where the target computes, so that a stray access shows. */
#pragma once

#include "trial.h"

enum use { UNUSED /* so null */, UNREADABLE, READ, WRITTEN, WRITTEN_WITH_PADDING };

struct placed {
    tsr_tile tile;        /* for the call */
    struct matrix region; /* what the call may touch, in the test's memory */
    struct block block;
    int64_t first, bytes, lead; /* the bytes of the buffer that are there, and a gap before them */
    enum use use;
    bool is_spread;
};

/* The region's first or last element lies against an unreadable page, or else the whole buffer is
 * there, aligned well or barely. Inputs are read-only. */
struct placed place(struct trial *t, const struct matrix *m, enum use use);
/* Brings an output's region back, checks that no other bit has changed, and frees the place. */
void take_back(struct trial *t, const struct placed *p);
