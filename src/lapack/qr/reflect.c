/* ormqr and ormlq: the choice of method, and of what the threads share. */
#include "lapack/qr/methods.h"

static void reflect_by_wide_blocks(execution *e, const reflectors *r, bool adjoint, oriented c) {
    int64_t width = min(block_width(c.columns), r->count);
    workspace room = tsri_take_workspace(e, scalars_of_square(width) * sizeof(scalar));
    int64_t blocks = divide_up(r->count, width);
    for (int64_t turn = 0; turn < blocks; turn++) {
        range own = piece_at((adjoint ? turn : blocks - 1 - turn) * width, width, r->count);
        reflectors some = some_reflectors(r, own);
        dense t = square_at(room.start, some.count);
        form_block_factor(e, &some, t);
        reflect_by_block(e, &some, as_input(t), adjoint, some_rows(c, rows_reflected(r, own)));
    }
    tsri_release_workspace(e, &room);
}

/* A task applies all the reflectors to a few columns of C, which stay in its cache meanwhile. */
typedef struct {
    const reflectors *r;
    bool adjoint;
    oriented c;
    int tasks;
} shared_sides;

static void sides_task(execution *e, const void *shared, int task) {
    const shared_sides *s = shared;
    range own = even_part(s->c.columns, LINE, s->tasks, task);
    int64_t width = round_up(max(NARROW_AREA / s->r->order, NARROW_REFLECTED_SIDES), LINE);
    for (int64_t j = own.begin; j < own.end; j += width) {
        oriented piece = some_columns(s->c, piece_at(j, width, own.end));
        if (s->r->order <= SMALL_QR_ORDER)
            reflect_small(s->r, s->adjoint, &piece);
        else
            reflect_by_narrow_blocks(e, s->r, s->adjoint, piece);
    }
}

static void reflect_by_sides(execution *e, const reflectors *r, bool adjoint, oriented c) {
    /* Each task prepares the blocks for itself, which takes as long as applying them to so many. */
    enum { FEWEST_SIDES = 2 * NARROW };
    int64_t nanoseconds = time_to_reflect(r->order, r->count, c.columns);
    int tasks = (int)clamp(c.columns / FEWEST_SIDES, 1, tsri_threads_worth(e, nanoseconds));
    shared_sides s = {r, adjoint, c, tasks};
    tsri_run(e,
             &(job){.run = sides_task, .shared = &s, .tasks = tasks, .nanoseconds = nanoseconds});
}

/* A few sides would leave the lanes of a transposed C empty, so they are copied into columns. With
 * conjugated reflectors, conj(H) C is the conjugate of H conj(C). */
static void reflect_in_copy(execution *e, const reflectors *r, bool adjoint, oriented c) {
    int64_t ld = round_up(c.rows, LINE);
    workspace room = tsri_take_workspace(e, ld * c.columns * sizeof(scalar));
    dense copy = {room.start, c.rows, c.columns, ld};
    reflectors plain = r->v.conjugated ? conjugated_reflectors(*r) : *r;
    matrix there = as_operand(c);
    matrix back = as_input(copy);
    there.conjugated = r->v.conjugated;
    back.conjugated = r->v.conjugated;

    add_matrix(e, there, &zero, as_it_lies(copy));
    if (!plain.v.transposed && c.columns <= SINGLY_REFLECTED)
        reflect_singly(e, &plain, adjoint, copy);
    else
        reflect_by_narrow_blocks(e, &plain, adjoint, as_it_lies(copy));
    add_matrix(e, back, &zero, c);
    tsri_release_workspace(e, &room);
}

void reflect(execution *e, const reflectors *r, bool adjoint, oriented c) {
    assert(r->order == c.rows && r->count <= r->order && !r->backward);
    if (r->count == 0 || c.columns == 0) return;
    bool is_plain = !r->v.transposed && !r->v.conjugated && !c.transposed;
    bool is_long = r->order > NARROW_ROWS;
    bool has_few = min(c.columns, r->count) <= (is_long ? SINGLY_LONG_COLUMNS : SINGLY_REFLECTED);
    bool is_thin = c.columns <= NARROW_REFLECTED_SIDES || r->count <= NARROW_PANEL;
    if (r->order <= SMALL_QR_ORDER && c.columns <= SMALL_QR_ORDER)
        reflect_small(r, adjoint, &c);
    else if (is_plain && has_few && r->order > SMALL_QR_ORDER)
        reflect_singly(e, r, adjoint, storage_of(c));
    else if (c.transposed && c.columns <= NARROW && !is_long)
        reflect_in_copy(e, r, adjoint, c);
    else if (r->order <= NARROW_REFLECTED_ORDER || (is_thin && !is_long))
        reflect_by_sides(e, r, adjoint, c);
    else
        reflect_by_wide_blocks(e, r, adjoint, c);
}
