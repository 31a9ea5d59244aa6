/* QR of a matrix that stays in the L2 cache, by narrow blocks. */
#include "lapack/ahead.h"
#include "lapack/qr/narrow_block.h"

/* ---- On a team ----
 *
 * A step takes a panel of several blocks, and looks ahead. That changes no bit. */

enum {
    PANEL_BLOCKS = 4,
    PANEL_WIDTH = PANEL_BLOCKS * NARROW,
    TASK_COLUMNS = 3 * NARROW,
};

typedef struct {
    oriented a;
    scalar *tau;
    char *blocks; /* those of two panels */
} factorisation;

static narrow_block *block_at(const factorisation *f, int64_t column) {
    return (narrow_block *)(f->blocks +
                            column / NARROW % (2 * PANEL_BLOCKS) * bytes_of_block(f->a.rows));
}

static int64_t width_at(UNUSED const void *shared, UNUSED int64_t column) { return PANEL_WIDTH; }

static bool factor_step(UNUSED execution *e, void *shared, panel p) {
    const factorisation *f = shared;
    for (int64_t j = p.columns.begin; j < p.columns.end; j += NARROW) {
        range own = piece_at(j, NARROW, p.columns.end);
        factor_block(&f->a, own, f->tau, own.end < f->a.columns, block_at(f, j));
        apply_block(block_at(f, j), f->a, j, (range){own.end, p.columns.end});
    }
    return true;
}

static int64_t time_to_update(const void *shared, panel from, range columns) {
    const factorisation *f = shared;
    return time_to_reflect(f->a.rows - from.columns.begin, length_of(from.columns),
                           length_of(columns));
}

static int64_t time_to_factor(const void *shared, panel own) {
    return time_to_update(shared, own, own.columns);
}

typedef struct {
    const factorisation *f;
    range from, columns;
} shared_update;

/* The tasks count from the last column, so that each has the same columns in every step. */
static void update_task(UNUSED execution *e, const void *shared, int task) {
    const shared_update *u = shared;
    range own = {max(u->columns.end - (task + 1) * TASK_COLUMNS, u->columns.begin),
                 u->columns.end - task * TASK_COLUMNS};
    for (int64_t j = u->from.begin; j < u->from.end; j += NARROW)
        apply_block(block_at(u->f, j), u->f->a, j, own);
}

static void update_step(execution *e, void *shared, panel from, range columns) {
    shared_update u = {shared, from.columns, columns};
    tsri_run(e, &(job){.run = update_task,
                       .shared = &u,
                       .tasks = (int)divide_up(length_of(columns), TASK_COLUMNS),
                       .nanoseconds = time_to_update(shared, from, columns)});
}

static void factor_on_team(execution *e, oriented a, int64_t count, scalar *tau) {
    workspace room = tsri_take_workspace(e, 2 * PANEL_BLOCKS * bytes_of_block(a.rows));
    factorisation f = {a, tau, room.start};
    factor_by_panels(e, &(panel_method){.shared = &f,
                                        .factored = count,
                                        .columns = a.columns,
                                        .width_at = width_at,
                                        .factor = factor_step,
                                        .update = update_step,
                                        .time_to_factor = time_to_factor,
                                        .time_to_update = time_to_update});
    tsri_release_workspace(e, &room);
}

/* ---- On one thread ---- */

/* Writes the block's columns of V^H V, above the diagonal. */
static void note_products(const narrow_block *b, oriented a, range own, dense products) {
    scalar *columns = products.base + own.begin * products.ld;
    oriented earlier = columns_below(a, own.begin, whole(own.begin));
    active_qr_kernels()->project_narrow(b, &earlier, columns, products.ld);
    for (int j = 1; j < b->count; j++)
        for (int i = 0; i < j; i++)
            columns[own.begin + i + j * products.ld] = conjugate_if(true, b->products[i][j]);
}

void factor_by_narrow_blocks(execution *e, oriented a, int64_t count, scalar *tau, dense t) {
    assert(count <= min(a.rows, a.columns));
    if (!t.base && a.columns > 2 * PANEL_WIDTH && threads_for_blocks(e, a, count) > 1) {
        factor_on_team(e, a, count, tau);
        return;
    }
    size_t block_bytes = bytes_of_block(a.rows);
    workspace room =
        tsri_take_workspace(e, block_bytes + 2 * scalars_of_square(t.rows) * sizeof(scalar));
    narrow_block *b = room.start;
    dense products = square_at((scalar *)((char *)room.start + block_bytes), t.rows);

    for (int64_t j = 0; j < count; j += NARROW) {
        range own = piece_at(j, NARROW, count);
        factor_block(&a, own, tau, t.base || own.end < a.columns, b);
        apply_block(b, a, j, (range){own.end, a.columns});
        if (t.base) note_products(b, a, own, products);
    }
    if (t.base) {
        reflectors all = reflectors_in(a, tau);
        factor_from_products(&all, products, t);
    }
    tsri_release_workspace(e, &room);
}
