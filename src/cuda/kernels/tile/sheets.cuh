/* From the registers of the tensor cores to C.
 *
 * Both mma.sync and wgmma leave a lane with pairs of sums from two rows, 32 in all for a sheet of
 * 16 by 64. A warp passes each sheet through shared memory of its own, and a lane then has 8 quads:
 *
 *     as summed                                    as delivered
 *
 *     row 0   |0 0 1 1 2 2 3 3|0 0 1 1 ...         row 0   | 0  0  0  0| 1  1  1  1| ... 15|
 *     row 1   |4 4 5 5 6 6 7 7|4 4 5 5 ...         row 1   |16 16 16 16|17 17 17 17| ... 31|
 *      ...                                         row 2   | 0  0  0  0| ...
 *     row 8   |0 0 1 1 2 2 3 3|0 0 1 1 ...
 */
#pragma once

#include "cuda/instructions/prefetches.cuh"
#include "cuda/kernels/tile/regions.cuh"

enum {
    FRAGMENT_COLUMNS = 8,
    SHEET_SUMS = SHEET_ROWS * SHEET_COLUMNS / WARP, /* of a lane */
    SHEET_QUADS = SHEET_SUMS / QUAD,
    QUADS_ACROSS = SHEET_COLUMNS / QUAD,
    QUAD_ROW_STEP = WARP / QUADS_ACROSS,
};

/* A warp's room in shared memory, as one lane sees it. */
typedef struct {
    word *words;
    unsigned lane;
} sheet_view;

/* Four rows are stored at a time, and the swizzle gives each its own banks. */
DEVICE word *in_sheet(sheet_view sheet, int row, int column) {
    return sheet.words + row * SHEET_COLUMNS + (column ^ row % 4 * FRAGMENT_COLUMNS);
}

/* The swizzle repeats after four fragments, and after four rows. Writing the places as constant
 * steps from a few keeps nvcc from working each out anew. */
DEVICE void store_sheet(sheet_view sheet, const word *sums) {
    UNROLLED (j, SHEET_COLUMNS / FRAGMENT_COLUMNS) {
        word *to = in_sheet(sheet, sheet.lane / 4, j % 4 * FRAGMENT_COLUMNS + sheet.lane % 4 * 2) +
                   j / 4 * 4 * FRAGMENT_COLUMNS;
        store_words(2, to, sums + 4 * j);
        store_words(2, to + SHEET_ROWS / 2 * SHEET_COLUMNS, sums + 4 * j + 2);
    }
}

/* Where the lane's quad q lies in a sheet. */
DEVICE position own_quad(sheet_view sheet, int q) {
    return (position){sheet.lane / QUADS_ACROSS + q * QUAD_ROW_STEP,
                      sheet.lane % QUADS_ACROSS * QUAD};
}

DEVICE quad *quad_in_sheet(sheet_view sheet, int q) {
    position first = own_quad(sheet, q % 2);
    return (quad *)(in_sheet(sheet, (int)first.i, (int)first.j) +
                    q / 2 * 2 * QUAD_ROW_STEP * SHEET_COLUMNS);
}

DEVICE position quad_in_c(sheet_view sheet, const region *r, int q) {
    return (position){r->top + own_quad(sheet, q).i, r->left + own_quad(sheet, q).j};
}

/* ---- Scaled numbers that bf16 cannot hold ----
 *
 * widen.cuh turns each into a NaN. So just the sums that it belongs to come out as NaN, and they
 * are worked out again here, in f32. That is slow, but it takes a number below 2^-126, or a true
 * NaN. */

DEVICE float sum_in_f32(const product_plan *p, const region *r, position at) {
    float sum = 0;
    ROLLED (int64_t term = r->first_term; term < r->end_term && !isnan(sum); term++) {
        float x = 0;
        ROLLED (int side = 0; side < 2; side++) {
            const tile_factor *f = side == 0 ? &p->left : &p->right;
            int64_t row = side == 0 ? at.i : at.j;
            float y = as_floats(decode(f->elements.view.type, code_at(&f->elements, row, term)));
            if (f->scales.data) y *= as_floats(decode_e8m0(scale_of(f, row, term)));
            if (side == 1) sum = fmaf(x, y, sum);
            x = y;
        }
    }
    return sum;
}

/* For a sheet at r's corner. Scales come without batches. */
DEVICE void mend_sums(const product_plan *p, const region *r, sheet_view sheet) {
    float total = 0;
    UNROLLED (q, SHEET_QUADS) {
        quad sums = *quad_in_sheet(sheet, q);
        UNROLLED (e, QUAD) total += as_floats(sums.words[e]);
    }
    if (!isnan(total)) return;
    ROLLED (int s = 0; s < SHEET_SUMS; s++) {
        word *sum = &quad_in_sheet(sheet, s / QUAD)->words[s % QUAD];
        position at = quad_in_c(sheet, r, s / QUAD);
        at.j += s % QUAD;
        if (is_nan(*sum) && at.i < p->left.rows && at.j < p->right.rows)
            *sum = as_word(sum_in_f32(p, r, at));
    }
}

/* ---- A warp's sheets ---- */

/* How a warp's sheets lie and are delivered. All of these are constants. */
typedef struct {
    int most;          /* sheets */
    bool go_downwards; /* or else across */
    int quads_at_once; /* that the kernel has the registers for, when they are not plain */
} sheet_order;

