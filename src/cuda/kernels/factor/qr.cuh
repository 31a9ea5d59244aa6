/* A = Q R by Householder's reflectors H = I - tau v v^H, one column at a time.
 *
 *     beta | c c c      1. The leaders turn the column into beta and v, whose leading 1 is implied.
 *      v   | c c c      2. Each column of c goes to a few lanes, which take its product with v and
 *      v   | c c c         subtract that multiple of conj(tau) v. */
#pragma once

#include "cuda/kernels/factor/sheets.cuh"

/* The power of two that takes a magnitude near to 1. It stops short at the ends of the range, where
 * it or its reciprocal would not be a normal number. */
DEVICE int exponent_to_normalise(real_bits magnitude) {
    int biased = (int)(magnitude >> FRACTION_BITS);
    return EXPONENT_BIAS - (int)lesser(greater(biased, 1), 2 * EXPONENT_BIAS - 1);
}

DEVICE real add_square(number x, real sum) {
    sum = FMA(re_of(x), re_of(x), sum);
    return IS_COMPLEX ? FMA(im_of(x), im_of(x), sum) : sum;
}

/* The leaders find the H with H^H x = (beta, 0, ..., 0) for the first column x of `a`, and return
 * its tau. With alpha for x's first element,
 *
 *     beta = -sign(re alpha) |x|      tau = (beta - alpha) / beta      v = x / (alpha - beta)
 *
 * unless x is a real multiple of (1, 0, ..., 0) already: then tau is 0. x is first scaled by a
 * power of two, so that no square overflows, and none that matters underflows. */
DEVICE number make_reflector(crew c, place m, sheet a) {
    number alpha = entry(a, 0, 0);
    real_bits of_tail = largest_in(c, m - 1, 1, part_from(a, 1, 0));
    real_bits of_alpha = largest_part_bits(pair_of(alpha));
    bool is_done = of_tail == 0 && im_of(alpha) == 0;
    int exponent = exponent_to_normalise(of_tail > of_alpha ? of_tail : of_alpha);
    real scale = power_of_two(exponent);
    alpha = real_multiple(scale, alpha);

    real squares = 0;
    ROLLED (place i = 1 + c.lane; i < m; i += c.lanes)
        squares = add_square(real_multiple(scale, entry(a, i, 0)), squares);
    for (int bit = c.lanes / 2; bit > 0; bit >>= 1)
        squares += __shfl_xor_sync(ALL_LANES, squares, bit);
    __syncwarp(); /* every lane has read alpha */
    if (is_done) return zero();

    real beta = -LIBM(copysign)(LIBM(sqrt)(add_square(alpha, squares)), re_of(alpha));
    number gap = make_number(re_of(alpha) - beta, im_of(alpha));
    number reciprocal = number_of(pair_reciprocal(pair_of(gap)));
    ROLLED (place i = 1 + c.lane; i < m; i += c.lanes)
        set_entry(a, i, 0, product_of(reciprocal, real_multiple(scale, entry(a, i, 0))));
    if (c.lane == 0) set_entry(a, 0, 0, from_real(beta * power_of_two(-exponent)));
    return make_number(-re_of(gap) / beta, IS_COMPLEX ? -im_of(gap) / beta : 0);
}

/* How many lanes share a column. Fewer need fewer shuffles, so there are only as many as keep the
 * crew busy. In global memory, though, a whole warp should go down a contiguous column. */
DEVICE int sharers_log2_for(crew c, place n, sheet to) {
    int lanes_log2 = log2_up_to(c.lanes, c.size_log2);
    if (!IS_STAGED && !to.is_turned) return lanes_log2;
    return (int)lesser(c.size_log2 - log2_up_to(n, c.size_log2), lanes_log2);
}

/* C = (I - tau v v^H) C, for an m by n C. A tau of 0 leaves C as it is, even beside an Inf. */
DEVICE void reflect(crew c, place m, place n, sheet v, number tau, sheet to) {
    enum { AT_ONCE = IS_COMPLEX ? 2 : 4 }; /* rows that are loaded before any is stored */
    int sharers_log2 = sharers_log2_for(c, n, to);
    int sharers = 1 << sharers_log2;
    int share = c.rank & (sharers - 1);
    ROLLED (place first = 0; first < n; first += c.size >> sharers_log2) {
        place j = first + (c.rank >> sharers_log2);
        place end = j < n && !equals(tau, 0) ? m : 0;
        bool has_top = share == 0 && end > 0;
        number top = has_top ? entry(to, 0, j) : zero();
        number sum = top;
        for (place i = 1 + share; i < end; i += sharers)
            sum = multiply_add(conjugated_if(true, entry(v, i, 0)), entry(to, i, j), sum);
        number multiple = negated(product_of(tau, sum_of_lanes(sharers, sum)));

        if (has_top) set_entry(to, 0, j, add(top, multiple));
        ROLLED (place i = 1 + share; i < end; i += AT_ONCE * sharers) {
            number x[AT_ONCE];
            UNROLLED (r, AT_ONCE) {
                place row = i + r * sharers;
                x[r] = row < end ? multiply_add(multiple, entry(v, row, 0), entry(to, row, j))
                                 : zero();
            }
            UNROLLED (r, AT_ONCE)
                if (i + r * sharers < end) set_entry(to, i + r * sharers, j, x[r]);
        }
    }
    meet(c);
}

DEVICE void factor_qr(crew c, place m, place n, sheet a, number *tau) {
    ROLLED (place k = 0; k < lesser(m, n); k++) {
        sheet v = part_from(a, k, k);
        if (leads(c)) {
            number found = make_reflector(c, m - k, v);
            if (c.lane == 0) tau[k] = found;
        }
        meet(c);
        reflect(c, m - k, n - k - 1, v, conjugated_if(true, tau[k]), part_from(v, 0, 1));
    }
}
