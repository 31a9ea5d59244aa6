/* What fixes the bits in level 1, in its mixed-precision forms, and in the products of tiles. */
#pragma once

#include "core/bits.h"

/* ---- Level 1: dot and asum ---- */

/* A sum over a vector keeps this many bytes of running sums, whatever the width of a register. The
 * terms go to them in turn, and at the end they are folded by halves. They fill four of the widest
 * registers, so that four additions can be under way at once. */
enum { VECTOR_SUM_BYTES = 256 };

/* A routine of level 1 has at most this many tasks, so that their results fit on the stack. */
enum { MOST_VECTOR_TASKS = 64 };

/* How many elements each task but the last takes, in a routine on one or two `vectors` of length n.
 * The length is halved until a task has at most TASK_SCALARS in all its vectors, or until there are
 * MOST_VECTOR_TASKS. It is then rounded up to whole turns of the running sums. */
INLINE int64_t vector_task_length(int64_t n, int vectors) {
    int64_t longest = TASK_SCALARS / vectors;
    if (n <= longest) return n;
    int halvings = 1;
    while ((1 << halvings) < MOST_VECTOR_TASKS && ((n - 1) >> halvings) >= longest) halvings++;
    return round_up(((n - 1) >> halvings) + 1, VECTOR_SUM_BYTES / SCALAR_BYTES);
}

/* ---- Level 1: nrm2 ----
 *
 * kernel/vector/squares.c derives the error bound of 2 eps from these counts. */

enum {
    /* The squares of this many lines are added in plain arithmetic, before their sum joins a
     * running sum of twice the precision. More lines would join less often, and break the bound. */
    NRM2_GROUP_LINES = 6,
    /* The lines of a group take turns on this many chains, which halves their rounding errors. */
    NRM2_CHAINS = 2,
    /* A vector of up to this many reals needs no running sums to keep the bound. */
    NRM2_PLAIN_REALS = 16,
    /* The running sums are folded and started afresh after this many elements. That keeps the sum
     * of their own rounding errors exact enough. */
    NRM2_MOST_ELEMENTS = (128 << 10) / SCALAR_BYTES,
};

/* The first pass caps each real at NRM2_HUGE_PART, since squares of such numbers add up without
 * overflow. Its sum stands if it lies from NRM2_TINY_SUM up to NRM2_HUGE_SUM: then nothing was
 * capped, and nothing that counts was lost to underflow. */
#define NRM2_HUGE_PART BY_PRECISION(0x1p47F, 0x1p480)
#define NRM2_HUGE_SUM (NRM2_HUGE_PART * NRM2_HUGE_PART)
#define NRM2_TINY_SUM BY_PRECISION(0x1p-76F, 0x1p-900)

/* Otherwise a second pass multiplies the vector by one of these. NRM2_SHRINK brings every finite
 * number below NRM2_HUGE_PART. NRM2_GROW makes the square of every number normal, and keeps the
 * root of NRM2_TINY_SUM far from overflow. */
#define NRM2_SHRINK BY_PRECISION(0x1p-81F, 0x1p-544)
#define NRM2_GROW BY_PRECISION(0x1p86F, 0x1p600)

/* ---- Level 1: iamax and iamin ---- */

/* A complex search halves both parts, so that |re| + |im| cannot overflow. Halving may round a tiny
 * number, so if both parts of the winner are below this, a second search goes without it. */
#define IAMAX_TINY_PART NRM2_TINY_SUM

/* ---- Level 1 on f16 and bf16 ---- */

/* This many elements are widened to f32 at a time, so that those of x and y take 16 KiB and stay in
 * the L1 cache. Each such chunk has its own sum, and the chunks' sums are added in double. */
enum { WIDENED_CHUNK = 2048 };

/* ---- Products of tiles, which otherwise sum by the chains of level 3 ---- */

/* A product of two i8 is at most 2^14, so this many add up to at most 2^24, and f32 holds every
 * partial sum exactly. After so many terms, the sums move on into totals of i32. */
enum { EXACT_I8_TERMS = 1024 };
_Static_assert(EXACT_I8_TERMS % DEPTH == 0, "the sums move on where a chain ends");
