/* From a tile product's sums to its results:
 *
 *     C = activation(alpha scale sum + beta C + bias)
 *
 * A sum is the bits of an f32, or with i8 factors of an i32. Sums are placed by C's lines, and a
 * `matrix` is a member of the batch, or in the workspace one split of a member.
 *
 * A quad is four neighbouring sums of a line. If it is whole and aligned, and C has 16 or 32 bits,
 * it takes one access. Any other goes element by element, by the same formulas. */
#pragma once

#include "cuda/instructions/pairs.cuh"
#include "cuda/kernels/tile/runs.cuh"
#include "tile/doubles.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

typedef four_words quad;
enum { MOST_QUADS = 4 }; /* that a thread delivers at once */

/* Where the data of one matrix of a batch starts. */
DEVICE char *start_of_member(const spacing *members, char *first, int64_t member) {
    char *start = members->list ? members->list[member] : first + member * members->stride;
#ifdef __CUDACC__
    __builtin_assume(__isGlobal(start)); /* or nvcc would use generic loads and stores */
#endif
    return start;
}

/* ---- The formulas ---- */

/* The bits of two f32, or of two i32 if that is the type of the product's scalars. */
typedef struct {
    word alpha, beta;
    float zero; /* what stands for beta C if beta is 0 */
} scalar_words;

DEVICE scalar_words scalars_of(const product_results *r) {
    return (scalar_words){scalar_bits(&r->factors, 0), scalar_bits(&r->factors, 1), 0};
}

DEVICE bool reads_c(const product_results *r, scalar_words s) {
    return r->factors.type == TSR_I32 ? s.beta != 0 : as_floats(s.beta) != 0;
}

typedef struct {
    float scale, bias;
} column_options;

/* Multiplying by 1 and adding -0 change no number. */
DEVICE column_options options_of(const product_results *r, int64_t column) {
    return (column_options){r->column_scales ? r->column_scales[column] : 1,
                            r->bias ? r->bias[column] : -0.0F};
}

/* In these two, `old` is C's element, or 0 if that is not read. It and the result are f32, except
 * that they are i32 if both the sums and C are. */

/* Scalars of i32 wrap around. With any others the arithmetic is in double, which holds any sum. */
DEVICE word integer_result(const product_results *r, scalar_words s, column_options column,
                           word sum, word old) {
    if (r->factors.type == TSR_I32) return s.alpha * sum + s.beta * old;
    tsr_type type = r->c.view.type;
    double x = (double)as_floats(s.alpha) * (int32_t)sum * column.scale;
    if (reads_c(r, s))
        x += as_floats(s.beta) * (type == TSR_I32 ? (double)(int32_t)old : as_floats(old));
    x += column.bias;
    if (r->rectifies && x <= 0) x = 0;
    return type == TSR_I32 ? nearest_i32(x) : f32_bound_for(type, x);
}

DEVICE word float_result(const product_results *r, scalar_words s, column_options column, word sum,
                         word old) {
    float alpha = as_floats(s.alpha);
    float x = reads_c(r, s) ? as_floats(s.beta) * as_floats(old) : s.zero;
    float first = r->column_scales ? alpha : 1;
    float second = r->column_scales ? column.scale : alpha;
    if (alpha != 0) x = fmaf(first * as_floats(sum), second, x);
    x += column.bias;
    return r->rectifies && x <= 0 ? 0 : as_word(x);
}

/* ---- One element ---- */

DEVICE tile_view matrix_of(const product_results *r, int64_t matrix) {
    tile_view c = r->c.view;
    c.data = start_of_member(&r->members, c.data, matrix);
    return c;
}

DEVICE bool has_integer_results(const product_results *r) {
    return r->in_integers && r->c.view.type == TSR_I32;
}

/* `at` must be inside C. */
DEVICE void deliver_sum(const product_results *r, scalar_words s, int64_t matrix, position at,
                        word sum) {
    tile_view c = matrix_of(r, matrix);
    int64_t index = index_of(&c, at.i, at.j);
    word x = sum;
    if (!r->keeps_sums) {
        word old = 0;
        if (reads_c(r, s)) {
            old = load_code(bits_of(c.type), &c, index);
            if (!has_integer_results(r)) old = decode(c.type, old);
        }
        column_options column = options_of(r, r->c.transposed ? at.i : at.j);
        x = r->in_integers ? integer_result(r, s, column, sum, old)
                           : float_result(r, s, column, sum, old);
        if (!has_integer_results(r)) x = encode(c.type, x, r->saturates);
    }
    store_code(bits_of(c.type), &c, index, x);
}

