/* geam and dgmm: cutting C into tasks, and those into blocks that suit the caches. */
#include "cpu/cpu.h"

#include "kernel/elements/kernels.h"

KERNEL_FAMILY(element_kernels)

enum {
    BEYOND_CACHES = (24 << 20) / SCALAR_BYTES, /* of all operands */
    BUFFER = (32 << 10) / SCALAR_BYTES,        /* on the stack, and within the L1 cache */
    PANEL = 768, /* columns of C, whose pages stay in the TLB while its rows go by */
};

INLINE void move_term(term *t, int64_t i, int64_t j) {
    if (t->start) t->start += t->transposed ? j + i * t->step : i + j * t->step;
}

INLINE block part_of(const block *whole, range rows, range columns) {
    block b = *whole;
    b.rows = length_of(rows);
    b.columns = length_of(columns);
    b.c += rows.begin + columns.begin * b.ldc;
    move_term(&b.a, rows.begin, columns.begin);
    move_term(&b.b, b.formula == BY_COLUMNS ? 0 : rows.begin, columns.begin);
    return b;
}

INLINE bool is_in_place(const block *b) { return b->a.start == b->c || b->b.start == b->c; }

/* Slabs of about `height` rows start on cache lines of C, if its columns agree on where those are.
 * None has under LINE rows, unless the block has. */
INLINE range slab_at(const block *b, int64_t i, int64_t height) {
    int64_t head = (int64_t)(-(uintptr_t)b->c % 64 / SCALAR_BYTES);
    int64_t end = i == 0 && head && b->ldc % LINE == 0 ? head + LINE : i + height;
    return (range){i, end + LINE <= b->rows ? end : b->rows};
}

/* A slab holds a line of each of its columns of A in the L1 cache. A step with many factors of two
 * puts those in few sets, which costs more where the L2 cache is small too. */
INLINE int64_t rows_held(const term *t) {
    int64_t alignment = t->transposed ? (t->step & -t->step) * SCALAR_BYTES : 1;
    if (alignment >= 1024 && machine()->l2_bytes <= 512 << 10) return 16;
    return alignment >= 1024 ? 32 : alignment == 512 ? 64 : 128;
}

/* Patches would come back to each line four times, and find it gone. */
INLINE bool is_crowded(const block *b) {
    return LINE > 2 * PATCH_COLUMNS && rows_held(&b->a) == 16 && b->a.step % (64 * LINE) == 0;
}

static void run_directly(const element_kernels *k, const block *whole, range columns) {
    int64_t height = min(rows_held(&whole->a), rows_held(&whole->b));
    for (range rows = {0, 0}; rows.end < whole->rows;) {
        rows = slab_at(whole, rows.end, height);
        block b = part_of(whole, rows, columns);
        k->combine_transposed(&b);
    }
}

INLINE void stage(const element_kernels *k, const block *b, term *t, scalar *buffer, int64_t ld) {
    k->stage(&(block){COPIED, b->rows, b->columns, *t, .c = buffer, .ldc = ld, .far = b->far});
    *t = (term){buffer, ld, t->factor, false, t->conjugated};
}

/* Through a buffer, which lets each element be stored once, and each column in whole lines. */
NOT_INLINE void run_staged(const element_kernels *k, const block *whole, range columns) {
    _Alignas(64) scalar buffer[BUFFER];
    bool is_low = whole->streams ? whole->formula != SUMMED : is_crowded(whole);
    int64_t height = (is_low ? 5 : 9) * LINE;
    int64_t ld = min(height + LINE, round_up(whole->rows, LINE));
    int64_t width = (BUFFER >> whole->b.transposed) / ld & -LINE;
    int64_t shared = whole->streams && whole->ldc % LINE ? LINE : 0;
    for (range rows = {0, 0}; rows.end < whole->rows;) {
        rows = slab_at(whole, max(rows.end - shared, 0), height);
        for (int64_t j = columns.begin; j < columns.end; j += width) {
            block b = part_of(whole, rows, piece_at(j, width, columns.end));
            b.shares_top = shared && rows.begin > 0;
            b.shares_bottom = shared && rows.end < whole->rows;
            if (b.b.transposed) stage(k, &b, &b.b, buffer + BUFFER / 2, ld);
            stage(k, &b, &b.a, buffer, ld);
            k->combine(&b);
        }
    }
}

