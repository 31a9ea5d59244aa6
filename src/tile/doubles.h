/* From a double to any type, with one rounding. */
#pragma once

#include "tile/one_lane.h"

/* Every narrow type is encoded from an f32, so a double is first rounded to odd, for the reason
 * that tile/formats.h gives at CUT_TO_ODD. This keeps all that an f32 can hold, which among its
 * subnormals is no fixed number of bits. So it lets the conversion find the cut, and then corrects
 * that. */
PORTABLE word rounded_to_odd(double value) {
    float nearest = (float)value;
    bool is_in_range = fabs(value) < 0x1p128; /* A NaN is not. */
    if (nearest == value || !is_in_range) return as_word(nearest);
    bool has_grown = fabsf(nearest) > fabs(value);
    word towards_zero = has_grown ? as_word(nearest) - 1 : as_word(nearest);
    return towards_zero | 1;
}

/* The f32 from which a value goes on to any type but i32. */
PORTABLE word f32_bound_for(tsr_type type, double value) {
    return type == TSR_F32 ? as_word((float)value) : rounded_to_odd(value);
}

/* This saturates, and a NaN becomes 0. */
PORTABLE word nearest_i32(double value) {
    if (isnan(value)) return 0;
    return (word)(int32_t)rint(fmin(fmax(value, (double)INT32_MIN), (double)INT32_MAX));
}
