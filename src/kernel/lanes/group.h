/* A group of members, and what the files of this folder offer each other. A matrix of bundles lies
 * by columns, with no gaps. */
#pragma once

#include "kernel/lanes/bundle.h"

/* Where each member has one operand. */
typedef struct {
    void *of_lane[LANES];
} places;

/* What is left to prefetch of the next group's A and B. Each step of a routine takes one share of
 * them, so that memory works while the step does. */
typedef struct {
    struct {
        const char *start;
        int64_t share_bytes; /* or 0 */
    } a, b;
} next_group;

INLINE void prefetch_stretch(const char **start, int64_t bytes) {
    for (int64_t done = 0; done < bytes; done += CACHE_LINE_BYTES) {
        __builtin_prefetch(*start, 0, 2);
        *start += CACHE_LINE_BYTES;
    }
}

INLINE void prefetch_share(next_group *next) {
    prefetch_stretch(&next->a.start, next->a.share_bytes);
    prefetch_stretch(&next->b.start, next->b.share_bytes);
}

/* A last group that is not full repeats its last member, which is then stored several times. */
typedef struct {
    const factor_problem *problem;
    places a, b, tau, pivots;
    next_group next;
    int32_t info[LANES]; /* They start as 0. */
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

/* What the loops depend on. */
typedef struct {
    int64_t m, n, lda, sides, ldb;
    bool lower, transposed;
    bool is_fixed;
} shape;

/* The loops of the smallest members would take longer than their arithmetic. So the commonest of
 * their shapes are fixed: a routine is compiled again with those as constants, and its bundles then
 * stay in registers. They are real and square, with no gaps between columns and at most one side.
 */
#if IS_COMPLEX || defined ROLLED_UP || !FUSES
enum { MOST_FIXED_ORDER = 0 };
#else
enum { MOST_FIXED_ORDER = 6 };
#endif

INLINE shape shape_of(const factor_problem *p) {
    return (shape){.m = p->m,
                   .n = p->n,
                   .lda = p->lda,
                   .sides = p->sides,
                   .ldb = p->ldb,
                   .lower = p->lower,
                   .transposed = p->transposed};
}

INLINE shape fixed_shape(int64_t n, bool lower) {
    return (shape){
        .m = n, .n = n, .lda = n, .sides = 1, .ldb = n, .lower = lower, .is_fixed = true};
}

/* The order of a shape that could be fixed, or else 0. */
INLINE int64_t fixed_order(const factor_problem *p) {
    bool has_one_side = p->method == GETRI ? p->ldb == p->n : p->sides <= 1;
    if (p->method == GETRF && !p->pivots) return 0;
    return p->m == p->n && p->lda == p->m && has_one_side && !p->transposed ? p->n : 0;
}

/* Defines PER_ISA(name_group), from a function `name` of a group and its shape. */
// clang-format off
#define GROUP_ROUTINE(name) \
    NOT_INLINE bool name##_of_any_shape(group *g) { return name(g, shape_of(g->problem)); } \
    bool PER_ISA(name##_group)(group *g) { \
        int64_t fixed = fixed_order(g->problem); \
        IF_FIXED(2, name) IF_FIXED(3, name) IF_FIXED(4, name) IF_FIXED(5, name) IF_FIXED(6, name) \
        return name##_of_any_shape(g); \
    }
#define IF_FIXED(order, name) \
    if ((order) <= MOST_FIXED_ORDER && fixed == (order)) \
        return name(g, fixed_shape(order, g->problem->lower));
// clang-format on

typedef enum { WHOLE, LOWER_HALF, UPPER_HALF } portion;

/* The same columns of each member's matrix. */
typedef struct {
    const places *members;
    int64_t ld, rows, first_column, columns;
    portion held;
    bool is_fixed;
} member_block;

INLINE member_block block_of_a(const group *g, shape s, portion held) {
    return (member_block){&g->a, s.lda, s.m, 0, s.n, held, s.is_fixed};
}

/* The sides of B from `first` on, as many as go abreast. */
INLINE member_block block_of_b(const group *g, shape s, int64_t first) {
    int64_t sides = min(ABREAST, s.sides - first);
    return (member_block){&g->b, s.ldb, s.m, first, sides, WHOLE, s.is_fixed};
}

/* ---- The routines, which return false if they decline the group ---- */

bool PER_ISA(getrf_group)(group *g);
bool PER_ISA(getrs_group)(group *g);
bool PER_ISA(getri_group)(group *g);
bool PER_ISA(potrf_group)(group *g);
bool PER_ISA(potrs_group)(group *g);
bool PER_ISA(geqrf_group)(group *g);
bool PER_ISA(gels_group)(group *g);
