/* gemv, and gbmv with a wide band, by crews.
 *
 * A crew has a range of the outputs. Its threads lie side by side on A, as many down and across as
 * suit A's shape, and those that share an output take its terms in turn. Each load is of a single
 * number, so nothing depends on how the columns are aligned. A small matrix leaves room for several
 * crews in a block. Here a crew is 4 threads by 2, and each element shows its thread:
 *
 *          z = A x: the crew moves right                z = A^T x: the crew moves down
 *
 *          0 4 0 4 0 4 0 4                              0 0 0 0 4 4 4 4
 *          1 5 1 5 1 5 1 5   ->                         1 1 1 1 5 5 5 5
 *          2 6 2 6 2 6 2 6                              2 2 2 2 6 6 6 6
 *          3 7 3 7 3 7 3 7                              3 3 3 3 7 7 7 7
 *                                                       0 0 0 0 4 4 4 4
 *                                                              v
 *
 * At the end, the threads that share outputs add their sums in a fixed order. If the terms are
 * split among crews, the sums go to the workspace, a slot for each split, and finish_matvec adds
 * them. */
#pragma once

#include "cuda/kernels/matvec/common.cuh"
#include "cuda/kernels/matvec/folds.cuh"

/* A thread's share of a product. It is number `rank` of 2^gap_log2 that take `terms` in turn.
 * Output i has only those from i + offsets.begin up to i + offsets.end. */
typedef struct {
    int64_t output; /* its first */
    range terms, offsets;
    int rank, gap_log2;
} share;

/* ---- Along a row ---- */

/* Adds to `sum` the products of ADDED_TERMS elements of a row with those of x, and moves both
 * cursors past them. A term without its bit in `held` is 0 times 0. */
DEVICE number add_products(unsigned held, bool conjugated, cursor *in_a, cursor *in_x, number sum) {
    number a[ADDED_TERMS];
    number x[ADDED_TERMS];
    UNROLLED (t, ADDED_TERMS) {
        a[t] = (held >> t) & 1 ? *in_a->element : zero();
        advance(in_a);
    }
    UNROLLED (t, ADDED_TERMS) {
        x[t] = (held >> t) & 1 ? *in_x->element : zero();
        advance(in_x);
    }
    UNROLLED (t, ADDED_TERMS) sum = multiply_add(conjugated_if(conjugated, a[t]), x[t], sum);
    return sum;
}

/* The rows of a band begin in different columns, but a warp's lanes must stay in the same ones. So
 * each starts where the crew does, and masks what comes before its row. */
DEVICE number sum_along_row(const matvec_arguments *p, share s) {
    int gap = 1 << s.gap_log2;
    int64_t first = s.terms.begin + s.rank;
    cursor in_a = cursor_at(p, s.output, first, gap);
    cursor in_x = {.element = (number *)p->x + first * p->incx, .move = gap * p->incx};

    /* These count the thread's own terms: those before its row, and those up to the row's end. */
    int64_t end = least(s.terms.end, s.output + s.offsets.end);
    int before = narrowed((s.output + s.offsets.begin - first + gap - 1) >> s.gap_log2);
    int64_t left = (end - first + gap - 1) >> s.gap_log2;
    number sum = zero();
    ROLLED (; left > 0; left -= ADDED_TERMS) {
        if (before <= 0 && left >= ADDED_TERMS) {
            sum = add_products(~0U, p->a.conjugated, &in_a, &in_x, sum);
        } else {
            unsigned held = bits_between(before, (int)least(left, ADDED_TERMS), ADDED_TERMS);
            sum = add_products(opaque_32(held), p->a.conjugated, &in_a, &in_x, sum);
            before -= ADDED_TERMS;
        }
    }
    return sum;
}

/* ---- Down columns ---- */

/* A thread's columns. Any beyond A repeat its last, and their sums are not stored. */
typedef struct {
    cursor top; /* of the first */
    int last;
} column_group;

/* Adds to the sums the products in row i. A column that lacks it gets 0 times 0, because an
 * infinite x would turn a zero in A into NaN. */
DEVICE void dot_ragged_row(const matvec_arguments *p, const share *s, const column_group *columns,
                           int64_t i, number *sums) {
    if (i < s->terms.begin || i >= s->terms.end) return;
    int64_t offset = i - s->output;
    unsigned held = bits_between(narrowed(offset - s->offsets.end + 1),
                                 narrowed(offset - s->offsets.begin + 1), DOTTED_OUTPUTS);
    held &= bits_before(columns->last + 1, DOTTED_OUTPUTS);
    number x = p->x[i * p->incx];
    number a[DOTTED_OUTPUTS];
    cursor at = columns->top;
    UNROLLED (c, DOTTED_OUTPUTS) {
        a[c] = (held >> c) & 1 ? conjugated_if(dots_conjugates(p), at.element[i]) : zero();
        advance(&at);
    }
    UNROLLED (c, DOTTED_OUTPUTS)
        sums[c] = multiply_add(a[c], (held >> c) & 1 ? x : zero(), sums[c]);
}

DEVICE void dot_row(const matvec_arguments *p, const number *a, number x, number *sums) {
    UNROLLED (c, DOTTED_OUTPUTS)
        sums[c] = multiply_add(conjugated_if(dots_conjugates(p), a[c]), x, sums[c]);
}

/* Adds to the sums the products in every `gap`th of some rows that all the columns hold. The last
 * move may have too few rows. It loads the last one again in their place, and does not use that. */
