/* Cholesky's factorisation by strips of L. A strip is solved with the rows above it, and then
 * factors its own square. The last rows are the longest, so the odd ones come first: a few singly,
 * which leaves whole panels, and then the lowest strip.
 *
 *     \                  One thread finishes a strip before it starts the next. A team holds them
 *     |0\                all, and goes across in the steps that are numbered here. Each step
 *     |0|1 \             finishes one strip, and the next solves all the later ones with it.
 *     |0|1|2 \
 *     |0|1|2|3 \
 */
#include "lapack/cholesky/strips.h"

typedef struct {
    const cholesky_kernels *kernels;
    stepped l;
    int64_t order;
    scalar *reciprocals;
    range first_strip;
} factorisation;

/* The blocks of L that a strip of these rows holds. */
INLINE strip_block beside_square(const factorisation *f, range rows) {
    return (strip_block){from_element(f->l, rows.begin, 0), length_of(rows), rows.begin,
                         ALL_ELEMENTS};
}

INLINE strip_block square_of(const factorisation *f, range rows) {
    return (strip_block){from_element(f->l, rows.begin, rows.begin), length_of(rows),
                         length_of(rows), LOWER_HALF};
}

INLINE void load_rows(const factorisation *f, range rows, scalar *strip) {
    const cholesky_kernels *k = f->kernels;
    strip_block beside = beside_square(f, rows), square = square_of(f, rows);
    if (rows.begin > 0) k->load_strip(&beside, strip);
    k->load_strip(&square, strip + rows.begin * k->strip_rows);
}

/* Solves some columns of a strip with the same rows of L, which are read from `l`. */
INLINE void solve_columns(const factorisation *f, stepped l, range rows, range columns,
                          scalar *strip) {
    if (length_of(columns) == 0) return;
    upper_triangle earlier = leading_adjoint(l, columns.end, f->reciprocals);
    f->kernels->solve_strip(&earlier, columns.begin, length_of(rows), strip);
}

INLINE failed_step factor_square(const factorisation *f, range rows, scalar *strip) {
    int64_t failed_row =
        f->kernels->factor_strip(rows.begin, length_of(rows), strip, f->reciprocals + rows.begin);
    return failed_row ? rows.begin + failed_row : 0;
}

/* The rows after a failure are not stored, so that what it leaves does not depend on the height of
 * a strip. */
INLINE void store_rows(const factorisation *f, range rows, failed_step failed, scalar *strip) {
    const cholesky_kernels *k = f->kernels;
    if (failed) rows.end = failed;
    strip_block beside = beside_square(f, rows), square = square_of(f, rows);
    if (rows.begin > 0) k->store_strip(&beside, strip);
    k->store_strip(&square, strip + rows.begin * k->strip_rows);
}

INLINE range rows_of_strip(const factorisation *f, int64_t number) {
    int64_t end = f->first_strip.end + number * f->kernels->strip_rows;
    return number == 0 ? f->first_strip : (range){end - f->kernels->strip_rows, end};
}

/* ---- On one thread ---- */

INLINE failed_step factor_alone(execution *e, const factorisation *f) {
    stack_strip on_stack;
    scalar *strip = take_strip(e, f->order, &on_stack);
    if (!strip)
        return f->kernels->factor_rows_singly(&f->l, (range){f->first_strip.begin, f->order},
                                              f->reciprocals);
    failed_step failed = 0;
    for (range rows = f->first_strip; !failed && rows.begin < f->order;
         rows = (range){rows.end, rows.end + f->kernels->strip_rows}) {
        load_rows(f, rows, strip);
        solve_columns(f, f->l, rows, whole(rows.begin), strip);
        failed = factor_square(f, rows, strip);
        store_rows(f, rows, failed, strip);
    }
    release_strip(e, strip, &on_stack);
    return failed;
}

/* ---- On a team ---- */

typedef struct {
    const factorisation *f;
    dealt_strips strips;
    int64_t step;
    failed_step *failed;
} shared_step;

static scalar *strip_numbered(const shared_step *s, int64_t number) {
    return room_of_strip(&s->strips, s->strips.count - 1 - number);
}

/* The strip that the last step finished is read where it lies. Another core's cache gives it much
 * faster than it would the same rows of the matrix, which are far apart. */
static void step_task(UNUSED execution *e, const void *shared, int task) {
    const shared_step *s = shared;
    const factorisation *f = s->f;
    int64_t number = strip_of_task(&s->strips, task);
    int64_t latest = s->step - 1;
    if (number < latest || number >= s->strips.count) return;
    range rows = rows_of_strip(f, number);
    scalar *strip = strip_numbered(s, number);
    if (number == latest) {
        store_rows(f, rows, 0, strip);
        return;
    }
    if (s->step == 0) {
        load_rows(f, rows, strip);
        solve_columns(f, f->l, rows, whole(f->first_strip.begin), strip);
    } else {
        range columns = rows_of_strip(f, latest);
        stepped l = {strip_numbered(s, latest) - columns.begin, 1, f->kernels->strip_rows};
        solve_columns(f, l, rows, columns, strip);
    }
    if (number == s->step) *s->failed = factor_square(f, rows, strip);
}

/* Returns false, having written nothing, if there is no team or no memory. */
NOT_INLINE bool factor_on_team(execution *e, const factorisation *f, failed_step *failed) {
    shared_step s = {.f = f, .failed = failed};
    if (!deal_strips(e, f->order, f->order - f->first_strip.begin, &s.strips)) return false;
    for (; !*failed && s.step < s.strips.count; s.step++)
        run_on_strips(e, &s.strips, step_task, &s);
    store_rows(f, rows_of_strip(f, s.step - 1), *failed, strip_numbered(&s, s.step - 1));
    release_scratch(e, s.strips.room);
    return true;
}

failed_step cholesky_by_strips(execution *e, const stepped *lower, int64_t order,
                               scalar *reciprocals) {
    const cholesky_kernels *k = active_cholesky_kernels();
    int64_t found = order <= TINY_ORDER ? order : order % TINY_ORDER;
    failed_step failed = found > 0 ? k->cholesky_in_registers(lower, found, reciprocals) : 0;
    if (failed || found == order) return failed;
    int64_t height = (uint32_t)(order - found - 1) % (uint32_t)k->strip_rows + 1;
    factorisation f = {k, *lower, order, reciprocals, .first_strip = {found, found + height}};
    /* A barrier after each strip takes a larger order to repay than trtri does. */
    if (order >= SMALLEST_SHARED_ORDER * 4 / 3 && factor_on_team(e, &f, &failed)) return failed;
    return factor_alone(e, &f);
}
