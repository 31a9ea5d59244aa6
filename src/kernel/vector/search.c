/* The first element with the highest key: iamax and iamin.
 *
 * A long vector goes in groups of registers. Each lane remembers the highest key that it has seen,
 * and the first group in which it saw that, with no branch that depends on the data:
 *
 *     keys of group 0     3  1  4  1
 *     keys of group 1     5  9  2  6
 *     keys of group 2     5  3  9  8
 *     highest key         5  9  9  8      The top key is 9,
 *     its first group     1  1  2  2      and the first group with it is 1.
 *
 * Only that group is then read again, to find the element. */
#include "kernel/vector/keys.h"
#include "simd/strided.h"

/* A contiguous group has this many registers, which share the cost of the remembering. A vector of
 * up to two groups is simply read twice. */
enum { GROUP_VECS = 8, MOST_READ_TWICE = 2 * GROUP_VECS * VEC };

/* Below these lengths, one scalar after another is done before a register of them could be
 * collected and folded. */
enum { FEW_CONTIGUOUS = 4, FEW_STRIDED = 12 };

/* Every lane gets the highest of them all. */
INLINE ivec highest(ivec v) {
    if (IS_COMPLEX) v = i_max(v, (ivec)v_swap_parts((vec)v));
    UNROLLED (round, VEC_LOG2)
        v = i_max(v, (ivec)v_pick((vec)v, (vec)v, scalar_numbers() ^ (1 << round)));
    return v;
}

/* `lanes` has a bit for each lane that holds the top key, in a register that starts at element i.
 */
INLINE winner first_in_register(uint32_t lanes, int64_t i, ivec top) {
    return (winner){.index = i + (unsigned)__builtin_ctz(lanes) / PARTS, .key = top[0]};
}

/* Finds the top key in a contiguous x, from element i on. n is at least VEC. */
INLINE winner first_with(ivec top, key_kind kind, int64_t n, const scalar *x, int64_t i) {
    /* If another thread is writing x, the key may have gone. The last element then stands in. */
    const uint32_t last_lane = 1U << (LANES - 1);
    while (true) {
        uint32_t lanes = i_at_least_bits(keys_of(kind, v_load(x + i)), top);
        if (lanes != 0 || i == n - VEC) return first_in_register(lanes | last_lane, i, top);
        i = min(i + VEC, n - VEC);
    }
}

/* A register that holds the group's highest key, in some lane. */
INLINE ivec keys_of_group(key_kind kind, const scalar *x) {
    _Static_assert(GROUP_VECS == 8, "the last step joins four pairs");
    ivec keys[GROUP_VECS / 2];
    UNROLLED (pair, GROUP_VECS / 2)
        keys[pair] =
            keys_of_two(kind, v_load(x + 2 * pair * VEC), v_load(x + (2 * pair + 1) * VEC));
    return i_max(i_max(keys[0], keys[1]), i_max(keys[2], keys[3]));
}

/* Group g starts at g*length - skew, which is on a boundary. The first and the last are moved to
 * lie within x, and so overlap their neighbours. A strided group is a single register, whose lanes
 * tell the element without a second reading. */
INLINE winner search_groups(key_kind kind, vector_form form, int64_t n, const scalar *x,
                            int64_t step) {
    int64_t length = form == STRIDED ? VEC : GROUP_VECS * VEC;
    int64_t skew = form == STRIDED ? 0 : -scalars_to_boundary(x) & (VEC - 1);
    assert(n >= length);

    /* A group's mark is -g, so that the first group has the highest. */
    ivec best_keys = i_splat(-1);
    ivec mark = {0};
    ivec best_marks = mark;
    int64_t start = 0;
    for (int64_t next_start = length - skew;; next_start += length) {
        const scalar *group = advanced(x, start * step);
        ivec keys = form == STRIDED ? keys_of(kind, v_take_strided(&group, step))
                                    : keys_of_group(kind, group);
        keys = with_equal_nans(keys);
        best_marks = i_if_greater(keys, best_keys, mark, best_marks);
        best_keys = i_max(keys, best_keys);
        mark -= 1;
        if (start == n - length) break;
        start = min(next_start, n - length);
    }

    /* The lanes that lack the top key drop out, by taking a mark that is below every group's. */
    ivec top = highest(best_keys);
    best_marks = i_if_greater(top, best_keys, mark, best_marks);
    ivec first_mark = highest(best_marks);
    start = clamp(-first_mark[0] * length - skew, 0, n - length);
    if (form == STRIDED)
        return first_in_register(i_at_least_bits(best_marks, first_mark), start, top);
    return first_with(top, kind, n, x, start);
}

INLINE winner search_singly(key_kind kind, int64_t n, const scalar *x, int64_t step) {
    winner best = {.index = 0, .key = -1};
    for (int64_t i = 0; i < n; i++) {
        int64_t key = key_of(kind, x);
        bool is_nan = key > bits_of_infinity()[0];
        if (is_nan) return (winner){.index = i, .key = bits_of_infinity()[0] + 1};
        best.index = key > best.key ? i : best.index;
        best.key = max(key, best.key);
        x = advanced(x, step);
    }
    return best;
}

/* x is contiguous, and n is below VEC. The spare lanes get the lowest key, and come last. */
INLINE winner search_one_register(key_kind kind, int64_t n, const scalar *x) {
    mask lanes = first_scalars(n);
    ivec keys = (ivec)v_select(lanes, (vec)keys_of(kind, v_load_masked(x, lanes)), v_zero());
    ivec top = with_equal_nans(highest(keys));
    return first_in_register(i_at_least_bits(keys, top), 0, top);
}

/* x is contiguous, and n is at least VEC. The last register overlaps the one before. */
INLINE winner search_by_reading_twice(key_kind kind, int64_t n, const scalar *x) {
    ivec keys = keys_of(kind, v_load(x + n - VEC));
    for (int64_t i = 0; i < n - VEC; i += VEC) keys = i_max(keys, keys_of(kind, v_load(x + i)));
    return first_with(with_equal_nans(highest(keys)), kind, n, x, 0);
}

INLINE winner search_contiguous(key_kind kind, int64_t n, const scalar *x) {
    assert(n >= 1);
    if (n < min(VEC, FEW_CONTIGUOUS)) return search_singly(kind, n, x, SCALAR_BYTES);
    if (n < VEC) return search_one_register(kind, n, x);
    if (n > MOST_READ_TWICE) return search_groups(kind, CONTIGUOUS, n, x, SCALAR_BYTES);
    return search_by_reading_twice(kind, n, x);
}

INLINE winner search_strided(key_kind kind, int64_t n, in_vector x) {
    assert(n >= 1);
    int64_t step = step_of(x.inc);
    if (n < max(VEC, FEW_STRIDED)) return search_singly(kind, n, x.first, step);
    return search_groups(kind, STRIDED, n, x.first, step);
}

#define DEFINE_SEARCHES(kind)                                                                      \
    winner PER_ISA(contiguous_##kind)(int64_t n, in_vector x) {                                    \
        return search_contiguous(kind, n, x.first);                                                \
    }                                                                                              \
    winner PER_ISA(strided_##kind)(int64_t n, in_vector x) { return search_strided(kind, n, x); }
EACH_KEY(DEFINE_SEARCHES)
