/* All that fixes the bits of a result.
 *
 * The order of every sum follows from the routine, the type, the flags, the sizes and this file,
 * and from nothing else. These figures are therefore the same on every machine, even where they
 * were first chosen to suit a cache. A change here changes results: the digests in tests/digests
 * must be recorded again, and the changelog must say where. What may follow the machine is in
 * runtime/machine.h.
 *
 * One figure stands elsewhere. SAFE_EXPONENT decides whether a solve multiplies by a reciprocal or
 * divides. It is in core/quotient.h, because the GPU's kernels share it and cannot include this. */
#pragma once

#include "core/view.h"

/* A line is 64 bytes of scalars, whatever the width of a register. A dot product outside level 1
 * keeps one running sum for each element of a line. */
enum { LINE = 64 / SCALAR_BYTES };

/* Levels 1 and 2 cut a long sum into tasks that read at least this many scalars, which is about a
 * thread's worth. Each task keeps its own sums, and those are added in the order of the tasks. */
enum { TASK_SCALARS = (128 << 10) / SCALAR_BYTES };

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

/* ---- Level 2 ----
 *
 * Its methods sum in different orders, so every limit between two of them stands here, and so does
 * every cut of a sum. Each comment ends with the function that applies the figures. */

/* A tiny band or triangle goes one element at a time, with each row as one chain, while that takes
 * less time than setting up a panel's masks. A full matrix needs less setting up than a band, and a
 * whole triangle in full storage needs least. In a band, count a step for each element and a few
 * for each row, and twice as many if it is symmetric. (goes_singly) */
enum {
    MATVEC_SINGLY_BAND_ORDER = 32,
    MATVEC_SINGLY_BAND_STEPS = 96,
    MATVEC_SINGLY_STEPS_PER_ROW = 2,
    MATVEC_SINGLY_FULL_ORDER = 4, /* packed, or general with as many diagonals as its order */
    MATVEC_SINGLY_TRIANGLE_ORDER = 2,
};

/* A band goes by rows while its columns are too short for panels: up to 256 bytes beside the
 * diagonal. A symmetric band is read twice by rows, so it goes by columns as soon as the two edges
 * of a panel of 8 columns lie in different lines. (goes_by_rows) */
enum {
    MATVEC_NARROW_DIAGONALS = 256 / SCALAR_BYTES + 1,
    MATVEC_NARROW_SYMMETRIC_DIAGONALS = LINE + 7,
};

/* The rows in a band's corners go one element at a time, so they must be a small part of the work.
 * With d diagonals, a triangular band goes by rows from an order of d^2, and any other from d^2/2,
 * plus these margins. (goes_by_rows) */
enum { MATVEC_TRIANGULAR_BAND_MARGIN = 4, MATVEC_BAND_MARGIN = 3 * LINE };

/* A band that is stored by diagonals sums them in passes of nearly equal size, of at most this
 * many. The hardware does not prefetch more streams well. (diagonals_per_pass) */
enum { MATVEC_DIAGONALS_PER_PASS = 12 };

/* A large product cuts the terms of its sums into parts, so that threads can share them. Their
 * number is a power of two, which the usual thread counts share evenly. Each part hands on a whole
 * vector of sums. To repay that, it has at least TASK_SCALARS of A and, on average, at least
 * MATVEC_PART_COLUMNS columns. (count_parts; count_runs; count_rectangle_parts) */
enum { MATVEC_MOST_PARTS = 64, MATVEC_PART_COLUMNS = 128 };

/* A whole symmetric or Hermitian triangle has no cut that leaves its bits alone, since its rows and
 * its columns are both summed. So a large one cuts its parts again, into slices with sums of their
 * own. Their number is a power of two, and they have at least MATVEC_SLICE_COLUMNS on average,
 * which gives the fewest from order 3,840. They end at multiples of MATVEC_SLICE_GRAIN from the
 * short side, which are whole panels. (count_slices; cut_into_slices) */
enum {
    MATVEC_FEWEST_SLICES = 64,
    MATVEC_MOST_SLICES = 256,
    MATVEC_SLICE_COLUMNS = 60,
    MATVEC_SLICE_GRAIN = LINE < 8 ? LINE : 8,
};

/* A rectangle is cut at multiples of GEMV_GRAIN, which gives whole lines and whole panels. It gets
 * parts only as far as cutting its results, which changes no bit, would give too few tasks. Neither
 * cut leaves less of a column than GEMV_LONG_STRETCH, which the hardware prefetches well.
 * (natural_pieces; count_rectangle_parts) */
enum { GEMV_GRAIN = 16, GEMV_LONG_STRETCH = 16384 / SCALAR_BYTES };

/* A rectangle with a few rows has its vectors run along the rows. These are the most rows at which
 * that pays, plain and transposed, and the columns that it takes to repay the cost at the ends of
 * the rows. (rectangle_kernel_for) */
