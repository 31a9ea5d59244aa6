/* Products of tiles on the GPU: the choice of method, and products by multiply-adds in f32. */
#include "cuda/tile/products.h"
#include "cuda/tile/splits.h"

KERNELS_OF(tile_products) = {"multiply_in_f32_narrow", "multiply_in_f32_wide", NULL};

enum {
    /* Up to here, a wide region would be at least three quarters empty. */
    MOST_NARROW_ROWS = 2 * NARROW_ROWS,
    /* A split for each chain makes the workspace grow with the terms. Beyond this it is not done.
     */
    MOST_BYTES_OF_CHAINS = 64 << 20,
};

static tile_factor factor_of(tile_view elements, tile_view scales, spacing members, int64_t rows,
                             int64_t terms) {
    return (tile_factor){.elements = operand_of(elements, rows, terms),
                         .members = members,
                         .scales = scales,
                         .rows = rows,
                         .terms = terms};
}

/* With A as the left factor, or if `transposed`, with B. */
static product_plan plan_of(const tile_product *p, const member_strides *members, bool transposed) {
    tile_factor a =
        factor_of(p->a, p->a_scales, (spacing){members->a_list, members->a}, p->m, p->k);
    tile_factor b = factor_of(view_transposed(p->b), p->b_scales,
                              (spacing){members->b_list, members->b}, p->n, p->k);
    return (product_plan){.results = tsri_results_of(p, members),
                          .left = transposed ? b : a,
                          .right = transposed ? a : b};
}

/* The narrowest type that holds both factors exactly. f16 has too little range for e8m0, as
 * elements or as scales. bf16 holds a scaled number unless that is subnormal, which the kernels
 * find out for themselves. */
static tsr_type held_type(const tile_product *p) {
    if (p->in_integers) return TSR_I8;
    if (bits_of(p->a.type) == 32 || bits_of(p->b.type) == 32) return TSR_F32;
    if (p->a.type != TSR_F16 && p->b.type != TSR_F16) return TSR_BF16;
    tsr_type other = p->a.type == TSR_F16 ? p->b.type : p->a.type;
    bool is_scaled = p->a_scales.data || p->b_scales.data;
    bool fits_f16 = other != TSR_BF16 && other != TSR_E8M0 && !is_scaled;
    return fits_f16 ? TSR_F16 : TSR_F32;
}

static product_kernel f32_kernel_for(int64_t rows) {
    if (rows <= MOST_NARROW_ROWS)
        return (product_kernel){"multiply_in_f32_narrow", NARROW_ROWS, NARROW_BLOCKS, CHAIN_TERMS};
    return (product_kernel){"multiply_in_f32_wide", WIDE_ROWS, WIDE_BLOCKS, CHAIN_TERMS};
}

/* To keep the CPU's bits, the terms are either not split at all or split into single chains. */
static void split_in_chains(product_plan *plan, int64_t members) {
    split_terms(plan, divide_up(plan->left.terms, CHAIN_TERMS), CHAIN_TERMS);
    if (tsri_bytes_of_splits(&plan->results, members, plan->splits) > MOST_BYTES_OF_CHAINS)
        split_terms(plan, 1, CHAIN_TERMS);
}

/* Regions can have few rows but not few columns, so a C with few columns goes as its transpose. */
static void multiply_in_f32(visit *v, const tile_product *p, const member_strides *members,
                            bool keeps_bits) {
    bool transposed = p->n < p->m && p->n < WIDE_ROWS;
    product_plan plan = plan_of(p, members, transposed);
    product_kernel kernel = f32_kernel_for(plan.left.rows);
    int64_t regions = members->count * cover_sums(&plan, kernel.width, F32_COLUMNS);
    split_terms(&plan, splits_for(v->gpu, kernel, regions, p->k), CHAIN_TERMS);
    if (keeps_bits && plan.splits > 1) split_in_chains(&plan, members->count);

    product_results results = plan.results;
    results.in_chains = plan.split_terms == CHAIN_TERMS;
    void *sums = tsri_workspace(v, tsri_bytes_of_splits(&results, members->count, plan.splits));
    plan.results = tsri_results_of_splits(&results, plan.splits, sums);
    plan.items = regions * plan.splits;
    f32_arguments arguments = {.plan = plan, .by_columns = results.c.transposed != transposed};
    launch_shape shape = plain_shape(kernel.name);
    shape.shared_bytes = bytes_of_totals(kernel.width);
    tsri_launch_shaped(v, shape, plan.items, &arguments);
    tsri_add_splits(v, &results, members->count, plan.splits, sums);
}

static void multiply_on_tensor_cores(visit *v, const tile_product *p, const member_strides *members,
                                     tsr_type held) {
    bool transposed = operand_of(p->c, p->m, p->n).transposed;
    held_product product = {
        .plan = plan_of(p, members, transposed), .members = members->count, .held = held};
    if (tsri_suits_groups(v->gpu, &product))
        tsri_multiply_by_groups(v, &product);
    else
        tsri_multiply_by_warps(v, &product);
    tsri_add_splits(v, &product.plan.results, members->count, product.plan.splits, product.sums);
}

/* Sums of integers are exact, so batch-invariant mode has no bearing on them. For floats it rules
 * out the tensor cores, whose rounding no manual promises. */
static void queue_product(visit *v, const tile_product *p, const member_strides *members) {
    if (p->k == 0) {
        product_results results = tsri_results_of(p, members);
        tsri_add_splits(v, &results, members->count, 0, NULL);
        return;
    }
    bool keeps_bits = is_batch_invariant(v->handle) && !p->in_integers;
    if (!keeps_bits && !members->c_list && tsri_queue_weights(v, p, members)) return;
    tsr_type held = keeps_bits ? TSR_F32 : held_type(p);
    if (held == TSR_F32)
        multiply_in_f32(v, p, members, keeps_bits);
    else
        multiply_on_tensor_cores(v, p, members, held);
}

tsr_status tsri_cuda_multiply(execution *e, const tile_product *p, const member_strides *members) {
    assert(p->m > 0 && p->n > 0 && members->count > 0);
    visit v = tsri_visit(e->handle, p->routine, TILE_KERNELS);
    queue_product(&v, p, members);
    return tsri_leave(&v);
}
