#pragma once

#include <stddef.h>
#include <stdint.h>

enum { OTHERS_RESULT = -1 };

#ifdef FOREIGN
typedef int64_t integer;
void zdotu_(double _Complex *result, const integer *n, const double _Complex *x,
            const integer *incx, const double _Complex *y, const integer *incy);
#else
typedef int32_t integer;
double _Complex zdotu_(const integer *n, const double _Complex *x, const integer *incx,
                       const double _Complex *y, const integer *incy);
#endif

double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy);
void xerbla_(const char *routine, const int *position, size_t length);
void dpptrf_(void);
integer LAPACKE_first_pivot(double *column);
