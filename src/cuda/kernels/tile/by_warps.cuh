/* Tile products with mma.sync, for GPUs other than Hopper and for small results.
 *
 * Each warp has 64 columns of a region, and four or two sheets down them:
 *
 *     large   +---+---+---+---+     small   +---+---+
 *             | 0 | 1 | 2 | 3 |             | 0 | 1 |
 *             |   |   |   |   |             +---+---+
 *             +---+---+---+---+             | 2 | 3 |
 *             | 4 | 5 | 6 | 7 |             +---+---+
 *             |   |   |   |   |
 *             +---+---+---+---+
 *
 * Slices go round a ring of stages in shared memory, which asynchronous copies keep full. From
 * there ldmatrix takes the fragments of each step to registers, during the products of the step
 * before. In shared memory a panel has 64 of the factor's own lines, each of 8 units of 16 bytes.
 * Unit u of line i lies in place u ^ i % 8, so that no 8 lines have the same unit in one bank. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/fragments.cuh"
#include "cuda/kernels/tile/sheets.cuh"

enum {
    LINE_UNITS = SLICE_BYTES / ACCESS_BYTES,
    MATRIX_LINES = 8, /* of ldmatrix */
    MOST_WARP_SHEETS = 4,
    RIGHT_LOADS = SHEET_COLUMNS / (2 * FRAGMENT_COLUMNS), /* in a step, each of two fragments */
    FRAGMENT_WORDS = 4, /* that a lane has of 16 rows of a factor, or of 16 by 8 sums */
};

typedef struct {
    int rows, columns, threads; /* constants */
    unsigned thread;
} warp_shape;

DEVICE int warps_across(warp_shape s) { return s.columns / SHEET_COLUMNS; }
DEVICE int sheets_of(warp_shape s) {
    return s.rows * warps_across(s) / (s.threads / WARP) / SHEET_ROWS;
}
DEVICE int warp_top(warp_shape s) {
    return s.thread / WARP / warps_across(s) * sheets_of(s) * SHEET_ROWS;
}
DEVICE int warp_left(warp_shape s) { return s.thread / WARP % warps_across(s) * SHEET_COLUMNS; }

DEVICE int swizzled(int line, int unit) {
    return line * SLICE_BYTES + (unit ^ line % MATRIX_LINES) * ACCESS_BYTES;
}

/* ---- Copying. Neighbouring threads have neighbouring units, and then the next line. ---- */

typedef struct {
    const char *from; /* the thread's next unit */
    /* What the factor has of the region's rows, from the thread's first unit of a slice on. It is
     * in bytes if the factor is transposed, and otherwise in lines. */
    int along_rows;
} copy_source;

/* A thread's progress through the slices of a region. */
typedef struct {
    copy_source left, right;
    int term_bytes; /* of a row, that are still to be copied. It goes on below 0. */
} copying;

/* Of a slice of so many rows. A transposed one has a line for each term, across all its panels. */
DEVICE int units_across(bool transposed, int rows) {
    return transposed ? rows / PANEL_ROWS * LINE_UNITS : LINE_UNITS;
}

DEVICE copy_source source_of(warp_shape s, tsr_type type, bool transposed, const held_factor *f,
                             const region *r, int64_t top, int rows) {
    unsigned units = units_across(transposed, rows);
    int64_t line = (transposed ? r->first_term : top) + s.thread / units;
    int64_t byte =
        bytes_of_terms(type, transposed ? top : r->first_term) + s.thread % units * ACCESS_BYTES;
    const char *from = f->data + r->member * f->member_step + line * f->line_step +
                       byte / STRIP_BYTES * f->strip_step + byte % STRIP_BYTES;
    int64_t along_rows = transposed ? f->line_bytes - byte : f->lines - line;
    return (copy_source){from, (int)least(along_rows, bytes_of_terms(type, rows))};
}

/* nvcc would otherwise keep an address for each of a thread's copies. */
DEVICE void move_on(copy_source *source, int64_t bytes) {
    source->from += bytes;
#ifdef __CUDACC__
    asm volatile("" : "+l"(source->from));
#endif
}

/* Starts one of the `parts` into which a slice's copies fall. What is outside the factor, or after
 * the split, becomes zeros. Lines are whole units, since part of one would cost five instructions.
 */
