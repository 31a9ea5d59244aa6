/* What the launch code of level 3 shares. */
#pragma once

#include "cuda/matmul/arguments.h"
#include "cuda/typed.h"

/* Chooses a product's kernel, regions and splits, and launches it. With no terms, it scales C. */
void queue_product(visit *v, matmul_arguments m) PER_TYPE(queue_product);

/* The general method, and the same for a product without terms. */
void queue_regions(visit *v, const matmul_arguments *m) PER_TYPE(queue_regions);
void queue_scaling(visit *v, const matmul_arguments *m) PER_TYPE(queue_scaling);

/* Two kinds of product have kernels of their own, which leave C finished. These get a product that
 * has terms, and whose C runs down its columns. */

/* A batch whose members would leave most of a region empty. */
bool has_small_members(const matmul_arguments *m) PER_TYPE(has_small_members);
void queue_small_members(visit *v, matmul_arguments *m) PER_TYPE(queue_small_members);

/* A symmetric or Hermitian factor, on either side, against so few vectors that it pays to read the
 * stored half once, for itself and for its mirror image. */
bool goes_by_mirrors(const visit *v, const matmul_arguments *m) PER_TYPE(goes_by_mirrors);
void queue_mirrors(visit *v, const matmul_arguments *m) PER_TYPE(queue_mirrors);
