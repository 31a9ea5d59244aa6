/* The operations on tiles that the GPU has, and the launches of level 1 on f16 and bf16. */
#include "cuda/tile/tiles.h"

KERNELS_OF(tile_vectors) = {"update_narrow", "reduce_narrow", NULL};

static tsr_status run_vectors(execution *e, const narrow_vectors *p) {
    visit v = tsri_visit(e->handle, p->routine, TILE_KERNELS);
    narrow_arguments m = {.vectors = *p, .stage = {.result = p->result}};
    int64_t pieces = p->in_order ? 1 : (p->n - 1) / NARROW_PIECE_LENGTH + 1; /* without overflow */
    if (p->kind == NARROW_DOT || p->kind == NARROW_NORM)
        tsri_reduce(&v, "reduce_narrow", pieces, &m, &m.stage, bits_of(p->result_type) / 8);
    else
        tsri_launch(&v, "update_narrow", pieces, &m);
    return tsri_leave(&v);
}

const tile_operations tsri_cuda_tiles = {
    .move = tsri_cuda_move,
    .fill = tsri_cuda_fill,
    .quantize = tsri_cuda_quantize,
    .dequantize = tsri_cuda_dequantize,
    .multiply = tsri_cuda_multiply,
    .run_vectors = run_vectors,
};
