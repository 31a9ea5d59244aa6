/* Sums over vectors: dot and asum.
 *
 * There are VECTOR_SUM_BYTES of running sums. The terms go to them in turn, and at the end they are
 * folded by halves. If there were only eight, that would be:
 *
 *     terms     0   1   2   3   4   5   6   7
 *               8   9  10  11  12  13  14  15  ...
 *     sums     s0  s1  s2  s3  s4  s5  s6  s7
 *     total    ((s0 + s4) + (s2 + s6)) + ((s1 + s5) + (s3 + s7))
 *
 * Rotating the sums only swaps the operands of some additions, so it changes no bit. Term 0 may
 * therefore go to whichever lane suits its address, and the registers may take turns. */
#include "kernel/vector/kernels.h"
#include "simd/reductions.h"
#include "simd/strided.h"

/* The registers that hold the running sums. */
enum { SUM_VECS = VECTOR_SUM_BYTES / VEC_BYTES };

/* Shorter vectors lose less to loads that cross a boundary than to a masked head. */
enum { WORTH_ALIGNING = 6 * VEC };

INLINE bool reads_y(term_kind kind) { return kind != MAGNITUDES; }
INLINE bool is_complex_product(term_kind kind) { return IS_COMPLEX && reads_y(kind); }

/* How many registers of sums take the terms from one register of x. Floats that are widened fill
 * two. So do complex products: (xr yr, xi yi) goes to the first, and (xr yi, xi yr) to the next. */
INLINE int sums_per_load(term_kind kind) {
    return is_complex_product(kind) || kind == WIDENED_PRODUCTS ? 2 : 1;
}

/* ---- Adding one register of x and y to sums_per_load(kind) sums ---- */

INLINE void add_terms(term_kind kind, vec *sums, vec x, vec y) {
    if (kind == WIDENED_PRODUCTS) {
        UNROLLED (half, 2)
            sums[half] = (vec)v_add_exact_product(v_widened(x, half), v_widened(y, half),
                                                  (wide_vec)sums[half]);
    } else if (is_complex_product(kind)) {
        x = v_in_register(x);
        y = v_in_register(y);
        sums[1] = v_fma(x, v_swap_parts(y), sums[1]);
        sums[0] = v_fma(x, y, sums[0]);
    } else if (reads_y(kind)) {
        sums[0] = v_fma(x, y, sums[0]);
    } else {
        sums[0] += v_abs(x);
    }
}

INLINE void add_whole(term_kind kind, vec *sums, const scalar *x, const scalar *y) {
    if (kind != WIDENED_PRODUCTS) {
        add_terms(kind, sums, v_load(x), v_load(y));
        return;
    }
    /* Widening each half as it is loaded saves taking a register apart. */
    UNROLLED (half, 2) {
        wide_vec wide_x = v_load_widened(x + half * VEC / 2);
        wide_vec wide_y = v_load_widened(y + half * VEC / 2);
        sums[half] = v_in_register((vec)v_add_exact_product(wide_x, wide_y, (wide_vec)sums[half]));
    }
}

INLINE void add_masked(term_kind kind, vec *sums, const scalar *x, const scalar *y, mask lanes) {
    add_terms(kind, sums, v_load_masked(x, lanes), v_load_masked(y, lanes));
}

/* n is from 1 to VEC - 1, and the steps are in bytes. */
INLINE void add_few_strided(term_kind kind, vec *sums, int64_t n, const scalar *x, int64_t x_step,
                            const scalar *y, int64_t y_step) {
    vec from_x = v_take_few_strided(x, x_step, n);
    vec from_y = reads_y(kind) ? v_take_few_strided(y, y_step, n) : from_x;
    add_terms(kind, sums, from_x, from_y);
}

/* ---- Folding ---- */

/* The result is in `wide` for widened products, and otherwise in `plain`. */
typedef struct {
    scalar plain;
    double wide;
} total;

/* A spare lane may have added +0 to a sum, which turns -0 into +0. Whether it did depends on the
 * register's width, so a sum that could be -0 ends by adding +0. */
INLINE total settled(real re, real im) { return (total){.plain = scalar_of(re + 0, im + 0)}; }

INLINE vec add_sums(term_kind kind, vec a, vec b) {
    return kind == WIDENED_PRODUCTS ? (vec)((wide_vec)a + (wide_vec)b) : a + b;
}

/* `used` is a power of two, and the registers from there on are known to hold +0. */
INLINE total fold(term_kind kind, vec sums[SUM_VECS], int used) {
    int kept_apart = is_complex_product(kind) ? 2 : 1;
    UNROLLED (round, __builtin_ctz(SUM_VECS)) {
        int half = (SUM_VECS / 2) >> round;
        UNROLLED (s, SUM_VECS / 2)
            if (s < half && half >= kept_apart && half < used)
                sums[s] = add_sums(kind, sums[s], sums[s + half]);
    }
    if (kind == WIDENED_PRODUCTS) {
        two_doubles last = (two_doubles)v_fold_to_quad(sums[0], true);
        return (total){.wide = last[0] + last[1] + 0};
    }
    two_reals straight = v_fold_to_two(sums[0]);
    if (kind == MAGNITUDES) return (total){.plain = straight.even + straight.odd}; /* never -0 */
    if (!IS_COMPLEX) return settled(straight.even + straight.odd, 0);
    two_reals crossed = v_fold_to_two(sums[1]);
    if (kind == PRODUCTS) return settled(straight.even - straight.odd, crossed.even + crossed.odd);
    return settled(straight.even + straight.odd, crossed.even - crossed.odd);
}

