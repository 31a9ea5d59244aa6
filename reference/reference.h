/* What each operation must give, from its definition, one element at a time and in long double.
 *
 * The tests and `tessera bench` share this code, and the library shares none of it. Operands are
 * described where they lie, and are only read. Only formats.c allocates, for its tables.
 *
 *   sum.h       a result with the size of its terms, and the error bounds that follow
 *   layout.h    where the elements of full, band and packed matrices and of vectors lie
 *   matrix.h    an operand: its layout, its type, and what is implied beside the stored elements
 *   products.h  levels 2 and 3, dot, axpy and geam
 *   vectors.h   the rest of level 1
 *   factors.h   LU, Cholesky, L D L^T and reflectors, as LAPACK stores them
 *   formats.h   the narrow number formats
 *   tiles.h     the layouts of tiles, block scales and products of tiles
 *
 * For example, this checks one element of dsymm from the left, with the lower triangle stored:
 *
 *   struct ref_matrix a = ref_general(REF_D, a_data, m, m, lda);
 *   a.layout = ref_triangle(a.layout, TSR_LOWER);
 *   a.structure = REF_SYMMETRIC;
 *   const struct ref_product p = {.alpha = {alpha, 0}, .a = a,
 *                                 .b = ref_general(REF_D, b_data, m, n, ldb),
 *                                 .beta = {beta, 0}, .c = ref_general(REF_D, old_c, m, n, ldc)};
 *   const struct ref_sum wanted = ref_product_element(&p, i, j);
 *   ... ref_agrees(found, wanted, ref_worst_error(wanted, REF_D)) */
#pragma once

#include "products.h"
#include "tiles.h"
#include "vectors.h"
