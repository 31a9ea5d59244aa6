/* A sheet is a member's matrix, or a part of one, in shared or in global memory. Its steps may be
 * exchanged or negative, so each method is written for a lower triangle alone:
 *
 *     u u u                       u . .                     u . .
 *     . u u    transposed is      u u .     and reversed    u u .    from the last element back
 *     . . u                       u u u                     u u u */
#pragma once

#include "cuda/kernels/factor/crews.cuh"

typedef struct {
    number *first;
    place down, across; /* from an element to the next in its column, and in its row */
    bool is_turned;     /* its rows are contiguous, and not its columns */
    bool conjugated;    /* for `entry`. A sheet that is written is not. */
} sheet;

DEVICE sheet sheet_at(number *first, place pitch) { return (sheet){first, 1, pitch, false, false}; }

DEVICE number *address_of(sheet a, place i, place j) {
    return a.first + (i * a.down + j * a.across);
}

DEVICE number entry(sheet a, place i, place j) {
    return conjugated_if(a.conjugated, *address_of(a, i, j));
}

DEVICE void set_entry(sheet a, place i, place j, number x) { *address_of(a, i, j) = x; }

/* The part that starts at (i, j). */
DEVICE sheet part_from(sheet a, place i, place j) {
    a.first = address_of(a, i, j);
    return a;
}

/* After a choice between two whole sheets, nvcc would no longer know which memory this one is in.
 */
DEVICE sheet transposed_if(bool wanted, sheet a) {
    place down = a.down;
    a.down = wanted ? a.across : down;
    a.across = wanted ? down : a.across;
    a.is_turned = a.is_turned != wanted;
    return a;
}

DEVICE sheet conjugated_sheet_if(bool wanted, sheet a) {
    a.conjugated = a.conjugated != wanted;
    return a;
}

DEVICE sheet adjoint_if(bool wanted, sheet a) {
    return conjugated_sheet_if(wanted, transposed_if(wanted, a));
}

/* The first `rows` rows, from the last to the first. */
DEVICE sheet upside_down(sheet a, place rows) {
    a = part_from(a, rows - 1, 0);
    a.down = -a.down;
    return a;
}

/* The same for both the rows and the columns of a square. */
DEVICE sheet reversed(sheet a, place n) {
    a = part_from(upside_down(a, n), 0, n - 1);
    a.across = -a.across;
    return a;
}

DEVICE void exchange_in_column(sheet a, place j, place one, place other) {
    number x = entry(a, one, j);
    number y = entry(a, other, j);
    set_entry(a, one, j, y);
    set_entry(a, other, j, x);
}

/* A half of a square, with its diagonal. Its value is the sign that i - j may have. */
typedef enum { UPPER_HALF = -1, BOTH_HALVES, LOWER_HALF } square_half;

DEVICE bool is_in(square_half kept, place i, place j) { return kept * (i - j) >= 0; }

/* ---- Numbers ---- */

DEVICE number negated(number x) { return make_number(-re_of(x), -im_of(x)); }

/* x / d, for any x and d. */
DEVICE number divided(number x, number d) {
    if (IS_COMPLEX && is_safe_divisor(pair_of(d)))
        return product_of(number_of(pair_reciprocal(pair_of(d))), x);
    return quotient(x, d);
}

/* 2^exponent, which must be a normal number. */
DEVICE real power_of_two(int exponent) {
    real_bits bits = (real_bits)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
    real power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* The magnitude_bits of the largest part of any element. Each warp finds it for itself. */
DEVICE real_bits largest_in(crew c, place rows, place columns, sheet a) {
    real_bits largest = 0;
    for (place j = 0; j < columns; j++) {
        for (place i = c.lane; i < rows; i += c.lanes) {
            real_bits bits = largest_part_bits(pair_of(entry(a, i, j)));
            if (bits > largest) largest = bits;
        }
    }
    return largest_of_lanes(c.lanes, largest);
}

/* LAPACK's info for a triangle: the first zero on its diagonal, counting from 1, or 0. */
DEVICE int32_t first_zero_on_diagonal(crew c, place n, sheet a) {
    real_bits from_end = 0;
    for (place k = c.lane; k < n && from_end == 0; k += c.lanes)
        if (equals(entry(a, k, k), 0)) from_end = n - k;
    from_end = largest_of_lanes(c.lanes, from_end);
    return from_end == 0 ? 0 : (int32_t)(n - from_end + 1);
}
