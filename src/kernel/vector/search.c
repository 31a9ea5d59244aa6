/* The first element with the highest key. One pass finds that key and the first group of vectors
 * that holds it, with no branch that depends on the data; only that group is read again. */
#include "kernel/arithmetic.h"
#include "kernel/vector/kernels.h"
#include "simd/magnitude.h"

#include <math.h>

INLINE ivec infinity(void) { return (ivec)v_splat(INFINITY); }

/* Both lanes of a complex scalar get its key. Those of NaNs still differ. */
INLINE ivec keys_of(key_kind kind, vec x) {
    vec size = v_abs(x);
    if (IS_COMPLEX) {
        size = kind >= BY_TINY_SIZE ? v_abs_up_to(x, 1) : size * (real)0.5;
        size += v_swap_parts(size);
    }
    if (kind == BY_SIZE || kind == BY_TINY_SIZE) return (ivec)size;
    return (infinity() - (ivec)size) & ALL_BUT_SIGN; /* a NaN wraps round to the top */
}

INLINE ivec level_nans(ivec keys) { return i_min(keys, infinity() + 1); }

INLINE ivec keys_at(key_kind kind, int form, in_vector x, int64_t i) {
    return keys_of(kind, form == STRIDED ? v_load_strided(x.first + i * x.inc, x.inc)
                                         : v_load(x.first + i));
}

/* Every lane gets the highest of them. */
INLINE ivec highest(ivec v, int nearest) {
    UNROLLED (round, __builtin_ctz(LANES))
        if (1 << round >= nearest) v = i_max(v, (ivec)v_opposite((vec)v, 1 << round));
    return v;
}

INLINE winner first_of(uint32_t lanes, int64_t i, ivec top) {
    return (winner){i + __builtin_ctz(lanes) / PARTS, top[0]};
}

/* n is at least VEC, and the winner lies at or after i. */
INLINE winner first_with(ivec top, key_kind kind, int form, int64_t n, in_vector x, int64_t i) {
    for (;; i = min(i + VEC, n - VEC)) {
        uint32_t lanes = i_greater_bits(keys_at(kind, form, x, i), top - 1);
        /* The end is tested too, in case another thread is writing x. */
        if (lanes || i == n - VEC) return first_of(lanes | 1U << (LANES - 1), i, top);
    }
}

/* Groups start on a boundary, but for the first and the last, which overlap their neighbours. */
INLINE winner search_groups(key_kind kind, int form, int vectors, int64_t n, in_vector x) {
    int64_t length = vectors * VEC;
    int64_t skew = form == STRIDED ? 0 : -scalars_to_boundary(x.first) & (VEC - 1);
    ivec best = i_splat(-1);
    ivec group = {0}; /* counts down, so that the first is the highest */
    ivec best_group = group;
    for (int64_t i = 0, next = length - skew;; i = min(next, n - length), next += length) {
        ivec keys[2] = {keys_at(kind, form, x, i)};
        UNROLLED (v, 8) {
            if (v == 0 || v >= vectors) continue;
            ivec more = keys_at(kind, form, x, i + v * VEC);
            keys[v % 2] = v == 1 ? more : i_max(keys[v % 2], more);
        }
        ivec top = level_nans(vectors > 1 ? i_max(keys[0], keys[1]) : keys[0]);
        best_group = i_if_greater(top, best, group, best_group);
        best = i_max(top, best);
        group -= 1;
        if (i == n - length) break;
    }
    ivec top = highest(best, PARTS);
    int64_t first = -highest(i_if_greater(top, best, group, best_group), PARTS)[0];
    return first_with(top, kind, form, n, x, clamp(first * length - skew, 0, n - length));
}

INLINE winner search(key_kind kind, int form, int64_t n, in_vector x) {
    if (n < VEC) {
        vec few = form == STRIDED ? v_load_first_strided(x.first, x.inc, n)
                                  : v_load_masked(x.first, first_scalars(n));
        ivec keys = (ivec)v_select(first_scalars(n), (vec)keys_of(kind, few), v_zero());
        ivec top = level_nans(highest(keys, PARTS));
        return first_of(i_greater_bits(keys, top - 1), 0, top);
    }
    /* Eight vectors spread the cost of the bookkeeping. Strided loads hide it anyway. */
    int vectors = form == STRIDED ? 1 : 8;
    if (n > (vectors + 1) * VEC) return search_groups(kind, form, vectors, n, x);
    ivec keys = keys_at(kind, form, x, n - VEC);
    for (int64_t i = 0; i < n - VEC; i += VEC) keys = i_max(keys, keys_at(kind, form, x, i));
    return first_with(level_nans(highest(keys, PARTS)), kind, form, n, x, 0);
}

#define SIGNATURE(name) winner PER_ISA(name)(int64_t n, in_vector x)
#define KERNELS(kind)                                                                              \
    SIGNATURE(contiguous_##kind) { return search(kind, CONTIGUOUS, n, x); }                        \
    SIGNATURE(strided_##kind) { return search(kind, STRIDED, n, x); }
EACH_KEY(KERNELS)
