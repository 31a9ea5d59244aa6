/* The CPU's table of tile operations, and its batches, whose members go the single call's way. */
#include "cpu/batch/batch.h"
#include "cpu/tile/tile.h"

static void multiply_members(execution *e, const batch_plan *s, range members) {
    const tile_product *first = s->view;
    tile_product p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        if (p.k > 0) p.a.data = first->a.data + i * s->members->a.stride;
        if (p.k > 0) p.b.data = first->b.data + i * s->members->b.stride;
        p.c.data = first->c.data + i * s->members->c.stride;
        tsri_cpu_multiply_tiles(e, &p);
    }
}

static tsr_status multiply_batch(execution *e, const tile_product *p, const member_strides *s) {
    enum { CALL_NS = 300 };
    if (s->count == 1) return tsri_cpu_multiply_tiles(e, p);
    batch in_bytes = {s->count, {.stride = s->a}, {.stride = s->b}, {.stride = s->c}};
    return run_members(e, (batch_plan){.loop = multiply_members, p, &in_bytes},
                       CALL_NS + time_of_product(p->m, p->n, p->k));
}

const tile_backend tsri_cpu_tiles = {tsri_cpu_move_tile,  tsri_cpu_fill_tile, tsri_cpu_quantize,
                                     tsri_cpu_dequantize, multiply_batch,     tsri_cpu_run_vectors};
