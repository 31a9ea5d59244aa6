/* The product of one block of terms, a register block at a time. Each panel of B stays in the L1
 * cache while the strips of A pass it, from the L2 cache.
 *
 * Throughout, `vecs` and `columns` are the register block's shape, and `cut` says that its last
 * vector may be short of rows. All three are constants, so every loop over them unrolls. */
#include "kernel/matmul/registers.h"

/* The last vector of each column has `last` rows. A load must wait for any masked store whose spare
 * lanes it meets, so all the loads go first. */
INLINE void update_all(int vecs, int columns, update u, vec results[][STRIP_VECS], const scalar *c,
                       int64_t ldc, int64_t last) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs)
            results[j][v] = updated(&u, results[j][v], c + v * VEC, v == vecs - 1 ? last : VEC);
        c = in_register(c + ldc);
    }
}

INLINE update in_case(update u, bool reads, bool scales) {
    return (update){.alpha = u.alpha, .beta = u.beta, .reads = reads, .scales = scales};
}

/* The cases of alpha and beta become constants, so that they are tested once for the block. */
INLINE void update_by_case(int vecs, int columns, bool real_alpha, update u,
                           vec results[][STRIP_VECS], const scalar *c, int64_t ldc, int64_t last) {
    u.alpha.is_real = real_alpha;
    if (!u.reads)
        update_all(vecs, columns, in_case(u, false, false), results, c, ldc, last);
    else if (u.scales)
        update_all(vecs, columns, in_case(u, true, true), results, c, ldc, last);
    else
        update_all(vecs, columns, in_case(u, true, false), results, c, ldc, last);
}

INLINE void store_sums(int vecs, int columns, const block_product *p, column_sums *sums, scalar *c,
                       int64_t last) {
    int64_t ldc = p->to.ldc;
    factor signs = signs_of_product(p->a_conjugated, p->b_conjugated);
    vec results[PANEL_COLUMNS][STRIP_VECS];
    UNROLLED (j, columns)
        UNROLLED (v, vecs) results[j][v] = sum_of(sums[j], v, signs);
    if (p->to.alpha) {
        update u = update_with(p->to.alpha, p->to.beta);
        if (is_by_real(u.alpha))
            update_by_case(vecs, columns, true, u, results, c, ldc, last);
        else
            update_by_case(vecs, columns, false, u, results, c, ldc, last);
    }
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) v_store_first(c + v * VEC, results[j][v], v == vecs - 1 ? last : VEC);
        c = (scalar *)in_register(c + ldc);
    }
}

typedef enum { TO_MEMORY, FROM_MEMORY } direction;

INLINE void move_paused(int vecs, int columns, direction way, column_sums *sums, scalar *paused) {
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS) {
            UNROLLED (v, vecs) {
                scalar *at = paused + ((j * PARTS + part) * vecs + v) * VEC;
                if (way == TO_MEMORY)
                    v_store(at, sums[j][part][v]);
                else
                    sums[j][part][v] = v_load(at);
            }
        }
    }
}

/* A register block's operands at its next term, and the next bytes of the forecast. */
typedef struct {
    mask last;
    const scalar *a, *b;
    int64_t a_step, b_step, ldb;
    const char *wanted;
    int64_t wanted_step;
} cursor;

/* What each term of a run prefetches: nothing, this strip of A, or that and the forecast. */
typedef enum { NOTHING, OWN_A, AND_WANTED } fetching;

enum {
    /* The strip is prefetched this far ahead, which covers the latency of the L2 cache. */
    TERMS_AHEAD = 4,
    /* A shallower strip is still in the L1 cache from the panel before. */
    FEWEST_TERMS_TO_FETCH = 48,
    LONGEST_RUN = DEPTH / RUNS,
};

/* Only the largest register block reads A as fast as the L2 cache gives it. */
INLINE bool needs_a_fetched(int columns, bool cut) {
    return VEC_BYTES == CACHE_LINE_BYTES && !cut && columns == PANEL_COLUMNS;
}

