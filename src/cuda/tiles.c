/* Tiles on the GPU: the choice of kernel, and how the work is cut. */
#include "cuda/splits.h"
#include "cuda/tile_arguments.h"
#include "cuda/visit.h"
#include "tile/operations.h"

#include <string.h>

static int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

static operand operand_of(tile_view view, int64_t rows, int64_t columns) {
    if (view.across.step == 1)
        return (operand){.view = view, .lines = rows, .length = columns, .transposed = false};
    assert(view.down.step == 1 || columns == 0); /* a factor without terms has an empty view */
    return (operand){
        .view = view_transposed(view), .lines = columns, .length = rows, .transposed = true};
}

static bool has_pairs_in_bytes(const operand *o) { return bits_of(o->view.type) == 4; }

/* Then every other line starts in the middle of a byte. */
static bool has_odd_pitch(const operand *o) {
    return has_pairs_in_bytes(o) && o->view.down.step % 2 != 0;
}

/* For a kernel that has a thread for each of find_half's shares: an element, or a byte of two. */
static int64_t items_by_element(const operand *o) {
    int64_t shares_across = has_pairs_in_bytes(o) ? o->length / 2 + 1 : o->length;
    return divide_up(o->lines * shares_across, THREADS);
}

/* In elements. A unit is one access. */
static int unit_length(const operand *o) { return ACCESS_BITS / bits_of(o->view.type); }

/* Whether each line starts on an aligned unit. None of ZZ2 does, as its step down is 2. */
static bool is_aligned(const operand *o) {
    return (uintptr_t)o->view.data % ACCESS_BYTES == 0 && o->view.down.step % unit_length(o) == 0 &&
           o->view.across.first % unit_length(o) == 0;
}

/* ---- Moves ---- */

/* A region of runs has this many lines if the operand does. The lines of a strip follow each other
 * in memory, so the block then takes long stretches of it. */
enum { USUAL_LINES = 32 };

/* Where the first run must start, at or before element 0 of a line, for all to be aligned. */
static int first_run_of(const operand *o, int run_length) {
    return -(int)(o->view.across.first % run_length);
}

/* A region is no wider than the lines are long. It is wider than usual only if half of its lines
 * would otherwise be beyond the operand's. */
static bool should_widen(int runs_across, int64_t runs, int64_t lines) {
    int region_lines = THREADS / runs_across;
    return runs_across < runs && (region_lines > USUAL_LINES || region_lines / 2 >= lines);
}

/* Cuts a move into regions that have a run for each thread, and returns their number. */
static int64_t cut_by_runs(move_arguments *m, int run_length) {
    m->left = first_run_of(&m->to, run_length);
    int64_t runs = divide_up(m->to.length - m->left, run_length);
    int runs_across = 1;
    while (should_widen(runs_across, runs, m->to.lines)) runs_across *= 2;
    assert(runs_across <= THREADS);
    m->runs_across_log2 = __builtin_ctz(runs_across);
    m->regions_across = divide_up(runs, runs_across);
    return divide_up(m->to.lines, THREADS / runs_across) * m->regions_across;
}

static void align_regions_to(const operand *o, move_arguments *m) {
    if (o->transposed)
        m->top = first_run_of(o, RUN);
    else
        m->left = first_run_of(o, RUN);
}

/* Cuts a move into regions for shared memory, and returns their number. If the lines of both
 * operands run the same way, it is the destination's runs that are aligned. */
static int64_t cut_for_staging(move_arguments *m, int64_t rows, int64_t columns) {
    align_regions_to(&m->from, m);
    align_regions_to(&m->to, m);
    m->regions_across = divide_up(columns - m->left, STAGED_SIDE);
    return divide_up(rows - m->top, STAGED_SIDE) * m->regions_across;
}

static bool goes_by_units(const move_arguments *m) {
    return keeps_codes(m->kind) && is_aligned(&m->to) && is_aligned(&m->from) &&
           m->to.length % unit_length(&m->to) == 0;
}

/* Makes an operand's elements its units. */
static void count_in_units(operand *o) {
    assert(is_aligned(o) && o->length % unit_length(o) == 0);
    int log2 = __builtin_ctz(unit_length(o));
    o->length >>= log2;
    o->view.down.step >>= log2;
    o->view.across.first >>= log2;
    o->view.across.group_step >>= log2;
    o->view.across.group_log2 -= log2;
}

static uint32_t repeated_in_word(uint32_t code, tsr_type type) {
    for (int bits = bits_of(type); bits < 32; bits *= 2) code |= code << bits;
    return code;
}

/* `m` comes with the kind of move and its options. */
static tsr_status launch_move(tsr_handle h, const char *routine, int64_t rows, int64_t columns,
                              tile_view to, tile_view from, move_arguments m) {
    assert(rows > 0 && columns > 0);
    m.to = operand_of(to, rows, columns);
    m.from = operand_of(from, rows, columns);
    visit v = tsri_visit(h, routine, TILE_MODULE);
    if (has_odd_pitch(&m.to)) {
        LAUNCH(&v, "move_bytes", items_by_element(&m.to), &m);
    } else if (has_scales(m.kind) || m.to.transposed != m.from.transposed) {
        int64_t regions = cut_for_staging(&m, rows, columns);
        LAUNCH(&v, "move_staged", regions, &m);
    } else if (goes_by_units(&m)) {
        m.code = repeated_in_word(m.code, to.type);
        count_in_units(&m.to);
        count_in_units(&m.from);
        int64_t regions = cut_by_runs(&m, 1);
        LAUNCH(&v, "move_units", divide_up(regions, UNITS_IN_FLIGHT), &m);
    } else {
        int64_t regions = cut_by_runs(&m, RUN);
        LAUNCH(&v, "move_runs", regions, &m);
    }
    return tsri_leave(&v);
}

