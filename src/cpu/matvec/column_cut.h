/* How a triangle or a wide band is cut into tasks of about equal area.
 *
 * The columns are cut into *slices*, which count from a triangle's short side. Each slice keeps its
 * own sums for the rows that it reaches. Successive slices form *runs*. The sums of a run's slices
 * are added from the last, which reaches every row of the others. The runs' sums are then added to
 * the dot products, from the first:
 *
 *              | \                        total = dots + (s1 + s0) + (s3 + s2)
 *              |  | \
 *              |  |  | \
 *              |  |  |   | \
 *              |  |  |   |     \
 *     slice     3  2   1    0
 *     run      '--1--' '---0----'
 *
 * As a rule a run is one slice and one task. That gives a whole triangle too few tasks for a large
 * team, and what is done about it depends on what the product does with the columns:
 *
 *     it only dots them    It has no sums, so it takes as many slices as suit the threads.
 *     it only adds them    Each slice is cut into pieces of rows, which changes no chain.
 *     it does both         A large one has 2 or 4 slices to a run, whatever the threads. A large
 *                          team takes them as tasks. A small one takes whole runs, and adds up
 *                          their slices while those are in the cache. */
#pragma once

#include "cpu/matvec/methods.h"

typedef struct {
    int slices;
    int slices_per_run;
    range columns[MATVEC_MOST_SLICES]; /* of each slice */

    /* These follow the threads, and change no bit. */
    bool tasks_are_runs; /* and a run has several slices */
    int pieces;          /* of each slice's rows */
} column_cut;

void cut_columns(const matvec *p, int threads, column_cut *cut) PER_TYPE(cut_columns);

/* The rows that a slice has sums for. */
INLINE range lines_of_slice(const matvec *p, const column_cut *cut, int slice) {
    if (!adds_columns(&p->a)) return (range){0, 0};
    return summed_lines(&p->a, p->m, cut->columns[slice]);
}

/* Those of them that belong to one of its pieces. */
range lines_of_piece(const matvec *p, const column_cut *cut, int slice, int piece)
    PER_TYPE(lines_of_piece);
