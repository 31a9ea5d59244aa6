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

/* ---- The results of a product, whose terms are in so many splits ----
 *
 * With one split the sums usually go straight to C, and then the last three do next to nothing. */

product_results tsri_results_of(const tile_product *p, const member_strides *members);
size_t tsri_bytes_of_splits(const product_results *r, int64_t members, int64_t splits);
/* What the kernel is to deliver to. Its matrix is number member * splits + split. */
product_results tsri_results_of_splits(const product_results *r, int64_t splits, void *workspace);
/* Follows that kernel. With no splits at all, it is the whole of a product without terms. */
void tsri_add_splits(visit *v, const product_results *r, int64_t members, int64_t splits,
                     const void *workspace);

/* ---- Operands ---- */

static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/* Of a matrix in ND. */
static inline tile_view plain_view(void *data, tsr_type type, int64_t pitch) {
    return (tile_view){.data = data,
                       .down = {.step = pitch, .group_log2 = UNGROUPED},
                       .across = {.step = 1, .group_log2 = UNGROUPED},
                       .type = type};
}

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
