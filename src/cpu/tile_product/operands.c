/* Reading the operands of a product of tiles. A and the scales are decoded into buffers of f32. The
 * panel kernel reads B where it lies if it can, and otherwise from a copy of one panel at a time.
 */
#include "cpu/tile_product/product.h"

/* Moves a rectangle into a row-major buffer of this type. */
static void copy_to_rows(const tile_view *from, range rows, range columns, void *to, tsr_type type,
                         int64_t ld) {
    tsri_move_block(&(tile_move){.rows = length_of(rows),
                                 .columns = length_of(columns),
                                 .to = buffer_view(to, type, ld),
                                 .from = view_from(*from, rows.begin, columns.begin)});
}

void tsri_decode_a(const tile_product *p, range rows, range terms, float *to, int64_t ld) {
    assert(terms.begin % DEPTH == 0 && ld % MX_BLOCK == 0);
    copy_to_rows(&p->a, rows, terms, to, TSR_F32, ld);
    if (!p->a_scales.data) return;
    tile_view scales = view_from(p->a_scales, rows.begin, terms.begin / MX_BLOCK);
    active_tile_product_kernels()->scale_rows(&scales, length_of(rows), length_of(terms), to, ld);
}

void tsri_decode_b_scales(const tile_product *p, range terms, range columns, float *to,
                          int64_t ld) {
    int64_t width = length_of(columns);
    int64_t padding = round_up(width, B_PANEL) - width;
    assert(terms.begin % DEPTH == 0 && ld >= width + padding);
    range mx_blocks = {terms.begin / MX_BLOCK, divide_up(terms.end, MX_BLOCK)};
    tile_view scales = view_transposed(p->b_scales);
    copy_to_rows(&scales, mx_blocks, columns, to, TSR_F32, ld);
    if (padding == 0) return;
    for (int64_t row = 0; row < length_of(mx_blocks); row++)
        memset(to + row * ld + width, 0, padding * sizeof *to);
}

INLINE int64_t bytes_of_codes(tsr_type type, int64_t elements) {
    return elements * bits_of(type) / 8;
}

/* Runs `part`, which has its codes, and starts t terms and j columns into the whole pass. */
static void run_part_of_pass(const panel_pass *whole, panel_pass *part, int64_t t, int64_t j) {
    if (whole->scales) part->scales = whole->scales + t / MX_BLOCK * whole->scales_ld + j;
    if (whole->rows > 0) {
        part->a = whole->a + t;
        part->out = whole->out + j;
    } else {
        part->out = whole->out + j * whole->ld + t * active_matmul_kernels()->strip_rows;
    }
    part->resumes = t > 0;
    active_tile_product_kernels()->pass_over_panels(part);
}

/* ---- Where B lies ---- */

enum {
    /* This many rows of a row-major B are read side by side. */
    STREAMED_ROWS = 16,
    /* Rows of up to a quarter of a page come four times as many at once, and span no more pages. */
    SHORT_ROWS_IN_PAGE = 4,
};

/* ND or NZ, with rows that start on a byte. */
static bool can_be_read_in_place(const tile_view *b, const panel_pass *pass) {
    return has_panel_kernel(pass, b->type) && !has_groups(&b->down) && b->across.step == 1 &&
           b->down.step * bits_of(b->type) % 8 == 0;
}

/* How many terms the kernel takes down one register block before it goes on to the next. */
INLINE int64_t terms_at_once(const tile_view *b, bool packs) {
    if (!has_groups(&b->across)) {
        bool has_short_rows =
            bytes_of_codes(b->type, b->down.step) <= PAGE_BYTES / SHORT_ROWS_IN_PAGE;
        return has_short_rows ? SHORT_ROWS_IN_PAGE * STREAMED_ROWS : STREAMED_ROWS;
    }
    if (packs) return DEPTH;
    /* The strips of NZ take turns, each with a cache line's worth of every column. */
    return max(8 * CACHE_LINE_BYTES / bits_of(b->type), MX_BLOCK);
}

