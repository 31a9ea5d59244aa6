/* Products of tiles on the GPU: the choice of kernel, and how the work is cut. */
#include "cuda/splits.h"
#include "cuda/tile/tiles.h"

KERNELS_OF(tile_products) = {"multiply_narrow_floats", "multiply_narrow_integers",
                             "multiply_wide_floats",   "multiply_wide_integers",
                             "finish_product",         NULL};

enum {
    /* In f32 the other kernels have no tensor cores to offer, so two skinny regions are allowed. */
    MOST_SKINNY_ROWS_IN_F32 = 2 * SKINNY_ROWS,
    /* Up to here, a wide region would be at least three quarters empty. */
    MOST_NARROW_ROWS = 2 * NARROW_ROWS,
    /* The terms that repay a split. A wide region has more sums to store. */
    FEWEST_SPLIT_TERMS = 2 * MOST_SLICE_TERMS,
    FEWEST_WIDE_SPLIT_TERMS = 4 * MOST_SLICE_TERMS,
};

static tile_factor factor_of(tile_view elements, tile_view scales, int64_t rows, int64_t terms,
                             int64_t stride) {
    operand o = operand_of(elements, rows, terms);
    return (tile_factor){.elements = o,
                         .scales = scales,
                         .along_terms = elements.across,
                         .rows = rows,
                         .terms = terms,
                         .stride = stride,
                         .aligned = is_aligned(&o) && stride % ACCESS_BYTES == 0};
}

/* The narrowest type that holds both factors exactly. f16 has too little range for e8m0, as
 * elements or as scales. bf16 holds a scaled number unless that is subnormal, which the kernel
 * finds out for itself. */
static tsr_type held_type(const tile_product *p) {
    if (p->in_integers) return TSR_I8;
    if (bits_of(p->a.type) == 32 || bits_of(p->b.type) == 32) return TSR_F32;
    if (p->a.type != TSR_F16 && p->b.type != TSR_F16) return TSR_BF16;
    tsr_type other = p->a.type == TSR_F16 ? p->b.type : p->a.type;
    bool is_scaled = p->a_scales.data || p->b_scales.data;
    bool fits_f16 = other != TSR_BF16 && other != TSR_E8M0 && !is_scaled;
    return fits_f16 ? TSR_F16 : TSR_F32;
}

/* Regions can have few rows but not few columns, so a C with few columns goes as its transpose. */
static product_arguments arguments_for(const tile_product *p, const member_strides *members) {
    tile_factor a = factor_of(p->a, p->a_scales, p->m, p->k, members->a);
    tile_factor b = factor_of(view_transposed(p->b), p->b_scales, p->n, p->k, members->b);
    product_arguments m = {.left = a, .right = b, .held = held_type(p)};
    m.results = tsri_results_of(p, members);
    m.by_columns = m.results.c.transposed;
    if (p->n < p->m && p->n < WIDE_ROWS) {
        m.left = b;
        m.right = a;
        m.by_columns = !m.by_columns;
    }
    return m;
}

/* With a few rows, widening the right factor into shared memory could not keep up with reading it.
 * So those go to a skinny kernel, unless that factor can go to the tensor cores as it is. */
static bool is_skinny(const product_arguments *m) {
    if (m->held == TSR_F32) return m->left.rows <= MOST_SKINNY_ROWS_IN_F32;
    bool needs_widening = m->right.elements.view.type != m->held || m->right.scales.data;
    return needs_widening && m->left.rows <= SKINNY_ROWS;
}

static const char *skinny_kernel_name(int bits) {
    switch (bits) {
    case 4: return "multiply_skinny_4";
    case 8: return "multiply_skinny_8";
    case 16: return "multiply_skinny_16";
    default: return "multiply_skinny_32";
    }
}

static product_kernel kernel_for(const product_arguments *m) {
    if (is_skinny(m)) {
        int bits = bits_of(m->right.elements.view.type);
        return (product_kernel){.name = skinny_kernel_name(bits),
                                .width = SKINNY_ROWS,
                                .busy_blocks = bits == 32 ? SKINNY_32_BLOCKS : SKINNY_BLOCKS,
                                .fewest_terms = FEWEST_SPLIT_TERMS};
    }
    bool in_integers = m->held == TSR_I8;
    if (m->left.rows <= MOST_NARROW_ROWS)
        return (product_kernel){.name = in_integers ? "multiply_narrow_integers"
                                                    : "multiply_narrow_floats",
                                .width = NARROW_ROWS,
                                .busy_blocks = NARROW_BLOCKS,
                                .fewest_terms = FEWEST_SPLIT_TERMS};
    return (product_kernel){.name = in_integers ? "multiply_wide_integers" : "multiply_wide_floats",
                            .width = WIDE_ROWS,
                            .busy_blocks = WIDE_BLOCKS,
                            .fewest_terms = FEWEST_WIDE_SPLIT_TERMS};
}

tsr_status tsri_cuda_multiply(execution *e, const tile_product *p, const member_strides *members) {
    assert(p->m > 0 && p->n > 0 && members->count > 0);
    visit v = tsri_visit(e->handle, p->routine, TILE_KERNELS);
    if (tsri_queue_weights(&v, p, members)) return tsri_leave(&v);
    product_arguments m = arguments_for(p, members);
    product_kernel kernel = kernel_for(&m);
    m.regions_across = divide_up(m.right.rows, REGION_COLUMNS);
    m.regions = divide_up(m.left.rows, kernel.width) * m.regions_across;

    /* A split is a whole number of slices, whichever the kernel. */
    int64_t wanted = splits_for(v.gpu, kernel, m.regions * members->count, p->k);
    m.split_terms = divide_up(p->k, wanted * MOST_SLICE_TERMS) * MOST_SLICE_TERMS;
    m.splits = p->k > 0 ? divide_up(p->k, m.split_terms) : 0;

    product_results results = m.results;
    void *sums = tsri_workspace(&v, tsri_bytes_of_splits(&results, members->count, m.splits));
    m.results = tsri_results_of_splits(&results, m.splits, sums);
    if (p->k > 0) LAUNCH(&v, kernel.name, members->count * m.splits * m.regions, &m);
    tsri_add_splits(&v, &results, members->count, m.splits, sums);
    return tsri_leave(&v);
}
