/* How the threads of a crew share the sums of a member whose factors are staged.
 *
 * A slice lies in shared memory term by term. A thread has STAGED_ROWS rows and STAGED_COLUMNS
 * columns of C, which come in runs. A run that would start beyond the edge repeats the first one,
 * and its sums are dropped.
 *
 * In z, a gang is a warp, whose sums are the tensor cores' fragments. Otherwise it is a quad, whose
 * lanes load only two different packs of each factor, which halves the time that shared memory
 * takes. The runs are then packs, which go to the crew's threads in turn. With two gangs:
 *
 *                   packs of columns ->
 *     packs of rows     0  1  0  1
 *          |            2  3  2  3             the thread that has each
 *          v            4  5  4  5
 *                       6  7  6  7
 *                       0  1  0  1
 */
#pragma once

#include "cuda/kernels/matmul/members.cuh"
#include "cuda/kernels/matmul/number_fragments.cuh"
#include "cuda/kernels/matmul/rooms.cuh"

typedef number staged_sums[STAGED_COLUMNS][STAGED_ROWS];

/* A thread's place in its crew. */
typedef struct {
    int gang_down, gang_across; /* The thread has no sums if the latter is beyond the last. */
    int down, across;           /* within the gang */
} seat;

DEVICE seat seat_of(const staged_arguments *p, unsigned thread) {
    int gang = (int)(thread / GANG_THREADS);
    int gang_across = small_quotient(gang, p->gangs_down);
    return (seat){.gang_down = gang - gang_across * p->gangs_down.value,
                  .gang_across = gang_across,
                  .down = (int)(thread % GANG_THREADS / GANG_THREADS_ACROSS),
                  .across = (int)(thread % GANG_THREADS_ACROSS)};
}

/* Where the run from a factor's `row` on lies in one term. */
DEVICE const number *start_of_run(const matmul_factor *f, const number *term, int row) {
    return kept_in_register(term + (row < (int)f->rows ? row : 0));
}

/* Each of the two forms tells where a thread's row i and column j are in C, and adds a slice of so
 * many terms to the sums. With the constant `conjugates`, it conjugates the right factor. */

#if STAGES_FRAGMENTS

enum { ROW_RUN = 1, FRAGMENTS_ACROSS = GANG_COLUMNS / FRAGMENT_COLUMNS };
static_assert((int)GANG_TERMS == (int)FRAGMENT_TERMS, "the zeros fill a fragment");

DEVICE int row_of_sum(__attribute__((unused)) const staged_arguments *p, seat s, int i) {
    return s.gang_down * GANG_ROWS + i * GANG_THREADS_DOWN + s.down;
}

DEVICE int column_of_sum(__attribute__((unused)) const staged_arguments *p, seat s, int j) {
    return s.gang_across * GANG_COLUMNS + j / 2 * FRAGMENT_COLUMNS + 2 * s.across + j % 2;
}

/* Adds to the fragment that has the thread's row i, and its columns j and j + 1. */
DEVICE void add_to_fragment(int i, int j, staged_sums sums, number left, number right) {
    number fragment[SUMS_IN_LANE];
    UNROLLED (r, SUMS_IN_LANE) fragment[r] = sums[j + r][i];
    multiply_number_fragments(fragment, &left, &right);
    UNROLLED (r, SUMS_IN_LANE) sums[j + r][i] = fragment[r];
}