static void run_block(const block *b) {
    const element_kernels *k = active_element_kernels();
    bool is_direct = !b->streams && !is_in_place(b) && !is_crowded(b) && b->rows >= LINE &&
                     b->columns >= PATCH_COLUMNS;
    if (!b->a.transposed) k->combine(b);
    for (int64_t j = 0, end = 0; b->a.transposed && j < b->columns; j = end) {
        end = j + PANEL + LINE <= b->columns ? j + PANEL : b->columns;
        (is_direct ? run_directly : run_staged)(k, b, (range){j, end});
    }
    if (b->streams) k->fence();
}

typedef struct {
    const block *whole;
    int tasks;
} plan;

static void run_task(UNUSED execution *e, const void *context, int task) {
    const plan *p = context;
    const block *whole = p->whole;
    range rows = {0, whole->rows}, columns = {0, whole->columns};
    if (rows.end > columns.end && (whole->a.transposed || columns.end < 8 * p->tasks))
        rows = even_part(rows.end, LINE, p->tasks, task);
    else
        columns = even_part(columns.end, whole->a.transposed ? LINE : 1, p->tasks, task);
    if (length_of(rows) <= 0 || length_of(columns) <= 0) return;
    block b = part_of(whole, rows, columns);
    run_block(&b);
}

static void run_in_tasks(execution *e, block *b) {
    int64_t traffic = b->rows * b->columns * (1 + (b->formula != ZEROS) + (b->formula == SUMMED));
    int64_t time = time_to_read(traffic);
    plan p = {b, tsri_threads_worth(e, time)};
    b->far = traffic / p.tasks > machine()->l2_bytes / SCALAR_BYTES;
    b->streams = traffic >= BEYOND_CACHES && !is_in_place(b) && b->rows >= 16 * LINE &&
                 (!b->a.transposed || b->columns >= LINE);
    if (p.tasks == 1)
        run_block(b);
    else
        tsri_run(e, &(job){run_task, &p, p.tasks, time, .sweep = false});
}

INLINE term term_of(const matrix *x, const scalar *factor) {
    if (*factor == 0) return (term){0};
    return (term){x->base, x->step, factor, x->transposed, x->conjugated};
}

INLINE bool is_tight(const term *t, int64_t rows) {
    return !t->start || (!t->transposed && t->step == rows);
}

tsr_status cpu_add_matrices(execution *e, const matrix_sum *p) {
    term a = term_of(&p->a, p->alpha);
    term b = term_of(&p->b, p->beta);
    bool swaps = !a.start || (b.transposed && !a.transposed);
    block all = {SUMMED, p->m, p->n, swaps ? b : a, swaps ? a : b, .c = p->c, .ldc = p->ldc};
    if (!all.b.start) all.formula = !all.a.start ? ZEROS : *all.a.factor == 1 ? COPIED : SCALED;
    if (p->ldc == p->m && is_tight(&a, p->m) && is_tight(&b, p->m)) {
        all.rows *= p->n;
        all.columns = 1;
    }
    run_in_tasks(e, &all);
    return TSR_SUCCESS;
}

tsr_status cpu_multiply_diagonal(execution *e, const diagonal_product *p) {
    _Alignas(64) scalar buffer[CHUNK];
    bool by_columns = p->from_right || p->x.inc == 0;
    bool gathers = !by_columns && p->x.inc != 1;
    term a = {p->a.base, .step = p->a.step};
    term x = {gathers ? NULL : p->x.first, .step = by_columns ? p->x.inc : 0};
    block all = {by_columns ? BY_COLUMNS : BY_ROWS, p->m, p->n, a, x, .c = p->c, .ldc = p->ldc};
    for (range rows = {0, 0}; rows.end < p->m;) {
        rows = piece_at(rows.end, gathers ? CHUNK : p->m, p->m);
        block b = part_of(&all, rows, (range){0, p->n});
        if (gathers) gather(p->x, rows, buffer);
        if (gathers) b.b.start = buffer;
        run_in_tasks(e, &b);
    }
    return TSR_SUCCESS;
}
