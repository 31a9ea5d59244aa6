/* The sums of a tile product's region, and how a pair of slices in shared memory is added to them.
 * Slices of 8 or 16 bits go to the tensor cores, and those of f32 to multiply-adds.
 *
 * A wide region has two halves of 64 rows. A narrow one counts as a single half of 16.
 *
 *     On the tensor cores, a warp has 4 by 2         In f32, a thread has 4 rows of each half,
 *     fragments of a wide region,                    or 1 row of a narrow region, in two sets
 *                                                    of 4 columns.
 *         +---+---+---+---+
 *         | 0 | 2 | 4 | 6 |   half 0                          set 0           set 1
 *         +---+---+---+---+                            +---------------+---------------+
 *         | 1 | 3 | 5 | 7 |   half 1                   |  0  1 ...  15 |  0  1 ...  15 |
 *         +---+---+---+---+                            | 16 17 ...  31 | 16 17 ...  31 |
 *                                                      |      ...      |      ...      |
 *     or one fragment of a narrow region:              +---------------+---------------+
 *
 *         |0|1|2|3|4|5|6|7|
 */
#pragma once

#include "cuda/kernels/tile/results.cuh"
#include "cuda/kernels/tile/slices.cuh"

enum {
    HALF_ROWS = WIDE_ROWS / 2,
    MOST_DOWN = HALF_ROWS / FRAGMENT,
    MOST_ACROSS = 2,

    SET = 4, /* f32 in one access */
    SETS = 2,
    OWN_COLUMNS = SETS * SET,
    THREADS_ACROSS = REGION_COLUMNS / OWN_COLUMNS,

    /* What a slice has of each row. A narrow region has so few rows that, for the tensor cores, it
     * takes twice as much at a time. */
    SLICE_ROW_BITS = 512,
    LONG_SLICE_ROW_BITS = 2 * SLICE_ROW_BITS,
};
static_assert(WARPS / 2 * MOST_ACROSS * FRAGMENT == REGION_COLUMNS, "warps cover a wide region");
static_assert(WARPS * FRAGMENT == REGION_COLUMNS && (int)NARROW_ROWS == (int)FRAGMENT,
              "warps cover a narrow region");
static_assert(THREADS / THREADS_ACROSS == FRAGMENT,
              "a thread has as many rows of a half as a warp has fragments down it");
static_assert(MOST_SLICE_TERMS % (LONG_SLICE_ROW_BITS / 8) == 0, "a split is in whole slices");
static_assert(REGION_COLUMNS * (LONG_SLICE_ROW_BITS / ACCESS_BITS) <= MOST_RUNS * THREADS,
              "the threads can hold the longest slice");

/* A kernel uses one of the two members at a time, and the other takes up no registers. */
typedef struct {
    sum_fragment fragments[MOST_DOWN][MOST_ACROSS];
    word own[2][MOST_DOWN][OWN_COLUMNS]; /* by half, row and column */
} region_sums;

/* All of these are constants, but for the warp's corner. */
typedef struct {
    slice_shape left, right;
    int halves;
    int down, across; /* a warp's fragments. In f32, a thread has `down` rows of each half. */
    int warp_top, warp_left;
} region_shape;

DEVICE region_shape region_shape_of(int bits, int rows) {
    int warp = threadIdx.x / WARP;
    bool is_narrow = rows == NARROW_ROWS;
    int terms = (is_narrow && bits < 32 ? LONG_SLICE_ROW_BITS : SLICE_ROW_BITS) / bits;
    slice_shape left = {.bits = bits, .rows = rows, .terms = terms};
    slice_shape right = {.bits = bits, .rows = REGION_COLUMNS, .terms = terms};
    if (is_narrow)
        return (region_shape){.left = left,
                              .right = right,
                              .halves = 1,
                              .down = 1,
                              .across = 1,
                              .warp_top = 0,
                              .warp_left = warp * FRAGMENT};
    return (region_shape){.left = left,
                          .right = right,
                          .halves = 2,
                          .down = MOST_DOWN,
                          .across = MOST_ACROSS,
                          .warp_top = warp % 2 * HALF_ROWS,
                          .warp_left = warp / 2 * MOST_ACROSS * FRAGMENT};
}

DEVICE void clear_sums(region_shape s, region_sums *sums) {
    UNROLLED (i, s.down) {
        if (s.left.bits < 32) {
            UNROLLED (j, s.across) clear_fragment(s.left.bits == 8, &sums->fragments[i][j]);
        }
        UNROLLED (half, 2)
            UNROLLED (j, OWN_COLUMNS) sums->own[half][i][j] = 0;
    }
}

