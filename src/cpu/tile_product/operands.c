/* Reading the tile product's operands. */
#include "cpu/tile_product/product.h"

enum {
    STAGE_BYTES = 128 * PANEL, /* two cache lines' worth of each column's terms */
    TURN_BITS = 512,           /* of each column of NZ, before the next strip has its turn */
    STREAMS = 16,              /* rows of a row-major B that are read side by side */
    SHORT_ROW = 1024,          /* bytes. Four times as many such rows span no more pages. */
};

static void copy_block(const tile_view *from, range rows, range columns, void *to, tsr_type type,
                       int64_t ld) {
    tsri_move_block(&(tile_move){length_of(rows), length_of(columns), buffer_view(to, type, ld),
                                 .from = view_from(*from, rows.begin, columns.begin)});
}

void tsri_decode_a(const tile_product *p, range rows, range terms, float *to, int64_t ld) {
    copy_block(&p->a, rows, terms, to, TSR_F32, ld);
    if (!p->a_scales.data) return;
    tile_view scales = view_from(p->a_scales, rows.begin, terms.begin / MX_BLOCK);
    active_tile_product_kernels()->scale_rows(&scales, length_of(rows), length_of(terms), to, ld);
}

void tsri_decode_b_scales(const tile_product *p, range terms, range columns, float *to,
                          int64_t ld) {
    range blocks = {terms.begin / MX_BLOCK, divide_up(terms.end, MX_BLOCK)};
    tile_view scales = view_transposed(p->b_scales);
    copy_block(&scales, blocks, columns, to, TSR_F32, ld);
    int64_t spare = -length_of(columns) & (PANEL - 1);
    for (int64_t b = 0; spare && b < length_of(blocks); b++)
        memset(to + b * ld + length_of(columns), 0, spare * sizeof *to);
}

/* Runs `part`, which starts this many terms and columns into the sweep. */
static void sweep_part(const panel_product *sweep, panel_product *part, int64_t t, int64_t j) {
    if (sweep->scales) part->scales = sweep->scales + t / MX_BLOCK * sweep->scales_ld + j;
    if (sweep->rows > 0) part->a = sweep->a + t;
    part->out =
        sweep->out + (sweep->rows ? j : j * sweep->ld + t * active_matmul_kernels()->tile_rows);
    part->resumes = t > 0;
    active_tile_product_kernels()->sweep_panels(part);
}

/* ND or NZ, with rows that start on a byte. */
static bool is_read_in_place(const tile_view *b, const panel_product *sweep) {
    return has_panel_kernel(sweep, b->type) && is_ungrouped(&b->down) && b->across.step == 1 &&
           b->down.step * bits_of(b->type) % 8 == 0;
}

static void sweep_in_place(const tile_view *b, range terms, range columns,
                           const panel_product *sweep) {
    int bits = bits_of(b->type);
    bool in_strips = !is_ungrouped(&b->across);
    int64_t run = sweep->rows == 0 ? DEPTH : max(TURN_BITS / bits, MX_BLOCK);
    if (!in_strips) run = b->down.step * bits / 8 > SHORT_ROW ? STREAMS : 4 * STREAMS;
    panel_product part = *sweep;
    part.columns = length_of(columns);
    part.type = b->type;
    part.term_step = b->down.step * bits / 8;
    part.strip_step = in_strips ? b->across.group_step * bits / 8 : STRIP_BYTES;
    part.ahead = run * part.term_step;
    if (in_strips && sweep->rows == 0) part.ahead = PANEL * bits / STRIP_BITS * part.strip_step;
    for (int64_t t = terms.begin; t < terms.end; t += run) {
        part.terms = min(terms.end - t, run);
        part.codes = b->data + index_of(b, t, columns.begin) * bits / 8;
        sweep_part(sweep, &part, t - terms.begin, 0);
    }
}

/* Whole panels of DN and ZN have a kernel of their own. Spare columns become zeros. */
static void stage_panel(const tile_view *b, int64_t t, int64_t j, const panel_product *part,
                        char *stage) {
    int bits = bits_of(b->type);
    bool by_columns =
        b->down.step == 1 && is_ungrouped(&b->across) && b->across.step * bits % 8 == 0;
    if (by_columns && part->type == b->type && part->columns == PANEL &&
        part->terms * bits % STRIP_BITS == 0) {
        bool in_strips = !is_ungrouped(&b->down);
        active_tile_product_kernels()->turn_panel(
            &(panel_columns){.bits = bits,
                             .bytes = (int)part->terms * bits / 8,
                             .codes = b->data + index_of(b, t, j) * bits / 8,
                             .column_step = b->across.step * bits / 8,
                             .strip_step = in_strips ? b->down.group_step * bits / 8 : STRIP_BYTES,
                             .ahead = in_strips ? PANEL * STRIP_BYTES : STAGE_BYTES / PANEL},
            stage);
        return;
    }
    if (part->columns < PANEL) memset(stage, 0, part->terms * part->term_step);
    copy_block(b, (range){t, t + part->terms}, (range){j, j + part->columns}, stage, part->type,
               PANEL);
}

/* Other panels are copied to rows, narrow if the kernel knows the type, and swept from `first`. */
NOT_INLINE void sweep_staged(const tile_product *p, range terms, range columns, int64_t first,
                             const panel_product *sweep) {
    _Alignas(64) char stage[STAGE_BYTES];
    panel_product part = *sweep;
    part.type = has_panel_kernel(sweep, p->b.type) ? p->b.type : TSR_F32;
    part.codes = stage;
    part.term_step = PANEL * bits_of(part.type) / 8;
    part.strip_step = STRIP_BYTES;
    int64_t run = STAGE_BYTES / part.term_step;
    for (int64_t t = terms.begin; t < terms.end; t += run) {
        part.terms = min(terms.end - t, run);
        for (int64_t j = columns.begin; j < columns.end; j += PANEL) {
            part.columns = min(columns.end - j, PANEL);
            stage_panel(&p->b, t, j, &part, stage);
            sweep_part(sweep, &part, t - terms.begin, j - first);
        }
    }
}

void tsri_sweep_b(const tile_product *p, range terms, range columns, const panel_product *sweep) {
    int64_t edge =
        columns.begin + (is_read_in_place(&p->b, sweep) ? length_of(columns) & -PANEL : 0);
    if (edge > columns.begin) sweep_in_place(&p->b, terms, (range){columns.begin, edge}, sweep);
    if (edge < columns.end)
        sweep_staged(p, terms, (range){edge, columns.end}, columns.begin, sweep);
}
