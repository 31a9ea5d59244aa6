/* Some columns of a whole triangle, full or packed. Anything else is passed on to columns.c. */
#include "kernel/matvec/triangle.h"

INLINE void multiply_triangle(use uses, bool packed, const matrix *a, int64_t n, const scalar *x,
                              range columns, scalar *sums, scalar *dots) {
    assert(is_whole_triangle(a, n));
    if (uses & ADD) clear_sums(sums, summed_lines(a, n, columns));
    bool prefetches = n * n * (SCALAR_BYTES / 2) > machine()->operands.filling_l2;
    if (a->lower) {
        panel_pass p = pass_over(uses, packed ? -1 : 0, a, n, x, sums, dots);
        multiply_triangle_panels(uses, true, prefetches, &p, columns);
    } else {
        panel_pass p = pass_over(uses, packed ? 1 : 0, a, n, x, sums, dots);
        multiply_triangle_panels(uses, false, prefetches, &p, columns);
    }
}

__attribute__((noinline)) void PER_ISA(multiply_packed_columns)(const matrix *a, int64_t m,
                                                                const scalar *x, range columns,
                                                                scalar *sums, scalar *dots) {
    WITH_USE(a, multiply_triangle, true, a, m, x, columns, sums, dots);
}

/* Only the general kernel prefetches far enough ahead for a matrix that comes from memory. */
void PER_ISA(multiply_columns)(const matrix *a, int64_t m, const scalar *x, range columns,
                               scalar *sums, scalar *dots) {
    assert(0 <= columns.begin && columns.begin <= columns.end);
    if (a->curve)
        PER_ISA(multiply_packed_columns)(a, m, x, columns, sums, dots);
    else if (!is_plain_triangle(a, m) || prefetches_columns(a, m))
        PER_ISA(multiply_any_columns)(a, m, x, columns, sums, dots);
    else
        WITH_USE(a, multiply_triangle, false, a, m, x, columns, sums, dots);
}
