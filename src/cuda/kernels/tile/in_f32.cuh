/* Tile products by multiply-adds in f32, for factors that no tensor core holds exactly, and for
 * batch-invariant mode.
 *
 * They sum as the CPU does. Each 256 terms are one chain, in registers, which then enters a total
 * in shared memory. A thread has two quads in each of its rows. It has one row of a narrow region,
 * and four in each half of a wide one:
 *
 *             quad 0          quad 1
 *      +---------------+---------------+
 *      |  0  1 ...  15 |  0  1 ...  15 |
 *      | 16 17 ...  31 | 16 17 ...  31 |
 *      |      ...      |      ...      |
 *      +---------------+---------------+
 *
 * Shared memory also has two buffers, each with a slice of both factors. In each turn the block
 * multiplies the slices in one, while the next pair is on its way into the other. `rows` is a
 * constant throughout. */
#pragma once

#include "cuda/kernels/tile/slices.cuh"

enum {
    OWN_QUADS = 2,
    OWN_COLUMNS = OWN_QUADS * QUAD,
    THREADS_ACROSS = F32_COLUMNS / OWN_COLUMNS,
    THREADS_DOWN = THREADS / THREADS_ACROSS,
    MOST_OWN_ROWS = WIDE_ROWS / THREADS_DOWN,
    SLICE_WORDS = F32_SLICE_TERMS * F32_COLUMNS,
};
static_assert(WIDE_ROWS <= (int)F32_COLUMNS, "the left slice is no larger than the right one");

typedef struct __attribute__((aligned(ACCESS_BYTES))) {
    word buffers[2][2][SLICE_WORDS]; /* each has the left slice, and then the right one */
    decoding left, right;
} f32_staging;
static_assert(sizeof(f32_staging) + sizeof(float[WIDE_ROWS][F32_COLUMNS]) <= 99 << 10,
              "every GPU has the shared memory for a wide region");

typedef struct {
    float at[MOST_OWN_ROWS][OWN_COLUMNS];
} chains;

DEVICE int own_rows(int rows) { return rows / THREADS_DOWN; }
DEVICE int rows_together(int rows) { return rows == WIDE_ROWS ? QUAD : 1; }

DEVICE int own_row(int rows, int i) {
    int together = rows_together(rows);
    return (i / together * THREADS_DOWN + threadIdx.x / THREADS_ACROSS) * together + i % together;
}

DEVICE int own_column(int q) { return (q * THREADS_ACROSS + threadIdx.x % THREADS_ACROSS) * QUAD; }

DEVICE void multiply_slices_in_f32(int rows, const word *left, const word *right, chains *sums) {
    int together = rows_together(rows);
    UNROLLED (term, F32_SLICE_TERMS) {
        run b[OWN_QUADS];
        UNROLLED (q, OWN_QUADS) b[q] = load_words(QUAD, right + term * F32_COLUMNS + own_column(q));
        UNROLLED (half, own_rows(rows) / together) {
            run a = load_words(together, left + term * rows + own_row(rows, half * together));
            UNROLLED (i, together) {
                UNROLLED (j, OWN_COLUMNS) {
                    float *sum = &sums->at[half * together + i][j];
                    *sum =
                        fmaf(as_floats(a.words[i]), as_floats(b[j / QUAD].words[j % QUAD]), *sum);
                }
            }
        }
    }
}

/* ---- The totals, which lie by the rows of the sums ---- */

/* Adds the chains, times a weight, and starts new ones. */
DEVICE void end_chains(int rows, float weight, chains *sums, word *totals) {
    UNROLLED (i, own_rows(rows)) {
        UNROLLED (q, OWN_QUADS) {
            quad *own = (quad *)(totals + own_row(rows, i) * F32_COLUMNS + own_column(q));
            quad total = *own;
            UNROLLED (e, QUAD) {
                float *sum = &sums->at[i][q * QUAD + e];
                total.words[e] = as_word(fmaf(weight, *sum, as_floats(total.words[e])));
                *sum = 0;
            }
            *own = total;
        }
    }
}

/* From a position among the sums to one in C, or back. */
DEVICE position turned_for_c(const f32_arguments *p, int64_t i, int64_t j) {
    return (position){p->by_columns ? j : i, p->by_columns ? i : j};
}

/* Quad number `q` of a region, counted along C's lines. */
DEVICE position quad_in_region(int rows, const f32_arguments *p, unsigned q) {
    if (p->by_columns) return (position){q / (rows / QUAD), q % (rows / QUAD) * QUAD};
    return (position){q / (F32_COLUMNS / QUAD), q % (F32_COLUMNS / QUAD) * QUAD};
}

DEVICE word *total_at(const f32_arguments *p, word *totals, int64_t line, int64_t place) {
    position among_sums = turned_for_c(p, line, place);
    return totals + (int)among_sums.i * F32_COLUMNS + (int)among_sums.j;
}

