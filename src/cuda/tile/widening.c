/* Factors for the tensor cores: the caller's own if they will do, and otherwise copies in the
 * workspace. A copy has the same numbers, so no bit of a result depends on which it is. */
#include "cuda/tile/products.h"

KERNELS_OF(tile_widening) = {"widen_factors", NULL};

/* Returns whether the factor will do as it is. A kernel reads a line in pieces of `piece_bytes`,
 * and the copy engine reads whole strips, so the last piece or strip must be full. */
static bool hold_in_place(const tile_factor *f, tsr_type held, int piece_bytes, held_factor *to) {
    const operand *o = &f->elements;
    if (o->view.type != held || f->scales.data || f->members.list) return false;
    if (held == TSR_I8 && o->transposed) return false;
    assert(o->view.down.first == 0 && o->view.across.first == 0);
    int bytes = bits_of(held) / 8;
    bool in_strips = o->view.across.group_log2 != UNGROUPED;
    *to = (held_factor){.data = o->view.data,
                        .lines = o->lines,
                        .line_bytes = o->length * bytes,
                        .line_step = o->view.down.step * bytes,
                        .strip_step = in_strips ? o->view.across.group_step * bytes : STRIP_BYTES,
                        .member_step = f->members.stride,
                        .transposed = o->transposed};
    return has_good_steps(to) && to->line_bytes % (in_strips ? STRIP_BYTES : piece_bytes) == 0;
}

static int64_t rounded_up(int64_t bytes, int unit) { return divide_up(bytes, unit) * unit; }

/* Plans a copy, but for its place, and returns its bytes. A batch may have one factor in common. */
static int64_t plan_copy(const tile_factor *f, tsr_type held, int64_t members, widening *w) {
    const operand *o = &f->elements;
    bool turns = held == TSR_I8 && o->transposed;
    int64_t line_bytes = (turns ? o->lines : o->length) * (bits_of(held) / 8);
    /* Long lines start on a line of the cache, and so take the fewest. */
    int alignment = line_bytes > BANK_SWEEP_BYTES ? BANK_SWEEP_BYTES : ACCESS_BYTES;
    held_factor to = {.lines = turns ? o->length : o->lines,
                      .line_bytes = rounded_up(line_bytes, ACCESS_BYTES),
                      .line_step = rounded_up(line_bytes, alignment),
                      .strip_step = STRIP_BYTES,
                      .transposed = o->transposed && !turns};
    int64_t member_bytes = to.lines * to.line_step;
    int64_t copies = f->members.list || f->members.stride ? members : 1;
    to.member_step = copies > 1 ? member_bytes : 0;

    *w = (widening){.from = *f, .to = to, .items_across = divide_up(o->length, WIDENED_PLACES)};
    w->member_items = divide_up(o->lines, turns ? TURNED_LINES : WIDENED_LINES) * w->items_across;
    w->items = copies * w->member_items;
    return copies * member_bytes;
}

/* The workspace has the left copy, the right one, and then the splits. */
void tsri_hold_factors(visit *v, held_product *p, int piece_bytes) {
    const tile_factor *given[] = {&p->plan.left, &p->plan.right};
    held_factor *held[] = {&p->left, &p->right};
    widening_arguments copying = {.held = p->held};
    int64_t starts[3] = {0};
    for (int side = 0; side < 2; side++) {
        starts[side + 1] = starts[side];
        if (!hold_in_place(given[side], p->held, piece_bytes, held[side]))
            starts[side + 1] += plan_copy(given[side], p->held, p->members, &copying.factors[side]);
    }
    size_t split_bytes = tsri_bytes_of_splits(&p->plan.results, p->members, p->plan.splits);
    char *workspace = tsri_workspace(v, starts[2] + split_bytes);
    if (!workspace) return;

    p->sums = workspace + starts[2];
    for (int side = 0; side < 2; side++) {
        widening *w = &copying.factors[side];
        if (w->items == 0) continue;
        w->to.data = workspace + starts[side];
        *held[side] = w->to;
    }
    int64_t items = copying.factors[0].items + copying.factors[1].items;
    launch_shape shape = plain_shape("widen_factors");
    shape.resident_blocks = WIDENING_BLOCKS; /* so that each fills its tables only once */
    if (items > 0) LAUNCH_SHAPED(v, shape, items, &copying);
}
