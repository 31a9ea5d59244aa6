/* Sums over vectors. Folding by halves gives the same bits under any rotation of the running sums,
 * so the first of them may be wherever the addresses suit, and they may take turns in a register.
 */
#include "kernel/arithmetic.h"
#include "kernel/vector/kernels.h"
#include "simd/magnitude.h"

enum {
    SUMS = SUM_BYTES / VEC_BYTES,
    WORTH_ALIGNING = 16 * VEC, /* shorter vectors lose less to split loads than to a masked one */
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
    if (kind == WIDENED_PRODUCTS) { /* these products are exact */
        UNROLLED (half, 2)
            sum[half] = add(kind, sum[half], (vec)(v_widen(x, half) * v_widen(y, half)));
    } else if (reads_y(kind)) {
        if (IS_COMPLEX) {
            x = v_in_register(x);
            y = v_in_register(y);
            sum[1] = v_fma(x, v_swap_parts(y), sum[1]);
        }
        sum[0] = v_fma(x, y, sum[0]);
    } else if (kind == MAGNITUDES) {
        sum[0] += v_abs(x);
    } else {
        x = kind == CAPPED_SQUARES ? v_abs_up_to(x, HUGE_PART)
                                   : x * (kind == SHRUNK_SQUARES ? SHRINK : GROW);
        sum[0] = v_fma(x, x, sum[0]);
    }
}

/* Adds to the first sums, and sends them to the back of the queue. */
INLINE void add_in_turn(term_kind kind, vec sums[SUMS], vec x, vec y) {
    add_terms(kind, sums, x, y);
    vec turned[SUMS];
    UNROLLED (s, SUMS) turned[s] = sums[(s + sums_per_vector(kind)) % SUMS];
    UNROLLED (s, SUMS) sums[s] = turned[s];
}

INLINE total fold(term_kind kind, vec sums[SUMS]) {
    int kept = is_complex_product(kind) ? 2 : 1;
    UNROLLED (round, __builtin_ctz(SUMS)) {
        int half = SUMS / 2 >> round;
        UNROLLED (s, SUMS / 2)
            if (s < half && half >= kept) sums[s] = add(kind, sums[s], sums[s + half]);
    }
    UNROLLED (round, __builtin_ctz(LANES)) {
        int half = LANES / 2 >> round;
        UNROLLED (s, 2)
            if (s < kept && half >= sums_per_vector(kind))
                sums[s] = add(kind, sums[s], v_opposite(sums[s], half));
    }
    if (kind == WIDENED_PRODUCTS) return (total){((wide_vec)sums[0])[0], 0};
    if (!is_complex_product(kind)) return (total){sums[0][0], 0};
    if (kind == PRODUCTS) return (total){sums[0][0] - sums[0][1], sums[1][0] + sums[1][1]};
    return (total){sums[0][0] + sums[0][1], sums[1][0] - sums[1][1]};
}

INLINE total sum_contiguous(term_kind kind, int64_t n, const scalar *x, const scalar *y) {
    int vectors = SUMS / sums_per_vector(kind);
    vec sums[SUMS];
    UNROLLED (s, SUMS) sums[s] = v_zero();
    if (!reads_y(kind)) y = x;
    if (n >= vectors * VEC) {
        int64_t head = scalars_to_boundary(x);
        if (head && n >= WORTH_ALIGNING) {
            mask last = v_lanes_from((VEC - head) * PARTS);
            n -= head, x += head, y += head;
            add_in_turn(kind, sums, v_load_masked(x - VEC, last), v_load_masked(y - VEC, last));
        }
        for (; n >= vectors * VEC; n -= vectors * VEC, x += vectors * VEC, y += vectors * VEC)
            UNROLLED (v, SUMS)
                if (v < vectors)
                    add_terms(kind, sums + v * sums_per_vector(kind), v_load(x + v * VEC),
                              v_load(y + v * VEC));
    }
    for (; n >= VEC; n -= VEC, x += VEC, y += VEC) add_in_turn(kind, sums, v_load(x), v_load(y));
    if (n) {
        mask first = first_scalars(n);
        add_terms(kind, sums, v_load_masked(x, first), v_load_masked(y, first));
    }
    return fold(kind, sums);
}

INLINE total sum_strided(term_kind kind, int64_t n, in_vector x, in_vector y) {
    vec sums[SUMS];
    UNROLLED (s, SUMS) sums[s] = v_zero();
    for (; n >= VEC; n -= VEC, x.first += VEC * x.inc, y.first += VEC * y.inc) {
        vec a = v_load_strided(x.first, x.inc);
        vec b = !reads_y(kind) ? a : y.inc == 1 ? v_load(y.first) : v_load_strided(y.first, y.inc);
        add_in_turn(kind, sums, a, b);
    }
    if (n) {
        vec a = v_load_first_strided(x.first, x.inc, n);
        add_terms(kind, sums, a, reads_y(kind) ? v_load_first_strided(y.first, y.inc, n) : a);
    }
    return fold(kind, sums);
}

#define SIGNATURE(name) total PER_ISA(name)(int64_t n, in_vector x, in_vector y)
#define KERNELS(kind)                                                                              \
    SIGNATURE(contiguous_##kind) { return sum_contiguous(kind, n, x.first, y.first); }             \
    SIGNATURE(strided_##kind) { return sum_strided(kind, n, x, y); }
EACH_TERM(KERNELS)
