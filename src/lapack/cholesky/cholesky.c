/* Cholesky's factorisation, by halving the matrix over level 3. */
#include "lapack/cholesky/cholesky.h"
#include "cpu/matmul/matmul.h"
#include "lapack/triangle/triangle.h"

failed_step factor_cholesky(execution *e, dense a, bool lower) {
    static const scalar minus_one = -1;
    int64_t n = a.rows, half = n / 2;
    if (n == 0) return 0;
    if (n == 1) {
        real d = __real__ * a.base;
        *a.base = d > 0 ? BY_PRECISION(sqrtf, sqrt)(d) : d;
        return d > 0 ? 0 : 1;
    }
    dense last = block(a, half, half, n - half, n - half);
    dense b = lower ? block(a, half, 0, n - half, half) : block(a, 0, half, half, n - half);
    failed_step step = factor_cholesky(e, block(a, 0, 0, half, half), lower);
    if (step) return step;
    matrix t = {.base = a.base,
                .step = a.ld,
                .structure = TRIANGULAR,
                .lower = lower,
                .transposed = true,
                .conjugated = IS_COMPLEX};
    cpu_solve_matrix(
        e, &(triangular_matmul){b.rows, b.columns, t, lower, b.base, b.base, b.ld, b.ld, &one, ""});
    matrix plain = as_input(b), adjoint = transpose_of(plain);
    adjoint.conjugated = IS_COMPLEX;
    matmul sum = product_into(last, half, &minus_one, lower ? plain : adjoint,
                              lower ? adjoint : plain, &one);
    sum.c_structure = HERMITIAN;
    sum.c_lower = lower;
    sum.real_alpha = true;
    cpu_matmul(e, &sum);
    step = factor_cholesky(e, last, lower);
    return step ? half + step : 0;
}

void solve_cholesky(execution *e, dense cholesky_factor, bool lower, dense b) {
    triangle stored = triangle_of(cholesky_factor, lower, false);
    triangle adjoint = adjoint_of(stored);
    solve_triangle(e, lower ? &stored : &adjoint, b);
    solve_triangle(e, lower ? &adjoint : &stored, b);
}
