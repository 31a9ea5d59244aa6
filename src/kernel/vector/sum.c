/* Sums over vectors. Folding by halves gives the same bits under any rotation of the running sums,
 * so the first may be wherever the addresses suit, and they may take turns in a register. */
#include "kernel/vector/kernels.h"
#include "simd/reductions.h"
#include "simd/strided.h"

enum {
    SUMS = SUM_BYTES / VEC_BYTES,
    WORTH_ALIGNING = 6 * VEC, /* shorter vectors lose less to split loads than to a masked one */
};

INLINE bool reads_y(term_kind kind) { return kind <= WIDENED_PRODUCTS; }
INLINE bool is_complex_product(term_kind kind) { return IS_COMPLEX && reads_y(kind); }

/* Floats that are widened fill two vectors. So do complex products: (xr yr, xi yi) goes to one sum,
 * and (xr yi, xi yr) to the next. */
INLINE int sums_per_vector(term_kind kind) {
    return is_complex_product(kind) || kind == WIDENED_PRODUCTS ? 2 : 1;
}

INLINE vec add(term_kind kind, vec a, vec b) {
    return kind == WIDENED_PRODUCTS ? (vec)((wide_vec)a + (wide_vec)b) : a + b;
}

INLINE void add_terms(term_kind kind, vec *sum, vec x, vec y) {
    if (kind == WIDENED_PRODUCTS) {
        UNROLLED (half, 2)
            sum[half] = (vec)v_add_exact_product(v_widened(x, half), v_widened(y, half),
                                                 (wide_vec)sum[half]);
    } else if (reads_y(kind)) {
        if (IS_COMPLEX) {
            x = v_in_register(x);
            y = v_in_register(y);
            sum[1] = v_fma(x, v_swap_parts(y), sum[1]);
        }
        sum[0] = v_fma(x, y, sum[0]);
    } else {
        sum[0] += v_abs(x);
    }
}

/* Adds to the first sums, and sends them to the back of the queue. */
INLINE void add_in_turn(term_kind kind, vec sums[SUMS], vec x, vec y) {
    add_terms(kind, sums, x, y);
    vec turned[SUMS];
    UNROLLED (s, SUMS) turned[s] = sums[(s + sums_per_vector(kind)) % SUMS];
    UNROLLED (s, SUMS) sums[s] = turned[s];
}

/* One of the two is the sum. */
typedef struct {
    scalar plain;
    double wide;
} total;

INLINE total settled(real re, real im) { return (total){.plain = scalar_of(re + 0, im + 0)}; }

/* Only the first `used` sums can be other than +0, a power of two. */
INLINE total fold(term_kind kind, vec sums[SUMS], int used) {
    int kept = is_complex_product(kind) ? 2 : 1;
    UNROLLED (round, __builtin_ctz(SUMS)) {
        int half = SUMS / 2 >> round;
        UNROLLED (s, SUMS / 2)
            if (s < half && half >= kept && half < used)
                sums[s] = add(kind, sums[s], sums[s + half]);
    }
    if (kind == WIDENED_PRODUCTS) {
        two_doubles last = (two_doubles)v_fold_to_quad(sums[0], true);
        return (total){.wide = last[0] + last[1] + 0};
    }
    two_reals a = v_fold_to_two(sums[0]);
    if (!reads_y(kind)) return (total){.plain = a.even + a.odd}; /* no term is -0 */
    if (!IS_COMPLEX) return settled(a.even + a.odd, 0);
    two_reals b = v_fold_to_two(sums[1]);
    return kind == PRODUCTS ? settled(a.even - a.odd, b.even + b.odd)
                            : settled(a.even + a.odd, b.even - b.odd);
}

/* Loading the halves that are to be widened saves taking them apart. */
INLINE void add_whole(term_kind kind, vec *sums, const scalar *x, const scalar *y) {
    if (kind != WIDENED_PRODUCTS) {
        add_terms(kind, sums, v_load(x), v_load(y));
        return;
    }
    UNROLLED (half, 2) {
        wide_vec a = v_load_widened(x + half * VEC / 2), b = v_load_widened(y + half * VEC / 2);
        sums[half] = v_in_register((vec)v_add_exact_product(a, b, (wide_vec)sums[half]));
    }
}