INLINE void add_terms(int vecs, int columns, bool cut, fetching fetches, int64_t count, cursor *at,
                      column_sums *sums) {
    do {
        if (fetches != NOTHING && needs_a_fetched(columns, cut))
            UNROLLED (v, vecs) __builtin_prefetch(at->a + TERMS_AHEAD * at->a_step + v * VEC);
        if (fetches == AND_WANTED) {
            __builtin_prefetch(at->wanted, 0, 2);
            at->wanted += at->wanted_step;
        }
        vec rows[STRIP_VECS];
        load_rows(vecs, cut, at->last, at->a, rows);
        add_term(vecs, columns, rows, at->b, at->ldb, sums);
        at->a += at->a_step;
        at->b += at->b_step;
        count--;
    } while (count != 0);
}

INLINE int64_t strips_in(const block_product *p) {
    return (p->rows + STRIP_ROWS - 1) >> STRIP_ROWS_LOG2;
}

/* The last prefetch is for a column that does not start on a line. */
INLINE void fetch_column_of_c(int vecs, const scalar *c) {
    UNROLLED (line, (vecs * VEC + CACHE_LINE - 1) / CACHE_LINE)
        __builtin_prefetch(c + line * CACHE_LINE, 1);
    __builtin_prefetch(c + vecs * VEC - 1, 1);
}

/* One run's worth of terms of the next panel. The strips take its columns in turn. */
INLINE void fetch_next_panel(const scalar *terms, int64_t ldb, int64_t strip, int64_t all_strips) {
    for (int64_t j = strip; j < PANEL_COLUMNS; j += all_strips)
        UNROLLED (line, LONGEST_RUN / CACHE_LINE)
            __builtin_prefetch(terms + j * ldb + line * CACHE_LINE, 0, 2);
}

/* Spreads one column of the forecast over the terms of a run, a line at most for each. */
INLINE void aim_at_column(const forecast *f, int64_t index, cursor *at) {
    const scalar *column = f->first + index * f->step;
    at->wanted = (const char *)column;
    at->wanted_step = min((f->length + CACHE_LINE) * SCALAR_BYTES / LONGEST_RUN, CACHE_LINE_BYTES);
    __builtin_prefetch(column + f->length - 1, 0, 2);
}

/* Whether a register block has nothing to prefetch but its own C, and so little of that that it may
 * ask for all at once. Runs would cost such a low block nearly a tenth of its time. */
INLINE bool needs_no_runs(const forecast *f, int64_t strip) {
    bool meets_forecast = f->index + RUNS > 0 && f->index < f->count;
    return STRIP_VECS <= 2 && strip >= PANEL_COLUMNS && !meets_forecast;
}

/* A burst of prefetches would stall the loop, so they come a few at a time: in each run of terms, a
 * column of this register block's C, and a piece of this strip's share of the next panel of B. */
INLINE void add_far_terms(int vecs, int columns, bool cut, const block_product *p, int64_t strip,
                          const scalar *c, cursor *at, column_sums *sums) {
    if (needs_no_runs(p->far, strip)) {
        UNROLLED (j, columns) fetch_column_of_c(vecs, c + j * p->to.ldc);
        p->far->index += RUNS;
        add_terms(vecs, columns, cut, NOTHING, p->depth, at, sums);
        return;
    }
    enum { SHORTEST_RUN = 2 };
    int64_t run = max((p->depth + RUNS - 1) / RUNS, SHORTEST_RUN);
    const scalar *next_panel = at->b + columns * at->ldb;
    int64_t all_strips = strips_in(p);
    bool fetches_a = needs_a_fetched(columns, cut) && p->depth >= FEWEST_TERMS_TO_FETCH;
    int64_t columns_fetched = 0;
    for (int64_t left = p->depth; left > 0; left -= run) {
        fetch_column_of_c(vecs, c);
        columns_fetched++;
        if (columns_fetched < columns) c += p->to.ldc;
        if (at->b_step == 1) fetch_next_panel(next_panel, at->ldb, strip, all_strips);
        next_panel += run;

        forecast *f = p->far;
        int64_t index = f->index++;
        if (index >= 0 && index < f->count) {
            aim_at_column(f, index, at);
            add_terms(vecs, columns, cut, AND_WANTED, min(run, left), at, sums);
        } else if (fetches_a) {
            add_terms(vecs, columns, cut, OWN_A, min(run, left), at, sums);
        } else {
            add_terms(vecs, columns, cut, NOTHING, min(run, left), at, sums);
        }
    }
}

