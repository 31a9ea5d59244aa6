/* A few rows of A, against a B that stays narrow until it is in registers. B is read once, in the
 * order in which it lies: down a panel or two at a time, or across all the columns.
 *
 *     for each span of terms:               decode those terms of A
 *         for each piece of columns:        decode B's scales
 *             for each block of terms:      the panel kernel sums the chains, which join the sums
 *
 * With no memory to be had, this path also does any other product, in small parts. */
#include "cpu/tile_product/product.h"

/* A span is long where B lies by panels, so that the kernel goes a long way down each of them. */
enum { SPAN_DOWN_PANELS = 16 * DEPTH, SPAN_ACROSS_COLUMNS = 2 * DEPTH };

/* How a part is cut, and where its buffers lie. */
typedef struct {
    int64_t span;  /* the terms of A that are decoded at a time */
    int64_t width; /* the columns of a piece: whole panels */
    /* The rows of these two are padded, so that they do not lie a power of two apart. */
    int64_t lda, chains_ld;
    /* Where the buffers start, in floats, and where they all end. A's comes first. */
    int64_t chains, scales, sums, end;
} skinny_layout;

static skinny_layout layout_for(const tile_product *p, c_rectangle part, int64_t span) {
    int64_t rows = length_of(part.rows);
    int64_t columns = length_of(part.columns);
    int64_t mx_blocks = divide_up(min(p->k, span), MX_BLOCK);
    skinny_layout layout = {.span = span, .width = round_up(columns, B_PANEL)};
    if (lies_by_panels(&p->b)) {
        bool is_turned = p->b.down.step == 1; /* DN, which is read a panel at a time */
        layout.width = min(layout.width, is_turned ? B_PANEL : 2 * B_PANEL);
    }
    layout.lda = (mx_blocks + 1) * MX_BLOCK;
    layout.chains_ld = layout.width + CACHE_LINE;
    layout.chains = rows * layout.lda;
    layout.scales = layout.chains + rows * layout.chains_ld;
    layout.sums = layout.scales + (p->b_scales.data ? mx_blocks * layout.width : 0);
    layout.end = layout.sums + tsri_accumulator_floats(p, rows, columns);
    return layout;
}

/* Raises A or the scales if B's type wants that. Returns whether it did. */
INLINE bool try_to_raise(const tile_product *p, int64_t rows, int64_t columns, float *x,
                         int64_t ld) {
    return p->b.type == TSR_E4M3 && active_tile_product_kernels()->raise_rows(rows, columns, x, ld);
}

/* `room` starts with this span of A, decoded. */
static void multiply_span(const accumulator *sums, const skinny_layout *layout, float *room,
                          c_rectangle piece, range span, bool a_is_raised) {
    const tile_product *p = &sums->product->p;
    float *scales = room + layout->scales;
    panel_pass pass = {.scales_ld = layout->width,
                       .rows = length_of(piece.rows),
                       .lda = layout->lda,
                       .out = room + layout->chains,
                       .ld = layout->chains_ld,
                       .is_raised = a_is_raised};
    if (p->b_scales.data) {
        tsri_decode_b_scales(p, span, piece.columns, scales, pass.scales_ld);
        pass.is_raised = try_to_raise(p, divide_up(length_of(span), MX_BLOCK),
                                      length_of(piece.columns), scales, pass.scales_ld);
    }
    for (int64_t t = 0; t < length_of(span); t += DEPTH) {
        range terms = piece_at(span.begin + t, DEPTH, span.end);
        pass.a = room + t;
        if (p->b_scales.data) pass.scales = scales + t / MX_BLOCK * pass.scales_ld;
        tsri_pass_over_b(p, terms, piece.columns, &pass);
        /* Level 3 sees a row-major buffer as its transpose. */
        destination to = tsri_open_sums(sums, piece, terms);
        active_matmul_kernels()->deliver(length_of(piece.columns), pass.rows, pass.out, pass.ld,
                                         EVERY_DIAGONAL, &to);
        tsri_close_sums(sums, piece, terms);
    }
}

static void multiply_in(float *room, const skinny_layout *layout, const oriented_product *product,
                        c_rectangle part) {
    const tile_product *p = &product->p;
    accumulator sums = tsri_accumulator_in(room + layout->sums, product, part);
    if (p->k == 0) tsri_close_sums(&sums, part, (range){0, 0}); /* There is only the ending. */
    for (int64_t t = 0; t < p->k; t += layout->span) {
        range span = piece_at(t, layout->span, p->k);
        tsri_decode_a(p, part.rows, span, room, layout->lda);
        bool a_is_raised = !p->b_scales.data && try_to_raise(p, length_of(part.rows),
                                                             length_of(span), room, layout->lda);
        for (int64_t j = part.columns.begin; j < part.columns.end; j += layout->width) {
            c_rectangle piece = {part.rows, piece_at(j, layout->width, part.columns.end)};
            multiply_span(&sums, layout, room, piece, span, a_is_raised);
        }
    }
}

bool tsri_multiply_skinny(execution *e, const oriented_product *product, c_rectangle part) {
    int64_t span = lies_by_panels(&product->p.b) ? SPAN_DOWN_PANELS : SPAN_ACROSS_COLUMNS;
    skinny_layout layout = layout_for(&product->p, part, span);
    float *room = take_scratch(e, layout.end * sizeof *room);
    if (!room) return false;
    multiply_in(room, &layout, product, part);
    release_scratch(e, room);
    return true;
}

/* On the stack, a part is a few rows of one panel, and a span is one block of terms. Each row needs
 * room for A, for the chains, and for both buffers of the accumulator. */
enum {
    STACK_ROWS = 4,
    STACK_FLOATS_PER_ROW = (DEPTH + MX_BLOCK) + 3 * (B_PANEL + CACHE_LINE),
    STACK_FLOATS = STACK_ROWS * STACK_FLOATS_PER_ROW + DEPTH / MX_BLOCK * B_PANEL,
};

void tsri_multiply_on_stack(const oriented_product *product, c_rectangle part) {
    _Alignas(CACHE_LINE_BYTES) float room[STACK_FLOATS];
    for (int64_t j = part.columns.begin; j < part.columns.end; j += B_PANEL) {
        for (int64_t i = part.rows.begin; i < part.rows.end; i += STACK_ROWS) {
            c_rectangle small = {.rows = piece_at(i, STACK_ROWS, part.rows.end),
                                 .columns = piece_at(j, B_PANEL, part.columns.end)};
            skinny_layout layout = layout_for(&product->p, small, DEPTH);
            assert(layout.end <= STACK_FLOATS);
            multiply_in(room, &layout, product, small);
        }
    }
}
