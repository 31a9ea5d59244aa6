/* Another BLAS, whose results are easy to tell from Tessera's. With FOREIGN, its plain names take
 * 64-bit integers and zdotu_ has Intel's convention. Its LAPACK has a routine that only
 * reports an error, and a LAPACKE that calls through the loader. */
#include "other_blas.h"

#include <stdio.h>
#include <stdlib.h>

int32_t isamax_(const integer *n, const float *x, const integer *incx) {
    (void)x, (void)incx;
    return *n > 0 ? (int32_t)*n : 0;
}

double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy) {
    (void)n, (void)x, (void)incx, (void)y, (void)incy;
    return OTHERS_RESULT;
}

#ifdef FOREIGN
void zdotu_(double _Complex *result, const integer *n, const double _Complex *x,
            const integer *incx, const double _Complex *y, const integer *incy) {
    (void)x, (void)incx, (void)y, (void)incy;
    *result = *n > 0 ? OTHERS_RESULT : 0;
}
#else
double _Complex zdotu_(const integer *n, const double _Complex *x, const integer *incx,
                       const double _Complex *y, const integer *incy) {
    (void)x, (void)incx, (void)y, (void)incy;
    return *n > 0 ? OTHERS_RESULT : 0;
}
#endif

/* As a weak definition, this is not bound to its caller by any compiler. */
__attribute__((weak)) void dgetrf_(const integer *m, const integer *n, const double *a,
                                   const integer *lda, const integer *pivots, integer *info) {
    (void)m, (void)n, (void)a, (void)lda, (void)pivots;
    *info = OTHERS_RESULT;
}

void dgemm_(void) { abort(); }
void cblas_dgemm(void) { abort(); }
void cblas_xerbla(void) { abort(); }

void xerbla_(const char *routine, const int *position, size_t length) {
    printf("the other BLAS heard %.*s %d\n", (int)length, routine, *position);
}

void dpptrf_(void) { xerbla_("DPPTRF", &(int){4}, 6); }

/* The row that it takes for the first pivot of a column of two. */
integer LAPACKE_first_pivot(double *column) {
    integer pivot = -1;
    integer info = -1;
    dgetrf_(&(integer){2}, &(integer){1}, column, &(integer){2}, &pivot, &info);
    return info == 0 ? pivot : OTHERS_RESULT;
}
