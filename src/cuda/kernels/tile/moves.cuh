/* Moves, fills and block scaling. There are four kernels, from the fastest to the most general:
 *
 *     move_units     copies or fills aligned units of 16 bytes
 *     move_runs      converts between operands whose lines run the same way
 *     move_staged   transposes or scales, through shared memory
 *     move_bytes     does anything, one byte of a 4-bit result at a time
 *
 * Unless a move keeps its codes, they are decoded to f32 on the way. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

/* The bits of an f32. An i32 must be rounded only once on its way to a narrower type. */
DEVICE word source_value(const move_arguments *p, tsr_type type, word code) {
    bool shortens = type == TSR_I32 && p->to.view.type != TSR_F32;
    return decode(type, shortens ? shortened_integer(code) : code);
}

DEVICE void load_source(const move_arguments *p, position at, word x[RUN]) {
    WITH_BITS (bits, p->from.view.type) {
        run r = load_run(bits, RUN, &p->from, at);
        UNROLLED (e, RUN) x[e] = code_in(bits, &r, e);
    }
    if (keeps_codes(p->kind)) return;
    WITH_TYPE (type, p->from.view.type)
        UNROLLED (e, RUN) x[e] = source_value(p, (tsr_type)type, x[e]);
}

/* Quantizing has already turned x into codes. */
DEVICE void store_destination(const move_arguments *p, position at, word x[RUN]) {
    if (p->kind == CONVERT || p->kind == DEQUANTIZE) {
        WITH_TYPE (type, p->to.view.type)
            UNROLLED (e, RUN) x[e] = encode((tsr_type)type, x[e], p->saturates);
    }
    WITH_BITS (bits, p->to.view.type) store_run(bits, &p->to, at, x);
}

DEVICE uint8_t *scale_of(const move_arguments *p, int64_t row, int64_t column) {
    return (uint8_t *)p->scales.data + index_of(&p->scales, row, column / MX_BLOCK);
}

/* ---- Through registers alone ----
 *
 * A region has one run, or one unit, for each thread. Its width is a power of two, and the regions
 * are numbered across and then down. With 8 runs across:
 *
 *     line  0    |   0 |   1 | ... |   7 |
 *     line  1    |   8 |   9 | ... |  15 |           the thread that has each run
 *      ...
 *     line 31    | 248 | 249 | ... | 255 |
 */

/* Of this thread's run in the region with this number. */
DEVICE position run_in_region(const move_arguments *p, int64_t number, int length) {
    unsigned runs_across = 1U << p->runs_across_log2;
    int64_t first_line = number / p->regions_across * (THREADS >> p->runs_across_log2);
    int64_t line = first_line + (threadIdx.x >> p->runs_across_log2);
    int64_t runs_before = number % p->regions_across * runs_across + threadIdx.x % runs_across;
    return (position){line, p->left + runs_before * length};
}

KERNEL(move_runs, move_arguments, 4) {
    EACH_ITEM (p) {
        position at = run_in_region(&p, item, RUN);
        word x[RUN];
        UNROLLED (e, RUN) x[e] = p.code;
        if (p.kind != FILL) load_source(&p, at, x);
        store_destination(&p, at, x);
    }
}

/* The operands count in units, and the code to fill with is a whole word. An item is
 * UNITS_IN_FLIGHT regions. */
KERNEL(move_units, move_arguments, 4) {
    EACH_ITEM (p) {
        four_words units[UNITS_IN_FLIGHT];
        four_words *to[UNITS_IN_FLIGHT];
        UNROLLED (turn, UNITS_IN_FLIGHT) {
            position at = run_in_region(&p, item * UNITS_IN_FLIGHT + turn, 1);
            bool inside = at.i < p.to.lines && at.j < p.to.length;
            to[turn] =
                inside ? (four_words *)p.to.view.data + index_of(&p.to.view, at.i, at.j) : NULL;
            UNROLLED (w, 4) units[turn].words[w] = p.code;
            if (inside && p.kind == COPY)
                units[turn] = ((four_words *)p.from.view.data)[index_of(&p.from.view, at.i, at.j)];
        }
        UNROLLED (turn, UNITS_IN_FLIGHT)
            if (to[turn]) *to[turn] = units[turn];
    }
}

/* ---- Through shared memory ----
 *
 * A region of 64 by 64 comes in along the source's lines, is scaled along the matrix's rows, and
 * leaves along the destination's lines. Each time four threads have a line, and take MX_BLOCK
 * elements of it in a turn:
 *
 *     line  0    |   0 |   1 |   2 |   3 |   0 |   1 |   2 |   3 |
 *     line  1    |   4 |   5 |   6 |   7 |   4 |   5 |   6 |   7 |     the thread that has each run
 *      ...
 *     line 63    | 252 | 253 | 254 | 255 | 252 | 253 | 254 | 255 |
 *
 * With a spare word after each row, a warp's 8 lines of 4 runs meet every bank, either way round.
 */

enum { RUNS_PER_SCALE = MX_BLOCK / RUN };
static_assert(STAGED_SIDE * RUNS_PER_SCALE == THREADS, "each line of a region has its own threads");
static_assert(STAGED_SIDE % MX_BLOCK == 0, "the elements that share a scale are in one region");

