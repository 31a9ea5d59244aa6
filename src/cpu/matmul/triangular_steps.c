/* A large triangle with many sides, in steps of DEPTH columns. A step applies its own diagonal
 * block, and the rectangle that joins it to all the later columns, which is one stage of a large
 * product.
 *
 *     \ 0 |   0       |      So T is packed once, and a side twice: for the diagonal block, and
 * from \ 1 |   1   |      the right for the rectangle. \ 2 | 2 | \ 3 |      The first step is the
 * short one, so that every rectangle is wide.
 */
#include "cpu/matmul/triangular.h"

enum {
    /* A spare line keeps the columns of the packed block out of each other's sets of the L1 cache.
     */
    PACKED_LD = DEPTH + CACHE_LINE,
    /* The columns of it that one task packs. */
    PACKED_AT_ONCE = 32,
    /* Packing them from memory takes as long as this many sides. */
    PACKING_SIDES = 32,
    MOST_TASKS = 1 << 16,
};

typedef struct {
    const triangular_system *system;
    range columns;
    const scalar *alpha;
    scalar *packed_t; /* null without memory */
    int tasks;
} diagonal_step;

/* The elements of T's diagonal block in these rows and columns. No other may be loaded: beside a
 * unit diagonal, they may lie outside the operand. */
static void copy_small_triangle(const diagonal_step *d, const matrix *t, range own) {
    int64_t gap = d->system->unit ? 1 : 0;
    for (int64_t j = own.begin; j < own.end; j++) {
        range rows =
            d->system->forwards ? (range){own.begin, j + 1 - gap} : (range){j + gap, own.end};
        for (int64_t i = rows.begin; i < rows.end; i++)
            d->packed_t[i + j * PACKED_LD] = t->base[i * row_step_of(t) + j * column_step_of(t)];
    }
}

static void pack_task(UNUSED execution *e, const void *shared, int task) {
    const diagonal_step *d = shared;
    int64_t order = length_of(d->columns);
    range columns = piece_at((int64_t)task * PACKED_AT_ONCE, PACKED_AT_ONCE, order);
    matrix t = corner_of(d->system->t, d->columns.begin, d->columns.begin);
    t.conjugated = false; /* The kernels conjugate. */
    copy_small_triangle(d, &t, columns);

    range rows = d->system->forwards ? whole(columns.begin) : (range){columns.end, order};
    scalar *to = d->packed_t + rows.begin + columns.begin * PACKED_LD;
    active_matmul_kernels()->pack(&t, rows, columns, &ONE_STRIP(to, PACKED_LD));
}

/* A strip of sides is copied so that it is a system from the right, which has the same sums. Its
 * rectangles then find both operands as the kernel likes them, and pack nothing more. */
static void apply_in_strip(execution *e, const diagonal_step *d, range sides, scalar *room) {
    const matmul_kernels *k = active_matmul_kernels();
    const triangular_system *s = d->system;
    matrix b = as_input(part_of(s, s->b, sides, d->columns));
    dense c = part_of(s, s->c, sides, d->columns);
    dense strip = {room, length_of(sides), length_of(d->columns), TALLEST_STRIP};
    if (!s->from_right) b = transpose_of(b);
    k->pack(&b, whole(strip.rows), whole(strip.columns), &ONE_STRIP(strip.base, strip.ld));

    triangular_system packed = *s;
    packed.t = (matrix){.base = d->packed_t, .step = PACKED_LD, .conjugated = s->t.conjugated};
    packed.from_right = true;
    packed.b = strip;
    packed.c = strip;
    apply_by_halves(e, &packed, whole(strip.rows), whole(strip.columns), d->alpha);

    if (s->from_right)
        k->deliver(c.rows, c.columns, strip.base, strip.ld, EVERY_DIAGONAL,
                   &(destination){.c = c.base, .ldc = c.ld});
    else
        k->transpose(strip.rows, strip.columns, strip.base, strip.ld, c.base, c.ld);
}

static void sides_task(execution *e, const void *shared, int task) {
    const diagonal_step *d = shared;
    range sides = even_part(d->system->sides, TALLEST_STRIP, d->tasks, task);
    scalar *room = d->packed_t ? take_scratch(e, TALLEST_STRIP * DEPTH * sizeof *room) : NULL;
    if (!room) {
        apply_by_halves(e, d->system, sides, d->columns, d->alpha);
        return;
    }
    for (int64_t i = sides.begin; i < sides.end; i += TALLEST_STRIP)
        apply_in_strip(e, d, piece_at(i, TALLEST_STRIP, sides.end), room);
    release_scratch(e, room);
}

static void apply_diagonal(execution *e, const triangular_system *s, range columns,
                           const scalar *alpha) {
    int64_t order = length_of(columns);
    diagonal_step d = {.system = s,
                       .columns = columns,
                       .alpha = alpha,
                       .packed_t = take_scratch(e, PACKED_LD * order * sizeof(scalar)),
                       .tasks = (int)min(divide_up(s->sides, TALLEST_STRIP), MOST_TASKS)};
    if (d.packed_t)
        tsri_run(e, &(job){.run = pack_task,
                           .shared = &d,
                           .tasks = (int)divide_up(order, PACKED_AT_ONCE),
                           .nanoseconds = time_of_triangle(PACKING_SIDES, order)});
    tsri_run(e, &(job){.run = sides_task,
                       .shared = &d,
                       .tasks = d.tasks,
                       .nanoseconds = time_of_triangle(s->sides, order)});
    release_scratch(e, d.packed_t);
}

/* T's columns at these places, which are counted in the direction in which it goes. */
static range columns_at(const triangular_system *s, int64_t begin, int64_t end) {
    return s->forwards ? (range){begin, end} : (range){s->order - end, s->order - begin};
}

void apply_in_steps(execution *e, const triangular_system *s) {
    int64_t steps = divide_up(s->order, DEPTH);
    for (int64_t turn = 0; turn < steps; turn++) {
        /* A product goes from the last step back, as C may be B. */
        int64_t steps_after = s->solves ? steps - 1 - turn : turn;
        int64_t end = s->order - steps_after * DEPTH;
        range own = columns_at(s, max(end - DEPTH, 0), end);
        range later = columns_at(s, end, s->order);
        /* A solve's first rectangle has multiplied all the later columns by alpha. */
        const scalar *alpha = s->solves && turn > 0 ? &one : s->alpha;

        if (s->solves) apply_diagonal(e, s, own, alpha);
        if (steps_after > 0) apply_rectangle(e, s, whole(s->sides), own, later, alpha);
        if (!s->solves) apply_diagonal(e, s, own, alpha);
    }
}
