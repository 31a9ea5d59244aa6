/* The number type of this compilation. The build defines one of TYPE_s, TYPE_d, TYPE_c and TYPE_z,
 * and TYPE_LETTER as that letter. The GPU's kernels use this too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* These two keep one of their arguments and drop the other, which need not be valid in this type.
 */
#if defined TYPE_s || defined TYPE_c
#define BY_PRECISION(if_float, if_double) if_float
#else
#define BY_PRECISION(if_float, if_double) if_double
#endif

#if defined TYPE_s || defined TYPE_d
#define BY_DOMAIN(if_real, if_complex) if_real
#else
#define BY_DOMAIN(if_real, if_complex) if_complex
#endif

typedef BY_PRECISION(float, double) real;

#define REAL_BYTES BY_PRECISION(4, 8)
#define IS_COMPLEX BY_DOMAIN(0, 1)
#define PARTS BY_DOMAIN(1, 2) /* the reals in a scalar */
#define SCALAR_BYTES (REAL_BYTES * PARTS)

/* Any matrix but a general one is square, and only one half of it is stored. */
typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
