/* Tiles on the GPU: the choice of kernel, and how the work is cut. */
#include "cuda/gpu.h"
#include "cuda/tile_arguments.h"
#include "tile/operations.h"

#include <string.h>

static int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

static operand operand_of(tile_view view, int64_t rows, int64_t columns) {
    if (view.across.step == 1) return (operand){view, rows, columns, false};
    return (operand){view_transposed(view), columns, rows, true};
}

static bool has_odd_pitch(const operand *o) {
    return bits_of(o->view.type) == 4 && o->view.down.step % 2;
}

/* For a kernel that has a thread for each element, or for each byte if those hold two. */
static int64_t items_by_element(const operand *o) {
    return divide_up(o->lines * (bits_of(o->view.type) == 4 ? o->length / 2 + 1 : o->length),
                     THREADS);
}

/* A unit is the widest load. */
static int unit_length(const operand *o) { return 128 / bits_of(o->view.type); }

/* Whether each line falls into aligned units. None of ZZ2 does, as its step down is 2. */
static bool is_aligned(const operand *o) {
    return (uintptr_t)o->view.data % 16 == 0 &&
           (o->view.down.step | o->view.across.first) % unit_length(o) == 0;
}

/* ---- Moves ---- */

static void count_in_units(operand *o) {
    int log2 = __builtin_ctz(unit_length(o));
    o->length >>= log2;
    o->view.down.step >>= log2;
    o->view.across.first >>= log2;
    o->view.across.group_step >>= log2;
    o->view.across.group_log2 -= log2;
}

/* A patch has 32 lines if there are as many, so that it takes long stretches of a strip. */
static int64_t cut_runs(move_arguments *m, int length) {
    m->left = -(int)(m->to.view.across.first % length);
    int64_t runs = divide_up(m->to.length - m->left, length);
    int across = 1;
    while (across < runs && (across < THREADS / 32 || THREADS / across / 2 >= m->to.lines))
        across *= 2;
    m->runs_across_log2 = __builtin_ctz(across);
    m->patches_across = divide_up(runs, across);
    return divide_up(m->to.lines, THREADS / across) * m->patches_across;
}

static int64_t cut_patches(move_arguments *m, int64_t rows, int64_t columns) {
    *(m->from.transposed ? &m->top : &m->left) = -(int)(m->from.view.across.first % RUN);
    *(m->to.transposed ? &m->top : &m->left) = -(int)(m->to.view.across.first % RUN);
    m->patches_across = divide_up(columns - m->left, PATCH_SIDE);
    return divide_up(rows - m->top, PATCH_SIDE) * m->patches_across;
}

static tsr_status launch_move(tsr_handle h, const char *routine, int64_t rows, int64_t columns,
                              tile_view to, tile_view from, move_arguments m) {
    m.to = operand_of(to, rows, columns);
    m.from = operand_of(from, rows, columns);
    visit v = tsri_visit(h, routine, TILE_MODULE);
    if (has_odd_pitch(&m.to)) {
        LAUNCH(&v, "move_bytes", items_by_element(&m.to), &m);
    } else if (m.job >= QUANTIZE || m.to.transposed != m.from.transposed) {
        LAUNCH(&v, "move_patches", cut_patches(&m, rows, columns), &m);
    } else if (m.job <= COPY && is_aligned(&m.to) && is_aligned(&m.from) &&
               m.to.length % unit_length(&m.to) == 0) {
        for (int bits = bits_of(to.type); bits < 32; bits *= 2) m.code |= m.code << bits;
        count_in_units(&m.to);
        count_in_units(&m.from);
        LAUNCH(&v, "move_units", divide_up(cut_runs(&m, 1), UNIT_PATCHES), &m);
    } else {
        LAUNCH(&v, "move_runs", cut_runs(&m, RUN), &m);
    }
    return tsri_leave(&v);
}

static tsr_status move(execution *e, const tile_move *m) {
    move_job job = m->to.type == m->from.type ? COPY : CONVERT;
    return launch_move(e->handle, m->routine, m->rows, m->columns, m->to, m->from,
                       (move_arguments){.job = job, .saturates = m->saturates});
}

static tsr_status fill(execution *e, const tile_fill *f) {
    return launch_move(e->handle, f->routine, f->rows, f->columns, f->to, f->to,
                       (move_arguments){.job = FILL, .code = f->code});
}

static tsr_status quantize(execution *e, const block_scaling *s) {
    move_arguments m = {
        .job = QUANTIZE, .scales = s->scales, .avoids_clipping = s->avoids_clipping};
    return launch_move(e->handle, s->routine, s->rows, s->columns, s->elements, s->values, m);
}

static tsr_status dequantize(execution *e, const block_scaling *s) {
    move_arguments m = {.job = DEQUANTIZE, .scales = s->scales, .saturates = s->saturates};
    return launch_move(e->handle, s->routine, s->rows, s->columns, s->values, s->elements, m);
}

/* ---- The product ---- */

static tile_factor factor_of(tile_view elements, tile_view scales, int64_t rows, int64_t terms,
                             int64_t stride) {
    operand o = operand_of(elements, rows, terms);
    bool aligned = is_aligned(&o) && stride % 16 == 0;
    return (tile_factor){o, scales, elements.across, rows, terms, stride, aligned};
}