/* Quantizes or dequantizes the run at this row and column, in place. The whole warp must call it,
 * because neighbouring lanes have the other runs that share its scale. */
DEVICE void scale_run(const move_arguments *p, int64_t row, int64_t column, word *x) {
    position size = oriented(&p->to, p->to.lines, p->to.length);
    bool inside = row < size.i && column < size.j;
    if (p->kind == DEQUANTIZE) {
        word scale = inside ? decode_e8m0(*scale_of(p, row, column)) : 0;
        UNROLLED (e, RUN) x[e] = dequantized(x[e], scale, p->saturates);
        return;
    }
    word largest = 0;
    UNROLLED (e, RUN) largest = greater(largest, magnitude_of(x[e]));
    for (int partner_bit = 1; partner_bit < RUNS_PER_SCALE; partner_bit *= 2)
        largest = greater(largest, __shfl_xor_sync(ALL_LANES, largest, partner_bit));
    word scale = scale_code(p->to.view.type, largest, p->avoids_clipping);
    if (inside && column % MX_BLOCK == 0) *scale_of(p, row, column) = (uint8_t)scale;
    UNROLLED (e, RUN) x[e] = quantized(p->to.view.type, x[e], scale);
}

typedef word staged_region[STAGED_SIDE][STAGED_SIDE + 1]; /* by the matrix's rows */

DEVICE word *staged_at(staged_region staged, const operand *o, int line, int place) {
    return o->transposed ? &staged[place][line] : &staged[line][place];
}

KERNEL(move_staged, move_arguments, 4) {
    __shared__ staged_region staged;
    int line = threadIdx.x / RUNS_PER_SCALE;
    int first = threadIdx.x % RUNS_PER_SCALE * RUN;
    EACH_ITEM (p) {
        int64_t top = p.top + item / p.regions_across * STAGED_SIDE;
        int64_t left = p.left + item % p.regions_across * STAGED_SIDE;
        word x[RUN];
        ROLLED (int place = first; place < STAGED_SIDE; place += MX_BLOCK) {
            position corner = oriented(&p.from, top, left);
            position at = {corner.i + line, corner.j + place};
            load_source(&p, at, x);
            UNROLLED (e, RUN) *staged_at(staged, &p.from, line, place + e) = x[e];
        }
        __syncthreads();

        if (has_scales(p.kind)) {
            ROLLED (int place = first; place < STAGED_SIDE; place += MX_BLOCK)
                scale_run(&p, top + line, left + place, &staged[line][place]);
            __syncthreads();
        }

        ROLLED (int place = first; place < STAGED_SIDE; place += MX_BLOCK) {
            position corner = oriented(&p.to, top, left);
            position at = {corner.i + line, corner.j + place};
            UNROLLED (e, RUN) x[e] = *staged_at(staged, &p.to, line, place + e);
            store_destination(&p, at, x);
        }
        __syncthreads();
    }
}

/* ---- By bytes ----
 *
 * With 4-bit elements at an odd pitch, no cut into runs keeps every byte whole. So a thread has one
 * byte of the destination, as find_half shows, and works out both its halves alone. */

DEVICE word source_at(const move_arguments *p, int64_t row, int64_t column) {
    word code = code_at(&p->from, row, column);
    return p->kind == COPY ? code : source_value(p, p->from.view.type, code);
}

/* Every element that shares a scale finds it anew, and the first of them stores it. */
DEVICE word quantized_alone(const move_arguments *p, int64_t row, int64_t column, word x) {
    int64_t first = column - column % MX_BLOCK;
    int64_t columns = oriented(&p->to, p->to.lines, p->to.length).j;
    int64_t end = least(first + MX_BLOCK, columns);
    word largest = 0;
    ROLLED (int64_t j = first; j < end; j++)
        largest = greater(largest, magnitude_of(source_at(p, row, j)));
    word scale = scale_code(p->to.view.type, largest, p->avoids_clipping);
    if (column == first) *scale_of(p, row, column) = (uint8_t)scale;
    return quantized(p->to.view.type, x, scale);
}

DEVICE word destination_code(const move_arguments *p, int64_t row, int64_t column) {
    if (p->kind == FILL) return p->code;
    word x = source_at(p, row, column);
    if (p->kind == DEQUANTIZE)
        x = dequantized(x, decode_e8m0(*scale_of(p, row, column)), p->saturates);
    if (p->kind == QUANTIZE) return quantized_alone(p, row, column, x);
    return p->kind == COPY ? x : encode(p->to.view.type, x, p->saturates);
}

KERNEL(move_bytes, move_arguments, 4) {
    EACH_ITEM (p) {
        ROLLED (int half = 0; half < 2; half++) {
            position at;
            if (!find_half(&p.to, item * THREADS + threadIdx.x, half, &at)) continue;
            position in_matrix = oriented(&p.to, at.i, at.j);
            word code = destination_code(&p, in_matrix.i, in_matrix.j);
            store_code(4, &p.to.view, index_of(&p.to.view, at.i, at.j), code);
        }
    }
}
