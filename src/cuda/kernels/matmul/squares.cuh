/* What one warp does with a square of a triangle T and a strip of a panel X, which is SQUARE of its
 * rows. Both are in shared memory: the square by columns, and the strip by rows.
 *
 * A square below the diagonal is multiplied in full, and the sums are spread over the lanes. In d
 * and z they are the tensor cores' fragments. In s and c a lane has 4 rows of an eighth of the
 * sides:
 *
 *                  sides ->
 *     rows 0 to 3     0  1  8  9 16 17 24 25        The lanes of a quad load only two different
 *     rows 4 to 7     2  3 10 11 18 19 26 27        packs of each factor, which halves the time
 *      ...                                          that shared memory takes.
 *
 * Against a square on the diagonal, a lane takes one side, and no element above the diagonal is
 * used. A row or side beyond the edge holds anything, and reaches no other that is inside.
 *
 * Throughout, `width` is the panel's number of sides, and a constant. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/matmul/number_fragments.cuh"
#include "cuda/kernels/matmul/rooms.cuh"
#include "cuda/matmul/triangle_arguments.h"

typedef number strip_sums[SQUARE * WIDE_PANEL / WARP];

DEVICE int own_lane(void) { return (int)(threadIdx.x % WARP); }
DEVICE int strip_pitch(int width) { return width + LINE_PADDING; }
DEVICE int strip_sums_in_lane(int width) { return SQUARE * width / WARP; }

/* ---- Below the diagonal ----
 *
 * A lane's sums come in runs of neighbouring sides. place_of_run tells where run k lies in a strip,
 * and multiply_square adds the product of a square and a strip to the sums. */

#if REAL_BYTES == 8

enum { FRAGMENTS_DOWN = SQUARE / FRAGMENT_ROWS };

DEVICE int run_length(__attribute__((unused)) int width) { return 2; }

DEVICE int place_of_run(int width, int k) {
    int row = own_lane() / 4 + k % 2 * 8;
    return row * strip_pitch(width) + k / 2 * FRAGMENT_COLUMNS + own_lane() % 4 * 2;
}

DEVICE void multiply_square(int width, strip_sums sums, const number *square, const number *strip) {
    square += own_lane() % 4 * SQUARE_PITCH + own_lane() / 4;
    strip += own_lane() % 4 * strip_pitch(width) + own_lane() / 4;
    UNROLLED (turn, SQUARE / FRAGMENT_TERMS) {
        int term = turn * FRAGMENT_TERMS;
        number left[FRAGMENTS_DOWN][LEFT_IN_LANE];
        UNROLLED (down, FRAGMENTS_DOWN) {
            UNROLLED (r, LEFT_IN_LANE)
                left[down][r] = square[(term + r / 2 * 4) * SQUARE_PITCH + (down + r % 2) * 8];
        }
        UNROLLED (across, width / FRAGMENT_COLUMNS) {
            number right[RIGHT_IN_LANE];
            UNROLLED (r, RIGHT_IN_LANE)
                right[r] = strip[(term + r * 4) * strip_pitch(width) + across * FRAGMENT_COLUMNS];
            UNROLLED (down, FRAGMENTS_DOWN) {
                number *fragment = sums + (across * FRAGMENTS_DOWN + down) * SUMS_IN_LANE;
                multiply_number_fragments(fragment, left[down], right);
            }
        }
    }
}

#else

enum { LANE_ROWS = 4, LANES_ACROSS = WARP * LANE_ROWS / SQUARE };

DEVICE int run_length(int width) { return width / LANES_ACROSS; }
DEVICE int first_row_of_lane(void) { return own_lane() / 2 % 4 * LANE_ROWS; }

DEVICE int first_side_of_lane(int width) {
    return (own_lane() / 8 * 2 + own_lane() % 2) * run_length(width);
}

DEVICE int place_of_run(int width, int k) {
    return (first_row_of_lane() + k) * strip_pitch(width) + first_side_of_lane(width);
}

