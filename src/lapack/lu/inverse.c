/* getri: A^-1 = U^-1 L^-1 P. Both triangles are inverted where they lie, and are then multiplied
 * there, so no memory is needed. */
#include "cpu/matmul/matmul.h"
#include "cpu/vector/steps.h"
#include "lapack/lu/lu.h"
#include "lapack/triangle/triangle.h"

enum { SMALL = LU_SOLVED_INVERSE_ORDER };

/* The rows of the inverse X are the solutions of A^T x = e, which keeps X A - I small. */
NOT_INLINE void invert_by_solving(execution *e, dense a, indices pivots) {
    _Alignas(CACHE_LINE_BYTES) scalar room[SMALL * SMALL];
    int64_t n = a.rows;
    memset(room, 0, n * n * sizeof *room);
    for (int64_t i = 0; i < n; i++) room[i + i * n] = 1;
    matrix transpose = transpose_of(as_input(a));
    lu_solve(e, &transpose, pivots, (dense){room, n, n, n});
    active_matmul_kernels()->transpose(n, n, room, n, a.base, a.ld);
}

/* ---- The product of the two triangles ---- */

/* B = U B with the upper half of `halves`, or B = B L with the unit lower one. */
static void multiply_by_half(execution *e, dense halves, bool lower, dense b) {
    matrix half = as_input(halves);
    half.structure = TRIANGULAR;
    half.lower = lower;
    half.unit = lower;
    cpu_multiply_triangular(e, &(triangular_matmul){.m = b.rows,
                                                    .n = b.columns,
                                                    .a = half,
                                                    .from_right = lower,
                                                    .b = b.base,
                                                    .c = b.base,
                                                    .ldb = b.ld,
                                                    .ldc = b.ld,
                                                    .alpha = &one});
}

/* A copy of U, with its zeros, is multiplied by L. */
NOT_INLINE void multiply_small_halves(execution *e, dense a) {
    _Alignas(CACHE_LINE_BYTES) scalar room[SMALL * SMALL];
    int64_t n = a.rows;
    memset(room, 0, n * SMALL * sizeof *room);
    for (int64_t j = 0; j < n; j++)
        memcpy(room + j * SMALL, a.base + j * a.ld, (j + 1) * sizeof *room);
    multiply_by_half(e, a, true, (dense){room, n, n, SMALL});
    for (int64_t j = 0; j < n; j++) memcpy(a.base + j * a.ld, room + j * SMALL, n * sizeof *room);
}

/* U L replaces them both. In this order, each block is read before it is replaced:
 *
 *     | U11 U12 | | L11     |   | U11 L11 + U12 L21   U12 L22 |
 *     |     U22 | | L21 L22 | = |           U22 L21   U22 L22 |
 *
 * The products with triangles have more than FEW_COLUMNS sides, so their bits follow no setting. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the order */
static void multiply_halves(execution *e, dense a) {
    if (a.rows <= SMALL) {
        multiply_small_halves(e, a);
        return;
    }
    range early = whole((a.rows + SMALL / 2) / SMALL * (SMALL / 2)); /* about half */
    range late = {early.end, a.rows};
    dense first = block_of_ranges(a, early, early), last = block_of_ranges(a, late, late);
    dense above = block_of_ranges(a, early, late), below = block_of_ranges(a, late, early);
    multiply_halves(e, first);
    matmul product = product_into(first, last.rows, &one, as_input(above), as_input(below), &one);
    matmul_by_chains(e, &product);
    multiply_by_half(e, last, true, above);
    multiply_by_half(e, last, false, below);
    multiply_halves(e, last);
}

/* ---- The exchanges of columns ---- */

typedef struct {
    dense a;
    indices pivots;
    int tasks;
} shared_rows;

static void exchange_task(UNUSED execution *e, const void *shared, int task) {
    const shared_rows *s = shared;
    range rows = even_part(s->a.rows, LINE, s->tasks, task);
    scalar *top = s->a.base + rows.begin;
    update_kernel *swap = active_vector_kernels()->update[CONTIGUOUS][SWAP];
    for (int64_t j = s->a.columns - 1; j >= 0; j--) {
        int64_t other = index_at(s->pivots, j) - 1;
        if (other == j) continue;
        out_vector x = {top + j * s->a.ld, 1}, y = {top + other * s->a.ld, 1};
        run_update_kernel(swap, SWAP, length_of(rows), x, y, NULL, NULL);
    }
}

static void exchange_columns(execution *e, dense a, indices pivots) {
    /* A task has so much of each column that the hardware prefetches it. */
    enum { FEWEST_ROWS = 16 * LINE };
    int64_t nanoseconds = time_to_read(4 * a.rows * a.columns);
    int tasks = count_lu_tasks(e, nanoseconds, a.rows / FEWEST_ROWS);
    tsri_run(e, &(job){.run = exchange_task,
                       .shared = &(shared_rows){a, pivots, tasks},
                       .tasks = tasks,
                       .nanoseconds = nanoseconds});
}

failed_step lu_invert_blocks(execution *e, const dense *factors, indices pivots) {
    dense a = *factors;
    failed_step failed = first_zero_on_diagonal(a);
    if (failed) return failed;

    /* The steps of a shorter call would lose more by finding their data in other cores' caches
     * than they gained. */
    enum { SHORTEST_SHARED_NS = 600000 };
    execution alone = {.handle = e->handle, .scratch = e->scratch, .rank = e->rank, .size = 1};
    if (time_to_multiply(a.rows, a.rows, 2 * a.rows / 3) < SHORTEST_SHARED_NS) e = &alone;

    if (a.rows <= SMALL) {
        invert_by_solving(e, a, pivots);
        return 0;
    }
    invert_triangle(e, a, false, false);
    invert_triangle(e, a, true, true);
    multiply_halves(e, a);
    exchange_columns(e, a, pivots);
    return 0;
}