static tsr_status move(execution *e, const tile_move *p) {
    move_arguments m = {.kind = p->to.type == p->from.type ? COPY : CONVERT,
                        .saturates = p->saturates};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->to, p->from, m);
}

/* The destination stands in for the source, which is not read. */
static tsr_status fill(execution *e, const tile_fill *p) {
    move_arguments m = {.kind = FILL, .code = p->code};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->to, p->to, m);
}

static tsr_status quantize(execution *e, const block_scaling *p) {
    move_arguments m = {
        .kind = QUANTIZE, .scales = p->scales, .avoids_clipping = p->avoids_clipping};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->elements, p->values, m);
}

static tsr_status dequantize(execution *e, const block_scaling *p) {
    move_arguments m = {.kind = DEQUANTIZE, .scales = p->scales, .saturates = p->saturates};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->values, p->elements, m);
}

/* ---- Products ---- */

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

/* The kernels take alpha and beta from the pair alone, whatever their type. */
static scalar_pair scalars_for(const tile_product *p) {
    scalar_pair scalars = p->factors;
    if (scalars.type != TSR_I32) {
        const float values[] = {p->alpha, p->beta};
        memcpy(scalars.bits, values, sizeof scalars.bits);
    }
    return scalars;
}

/* Regions can have few rows but not few columns, so a C with few columns goes as its transpose. */
static product_arguments arguments_for(const tile_product *p, const member_strides *members) {
    tile_factor a = factor_of(p->a, p->a_scales, p->m, p->k, members->a);
    tile_factor b = factor_of(view_transposed(p->b), p->b_scales, p->n, p->k, members->b);
    operand c = operand_of(p->c, p->m, p->n);
    product_arguments m = {.left = a,
                           .right = b,
                           .c = c,
                           .c_stride = members->c,
                           .column_scales = p->column_scales,
                           .bias = p->bias,
                           .factors = scalars_for(p),
                           .held = held_type(p),
                           .rectifies = p->rectifies,
                           .saturates = p->saturates,
                           .bias_by_line = c.transposed};
    if (p->n < p->m && p->n < WIDE_ROWS) {
        m.left = b;
        m.right = a;
        m.c.transposed = !c.transposed;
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

/* Whether two threads of a product's kernel would have halves of the same byte of C. */
static bool would_share_bytes(const operand *c) {
    return has_odd_pitch(c) || (has_pairs_in_bytes(c) && c->view.across.first % 2 != 0);
}

static tsr_status multiply(execution *e, const tile_product *p, const member_strides *members) {
    assert(p->m > 0 && p->n > 0 && members->count > 0);
    visit v = tsri_visit(e->handle, p->routine, TILE_MODULE);
    product_arguments m = arguments_for(p, members);
    product_kernel kernel = kernel_for(&m);
    m.regions_across = divide_up(m.right.rows, REGION_COLUMNS);
    m.regions = divide_up(m.left.rows, kernel.width) * m.regions_across;

    /* A split is a whole number of slices, whichever the kernel. */
    int64_t wanted = splits_for(v.gpu, kernel, m.regions * members->count, p->k);
    m.split_terms = divide_up(p->k, wanted * MOST_SLICE_TERMS) * MOST_SLICE_TERMS;
    m.splits = p->k > 0 ? divide_up(p->k, m.split_terms) : 0;

    /* Where threads would share a byte, the sums go through the workspace like a split's. */
    bool needs_finish = m.splits != 1 || would_share_bytes(&m.c);
    if (needs_finish)
        m.workspace = tsri_workspace(&v, sizeof(float) * m.splits * p->m * p->n * members->count);
    if (p->k > 0) {
        m.member_items = m.splits * m.regions;
        LAUNCH(&v, kernel.name, members->count * m.member_items, &m);
    }
    if (needs_finish) {
        m.member_items = items_by_element(&m.c);
        LAUNCH(&v, "finish_product", members->count * m.member_items, &m);
    }
    return tsri_leave(&v);
}

/* ---- Level 1 on f16 and bf16 ---- */

static tsr_status run_vectors(execution *e, const narrow_vectors *p) {
    visit v = tsri_visit(e->handle, p->routine, TILE_MODULE);
    narrow_arguments m = {.vectors = *p, .stage = {.result = p->result}};
    int64_t pieces = p->in_order ? 1 : (p->n - 1) / NARROW_PIECE_LENGTH + 1; /* without overflow */
    if (p->kind == NARROW_DOT || p->kind == NARROW_NORM)
        tsri_reduce(&v, "reduce_narrow", pieces, &m, &m.stage, bits_of(p->result_type) / 8);
    else
        tsri_launch(&v, "update_narrow", pieces, &m);
    return tsri_leave(&v);
}

const tile_operations tsri_cuda_tiles = {
    .move = move,
    .fill = fill,
    .quantize = quantize,
    .dequantize = dequantize,
    .multiply = multiply,
    .run_vectors = run_vectors,
};