/* Unless the totals are to hold alpha and beta C, they start as -0, to which any number adds up. */
DEVICE void start_totals(int rows, const f32_arguments *p, const region *r, scalar_words s,
                         bool applies_scalars, word *totals) {
    const product_results *results = &p->plan.results;
    position corner = turned_for_c(p, r->top, r->left);
    ROLLED (int q = threadIdx.x; q < rows * F32_COLUMNS / QUAD; q += THREADS) {
        if (!applies_scalars || !reads_c(results, s)) {
            word zero = applies_scalars ? 0 : SIGN_BIT;
            ((quad *)totals)[q] = (quad){{zero, zero, zero, zero}};
            continue;
        }
        position own = quad_in_region(rows, p, q);
        ROLLED (int e = 0; e < QUAD; e++) {
            position at = {corner.i + own.i, corner.j + own.j + e};
            if (at.i < results->c.lines && at.j < results->c.length)
                *total_at(p, totals, own.i, own.j + e) =
                    as_word(start_of_total(results, s, r->matrix, at));
        }
    }
}

DEVICE void deliver_totals(int rows, const f32_arguments *p, const region *r, scalar_words s,
                           word *totals) {
    position corner = turned_for_c(p, r->top, r->left);
    ROLLED (int q = threadIdx.x; q < rows * F32_COLUMNS / QUAD; q += THREADS) {
        position own = quad_in_region(rows, p, q);
        quad sums;
        UNROLLED (e, QUAD) sums.words[e] = *total_at(p, totals, own.i, own.j + e);
        position at = {corner.i + own.i, corner.j + own.j};
        deliver_quads(1, &p->plan.results, s, r->matrix, at, 1, &sums);
    }
}

/* ---- A region ---- */

/* The product of the two paddings is -0, which changes no chain. */
DEVICE void sum_chains(int rows, const product_plan *p, const region *r, float weight,
                       f32_staging *shared, word *totals) {
    cursor in_left = cursor_in(rows, &p->left, r->member, r->top);
    cursor in_right = cursor_in(F32_COLUMNS, &p->right, r->member, r->left);
    chains sums = {{{0}}};
    int buffer = 0;
    for (int64_t term = r->first_term; term < r->end_term + F32_SLICE_TERMS;
         term += F32_SLICE_TERMS) {
        bool fetches = term < r->end_term;
        slice_share left;
        slice_share right;
        if (fetches) {
            left = fetch_slice(rows, &p->left, &in_left, term);
            right = fetch_slice(F32_COLUMNS, &p->right, &in_right, term);
        }
        if (term > r->first_term) {
            multiply_slices_in_f32(rows, shared->buffers[buffer][0], shared->buffers[buffer][1],
                                   &sums);
            if (!fetches || term % CHAIN_TERMS == 0) end_chains(rows, weight, &sums, totals);
        }
        buffer ^= 1;
        if (fetches) {
            if (p->left.scales.data || p->right.scales.data) {
                share_scale(rows, &left, &shared->left);
                share_scale(F32_COLUMNS, &right, &shared->right);
                __syncthreads();
            }
            int64_t terms_left = r->end_term - term;
            store_slice(rows, &p->left, &shared->left, &left, terms_left, -0.0F,
                        shared->buffers[buffer][0]);
            store_slice(F32_COLUMNS, &p->right, &shared->right, &right, terms_left, 0,
                        shared->buffers[buffer][1]);
        }
        __syncthreads();
    }
}

DEVICE void multiply_in_f32(int rows, const f32_arguments *p) {
    __shared__ f32_staging shared;
    word *totals = (word *)dynamic_shared_memory();
    const product_plan *plan = &p->plan;
    fill_table(plan->left.elements.view.type, shared.left.table);
    fill_table(plan->right.elements.view.type, shared.right.table);
    const scalar_words scalars = scalars_of(&plan->results);
    bool applies_scalars = !plan->results.keeps_sums && as_floats(scalars.alpha) != 0;
    EACH_ITEM (*plan) {
        region r = region_of(plan, rows, F32_COLUMNS, item);
        start_totals(rows, p, &r, scalars, applies_scalars, totals);
        __syncthreads();
        sum_chains(rows, plan, &r, applies_scalars ? as_floats(scalars.alpha) : 1, &shared, totals);

        /* The loop over the terms had no registers to spare for the region's place. */
        r = region_of(plan, rows, F32_COLUMNS, opaque_64(item));
        deliver_totals(rows, p, &r,
                       applies_scalars ? scalars_after_chains(&plan->results, scalars) : scalars,
                       totals);
        __syncthreads();
    }
}

KERNEL(multiply_in_f32_wide, f32_arguments, WIDE_BLOCKS) { multiply_in_f32(WIDE_ROWS, &p); }
KERNEL(multiply_in_f32_narrow, f32_arguments, NARROW_BLOCKS) { multiply_in_f32(NARROW_ROWS, &p); }