/* ---- The two forms ---- */

INLINE total sum_contiguous(term_kind kind, int64_t n, const scalar *x, const scalar *y) {
    assert(n >= 1);
    int per_load = sums_per_load(kind);
    int loads = SUM_VECS / per_load; /* in one turn of the running sums */
    vec sums[SUM_VECS];
    UNROLLED (s, SUM_VECS) sums[s] = v_zero();
    if (!reads_y(kind)) y = x;
    if (n <= VEC) {
        add_masked(kind, sums, x, y, first_scalars(n));
        return fold(kind, sums, per_load);
    }

    /* The head goes to the last lanes of the last sums, so the first whole load follows on. */
    if (__builtin_expect(n >= WORTH_ALIGNING, false) && scalars_to_boundary(x) != 0) {
        int64_t head = scalars_to_boundary(x);
        n -= head;
        x += head;
        y += head;
        add_masked(kind, sums + SUM_VECS - per_load, x - VEC, y - VEC,
                   v_lanes_from((VEC - head) * PARTS));
    }

    for (uint64_t turns = (uint64_t)n / (loads * VEC); turns > 0; turns--) {
        UNROLLED (v, SUM_VECS)
            if (v < loads) add_whole(kind, sums + v * per_load, x + v * VEC, y + v * VEC);
        x = advanced(x, loads * VEC_BYTES);
        y = reads_y(kind) ? advanced(y, loads * VEC_BYTES) : x;
    }

    /* Less than a turn is left, so the last of its loads is never whole. */
    int64_t rest = n & (loads * VEC - 1);
    if (__builtin_expect(rest == 0, true)) return fold(kind, sums, SUM_VECS);
    UNROLLED (v, SUM_VECS) {
        int i = v * VEC;
        if (v + 1 < loads && rest >= i + VEC)
            add_whole(kind, sums + v * per_load, x + i, y + i);
        else if (v < loads && rest > i)
            add_masked(kind, sums + v * per_load, x + i, y + i, first_scalars(rest - i));
    }
    return fold(kind, sums, SUM_VECS);
}

/* Sends the first sums to the back of the queue. A loop that rotates them need not be unrolled. */
INLINE void rotate_sums(term_kind kind, vec sums[SUM_VECS]) {
    vec rotated[SUM_VECS];
    UNROLLED (s, SUM_VECS) rotated[s] = sums[(s + sums_per_load(kind)) % SUM_VECS];
    UNROLLED (s, SUM_VECS) sums[s] = rotated[s];
}

INLINE total sum_strided(term_kind kind, int64_t n, in_vector x, in_vector y) {
    assert(n >= 1);
    int64_t x_step = step_of(x.inc);
    int64_t y_step = step_of(y.inc);
    vec sums[SUM_VECS];
    UNROLLED (s, SUM_VECS) sums[s] = v_zero();
    if (n < VEC) {
        add_few_strided(kind, sums, n, x.first, x_step, y.first, y_step);
        return fold(kind, sums, sums_per_load(kind));
    }
    for (uint64_t loads = (uint64_t)n / VEC; loads > 0; loads--) {
        vec from_x = v_take_strided(&x.first, x_step);
        vec from_y = reads_y(kind) ? v_take_strided(&y.first, y_step) : from_x;
        add_terms(kind, sums, from_x, from_y);
        rotate_sums(kind, sums);
    }
    int64_t rest = n & (VEC - 1);
    if (rest != 0) add_few_strided(kind, sums, rest, x.first, x_step, y.first, y_step);
    return fold(kind, sums, SUM_VECS);
}

#define DEFINE_SUMS(kind)                                                                          \
    scalar PER_ISA(contiguous_##kind)(int64_t n, in_vector x, in_vector y) {                       \
        return sum_contiguous(kind, n, x.first, y.first).plain;                                    \
    }                                                                                              \
    scalar PER_ISA(strided_##kind)(int64_t n, in_vector x, in_vector y) {                          \
        return sum_strided(kind, n, x, y).plain;                                                   \
    }
EACH_TERM(DEFINE_SUMS)

#ifdef TYPE_s
double PER_ISA(contiguous_wide_sum)(int64_t n, in_vector x, in_vector y) {
    return sum_contiguous(WIDENED_PRODUCTS, n, x.first, y.first).wide;
}

double PER_ISA(strided_wide_sum)(int64_t n, in_vector x, in_vector y) {
    return sum_strided(WIDENED_PRODUCTS, n, x, y).wide;
}
#endif
