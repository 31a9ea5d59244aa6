/* The CPU's table of tile operations, and its batches, whose members go the single call's way. */
#include "cpu/batch/batch.h"
#include "cpu/tile/tile.h"

static char *data_of_member(const tile_view *first, int64_t stride, char *const *list, int64_t i) {
    return list ? list[i] : first->data + i * stride;
}

/* With no terms, A and B are not read and may be null. */
static void product_loop(execution *e, const void *view, const void *spreads, range members) {
    const tile_product *first = view;
    const member_strides *s = spreads;
    tile_product p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        if (p.k > 0) {
            p.a.data = data_of_member(&first->a, s->a, s->a_list, i);
            p.b.data = data_of_member(&first->b, s->b, s->b_list, i);
        }
        p.c.data = data_of_member(&first->c, s->c, s->c_list, i);
        tsri_cpu_multiply_tiles(e, &p);
    }
}

static tsr_status multiply_batch(execution *e, const tile_product *p, const member_strides *s) {
    enum { CALL_NS = 300 }; /* what a product of tiles spends before it comes to its arithmetic */
    if (s->count == 1 && !s->c_list) return tsri_cpu_multiply_tiles(e, p);
    int64_t member_ns = CALL_NS + time_of_product(p->m, p->n, p->k);
    return run_members(e, &(batch_work){product_loop, p, s, s->count, .member_ns = member_ns});
}

const tile_operations tsri_cpu_tiles = {
    .move = tsri_cpu_move_tile,
    .fill = tsri_cpu_fill_tile,
    .quantize = tsri_cpu_quantize,
    .dequantize = tsri_cpu_dequantize,
    .multiply = multiply_batch,
    .run_vectors = tsri_cpu_run_vectors,
};
