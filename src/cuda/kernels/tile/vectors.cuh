/* Level 1 on f16 and bf16, with the arithmetic in f32.
 *
 * A block takes a piece of the vectors at a time, and its threads take the piece's runs in turn:
 *
 *     run of the piece    0   1  ... 255 | 256 257 ... 511          VECTOR_RUNS times
 *     thread              0   1  ... 255 |  0   1  ... 255
 *
 * A thread's runs of one piece are its share. Sums go through tallies, as those of
 * kernels/vector/reductions.cuh do. */
#pragma once

#include "cuda/kernels/tally.cuh"
#include "cuda/kernels/tile/decode.cuh"
#include "tile/doubles.h"

enum {
    ELEMENT_BITS = 16,
    SHARE_GAP = RUN * THREADS, /* from one of a share's runs to the next */
};

/* These three take the run that starts at element i, in a vector that ends before `end`. */

DEVICE bool is_whole_run(const uint16_t *v, int64_t inc, int64_t i, int64_t end) {
    return inc == 1 && (uintptr_t)(v + i) % ACCESS_BYTES == 0 && i + RUN <= end;
}

/* Zeros stand in for what lies past the end. */
DEVICE run load_elements(const uint16_t *v, int64_t inc, int64_t i, int64_t end) {
    if (is_whole_run(v, inc, i, end)) return load_words(words_in(ELEMENT_BITS, RUN), v + i);
    run r = {{0}};
    UNROLLED (e, RUN)
        if (i + e < end) insert_code(ELEMENT_BITS, &r, e, v[(i + e) * inc]);
    return r;
}

DEVICE void store_elements(uint16_t *v, int64_t inc, int64_t i, int64_t end, const run *r) {
    if (is_whole_run(v, inc, i, end)) {
        store_words(words_in(ELEMENT_BITS, RUN), v + i, r->words);
    } else {
        UNROLLED (e, RUN)
            if (i + e < end) v[(i + e) * inc] = (uint16_t)code_in(ELEMENT_BITS, r, e);
    }
}

DEVICE void widen(tsr_type type, const run *r, float x[RUN]) {
    decode_run(ELEMENT_BITS, type, r, NULL, 1, x);
}

/* The code of the nearest f16 or bf16. */
DEVICE word narrowed(tsr_type type, float x) {
    return type == TSR_F16 ? __half_as_ushort(__float2half_rn(x)) : encode_bf16(as_word(x), false);
}

DEVICE void store_narrowed(tsr_type type, uint16_t *v, int64_t inc, int64_t i, int64_t end,
                           const float x[RUN]) {
    run r = {{0}};
    UNROLLED (e, RUN) insert_code(ELEMENT_BITS, &r, e, narrowed(type, x[e]));
    store_elements(v, inc, i, end, &r);
}

/* In a routine of a single vector, y is x. */
typedef struct {
    run x[VECTOR_RUNS];
    run y[VECTOR_RUNS];
} vector_share;

DEVICE vector_share load_share(const narrow_vectors *v, int64_t i, int64_t end) {
    vector_share s;
    UNROLLED (k, VECTOR_RUNS) s.x[k] = load_elements(v->x, v->incx, i + k * SHARE_GAP, end);
    UNROLLED (k, VECTOR_RUNS) {
        s.y[k] = has_two_vectors(v->kind) ? load_elements(v->y, v->incy, i + k * SHARE_GAP, end)
                                          : s.x[k];
    }
    return s;
}

/* ---- scal, axpy and rot ---- */

/* A rotation's c and s are alpha and beta. As in the reference, x is stored after y, which decides
 * the result where the two overlap. */
