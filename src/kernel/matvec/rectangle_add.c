/* A whole rectangle, not transposed. A block of rows keeps its sums in registers while it crosses
 * the columns. Each result is one chain, or for complex types two, so the blocks change no bit. */
#include "kernel/matvec/finish.h"

#ifndef PASS_COLUMNS
#define PASS_COLUMNS 8
#endif
#ifndef NEAR_BYTES
#define NEAR_BYTES (64 << 10)
#endif
enum {
    BLOCK = VEC_REGISTERS == 32 ? 8 : 8 / PARTS, /* vectors */
    STRIP = 16384 / SCALAR_BYTES / PARTS,        /* rows whose sums wait in the L1 cache */
};

/* A times the real parts of x, and times the imaginary parts. */
typedef struct {
    vec by[PARTS];
} sums;

/* Some of the columns, over a strip of rows. */
typedef struct {
    const scalar *a, *x;
    int64_t step, columns;
    bool first, last;
} pass;

/* The last of the vectors has `count` rows. */
INLINE void add_block(int vecs, const pass *p, const ending *e, factor signs, int64_t i,
                      int64_t count, sums *waiting) {
    bool whole = __builtin_constant_p(count) && count == VEC;
    mask held = first_scalars(count);
    sums sum[BLOCK];
    UNROLLED (v, vecs)
        UNROLLED (part, PARTS) sum[v].by[part] = p->first ? v_zero() : waiting[v].by[part];
    const scalar *column = p->a + i;
    const scalar *x = p->x;
    do {
        factor by = factor_all(x, (factor){0});
        UNROLLED (v, vecs) {
            bool cut = v == vecs - 1 && !whole;
            vec a = cut ? v_load_masked(column + v * VEC, held) : v_load(column + v * VEC);
            if (IS_COMPLEX) a = v_in_register(a);
            UNROLLED (part, PARTS) {
                vec term = part ? by.swapped : by.straight;
                sum[v].by[part] = cut ? v_fma_masked(a, term, sum[v].by[part], held)
                                      : v_fma(a, term, sum[v].by[part]);
            }
        }
        column += p->step;
    } while (++x < p->x + p->columns);
    if (!p->last) {
        UNROLLED (v, vecs)
            UNROLLED (part, PARTS) waiting[v].by[part] = sum[v].by[part];
        return;
    }
    UNROLLED (v, vecs)
        store_result(e, join_parts(sum[v].by[0], sum[v].by[PARTS - 1], signs), i + v * VEC,
                     v == vecs - 1 ? count : VEC);
}

INLINE void add_rows(const pass *p, const ending *e, factor signs, range rows, sums *waiting) {
    int64_t i = rows.begin;
    for (; rows.end - i >= 2 * BLOCK * VEC; i += BLOCK * VEC, waiting += BLOCK)
        add_block(BLOCK, p, e, signs, i, VEC, waiting);
    while (i < rows.end) {
        /* The last two blocks share their rows: a thin one would wait on its own chains. */
        int64_t vecs = (rows.end - i + VEC - 1) >> VEC_LOG2;
        if (vecs > BLOCK) vecs /= 2;
        int64_t count = min(rows.end - i - (vecs - 1) * VEC, VEC);
        WITH_CONSTANT(vecs, BLOCK, add_block, p, e, signs, i, count, waiting);
        i += vecs * VEC;
        waiting += vecs;
    }
}

static __attribute__((noinline)) void add_in_passes(const matvec *p) {
    sums waiting[STRIP / VEC];
    ending e = ending_of(p);
    factor signs = signs_for(p->a.conjugated);
    int64_t strip = round_up(divide_up(p->m, divide_up(p->m, STRIP)), LINE);
    for (int64_t i = 0; i < p->m; i += strip)
        for (int64_t j = 0; j < p->n;) {
            int64_t columns = p->n - j < PASS_COLUMNS * 3 / 2 ? p->n - j : PASS_COLUMNS;
            pass some = {p->a.base + j * p->a.step, p->x.first + j, p->a.step, columns, j == 0,
                         j + columns == p->n};
            add_rows(&some, &e, signs, (range){i, min(i + strip, p->m)}, waiting);
            j += columns;
        }
}

void PER_ISA(add_rectangle)(const matvec *p) {
    if (p->m > BLOCK * VEC && p->n >= PASS_COLUMNS * 3 / 2 &&
        p->m * p->n > NEAR_BYTES / SCALAR_BYTES) {
        add_in_passes(p);
        return;
    }
    sums unused[1];
    ending e = ending_of(p);
    pass all = {p->a.base, p->x.first, p->a.step, p->n, true, true};
    add_rows(&all, &e, signs_for(p->a.conjugated), (range){0, p->m}, unused);
}
