/* A shorter way through tall.c's two passes, for a panel whose rows below the top, X, have columns
 * that are far from dependent.
 *
 * X = Q R is then known well enough from Cholesky's factor of X^H X, and Q = X R^-1 is never
 * formed. The stack is the top above that one R, and the tail of V is X (R^-1 Y). That is half of
 * the arithmetic, and the first pass only reads. It leaves the panel alone if X does not qualify.
 */
#include "kernel/qr/reflector.h"
#include "lapack/cholesky/cholesky.h"
#include "lapack/qr/narrow_block.h"
#include "lapack/triangle/triangle.h"

typedef struct {
    oriented x;
    int parts;
    scalar *sums; /* a square for each part */
    dense multiplier;
} tall_rows;

static range rows_of_part(const tall_rows *p, int part) {
    return even_part(p->x.rows, LINE, p->parts, part);
}

static dense sum_of_part(const tall_rows *p, int part) {
    return square_at(p->sums + part * scalars_of_square(p->x.columns), p->x.columns);
}

/* The upper half of X^H X. The other half gets some of its products, and zeros. A block meets
 * itself and the columns before it, so a narrower one costs least if it is first. `later` is room
 * for the products of the later rows. */
static void sum_column_products(execution *e, oriented x, narrow_block *b, dense later,
                                dense products) {
    int64_t n = x.columns;
    clear(as_it_lies(products));
    if (x.rows > SUMMED_ROWS) clear(as_it_lies(later));
    for (int64_t i = 0; i < x.rows; i += SUMMED_ROWS) {
        oriented rows = some_rows(x, piece_at(i, SUMMED_ROWS, x.rows));
        dense to = i == 0 ? products : later;
        for (int64_t end = (n - 1) % NARROW + 1; end <= n; end += NARROW) {
            range own = {max(end - NARROW, 0), end};
            reflectors columns = reflectors_in(some_columns(rows, own), NULL);
            oriented met = some_columns(rows, whole(end));
            pack_block(&columns, b);
            if (is_huge(b->largest)) {
                products.base[0] = INFINITY; /* X does not qualify, and no sum may overflow. */
                return;
            }
            active_qr_kernels()->project_narrow(b, &met, to.base + own.begin * to.ld, to.ld);
        }
        if (i > 0) add_matrix(e, as_input(later), &one, as_it_lies(products));
    }
}

static void sum_part(execution *e, const void *shared, int part) {
    const tall_rows *p = shared;
    int64_t n = p->x.columns;
    size_t block_bytes = bytes_of_block(SUMMED_ROWS);
    workspace room = tsri_take_workspace(e, block_bytes + scalars_of_square(n) * sizeof(scalar));
    dense later = square_at((scalar *)((char *)room.start + block_bytes), n);
    sum_column_products(e, some_rows(p->x, rows_of_part(p, part)), room.start, later,
                        sum_of_part(p, part));
    tsri_release_workspace(e, &room);
}

/* The kernel would wait for each of its short runs down the columns, whereas long runs stream. */
static void fetch(dense a) {
    for (int64_t j = 0; j < a.columns; j++)
        for (int64_t i = 0; i < a.rows; i += CACHE_LINE)
            __builtin_prefetch(a.base + i + j * a.ld, 1, 2);
}

/* The last rows go first, since they may still be in the cache. */
static void multiply_part_in_place(execution *e, const void *shared, int task) {
    const tall_rows *p = shared;
    range rows = rows_of_part(p, p->parts - 1 - task);
    matrix by = as_triangle(as_input(p->multiplier), false, false);
    for (int64_t i = rows.begin; i < rows.end; i += PART_ROWS) {
        oriented piece = some_rows(p->x, piece_at(i, PART_ROWS, rows.end));
        fetch(storage_of(piece));
        multiply_from_right(e, &one, piece, by);
    }
}

/* How far the rounding errors of X^H X are magnified in column j of Q: the square of the length of
 * that column of R^-1, if the columns of X had unit length. */
static real magnification(dense inverse, const real *squares, int64_t j) {
    real sum = 0;
    for (int64_t i = 0; i <= j; i++)
        sum += squared_modulus(inverse.base[i + j * inverse.ld]) * squares[i];
    return sum;
}

/* Finds R from the upper half of X^H X, and replaces that by R^-1. Returns whether X qualifies. */
static bool find_triangles(execution *e, dense products, oriented r) {
    int64_t n = products.columns;
    real squares[TALL_COLUMNS];
    for (int64_t j = 0; j < n; j++) {
        squares[j] = __real__ products.base[j + j * products.ld];
        if (!has_safe_reciprocal(squares[j])) return false;
    }
    if (factor_cholesky(e, &products, false)) return false;
    /* This is a part of the last test, and keeps the inverse from overflowing. */
    for (int64_t j = 0; j < n; j++)
        if (squares[j] > MOST_MAGNIFICATION * squared_modulus(products.base[j + j * products.ld]))
            return false;
    clear(r);
    copy_upper(as_it_lies(products), r);
    invert_triangle(e, products, false, false);
    for (int64_t j = 0; j < n; j++)
        if (!islessequal(magnification(products, squares, j), MOST_MAGNIFICATION)) return false;
    return true;
}

bool factor_if_well_conditioned(execution *e, oriented a, scalar *tau, dense t) {
    int64_t n = a.columns;
    int64_t square = scalars_of_square(n);
    tall_rows p = {.x = some_rows(a, (range){n, a.rows})};
    p.parts = (int)clamp(p.x.rows / PART_ROWS, 1, MOST_SUMMED_PARTS);
    workspace room = tsri_take_workspace(e, (p.parts + 2) * square * sizeof(scalar));
    dense stack = {room.start, 2 * n, n, 2 * round_up(n, LINE)};
    p.sums = stack.base + 2 * square;
    p.multiplier = block(stack, n, 0, n, n);
    job pass = {.shared = &p, .tasks = p.parts, .nanoseconds = time_to_multiply(a.rows, n, n)};

    pass.run = sum_part;
    tsri_run(e, &pass);
    dense total = sum_of_part(&p, 0);
    for (int part = 1; part < p.parts; part++)
        add_matrix(e, as_input(sum_of_part(&p, part)), &one, as_it_lies(total));

    oriented y = as_it_lies(p.multiplier);
    bool qualifies = find_triangles(e, total, y);
    if (qualifies) {
        factor_stack(e, some_rows(a, whole(n)), stack, tau, t);
        multiply_by_triangle(e, &one, as_triangle(as_input(total), false, false), y, y);
        pass.run = multiply_part_in_place;
        tsri_run(e, &pass);
    }
    tsri_release_workspace(e, &room);
    return qualifies;
}
