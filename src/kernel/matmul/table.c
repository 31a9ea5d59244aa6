#include "kernel/matmul/registers.h"

#define TRIANGLES(_) _(multiply_by_triangle) _(solve_with_triangle)
#define KERNELS(_) _(pack) _(transpose) _(multiply_block) _(deliver) _(multiply_dots) TRIANGLES(_)
KERNEL_TABLE(matmul_kernels, KERNELS, .vector_rows = VEC, .strip_rows = STRIP_ROWS);
