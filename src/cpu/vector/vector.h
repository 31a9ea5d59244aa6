/* Level 1: how long vectors are cut into tasks, the steps round a kernel, and a short cut. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/vector/kernels.h"

KERNEL_FAMILY(vector_kernels)

/* A task has at most TASK_SCALARS in all its vectors, until there are too many tasks. */
enum { MOST_VECTOR_TASKS = 64 };

INLINE int vectors_updated(update_kind kind) {
    return kind == FILL || kind == SCALE || kind == SCALE_BY_REAL ? 1 : 2;
}

INLINE int vectors_reduced(reduction_kind kind) { return kind < ABSOLUTE_SUM ? 2 : 1; }

/* Of every task but the last, which fixes the order of the sums. They number a power of two. */
INLINE int64_t task_length(int64_t n, int vectors) {
    if (n <= TASK_SCALARS / vectors) return n;
    int halvings = 1;
    while (1 << halvings < MOST_VECTOR_TASKS && (n - 1) >> halvings >= TASK_SCALARS / vectors)
        halvings++;
    return round_up(((n - 1) >> halvings) + 1, SUM_BYTES / SCALAR_BYTES);
}

INLINE range elements_of_task(int64_t n, int64_t length, int task) {
    int64_t begin = task * length;
    return (range){begin, begin + min(length, n - begin)};
}

/* Beyond L3, 32-byte loads are a fifth faster than 64-byte ones on Zen 4. Before Zen 5, a plain
 * update beyond L1 gains nothing from the wider, which lower Ice Lake's clock by an eighth. */
INLINE const vector_kernels *kernels_for(int64_t n, int vectors, bool is_plain_update) {
    int64_t longest = is_plain_update ? TASK_SCALARS : (32 << 20) / SCALAR_BYTES;
    bool narrows = n > longest / vectors && !machine()->tuning.prefers_wide_vectors;
    return narrows ? narrower_vector_kernels() : active_vector_kernels();
}

/* `passes` counts the vectors that are read and those that are written. Within the L2 cache,
 * turning round costs as much as it gains. */
INLINE job job_over(task_function *run, const void *context, int64_t n, int64_t length, int vectors,
                    int passes, int form) {
    int64_t time = form == STRIDED ? n / 8 : time_to_read(n); /* two elements a cycle */
    return (job){run, context, (int)((n - 1) / length + 1), time * passes,
                 .sweep = n > machine()->l2_bytes / SCALAR_BYTES / vectors};
}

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
    return kind == DOT ? PRODUCTS : kind == DOT_CONJUGATED ? CONJUGATED_PRODUCTS : MAGNITUDES;
}

/* A second pass decides if capped squares reach this, or if the winner of a search is tiny. */
#define HUGE_SUM (HUGE_PART * HUGE_PART)

/* The Euclidean length of a vector, from a function that sums its squares. */
INLINE double norm_from(double (*sum_squares)(execution *, const void *vector, square_kind),
                        execution *e, const void *vector) {
    double squares = sum_squares(e, vector, CAPPED_SQUARES);
    if (squares < TINY_SUM) return sqrt(sum_squares(e, vector, GROWN_SQUARES)) / GROW;
    if (squares >= HUGE_SUM) return sqrt(sum_squares(e, vector, SHRUNK_SQUARES)) / SHRINK;
    return sqrt(squares);
}

INLINE bool is_tiny(const scalar *found) {
    const real *parts = (const real *)found;
    return IS_COMPLEX && isless(fabs(parts[0]), TINY_SUM) && isless(fabs(parts[1]), TINY_SUM);
}

/* The long way takes as long as this many elements. It finds that a fill, or an update that runs
 * backwards, is contiguous after all. */
enum { WORTH_A_LOOK = 64 };

#define LIKELY(condition) __builtin_expect(condition, 1)

/* Short, for the CPU and not logged. This calls nothing, so the entrance saves no registers. */
INLINE bool has_short_cut(tsr_handle h, int64_t n, int vectors) {
    return LIKELY(n >= 1 && n <= TASK_SCALARS / vectors) && LIKELY(tsri_settings.loaded) &&
           LIKELY(!tsri_settings.log) && !(h && (h->gpu || h->log == 1));
}

