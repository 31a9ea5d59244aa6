/* Tile products, other than the skinny ones.
 *
 * An item is one region of C, for one split of the terms. sums.cuh shows how the warps and threads
 * lie on it. Shared memory has two buffers, each with a slice of both factors. In each turn the
 * block multiplies the slices in one, while the next pair is on its way into the other:
 *
 *     turn                        0          1          2          3
 *     fetched into registers    slices 0   slices 1   slices 2
 *     multiplied                           slices 0   slices 1   slices 2
 *     widened and stored in     buffer 1   buffer 0   buffer 1
 *
 * At the end the sums pass through the same memory, a half at a time, to reach C along its lines.
 * Throughout, `bits` and `rows` are constants: an element's in shared memory, and a region's. */
#pragma once

#include "cuda/kernels/tile/sums.cuh"

/* The largest slices are those of 16 bits. Each line is padded by one access. */
enum {
    WIDE_SLICE_BYTES = REGION_COLUMNS * (SLICE_ROW_BITS / 8 + ACCESS_BYTES),
    /* In a narrow region, the left slice is largest by terms and the right one by rows. */
    NARROW_LEFT_BYTES = LONG_SLICE_ROW_BITS / 16 * (NARROW_ROWS * 2 + ACCESS_BYTES),
    NARROW_RIGHT_BYTES = REGION_COLUMNS * (LONG_SLICE_ROW_BITS / 8 + ACCESS_BYTES),
    BUFFER_BYTES = NARROW_LEFT_BYTES + NARROW_RIGHT_BYTES,
};
static_assert((int)WIDE_ROWS == (int)REGION_COLUMNS && 2 * WIDE_SLICE_BYTES <= BUFFER_BYTES,
              "a buffer holds both slices of a wide region");
static_assert(sizeof(word) * HALF_ROWS * SUMS_PITCH <= sizeof(char[2][BUFFER_BYTES]),
              "the buffers hold a half's sums");
static_assert(WIDE_SLICE_BYTES % FRAGMENT_ALIGNMENT == 0 &&
                  NARROW_LEFT_BYTES % FRAGMENT_ALIGNMENT == 0 &&
                  BUFFER_BYTES % FRAGMENT_ALIGNMENT == 0,
              "a fragment may start where a slice does");

typedef struct __attribute__((aligned(FRAGMENT_ALIGNMENT))) {
    char buffers[2][BUFFER_BYTES];
    decoding left, right;
} product_staging;

/* Adds all the region's terms to its sums. Returns whether this thread has cut a number short. */
DEVICE bool sum_terms(region_shape s, const product_arguments *p, region r, product_staging *shared,
                      region_sums *sums) {
    int right_at = s.halves == 2 ? WIDE_SLICE_BYTES : NARROW_LEFT_BYTES;
    cursor in_left = cursor_in(s.left, &p->left, r.member, r.top);
    cursor in_right = cursor_in(s.right, &p->right, r.member, r.left);
    bool cut = false;
    int buffer = 0;
    for (int64_t term = r.first_term; term < r.end_term + s.left.terms; term += s.left.terms) {
        bool fetches = term < r.end_term;
        slice_share left;
        slice_share right;
        if (fetches) {
            left = fetch_slice(s.left, &p->left, &in_left, term);
            right = fetch_slice(s.right, &p->right, &in_right, term);
        }
        if (term > r.first_term) {
            const char *from = shared->buffers[buffer];
            multiply_slices(s, p, from, from + right_at, sums);
        }
        buffer ^= 1;
        if (fetches) {
            /* Each thread has fetched one scale, and its runs may need any of the others. */
            if (s.left.bits > 8 && (p->left.scales.data || p->right.scales.data)) {
                shared->left.scales[threadIdx.x] = as_floats(decode_e8m0(left.scale));
                shared->right.scales[threadIdx.x] = as_floats(decode_e8m0(right.scale));
                __syncthreads();
            }
            char *to = shared->buffers[buffer];
            int64_t terms_left = r.end_term - term;
            cut |= store_slice(s.left, &p->left, &shared->left, &left, terms_left, to);
            cut |=
                store_slice(s.right, &p->right, &shared->right, &right, terms_left, to + right_at);
        }
        __syncthreads();
    }
    return cut;
}

/* Returns false, with nothing written, if bf16 has not held every number exactly. */
DEVICE bool multiply_region(int bits, int rows, const product_arguments *p, int64_t item,
                            product_staging *shared) {
    region r = region_of(p, rows, item);
    region_shape s = region_shape_of(bits, rows);
    region_sums sums;
    clear_sums(s, &sums);
    if (bits > 8) {
        fill_table(p->held, &p->left, &shared->left);
        fill_table(p->held, &p->right, &shared->right);
    }
    __syncthreads();
    bool cut = sum_terms(s, p, r, shared, &sums);
    if (bits == 16 && p->held == TSR_BF16 && __syncthreads_or(cut)) return false;

    /* The loop over the terms had no registers to spare for the region's place. */
    r = region_of(p, rows, opaque_64(item));
    word *staged_sums = (word *)shared->buffers;
    UNROLLED (half, s.halves) {
        if (half > 0) __syncthreads();
        store_half(s, half, &sums, staged_sums);
        __syncthreads();
        deliver(bits == 8, rows / s.halves, p, r, staged_sums);
        r.top += HALF_ROWS;
    }
    return true;
}

/* A block stays on the tensor cores until it has to give up a region, and does that one and all its
 * later ones in f32. One loop that chose for each region would need more registers. */
DEVICE void multiply_regions(int bits, int rows, const product_arguments *p) {
    __shared__ product_staging shared;
    int64_t item = blockIdx.x;
    for (; item < p->items && p->held != TSR_F32; item += gridDim.x) {
        bool is_done = multiply_region(bits, rows, p, item, &shared);
        if (!is_done) break;
    }
    if (bits == 8) return;
    for (; item < p->items; item += gridDim.x) multiply_region(32, rows, p, item, &shared);
}

KERNEL(multiply_wide_floats, product_arguments, WIDE_BLOCKS) {
    multiply_regions(16, WIDE_ROWS, &p);
}

KERNEL(multiply_wide_integers, product_arguments, WIDE_BLOCKS) {
    multiply_regions(8, WIDE_ROWS, &p);
}

KERNEL(multiply_narrow_floats, product_arguments, NARROW_BLOCKS) {
    multiply_regions(16, NARROW_ROWS, &p);
}

KERNEL(multiply_narrow_integers, product_arguments, NARROW_BLOCKS) {
    multiply_regions(8, NARROW_ROWS, &p);
}
