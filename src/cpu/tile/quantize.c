/* Block scales. A rectangle at a time is moved into f32, scaled there, and moved out. */
#include "cpu/tile/move.h"
#include "runtime/float_modes.h"

enum { VALUES = 4096 };

typedef struct {
    const block_scaling *s;
    bool quantizes;
} scaling_plan;

/* `m` goes from the input to the output, and `scales` starts at its first block. The buffer runs
 * across. */
static __attribute__((noinline)) void scale_rectangle(const scaling_plan *plan, const tile_move *m,
                                                      tile_view scales, bool downwards,
                                                      move_manner manner) {
    _Alignas(64) float values[VALUES];
    _Alignas(64) float factors[VALUES / MX_BLOCK];
    int down = downwards ? MX_BLOCK : 1;
    int across = downwards ? 1 : MX_BLOCK;
    block_shape most =
        shape_within(VALUES, min(round_up(m->rows, down), max(down, 8)), m->columns, MX_BLOCK);
    for (int64_t i = 0; i < m->rows; i += most.height)
        for (int64_t j = 0; j < m->columns; j += most.width) {
            int64_t rows = min(most.height, m->rows - i);
            int64_t columns = min(most.width, m->columns - j);
            scaled_blocks b = {values, factors, round_up(rows, down), round_up(columns, MX_BLOCK),
                               downwards};
            tile_view buffer = buffer_view(values, TSR_F32, b.width);
            tile_move in = {rows, columns, buffer, view_from(m->from, i, j), false, m->routine};
            tile_move out = {rows,   columns,      view_from(m->to, i, j),
                             buffer, m->saturates, m->routine};
            tile_view given = view_from(scales, i / down, j / across);
            tile_view held = buffer_view(factors, TSR_F32, b.width / across);
            tile_move of_scales = {b.height / down,
                                   divide_up(columns, across),
                                   plan->quantizes ? given : held,
                                   plan->quantizes ? held : given,
                                   false,
                                   m->routine};
            if (rows * columns < b.height * b.width)
                memset(values, 0, b.height * b.width * sizeof *values);
            tsri_move_in_stages(&in, (move_manner){.rounds_again = true});
            if (plan->quantizes)
                active_tile_kernels()->unscale(&b, m->to.type, plan->s->avoids_clipping);
            tsri_move_in_stages(&of_scales, (move_manner){0});
            if (!plan->quantizes) active_tile_kernels()->scale(&b, m->saturates);
            tsri_move_in_stages(&out, manner);
        }
}

INLINE tile_move move_of(const scaling_plan *plan) {
    const block_scaling *s = plan->s;
    if (plan->quantizes)
        return (tile_move){s->rows, s->columns, s->elements, s->values, true, s->routine};
    return (tile_move){s->rows, s->columns, s->values, s->elements, s->saturates, s->routine};
}

/* The buffer runs as the values do, which are the dearer to transpose. */
static void scale_part(const void *context, range rows, range columns, move_manner manner) {

    const scaling_plan *plan = context;
    tile_move whole = move_of(plan);
    tile_move m = part_of_move(&whole, rows, columns);
    tile_view scales = view_from(plan->s->scales, rows.begin, columns.begin / MX_BLOCK);
    bool downwards = !runs_across(&plan->s->values, m.rows, m.columns);
    if (downwards) m = move_transposed(&m);
    float_modes callers = enter_standard_modes();
    scale_rectangle(plan, &m, downwards ? view_transposed(scales) : scales, downwards, manner);
    restore_modes(callers);
}

static tsr_status scale_in_parts(tsr_handle h, scaling_plan plan) {
    tile_move whole = move_of(&plan);
    tsri_run_in_parts(h, &whole, scale_part, &plan);
    return TSR_SUCCESS;
}

tsr_status tsri_cpu_quantize(tsr_handle h, const block_scaling *scaling) {
    return scale_in_parts(h, (scaling_plan){scaling, true});
}

tsr_status tsri_cpu_dequantize(tsr_handle h, const block_scaling *scaling) {
    return scale_in_parts(h, (scaling_plan){scaling, false});
}