/* ---- Sums in the CPU's order ----
 *
 * There a total starts as beta C, and each chain enters it as fma(alpha, chain, total). With column
 * scales it starts as 0, and beta C comes at the end. */

DEVICE float start_of_total(const product_results *r, scalar_words s, int64_t matrix, position at) {
    if (r->column_scales || !reads_c(r, s)) return 0;
    tile_view c = matrix_of(r, matrix);
    word old = decode(c.type, load_code(bits_of(c.type), &c, index_of(&c, at.i, at.j)));
    return as_floats(s.beta) * as_floats(old);
}

/* What is left of the formula for such a total. */
DEVICE scalar_words scalars_after_chains(const product_results *r, scalar_words s) {
    if (r->column_scales) return (scalar_words){as_word(1), s.beta, 0};
    return (scalar_words){as_word(1), 0, -0.0F};
}

/* ---- Quads. `count` is a constant, and quad q is `step` lines after quad q - 1. ---- */

/* Where whole quads lie. */
typedef struct {
    char *first;
    int64_t step; /* in bytes */
    int inside;   /* how many of them C has */
} quad_places;

/* As f32, or as i32 if C is. */
DEVICE void load_quads(int count, tsr_type type, quad_places from, quad *old) {
    if (bits_of(type) == 32) {
        UNROLLED (q, count)
            if (q < from.inside) old[q] = *(const quad *)(from.first + q * from.step);
        return;
    }
    run codes[MOST_QUADS] = {{{0}}};
    UNROLLED (q, count)
        if (q < from.inside) codes[q] = load_words(2, from.first + q * from.step);
    UNROLLED (q, count) {
        UNROLLED (e, QUAD) {
            word code = code_in(16, &codes[q], e);
            old[q].words[e] = type == TSR_BF16
                                  ? decode(TSR_BF16, code)
                                  : as_word(__half2float(__ushort_as_half((uint16_t)code)));
        }
    }
}

DEVICE word rounded_pair(tsr_type type, const word *x) {
    float low = as_floats(x[0]);
    float high = as_floats(x[1]);
    return type == TSR_F16 ? round_to_f16_pair(low, high) : round_to_bf16_pair(low, high);
}

/* `type` is a constant. */
DEVICE void store_quads(int count, tsr_type type, quad_places to, const quad *x) {
    UNROLLED (q, count) {
        if (q >= to.inside) continue;
        if (bits_of(type) == 32) {
            *(quad *)(to.first + q * to.step) = x[q];
        } else {
            two_words codes = {
                {rounded_pair(type, x[q].words), rounded_pair(type, x[q].words + 2)}};
            *(two_words *)(to.first + q * to.step) = codes;
        }
    }
}

/* Brings each number but a NaN into the range of f32, f16 or bf16. */
DEVICE void saturate_quads(int count, tsr_type type, quad *x) {
    word largest = F32_INF - 1;
    if (type == TSR_F16) largest = largest_of(minifloat_of(TSR_F16));
    if (type == TSR_BF16) largest = decode(TSR_BF16, (F32_INF >> 16) - 1);
    UNROLLED (q, count) {
        UNROLLED (e, QUAD) {
            word *number = &x[q].words[e];
            if (fabsf(as_floats(*number)) > as_floats(largest))
                *number = largest | (*number & SIGN_BIT);
        }
    }
}

/* The whole formula. `in_integers` is a constant. */
DEVICE void apply_options(int count, bool in_integers, const product_results *r, scalar_words s,
                          position at, int step, quad_places places, quad *x) {
    quad old[MOST_QUADS] = {{{0}}};
    if (reads_c(r, s)) load_quads(count, r->c.view.type, places, old);
    column_options columns[QUAD];
    UNROLLED (e, QUAD) columns[e] = options_of(r, r->c.transposed ? at.i : at.j + e);
    bool varies_by_line = r->c.transposed && (r->column_scales || r->bias);
    UNROLLED (q, count) {
        if (q > 0 && varies_by_line && q < places.inside) {
            column_options of_line = options_of(r, at.i + q * step);
            UNROLLED (e, QUAD) columns[e] = of_line;
        }
        UNROLLED (e, QUAD) {
            word *sum = &x[q].words[e];
            *sum = in_integers ? integer_result(r, s, columns[e], *sum, old[q].words[e])
                               : float_result(r, s, columns[e], *sum, old[q].words[e]);
        }
    }
}