enum {
    GEMV_SHORT_ROWS_TO_ADD = LINE / 2,
    GEMV_SHORT_ROWS_TO_DOT = LINE > 8 ? 8 : LINE - 1,
    GEMV_SHORT_FEWEST_COLUMNS = 64,
};

/* One line of rows has too few sums to hide the latency of a multiply-add, so each row keeps
 * several chains, if there are enough columns to repay adding those up. (rectangle_kernel_for;
 * add_line) */
enum { GEMV_LINE_CHAINS = 4, GEMV_LINE_FEWEST_COLUMNS = 16 };

/* Register blocks jump between all of the columns, which only the L2 cache keeps up with, unless
 * the columns are so short that they are read whole. Beyond both of these limits, a rectangle goes
 * by panels instead. The two ways round a complex sum differently. (rectangle_kernel_for) */
enum { GEMV_NEAR_AREA = (768 << 10) / SCALAR_BYTES, GEMV_WHOLE_COLUMN_ROWS = 8 * LINE };

/* Up to this many diagonals beside the main one, a solve is faster row by row than by squares.
 * (cpu_solve_vector) */
enum { TRSV_NARROW_BANDWIDTH = IS_COMPLEX ? 8 : 14 };

/* ---- Level 3, whose orders cpu/matmul/matmul.c and triangular.c choose among ---- */

/* As a rule an element of C starts as beta C. Each block of this many terms is one chain from +0,
 * and the blocks enter in turn as C = fma(alpha, sum, C). A strip of A and a panel of B that are
 * this deep stay in the L1 and L2 caches. */
enum { DEPTH = 256 };

/* A product with one row or column is a call of level 2, if that has this many multiply-adds. */
enum { FEWEST_FOR_MATVEC = 16 };

/* Against a few columns, a large operand that is contiguous along the terms goes by dot products,
 * which enter C as the chains would. */
enum {
    /* The terms of one dot product. The few columns then fit in the L1 cache. */
    DOT_DEPTH = 4096 / SCALAR_BYTES,
    /* Shorter ones would spend their time on folding their running sums. */
    FEWEST_DOTTED_TERMS = 4 * LINE,
    /* With more columns, packing the large operand pays. */
    FEW_COLUMNS = 8,
    /* There may be this many if they need no packing, and A has rows enough for several threads. */
    MOST_DOTTED_COLUMNS = 2 * FEW_COLUMNS / PARTS,
    FEWEST_ROWS_FOR_MOST_DOTTED = 16 * LINE,
    /* With so few rows of A, chains would leave half of each vector empty. */
    MOST_DOTTED_ROWS = LINE / 2,
};

/* A large symmetric matrix against a few columns is "skinny". Its square blocks are summed in slabs
 * of columns, and enter C in the order in which they are stored. */
enum {
    SKINNY_BLOCK = 256,
    SKINNY_SLAB = 64,
    SMALLEST_SKINNY_ORDER = 80,
    /* With more reals in a row of the other operand, or a smaller order for each of its columns,
     * arithmetic hides the cost of packing. */
    MOST_SKINNY_REALS = 32,
    SKINNY_ORDER_PER_COLUMN = 24,
    /* From the right, chains would leave their vectors part empty, so this path starts sooner. */
    MOST_SKINNY_REALS_FROM_RIGHT = 24,
    SKINNY_ORDER_PER_ROW_FROM_RIGHT = 12,
};

/* syr2k and her2k are two products, one after the other, but for two cases. */
enum {
    /* Up to this order, the first is found whole and added to its mirror image. It fills at most
     * 128 KiB, and repays that pass if it has as many terms as rows, and this many at least. */
    MOST_MIRRORED_ORDER = SCALAR_BYTES > 8 ? 88 : 128,
    FEWEST_MIRRORED_TERMS = 32,
    /* From this order, two real products whose terms fit in one chain share that chain. That saves
     * a pass over C, at the price of packing every operand. */
    SMALLEST_ONE_PASS_ORDER = 128,
};

/* trmm and trsm halve their triangle, at multiples of this order, until it is no larger. A strip of
 * right-hand sides of this length fills half of the L1 cache. */
enum { SMALL_TRIANGLE = 64 };

/* With this order and this many sides, they first cut it into steps of DEPTH. Halving would pack
 * the sides again at each level, and leave a team only small products at the lower ones. */
enum { SMALLEST_STEPPED_ORDER = 2048, FEWEST_STEPPED_SIDES = 256 };

/* ---- Products of tiles, which otherwise sum by the chains of level 3 ---- */

/* A product of two i8 is at most 2^14, so this many add up to at most 2^24, and f32 holds every
 * partial sum exactly. After so many terms, the sums move on into totals of i32. */
enum { EXACT_I8_TERMS = 1024 };
_Static_assert(EXACT_I8_TERMS % DEPTH == 0, "the sums move on where a chain ends");
