/* Sums that keep what their additions round away, for the CPU and the GPU's kernels alike. However
 * many terms there are, the result is about as accurate as one addition. */
#pragma once

#include <math.h>

/* The value is sum + error. */
typedef struct {
    double sum, error;
} compensated;

/* What sum = a + b has lost, exactly, whichever of the two is larger: Knuth's two-sum. It is a
 * macro because they may be vectors. */
#define ROUNDED_AWAY(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

INLINE compensated add_compensated(compensated a, compensated b) {
    double sum = a.sum + b.sum;
    compensated total = {sum, (a.error + b.error) + ROUNDED_AWAY(a.sum, b.sum, sum)};
    return total;
}

/* The value of a sum of squares. An infinite one has a NaN for its error, and when rounding down
 * the error of an empty one is -0. */
INLINE double total_of_squares(compensated c) {
    return isfinite(c.sum) ? fabs(c.sum + c.error) : c.sum;
}
