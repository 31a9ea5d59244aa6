/* The number type of this compilation: the build defines TYPE_s, TYPE_d, TYPE_c or TYPE_z. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined TYPE_s || defined TYPE_c
#define REAL_BYTES 4
typedef float real;
#else
#define REAL_BYTES 8
typedef double real;
#endif

/* PARTS is the number of reals in a scalar. */
#if defined TYPE_s || defined TYPE_d
#define IS_COMPLEX 0
#define PARTS 1
#else
#define IS_COMPLEX 1
#define PARTS 2
#endif

#define SCALAR_BYTES (REAL_BYTES * PARTS)

typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