DEVICE void copy_part(warp_shape s, bool transposed, int rows, int part, int parts,
                      const held_factor *f, copy_source *source, int term_bytes, char *to) {
    int units = units_across(transposed, rows);
    int lines_at_once = s.threads / units;
    int copies = rows * LINE_UNITS / s.threads;
    int own_line = (int)(s.thread / units);
    int own_unit = (int)(s.thread % units);
    int lines_left = transposed ? (term_bytes >> 1) - own_line : source->along_rows;
    int bytes_left = transposed ? source->along_rows : term_bytes - own_unit * ACCESS_BYTES;
    to += own_unit / LINE_UNITS * PANEL_BYTES + swizzled(own_line, own_unit % LINE_UNITS);
    UNROLLED (copy, copies) {
        if (copy * parts / copies != part) continue;
        int line = copy * lines_at_once;
        copy_async_padded(ACCESS_BYTES, to + line * SLICE_BYTES, source->from,
                          line < lines_left && bytes_left > 0 ? ACCESS_BYTES : 0);
        if (transposed || copy < copies - 1)
            move_on(source, lines_at_once * f->line_step);
        else
            move_on(source, SLICE_BYTES / STRIP_BYTES * f->strip_step - line * f->line_step);
    }
}

/* The same for both factors. The last part makes a group of them all. */
DEVICE void copy_stage(product_form form, warp_shape s, int part, int parts,
                       const warp_arguments *p, copying *c, char *stage) {
    copy_part(s, form.left_transposed, s.rows, part, parts, &p->left, &c->left, c->term_bytes,
              stage);
    copy_part(s, form.right_transposed, s.columns, part, parts, &p->right, &c->right, c->term_bytes,
              stage + s.rows * SLICE_BYTES);
    if (part < parts - 1) return;
    commit_copies();
    c->term_bytes -= SLICE_BYTES;
}

/* ---- Multiplying ---- */

/* What a lane has of the factors, by 16 rows. The left fragments are there for two steps. A right
 * one makes way for its successor as soon as it has been used. */
typedef struct {
    word left[2][MOST_WARP_SHEETS][FRAGMENT_WORDS];
    word right[RIGHT_LOADS][FRAGMENT_WORDS];
} fragments;

/* Of the lane's line in the matrix that has 8 rows from `row` on, and one unit's terms. */
DEVICE int line_of_matrix(bool transposed, unsigned row, unsigned unit, int line) {
    if (!transposed) return (int)row * SLICE_BYTES + swizzled(line, (int)unit);
    return (int)(row / PANEL_ROWS * PANEL_BYTES + unit * MATRIX_LINES * SLICE_BYTES) +
           swizzled(line, row % PANEL_ROWS / MATRIX_LINES);
}

/* From that offset to the one so many rows and steps further on, which are constants. They have no
 * set bit in common with the first, so within a line this is one more turn of the swizzle. */
DEVICE int further_on(bool transposed, int offset, int rows, int steps) {
    int further = line_of_matrix(transposed, rows, 2 * steps, 0);
    return (offset ^ further % SLICE_BYTES) + further / SLICE_BYTES * SLICE_BYTES;
}

/* Of its four matrices, a left fragment goes down before it goes along the terms. */
DEVICE void load_left(bool transposed, warp_shape s, const char *ring, int stage, int step,
                      fragments *to) {
    unsigned matrix = s.thread % WARP / MATRIX_LINES;
    int first = stage + line_of_matrix(transposed, warp_top(s) + matrix % 2 * MATRIX_LINES,
                                       matrix / 2, s.thread % MATRIX_LINES);
    UNROLLED (i, sheets_of(s))
        load_matrices(4, transposed, to->left[step % 2][i],
                      ring + further_on(transposed, first, i * SHEET_ROWS, step));
}

/* Two right fragments are loaded together, and so go along the terms first. */
DEVICE void load_right(bool transposed, warp_shape s, const char *ring, int stage, int step,
                       int load, fragments *to) {
    unsigned matrix = s.thread % WARP / MATRIX_LINES;
    int first = stage + s.rows * SLICE_BYTES +
                line_of_matrix(transposed, warp_left(s) + matrix / 2 * MATRIX_LINES, matrix % 2,
                               s.thread % MATRIX_LINES);
    load_matrices(4, transposed, to->right[load],
                  ring + further_on(transposed, first, load * 2 * FRAGMENT_COLUMNS, step));
}

DEVICE void multiply_fragment(tsr_type type, word *sums, const word *left, const word *right) {
    if (type == TSR_I8) {
        multiply_i8((int32_t *)sums, left, right);
        return;
    }
    float x[FRAGMENT_WORDS];
    UNROLLED (e, FRAGMENT_WORDS) x[e] = as_floats(sums[e]);
    if (type == TSR_F16) multiply_f16(x, left, right);
    if (type == TSR_BF16) multiply_bf16(x, left, right);
    UNROLLED (e, FRAGMENT_WORDS) sums[e] = as_word(x[e]);
}

/* By the two right fragments of one load. The products go down and up again, so that each has one
 * fragment in common with the one before. */
