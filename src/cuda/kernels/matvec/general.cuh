/* gemv, and gbmv with a wide band, by patches.
 *
 * A crew lays its threads' patches side by side on A, as many down and across as suit A's shape. A
 * small matrix leaves room for several crews in a block. Here a crew is 4 threads by 2:
 *
 *          z = A x: the crew moves right                z = A^T x: the crew moves down
 *
 *          +---+---+ - - - - - -                        +---+---+
 *          | 0 | 4 |                                    | 0 | 4 |
 *          | 1 | 5 |  ->                                | 1 | 5 |
 *          | 2 | 6 |                                    | 2 | 6 |
 *          | 3 | 7 |                                    | 3 | 7 |
 *          +---+---+ - - - - - -                        +---+---+
 *                                                       :   v   :
 *          0 and 4 share PACK outputs                   0 to 3 share PATCH_COLUMNS outputs
 *
 * At the end, the threads that share outputs add their sums in a fixed order. If the terms are
 * split among crews, the sums go to the workspace, a slot for each split, and finish_matvec adds
 * them. */
#pragma once

#include "cuda/kernels/matvec/patch.cuh"

static_assert((int)PACK <= (int)PATCH_COLUMNS, "one array serves a patch's rows or its columns");

/* Gives a thread's sums for the outputs from `first` on to z, or to their split's workspace. */
DEVICE void store_outputs(int outputs, const matvec_arguments *p, int64_t split, int64_t first,
                          number *sums) {
    bool is_final = p->splits == 1;
    UNROLLED (k, outputs)
        if (is_final && first + k < p->outputs) sums[k] = result_of(p, first + k, sums[k]);
    number *to = is_final ? p->z : p->workspace + split * p->outputs;
    int64_t inc = is_final ? p->incz : 1;
    UNROLLED (k, outputs)
        if (first + k < p->outputs) to[(first + k) * inc] = sums[k];
}

/* Crews are numbered through the ranges of outputs, then the splits, and then the members. */
DEVICE void multiply_by_crew(bool dots, const matvec_arguments *all, int64_t crew,
                             number (*handed_over)[THREADS]) {
    int down = threadIdx.x & ((1 << all->down_log2) - 1);
    int across = (threadIdx.x >> all->down_log2) & ((1 << all->across_log2) - 1);
    int patch_outputs = dots ? PATCH_COLUMNS : PACK;
    int patch_terms = dots ? PACK : PATCH_COLUMNS;
    /* This thread is number `rank` of those that share its outputs. */
    int rank = dots ? down : across;
    int sharers = 1 << (dots ? all->down_log2 : all->across_log2);
    int crew_outputs = patch_outputs << (dots ? all->across_log2 : all->down_log2);

    bool idle = crew >= all->members * all->member_items;
    int64_t part = 0;
    matvec_arguments p = member_for(all, idle ? 0 : crew, &part);
    int64_t split = p.splits == 1 ? 0 : part / p.output_ranges;
    int64_t crew_first = (part - split * p.output_ranges) * crew_outputs;
    int64_t first = crew_first + (dots ? across : down) * patch_outputs;

    /* The splits start where the band does for the crew's first output, rounded down to a pack. A
     * thread stops where the band ends for its own last output. */
    int64_t begin = most(crew_first + p.first_term, 0) / PACK * PACK + split * p.split_terms;
    int64_t split_end = least(begin + p.split_terms, p.inputs);
    int64_t end = least(split_end, first + patch_outputs + p.first_term + p.terms - 1);
    idle = idle || first >= p.outputs;

    number sums[PATCH_COLUMNS];
    UNROLLED (k, patch_outputs) sums[k] = zero();
    if (!idle && reads_a(&p)) {
        ROLLED (int64_t term = begin + rank * patch_terms; term < end;
                term += sharers * patch_terms) {
            patch s = patch_at(dots ? term : first, dots ? first : term, 1);
            number x[PATCH_COLUMNS];
            load_patch(PATCH_COLUMNS, &p, &s);
            load_vector(patch_terms, PACK, p.x, p.incx, term, p.inputs, x);
            multiply_patch(PATCH_COLUMNS, dots, p.a.conjugated, &s, x, sums);
        }
    }
    fold_sums(patch_outputs, sums, rank, sharers, dots ? 1 : 1 << p.down_log2, handed_over);
    if (idle || rank > 0) return;
    store_outputs(patch_outputs, &p, split, first, sums);
}

KERNEL(multiply_patches, matvec_arguments, PATCH_BLOCKS) {
    __shared__ number handed_over[PATCH_COLUMNS][THREADS];
    int crew_threads_log2 = p.down_log2 + p.across_log2;
    EACH_ITEM (p) {
        int64_t crew = item * (THREADS >> crew_threads_log2) + (threadIdx.x >> crew_threads_log2);
        if (p.a.transposed)
            multiply_by_crew(true, &p, crew, handed_over);
        else
            multiply_by_crew(false, &p, crew, handed_over);
    }
}