INLINE void add_masked(term_kind kind, vec *sums, const scalar *x, const scalar *y, mask m) {
    add_terms(kind, sums, v_load_masked(x, m), v_load_masked(y, m));
}

INLINE total sum_contiguous(term_kind kind, int64_t n, const scalar *x, const scalar *y) {
    int each = sums_per_vector(kind);
    int vectors = SUMS / each;
    vec sums[SUMS];
    UNROLLED (s, SUMS) sums[s] = v_zero();
    if (!reads_y(kind)) y = x;
    if (n <= VEC) {
        add_masked(kind, sums, x, y, first_scalars(n));
        return fold(kind, sums, each);
    }
    if (__builtin_expect(n >= WORTH_ALIGNING, 0) && scalars_to_boundary(x)) {
        int64_t head = scalars_to_boundary(x);
        n -= head, x += head, y += head;
        add_masked(kind, sums + SUMS - each, x - VEC, y - VEC, v_lanes_from((VEC - head) * PARTS));
    }
    for (uint64_t left = (uint64_t)n / (vectors * VEC); left; left--) {
        UNROLLED (v, SUMS)
            if (v < vectors) add_whole(kind, sums + v * each, x + v * VEC, y + v * VEC);
        x = advanced(x, vectors * VEC_BYTES);
        y = reads_y(kind) ? advanced(y, vectors * VEC_BYTES) : x;
    }
    n &= vectors * VEC - 1;
    if (__builtin_expect(n == 0, 1)) return fold(kind, sums, SUMS);
    UNROLLED (v, SUMS) {
        if (v + 1 < vectors && n >= (v + 1) * VEC)
            add_whole(kind, sums + v * each, x + v * VEC, y + v * VEC);
        else if (v < vectors && n > v * VEC)
            add_masked(kind, sums + v * each, x + v * VEC, y + v * VEC, first_scalars(n - v * VEC));
    }
    return fold(kind, sums, SUMS);
}

/* n is from 1 to VEC - 1. */
INLINE void add_few(term_kind kind, vec *sums, int64_t n, const scalar *x, int64_t x_step,
                    const scalar *y, int64_t y_step) {
    vec a = v_take_few_strided(x, x_step, n);
    add_terms(kind, sums, a, reads_y(kind) ? v_take_few_strided(y, y_step, n) : a);
}

INLINE total sum_strided(term_kind kind, int64_t n, in_vector x, in_vector y) {
    int64_t x_step = step_of(x.inc), y_step = step_of(y.inc);
    vec sums[SUMS];
    UNROLLED (s, SUMS) sums[s] = v_zero();
    if (n < VEC) {
        add_few(kind, sums, n, x.first, x_step, y.first, y_step);
        return fold(kind, sums, sums_per_vector(kind));
    }
    for (uint64_t left = (uint64_t)n / VEC; left; left--) {
        vec a = v_take_strided(&x.first, x_step);
        add_in_turn(kind, sums, a, reads_y(kind) ? v_take_strided(&y.first, y_step) : a);
    }
    if (n % VEC) add_few(kind, sums, n & (VEC - 1), x.first, x_step, y.first, y_step);
    return fold(kind, sums, SUMS);
}

#define SIGNATURE(name) PER_ISA(name)(int64_t n, in_vector x, in_vector y)
#define KERNELS(type, name, kind, field)                                                           \
    type SIGNATURE(contiguous_##name) { return sum_contiguous(kind, n, x.first, y.first).field; }  \
    type SIGNATURE(strided_##name) { return sum_strided(kind, n, x, y).field; }
#define PLAIN_KERNELS(kind) KERNELS(scalar, kind, kind, plain)
EACH_TERM(PLAIN_KERNELS)

#ifdef TYPE_s
KERNELS(double, wide_sum, WIDENED_PRODUCTS, wide)
#endif
