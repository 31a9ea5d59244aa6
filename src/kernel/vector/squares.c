/* Sums of squares for nrm2, whose error does not grow with the length.
 *
 * There is a running sum for each real of a 64-byte line, whatever the register width. The lines go
 * in blocks of six. The squares of a block's even lines make one chain and those of its odd lines
 * another, and the sum of the two joins the running sum. For floats that is a double. For doubles
 * it is a pair: a sum, and the sum of its rounding errors. The running sums are then folded by
 * halves.
 *
 * With u for one rounding, a block costs at most 4u, and the rest 2u. Up to 16 reals go without
 * running sums, and cost at most 5u. The root halves that and adds its own u, which makes 4u, or
 * 2 eps. Blocks start from the first element, so loads cannot be aligned. */
#include "kernel/vector/kernels.h"
#include "simd/reductions.h"
#include "simd/strided.h"

enum { BLOCK_LINES = 6, CHAINS = 2 };
/* This many reals go without running sums. More would break the bound above. */
enum { PLAIN_REALS = 16, PLAIN_LINES = PLAIN_REALS / (LINE * PARTS) };

/* The elements that are still to come. `step` is in bytes. */
typedef struct {
    const scalar *at;
    int64_t step;
} reader;

INLINE vec take_whole(int form, reader *x) {
    if (form == STRIDED) return v_take_strided(&x->at, x->step);
    x->at += VEC;
    return v_load(x->at - VEC);
}

/* The last elements, which are fewer than VEC, and then zeros. */
INLINE vec take_few(int form, const reader *x, int64_t count) {
    if (form == STRIDED) return v_take_few_strided(x->at, x->step, count);
    return v_load_masked(x->at, first_scalars(count));
}

INLINE vec in_range(square_kind kind, vec x) {
    if (kind == CAPPED_SQUARES) return v_abs_up_to(x, HUGE_PART);
    return x * (kind == SHRUNK_SQUARES ? SHRINK : GROW);
}

/* A block of the next `count` elements, which fill at most so many lines. */
INLINE void sum_block(square_kind kind, int form, int lines, bool whole, int64_t count, reader *x,
                      vec block[LINE_VECS]) {
    vec chains[CHAINS * LINE_VECS];
    UNROLLED (c, CHAINS * LINE_VECS) chains[c] = v_zero();
    UNROLLED (line, lines) {
        UNROLLED (v, LINE_VECS) {
            int64_t left = count - (line * LINE + v * VEC);
            if (!whole && left <= 0) break;
            vec term = whole || left >= VEC ? take_whole(form, x) : take_few(form, x, left);
            term = in_range(kind, term);
            vec *chain = &chains[line % CHAINS * LINE_VECS + v];
            *chain = line < CHAINS ? term * term : v_fma(term, term, *chain);
        }
        if (!whole && count <= (line + 1) * LINE) break;
    }
    UNROLLED (v, LINE_VECS) block[v] = lines > 1 ? chains[v] + chains[LINE_VECS + v] : chains[v];
}

#if REAL_BYTES == 4
typedef struct {
    wide_vec low, high; /* for the two halves of a vector of floats */
} running;

INLINE running join_block(running r, vec block) {
    return (running){r.low + v_widened(block, 0), r.high + v_widened(block, 1)};
}

INLINE running join_sums(running a, running b) { return (running){a.low + b.low, a.high + b.high}; }

INLINE compensated fold_lanes(running r) {
    two_doubles last = (two_doubles)v_fold_to_quad((vec)(r.low + r.high), true);
    return (compensated){last[0] + last[1], 0};
}
#else
typedef struct {
    vec sum, error;
} running;

/* This finds the error exactly if the sum is the larger. Otherwise it misses at most u of the
 * block, and is half the work of the exact way. */
INLINE running join_block(running r, vec block) {
    vec sum = r.sum + block;
    return (running){sum, r.error + (block - (sum - r.sum))};
}

INLINE running join_sums(running a, running b) {
    vec sum = a.sum + b.sum;
    return (running){sum, (a.error + b.error) + ROUNDED_AWAY(a.sum, b.sum, sum)};
}

INLINE compensated fold_lanes(running r) {
    UNROLLED (round, __builtin_ctz(LANES)) {
        int half = LANES / 2 >> round;
        r = join_sums(r, (running){v_trade_lanes(r.sum, half), v_trade_lanes(r.error, half)});
    }
    return (compensated){r.sum[0], r.error[0]};
}
#endif

INLINE compensated fold(running r[LINE_VECS]) {
    UNROLLED (round, __builtin_ctz(LINE_VECS)) {
        int half = LINE_VECS / 2 >> round;
        UNROLLED (v, LINE_VECS / 2)
            if (v < half) r[v] = join_sums(r[v], r[v + half]);
    }
    return fold_lanes(r[0]);
}

INLINE compensated sum_squares(square_kind kind, int form, int64_t n, in_vector vector) {
    reader x = {vector.first, form == STRIDED ? step_of(vector.inc) : 0};
    vec block[LINE_VECS];
    if (n <= PLAIN_LINES * LINE) {
        sum_block(kind, form, PLAIN_LINES, false, n, &x, block);
        two_reals last = v_fold_to_two(fold_line(block));
        return (compensated){(double)last.even + last.odd, 0};
    }
    running r[LINE_VECS];
    UNROLLED (v, LINE_VECS) r[v] = (running){0};
    for (; n >= BLOCK_LINES * LINE; n -= BLOCK_LINES * LINE) {
        sum_block(kind, form, BLOCK_LINES, true, n, &x, block);
        UNROLLED (v, LINE_VECS) r[v] = join_block(r[v], block[v]);
    }
    if (n > 0) {
        sum_block(kind, form, BLOCK_LINES, false, n, &x, block);
        UNROLLED (v, LINE_VECS) r[v] = join_block(r[v], block[v]);
    }
    return fold(r);
}

#define KERNELS(kind)                                                                              \
    compensated PER_ISA(contiguous_##kind)(int64_t n, in_vector x) {                               \
        return sum_squares(kind, CONTIGUOUS, n, x);                                                \
    }                                                                                              \
    compensated PER_ISA(strided_##kind)(int64_t n, in_vector x) {                                  \
        return sum_squares(kind, STRIDED, n, x);                                                   \
    }
EACH_SQUARE(KERNELS)
