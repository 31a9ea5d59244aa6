/* The sums over one stage of a band, which band.cuh draws. Their order depends only on the band's
 * width, and not on its pitch or on where the stages end. */
#pragma once

#include "cuda/kernels/matvec/band_stages.cuh"

/* After the stages, shared memory has two sets of carried sums, which take turns. */
DEVICE number *carried_sums(const band_arguments *p, int set) {
    number *after_stages = (number *)dynamic_shared_memory() + BAND_STAGES * p->stage_numbers;
    return (number *)kept_shared(after_stages + set * p->width);
}

/* After those come the dot products of a symmetric or Hermitian stage. */
DEVICE number *mirror_sums(const band_arguments *p) { return carried_sums(p, 2); }

/* ---- Chains ---- */

/* Goes on with a chain through `count` terms, if that is above 0. Those of A are `stride` apart. */
DEVICE number add_terms(number sum, const number *a, int stride, bool conjugated, const number *x,
                        int count) {
    enum { AT_ONCE = 4 };
    ROLLED (; count >= AT_ONCE; count -= AT_ONCE) {
        UNROLLED (t, AT_ONCE)
            sum = multiply_add(conjugated_if(conjugated, a[t * stride]), x[t], sum);
        a += AT_ONCE * stride;
        x += AT_ONCE;
    }
    UNROLLED (t, AT_ONCE - 1)
        if (t < count) sum = multiply_add(conjugated_if(conjugated, a[t * stride]), x[t], sum);
    return sum;
}

/* The same for PACK chains at once, whose factors are a warp's outputs apart. They share the work
 * on addresses, which in a thin band would otherwise outweigh the terms. */
DEVICE void add_terms_together(number *sums, const number *a, int pitch, int stride,
                               bool conjugated, const number *x, int count) {
    ROLLED (int t = 0; t < count; t++) {
        UNROLLED (k, PACK) {
            number factor = conjugated_if(conjugated, a[k * WARP * pitch + t * stride]);
            sums[k] = multiply_add(factor, x[k * WARP + t], sums[k]);
        }
    }
}

/* Of a range of outputs whose chains are whole, the part that warps take in that way. */
DEVICE places taken_together(const band_arguments *p, places whole) {
    bool is_thin = PACK > 1 && p->width * SCALAR_BYTES <= THIN_COLUMN_BYTES;
    int count = is_thin ? larger(whole.end - whole.begin, 0) & -(PACK * WARP) : 0;
    return (places){whole.begin, whole.begin + count};
}

/* Runs its statement for this thread's first output in each of its warp's turns at such a part. */
#define EACH_TURN(w, together)                                                                     \
    ROLLED (int w = (together).begin + threadIdx.x / WARP * PACK * WARP + threadIdx.x % WARP;      \
            w < (together).end; w += PACK * BAND_THREADS)

/* The other outputs are counted as if that part were not there. Returns where one really is. */
DEVICE int skipping(places together, int w) {
    return w < together.begin ? w : w + together.end - together.begin;
}

/* Stores `count` of the stage's outputs, a warp apart from w on, from those of op(A) x. */
DEVICE void store_outputs(int count, const band_arguments *p, const band_stage *s, band_factors f,
                          int w, number *sums) {
    if (!equals(f.alpha, 1) || !equals(f.beta, 0)) {
        UNROLLED (k, count) sums[k] = updated(f.alpha, sums[k], f.beta, s->y + w, k * WARP);
    }
    number *z = s->z + (unsigned)w * p->incz;
    UNROLLED (k, count) z[k * WARP * p->incz] = sums[k];
}

/* ---- Down the columns ---- */

/* A symmetric or Hermitian band leaves its dot products for the rows to add. The rows also take the
 * diagonal, of which only the real part counts if it is Hermitian. */
DEVICE void finish_columns(int form, int count, const band_arguments *p, const band_stage *s,
                           band_factors f, int c, number *sums) {
    if (form == DOTS) {
        store_outputs(count, p, s, f, c, sums);
        return;
    }
    UNROLLED (k, count) {
        mirror_sums(p)[c + k * WARP] = sums[k];
        number *diagonal = s->a + (c + k * WARP) * p->pitch + p->above;
        if (IS_COMPLEX && p->is_hermitian) *diagonal = real_part(*diagonal);
    }
}

