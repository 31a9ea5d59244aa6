/* Moves, fills and block scaling. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

/* An i32 must be rounded only once on its way to a narrower type. */
DEVICE word source_value(const move_arguments *p, tsr_type type, word code) {
    bool shortens = type == TSR_I32 && p->to.view.type != TSR_F32;
    return decode(type, shortens ? shortened_integer(code) : code);
}

DEVICE void load_source(const move_arguments *p, position at, word x[RUN]) {
    WITH_BITS (bits, p->from.view.type) {
        run r = load_run(bits, RUN, &p->from, at);
        UNROLLED (e, RUN) x[e] = code_in(bits, &r, e);
    }
    if (p->job < CONVERT) return;
    WITH_TYPE (type, p->from.view.type)
        UNROLLED (e, RUN) x[e] = source_value(p, (tsr_type)type, x[e]);
}

DEVICE void store_destination(const move_arguments *p, position at, word x[RUN]) {
    if (p->job == CONVERT || p->job == DEQUANTIZE)
        WITH_TYPE (type, p->to.view.type)
            UNROLLED (e, RUN) x[e] = encode((tsr_type)type, x[e], p->saturates);
    WITH_BITS (bits, p->to.view.type) store_run(bits, &p->to, at, x);
}

/* Of this thread's run in a patch, if both sides have the same lines. */
DEVICE position run_in_patch(const move_arguments *p, int64_t patch, int length) {
    unsigned across = 1U << p->runs_across_log2;
    return (position){patch / p->patches_across * (THREADS >> p->runs_across_log2) +
                          (threadIdx.x >> p->runs_across_log2),
                      p->left +
                          (patch % p->patches_across * across + threadIdx.x % across) * length};
}

/* Such a run goes through registers alone. */
KERNEL(move_runs, move_arguments, 4) {
    EACH_ITEM (p) {
        position at = run_in_patch(&p, item, RUN);
        word x[RUN];
        UNROLLED (e, RUN) x[e] = p.code;
        if (p.job != FILL) load_source(&p, at, x);
        store_destination(&p, at, x);
    }
}

/* A copy or fill whose operands count units of 16 bytes. All its loads are under way at once. */
KERNEL(move_units, move_arguments, 4) {
    EACH_ITEM (p) {
        four_words units[UNIT_PATCHES];
        four_words *to[UNIT_PATCHES];
        UNROLLED (turn, UNIT_PATCHES) {
            position at = run_in_patch(&p, item * UNIT_PATCHES + turn, 1);
            bool inside = at.i < p.to.lines && at.j < p.to.length;
            to[turn] =
                inside ? (four_words *)p.to.view.data + index_of(&p.to.view, at.i, at.j) : NULL;
            UNROLLED (w, 4) units[turn].words[w] = p.code;
            if (inside && p.job == COPY)
                units[turn] = ((four_words *)p.from.view.data)[index_of(&p.from.view, at.i, at.j)];
        }
        UNROLLED (turn, UNIT_PATCHES)
            if (to[turn]) *to[turn] = units[turn];
    }
}

DEVICE uint8_t *scale_of(const move_arguments *p, int64_t row, int64_t column) {
    return (uint8_t *)p->scales.data + index_of(&p->scales, row, column / MX_BLOCK);
}

/* Four neighbouring lanes hold a block, a run each. */
DEVICE void scale_run(const move_arguments *p, int64_t row, int64_t column, word *x) {
    position size = oriented(&p->to, p->to.lines, p->to.length);
    bool inside = row < size.i && column < size.j;
    if (p->job == DEQUANTIZE) {
        word scale = inside ? decode_e8m0(*scale_of(p, row, column)) : 0;
        UNROLLED (e, RUN) x[e] = dequantized(x[e], scale, p->saturates);
        return;
    }
    word largest = 0;
    UNROLLED (e, RUN) largest = greater(largest, magnitude_of(x[e]));
    for (int lanes = 1; lanes < MX_BLOCK / RUN; lanes *= 2)
        largest = greater(largest, __shfl_xor_sync(0xffffffff, largest, lanes));
    word scale = scale_code(p->to.view.type, largest, p->avoids_clipping);
    if (inside && column % MX_BLOCK == 0) *scale_of(p, row, column) = (uint8_t)scale;
    UNROLLED (e, RUN) x[e] = quantized(p->to.view.type, x[e], scale);
}

