/* Level 1: the short cut from an entrance straight to a kernel.
 *
 * A short call takes a few nanoseconds, which a view and the back end's table would double. So the
 * entrances inline update_at_once and reduce_at_once, with a constant kind. These take x and y as
 * the caller passed them, pointing at the lowest address. They return false, with nothing written,
 * if the call must go the long way: through update.c or reduce.c, which give the same bits. */
#pragma once

#include "cpu/vector/steps.h"

#define LIKELY(condition) __builtin_expect(condition, true)

/* The long way takes about as long as this many elements. It finds that a fill, or an update whose
 * vectors both run backwards, is contiguous after all, so a longer one is better off with it. */
enum { WORTH_THE_LONG_WAY = 64 };

/* Whether the call is a single task, runs on the CPU, and is not logged. This calls nothing, not
 * even to load the settings, so that the entrance need not save any register. */
INLINE bool has_short_cut(tsr_handle h, int64_t n, int vectors) {
    return LIKELY(n >= 1 && n <= TASK_SCALARS / vectors) && LIKELY(tsri_settings.loaded) &&
           LIKELY(!tsri_settings.log) && !(h && (h->state || h->log == 1));
}

/* With increments of 32 bits, no offset within a short vector can overflow. The long way checks
 * larger ones. */
INLINE bool fit_32_bits(int64_t incx, int64_t incy) {
    return incx == (int32_t)incx && incy == (int32_t)incy;
}

/* Whether they do fit, and are both positive. */
INLINE bool go_forwards(int64_t incx, int64_t incy) {
    return LIKELY(incx >= 1 && incx <= INT32_MAX) && LIKELY(incy >= 1 && incy <= INT32_MAX);
}

/* Where element 0 lies, from the lowest address. */
INLINE int64_t first_offset(int64_t n, int64_t inc) { return inc < 0 ? (1 - n) * inc : 0; }

/* For contiguous vectors. The distance wraps round, so that it serves for either order. */
INLINE bool are_same_or_apart(int64_t n, const scalar *x, const scalar *y) {
    uintptr_t distance = (uintptr_t)x - (uintptr_t)y;
    uintptr_t bytes = n * SCALAR_BYTES;
    return LIKELY((distance >= bytes && -distance >= bytes) || distance == 0);
}

INLINE bool update_at_once(tsr_handle h, update_kind kind, int64_t n, out_vector x, out_vector y,
                           const void *alpha, const void *beta) {
    if (!has_short_cut(h, n, vectors_updated(kind))) return false;
    if (LIKELY(x.inc == 1) && LIKELY(y.inc == 1)) {
        if (!are_same_or_apart(n, x.first, y.first)) return false;
        update_kernel *kernel = loaded_vector_kernels()->update[CONTIGUOUS][kind];
        run_update_kernel(kernel, kind, n, x, y, alpha, beta);
        return true;
    }
    if (!go_forwards(x.inc, y.inc)) {
        /* A routine on a single vector has its own rules for an increment below 1. */
        if (vectors_updated(kind) == 1 || !fit_32_bits(x.inc, y.inc)) return false;
        if (x.inc <= 0 && n > WORTH_THE_LONG_WAY) return false;
        x.first += first_offset(n, x.inc);
        y.first += first_offset(n, y.inc);
    }
    run_update_kernel(loaded_vector_kernels()->update[STRIDED][kind], kind, n, x, y, alpha, beta);
    return true;
}

_Static_assert((int)TASK_SCALARS <= (int)NRM2_MOST_ELEMENTS, "a short nrm2 is one kernel call");

/* x and y point at element 0 here. A result that needs a second pass is left to the long way. */
INLINE bool reduce_in_form(vector_form form, reduction_kind kind, int64_t n, in_vector x,
                           in_vector y, void *result) {
    const vector_kernels *kernels = loaded_vector_kernels();
    if (kind == LARGEST || kind == SMALLEST) {
        key_kind keys = kind == LARGEST ? BY_SIZE : BY_SMALLNESS;
        int64_t index = kernels->search[form][keys](n, x).index;
        if (is_tiny_winner(x.first + index * x.inc)) return false;
        *(int64_t *)result = index + 1;
    } else if (kind == DOT_IN_DOUBLE) {
        *(double *)result = kernels->wide_sum[form](n, x, y);
    } else if (kind == DOT || kind == DOT_CONJUGATED) {
        *(scalar *)result = kernels->sum[form][products_for(kind)](n, x, y);
    } else if (kind == ABSOLUTE_SUM) {
        *(real *)result = (real)kernels->sum[form][MAGNITUDES](n, x, y);
    } else {
        assert(kind == NORM);
        compensated squares = kernels->squares[form][CAPPED_SQUARES](n, x);
        double total = squares.sum + squares.error;
        if (!LIKELY(total >= NRM2_TINY_SUM && total < NRM2_HUGE_SUM)) return false;
        *(real *)result = (real)sqrt(total);
    }
    return true;
}

/* Any kind but DOT_WITH_START, for which the entrance adds the start to a DOT_IN_DOUBLE. */
INLINE bool reduce_at_once(tsr_handle h, reduction_kind kind, int64_t n, in_vector x, in_vector y,
                           void *result) {
    if (!has_short_cut(h, n, vectors_reduced(kind))) return false;
    if (LIKELY(x.inc == 1) && LIKELY(y.inc == 1))
        return reduce_in_form(CONTIGUOUS, kind, n, x, y, result);
    if (!go_forwards(x.inc, y.inc)) {
        /* A routine on a single vector has its own rules for an increment below 1. */
        if (vectors_reduced(kind) == 1 || !fit_32_bits(x.inc, y.inc)) return false;
        x.first += first_offset(n, x.inc);
        y.first += first_offset(n, y.inc);
    }
    return reduce_in_form(STRIDED, kind, n, x, y, result);
}
