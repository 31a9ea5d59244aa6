/* Sums in long double that remember how large their terms were, and the bounds on their errors. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* In the order of BLAS's letters s, d, c and z. */
enum ref_type { REF_S, REF_D, REF_C, REF_Z };

static inline bool ref_is_single(enum ref_type type) { return type == REF_S || type == REF_C; }
static inline bool ref_is_complex(enum ref_type type) { return type == REF_C || type == REF_Z; }

/* An element or a scalar of any type. A real one has no imaginary part. */
struct ref_value {
    double re, im;
};

/* Element `position` of an array. */
static inline struct ref_value ref_load(enum ref_type type, const void *array, int64_t position) {
    const float *singles = array;
    const double *doubles = array;
    switch (type) {
    case REF_S: return (struct ref_value){singles[position], 0};
    case REF_D: return (struct ref_value){doubles[position], 0};
    case REF_C: return (struct ref_value){singles[2 * position], singles[2 * position + 1]};
    default: return (struct ref_value){doubles[2 * position], doubles[2 * position + 1]};
    }
}

static inline bool ref_is_zero(struct ref_value v) { return v.re == 0 && v.im == 0; }

/* |re| + |im|, which is what BLAS means by the magnitude of a complex number. */
static inline long double ref_magnitude(struct ref_value v) { return fabsl(v.re) + fabsl(v.im); }

/* All zeros is the empty sum. */
struct ref_sum {
    long double re, im;
    long double size; /* the sum of the terms' magnitudes, to which rounding errors are relative */
    int64_t terms;    /* how many products of two elements it holds */
};

static inline struct ref_sum ref_exactly(struct ref_value v) {
    return (struct ref_sum){v.re, v.im, ref_magnitude(v), 0};
}

static inline struct ref_sum ref_plus(struct ref_sum a, struct ref_sum b) {
    return (struct ref_sum){a.re + b.re, a.im + b.im, a.size + b.size, a.terms + b.terms};
}

/* The product as complex numbers, in which a zero part times an infinite one gives NaN. */
static inline struct ref_sum ref_complex_times(struct ref_sum a, struct ref_sum b) {
    return (struct ref_sum){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.size * b.size,
                            a.terms + b.terms};
}

/* alpha x. An alpha without an imaginary part multiplies as a real number, so that an infinite
 * part of x leaves the other alone. */
static inline struct ref_sum ref_scaled(struct ref_value alpha, struct ref_sum x) {
    if (alpha.im != 0) return ref_complex_times(ref_exactly(alpha), x);
    return (struct ref_sum){alpha.re * x.re, x.im == 0 ? 0 : alpha.re * x.im,
                            fabs(alpha.re) * x.size, x.terms};
}

/* The distance from 1 to the next number of the type. */
double ref_epsilon(enum ref_type type);
double ref_least_normal(enum ref_type type);

/* (2 terms + 8) eps size. No order of summation in that type, in any rounding mode, is off by more
 * in either part: each term takes up to two roundings, and alpha, beta and a division a few. */
long double ref_worst_error(struct ref_sum sum, enum ref_type type);

/* What the same operations can lose beyond that, if subnormal numbers are flushed to zero. */
long double ref_underflow_error(struct ref_sum sum, enum ref_type type);

/* (4 + sqrt(terms)) eps size. Rounding errors of random sign stay far below that. It is for sums so
 * long that the worst error would let them lose a whole term. */
long double ref_likely_error(struct ref_sum sum, enum ref_type type);

/* Whether a number is within the bound of a finite one, or else the same infinity, or NaN too. */
bool ref_part_agrees(double found, long double wanted, long double bound);
/* The same for both parts. */
bool ref_agrees(struct ref_value found, struct ref_sum wanted, long double bound);
