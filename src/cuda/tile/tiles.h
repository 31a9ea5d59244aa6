/* What the launch code of tiles shares. */
#pragma once

#include "cuda/tile/arguments.h"
#include "cuda/visit.h"
#include "tile/operations.h"

/* Declares the names of the kernels in modules/NAME.cu. A null ends them. */
#define KERNELS_OF(name) const char *const tsri_kernels_of_##name[]

tsr_status tsri_cuda_move(execution *e, const tile_move *p);
tsr_status tsri_cuda_fill(execution *e, const tile_fill *p);
tsr_status tsri_cuda_quantize(execution *e, const block_scaling *p);
tsr_status tsri_cuda_dequantize(execution *e, const block_scaling *p);
tsr_status tsri_cuda_multiply(execution *e, const tile_product *p, const member_strides *members);

/* Launches the product, and returns true, if it is one of a few rows with a tile of weights. */
bool tsri_queue_weights(visit *v, const tile_product *p, const member_strides *members);

static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

static inline operand operand_of(tile_view view, int64_t rows, int64_t columns) {
    if (view.across.step == 1)
        return (operand){.view = view, .lines = rows, .length = columns, .transposed = false};
    assert(view.down.step == 1 || columns == 0); /* a factor without terms has an empty view */
    return (operand){
        .view = view_transposed(view), .lines = columns, .length = rows, .transposed = true};
}

static inline bool has_pairs_in_bytes(const operand *o) { return bits_of(o->view.type) == 4; }

/* Then every other line starts in the middle of a byte. */
static inline bool has_odd_pitch(const operand *o) {
    return has_pairs_in_bytes(o) && o->view.down.step % 2 != 0;
}

/* For a kernel that has a thread for each of find_half's shares: an element, or a byte of two. */
static inline int64_t items_by_element(const operand *o) {
    int64_t shares_across = has_pairs_in_bytes(o) ? o->length / 2 + 1 : o->length;
    return divide_up(o->lines * shares_across, THREADS);
}

/* In elements. A unit is one access. */
static inline int unit_length(const operand *o) { return ACCESS_BITS / bits_of(o->view.type); }

/* Whether each line starts on an aligned unit. None of ZZ2 does, as its step down is 2. */
static inline bool is_aligned(const operand *o) {
    return (uintptr_t)o->view.data % ACCESS_BYTES == 0 && o->view.down.step % unit_length(o) == 0 &&
           o->view.across.first % unit_length(o) == 0;
}
