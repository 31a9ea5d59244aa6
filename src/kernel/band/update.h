/* Subtracting a shallow product from a window. */
#pragma once

#include "kernel/band/terms.h"

typedef enum { WHOLE_WINDOW, LOWER_HALF, UPPER_HALF } window_part;

/* C = C - A B, or C - A conj(B), in these rows and columns and in this part.
 *
 *     C(i, j) is at c + i + j*ldc        A(i, t) at a + i + t*lda        B(t, j) at b + j + t*ldb
 *
 * A is read in whole vectors, and B in whole groups of columns, which must hold harmless numbers.
 * In a half, the rows and the columns begin at multiples of PANEL_GROUP. */
typedef struct {
    window_part part;
    range rows, columns;
    int64_t depth; /* above 0 */
    scalar *c;
    const scalar *a, *b;
    int64_t ldc, lda, ldb;
    bool b_conjugated;
    band_forecast *ahead; /* It may be null. It is left with what has not been prefetched. */
} window_update;

void PER_ISA(update_window)(const window_update *given);

/* Prefetches what an update had no time for. */
INLINE void prefetch_rest(const band_forecast *ahead, int64_t columns) {
    for (int64_t j = 0; j < columns && !ahead->far; j++)
        for (int64_t i = 0; i < ahead->length; i += CACHE_LINE)
            __builtin_prefetch(ahead->first + i + j * ahead->step, 0, 2);
}
