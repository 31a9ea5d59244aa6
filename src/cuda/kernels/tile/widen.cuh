/* The pass that copies a factor into the workspace, in a form that the tensor cores can take: in
 * f16, bf16 or i8, with its block scales applied, and in aligned lines. One launch serves both
 * factors.
 *
 * The lines keep their direction, and a thread has a run in each of four. But i8 must have its
 * terms side by side. If it has not, a thread takes a run in each of 8 neighbouring lines, and
 * turns that square in its registers:
 *
 *     kept      | 0| 1| ... |15|        turned     +--+--+     +--+
 *               |16|17| ... |31|                   | 0| 1| ... | 3|  and three more warps
 *                     ...                          | 4| 5| ... | 7|  further across
 *                                                  +--+--+     +--+
 * In the workspace, zeros fill each line up to a multiple of 16 bytes. */
#pragma once

#include "cuda/kernels/tile/decode.cuh"
#include "cuda/kernels/tile/regions.cuh"

enum {
    RUNS_ACROSS = WIDENED_PLACES / RUN,
    WIDENED_LINE_STEP = THREADS / RUNS_ACROSS,
    WIDENED_RUNS = WIDENED_LINES / WIDENED_LINE_STEP,
    WARP_SQUARES_ACROSS = 4, /* which make one sector of 32 bytes */
};
static_assert(TURNED_LINES == WIDENED_LINE_STEP * RUN, "each thread turns one square");

DEVICE char *held_at(const held_factor *f, int64_t member, int64_t line, int64_t byte) {
    return f->data + member * f->member_step + line * f->line_step + byte;
}

/* ---- Turning i8 ---- */

/* Word w of the result has byte w of each of the four. */
DEVICE quad turned_bytes(word a, word b, word c, word d) {
    word low_ab = __byte_perm(a, b, 0x5140);
    word high_ab = __byte_perm(a, b, 0x7362);
    word low_cd = __byte_perm(c, d, 0x5140);
    word high_cd = __byte_perm(c, d, 0x7362);
    return (quad){{__byte_perm(low_ab, low_cd, 0x5410), __byte_perm(low_ab, low_cd, 0x7632),
                   __byte_perm(high_ab, high_cd, 0x5410), __byte_perm(high_ab, high_cd, 0x7632)}};
}

DEVICE void turn_square(const widening *w, int64_t member, position corner) {
    operand from = elements_of(&w->from, member);
    int warp = threadIdx.x / WARP;
    int lane = threadIdx.x % WARP;
    int warps_across = RUNS_ACROSS / WARP_SQUARES_ACROSS;
    int down = warp / warps_across * (WARP / WARP_SQUARES_ACROSS) + lane / WARP_SQUARES_ACROSS;
    int across = warp % warps_across * WARP_SQUARES_ACROSS + lane % WARP_SQUARES_ACROSS;
    position at = {corner.i + down * RUN, corner.j + across * RUN};
    if (at.i >= w->to.line_bytes) return;
    run lines[RUN];
    load_runs(8, RUN, &from, at, 1, lines);
    UNROLLED (half, 2) {
        quad upper = turned_bytes(lines[0].words[half], lines[1].words[half], lines[2].words[half],
                                  lines[3].words[half]);
        quad lower = turned_bytes(lines[4].words[half], lines[5].words[half], lines[6].words[half],
                                  lines[7].words[half]);
        UNROLLED (e, QUAD) {
            int64_t line = at.j + half * QUAD + e;
            const word terms[] = {upper.words[e], lower.words[e]};
            if (line < from.length) store_words(2, held_at(&w->to, member, line, at.i), terms);
        }
    }
}

/* ---- Widening ---- */

/* A run along the terms has one scale, and one down the rows has one for each element. */
DEVICE void apply_scales(const tile_factor *f, position at, float x[RUN]) {
    if (!f->elements.transposed) {
        float scale = as_floats(decode_e8m0(scale_of(f, at.i, at.j)));
        UNROLLED (e, RUN) x[e] *= scale;
        return;
    }
    int64_t of_term = index_along(&f->scales.across, (uint64_t)at.i / MX_BLOCK);
    UNROLLED (e, RUN) {
        int64_t of_row = index_along(&f->scales.down, least(at.j + e, f->rows - 1));
        x[e] *= as_floats(decode_e8m0(load_code(8, &f->scales, of_term + of_row)));
    }
}

/* The held type has every element exactly, unless a scale takes it among bf16's subnormals. Such a
 * number becomes a NaN, which sheets.cuh mends. */
DEVICE run widened(int bits, tsr_type held, const tile_factor *f, const word *table, position at,
                   const run *codes) {
    float x[RUN];
    decode_run(bits, f->elements.view.type, codes, table, 1, x);
    if (f->scales.data) {
        apply_scales(f, at, x);
        UNROLLED (e, RUN)
            if (as_word(x[e]) & UINT16_MAX) x[e] = as_floats(F32_NAN);
    }
    if (at.j + RUN > f->elements.length) { /* Code 0 of e8m0 is no zero. */
        UNROLLED (e, RUN) x[e] = e < (int)(f->elements.length - at.j) ? x[e] : 0;
    }
    run pairs = {{0}};
    UNROLLED (w, RUN / 2) {
        const word pair[] = {as_word(x[2 * w]), as_word(x[2 * w + 1])};
        pairs.words[w] = rounded_pair(held, pair);
    }
    return pairs;
}

/* `bits` is a constant. */
DEVICE void widen_runs(int bits, tsr_type held, const widening *w, const word *table,
                       int64_t member, position corner) {
    operand from = elements_of(&w->from, member);
    position at = {corner.i + threadIdx.x / RUNS_ACROSS,
                   corner.j + threadIdx.x % RUNS_ACROSS * RUN};
    if (at.j * bits_of(held) / 8 >= w->to.line_bytes) return;
    run runs[WIDENED_RUNS];
    load_runs(bits, WIDENED_RUNS, &from, at, WIDENED_LINE_STEP, runs);
    bool keeps_codes = from.view.type == held && !w->from.scales.data;
    UNROLLED (turn, WIDENED_RUNS) {
        if (at.i >= from.lines) break;
        run r = keeps_codes ? runs[turn] : widened(bits, held, &w->from, table, at, &runs[turn]);
        if (held == TSR_I8)
            store_words(words_in(8, RUN), held_at(&w->to, member, at.i, at.j), r.words);
        else
            store_words(words_in(16, RUN), held_at(&w->to, member, at.i, 2 * at.j), r.words);
        at.i += WIDENED_LINE_STEP;
    }
}

KERNEL(widen_factors, widening_arguments, WIDENING_BLOCKS) {
    __shared__ word tables[2][CODES];
    admit_next_kernel();
    ROLLED (int side = 0; side < 2; side++)
        if (p.factors[side].items > 0)
            fill_table(p.factors[side].from.elements.view.type, tables[side]);
    __syncthreads();
    EACH_ITEM (p) {
        int side = item < p.factors[0].items ? 0 : 1;
        const widening *w = &p.factors[side];
        int64_t own = item - side * p.factors[0].items;
        int64_t member = own / w->member_items;
        own -= member * w->member_items;
        bool turns = w->from.elements.transposed != w->to.transposed;
        position corner = {own / w->items_across * (turns ? TURNED_LINES : WIDENED_LINES),
                           own % w->items_across * WIDENED_PLACES};
        if (turns) {
            turn_square(w, member, corner);
            continue;
        }
        WITH_BITS (bits, w->from.elements.view.type)
            if (bits < 32) widen_runs(bits, p.held, w, tables[side], member, corner);
    }
}
