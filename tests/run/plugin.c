/* A module such as Python's, which is opened locally and brings its own BLAS and xerbla_. */
#include "other_blas.h"

#include <stdio.h>

void xerbla_(const char *routine, const int *position, size_t length) {
    printf("the plugin heard %.*s %d\n", (int)length, routine, *position);
}

/* As 32 bits, this n is 1. As 64, it is negative. */
static const union {
    int64_t wide;
    integer n;
} odd = {1 - (INT64_C(1) << 32)};
static const integer one = 1;
static const double three = 3;

/* The caller of this one gets the BLAS's return. */
double tail_call(void) { return ddot_(&odd.n, &three, &one, &three, &one); }

void work(void) {
    double _Complex z = 2;
    double _Complex square;
#ifdef FOREIGN
    zdotu_(&square, &one, &z, &one, &z, &one);
#else
    square = zdotu_(&one, &z, &one, &z, &one);
#endif
    printf("ddot %g %g zdotu %g\n", ddot_(&one, &three, &one, &three, &one),
           ddot_(&odd.n, &three, &one, &three, &one), (double)square);
    printf("pivot %lld\n", (long long)LAPACKE_first_pivot((double[]){1, 2}));
    dpptrf_();
}