/* Whether all that a sum needs is to be multiplied by alpha, or in an integer type nothing. */
DEVICE bool is_plain(const product_results *r, scalar_words s) {
    if (r->keeps_sums) return true;
    if (reads_c(r, s) || r->column_scales || r->bias || r->rectifies) return false;
    if (!r->in_integers) return as_floats(s.alpha) != 0 && !r->saturates;
    return has_integer_results(r) && s.alpha == (r->factors.type == TSR_I32 ? 1 : as_word(1));
}

DEVICE word plain_result(tsr_type type, scalar_words s, word sum) {
    return type == TSR_I32 ? sum : as_word(fmaf(as_floats(s.alpha), as_floats(sum), s.zero));
}

DEVICE void store_in_type(int count, tsr_type type, quad_places to, const quad *x) {
    if (type == TSR_F16)
        store_quads(count, TSR_F16, to, x);
    else if (type == TSR_BF16)
        store_quads(count, TSR_BF16, to, x);
    else
        store_quads(count, TSR_F32, to, x);
}

DEVICE void deliver_whole_quads(int count, const product_results *r, scalar_words s, position at,
                                int step, quad_places places, quad *x) {
    tsr_type type = r->c.view.type;
    if (!r->keeps_sums && !(has_integer_results(r) && is_plain(r, s))) {
        if (r->in_integers)
            apply_options(count, true, r, s, at, step, places, x);
        else
            apply_options(count, false, r, s, at, step, places, x);
        if (r->saturates && type != TSR_I32) saturate_quads(count, type, x);
    }
    store_in_type(count, type, places, x);
}

/* Whether the quads of a matrix that lie inside it take one access each. */
DEVICE bool has_whole_quads(const product_results *r, const tile_view *c) {
    return r->takes_quads && ((uintptr_t)c->data & (QUAD * bits_of(c->type) / 8 - 1)) == 0;
}

/* For such a matrix, whose lines are evenly spaced. */
DEVICE quad_places places_of(const tile_view *c, position at, int step, int inside) {
    int bytes = bits_of(c->type) / 8;
    int64_t index = (c->down.first + at.i) * c->down.step + index_along(&c->across, at.j);
    return (quad_places){c->data + index * bytes, c->down.step * step * bytes, inside};
}

/* A rolled loop cannot index registers, so each quad and each sum in turn moves up to be first. */
DEVICE void deliver_singly(int count, const product_results *r, scalar_words s, int64_t matrix,
                           position at, int step, int inside, quad *sums) {
    int places = (int)least(QUAD, r->c.length - at.j);
    ROLLED (int q = 0; q < inside; q++) {
        quad own = sums[0];
        UNROLLED (later, count - 1) sums[later] = sums[later + 1];
        ROLLED (int e = 0; e < places; e++) {
            deliver_sum(r, s, matrix, (position){at.i + q * step, at.j + e}, own.words[0]);
            UNROLLED (later, QUAD - 1) own.words[later] = own.words[later + 1];
        }
    }
}

/* at.j is a multiple of QUAD. What lies outside C is dropped. The sums are used up. */
DEVICE void deliver_quads(int count, const product_results *r, scalar_words s, int64_t matrix,
                          position at, int step, quad *sums) {
    if (at.i >= r->c.lines || at.j >= r->c.length) return;
    int inside = ((int)least(r->c.lines - at.i, count * step) + step - 1) / step;
    tile_view c = matrix_of(r, matrix);
    if (has_whole_quads(r, &c) && at.j + QUAD <= r->c.length)
        deliver_whole_quads(count, r, s, at, step, places_of(&c, at, step, inside), sums);
    else
        deliver_singly(count, r, s, matrix, at, step, inside, sums);
}
