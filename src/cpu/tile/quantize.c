/* Block scales. A rectangle at a time is moved into f32, scaled there, and moved out. */
#include "cpu/tile/move.h"
#include "runtime/float_modes.h"

enum { VALUES = 4096 };

typedef struct {
    const block_scaling *s;
    tile_move whole; /* from the input to the output */
    bool quantizes;
} scaling_plan;

/* `m` is a part of the whole, and `scales` starts at its first block. The buffer runs across. */
NOT_INLINE void scale_rectangle(const scaling_plan *plan, const tile_move *m, tile_view scales,
                                bool downwards, move_manner manner) {
    _Alignas(64) float values[VALUES], factors[VALUES / MX_BLOCK];
    int down = downwards ? MX_BLOCK : 1, across = downwards ? 1 : MX_BLOCK;
    block_shape most =
        shape_within(VALUES, min(round_up(m->rows, down), max(down, 8)), m->columns, MX_BLOCK);
    for (int64_t i = 0; i < m->rows; i += most.height)
        for (int64_t j = 0; j < m->columns; j += most.width) {
            tile_move in = part_of_move(m, piece_at(i, most.height, m->rows),
                                        piece_at(j, most.width, m->columns));
            tile_move out = in;
            scaled_blocks b = {values, factors, round_up(in.rows, down),
                               round_up(in.columns, MX_BLOCK), downwards};
            in.to = out.from = buffer_view(values, TSR_F32, b.width);
            in.saturates = false;
            tile_move of_scales = {b.height / down, divide_up(in.columns, across),
                                   buffer_view(factors, TSR_F32, b.width / across),
                                   .from = view_from(scales, i / down, j / across)};
            if (plan->quantizes) SWAP(of_scales.to, of_scales.from);
            if (in.rows * in.columns < b.height * b.width)
                memset(values, 0, b.height * b.width * sizeof *values);
            tsri_move_in_stages(&in, (move_manner){.rounds_again = true});
            if (plan->quantizes)
                active_tile_kernels()->unscale_blocks(&b, m->to.type, plan->s->avoids_clipping);
            tsri_move_in_stages(&of_scales, (move_manner){0});
            if (!plan->quantizes) active_tile_kernels()->scale_blocks(&b, m->saturates);
            tsri_move_in_stages(&out, manner);
        }
}

/* The buffer runs as the values do, which are the dearer to transpose. */
static void scale_part(const void *context, range rows, range columns, move_manner manner) {
    const scaling_plan *plan = context;
    tile_move m = part_of_move(&plan->whole, rows, columns);
    tile_view scales = view_from(plan->s->scales, rows.begin, columns.begin / MX_BLOCK);
    bool downwards = !runs_across(&plan->s->values, m.rows, m.columns);
    if (downwards) m = move_transposed(&m);
    float_modes callers = enter_standard_modes();
    scale_rectangle(plan, &m, downwards ? view_transposed(scales) : scales, downwards, manner);
    restore_modes(callers);
}

tsr_status tsri_cpu_quantize(execution *e, const block_scaling *s) {
    scaling_plan plan = {s, {s->rows, s->columns, s->elements, s->values, true, s->routine}, true};
    tsri_run_in_parts(e, &plan.whole, scale_part, &plan);
    return TSR_SUCCESS;
}

tsr_status tsri_cpu_dequantize(execution *e, const block_scaling *s) {
    tile_move whole = {s->rows, s->columns, s->values, s->elements, s->saturates, s->routine};
    tsri_run_in_parts(e, &whole, scale_part, &(scaling_plan){s, whole, false});
    return TSR_SUCCESS;
}
