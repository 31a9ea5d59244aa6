/* The last launch of a tile product whose sums have gone to the workspace. It adds the splits in
 * order, and updates C. For a product without terms it is the only launch.
 *
 * A thread has one quad. But if two quads could share a byte of C, or the splits are chains, it has
 * one element or one byte, as find_half shows. */
#pragma once

#include "cuda/kernels/tile/epilogue.cuh"

enum { SPLITS_IN_FLIGHT = 8 };

/* Adds `weight` times each split to `total`, in the first `count` places from `at`. `count` is a
 * constant, and integers have no weight. */
DEVICE void add_splits(int count, const finish_arguments *p, int64_t member, position at,
                       float weight, word *total) {
    int64_t pitch = pitch_of_splits(&p->results.c);
    int64_t split_step = p->results.c.lines * pitch;
    int64_t first = member * p->splits * split_step + at.i * pitch + at.j;
    ROLLED (int64_t split = 0; split < p->splits; split += SPLITS_IN_FLIGHT) {
        int present = (int)least(p->splits - split, SPLITS_IN_FLIGHT);
        run parts[SPLITS_IN_FLIGHT] = {{{0}}};
        UNROLLED (s, SPLITS_IN_FLIGHT)
            if (s < present)
                parts[s] = load_words(count, p->sums + first + (split + s) * split_step);
        UNROLLED (s, SPLITS_IN_FLIGHT) {
            if (s >= present) continue;
            UNROLLED (e, count) {
                word part = parts[s].words[e];
                total[e] = p->results.in_integers
                               ? total[e] + part
                               : as_word(fmaf(weight, as_floats(part), as_floats(total[e])));
            }
        }
    }
}

DEVICE void finish_quad(const finish_arguments *p, scalar_words s, int64_t member, int64_t share) {
    int64_t quads_across = pitch_of_splits(&p->results.c) / QUAD;
    position at = {share / quads_across, share % quads_across * QUAD};
    if (at.i >= p->results.c.lines) return;
    quad total = {{0}};
    add_splits(QUAD, p, member, at, 1, total.words);
    deliver_quads(1, &p->results, s, member, at, 1, &total);
}

DEVICE void finish_element(const finish_arguments *p, scalar_words s, int64_t member, position at) {
    const product_results *r = &p->results;
    word total = 0;
    float weight = 1;
    if (r->in_chains && as_floats(s.alpha) != 0) {
        total = as_word(start_of_total(r, s, member, at));
        weight = as_floats(s.alpha);
        s = scalars_after_chains(r, s);
    }
    add_splits(1, p, member, at, weight, &total);
    deliver_sum(r, s, member, at, total);
}

KERNEL(finish_product, finish_arguments, 3) {
    admit_next_kernel();
    const scalar_words scalars = scalars_of(&p.results);
    EACH_ITEM (p) {
        int64_t member = item / p.member_items;
        int64_t share = item % p.member_items * THREADS + threadIdx.x;
        if (!p.by_elements) {
            finish_quad(&p, scalars, member, share);
            continue;
        }
        ROLLED (int half = 0; half < 2; half++) {
            position at;
            if (find_half(&p.results.c, share, half, &at)) finish_element(&p, scalars, member, at);
        }
    }
}