DEVICE void dot_whole_rows(const matvec_arguments *p, column_group columns, range rows, int gap,
                           number *sums) {
    const number *in_x = p->x + rows.begin * p->incx;
    columns.top.element += rows.begin;
    ROLLED (int64_t left = rows.end - rows.begin; left > 0; left -= DOTTED_TERMS * gap) {
        int last = (int)least(left, DOTTED_TERMS * gap) - 1;
        number a[DOTTED_TERMS][DOTTED_OUTPUTS];
        number x[DOTTED_TERMS];
        int row[DOTTED_TERMS];
        UNROLLED (t, DOTTED_TERMS) row[t] = t * gap < last ? t * gap : last;
        /* Stepping from column to column anew saves the registers for all their addresses. */
        cursor at = columns.top;
        UNROLLED (c, DOTTED_OUTPUTS) {
            UNROLLED (t, DOTTED_TERMS) a[t][c] = at.element[row[t]];
            if (c < (int)opaque_32(columns.last)) advance(&at);
        }
        UNROLLED (t, DOTTED_TERMS) x[t] = in_x[row[t] * p->incx];
        in_x += DOTTED_TERMS * gap * p->incx;
        columns.top.element += DOTTED_TERMS * gap;

        /* The branch also keeps nvcc from waiting for some loads before it has issued all. */
        if ((DOTTED_TERMS - 1) * gap <= last) {
            UNROLLED (t, DOTTED_TERMS) dot_row(p, a[t], x[t], sums);
        } else {
            UNROLLED (t, DOTTED_TERMS)
                if (t * gap <= (int)opaque_32(last)) dot_row(p, a[t], x[t], sums);
        }
    }
}

/* In a band or a triangle, each column begins or ends a row later than the one before. That leaves
 * a few ragged rows at either end of those that all hold, and no more than one for a thread. */
DEVICE void dot_columns(const matvec_arguments *p, share s, number *sums) {
    column_group columns = {.top = cursor_at(p, 0, s.output, 1),
                            .last = (int)least(p->n - s.output, DOTTED_OUTPUTS) - 1};
    int64_t top = s.output + s.offsets.begin;
    range whole = {top + columns.last, s.output + s.offsets.end};
    if (s.rank < columns.last) {
        dot_ragged_row(p, &s, &columns, top + s.rank, sums);
        dot_ragged_row(p, &s, &columns, most(whole.begin, whole.end) + s.rank, sums);
    }
    range rows = {most(whole.begin, s.terms.begin) + s.rank, least(whole.end, s.terms.end)};
    dot_whole_rows(p, columns, rows, 1 << s.gap_log2, sums);
}

/* Returns a part of the sum down column s.output + thread % DOTTED_OUTPUTS. The whole warp must
 * call it, and a thread that has no work says so. */
DEVICE number sum_down_columns(const matvec_arguments *p, share s, bool works) {
    number sums[DOTTED_OUTPUTS];
    UNROLLED (c, DOTTED_OUTPUTS) sums[c] = zero();
    if (works) dot_columns(p, s, sums);
    return trade_sums(DOTTED_OUTPUTS, sums);
}

/* ---- Crews ---- */

/* Crews are numbered through the ranges of outputs, then the splits, and then the members. `dots`
 * is a constant. */
DEVICE void multiply_by_crew(bool dots, const matvec_arguments *all, int64_t item) {
    int crew_log2 = all->down_log2 + all->across_log2;
    int64_t crew = item * (THREADS >> crew_log2) + (threadIdx.x >> crew_log2);
    int down = threadIdx.x & ((1 << all->down_log2) - 1);
    int across = (threadIdx.x >> all->down_log2) & ((1 << all->across_log2) - 1);

    bool exists = crew < all->members * all->member_items;
    int64_t part = 0;
    matvec_arguments p = member_for(all, exists ? crew : 0, &part);
    p.a.curve = 0; /* as it is, but now nvcc knows */
    int64_t split = p.splits == 1 ? 0 : part / p.output_ranges;
    int crew_outputs = dots ? DOTTED_OUTPUTS << p.across_log2 : 1 << p.down_log2;
    int64_t crew_first = (part - split * p.output_ranges) * crew_outputs;

    /* The splits start where the band does for the crew's first output. */
    int64_t begin = most(crew_first + p.first_term, 0) + split * p.split_terms;
    share s = {.output = crew_first + (dots ? across * DOTTED_OUTPUTS : down),
               .terms = {begin, least(begin + p.split_terms, p.inputs)},
               .offsets = {p.first_term, p.first_term + p.terms},
               .rank = dots ? down : across,
               .gap_log2 = dots ? p.down_log2 : p.across_log2};
    bool works = exists && s.output < p.outputs && reads_a(&p);

    int64_t i = s.output + (dots ? down : 0);
    bool stores = exists && i < p.outputs && (dots ? down < DOTTED_OUTPUTS : across == 0);
    bool is_final = p.splits == 1;
    number *to = is_final ? p.z + i * p.incz : p.workspace + (split * p.outputs + i);
    number addend = stores && is_final ? addend_of(&p, i) : zero();

    number sum = zero();
    if (dots) {
        sum = fold_threads(sum_down_columns(&p, s, works), DOTTED_OUTPUTS, 1 << p.down_log2);
    } else {
        if (works) sum = sum_along_row(&p, s);
        sum = fold_threads(sum, 1 << p.down_log2, 1 << crew_log2);
    }
    if (stores) *to = is_final ? result_from(&p, sum, addend) : sum;
}

KERNEL(multiply_general, matvec_arguments, ADDING_BLOCKS) {
    admit_next_kernel();
    EACH_ITEM (p) multiply_by_crew(false, &p, item);
}

KERNEL(multiply_transposed, matvec_arguments, DOTTING_BLOCKS) {
    admit_next_kernel();
    EACH_ITEM (p) multiply_by_crew(true, &p, item);
}
