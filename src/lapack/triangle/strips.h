/* What the users of kernel/cholesky/ share: views, room for strips, and the solve. */
#pragma once

#include "cpu/matmul/matmul.h"
#include "kernel/cholesky/kernels.h"
#include "kernel/cholesky/reciprocal.h"
#include "lapack/triangle/bits.h"
#include "lapack/triangle/triangle.h"

KERNEL_FAMILY(cholesky_kernels)

/* A as it is stored, or its transpose. */
INLINE stepped steps_of(dense a, bool transposes) {
    return transposes ? (stepped){a.base, a.ld, 1} : (stepped){a.base, 1, a.ld};
}

/* Gives T its reciprocals, unless one is not safe. Returns whether a strip can now take it. */
INLINE bool find_reciprocals(upper_triangle *t, scalar *reciprocals) {
    if (t->unit) return true;
    for (int64_t j = 0; j < t->order; j++) {
        scalar d = conjugate_if(t->conjugated, *element_of(t->at, j, j));
        if (!has_safe_reciprocal(d)) return false;
        reciprocals[j] = diagonal_reciprocal(d);
    }
    t->reciprocals = reciprocals;
    return true;
}

/* ---- Room for a strip ---- */

/* A strip of up to this many columns lies on the stack, which spares a small call the arena. */
enum { COLUMNS_ON_STACK = 64 };

typedef struct {
    _Alignas(CACHE_LINE_BYTES) scalar scalars[(COLUMNS_ON_STACK + LINE) * MOST_STRIP_ROWS];
} stack_strip;

/* Null if there is no memory. */
INLINE scalar *take_strip(execution *e, int64_t columns, stack_strip *on_stack) {
    if (columns <= COLUMNS_ON_STACK) return on_stack->scalars;
    return take_scratch(e, (columns + LINE) * MOST_STRIP_ROWS * sizeof(scalar));
}

INLINE void release_strip(execution *e, scalar *strip, const stack_strip *on_stack) {
    if (strip != on_stack->scalars) release_scratch(e, strip);
}

/* ---- A triangle's strips on a team ---- */

/* Below this order, moving a triangle between the caches costs more than a second thread gains. */
enum { SMALLEST_SHARED_ORDER = BY_DOMAIN(BY_PRECISION(288, 224), BY_PRECISION(160, 144)) };

/* The strips are dealt out to the threads in turn, so that each gets long ones and short ones.
 * Every strip has room of its own, and tends to stay with its thread from one job to the next. */
typedef struct {
    int64_t order, count;
    int threads, each;
    scalar *room; /* scratch memory, for the caller to release */
} dealt_strips;

/* For strips that hold so many of a triangle's rows. Returns false if there is no team or no
 * memory. */
bool deal_strips(execution *e, int64_t order, int64_t rows, dealt_strips *dealt)
    PER_TYPE(deal_strips);

/* Runs a job with at least one task for each strip. */
void run_on_strips(execution *e, const dealt_strips *dealt, task_function *run, const void *shared)
    PER_TYPE(run_on_strips);

/* A task that has no strip gets a number from `count` on. */
INLINE int64_t strip_of_task(const dealt_strips *dealt, int task) {
    return task % dealt->each * dealt->threads + task / dealt->each;
}

/* Room for the strip that has so many `longer` ones. */
scalar *room_of_strip(const dealt_strips *dealt, int64_t longer) PER_TYPE(room_of_strip);

/* ---- Solves ---- */

/* Some rows of X, each of which is solved with one triangle or with two in turn. They have the same
 * order, which is at most STRIP_ORDER. If one lacks its reciprocals, the rows go singly. */
typedef struct {
    const upper_triangle *triangles;
    int count;
    stepped x;
    int64_t rows;
} row_solves;

void solve_rows(execution *e, const row_solves *solves) PER_TYPE(solve_rows);
