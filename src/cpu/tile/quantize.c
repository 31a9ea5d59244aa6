/* Block scales. A block at a time is moved into a buffer of f32, scaled there, and moved out:
 *
 *     quantize:      values   ->  buffer  -> divided by the scales that it finds ->  elements
 *     dequantize:    elements ->  buffer  -> multiplied by the scales            ->  values
 *
 * So every layout and type is served by the moves, and the kernels see nothing but f32. */
#include "cpu/tile/move.h"
#include "runtime/float_modes.h"

enum {
    /* The buffer leaves half of the L1 cache to the moves. */
    BUFFER_VALUES = SMALLEST_L1_BYTES / 2 / sizeof(float),
    /* A block has this many rows if it can, or a whole MX block of them if those run down. */
    BUFFER_ROWS = 8,
};

typedef struct {
    const block_scaling *scaling;
    tile_move whole; /* from the input to the output */
    bool quantizes;
} scaling_job;

/* Scales the values of `m`, which fit the buffers. `scales` starts at their first MX block. */
INLINE void scale_block(const scaling_job *work, const tile_move *m, tile_view scales,
                        const scaled_values *buffer, move_manner manner) {
    tile_view buffered = buffer_view(buffer->values, TSR_F32, buffer->width);
    tile_move in = {.rows = m->rows, .columns = m->columns, .to = buffered, .from = m->from};
    tile_move out = *m;
    out.from = buffered;

    int rows_per_scale = buffer->downwards ? MX_BLOCK : 1;
    int columns_per_scale = buffer->downwards ? 1 : MX_BLOCK;
    tile_view buffered_scales =
        buffer_view(buffer->scales, TSR_F32, buffer->width / columns_per_scale);
    tile_move of_scales = {.rows = buffer->height / rows_per_scale,
                           .columns = divide_up(m->columns, columns_per_scale),
                           .to = work->quantizes ? scales : buffered_scales,
                           .from = work->quantizes ? buffered_scales : scales};

    /* Zeros complete a last MX block without changing its scale. */
    int64_t padded = buffer->height * buffer->width;
    if (m->rows * m->columns < padded) memset(buffer->values, 0, padded * sizeof(float));
    tsri_move_in_stages(&in, (move_manner){.rounds_again = true});
    if (work->quantizes) {
        active_tile_kernels()->divide_by_scales(buffer, m->to.type, work->scaling->avoids_clipping);
        tsri_move_in_stages(&of_scales, (move_manner){0});
    } else {
        tsri_move_in_stages(&of_scales, (move_manner){0});
        active_tile_kernels()->multiply_by_scales(buffer, m->saturates);
    }
    tsri_move_in_stages(&out, manner);
}

/* `m` is a part of the whole, and `scales` starts at its first MX block. It is not inlined, so that
 * no arithmetic can move past the change of modes. */
NOT_INLINE void scale_in_blocks(const scaling_job *work, const tile_move *m, tile_view scales,
                                bool downwards, move_manner manner) {
    _Alignas(CACHE_LINE_BYTES) float values[BUFFER_VALUES];
    _Alignas(CACHE_LINE_BYTES) float their_scales[BUFFER_VALUES / MX_BLOCK];
    int rows_per_scale = downwards ? MX_BLOCK : 1;
    int columns_per_scale = downwards ? 1 : MX_BLOCK;
    int64_t wanted_height =
        min(round_up(m->rows, rows_per_scale), max(rows_per_scale, BUFFER_ROWS));
    buffer_shape shape = shape_within(BUFFER_VALUES, wanted_height, m->columns, MX_BLOCK);
    for (int64_t i = 0; i < m->rows; i += shape.height) {
        for (int64_t j = 0; j < m->columns; j += shape.width) {
            tile_move block = part_of_move(m, piece_at(i, shape.height, m->rows),
                                           piece_at(j, shape.width, m->columns));
            scaled_values buffer = {.values = values,
                                    .scales = their_scales,
                                    .height = round_up(block.rows, rows_per_scale),
                                    .width = round_up(block.columns, MX_BLOCK),
                                    .downwards = downwards};
            scale_block(work, &block, view_from(scales, i / rows_per_scale, j / columns_per_scale),
                        &buffer, manner);
        }
    }
}

/* The buffer runs as the values do, since they are wider than the elements and dearer to transpose.
 * If they run down, everything is transposed, and the MX blocks then lie down the buffer. */
static void scale_part(const void *context, range rows, range columns, move_manner manner) {
    const scaling_job *work = context;
    assert(columns.begin % MX_BLOCK == 0);
    tile_move m = part_of_move(&work->whole, rows, columns);
    tile_view scales = view_from(work->scaling->scales, rows.begin, columns.begin / MX_BLOCK);
    bool downwards = !runs_across(&work->scaling->values, m.rows, m.columns);
    if (downwards) {
        m = move_transposed(&m);
        scales = view_transposed(scales);
    }
    float_modes callers = enter_standard_modes();
    scale_in_blocks(work, &m, scales, downwards, manner);
    restore_modes(callers);
}

static tsr_status scale_in_parts(execution *e, const block_scaling *s, bool quantizes) {
    scaling_job work = {.scaling = s,
                        .whole = {.rows = s->rows,
                                  .columns = s->columns,
                                  .to = quantizes ? s->elements : s->values,
                                  .from = quantizes ? s->values : s->elements,
                                  .saturates = quantizes || s->saturates,
                                  .routine = s->routine},
                        .quantizes = quantizes};
    tsri_run_in_parts(e, &work.whole, scale_part, &work);
    return TSR_SUCCESS;
}

tsr_status tsri_cpu_quantize(execution *e, const block_scaling *scaling) {
    return scale_in_parts(e, scaling, true);
}

tsr_status tsri_cpu_dequantize(execution *e, const block_scaling *scaling) {
    return scale_in_parts(e, scaling, false);
}
