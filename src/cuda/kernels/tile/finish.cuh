/* The second launch of a tile product that has used the workspace. It adds the splits in order, and
 * updates C. For a product without terms it is the only launch.
 *
 * A thread has one element, or one byte of a 4-bit C, as find_half shows. */
#pragma once

#include "cuda/kernels/tile/results.cuh"

KERNEL(finish_product, product_arguments, 4) {
    bool in_integers = p.held == TSR_I8;
    const scalar_words scalars = scalars_of(&p);
    EACH_ITEM (p) {
        int64_t member = item / p.member_items;
        int64_t share = item % p.member_items * THREADS + threadIdx.x;
        ROLLED (int half = 0; half < 2; half++) {
            position at;
            if (!find_half(&p.c, share, half, &at)) continue;
            word sum = 0;
            for (int64_t split = 0; split < p.splits; split++) {
                word part = *partial_sum(&p, member * p.splits + split, at);
                sum = in_integers ? sum + part : as_word(as_floats(sum) + as_floats(part));
            }
            update_c(in_integers, &p, &scalars, member, at, sum);
        }
    }
}
