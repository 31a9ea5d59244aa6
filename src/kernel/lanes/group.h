/* A group of members, and what the files of this folder offer each other. A matrix of bundles lies
 * by columns, with no gaps. */
#pragma once

#include "kernel/lanes/bundle.h"

/* Where each member has one operand. */
typedef struct {
    void *of_lane[LANES];
} places;

/* A last group that is not full repeats its last member, which is then stored several times. */
typedef struct {
    const factor_problem *problem;
    places a, b, tau, pivots;
    const places *next_a; /* or null, if there is no next group or no need to prefetch it */
    int32_t info[LANES];  /* They start as 0. */
} group;

/* The columns that share one pass over another column, and the sides that are solved at once. Four
 * chains nearly hide the latency of a multiply-add. */
enum { ABREAST = 4 / PARTS };

/* call(count, j, ...) for columns that cover a range, with a constant count. */
#define FOR_COLUMNS_ABREAST(begin, end, call, ...)                                                 \
    do {                                                                                           \
        int64_t first = (begin);                                                                   \
        for (; first + ABREAST <= (end); first += ABREAST) call(ABREAST, first, __VA_ARGS__);      \
        WITH_CONSTANT((end)-first, ABREAST - 1, call, first, __VA_ARGS__);                         \
    } while (0)

/* ---- move.c ---- */

typedef enum { WHOLE, LOWER_HALF, UPPER_HALF } portion;

/* The same block of each member's matrix: some columns from their first row. */
typedef struct {
    const places *members;
    int64_t ld, rows;
    range columns;
    portion held;
} member_block;

/* The other half may be loaded, but is never stored. */
void PER_ISA(gather)(const member_block *from, bundle *to);
void PER_ISA(scatter)(const bundle *from, const member_block *to);

/* Stores at most ABREAST rows of length n, which lie one after another. Each column has its own
 * places. */
void PER_ISA(scatter_rows)(const bundle *from, range rows, int64_t n, const places *columns);

INLINE member_block block_of_a(const group *g, portion held) {
    const factor_problem *p = g->problem;
    return (member_block){&g->a, p->lda, p->m, {0, p->n}, held};
}

/* The sides of B from `first` on, as many as go abreast. */
INLINE member_block block_of_b(const group *g, int64_t first) {
    const factor_problem *p = g->problem;
    return (member_block){&g->b, p->ldb, p->m, {first, min(first + ABREAST, p->sides)}, WHOLE};
}

/* Each step fetches one column of the next group, so that the memory works while the step does. */
INLINE void prefetch_column(const group *g, int64_t j) {
    if (!g->next_a) return;
    const factor_problem *p = g->problem;
    for (int64_t i = 0; i < p->m; i += CACHE_LINE)
        UNROLLED (lane, LANES)
            __builtin_prefetch((const scalar *)g->next_a->of_lane[lane] + i + j * p->lda, 0, 2);
}

/* ---- triangle.c ---- */

/* op(T), whose element (i, j) is at first + i*row_step + j*column_step. */
typedef struct {
    const bundle *first;
    int64_t order, row_step, column_step;
    bool lower, conjugated;
    const bundle *reciprocals; /* of the diagonal of op(T); null if that is all ones */
} bundle_triangle;

/* Returns false if an element of the diagonal is not a safe divisor. */
bool PER_ISA(invert_diagonal)(const bundle_triangle *t, bundle *reciprocals);

/* B = op(T)^-1 B, for at most ABREAST columns that are `ld` apart. */
void PER_ISA(substitute_bundles)(const bundle_triangle *t, bundle *b, int64_t ld, int64_t sides);

/* ---- The routines, which return false if they decline the group ---- */

bool PER_ISA(getrf_group)(group *g);
bool PER_ISA(getrs_group)(group *g);
bool PER_ISA(getri_group)(group *g);
bool PER_ISA(potrf_group)(group *g);
bool PER_ISA(potrs_group)(group *g);
bool PER_ISA(geqrf_group)(group *g);
bool PER_ISA(gels_group)(group *g);
