/* Level 1: the steps round a kernel, and a short cut through them. A short call takes a few
 * nanoseconds, which a view and the back end's table would double, so the entrances inline this. */
#pragma once

#include "cpu/vector.h"

#include <math.h>

INLINE void run_update_kernel(update_kernel *kernel, update_kind kind, int64_t n, out_vector x,
                              out_vector y, const void *alpha, const void *beta) {
    if (kind == AXPBY)
        kernel(n, x, y, (scalar[]){*(const scalar *)alpha, *(const scalar *)beta});
    else if (kind == ROTATE)
        kernel(n, x, y, (real[]){*(const real *)alpha, *(const real *)beta});
    else
        kernel(n, x, y, alpha);
}

INLINE term_kind terms_of(reduction_kind kind) {
    return kind == DOT              ? PRODUCTS
           : kind == DOT_CONJUGATED ? CONJUGATED_PRODUCTS
           : kind == ABSOLUTE_SUM   ? MAGNITUDES
           : kind == NORM           ? CAPPED_SQUARES
                                    : WIDENED_PRODUCTS;
}

/* If a sum of capped squares is not, or the winner of a search is tiny, a second pass must decide.
 */
INLINE bool is_in_range(total squares) {
    return squares.re >= TINY_SUM && squares.re < HUGE_PART * HUGE_PART;
}

INLINE bool is_tiny(const scalar *found) {
    const real *parts = (const real *)found;
    return IS_COMPLEX && isless(fabs(parts[0]), TINY_SUM) && isless(fabs(parts[1]), TINY_SUM);
}

/* Adding +0 hides whether a spare lane added one. */
INLINE void store_result(reduction_kind kind, total sum, void *result) {
    real *parts = result;
    if (kind == DOT_IN_DOUBLE)
        *(double *)result = sum.re + 0;
    else
        parts[0] = kind == NORM           ? (real)sqrt(sum.re)
                   : kind == ABSOLUTE_SUM ? (real)sum.re
                                          : (real)sum.re + 0;
    if (IS_COMPLEX && kind <= DOT_CONJUGATED) parts[1] = (real)sum.im + 0;
}

/* The kernels, if the call is short, goes forwards, is for the CPU and is not logged; else null.
 * Nothing here makes a call, so the entrance has no registers to save. */
INLINE const vector_kernels *short_cut(tsr_handle h, int64_t n, int64_t incx, int64_t incy) {
    bool is_short = n >= 1 && n <= LONGEST_UNCUT && incx >= 1 && incx <= INT32_MAX && incy >= 1 &&
                    incy <= INT32_MAX;
    if (!is_short || !atomic_load_explicit(&tsri_settings.loaded, memory_order_acquire) ||
        tsri_settings.log || (h && (h->gpu || h->log == 1)))
        return NULL;
    const vector_kernels *kernels = vector_kernels_by_isa[tsri_settings.isa];
    if (!kernels) __builtin_unreachable();
    return kernels;
}

/* These two return false, with nothing written, if the call must go the long way. */

INLINE bool update_at_once(tsr_handle h, update_kind kind, int64_t n, out_vector x, out_vector y,
                           const void *alpha, const void *beta) {
    const vector_kernels *kernels = short_cut(h, n, x.inc, y.inc);
    if (__builtin_expect(!kernels, 0)) return false;
    uintptr_t bytes = n * SCALAR_BYTES;
    bool overlap =
        (uintptr_t)x.first - (uintptr_t)y.first + bytes - 1 < 2 * bytes - 1 && x.first != y.first;
    bool strided = (x.inc | y.inc) != 1 || overlap;
    run_update_kernel(strided ? kernels->update[STRIDED][kind] : kernels->update[CONTIGUOUS][kind],
                      kind, n, x, y, alpha, beta);
    return true;
}

INLINE bool reduce_at_once(tsr_handle h, reduction_kind kind, int64_t n, in_vector x, in_vector y,
                           void *result) {
    const vector_kernels *kernels = short_cut(h, n, x.inc, y.inc);
    if (__builtin_expect(!kernels || kind == DOT_WITH_START, 0)) return false;
    bool strided = (x.inc | y.inc) != 1;
    if (kind >= LARGEST) {
        key_kind keys = kind == LARGEST ? BY_SIZE : BY_SMALLNESS;
        int64_t index =
            (strided ? kernels->search[STRIDED][keys] : kernels->search[CONTIGUOUS][keys])(n, x)
                .index;
        if (is_tiny(x.first + index * x.inc)) return false;
        *(int64_t *)result = index + 1;
    } else {
        term_kind terms = terms_of(kind);
        total sum =
            (strided ? kernels->sum[STRIDED][terms] : kernels->sum[CONTIGUOUS][terms])(n, x, y);
        if (kind == NORM && !is_in_range(sum)) return false;
        store_result(kind, sum, result);
    }
    return true;
}
