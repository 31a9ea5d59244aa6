#include "sum.h"

#include <float.h>

double ref_epsilon(enum ref_type type) { return ref_is_single(type) ? FLT_EPSILON : DBL_EPSILON; }

double ref_least_normal(enum ref_type type) { return ref_is_single(type) ? FLT_MIN : DBL_MIN; }

static long double most_roundings(struct ref_sum sum) { return (long double)(2 * sum.terms + 8); }

long double ref_worst_error(struct ref_sum sum, enum ref_type type) {
    return most_roundings(sum) * ref_epsilon(type) * sum.size;
}

long double ref_underflow_error(struct ref_sum sum, enum ref_type type) {
    return most_roundings(sum) * 2 * ref_least_normal(type);
}

long double ref_likely_error(struct ref_sum sum, enum ref_type type) {
    const double terms = sum.terms > 1 ? (double)sum.terms : 1;
    return (4 + sqrt(terms)) * ref_epsilon(type) * sum.size;
}

bool ref_part_agrees(double found, long double wanted, long double bound) {
    if (isnan(wanted)) return isnan(found);
    if (isinf(wanted)) return found == wanted;
    /* The bound is NaN where the other part of a complex number is. */
    return isfinite(found) && !(fabsl(found - wanted) > bound);
}

bool ref_agrees(struct ref_value found, struct ref_sum wanted, long double bound) {
    return ref_part_agrees(found.re, wanted.re, bound) &&
           ref_part_agrees(found.im, wanted.im, bound);
}
