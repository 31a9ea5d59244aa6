/* Level 1 on f16 and bf16. A thread has VECTOR_RUNS runs of each vector in flight. The sums go
 * through tallies, as those of kernels/reductions.cuh do. */
#pragma once

#include "cuda/kernels/tally.cuh"
#include "cuda/kernels/tile/factors.cuh"
#include "tile/doubles.h"

DEVICE bool is_whole_run(const uint16_t *v, int64_t inc, int64_t i, int64_t end) {
    return inc == 1 && (uintptr_t)(v + i) % 16 == 0 && i + RUN <= end;
}

/* Zeros stand in for what lies past the end. */
DEVICE run load_elements(const uint16_t *v, int64_t inc, int64_t i, int64_t end) {
    if (is_whole_run(v, inc, i, end)) return load_words(RUN / 2, v + i);
    run r = {{0}};
    UNROLLED (e, RUN)
        if (i + e < end) r.words[e / 2] |= (word)v[(i + e) * inc] << e % 2 * 16;
    return r;
}

DEVICE word narrowed(tsr_type type, float x) {
    return type == TSR_F16 ? __half_as_ushort(__float2half_rn(x)) : encode_bf16(as_word(x), false);
}

DEVICE void store_elements(tsr_type type, uint16_t *v, int64_t inc, int64_t i, int64_t end,
                           const float x[RUN]) {
    run r = {{0}};
    UNROLLED (e, RUN) r.words[e / 2] |= narrowed(type, x[e]) << e % 2 * 16;
    if (is_whole_run(v, inc, i, end))
        store_words(RUN / 2, v + i, r.words);
    else
        UNROLLED (e, RUN)
            if (i + e < end) v[(i + e) * inc] = (uint16_t)code_in(16, &r, e);
}

/* A thread's runs, from element i on. Of a single vector, y is x. */
typedef struct {
    run x[VECTOR_RUNS], y[VECTOR_RUNS];
} share;

DEVICE share load_share(const narrow_vectors *v, int64_t i, int64_t end) {
    share s;
    UNROLLED (k, VECTOR_RUNS) s.x[k] = load_elements(v->x, v->incx, i + k * RUN * THREADS, end);
    UNROLLED (k, VECTOR_RUNS)
        s.y[k] = has_two_vectors(v->kind) ? load_elements(v->y, v->incy, i + k * RUN * THREADS, end)
                                          : s.x[k];
    return s;
}

/* Where x is y, the reference's last store decides, and that is to x. */
DEVICE void update_share(const narrow_vectors *v, float alpha, float beta, int64_t i, int64_t end) {
    share s = load_share(v, i, end);
    UNROLLED (k, VECTOR_RUNS) {
        float x[RUN], y[RUN];
        decode_run(16, v->type, &s.x[k], NULL, 1, x);
        decode_run(16, v->type, &s.y[k], NULL, 1, y);
        if (v->kind == NARROW_SCALE)
            UNROLLED (e, RUN) y[e] *= alpha;
        if (v->kind == NARROW_AXPY)
            UNROLLED (e, RUN) y[e] = fmaf(alpha, x[e], y[e]);
        if (v->kind == NARROW_ROTATE)
            UNROLLED (e, RUN) {
                float turned = fmaf(alpha, x[e], beta * y[e]);
                y[e] = fmaf(alpha, y[e], -beta * x[e]);
                x[e] = turned;
            }
        store_elements(v->type, v->y, v->incy, i + k * RUN * THREADS, end, y);
        if (v->kind == NARROW_ROTATE)
            store_elements(v->type, v->x, v->incx, i + k * RUN * THREADS, end, x);
    }
}

/* In order, one thread takes one element after another. */
KERNEL(update_narrow, narrow_arguments, 4) {
    const narrow_vectors *v = &p.vectors;
    float alpha = as_floats(scalar_bits(&v->factors, 0));
    float beta = as_floats(scalar_bits(&v->factors, 1));
    if (v->kind != NARROW_ROTATE && alpha == (v->kind == NARROW_SCALE ? 1 : 0)) return;
    if (v->in_order && threadIdx.x > 0) return;
    int64_t step = v->in_order ? 1 : (int64_t)gridDim.x * NARROW_ITEM;
    ROLLED (int64_t i = (int64_t)blockIdx.x * NARROW_ITEM + threadIdx.x * RUN; i < v->n; i += step)
        update_share(v, alpha, beta, i, v->in_order ? i + 1 : v->n);
}

/* A norm needs a double's accuracy, and that of bf16 a double's range too. */
DEVICE double sum_of_share(const narrow_vectors *v, int64_t i) {
    share s = load_share(v, i, v->n);
    double squares = 0;
    float sum = 0;
    UNROLLED (k, VECTOR_RUNS) {
        float x[RUN], y[RUN];
        decode_run(16, v->type, &s.x[k], NULL, 1, x);
        decode_run(16, v->type, &s.y[k], NULL, 1, y);
        if (v->kind == NARROW_NORM)
            UNROLLED (e, RUN) squares = fma((double)x[e], (double)x[e], squares);
        else
            UNROLLED (e, RUN) sum = fmaf(x[e], y[e], sum);
    }
    return squares + sum;
}

KERNEL(reduce_narrow, narrow_arguments, TALLIES_PER_MULTIPROCESSOR) {
    const narrow_vectors *v = &p.vectors;
    EACH_ITEM (p.stage) {
        tally t = first_tally(false, &p.stage);
        for (int64_t i = item * NARROW_ITEM + threadIdx.x * RUN; i < v->n && !p.stage.to_merge;
             i += p.stage.items * NARROW_ITEM)
            t.sums[0] += sum_of_share(v, i);
        if (!completes(false, &p.stage, item, &t)) continue;
        double sum = v->kind == NARROW_NORM ? sqrt(t.sums[0]) : t.sums[0];
        float result = as_floats(f32_bound_for(v->result_type, sum));
        if (v->result_type == TSR_F32)
            *(float *)p.stage.result = result;
        else
            *(uint16_t *)p.stage.result = (uint16_t)narrowed(v->result_type, result);
    }
}