/* No extent of a short vector overflows with such increments. */
INLINE bool go_forwards(int64_t incx, int64_t incy) {
    return LIKELY(incx >= 1 && incx <= INT32_MAX) && LIKELY(incy >= 1 && incy <= INT32_MAX);
}

INLINE bool are_modest(int64_t incx, int64_t incy) {
    return incx == (int32_t)incx && incy == (int32_t)incy;
}

INLINE int64_t first_offset(int64_t n, int64_t inc) { return inc < 0 ? (1 - n) * inc : 0; }

/* A short call takes a few nanoseconds, which a view and the back end's table would double, so the
 * entrances inline these. They take x and y as they were passed. They return false, with nothing
 * written, if the call must go the long way. */

INLINE bool update_at_once(tsr_handle h, update_kind kind, int64_t n, out_vector x, out_vector y,
                           const void *alpha, const void *beta) {
    if (!has_short_cut(h, n, vectors_updated(kind))) return false;
    uintptr_t distance = (uintptr_t)x.first - (uintptr_t)y.first;
    uintptr_t bytes = n * SCALAR_BYTES;
    if (LIKELY(x.inc == 1) && LIKELY(y.inc == 1)) {
        if (!LIKELY((distance >= bytes && -distance >= bytes) || distance == 0)) return false;
        run_update_kernel(loaded_vector_kernels()->update[CONTIGUOUS][kind], kind, n, x, y, alpha,
                          beta);
    } else {
        if (!go_forwards(x.inc, y.inc)) {
            if (vectors_updated(kind) == 1 || !are_modest(x.inc, y.inc) ||
                (x.inc <= 0 && n > WORTH_A_LOOK))
                return false;
            x.first += first_offset(n, x.inc);
            y.first += first_offset(n, y.inc);
        }
        run_update_kernel(loaded_vector_kernels()->update[STRIDED][kind], kind, n, x, y, alpha,
                          beta);
    }
    return true;
}

_Static_assert((int)TASK_SCALARS <= (int)MOST_SQUARED, "a short call is one call of its kernel");

INLINE bool reduce_in_form(int form, reduction_kind kind, int64_t n, in_vector x, in_vector y,
                           void *result) {
    const vector_kernels *kernels = loaded_vector_kernels();
    if (kind >= LARGEST) {
        int64_t index = kernels->search[form][kind == LARGEST ? BY_SIZE : BY_SMALLNESS](n, x).index;
        if (is_tiny(x.first + index * x.inc)) return false;
        *(int64_t *)result = index + 1;
    } else if (kind == DOT_IN_DOUBLE) {
        *(double *)result = kernels->wide_sum[form](n, x, y);
    } else if (kind <= DOT_CONJUGATED) {
        *(scalar *)result = kernels->sum[form][terms_of(kind)](n, x, y);
    } else if (kind == ABSOLUTE_SUM) {
        *(real *)result = (real)kernels->sum[form][MAGNITUDES](n, x, y);
    } else {
        compensated squares = kernels->squares[form][CAPPED_SQUARES](n, x);
        double total = squares.sum + squares.error;
        if (!LIKELY(total >= TINY_SUM && total < HUGE_SUM)) return false;
        *(real *)result = (real)sqrt(total);
    }
    return true;
}

INLINE bool reduce_at_once(tsr_handle h, reduction_kind kind, int64_t n, in_vector x, in_vector y,
                           void *result) {
    if (!has_short_cut(h, n, vectors_reduced(kind))) return false;
    if (LIKELY(x.inc == 1) && LIKELY(y.inc == 1))
        return reduce_in_form(CONTIGUOUS, kind, n, x, y, result);
    if (!go_forwards(x.inc, y.inc)) {
        if (vectors_reduced(kind) == 1 || !are_modest(x.inc, y.inc)) return false;
        x.first += first_offset(n, x.inc);
        y.first += first_offset(n, y.inc);
    }
    return reduce_in_form(STRIDED, kind, n, x, y, result);
}