DEVICE void multiply_square(int width, strip_sums sums, const number *square, const number *strip) {
    int run = run_length(width);
    UNROLLED (term, SQUARE) {
        number left[LANE_ROWS];
        number right[PACK];
        load_run(LANE_ROWS, left, square + term * SQUARE_PITCH + first_row_of_lane());
        load_run(run, right, strip + term * strip_pitch(width) + first_side_of_lane(width));
        UNROLLED (i, LANE_ROWS)
            UNROLLED (j, run)
                sums[i * run + j] = multiply_add(left[i], right[j], sums[i * run + j]);
    }
}

#endif

/* strip += sign sums */
DEVICE void add_sums_to_strip(int width, real sign, number *strip, const strip_sums sums) {
    int run = run_length(width);
    strip_sums held;
    UNROLLED (k, strip_sums_in_lane(width) / run)
        load_run(run, held + k * run, strip + place_of_run(width, k));
    UNROLLED (k, strip_sums_in_lane(width)) held[k] = multiply_add_real(sign, sums[k], held[k]);
    UNROLLED (k, strip_sums_in_lane(width) / run)
        store_run(run, strip + place_of_run(width, k), held + k * run);
}

/* ---- On the diagonal ----
 *
 * These work in place on one side, whose first row is at `side`. */

DEVICE number negative_of(number x) { return make_number(-re_of(x), -im_of(x)); }

/* x(i - top) += T(i, j) multiple, for each row i from `top` up to `end` that lies below j. These
 * three are constants. */
DEVICE void add_column(int top, int end, int j, const number *square, number multiple, number *x) {
    UNROLLED (k, (end - top) / PACK) {
        int first = top + k * PACK;
        if (first + PACK <= j + 1) continue;
        number column[PACK];
        load_run(PACK, column, square + j * SQUARE_PITCH + first);
        UNROLLED (e, PACK) {
            if (first + e > j) x[k * PACK + e] = multiply_add(column[e], multiple, x[k * PACK + e]);
        }
    }
}

/* The lane still holds its sums, so it takes only 64 bytes of rows at a time. */
enum { PRODUCT_ROWS = 64 / SCALAR_BYTES };

/* Rows and columns go from the last to the first, so that each column meets the old x. */
DEVICE void multiply_side(int width, bool unit, const number *square, number *side) {
    UNROLLED (turn, SQUARE / PRODUCT_ROWS) {
        int end = SQUARE - turn * PRODUCT_ROWS;
        int top = end - PRODUCT_ROWS;
        number x[PRODUCT_ROWS];
        UNROLLED (done, end) {
            int j = end - 1 - done;
            number old = side[j * strip_pitch(width)];
            add_column(top, end, j, square, old, x);
            if (j >= top) x[j - top] = unit ? old : product_of(square[j * SQUARE_PITCH + j], old);
        }
        UNROLLED (i, PRODUCT_ROWS) side[(top + i) * strip_pitch(width)] = x[i];
    }
}

/* For a unit diagonal, or one whose reciprocals are safe. */
DEVICE void solve_side(int width, bool unit, const number *square, const number *reciprocals,
                       number *side) {
    number x[SQUARE];
    UNROLLED (i, SQUARE) x[i] = side[i * strip_pitch(width)];
    UNROLLED (j, SQUARE) {
        /* A real multiplication by 1 changes nothing, and costs less than the test. */
        if (!IS_COMPLEX || !unit) x[j] = product_of(reciprocals[j], x[j]);
        add_column(0, SQUARE, j, square, negative_of(x[j]), x);
    }
    UNROLLED (i, SQUARE) side[i * strip_pitch(width)] = x[i];
}

/* For any other diagonal. */
DEVICE void solve_side_by_dividing(int width, int rows, const number *square, number *side) {
    ROLLED (int i = 0; i < rows; i++) {
        number rest = side[i * strip_pitch(width)];
        ROLLED (int j = 0; j < i; j++) {
            number x = side[j * strip_pitch(width)];
            rest = multiply_add(square[j * SQUARE_PITCH + i], negative_of(x), rest);
        }
        side[i * strip_pitch(width)] = quotient(rest, square[i * SQUARE_PITCH + i]);
    }
}