/* The sheet is at r's corner. Most are whole and plain, and then need no test for each quad. */
DEVICE void deliver_sheet(int at_once, const product_plan *p, scalar_words scalars, const region *r,
                          sheet_view sheet) {
    const product_results *results = &p->results;
    tile_view c = matrix_of(results, r->matrix);
    bool is_inside =
        r->top + SHEET_ROWS <= p->left.rows && r->left + SHEET_COLUMNS <= p->right.rows;
    quad quads[SHEET_QUADS];
    if (is_inside && has_whole_quads(results, &c) && is_plain(results, scalars)) {
        UNROLLED (q, SHEET_QUADS) quads[q] = *quad_in_sheet(sheet, q);
        UNROLLED (q, SHEET_QUADS)
            UNROLLED (e, QUAD) quads[q].words[e] = plain_result(c.type, scalars, quads[q].words[e]);
        store_in_type(SHEET_QUADS, c.type,
                      places_of(&c, quad_in_c(sheet, r, 0), QUAD_ROW_STEP, SHEET_QUADS), quads);
        return;
    }
    ROLLED (int first = 0; first < SHEET_QUADS; first += at_once) {
        UNROLLED (q, at_once) quads[q] = *quad_in_sheet(sheet, first + q);
        deliver_quads(at_once, results, scalars, r->matrix, quad_in_c(sheet, r, first),
                      QUAD_ROW_STEP, quads);
    }
}

DEVICE void go_to_next_sheet(sheet_order order, region *r) {
    r->top += order.go_downwards ? SHEET_ROWS : 0;
    r->left += order.go_downwards ? 0 : SHEET_COLUMNS;
}

/* A lane has room for only a few quads of the old C, so it would wait for memory many times over.
 * After this it does so once. Two lanes share a row, and each asks for two quarters of it. */
DEVICE void prefetch_old_c(sheet_order order, int count, const product_results *results, region r) {
    tile_view c = matrix_of(results, r.matrix);
    unsigned lane = opaque_32(threadIdx.x) % WARP;
    ROLLED (int number = 0; number < count; number++) {
        UNROLLED (quarter, 2) {
            position at = {r.top + lane / 2,
                           r.left + (lane % 2 * 2 + quarter) * (SHEET_COLUMNS / 4)};
            if (at.i < results->c.lines && at.j < results->c.length)
                prefetch_sector(c.data + bytes_in(bits_of(c.type), index_of(&c, at.i, at.j)));
        }
        go_to_next_sheet(order, &r);
    }
}

/* The warp has `count` sheets, of which the first is at r's corner. */
DEVICE void deliver_sheets(sheet_order order, int count, const product_plan *p,
                           scalar_words scalars, region r, const word *sums, word *room) {
    if (reads_c(&p->results, scalars)) prefetch_old_c(order, count, &p->results, r);
    ROLLED (int number = 0; number < count; number++) {
        if (r.top >= p->left.rows || r.left >= p->right.rows) break;
        /* There are no registers to keep all that follows from the lane. */
        sheet_view sheet = {room, opaque_32(threadIdx.x) % WARP};
        __syncwarp();
        UNROLLED (candidate, order.most)
            if (candidate == number) store_sheet(sheet, sums + candidate * SHEET_SUMS);
        __syncwarp();
        if (p->left.scales.data || p->right.scales.data) mend_sums(p, &r, sheet);
        deliver_sheet(order.quads_at_once, p, scalars, &r, sheet);
        go_to_next_sheet(order, &r);
    }
}

/* ---- Forms of product ---- */

/* The type and the transposes are part of an instruction. So a kernel has a loop over the terms for
 * each form, whose members are constants there. */
typedef struct {
    tsr_type type;
    bool left_transposed, right_transposed;
} product_form;

/* Calls function(form, ...) for the form that is wanted. */
#define IN_FORM(type_, left, right, wanted, function, ...)                                         \
    if ((wanted).type == (type_) && (wanted).left_transposed == (left) &&                          \
        (wanted).right_transposed == (right))                                                      \
    function((product_form){type_, left, right}, __VA_ARGS__)
#define IN_ANY_FORM(...)                                                                           \
    do {                                                                                           \
        IN_FORM(TSR_BF16, false, false, __VA_ARGS__);                                              \
        else IN_FORM(TSR_BF16, false, true, __VA_ARGS__);                                          \
        else IN_FORM(TSR_BF16, true, false, __VA_ARGS__);                                          \
        else IN_FORM(TSR_BF16, true, true, __VA_ARGS__);                                           \
        else IN_FORM(TSR_F16, false, false, __VA_ARGS__);                                          \
        else IN_FORM(TSR_F16, false, true, __VA_ARGS__);                                           \
        else IN_FORM(TSR_F16, true, false, __VA_ARGS__);                                           \
        else IN_FORM(TSR_F16, true, true, __VA_ARGS__);                                            \
        else IN_FORM(TSR_I8, false, false, __VA_ARGS__);                                           \
    } while (0)

/* In bytes of a row, of so many terms. */
DEVICE int64_t bytes_of_terms(tsr_type held, int64_t terms) {
    return held == TSR_I8 ? terms : 2 * terms;
}