/* The narrowest type that holds both factors exactly. f16 has too little range for e8m0, as
 * elements or as scales. bf16 holds a scaled number unless it is subnormal, as the kernel sees. */
static tsr_type held_type(const tile_product *p) {
    if (p->in_integers) return TSR_I8;
    if (bits_of(p->a.type) == 32 || bits_of(p->b.type) == 32) return TSR_F32;
    if (p->a.type != TSR_F16 && p->b.type != TSR_F16) return TSR_BF16;
    tsr_type other = p->a.type == TSR_F16 ? p->b.type : p->a.type;
    bool fits = other != TSR_BF16 && other != TSR_E8M0 && !p->a_scales.data && !p->b_scales.data;
    return fits ? TSR_F16 : TSR_F32;
}

/* Only a tile's rows can be few, so a product with few columns is done as its transpose. */
static product_arguments arguments_for(const tile_product *p, const member_strides *members) {
    tile_factor a = factor_of(p->a, p->a_scales, p->m, p->k, members->a);
    tile_factor b = factor_of(view_transposed(p->b), p->b_scales, p->n, p->k, members->b);
    operand c = operand_of(p->c, p->m, p->n);
    bool transposed = p->n < p->m && p->n < WIDE_ROWS;
    scalar_pair factors = p->factors;
    if (factors.type != TSR_I32)
        memcpy(factors.bits, (float[]){p->alpha, p->beta}, sizeof factors.bits);
    return (product_arguments){.left = transposed ? b : a,
                               .right = transposed ? a : b,
                               .c = {c.view, c.lines, c.length, c.transposed != transposed},
                               .column_scales = p->column_scales,
                               .bias = p->bias,
                               .c_stride = members->c,
                               .factors = factors,
                               .held = held_type(p),
                               .rectifies = p->rectifies,
                               .saturates = p->saturates,
                               .bias_by_line = c.transposed};
}

/* Widening into shared memory could not keep up with the memory, so the skinny kernels take the
 * fewest rows unless the right factor can go to the tensor cores as it is. */
static tile_shape shape_for(const product_arguments *m) {
    static const char *const skinny[] = {"multiply_skinny_4", "multiply_skinny_8",
                                         "multiply_skinny_16", "multiply_skinny_32"};
    tsr_type type = m->right.elements.view.type;
    bool is_ready = m->held != TSR_F32 && type == m->held && !m->right.scales.data;
    bool integers = m->held == TSR_I8;
    if (!is_ready && m->left.rows <= (m->held == TSR_F32 ? 2 : 1) * SKINNY_ROWS)
        return (tile_shape){skinny[__builtin_ctz(bits_of(type) / 4)], SKINNY_ROWS,
                            bits_of(type) == 32 ? 1 : 2, 2 * SIDE};
    if (m->left.rows <= 2 * NARROW_ROWS)
        return (tile_shape){integers ? "multiply_narrow_integers" : "multiply_narrow_floats",
                            NARROW_ROWS, 2, 2 * SIDE};
    return (tile_shape){integers ? "multiply_wide_integers" : "multiply_wide_floats", WIDE_ROWS, 1,
                        4 * SIDE};
}

/* Where two tiles would share a byte of C, their sums go through the workspace as splits do. */
static tsr_status multiply(execution *e, const tile_product *p, const member_strides *members) {
    int64_t count = members->count;
    product_arguments m = arguments_for(p, members);
    tile_shape shape = shape_for(&m);
    m.tiles_across = divide_up(m.right.rows, SIDE);
    m.tiles = divide_up(m.left.rows, shape.width) * m.tiles_across;
    /* A split is a whole number of every kernel's steps. */
    m.split_terms =
        divide_up(p->k, splits_for(gpu_of(e->handle), shape, m.tiles * count, p->k) * SIDE) * SIDE;
    m.splits = p->k ? divide_up(p->k, m.split_terms) : 0;
    bool shares_bytes =
        has_odd_pitch(&m.c) || (bits_of(p->c.type) == 4 && m.c.view.across.first % 2);
    bool finishes = m.splits != 1 || shares_bytes;
    visit v = tsri_visit(e->handle, p->routine, TILE_MODULE);
    if (finishes) m.workspace = tsri_workspace(&v, sizeof(float) * m.splits * p->m * p->n * count);
    m.member_items = m.splits * m.tiles;
    if (p->k) LAUNCH(&v, shape.kernel, count * m.member_items, &m);
    m.member_items = items_by_element(&m.c);
    if (finishes) LAUNCH(&v, "finish_product", count * m.member_items, &m);
    return tsri_leave(&v);
}

/* ---- Narrow vectors ---- */

static tsr_status run_vectors(execution *e, const narrow_vectors *given) {
    visit v = tsri_visit(e->handle, given->routine, TILE_MODULE);
    narrow_arguments m = {*given, {.result = given->result}};
    int64_t pieces = given->in_order ? 1 : (given->n - 1) / NARROW_ITEM + 1;
    if (given->kind >= NARROW_DOT)
        tsri_reduce(&v, "reduce_narrow", pieces, &m, &m.stage, bits_of(given->result_type) / 8);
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