/* A square patch goes into shared memory along the source's lines, is scaled along its rows, and
 * leaves along the destination's lines. A warp takes 8 lines of 4 runs, which meet every bank. */
KERNEL(move_patches, move_arguments, 4) {
    __shared__ word patch[PATCH_SIDE][PATCH_SIDE + 1];
    int line = threadIdx.x / (MX_BLOCK / RUN), first = threadIdx.x % (MX_BLOCK / RUN) * RUN;
    EACH_ITEM (p) {
        int64_t top = p.top + item / p.patches_across * PATCH_SIDE;
        int64_t left = p.left + item % p.patches_across * PATCH_SIDE;
        word x[RUN];
        ROLLED (int place = first; place < PATCH_SIDE; place += MX_BLOCK) {
            position corner = oriented(&p.from, top, left);
            position at = {corner.i + line, corner.j + place};
            load_source(&p, at, x);
            UNROLLED (e, RUN)
                *(p.from.transposed ? &patch[place + e][line] : &patch[line][place + e]) = x[e];
        }
        __syncthreads();
        if (p.job >= QUANTIZE) {
            ROLLED (int place = first; place < PATCH_SIDE; place += MX_BLOCK)
                scale_run(&p, top + line, left + place, &patch[line][place]);
            __syncthreads();
        }
        ROLLED (int place = first; place < PATCH_SIDE; place += MX_BLOCK) {
            position corner = oriented(&p.to, top, left);
            position at = {corner.i + line, corner.j + place};
            UNROLLED (e, RUN)
                x[e] = *(p.to.transposed ? &patch[place + e][line] : &patch[line][place + e]);
            store_destination(&p, at, x);
        }
        __syncthreads();
    }
}

DEVICE word source_at(const move_arguments *p, int64_t row, int64_t column) {
    word code = code_at(&p->from, row, column);
    return p->job == COPY ? code : source_value(p, p->from.view.type, code);
}

/* The destination's code, straight from memory. A block's first element also stores its scale. */
DEVICE word moved(const move_arguments *p, int64_t row, int64_t column) {
    if (p->job == FILL) return p->code;
    word x = source_at(p, row, column);
    if (p->job == DEQUANTIZE)
        x = dequantized(x, decode_e8m0(*scale_of(p, row, column)), p->saturates);
    if (p->job != QUANTIZE) return p->job == COPY ? x : encode(p->to.view.type, x, p->saturates);
    int64_t first = column - column % MX_BLOCK;
    int64_t end = least(first + MX_BLOCK, oriented(&p->to, p->to.lines, p->to.length).j);
    word largest = 0;
    ROLLED (int64_t j = first; j < end; j++)
        largest = greater(largest, magnitude_of(source_at(p, row, j)));
    word scale = scale_code(p->to.view.type, largest, p->avoids_clipping);
    if (column == first) *scale_of(p, row, column) = (uint8_t)scale;
    return quantized(p->to.view.type, x, scale);
}

/* With 4-bit elements at an odd pitch, no cut into runs keeps every byte whole. */
KERNEL(move_bytes, move_arguments, 4) {
    EACH_ITEM (p) {
        ROLLED (int half = 0; half < 2; half++) {
            position at;
            if (!find_half(&p.to, item * THREADS + threadIdx.x, half, &at)) continue;
            position in_matrix = oriented(&p.to, at.i, at.j);
            word code = moved(&p, in_matrix.i, in_matrix.j);
            store_code(4, &p.to.view, index_of(&p.to.view, at.i, at.j), code);
        }
    }
}