/* `sharers` is a constant. The lanes that have the same share take neighbouring columns. */
DEVICE void dot_columns(int form, int sharers, const band_arguments *p, const band_item *it,
                        const band_stage *s, band_factors f) {
    places own = places_within(it->outputs, s->first_column, s->count);
    places rows = places_within(it->rows, s->first_row, s->height);
    bool conjugated = p->conjugated != p->is_hermitian;
    places terms = p->dotted;

    places together = {0, 0};
    if (sharers == 1) {
        places whole = {larger(own.begin, rows.begin), smaller(own.end, rows.end - (p->width - 1))};
        together = taken_together(p, whole);
        EACH_TURN (c, together) {
            number sums[PACK];
            UNROLLED (k, PACK) sums[k] = zero();
            add_terms_together(sums, s->a + c * p->pitch + terms.begin, p->pitch, 1, conjugated,
                               s->x + c + terms.begin, terms.end - terms.begin);
            finish_columns(form, PACK, p, s, f, c, sums);
        }
    }

    int warp_columns = WARP / sharers;
    int lane = threadIdx.x % WARP;
    int share = lane / warp_columns;
    if (sharers > 1) {
        terms.begin += share * p->share_terms;
        terms.end = smaller(terms.begin + p->share_terms, terms.end);
    }
    int first = own.begin + (int)threadIdx.x / WARP * warp_columns;
    for (; skipping(together, first) < own.end; first += BAND_THREADS / sharers) {
        int c = skipping(together, first + lane % warp_columns);
        int u = larger(terms.begin, rows.begin - c);
        int count = c < own.end ? smaller(terms.end, rows.end - c) - u : 0;
        number sum = add_terms(zero(), s->a + c * p->pitch + u, 1, conjugated, s->x + c + u, count);
        for (int apart = WARP / 2; apart >= warp_columns; apart /= 2)
            sum = add(sum, from_lane_xor(sum, apart));
        if (share == 0 && c < own.end) finish_columns(form, 1, p, s, f, c, &sum);
    }
}

/* ---- Along the rows ---- */

/* A row's mirror image comes with its diagonal: first in an upper band, and last in a lower one. */

DEVICE number start_of_row(int form, const band_arguments *p, int r) {
    return form & DOTS && p->above > 0 ? mirror_sums(p)[r - p->above] : zero();
}

DEVICE void finish_rows(int form, int count, const band_arguments *p, const band_stage *s,
                        band_factors f, int r, number *sums) {
    if (form & DOTS && p->above == 0) {
        UNROLLED (k, count) sums[k] = add(sums[k], mirror_sums(p)[r + k * WARP]);
    }
    store_outputs(count, p, s, f, r, sums);
}

/* `set` is that of the sums which the stage before has carried over. */
DEVICE void add_rows(int form, const band_arguments *p, const band_item *it, const band_stage *s,
                     band_factors f, int set) {
    places own = places_within(it->outputs, s->first_row, s->height);
    const number *x = form & DOTS ? s->x + p->above : s->x;
    int carried = p->width - 1;
    int stride = p->pitch - 1; /* row r has its element of column c at r + c*stride */

    places whole = {larger(own.begin, s->held.begin + carried), smaller(own.end, s->held.end)};
    places together = taken_together(p, whole);
    EACH_TURN (r, together) {
        number sums[PACK];
        UNROLLED (k, PACK) sums[k] = start_of_row(form, p, r + k * WARP);
        int c = r - (p->added.end - 1);
        add_terms_together(sums, s->a + r + c * stride, p->pitch, stride, p->conjugated, x + c,
                           p->added.end - p->added.begin);
        finish_rows(form, PACK, p, s, f, r, sums);
    }

    const number *carried_in = carried_sums(p, set);
    number *carried_out = carried_sums(p, 1 - set);
    for (int w = own.begin + (int)threadIdx.x; skipping(together, w) < own.end; w += BAND_THREADS) {
        int r = skipping(together, w);
        number sum = r < carried ? carried_in[r] : start_of_row(form, p, r);
        int c = larger(r - (p->added.end - 1), s->held.begin);
        int count = smaller(r - p->added.begin + 1, s->held.end) - c;
        sum = add_terms(sum, s->a + r + c * stride, stride, p->conjugated, x + c, count);
        if (r < s->count)
            finish_rows(form, 1, p, s, f, r, &sum);
        else
            carried_out[r - s->count] = sum;
    }
}

/* ---- Both ---- */

DEVICE void sum_stage(int form, const band_arguments *p, const band_item *it, const band_stage *s,
                      band_factors f, int set) {
    if (form & DOTS && p->share_terms > 0) dot_columns(form, COLUMN_SHARERS, p, it, s, f);
    if (form & DOTS && p->share_terms == 0) dot_columns(form, 1, p, it, s, f);
    if (form == (ADDS | DOTS)) __syncthreads();
    if (form & ADDS) add_rows(form, p, it, s, f, set);
}