/* The columns are whole panels. */
static void pass_in_place(const tile_view *b, range terms, range columns, const panel_pass *whole) {
    bool in_strips = has_groups(&b->across);
    bool packs = whole->rows == 0;
    int64_t at_once = terms_at_once(b, packs);
    panel_pass part = *whole;
    part.columns = length_of(columns);
    part.type = b->type;
    part.term_step = bytes_of_codes(b->type, b->down.step);
    part.strip_step = in_strips ? bytes_of_codes(b->type, b->across.group_step) : STRIP_BYTES;
    /* The next terms are prefetched; or the next panel, if this takes all the terms of its strips.
     */
    int64_t strips_in_panel = bytes_of_codes(b->type, B_PANEL) / STRIP_BYTES;
    part.ahead = in_strips && packs ? strips_in_panel * part.strip_step : at_once * part.term_step;
    for (int64_t t = terms.begin; t < terms.end; t += at_once) {
        part.terms = min(terms.end - t, at_once);
        part.codes = b->data + bytes_of_codes(b->type, index_of(b, t, columns.begin));
        run_part_of_pass(whole, &part, t - terms.begin, 0);
    }
}

/* ---- From a copy ---- */

/* The copy of a panel has this much of each column's terms. */
enum {
    STAGED_COLUMN_BYTES = 2 * CACHE_LINE_BYTES,
    STAGED_PANEL_BYTES = B_PANEL * STAGED_COLUMN_BYTES
};

/* A whole panel of DN or ZN, in whole strips of terms, that keeps its type. */
INLINE bool can_be_turned(const tile_view *b, const panel_pass *part) {
    int bits = bits_of(b->type);
    bool by_columns =
        b->down.step == 1 && !has_groups(&b->across) && b->across.step * bits % 8 == 0;
    return by_columns && part->type == b->type && part->columns == B_PANEL &&
           part->terms * bits % STRIP_BITS == 0;
}

INLINE void turn_panel(const tile_view *b, int64_t t, int64_t j, int64_t terms, char *copy) {
    /* What is wanted next is the next panel of ZN, or these columns' next terms in DN. */
    bool in_strips = has_groups(&b->down);
    panel_columns panel = {.bits = bits_of(b->type),
                           .bytes = (int)bytes_of_codes(b->type, terms),
                           .codes = b->data + bytes_of_codes(b->type, index_of(b, t, j)),
                           .column_step = bytes_of_codes(b->type, b->across.step),
                           .strip_step = in_strips ? bytes_of_codes(b->type, b->down.group_step)
                                                   : STRIP_BYTES,
                           .ahead = in_strips ? B_PANEL * STRIP_BYTES : STAGED_COLUMN_BYTES};
    active_tile_product_kernels()->turn_panel(&panel, copy);
}

/* Copies the codes that `part` needs, from element (t, j) on. Spare columns become zeros. */
static void stage_panel(const tile_view *b, int64_t t, int64_t j, const panel_pass *part,
                        char *copy) {
    if (can_be_turned(b, part)) {
        turn_panel(b, t, j, part->terms, copy);
        return;
    }
    if (part->columns < B_PANEL) memset(copy, 0, part->terms * part->term_step);
    copy_to_rows(b, (range){t, t + part->terms}, (range){j, j + part->columns}, copy, part->type,
                 B_PANEL);
}

/* The copy keeps B's type if the kernel knows it. The whole pass starts at `first_column`. */
NOT_INLINE void pass_staged(const tile_view *b, range terms, range columns, int64_t first_column,
                            const panel_pass *whole) {
    _Alignas(CACHE_LINE_BYTES) char copy[STAGED_PANEL_BYTES];
    panel_pass part = *whole;
    part.type = has_panel_kernel(whole, b->type) ? b->type : TSR_F32;
    part.codes = copy;
    part.term_step = bytes_of_codes(part.type, B_PANEL);
    part.strip_step = STRIP_BYTES;
    int64_t at_once = STAGED_PANEL_BYTES / part.term_step;
    for (int64_t t = terms.begin; t < terms.end; t += at_once) {
        part.terms = min(terms.end - t, at_once);
        for (int64_t j = columns.begin; j < columns.end; j += B_PANEL) {
            part.columns = min(columns.end - j, B_PANEL);
            stage_panel(b, t, j, &part, copy);
            run_part_of_pass(whole, &part, t - terms.begin, j - first_column);
        }
    }
}

/* The kernel reads whole panels, so a last one that is cut short is always copied. */
void tsri_pass_over_b(const tile_product *p, range terms, range columns, const panel_pass *pass) {
    assert(terms.begin % DEPTH == 0 && length_of(terms) <= DEPTH && columns.begin % B_PANEL == 0);
    int64_t in_place = can_be_read_in_place(&p->b, pass) ? length_of(columns) & -B_PANEL : 0;
    int64_t edge = columns.begin + in_place;
    if (edge > columns.begin) pass_in_place(&p->b, terms, (range){columns.begin, edge}, pass);
    if (edge < columns.end)
        pass_staged(&p->b, terms, (range){edge, columns.end}, columns.begin, pass);
}