/* Zeros fill both factors up to a whole number of GANG_TERMS. A lane loads one of those terms. */
DEVICE void multiply_slice(bool conjugates, const staged_arguments *p, seat s, const number *left,
                           const number *right, int terms, staged_sums sums) {
    left += s.across * p->left_pitch;
    right += s.across * p->right_pitch;
    const number *rows[STAGED_ROWS];
    const number *columns[FRAGMENTS_ACROSS];
    UNROLLED (i, STAGED_ROWS) rows[i] = start_of_run(&p->product.left, left, row_of_sum(p, s, i));
    UNROLLED (k, FRAGMENTS_ACROSS) {
        int column = s.gang_across * GANG_COLUMNS + k * FRAGMENT_COLUMNS + s.down;
        columns[k] = start_of_run(&p->product.right, right, column);
    }
    ROLLED (int term = 0; term < terms; term += FRAGMENT_TERMS) {
        number b[FRAGMENTS_ACROSS];
        UNROLLED (k, FRAGMENTS_ACROSS)
            b[k] = conjugated_if(conjugates, columns[k][term * p->right_pitch]);
        UNROLLED (i, STAGED_ROWS) {
            number a = rows[i][term * p->left_pitch];
            UNROLLED (k, FRAGMENTS_ACROSS) add_to_fragment(i, k * SUMS_IN_LANE, sums, a, b[k]);
        }
    }
}

#else

enum { ROW_RUN = PACK, TERMS_IN_TURN = 4 / PARTS };

DEVICE int row_of_sum(const staged_arguments *p, seat s, int i) {
    int gangs_before = i / PACK * p->gangs_down.value + s.gang_down;
    return (gangs_before * GANG_THREADS_DOWN + s.down) * PACK + i % PACK;
}

DEVICE int column_of_sum(const staged_arguments *p, seat s, int j) {
    int gangs_before = j / PACK * p->gangs_across + s.gang_across;
    return (gangs_before * GANG_THREADS_ACROSS + s.across) * PACK + j % PACK;
}

/* Where a thread's runs lie in its next term. */
typedef struct {
    const number *rows[STAGED_ROWS / PACK];
    const number *columns[STAGED_COLUMNS / PACK];
} term_runs;

DEVICE void multiply_term(bool conjugates, const staged_arguments *p, term_runs *next,
                          staged_sums sums) {
    number a[STAGED_ROWS];
    number b[STAGED_COLUMNS];
    UNROLLED (k, STAGED_ROWS / PACK) {
        load_run(PACK, a + k * PACK, next->rows[k]);
        next->rows[k] += p->left_pitch;
    }
    UNROLLED (k, STAGED_COLUMNS / PACK) {
        load_run(PACK, b + k * PACK, next->columns[k]);
        next->columns[k] += p->right_pitch;
    }
    UNROLLED (j, STAGED_COLUMNS)
        UNROLLED (i, STAGED_ROWS)
            sums[j][i] = multiply_add(a[i], conjugated_if(conjugates, b[j]), sums[j][i]);
}

DEVICE void multiply_slice(bool conjugates, const staged_arguments *p, seat s, const number *left,
                           const number *right, int terms, staged_sums sums) {
    term_runs next;
    UNROLLED (k, STAGED_ROWS / PACK)
        next.rows[k] = start_of_run(&p->product.left, left, row_of_sum(p, s, k * PACK));
    UNROLLED (k, STAGED_COLUMNS / PACK)
        next.columns[k] = start_of_run(&p->product.right, right, column_of_sum(p, s, k * PACK));
    ROLLED (; terms >= TERMS_IN_TURN; terms -= TERMS_IN_TURN) {
        UNROLLED (k, TERMS_IN_TURN) multiply_term(conjugates, p, &next, sums);
    }
    ROLLED (; terms > 0; terms--) multiply_term(conjugates, p, &next, sums);
}

#endif

/* Lays the thread's sums out in shared memory, column by column. */
DEVICE void lay_out_sums(const staged_arguments *p, seat s, number *room, staged_sums sums) {
    UNROLLED (j, STAGED_COLUMNS) {
        int column = column_of_sum(p, s, j);
        UNROLLED (k, STAGED_ROWS / ROW_RUN) {
            int row = row_of_sum(p, s, k * ROW_RUN);
            if (row < (int)p->product.left.rows && column < (int)p->product.right.rows)
                store_run(ROW_RUN, room + column * p->left_pitch + row, sums[j] + k * ROW_RUN);
        }
    }
}
