/* A block sums one tile of a product, on the tensor cores or by f32 multiply-adds, while the next
 * slices of both factors are on their way into the other half of its shared memory. */
#pragma once

#include "cuda/kernels/tile/results.cuh"
#include "cuda/kernels/tile/slices.cuh"

enum {
    /* A wide tile leaves in two halves. A warp has 4 by 2 fragments in one of them, or a thread 4
     * by 8 sums in each. Of a narrow tile, a warp has one fragment, or a thread 1 by 8 sums. */
    HALF_ROWS = WIDE_ROWS / 2,
    MOST_DOWN = HALF_ROWS / FRAGMENT,
    MOST_ACROSS = 2,
    QUAD = 4,
    THREADS_ACROSS = SIDE / RUN,

    /* The largest slices, which are those of 16 bits. */
    WIDE_SLICE_BYTES = SIDE * (32 + 8) * 2,
    NARROW_SLICE_BYTES = 64 * (NARROW_ROWS + 8) * 2,
    STAGE_BYTES = NARROW_SLICE_BYTES + SIDE * (64 + 8) * 2,
};

typedef struct __attribute__((aligned(32))) {
    char stages[2][STAGE_BYTES]; /* and at the end, the sums */
    decoding left, right;
} staging;

typedef struct {
    sum_fragment fragments[MOST_DOWN][MOST_ACROSS];
    word own[2][QUAD][RUN];
} tile_sums;

/* Constants, but for the warp's corner. */
typedef struct {
    slice_shape left, right;
    int halves, down, across; /* the last two count a warp's fragments */
    int top, first_column;
} tiling;

DEVICE tiling tiling_of(int bits, int rows) {
    int warp = threadIdx.x / WARP;
    int terms = (rows == NARROW_ROWS && bits < 32 ? 1024 : 512) / bits;
    tiling narrow = {{bits, rows, terms}, {bits, SIDE, terms}, 1, 1, 1, 0, warp * FRAGMENT};
    int top = warp % 2 * HALF_ROWS;
    int column = warp / 2 * MOST_ACROSS * FRAGMENT;
    tiling wide = {narrow.left, narrow.right, 2, MOST_DOWN, MOST_ACROSS, top, column};
    return rows == NARROW_ROWS ? narrow : wide;
}

DEVICE void multiply_on_tensor_cores(tiling t, tsr_type type, bool left_transposed,
                                     bool right_transposed, const char *left, const char *right,
                                     tile_sums *sums) {
    UNROLLED (step, t.left.terms / FRAGMENT) {
        int term = step * FRAGMENT;
        right_fragment b[MOST_ACROSS];
        UNROLLED (j, t.across)
            load_fragment(
                type, &b[j], !right_transposed,
                right + byte_of(t.right, right_transposed, t.first_column + j * FRAGMENT, term),
                pitch_of(t.right, right_transposed));
        UNROLLED (i, t.down) {
            left_fragment a;
            load_fragment(type, &a, left_transposed,
                          left + byte_of(t.left, left_transposed, t.top + i * FRAGMENT, term),
                          pitch_of(t.left, left_transposed));
            UNROLLED (j, t.across) multiply_fragments(type, &sums->fragments[i][j], &a, &b[j]);
        }
    }
}

/* A thread's rows in a half start here, and so do its two sets of 4 columns. */
DEVICE int own_row(tiling t) { return threadIdx.x / THREADS_ACROSS * t.down; }
DEVICE int own_column(int set) { return set * SIDE / 2 + threadIdx.x % THREADS_ACROSS * QUAD; }

DEVICE void multiply_in_f32(tiling t, const char *left, const char *right, tile_sums *sums) {
    UNROLLED (term, t.left.terms) {
        run b[2];
        UNROLLED (set, 2)
            b[set] = load_words(QUAD, right + byte_of(t.right, true, own_column(set), term));
        UNROLLED (half, t.halves) {
            int row = half * HALF_ROWS + own_row(t);
            run a = load_words(t.down, left + byte_of(t.left, true, row, term));
            UNROLLED (i, t.down)
                UNROLLED (j, RUN) {
                    word *sum = &sums->own[half][i][j];
                    *sum = as_word(fmaf(as_floats(a.words[i]),
                                        as_floats(b[j / QUAD].words[j % QUAD]), as_floats(*sum)));
                }
        }
    }
}

DEVICE void multiply_slices(tiling t, const product_arguments *p, const char *left,
                            const char *right, tile_sums *sums) {
    int form =
        p->left.elements.transposed + 2 * p->right.elements.transposed + 4 * (p->held == TSR_F16);
    if (t.left.bits == 32) multiply_in_f32(t, left, right, sums);
    UNROLLED (constant, 8) {
        tsr_type type = t.left.bits == 8 ? TSR_I8 : constant & 4 ? TSR_F16 : TSR_BF16;
        if (t.left.bits < 32 && constant < t.left.bits / 2 && constant == form)
            multiply_on_tensor_cores(t, type, constant & 1, constant & 2, left, right, sums);
    }
}