/* The right slice has the product's columns as its rows, so it is by columns unless transposed. */
DEVICE void multiply_on_tensor_cores(region_shape s, tsr_type type, bool left_transposed,
                                     bool right_transposed, const char *left, const char *right,
                                     region_sums *sums) {
    UNROLLED (step, s.left.terms / FRAGMENT) {
        int term = step * FRAGMENT;
        right_fragment b[MOST_ACROSS];
        UNROLLED (j, s.across) {
            int at = byte_of(s.right, right_transposed, s.warp_left + j * FRAGMENT, term);
            load_fragment(type, &b[j], !right_transposed, right + at,
                          pitch_of(s.right, right_transposed));
        }
        UNROLLED (i, s.down) {
            int at = byte_of(s.left, left_transposed, s.warp_top + i * FRAGMENT, term);
            left_fragment a;
            load_fragment(type, &a, left_transposed, left + at, pitch_of(s.left, left_transposed));
            UNROLLED (j, s.across) multiply_fragments(type, &sums->fragments[i][j], &a, &b[j]);
        }
    }
}

/* In f32, where a thread's rows of a half start, and where each of its sets of columns does. */
DEVICE int own_row(region_shape s) { return threadIdx.x / THREADS_ACROSS * s.down; }
DEVICE int own_column(int set) {
    return set * REGION_COLUMNS / SETS + threadIdx.x % THREADS_ACROSS * SET;
}

DEVICE void multiply_in_f32(region_shape s, const char *left, const char *right,
                            region_sums *sums) {
    UNROLLED (term, s.left.terms) {
        run b[SETS];
        UNROLLED (set, SETS)
            b[set] = load_words(SET, right + byte_of(s.right, true, own_column(set), term));
        UNROLLED (half, s.halves) {
            int row = half * HALF_ROWS + own_row(s);
            run a = load_words(s.down, left + byte_of(s.left, true, row, term));
            UNROLLED (i, s.down) {
                UNROLLED (j, OWN_COLUMNS) {
                    word *sum = &sums->own[half][i][j];
                    float of_row = as_floats(a.words[i]);
                    float of_column = as_floats(b[j / SET].words[j % SET]);
                    *sum = as_word(fmaf(of_row, of_column, as_floats(*sum)));
                }
            }
        }
    }
}

/* A fragment's type and order must be constants, so there is a copy of the loop for each form of
 * product, which is a set of these flags. i8 has only the forms without IN_F16. */
enum { LEFT_TRANSPOSED = 1, RIGHT_TRANSPOSED = 2, IN_F16 = 4, FORMS = 8, I8_FORMS = 4 };

DEVICE void multiply_slices(region_shape s, const product_arguments *p, const char *left,
                            const char *right, region_sums *sums) {
    if (s.left.bits == 32) {
        multiply_in_f32(s, left, right, sums);
        return;
    }
    int wanted = (p->left.elements.transposed ? LEFT_TRANSPOSED : 0) +
                 (p->right.elements.transposed ? RIGHT_TRANSPOSED : 0) +
                 (p->held == TSR_F16 ? IN_F16 : 0);
    bool in_integers = s.left.bits == 8;
    UNROLLED (form, in_integers ? I8_FORMS : FORMS) {
        tsr_type float_type = form & IN_F16 ? TSR_F16 : TSR_BF16;
        if (form == wanted)
            multiply_on_tensor_cores(s, in_integers ? TSR_I8 : float_type, form & LEFT_TRANSPOSED,
                                     form & RIGHT_TRANSPOSED, left, right, sums);
    }
}

/* Stores one half's sums in shared memory, by rows that are SUMS_PITCH apart. */
DEVICE void store_half(region_shape s, int half, const region_sums *sums, word *to) {
    UNROLLED (i, s.down) {
        if (s.left.bits == 32) {
            UNROLLED (set, SETS)
                store_words(SET, to + (own_row(s) + i) * SUMS_PITCH + own_column(set),
                            &sums->own[half][i][set * SET]);
        } else if (s.warp_top == half * HALF_ROWS) {
            UNROLLED (j, s.across)
                store_fragment(s.left.bits == 8, to + (i * SUMS_PITCH + j) * FRAGMENT + s.warp_left,
                               SUMS_PITCH, &sums->fragments[i][j]);
        }
    }
}
