/* The last launch of a tile product whose sums have gone to the workspace. It adds the splits in
 * order, and updates C. For a product without terms it is the only launch.
 *
 * A thread has one quad. If two quads could share a byte of C, it has one byte instead, as
 * find_half shows. */
#pragma once

#include "cuda/kernels/tile/epilogue.cuh"

enum { SPLITS_IN_FLIGHT = 8 };

DEVICE word plus(bool in_integers, word a, word b) {
    return in_integers ? a + b : as_word(as_floats(a) + as_floats(b));
}

DEVICE quad sum_of_splits(const finish_arguments *p, int64_t member, position at) {
    int64_t pitch = pitch_of_splits(&p->results.c);
    int64_t split_step = p->results.c.lines * pitch;
    int64_t first = member * p->splits * split_step + at.i * pitch + at.j;
    quad sum = {{0}};
    ROLLED (int64_t split = 0; split < p->splits; split += SPLITS_IN_FLIGHT) {
        quad parts[SPLITS_IN_FLIGHT] = {{{0}}};
        UNROLLED (s, SPLITS_IN_FLIGHT) {
            if (split + s < p->splits)
                parts[s] = *(const quad *)(p->sums + first + (split + s) * split_step);
        }
        UNROLLED (s, SPLITS_IN_FLIGHT) {
            UNROLLED (e, QUAD)
                sum.words[e] = plus(p->results.in_integers, sum.words[e], parts[s].words[e]);
        }
    }
    return sum;
}

DEVICE void finish_quad(const finish_arguments *p, scalar_words s, int64_t member, int64_t share) {
    int64_t quads_across = pitch_of_splits(&p->results.c) / QUAD;
    position at = {share / quads_across, share % quads_across * QUAD};
    if (at.i >= p->results.c.lines) return;
    quad sum = sum_of_splits(p, member, at);
    deliver_quads(1, &p->results, s, member, at, 1, &sum);
}

DEVICE void finish_byte(const finish_arguments *p, scalar_words s, int64_t member, int64_t share) {
    ROLLED (int half = 0; half < 2; half++) {
        position at;
        if (!find_half(&p->results.c, share, half, &at)) continue;
        quad sums = sum_of_splits(p, member, (position){at.i, at.j - at.j % QUAD});
        word sum = sums.words[0];
        UNROLLED (e, QUAD) sum = e == at.j % QUAD ? sums.words[e] : sum;
        deliver_sum(&p->results, s, member, at, sum);
    }
}

KERNEL(finish_product, finish_arguments, 3) {
    admit_next_kernel();
    const scalar_words scalars = scalars_of(&p.results);
    EACH_ITEM (p) {
        int64_t member = item / p.member_items;
        int64_t share = item % p.member_items * THREADS + threadIdx.x;
        if (p.by_bytes)
            finish_byte(&p, scalars, member, share);
        else
            finish_quad(&p, scalars, member, share);
    }
}