DEVICE void store_half(tiling t, int half, const tile_sums *sums, word *to) {
    UNROLLED (i, t.down) {
        if (t.left.bits == 32)
            UNROLLED (set, 2)
                store_words(QUAD, to + (own_row(t) + i) * SUMS_PITCH + own_column(set),
                            &sums->own[half][i][set * QUAD]);
        else if (t.top == half * HALF_ROWS)
            UNROLLED (j, t.across)
                store_fragment(t.left.bits == 8,
                               to + (i * SUMS_PITCH + j) * FRAGMENT + t.first_column, SUMS_PITCH,
                               &sums->fragments[i][j]);
    }
}

/* A turn fetches two slices and multiplies the last two. True if the thread cut a number short. */
DEVICE bool sum_terms(tiling t, const product_arguments *p, assignment a, staging *shared,
                      tile_sums *sums) {
    int right_at = t.halves == 2 ? WIDE_SLICE_BYTES : NARROW_SLICE_BYTES;
    cursor in_left = cursor_in(t.left, &p->left, a.member, a.top);
    cursor in_right = cursor_in(t.right, &p->right, a.member, a.left);
    bool cut = false;
    int stage = 0;
    for (int64_t term = a.first_term; term < a.end_term + t.left.terms; term += t.left.terms) {
        slice left, right;
        if (term < a.end_term) {
            left = fetch_slice(t.left, &p->left, &in_left, term);
            right = fetch_slice(t.right, &p->right, &in_right, term);
        }
        if (term > a.first_term)
            multiply_slices(t, p, shared->stages[stage], shared->stages[stage] + right_at, sums);
        stage ^= 1;
        if (term < a.end_term) {
            if (t.left.bits > 8 && (p->left.scales.data || p->right.scales.data)) {
                shared->left.scales[threadIdx.x] = as_floats(decode_e8m0(left.scale));
                shared->right.scales[threadIdx.x] = as_floats(decode_e8m0(right.scale));
                __syncthreads();
            }
            char *to = shared->stages[stage];
            int64_t terms_left = a.end_term - term;
            cut |= store_slice(t.left, &p->left, &shared->left, &left, terms_left, to);
            cut |=
                store_slice(t.right, &p->right, &shared->right, &right, terms_left, to + right_at);
        }
        __syncthreads();
    }
    return cut;
}

/* Gives up, with nothing written, if 16 bits have not held every number. */
DEVICE bool multiply_tile(int bits, int rows, const product_arguments *p, int64_t item,
                          staging *shared) {
    assignment a = assignment_of(p, rows, item);
    tiling t = tiling_of(bits, rows);
    tile_sums sums;
    UNROLLED (i, t.down) {
        if (bits < 32)
            UNROLLED (j, t.across) clear_fragment(bits == 8, &sums.fragments[i][j]);
        UNROLLED (j, RUN) sums.own[0][i][j] = sums.own[1][i][j] = 0;
    }
    if (bits > 8) {
        fill_table(p->held, &p->left, &shared->left);
        fill_table(p->held, &p->right, &shared->right);
    }
    __syncthreads();
    bool cut = sum_terms(t, p, a, shared, &sums);
    if (bits == 16 && p->held == TSR_BF16 && __syncthreads_or(cut)) return false;
    a = assignment_of(p, rows, opaque(item)); /* the loop had no registers to spare for it */
    UNROLLED (half, t.halves) {
        if (half) __syncthreads();
        store_half(t, half, &sums, (word *)shared->stages);
        __syncthreads();
        deliver(bits == 8, rows / t.halves, p, a, (const word *)shared->stages);
        a.top += HALF_ROWS;
    }
    return true;
}

/* A block that has given up a tile goes on in f32. One loop for both would need more registers. */
DEVICE void multiply_tiles(int bits, int rows, const product_arguments *p) {
    __shared__ staging shared;
    int64_t item = blockIdx.x;
    while (item < p->items && p->held != TSR_F32 && multiply_tile(bits, rows, p, item, &shared))
        item += gridDim.x;
    for (; item < p->items && bits > 8; item += gridDim.x)
        multiply_tile(32, rows, p, item, &shared);
}

KERNEL(multiply_wide_floats, product_arguments, 1) { multiply_tiles(16, WIDE_ROWS, &p); }
KERNEL(multiply_wide_integers, product_arguments, 1) { multiply_tiles(8, WIDE_ROWS, &p); }
KERNEL(multiply_narrow_floats, product_arguments, 2) { multiply_tiles(16, NARROW_ROWS, &p); }
KERNEL(multiply_narrow_integers, product_arguments, 2) { multiply_tiles(8, NARROW_ROWS, &p); }
