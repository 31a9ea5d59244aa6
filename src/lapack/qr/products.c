#include "lapack/qr/products.h"

#include "cpu/matmul/triangular.h"

void multiply_matrices(execution *e, const scalar *alpha, matrix a, matrix b, int64_t k,
                       const scalar *beta, oriented c) {
    matmul product =
        c.transposed ? product_into(storage_of(c), k, alpha, transpose_of(b), transpose_of(a), beta)
                     : product_into(storage_of(c), k, alpha, a, b, beta);
    matmul_by_chains(e, &product);
}

/* trmm would sum a few sides in other orders, so its method is told that there are more. */
static void multiply_few_sides(execution *e, const scalar *alpha, matrix t, oriented b,
                               oriented c) {
    triangular_system system = {.forwards = t.lower != t.transposed,
                                .unit = t.unit,
                                .t = {.base = t.base,
                                      .step = t.step,
                                      .transposed = !t.transposed,
                                      .conjugated = t.conjugated},
                                .order = c.rows,
                                .sides = FEW_COLUMNS + 1,
                                .from_right = c.transposed,
                                .b = storage_of(b),
                                .c = storage_of(c),
                                .alpha = alpha};
    apply_by_halves(e, &system, whole(c.columns), whole(c.rows), alpha);
}

void multiply_by_triangle(execution *e, const scalar *alpha, matrix t, oriented b, oriented c) {
    assert(b.transposed == c.transposed && c.rows > 0);
    if (c.columns == 0) return;
    if (c.columns <= FEW_COLUMNS) {
        multiply_few_sides(e, alpha, t, b, c);
        return;
    }
    cpu_multiply_triangular(e, &(triangular_matmul){.m = storage_of(c).rows,
                                                    .n = storage_of(c).columns,
                                                    .a = c.transposed ? transpose_of(t) : t,
                                                    .from_right = c.transposed,
                                                    .b = b.base,
                                                    .c = c.base,
                                                    .ldb = b.ld,
                                                    .ldc = c.ld,
                                                    .alpha = alpha});
}

void add_matrix(execution *e, matrix a, const scalar *beta, oriented c) {
    dense stored = storage_of(c);
    cpu_add_matrices(e, &(matrix_sum){.m = stored.rows,
                                      .n = stored.columns,
                                      .a = c.transposed ? transpose_of(a) : a,
                                      .b = as_input(stored),
                                      .c = stored.base,
                                      .ldc = stored.ld,
                                      .alpha = &one,
                                      .beta = beta});
}
