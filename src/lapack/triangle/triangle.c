/* Triangles, by halving them over level 3. */
#include "lapack/triangle/triangle.h"
#include "core/divide.h"
#include "cpu/matmul/matmul.h"

static const scalar minus_one = -1;

failed_step first_zero_on_diagonal(dense a) {
    for (int64_t j = 0; j < a.columns; j++)
        if (a.base[j + j * a.ld] == 0) return j + 1;
    return 0;
}

static triangular_matmul product_with(triangle t, bool from_right, const scalar *alpha, dense b) {
    matrix a = {.base = t.base,
                .step = t.ld,
                .structure = TRIANGULAR,
                .lower = t.lower,
                .unit = t.unit,
                .transposed = t.transposed,
                .conjugated = t.conjugated};
    return (triangular_matmul){b.rows, b.columns, a,    from_right, b.base,
                               b.base, b.ld,      b.ld, alpha,      ""};
}

void solve_triangle(execution *e, const triangle *t, dense b) {
    if (b.rows == 0 || b.columns == 0) return;
    triangular_matmul p = product_with(*t, false, &one, b);
    cpu_solve_matrix(e, &p);
}

failed_step invert_triangle(execution *e, dense a, bool lower, bool unit) {
    failed_step step = unit ? 0 : first_zero_on_diagonal(a);
    int64_t n = a.rows, half = n / 2;
    if (step || n == 0) return step;
    if (n == 1) {
        if (!unit) *a.base = quotient(1, *a.base);
        return 0;
    }
    dense first = block(a, 0, 0, half, half), last = block(a, half, half, n - half, n - half);
    dense between = lower ? block(a, half, 0, n - half, half) : block(a, 0, half, half, n - half);
    triangular_matmul p = product_with(triangle_of(first, lower, unit), lower, &minus_one, between);
    cpu_solve_matrix(e, &p);
    p = product_with(triangle_of(last, lower, unit), !lower, &one, between);
    cpu_solve_matrix(e, &p);
    invert_triangle(e, first, lower, unit);
    return invert_triangle(e, last, lower, unit);
}

void multiply_by_adjoint(execution *e, dense a, bool lower) {
    int64_t n = a.rows, half = n / 2;
    if (n == 1) *a.base = __real__ * a.base * __real__ * a.base;
    if (n <= 1) return;
    dense first = block(a, 0, 0, half, half), last = block(a, half, half, n - half, n - half);
    dense between = lower ? block(a, half, 0, n - half, half) : block(a, 0, half, half, n - half);
    multiply_by_adjoint(e, first, lower);
    matrix plain = as_input(between), adjoint = transpose_of(plain);
    adjoint.conjugated = IS_COMPLEX;
    matmul sum =
        product_into(first, n - half, &one, lower ? adjoint : plain, lower ? plain : adjoint, &one);
    sum.c_structure = HERMITIAN;
    sum.c_lower = lower;
    sum.real_alpha = true;
    cpu_matmul(e, &sum);
    triangular_matmul p =
        product_with(adjoint_of(triangle_of(last, lower, false)), !lower, &one, between);
    cpu_multiply_triangular(e, &p);
    multiply_by_adjoint(e, last, lower);
}
