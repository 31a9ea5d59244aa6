/* What the launch code of level 3 shares. */
#pragma once

#include "cuda/matmul_arguments.h"
#include "cuda/typed.h"

/* Chooses a product's kernel, regions and splits, and launches it. With no terms, it scales C. */
void queue_product(visit *v, matmul_arguments m) PER_TYPE(queue_product);