DEVICE void multiply_load(tsr_type type, warp_shape s, const fragments *f, int step, int load,
                          word *sums) {
    UNROLLED (half, 2) {
        UNROLLED (turn, sheets_of(s)) {
            int i = half == 1 ? sheets_of(s) - 1 - turn : turn;
            multiply_fragment(type, sums + i * SHEET_SUMS + (2 * load + half) * FRAGMENT_WORDS,
                              f->left[step % 2][i], f->right[load] + 2 * half);
        }
    }
}

/* With only two stages, the next slice is the latest that was asked for. */
DEVICE void await_next_slice(const warp_arguments *p) {
    if (p->stages == MOST_WARP_STAGES)
        await_copies(MOST_WARP_STAGES - 2);
    else
        await_copies(FEWEST_WARP_STAGES - 2);
    __syncthreads();
}

/* One barrier serves each slice, before its last step. By then every warp has all of that slice in
 * registers, so its stage is free, and the next slice has landed. */
DEVICE void sum_by_warps(product_form form, warp_shape s, const warp_arguments *p, const region *r,
                         char *ring, word *sums) {
    int stage_bytes = (s.rows + s.columns) * SLICE_BYTES;
    int last_stage = (p->stages - 1) * stage_bytes;
    copying copies = {
        .left = source_of(s, form.type, form.left_transposed, &p->left, r, r->top, s.rows),
        .right = source_of(s, form.type, form.right_transposed, &p->right, r, r->left, s.columns),
        .term_bytes = (int)bytes_of_terms(form.type, r->end_term - r->first_term)};
    ROLLED (int stage = 0; stage < last_stage; stage += stage_bytes)
        copy_stage(form, s, 0, 1, p, &copies, ring + stage);
    await_next_slice(p);

    int read = 0;
    int written = last_stage;
    fragments held;
    load_left(form.left_transposed, s, ring, read, 0, &held);
    UNROLLED (load, RIGHT_LOADS) load_right(form.right_transposed, s, ring, read, 0, load, &held);
    int lead = (p->stages - 1) * SLICE_BYTES; /* of the copies over the products */
    ROLLED (; copies.term_bytes + lead > 0;) {
        UNROLLED (step, STEPS) {
            if (step == STEPS - 1) {
                await_next_slice(p);
                written = read;
                read = read == last_stage ? 0 : read + stage_bytes;
            }
            int next = (step + 1) % STEPS;
            load_left(form.left_transposed, s, ring, read, next, &held);
            if (step < STEPS - 1) copy_stage(form, s, step, STEPS - 1, p, &copies, ring + written);
            UNROLLED (load, RIGHT_LOADS) {
                multiply_load(form.type, s, &held, step, load, sums);
                load_right(form.right_transposed, s, ring, read, next, load, &held);
            }
        }
    }
    await_copies(0);
}

/* The sheets pass through the memory of the ring. */
DEVICE void multiply_by_warps(warp_shape s, const warp_arguments *p) {
    admit_next_kernel();
    char *ring = (char *)dynamic_shared_memory();
    product_form form = {p->held, p->left.transposed, p->right.transposed};
    const sheet_order order = {.most = sheets_of(s), .go_downwards = true, .quads_at_once = 2};
    EACH_ITEM (p->plan) {
        region r = region_of(&p->plan, s.rows, s.columns, item);
        s.thread = opaque_32(threadIdx.x); /* or nvcc would keep the offsets of all nine forms */
        word sums[MOST_WARP_SHEETS * SHEET_SUMS];
        UNROLLED (e, sheets_of(s) * SHEET_SUMS) sums[e] = 0;
        IN_ANY_FORM(form, sum_by_warps, s, p, &r, ring, sums);
        __syncthreads();

        /* The loop over the terms had no registers to spare for the region's place. */
        r = region_of(&p->plan, s.rows, s.columns, opaque_64(item));
        s.thread = opaque_32(threadIdx.x);
        r.top += warp_top(s);
        r.left += warp_left(s);
        deliver_sheets(order, sheets_of(s), &p->plan, scalars_of(&p->plan.results), r, sums,
                       (word *)(ring + s.thread / WARP * SHEET_BYTES));
        __syncthreads();
    }
}

SHAPED_KERNEL(multiply_by_warps_large, warp_arguments, LARGE_THREADS, LARGE_BLOCKS) {
    multiply_by_warps((warp_shape){LARGE_ROWS, LARGE_COLUMNS, LARGE_THREADS, 0}, &p);
}

SHAPED_KERNEL(multiply_by_warps_small, warp_arguments, SMALL_THREADS, SMALL_BLOCKS) {
    multiply_by_warps((warp_shape){SMALL_ROWS, SMALL_COLUMNS, SMALL_THREADS, 0}, &p);
}
