/* The first element with the highest key. One pass finds that key and the first group of vectors
 * that holds it, with no branch that depends on the data; only that group is read again. */
#include "kernel/arithmetic.h"
#include "kernel/vector/kernels.h"
#include "simd/magnitude.h"

#include <math.h>

/* This many vectors spread the cost of the bookkeeping. Strided loads hide it anyway. */
enum { LARGEST_GROUP = 8 };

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

INLINE ivec keys_at(key_kind kind, int form, const scalar *x, int64_t step) {
    return keys_of(kind, form == STRIDED ? v_take_strided(&x, step) : v_load(x));
}

/* Every lane gets the highest of them. */
INLINE ivec highest(ivec v) {
    UNROLLED (round, VEC_LOG2) v = i_max(v, (ivec)v_opposite((vec)v, PARTS << round));
    return v;
}

INLINE winner first_of(uint32_t lanes, int64_t i, ivec top) {
    return (winner){i + (unsigned)__builtin_ctz(lanes) / PARTS, top[0]};
}

/* n is at least VEC, and the winner lies at or after i. */
INLINE winner first_with(ivec top, key_kind kind, int form, int64_t n, const scalar *x,
                         int64_t step, int64_t i) {
    for (;; i = min(i + VEC, n - VEC)) {
        uint32_t lanes = i_at_least_bits(keys_at(kind, form, offset_by(x, i * step), step), top);
        /* The end is tested too, in case another thread is writing x. */
        if (lanes || i == n - VEC) return first_of(lanes | 1U << (LANES - 1), i, top);
    }
}

/* Groups start on a boundary, but for the first and the last, which overlap their neighbours. */
INLINE winner search_groups(key_kind kind, int form, int vectors, int64_t n, const scalar *x,
                            int64_t step) {
    int64_t length = vectors * VEC;
    int64_t skew = form == STRIDED ? 0 : -scalars_to_boundary(x) & (VEC - 1);
    ivec best = i_splat(-1);
    ivec group = {0}; /* counts down, so that the first is the highest */
    ivec best_group = group;
    for (int64_t i = 0, next = length - skew;; i = min(next, n - length), next += length) {
        const scalar *at = advanced(x, i * step);
        ivec keys[2];
        UNROLLED (v, LARGEST_GROUP) {
            if (v >= vectors) continue;
            ivec more =
                keys_of(kind, form == STRIDED ? v_take_strided(&at, step) : v_load(at + v * VEC));
            keys[v % 2] = v < 2 ? more : i_max(keys[v % 2], more);
        }
        ivec top = level_nans(i_max(keys[0], keys[1]));
        best_group = i_if_greater(top, best, group, best_group);
        best = i_max(top, best);
        group -= 1;
        if (i == n - length) break;
    }
    ivec top = highest(best);
    int64_t first = -highest(i_if_greater(top, best, group, best_group))[0];
    return first_with(top, kind, form, n, x, step, clamp(first * length - skew, 0, n - length));
}

/* The same keys, one at a time in integer registers, for real types. */
INLINE winner search_few(key_kind kind, int64_t n, const scalar *x, int64_t step) {
    winner best = {0, -1};
    for (int64_t i = 0; i < n; i++, x = advanced(x, step)) {
        lane_integer key = 0;
        memcpy(&key, x, sizeof key);
        key &= ALL_BUT_SIGN;
        if (kind == BY_SMALLNESS) key = (infinity()[0] - key) & ALL_BUT_SIGN;
        if (key > infinity()[0]) return (winner){i, infinity()[0] + 1};
        best.index = key > best.key ? i : best.index;
        best.key = max(key, best.key);
    }
    return best;
}

INLINE winner search(key_kind kind, int form, int64_t n, const scalar *x, int64_t step) {
    if (!IS_COMPLEX && n < (form == STRIDED ? 2 * VEC : min(VEC, 5)))
        return search_few(kind, n, x, step);
    if (n < VEC) {
        vec few = form == STRIDED ? v_splat_scalar(x) : v_load_masked(x, first_scalars(n));
        for (int64_t i = 1; form == STRIDED && i < n; i++)
            few = v_fill_from(few, i, x = advanced(x, step));
        ivec keys = (ivec)v_select(first_scalars(n), (vec)keys_of(kind, few), v_zero());
        ivec top = level_nans(highest(keys));
        return first_of(i_at_least_bits(keys, top), 0, top);
    }
    int vectors = form == STRIDED ? 2 : LARGEST_GROUP;
    if (n > 2 * vectors * VEC) return search_groups(kind, form, vectors, n, x, step);
    ivec keys = keys_at(kind, form, offset_by(x, (n - VEC) * step), step);
    for (int64_t i = 0; i < n - VEC; i += VEC)
        keys = i_max(keys, keys_at(kind, form, offset_by(x, i * step), step));
    return first_with(level_nans(highest(keys)), kind, form, n, x, step, 0);
}

#define SIGNATURE(name) winner PER_ISA(name)(int64_t n, in_vector x)
#define KERNELS(kind)                                                                              \
    SIGNATURE(contiguous_##kind) { return search(kind, CONTIGUOUS, n, x.first, SCALAR_BYTES); }    \
    SIGNATURE(strided_##kind) { return search(kind, STRIDED, n, x.first, step_of(x.inc)); }
EACH_KEY(KERNELS)
