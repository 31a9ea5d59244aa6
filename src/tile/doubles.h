/* From a double to any type, with one rounding. */
#pragma once

#include "tile/one_lane.h"

/* Every narrow type is encoded from an f32. Rounding to that f32 could land on one of the type's
 * ties, so an inexact one is instead cut towards zero and made odd, which no tie is. */
PORTABLE word rounded_to_odd(double value) {
    float nearest = (float)value;
    if (nearest == value || !(fabs(value) < 0x1p128)) return as_word(nearest);
    return (as_word(nearest) - (fabsf(nearest) > fabs(value))) | 1;
}

/* The f32 from which a value goes on to any type but i32. */
PORTABLE word f32_bound_for(tsr_type type, double value) {
    return type == TSR_F32 ? as_word((float)value) : rounded_to_odd(value);
}

PORTABLE word nearest_i32(double value) {
    if (isnan(value)) return 0;
    return (word)(int32_t)rint(fmin(fmax(value, (double)INT32_MIN), (double)INT32_MAX));
}