DEVICE void update_share(const narrow_vectors *v, float alpha, float beta, int64_t i, int64_t end) {
    vector_share s = load_share(v, i, end);
    UNROLLED (k, VECTOR_RUNS) {
        float x[RUN];
        float y[RUN];
        widen(v->type, &s.x[k], x);
        widen(v->type, &s.y[k], y);
        if (v->kind == NARROW_SCALE) {
            UNROLLED (e, RUN) y[e] *= alpha;
        }
        if (v->kind == NARROW_AXPY) {
            UNROLLED (e, RUN) y[e] = fmaf(alpha, x[e], y[e]);
        }
        if (v->kind == NARROW_ROTATE) {
            UNROLLED (e, RUN) {
                float new_x = fmaf(alpha, x[e], beta * y[e]);
                y[e] = fmaf(alpha, y[e], -beta * x[e]);
                x[e] = new_x;
            }
        }
        store_narrowed(v->type, v->y, v->incy, i + k * SHARE_GAP, end, y);
        if (v->kind == NARROW_ROTATE)
            store_narrowed(v->type, v->x, v->incx, i + k * SHARE_GAP, end, x);
    }
}

/* In order, thread 0 of a single block takes one element after another, each as a share that ends
 * right after it. */
KERNEL(update_narrow, narrow_arguments, 4) {
    const narrow_vectors *v = &p.vectors;
    float alpha = as_floats(scalar_bits(&v->factors, 0));
    float beta = as_floats(scalar_bits(&v->factors, 1));
    float alpha_without_effect = v->kind == NARROW_SCALE ? 1 : 0;
    if (v->kind != NARROW_ROTATE && alpha == alpha_without_effect) return;
    if (v->in_order && threadIdx.x > 0) return;

    int64_t step = v->in_order ? 1 : (int64_t)gridDim.x * NARROW_PIECE_LENGTH;
    int64_t first = (int64_t)blockIdx.x * NARROW_PIECE_LENGTH + threadIdx.x * RUN;
    ROLLED (int64_t i = first; i < v->n; i += step)
        update_share(v, alpha, beta, i, v->in_order ? i + 1 : v->n);
}

/* ---- dot and nrm2 ---- */

/* A share's products are summed in f32. Its squares are summed in double, because a norm needs that
 * accuracy, and one of bf16 that range too. */
DEVICE double sum_of_share(const narrow_vectors *v, int64_t i) {
    vector_share s = load_share(v, i, v->n);
    double squares = 0;
    float products = 0;
    UNROLLED (k, VECTOR_RUNS) {
        float x[RUN];
        float y[RUN];
        widen(v->type, &s.x[k], x);
        widen(v->type, &s.y[k], y);
        if (v->kind == NARROW_NORM) {
            UNROLLED (e, RUN) squares = fma((double)x[e], (double)x[e], squares);
        } else {
            UNROLLED (e, RUN) products = fmaf(x[e], y[e], products);
        }
    }
    return squares + products; /* one of which is 0 */
}

DEVICE void store_result(const narrow_arguments *p, double sum) {
    const narrow_vectors *v = &p->vectors;
    double total = v->kind == NARROW_NORM ? sqrt(sum) : sum;
    float result = as_floats(f32_bound_for(v->result_type, total));
    if (v->result_type == TSR_F32)
        *(float *)p->stage.result = result;
    else
        *(uint16_t *)p->stage.result = (uint16_t)narrowed(v->result_type, result);
}

KERNEL(reduce_narrow, narrow_arguments, TALLIES_PER_MULTIPROCESSOR) {
    const narrow_vectors *v = &p.vectors;
    bool is_first_stage = p.stage.to_merge == 0;
    EACH_ITEM (p.stage) {
        tally t = first_tally(false, &p.stage);
        int64_t own = item * NARROW_PIECE_LENGTH + threadIdx.x * RUN;
        for (int64_t i = own; i < v->n && is_first_stage; i += p.stage.items * NARROW_PIECE_LENGTH)
            t.sums[0] += sum_of_share(v, i);
        bool has_result = merge_block(false, &p.stage, item, &t);
        if (has_result) store_result(&p, t.sums[0]);
    }
}
