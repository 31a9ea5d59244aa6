/* The ways in which the suites draw their sizes. */
#pragma once

#include "case.h"

/* Each sets the sizes of its suite's shape number index. */
typedef void size_maker(struct test_case *c, int64_t index, uint64_t *random);

size_maker dense_small, dense_medium, dense_large, dense_long, dense_huge;
size_maker band_small, band_narrow, band_by_rows, band_long, band_wide, band_widest, band_huge,
    band_long_and_wide;
size_maker product_small, product_blocked, product_skinny, product_wide, product_large,
    product_huge, product_tiny;
size_maker general_tiny, general_small, general_medium, general_thin, general_long, general_tall,
    general_large, general_skinny, general_deep, general_blocked, general_skinny_and_deep,
    general_deepest, general_widest;

/* For gbmv: splits k diagonals into kl and ku, and makes most matrices other than square. */
void split_band(struct test_case *c, uint64_t *random);
