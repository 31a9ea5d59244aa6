/* The second launch of a level-3 product whose terms were split. It adds the splits in order, and
 * updates C. For a product without terms it is the only launch, and scales C.
 *
 * A thread has one element. The threads go down C's columns, and on from one member to the next. */
#pragma once

#include "cuda/kernels/matmul/results.cuh"

KERNEL(finish_matmul, matmul_arguments, 4) {
    if (leaves_c_alone(&p)) return;
    int64_t elements = p.left.rows * p.right.rows;
    int64_t splits = equals(alpha_of(&p), 0) ? 0 : p.splits;
    EACH_ITEM (p) {
        int64_t in_batch = item * THREADS + threadIdx.x;
        int64_t member = in_batch / elements;
        int64_t at = in_batch % elements;
        if (member >= p.members) continue;

        /* The element is taken for the top of a region, which this thread has to itself. */
        destination d = c_of(&p, member);
        region_column c = column_of(&p, &d, at % p.left.rows, at / p.left.rows);
        if (!has_row(c, 0)) continue;
        number sum = zero();
        for (int64_t split = 0; split < splits; split++)
            sum = add(sum, p.workspace[split * elements + at]);
        share one_row = {.threads = 1, .own = 1, .run = 1, .thread = 0};
        update_column(false, &d, c, one_row, &sum);
    }
}