/* The panels before column j have a register block for each strip, and so has this one. */
INLINE scalar *paused_sums(int columns, const block_product *p, int64_t strip, int64_t j) {
    return p->paused + (j * strips_in(p) + strip * columns) * (PARTS * STRIP_ROWS);
}

INLINE void multiply_strip(int vecs, int columns, bool cut, const block_product *p, int64_t strip,
                           int64_t j) {
    int64_t last = cut ? p->rows - strip * STRIP_ROWS - (vecs - 1) * VEC : VEC;
    scalar *c = p->to.c + strip * STRIP_ROWS + j * p->to.ldc;
    cursor at = {.last = first_scalars(last),
                 .a = p->a + strip * p->a_strip_step,
                 .b = p->b + j * p->ldb,
                 .a_step = p->a_step,
                 .b_step = p->b_step,
                 .ldb = p->ldb};
    column_sums sums[PANEL_COLUMNS];
    if (__builtin_expect(p->resumes, false))
        move_paused(vecs, columns, FROM_MEMORY, sums, paused_sums(columns, p, strip, j));
    else
        clear_sums(vecs, columns, sums);
    if (p->far)
        add_far_terms(vecs, columns, cut, p, strip, c, &at, sums);
    else
        add_terms(vecs, columns, cut, NOTHING, p->depth, &at, sums);
    if (__builtin_expect(p->pauses, false))
        move_paused(vecs, columns, TO_MEMORY, sums, paused_sums(columns, p, strip, j));
    else if (vecs == 1 && VEC > QUAD && last == VEC / 2) /* which needs no masked store */
        store_sums(vecs, columns, p, sums, c, VEC / 2);
    else
        store_sums(vecs, columns, p, sums, c, last);
}

/* The panel that starts at column j, times the block's last strip, which has `vecs` vectors and is
 * strip number `whole`. With 0 vectors, times all the whole strips before that. */
INLINE void multiply_strips(int vecs, int columns, const block_product *p, int64_t whole,
                            int64_t j) {
    if (vecs > STRIP_VECS || columns > PANEL_COLUMNS) return;
    if (vecs > 0) {
        multiply_strip(vecs, columns, true, p, whole, j);
        return;
    }
    for (int64_t strip = 0; strip < whole; strip++)
        multiply_strip(STRIP_VECS, columns, false, p, strip, j);
}

/* In one function, the shapes would compete for registers and share a long prologue. */
typedef void shape_kernel(const block_product *p, int64_t whole, int64_t j);
#define DEFINE_SHAPE(v, c)                                                                         \
    static void shape_##v##_##c(const block_product *p, int64_t whole, int64_t j) {                \
        multiply_strips(v, c, p, whole, j);                                                        \
    }
EACH_SHAPE(DEFINE_SHAPE)
static shape_kernel *const shapes[MOST_SHAPE_COLUMNS][MOST_SHAPE_VECS + 1] = {
    EACH_SHAPE(LIST_SHAPE)};

NOT_INLINE void multiply_many(const block_product *p) {
    int64_t whole = p->rows >> STRIP_ROWS_LOG2;
    int64_t vecs = ((p->rows & (STRIP_ROWS - 1)) + VEC - 1) >> VEC_LOG2;
    for (int64_t j = 0; j < p->columns;) {
        int64_t width = next_panel_width(p->columns - j, PANEL_COLUMNS);
        if (whole > 0) shapes[width - 1][0](p, whole, j);
        if (vecs > 0) shapes[width - 1][vecs](p, whole, j);
        j += width;
    }
}

void PER_ISA(multiply_block)(const block_product *p) {
    assert(p->rows > 0 && p->columns > 0 && p->depth > 0 && p->depth <= DEPTH);
    assert(!(p->pauses || p->resumes) || p->paused);
    if (p->columns <= PANEL_COLUMNS && p->rows <= STRIP_ROWS)
        shapes[p->columns - 1][(p->rows + VEC - 1) >> VEC_LOG2](p, 0, 0);
    else
        multiply_many(p);
}
