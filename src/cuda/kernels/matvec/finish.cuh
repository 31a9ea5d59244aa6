/* The second launch of a product by cells, or of one whose terms are split among crews. It adds the
 * partial sums in the workspace and stores z. If a product by cells reads nothing of A, this is its
 * only launch, and scales y or copies x.
 *
 * An item is 2^down_log2 outputs, and the threads that share one take its slots in turn. They are
 * enough to load all slots at once, as far as a block allows. With 32 outputs:
 *
 *               slot 0   slot 1   ...   slot 7   slot 8   ...
 *     lane 0    warp 0   warp 1         warp 7   warp 0            -> z[i]
 *     lane 1    warp 0   warp 1         warp 7   warp 0            -> z[i + 1]
 *      ...
 */
#pragma once

#include "cuda/kernels/matvec/cells.cuh"

/* The sum of every `gap`th slot of output i, from `first` on. */
DEVICE number add_slots(const matvec_arguments *p, int64_t i, int first, int gap) {
    int slots = p->a.structure == GENERAL ? (int)p->splits : cells_in(p, (int)(i >> p->side_log2));
    number sum = zero();
    ROLLED (int slot = first; slot < slots; slot += SLOTS_AT_ONCE * gap) {
        const number *from = p->workspace + (slot * p->outputs + i);
        number parts[SLOTS_AT_ONCE];
        UNROLLED (k, SLOTS_AT_ONCE)
            parts[k] = slot + k * gap < slots ? from[k * (gap * p->outputs)] : zero();
        UNROLLED (k, SLOTS_AT_ONCE) sum = add(sum, parts[k]);
    }
    return sum;
}

KERNEL(finish_matvec, matvec_arguments, 3) {
    admit_next_kernel();
    int down = 1 << p.down_log2;
    bool has_sums = p.workspace && reads_a(&p);
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t i = part * down + (threadIdx.x & (down - 1));
        bool stores = i < p.outputs && leads(down, THREADS);
        number addend = stores ? addend_of(&own, i) : zero();
        number sum = zero();
        if (has_sums && i < p.outputs)
            sum = add_slots(&own, i, threadIdx.x >> p.down_log2, THREADS >> p.down_log2);
        sum = fold_threads(sum, down, THREADS);
        if (stores) own.z[i * p.incz] = result_from(&own, sum, addend);
    }
}
