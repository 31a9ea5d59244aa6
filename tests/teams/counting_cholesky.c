/* Cholesky's kernels, which count instead of computing, as those of counting_kernels.h do. */
#include "counting_kernels.h"
#include "kernel/cholesky/kernels.h"
#include "recording.h"

/* A column waits for its root and its reciprocal. */
static const double ROOT_NS = 15;

/* A strip may come from memory. */
static void load_strip(const strip_block *from, scalar *strip) {
    (void)strip;
    record_work(CALL_NS + (double)(from->rows * from->columns) * PACKING_NS);
}

static void store_strip(const strip_block *to, scalar *strip) {
    (void)strip;
    record_work(CALL_NS + (double)(to->rows * to->columns) * MOVING_NS);
}

/* Column j of a strip has j terms. */
static void count_columns(int64_t rows, int64_t begin, int64_t end) {
    int64_t terms = (end - begin) * (begin + end - 1) / 2;
    count_multiply_adds(rows * terms);
    int64_t done = round_up(rows, LINE) * (terms + (end - begin) * TERMS_TO_FINISH);
    record_work(CALL_NS + (double)done * MULTIPLY_ADD_NS);
}

static void solve_strip(const upper_triangle *t, int64_t found, int64_t rows, scalar *strip) {
    (void)strip;
    count_columns(rows, found, t->order);
}

static int64_t factor_strip(int64_t found, int64_t rows, scalar *strip, scalar *reciprocals) {
    (void)strip, (void)reciprocals;
    count_columns(rows, found, found + rows);
    record_work((double)rows * ROOT_NS);
    return 0;
}

/* QR inverts the factor of a panel's products. */
static void invert_strip(const upper_triangle *t, int64_t rows, scalar *strip) {
    solve_strip(t, 0, rows, strip);
}

/* The counted matrix has no odd rows, which would go singly. */
const cholesky_kernels tsri_cholesky_kernels_d_generic = {
    .load_strip = load_strip,
    .store_strip = store_strip,
    .solve_strip = solve_strip,
    .invert_strip = invert_strip,
    .factor_strip = factor_strip,
    .strip_rows = MOST_STRIP_ROWS,
};
