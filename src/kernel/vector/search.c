/* The first element with the highest key. One pass finds that key and the first group of vectors
 * that holds it, with no branch that depends on the data; only that group is read again. */
#include "kernel/vector/kernels.h"
#include "simd/reductions.h"
#include "simd/strided.h"

#include <math.h>

/* This many vectors spread the cost of the bookkeeping. */
enum { GROUP = 8 };

INLINE bool seeks_largest(key_kind kind) { return kind == BY_SIZE || kind == BY_TINY_SIZE; }
INLINE ivec infinity(void) { return (ivec)v_splat(INFINITY); }

INLINE vec part_sizes(key_kind kind, vec x) {
    return kind >= BY_TINY_SIZE ? v_abs_up_to(x, 1) : v_abs(x) * (real)0.5;
}

INLINE ivec keys_by_size(key_kind kind, vec size) {
    if (seeks_largest(kind)) return (ivec)size;
    return (infinity() - (ivec)size) & ALL_BUT_SIGN; /* a NaN wraps round to the top */
}

/* Both lanes of a complex scalar get its key. Those of NaNs still differ. */
INLINE ivec keys_of(key_kind kind, vec x) {
    vec parts = IS_COMPLEX ? part_sizes(kind, x) : v_abs(x);
    return keys_by_size(kind, IS_COMPLEX ? parts + v_swap_parts(parts) : parts);
}

INLINE ivec level_nans(ivec keys) { return i_min(keys, infinity() + 1); }

/* Every lane gets the highest of them. */
INLINE ivec highest(ivec v) {
    if (IS_COMPLEX) v = i_max(v, (ivec)v_swap_parts((vec)v));
    UNROLLED (round, VEC_LOG2)
        v = i_max(v, (ivec)v_pick((vec)v, (vec)v, scalar_numbers() ^ 1 << round));
    return v;
}

INLINE winner first_of(uint32_t lanes, int64_t i, ivec top) {
    return (winner){i + (unsigned)__builtin_ctz(lanes) / PARTS, top[0]};
}

/* x is contiguous, n is at least VEC, and the winner lies at or after i. */
INLINE winner first_with(ivec top, key_kind kind, int64_t n, const scalar *x, int64_t i) {
    for (;; i = min(i + VEC, n - VEC)) {
        uint32_t lanes = i_at_least_bits(keys_of(kind, v_load(x + i)), top);
        /* The end is tested too, in case another thread is writing x. */
        if (lanes || i == n - VEC) return first_of(lanes | 1U << (LANES - 1), i, top);
    }
}

#define PAIRED(l, part)                                                                            \
    (QUAD_START(l) + (l)*2 % QUAD_LANES + (part) + (l)*2 / QUAD_LANES % 2 * LANES)
#define PAIRED_REAL(l) PAIRED(l, 0)
#define PAIRED_IMAGINARY(l) PAIRED(l, 1)

/* The keys of two vectors in one, in any order. Complex ones all fit. */
INLINE ivec keys_of_two(key_kind kind, vec x, vec y) {
    if (!IS_COMPLEX) return i_max(keys_of(kind, x), keys_of(kind, y));
    vec a = part_sizes(kind, x), b = part_sizes(kind, y);
    return keys_by_size(kind, SHUFFLE(a, b, PAIRED_REAL) + SHUFFLE(a, b, PAIRED_IMAGINARY));
}

INLINE ivec keys_of_group(key_kind kind, const scalar *x) {
    ivec keys[GROUP / 2];
    UNROLLED (v, GROUP / 2)
        keys[v] = keys_of_two(kind, v_load(x + 2 * v * VEC), v_load(x + (2 * v + 1) * VEC));
    return i_max(i_max(keys[0], keys[1]), i_max(keys[2], keys[3]));
}

/* Groups start on a boundary, but for the first and the last, which overlap their neighbours.
 * A strided group is one vector, and need not be read again. */
INLINE winner search_groups(key_kind kind, int form, int64_t n, const scalar *x, int64_t step) {
    int64_t length = form == STRIDED ? VEC : GROUP * VEC;
    int64_t skew = form == STRIDED ? 0 : -scalars_to_boundary(x) & (VEC - 1);
    ivec best = i_splat(-1);
    ivec group = {0}; /* counts down, so that the first is the highest */
    ivec best_group = group;
    for (int64_t i = 0, next = length - skew;; i = min(next, n - length), next += length) {
        const scalar *at = advanced(x, i * step);
        ivec keys = level_nans(form == STRIDED ? keys_of(kind, v_take_strided(&at, step))
                                               : keys_of_group(kind, at));
        best_group = i_if_greater(keys, best, group, best_group);
        best = i_max(keys, best);
        group -= 1;
        if (i == n - length) break;
    }
    ivec top = highest(best);
    best_group = i_if_greater(top, best, group, best_group);
    ivec first = highest(best_group);
    int64_t start = clamp(-first[0] * length - skew, 0, n - length);
    if (form == STRIDED) return first_of(i_at_least_bits(best_group, first), start, top);
    return first_with(top, kind, n, x, start);
}

INLINE real part_size(key_kind kind, real part) {
    real size = (real)fabs(part);
    return kind < BY_TINY_SIZE ? size * (real)0.5 : size < 1 ? size : 1;
}

/* keys_of, for one scalar. */
INLINE lane_integer key_of(key_kind kind, const scalar *x) {
    lane_integer key = 0;
    real size = IS_COMPLEX ? part_size(kind, __real__ * x) + part_size(kind, __imag__ * x) : 0;
    memcpy(&key, IS_COMPLEX ? &size : (const real *)x, sizeof key);
    key &= ALL_BUT_SIGN;
    return seeks_largest(kind) ? key : (infinity()[0] - key) & ALL_BUT_SIGN;
}

/* A few scalars are done before a vector of them is collected and folded. */
INLINE winner search_few(key_kind kind, int64_t n, const scalar *x, int64_t step) {
    winner best = {0, -1};
    for (int64_t i = 0; i < n; i++, x = advanced(x, step)) {
        int64_t key = key_of(kind, x);
        if (key > infinity()[0]) return (winner){i, infinity()[0] + 1};
        best.index = key > best.key ? i : best.index;
        best.key = max(key, best.key);
    }
    return best;
}

INLINE winner search(key_kind kind, int form, int64_t n, const scalar *x, int64_t step) {
    if (n < (form == STRIDED ? max(VEC, 12) : min(VEC, 4))) return search_few(kind, n, x, step);
    if (n < VEC) {
        mask m = first_scalars(n);
        ivec keys = (ivec)v_select(m, (vec)keys_of(kind, v_load_masked(x, m)), v_zero());
        ivec top = level_nans(highest(keys));
        return first_of(i_at_least_bits(keys, top), 0, top);
    }
    if (form == STRIDED || n > 2 * GROUP * VEC) return search_groups(kind, form, n, x, step);
    ivec keys = keys_of(kind, v_load(x + n - VEC));
    for (int64_t i = 0; i < n - VEC; i += VEC) keys = i_max(keys, keys_of(kind, v_load(x + i)));
    return first_with(level_nans(highest(keys)), kind, n, x, 0);
}

#define SIGNATURE(name) winner PER_ISA(name)(int64_t n, in_vector x)
#define KERNELS(kind)                                                                              \
    SIGNATURE(contiguous_##kind) { return search(kind, CONTIGUOUS, n, x.first, SCALAR_BYTES); }    \
    SIGNATURE(strided_##kind) { return search(kind, STRIDED, n, x.first, step_of(x.inc)); }
EACH_KEY(KERNELS)
