/* What fixes the bits in level 2. Its methods sum in different orders, so every limit between two
 * of them stands here, and so does every cut of a sum. Each comment ends with the function that
 * applies the figures.
 *
 * One figure stands elsewhere. SAFE_EXPONENT decides whether a solve multiplies by a reciprocal or
 * divides. It is in core/quotient.h, because the GPU's kernels share it and cannot include this. */
#pragma once

#include "core/bits.h"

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
