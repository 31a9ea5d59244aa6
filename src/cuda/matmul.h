/* What the launch code of level 3 shares. */
#pragma once

#include "cuda/typed.h"

#include "cuda/matmul_arguments.h"

/* Chooses the tiles and splits. With no terms, it scales C. */
#define queue_product TYPED(queue_product)
void queue_product(visit *v, matmul_arguments m);

/* The same product, told as its transpose. C must be general. */
INLINE matmul_arguments transposed_product(matmul_arguments m) {
    matmul_arguments t = m;
    t.left = m.right;
    t.right = m.left;
    t.c_row_step = m.c_column_step;
    t.c_column_step = m.c_row_step;
    return t;
}
