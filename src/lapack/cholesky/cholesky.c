/* Cholesky's factorisation. Up to UNBLOCKED_ORDER it goes by strips (strips.c). A larger matrix
 * goes by panels:
 *
 *     +---+                 The square on the diagonal is factored by strips, and the rows below it
 *     | \ |                 are solved with it. Level 3 then takes the panel times its adjoint from
 *     +---+---+             all that follows, while the next panel is factored (lapack/ahead.h).
 *     |   | \ |
 *     |   |     \
 *     +---+-------+
 *
 * Everything is told of a lower half. An upper one is its transpose. */
#include "lapack/cholesky/cholesky.h"
#include "lapack/ahead.h"
#include "lapack/cholesky/strips.h"
#include "lapack/triangle/halves.h"

/* ---- By panels ---- */

typedef struct {
    dense a;
    bool lower;
    failed_step failed;
} factorisation;

static int64_t width_at(UNUSED const void *shared, UNUSED int64_t column) { return CHOLESKY_PANEL; }

static bool factor_panel(execution *e, void *shared, panel own) {
    factorisation *f = shared;
    int64_t first = own.columns.begin;
    int64_t width = length_of(own.columns);
    int64_t below = f->a.rows - own.columns.end;
    stepped l = from_element(steps_of(f->a, !f->lower), first, first);
    scalar reciprocals[CHOLESKY_PANEL];
    failed_step failed = cholesky_by_strips(e, &l, width, reciprocals);
    if (failed) {
        f->failed = first + failed;
        return false;
    }
    upper_triangle square = leading_adjoint(l, width, reciprocals);
    if (below > 0) solve_rows(e, &(row_solves){&square, 1, from_element(l, width, 0), below});
    return true;
}

/* Takes the terms of a panel from a block of the lower half, which is a square on the diagonal or
 * lies wholly below it. */
static void update_block(execution *e, const factorisation *f, range terms, range rows,
                         range columns) {
    matmul product;
    if (f->lower)
        product = product_into(block_of_ranges(f->a, rows, columns), length_of(terms), &minus_one,
                               as_input(block_of_ranges(f->a, rows, terms)),
                               adjoint_input(block_of_ranges(f->a, columns, terms)), &one);
    else
        product = product_into(block_of_ranges(f->a, columns, rows), length_of(terms), &minus_one,
                               adjoint_input(block_of_ranges(f->a, terms, columns)),
                               as_input(block_of_ranges(f->a, terms, rows)), &one);
    if (rows.begin == columns.begin) product.c_structure = HERMITIAN;
    product.c_lower = f->lower;
    matmul_by_chains(e, &product);
}

static void update(execution *e, void *shared, panel from, range columns) {
    const factorisation *f = shared;
    range below = {columns.end, f->a.rows};
    update_block(e, f, from.columns, columns, columns);
    if (length_of(below) > 0) update_block(e, f, from.columns, below, columns);
}

static int64_t time_to_factor(const void *shared, panel own) {
    const factorisation *f = shared;
    int64_t width = length_of(own.columns);
    return time_to_multiply(f->a.rows - own.columns.end + width / 3, width, width / 2);
}

static int64_t time_to_update(const void *shared, panel from, range columns) {
    const factorisation *f = shared;
    int64_t mean_height = f->a.rows - (columns.begin + columns.end) / 2;
    return time_to_multiply(mean_height, length_of(columns), length_of(from.columns));
}

NOT_INLINE failed_step factor_large(execution *e, const dense *a, bool lower) {
    clear_imaginary_diagonal(*a); /* The updates would compute with it. */
    factorisation f = {*a, lower, .failed = 0};
    factor_by_panels(e, &(panel_method){.shared = &f,
                                        .factored = a->rows,
                                        .columns = a->rows,
                                        .width_at = width_at,
                                        .factor = factor_panel,
                                        .update = update,
                                        .time_to_factor = time_to_factor,
                                        .time_to_update = time_to_update});
    return f.failed;
}

/* ---- The choice ---- */

NOT_INLINE failed_step factor_unblocked(execution *e, const stepped *l, int64_t order) {
    scalar reciprocals[UNBLOCKED_ORDER];
    return cholesky_by_strips(e, l, order, reciprocals);
}

failed_step factor_cholesky(execution *e, const dense *a, bool lower) {
    assert(a->rows == a->columns);
    if (a->rows > UNBLOCKED_ORDER) return factor_large(e, a, lower);
    stepped l = steps_of(*a, !lower);
    if (a->rows > TINY_ORDER) return factor_unblocked(e, &l, a->rows);
    scalar reciprocals[TINY_ORDER];
    return active_cholesky_kernels()->cholesky_in_registers(&l, a->rows, reciprocals);
}
