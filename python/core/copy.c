/* Temporaries and copies. They are made by the library's own routines, so they work on a GPU. */
#include "job.h"

/* Sets an axis's step, and returns the next one's. One that overflows cannot be allocated. */
static int64_t lay_out(axis *a, int64_t step) {
    a->step = step;
    return __builtin_mul_overflow(step, a->size, &step) ? INT64_MAX : step;
}

operand temporary(job *j, operand x, order o) {
    struct temporary *t = &j->temporaries[j->temporary_count++];
    int64_t count = lay_out(o == BY_ROWS ? &x.cols : &x.rows, 1);
    count = lay_out(o == BY_ROWS ? &x.rows : &x.cols, count);
    for (int d = x.depth - 1; d >= 0; d--) {
        t->stack[d] = x.stack[d];
        count = lay_out(&t->stack[d], count);
    }
    t->memory = borrow(j, lay_out(&(axis){.size = bytes_of(x.type)}, count));
    x.data = t->memory.data;
    x.stack = t->stack;
    return x;
}

operand ordered(job *j, operand x, order o) {
    if (lies(x, o)) return x;
    operand copied = temporary(j, x, o);
    copy(j, copied, x);
    return copied;
}

void combine(job *j, operand to, tsr_cdouble alpha, operand from, bool conjugates,
             tsr_cdouble beta) {
    /* geam conjugates only what it transposes. */
    if (conjugates ? !lies(to, BY_COLUMNS) : order_of(to) == BY_ROWS) {
        to = transposed(to);
        from = transposed(from);
    }
    order o = conjugates ? BY_ROWS : order_of(from);
    tsr_op op = conjugates ? TSR_CONJ_TRANS : o == BY_ROWS ? TSR_TRANS : TSR_NO_TRANS;
    scalar factors[] = {scalar_of(to.type, alpha), scalar_of(to.type, beta)};
    int64_t ld = leading(to, BY_COLUMNS);
    RUN_TYPED(j, to.type, geam, op, TSR_NO_TRANS, to.rows.size, to.cols.size, (void *)&factors[0],
              (void *)from.data, leading(from, o), (void *)&factors[1], (void *)to.data, ld,
              (void *)to.data, ld);
}

static operand member(operand x, int64_t i) {
    x.data += i * x.stack->step * bytes_of(x.type);
    x.stack++;
    x.depth--;
    return x;
}

static operand column(operand x, int64_t i) {
    x.data += i * x.cols.step * bytes_of(x.type);
    x.cols.size = 1;
    return x;
}

static void copy_matrix(job *j, operand to, operand from) {
    enum { SHORT_LINE = 16 };
    bool is_thin = to.rows.size < SHORT_LINE || to.cols.size < SHORT_LINE;
    if (is_thin ? to.cols.size > to.rows.size : order_of(to) == BY_ROWS) {
        to = transposed(to);
        from = transposed(from);
    }
    bool by_blas = to.type == from.type && is_ordinary(to.type);
    if (by_blas && to.cols.size == 1) {
        RUN_TYPED(j, to.type, copy, to.rows.size, lowest(from), increment(from), lowest(to),
                  increment(to));
    } else if (!is_plain(to) || !is_plain(from)) {
        if (to.cols.size == 1) { /* a narrow column that does not ascend goes by elements */
            to = transposed(to);
            from = transposed(from);
        }
        for (int64_t i = 0; i < to.cols.size && !j->status; i++)
            copy_matrix(j, column(to, i), column(from, i));
    } else if (by_blas) {
        combine(j, to, 1, from, false, 0);
    } else {
        tsr_tile tiles[] = {tile_of(to), tile_of(from)};
        RUN(j, tsr_tile_copy, &tiles[0], &tiles[1], TSR_OVERFLOW_TO_INF);
    }
}

void copy(job *j, operand to, operand from) {
    if (j->status || is_empty(to)) return;
    if (to.depth == 0) copy_matrix(j, to, from);
    for (int64_t i = 0; to.depth > 0 && i < to.stack->size && !j->status; i++)
        copy(j, member(to, i), member(from, i));
}

/* Runs of bytes that start a multiple of `pitch` after `begin`. A lone run has a pitch of 0. */
typedef struct {
    intptr_t begin, end, run, pitch;
} footprint;

static footprint footprint_of(operand x) {
    int64_t bytes = bytes_of(x.type);
    footprint f = {(intptr_t)x.data, (intptr_t)x.data + bytes, 0, 0};
    for (int d = 0; d < x.depth + 2; d++) {
        axis a = d < x.depth ? x.stack[d] : d == x.depth ? x.rows : x.cols;
        *(a.step < 0 ? &f.begin : &f.end) += (a.size - 1) * a.step * bytes;
    }
    f.run = f.end - f.begin;
    if (order_of(x) == BY_ROWS) x = transposed(x);
    if (x.depth == 0 && x.cols.size > 1 && lies(x, BY_COLUMNS)) {
        f.run = x.rows.size * bytes;
        f.pitch = x.cols.step * bytes;
    }
    return f;
}

bool may_overlap(operand x, operand y) {
    if (is_empty(x) || is_empty(y)) return false;
    footprint f = footprint_of(x);
    footprint g = footprint_of(y);
    if (f.end <= g.begin || g.end <= f.begin) return false;
    /* Two blocks of one matrix interleave, but keep to their own parts of each line. */
    intptr_t pitch = f.pitch ? f.pitch : g.pitch;
    if (pitch == 0 || (g.pitch && g.pitch != pitch)) return true;
    intptr_t offset = ((g.begin - f.begin) % pitch + pitch) % pitch;
    return offset < f.run || offset + g.run > pitch;
}
