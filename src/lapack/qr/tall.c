/* QR of a panel that is too tall for the cache, in two passes over it.
 *
 * The reflectors of an n-column panel treat all the rows below its first n alike. So a unitary
 * change of those rows leaves R, tau, T and the head of V as they are, and changes V's tail in the
 * same way. Each part of the rows is therefore reduced to a triangle by a QR of its own, in the
 * cache:
 *
 *     | top    |     | top   |                  | top |                | R and head |
 *     | part 0 |  =  | Q0 R0 |    the stack:    | R0  |   has the QR   | Y0         |
 *     | part 1 |     | Q1 R1 |                  | R1  |                | Y1         |
 *
 * The tail of V is then Q0 Y0 above Q1 Y1. These are the very reflectors that a column at a time
 * would give, and every step is unitary, whatever the panel's rank. Each Y is upper triangular. */
#include "lapack/qr/methods.h"

/* The stack must not be tall itself, or rounding would fill the lower halves of the Y. */
INLINE int64_t most_parts(int64_t columns) {
    return min(NARROW_ROWS, TALL_AREA / columns) / columns - 1;
}

int count_tall_parts(oriented a) {
    bool is_tall = a.rows > NARROW_ROWS || a.rows * a.columns > TALL_AREA;
    if (!is_tall || a.columns > TALL_COLUMNS) return 0;
    int64_t parts = a.rows / max(PART_ROWS, PART_ROWS_PER_COLUMN * a.columns);
    parts = min(parts, most_parts(a.columns));
    assert(parts >= 2);
    /* Parts that are still tall would take more passes than halving the columns does. */
    bool stay_tall = a.rows / parts * a.columns > TALL_AREA;
    return stay_tall && a.columns > NARROW ? 0 : (int)parts;
}

typedef struct {
    oriented a;
    int parts;
    dense stack;
} tall_panel;

static oriented part_of_panel(const tall_panel *p, int part) {
    return some_rows(p->a, even_part_of((range){p->a.columns, p->a.rows}, LINE, p->parts, part));
}

static dense stacked_square(const tall_panel *p, int part) {
    int64_t n = p->a.columns;
    return block(p->stack, (part + 1) * n, 0, n, n);
}

/* The part's R goes to the stack, and its T takes that place until the second pass. */
static void reduce_part(execution *e, const void *shared, int part) {
    const tall_panel *p = shared;
    int64_t n = p->a.columns;
    oriented own = part_of_panel(p, part);
    workspace room = tsri_take_workspace(e, scalars_of_square(n) * sizeof(scalar));
    dense t = square_at(room.start, n);
    scalar tau[TALL_COLUMNS];
    factor_panel(e, own, tau, t);

    oriented stacked = as_it_lies(stacked_square(p, part));
    clear(stacked);
    copy_upper(own, stacked);
    copy_upper(as_it_lies(t), own);
    tsri_release_workspace(e, &room);
}

static void expand_part(execution *e, const void *shared, int part) {
    const tall_panel *p = shared;
    oriented own = part_of_panel(p, part);
    /* The taus are on the diagonal of T. */
    int64_t sound = count_sound_reflectors(own.base, own.ld + 1, own.columns);
    own = without_spoilt_columns(own, sound);
    if (sound == 0) return;
    reflectors r = reflectors_in(own, NULL);
    expand_block(e, &r, as_operand(own), block(stacked_square(p, part), 0, 0, sound, sound), own);
}

void factor_stack(execution *e, oriented top, dense stack, scalar *tau, dense t) {
    oriented stacked_top = some_rows(as_it_lies(stack), whole(top.rows));
    add_matrix(e, as_operand(top), &zero, stacked_top);
    factor_panel(e, as_it_lies(stack), tau, t);
    add_matrix(e, as_operand(stacked_top), &zero, top);
}

void factor_tall_panel(execution *e, oriented a, int parts, scalar *tau, dense t) {
    int64_t n = a.columns;
    int64_t height = (parts + 1) * n;
    int64_t ld = round_up(height, LINE);
    workspace room = tsri_take_workspace(e, ld * n * sizeof(scalar));
    tall_panel p = {a, parts, .stack = {room.start, height, n, ld}};
    job pass = {.shared = &p, .tasks = parts, .nanoseconds = time_to_reflect(a.rows, n, n)};

    pass.run = reduce_part;
    tsri_run(e, &pass);
    factor_stack(e, some_rows(a, whole(n)), p.stack, tau, t);
    pass.run = expand_part;
    tsri_run(e, &pass);
    tsri_release_workspace(e, &room);
}
