/* The number type of this compilation: the build defines TYPE_s, TYPE_d, TYPE_c or TYPE_z. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
