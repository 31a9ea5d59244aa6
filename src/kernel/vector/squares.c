/* Sums of squares for nrm2, whose error does not grow with the length.
 *
 * There is a running sum for each real of a line, whatever the register width. The lines go in
 * groups of six, whose squares are added in plain arithmetic, by two chains:
 *
 *     line 0 --> line 2 --> line 4 --.
 *                                    (+) --> the running sum, in twice the precision
 *     line 1 --> line 3 --> line 5 --'
 *
 * For floats the running sum is a double. For doubles it is a pair: a sum, and the sum of its
 * rounding errors. At the end, the running sums are folded by halves.
 *
 * With u for one rounding, a group costs at most 4u, and the rest 2u. Up to 16 reals go without
 * running sums, and cost at most 5u. The root halves that and adds its own u, which makes 4u, or
 * 2 eps. Groups start from the first element, so the loads cannot be aligned. */
#include "kernel/vector/kernels.h"
#include "simd/reductions.h"
#include "simd/strided.h"

enum { PLAIN_LINES = NRM2_PLAIN_REALS / (LINE * PARTS), GROUP_SCALARS = NRM2_GROUP_LINES * LINE };

/* ---- One group ---- */

/* The elements that are still to come. */
typedef struct {
    const scalar *next;
    int64_t step; /* in bytes, and only for the strided form */
} reader;

INLINE vec take_whole(vector_form form, reader *x) {
    if (form == STRIDED) return v_take_strided(&x->next, x->step);
    x->next += VEC;
    return v_load(x->next - VEC);
}

/* The last elements, which are fewer than VEC, and then zeros. */
INLINE vec take_few(vector_form form, const reader *x, int64_t count) {
    if (form == STRIDED) return v_take_few_strided(x->next, x->step, count);
    return v_load_masked(x->next, first_scalars(count));
}

INLINE vec brought_into_range(squares_kind kind, vec x) {
    if (kind == CAPPED_SQUARES) return v_abs_up_to(x, NRM2_HUGE_PART);
    return x * (kind == SHRUNK_SQUARES ? NRM2_SHRINK : NRM2_GROW);
}

/* Sums the squares of the next `lines` lines into one line, `group`. Unless those lines are known
 * to be `whole`, they end after `count` elements. */
INLINE void sum_group(squares_kind kind, vector_form form, int lines, bool whole, int64_t count,
                      reader *x, vec group[LINE_VECS]) {
    _Static_assert(NRM2_CHAINS == 2, "the last step adds two chains");
    vec chains[NRM2_CHAINS * LINE_VECS];
    UNROLLED (c, NRM2_CHAINS * LINE_VECS) chains[c] = v_zero();
    UNROLLED (line, lines) {
        UNROLLED (v, LINE_VECS) {
            int64_t left = count - (line * LINE + v * VEC);
            if (!whole && left <= 0) break;
            vec reals = whole || left >= VEC ? take_whole(form, x) : take_few(form, x, left);
            reals = brought_into_range(kind, reals);
            vec *chain = &chains[line % NRM2_CHAINS * LINE_VECS + v];
            bool starts_chain = line < NRM2_CHAINS;
            *chain = starts_chain ? reals * reals : v_fma(reals, reals, *chain);
        }
        if (!whole && count <= (line + 1) * LINE) break;
    }
    UNROLLED (v, LINE_VECS) group[v] = lines > 1 ? chains[v] + chains[LINE_VECS + v] : chains[v];
}

/* ---- The running sums for one register of reals, in twice their precision ---- */

#if REAL_BYTES == 4
typedef struct {
    wide_vec low, high; /* for the two halves of a register of floats */
} running_sums;

INLINE running_sums add_group(running_sums sums, vec group) {
    return (running_sums){sums.low + v_widened(group, 0), sums.high + v_widened(group, 1)};
}

INLINE running_sums add_sums(running_sums a, running_sums b) {
    return (running_sums){a.low + b.low, a.high + b.high};
}

INLINE compensated fold_lanes(running_sums sums) {
    two_doubles last = (two_doubles)v_fold_to_quad((vec)(sums.low + sums.high), true);
    return (compensated){.sum = last[0] + last[1], .error = 0};
}
#else
typedef struct {
    vec sum, error;
} running_sums;

/* This finds the rounding error exactly if the running sum is larger than the group's. Otherwise it
 * misses at most u of the group, and it is half the work of ROUNDED_AWAY, which is always exact. */
INLINE running_sums add_group(running_sums sums, vec group) {
    vec sum = sums.sum + group;
    return (running_sums){sum, sums.error + (group - (sum - sums.sum))};
}

INLINE running_sums add_sums(running_sums a, running_sums b) {
    vec sum = a.sum + b.sum;
    return (running_sums){sum, (a.error + b.error) + ROUNDED_AWAY(a.sum, b.sum, sum)};
}

INLINE compensated fold_lanes(running_sums sums) {
    UNROLLED (round, __builtin_ctz(LANES)) {
        int half = (LANES / 2) >> round;
        running_sums traded = {v_trade_lanes(sums.sum, half), v_trade_lanes(sums.error, half)};
        sums = add_sums(sums, traded);
    }
    return (compensated){.sum = sums.sum[0], .error = sums.error[0]};
}
#endif

INLINE compensated fold(running_sums sums[LINE_VECS]) {
    UNROLLED (round, __builtin_ctz(LINE_VECS)) {
        int half = (LINE_VECS / 2) >> round;
        UNROLLED (v, LINE_VECS / 2)
            if (v < half) sums[v] = add_sums(sums[v], sums[v + half]);
    }
    return fold_lanes(sums[0]);
}

/* ---- The whole vector ---- */

INLINE compensated sum_squares(squares_kind kind, vector_form form, int64_t n, in_vector vector) {
    assert(n >= 1 && n <= NRM2_MOST_ELEMENTS);
    reader x = {.next = vector.first, .step = form == STRIDED ? step_of(vector.inc) : 0};
    vec group[LINE_VECS];
    if (n <= PLAIN_LINES * LINE) {
        sum_group(kind, form, PLAIN_LINES, false, n, &x, group);
        two_reals last = v_fold_to_two(fold_line(group));
        return (compensated){.sum = (double)last.even + last.odd, .error = 0};
    }
    running_sums sums[LINE_VECS];
    UNROLLED (v, LINE_VECS) sums[v] = (running_sums){0};
    for (; n >= GROUP_SCALARS; n -= GROUP_SCALARS) {
        sum_group(kind, form, NRM2_GROUP_LINES, true, n, &x, group);
        UNROLLED (v, LINE_VECS) sums[v] = add_group(sums[v], group[v]);
    }
    if (n > 0) {
        sum_group(kind, form, NRM2_GROUP_LINES, false, n, &x, group);
        UNROLLED (v, LINE_VECS) sums[v] = add_group(sums[v], group[v]);
    }
    return fold(sums);
}

#define DEFINE_SQUARES(kind)                                                                       \
    compensated PER_ISA(contiguous_##kind)(int64_t n, in_vector x) {                               \
        return sum_squares(kind, CONTIGUOUS, n, x);                                                \
    }                                                                                              \
    compensated PER_ISA(strided_##kind)(int64_t n, in_vector x) {                                  \
        return sum_squares(kind, STRIDED, n, x);                                                   \
    }
EACH_SQUARES(DEFINE_SQUARES)
