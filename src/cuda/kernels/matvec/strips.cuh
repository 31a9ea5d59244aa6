/* Products with a small symmetric matrix, in one launch and without a workspace.
 *
 * An item is a strip of STRIP_ROWS outputs. The block is a crew of general.cuh twice over: along
 * the strip's stored rows, and then down its stored columns, which are the rest of those rows in
 * the mirror image. So two blocks read each element, the later one from the L2 cache.
 *
 *     +\
 *     |  \
 *     +----+
 *     | -> |\         a strip of a lower half
 *     +----+-+
 *     |    | | \
 *     |    |v|   \
 *     +----+-+----+
 */
#pragma once

#include "cuda/kernels/matvec/general.cuh"

/* The strip's terms on one side of the diagonal, for 2^gap_log2 threads to share. */
DEVICE share side_of_strip(const matvec_arguments *p, int64_t first, bool is_before, int gap_log2) {
    range offsets = {is_before ? -p->reach : 1, is_before ? 0 : p->reach + 1};
    return (share){.output = first,
                   .terms = {most(first + offsets.begin, 0), p->n},
                   .offsets = offsets,
                   .gap_log2 = gap_log2};
}

KERNEL(multiply_strips, matvec_arguments, 2) {
    admit_next_kernel();
    int thread = threadIdx.x;
    bool multiplies = reads_a(&p);
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t first = part * STRIP_ROWS;
        int64_t i = first + thread % STRIP_ROWS;
        bool stores = thread < STRIP_ROWS && i < p.n;
        number addend = stores ? addend_of(&own, i) : zero();
        number diagonal = stores && multiplies ? *cursor_at(&own, i, i, 1).element : zero();
        number x = stores && multiplies ? own.x[i * p.incx] : zero();

        /* Both ways leave a thread with a sum for output i, so one fold serves them. */
        share rows = side_of_strip(&p, first, p.a.lower, p.across_log2);
        rows.output = i;
        rows.rank = thread / STRIP_ROWS;
        number sum = multiplies && i < p.n ? sum_along_row(&own, rows) : zero();

        share columns = side_of_strip(&p, first, !p.a.lower, THREADS_LOG2);
        columns.rank = thread;
        sum = add(sum, sum_down_columns(&own, columns, multiplies));

        sum = fold_threads(sum, STRIP_ROWS, THREADS);
        if (!stores) continue;
        if (p.a.structure == HERMITIAN) diagonal = real_part(diagonal);
        sum = multiply_add(conjugated_if(p.a.conjugated, diagonal), x, sum);
        own.z[i * p.incz] = result_from(&own, sum, addend);
    }
}
