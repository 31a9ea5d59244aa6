/* Where the sums of a tile product go: straight to C, or by way of the workspace. */
#include "cuda/tile/tiles.h"

#include <string.h>

KERNELS_OF(tile_splits) = {"finish_product", NULL};

/* The kernels take alpha and beta from the pair alone, whatever their type. */
static scalar_pair scalars_for(const tile_product *p) {
    scalar_pair scalars = p->factors;
    if (scalars.type != TSR_I32) {
        const float values[] = {p->alpha, p->beta};
        memcpy(scalars.bits, values, sizeof scalars.bits);
    }
    return scalars;
}

/* The kernel looks at the address of the data itself, since that may come from a list. */
static bool takes_quads(const operand *c, bool in_integers) {
    tsr_type type = c->view.type;
    bool is_quick_type = type == TSR_I32 ? in_integers : bits_of(type) >= 16;
    return is_quick_type && c->view.down.step % QUAD == 0 && c->view.across.first % QUAD == 0;
}

product_results tsri_results_of(const tile_product *p, const member_strides *members) {
    operand c = operand_of(p->c, p->m, p->n);
    return (product_results){.c = c,
                             .members = {.list = members->c_list, .stride = members->c},
                             .column_scales = p->column_scales,
                             .bias = p->bias,
                             .factors = scalars_for(p),
                             .in_integers = p->in_integers,
                             .rectifies = p->rectifies,
                             .saturates = p->saturates,
                             .takes_quads = takes_quads(&c, p->in_integers)};
}

/* Whether two quads could have halves of the same byte. */
static bool would_share_bytes(const operand *c) {
    return has_odd_pitch(c) || (has_pairs_in_bytes(c) && c->view.across.first % 2 != 0);
}

static bool needs_finish(const product_results *r, int64_t splits) {
    return splits != 1 || would_share_bytes(&r->c);
}

static int64_t bytes_of_split(const operand *c) {
    return c->lines * pitch_of_splits(c) * (int64_t)sizeof(uint32_t);
}

size_t tsri_bytes_of_splits(const product_results *r, int64_t members, int64_t splits) {
    return needs_finish(r, splits) ? members * splits * bytes_of_split(&r->c) : 0;
}

product_results tsri_results_of_splits(const product_results *r, int64_t splits, void *workspace) {
    if (!needs_finish(r, splits)) return *r;
    operand sums = r->c;
    sums.view = plain_view(workspace, TSR_I32, pitch_of_splits(&r->c));
    return (product_results){.c = sums,
                             .members = {.stride = bytes_of_split(&r->c)},
                             .takes_quads = true,
                             .keeps_sums = true};
}

void tsri_add_splits(visit *v, const product_results *r, int64_t members, int64_t splits,
                     const void *workspace) {
    if (!needs_finish(r, splits)) return;
    finish_arguments f = {.results = *r, .sums = workspace, .splits = splits};
    f.by_elements = would_share_bytes(&r->c) || r->in_chains;
    int64_t quads = r->c.lines * pitch_of_splits(&r->c) / QUAD;
    f.member_items = f.by_elements ? items_by_element(&r->c) : divide_up(quads, THREADS);
    LAUNCH(v, "finish_product", members * f.member_items, &f);
}
