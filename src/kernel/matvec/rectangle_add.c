/* A whole rectangle, not transposed. A block of rows keeps its sums in registers while it crosses
 * the columns. Each result is one chain, or for complex types two, so the blocks change no bit. */
#include "kernel/matvec/rectangle.h"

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
    int64_t step, x_inc, columns;
    int64_t ahead; /* the distance to prefetch at, or 0 */
    bool first, last;
} pass;

/* A `cut` vector has only the lanes that are `held`. */
INLINE void add_vector(bool cut, mask held, const scalar *from, const scalar *x, sums *sum) {
    vec a = cut ? v_load_masked(from, held) : v_load(from);
    if (IS_COMPLEX) a = v_in_register(a);
    UNROLLED (part, PARTS) {
        vec term = v_splat(((const real *)x)[part]);
        sum->by[part] =
            cut ? v_fma_masked(a, term, sum->by[part], held) : v_fma(a, term, sum->by[part]);
    }
}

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
    int64_t left = p->columns;
    do {
        UNROLLED (v, vecs) add_vector(v == vecs - 1 && !whole, held, column + v * VEC, x, &sum[v]);
        if (p->ahead)
            UNROLLED (line, (vecs + LINE_VECS - 1) / LINE_VECS)
                __builtin_prefetch(column + p->ahead + line * LINE, 0, 2);
        column += p->step;
        x += p->x_inc;
    } while (--left);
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

/* Each pass sends the sums through the caches, but the further away A is, the fewer columns the
 * hardware can follow side by side. */
INLINE int64_t columns_per_pass(const matrix *a) {
    return whole_area(a) <= NEAR_RECTANGLE ? 32 : whole_area(a) <= FAR_RECTANGLE / 2 ? 16 : 8;
}

static __attribute__((noinline)) void add_in_passes(const matvec *p) {
    sums waiting[STRIP / VEC];
    ending e = ending_of(p);
    factor signs = signs_for(p->a.conjugated);
    int64_t strip = round_up(divide_up(p->m, divide_up(p->m, STRIP)), LINE);
    int64_t width = columns_per_pass(&p->a);
    bool far = whole_area(&p->a) > FAR_RECTANGLE;
    pass some = {.step = p->a.step, .x_inc = p->x.inc};
    for (int64_t i = 0; i < p->m; i += strip)
        for (int64_t j = 0; j < p->n; j += some.columns) {
            some.a = p->a.base + j * some.step;
            some.x = p->x.first + j * some.x_inc;
            some.first = j == 0;
            some.last = p->n - j < width + width / 2;
            some.columns = some.last ? p->n - j : width;
            some.ahead = far ? prefetch_distance(&p->a, strip, width, !some.last) : 0;
            add_rows(&some, &e, signs, (range){i, min(i + strip, p->m)}, waiting);
        }
}

void PER_ISA(add_rectangle)(const matvec *p) {
    enum { IN_L1 = (32 << 10) / SCALAR_BYTES };
    if (whole_area(&p->a) > (p->m > BLOCK * VEC ? IN_L1 : FAR_RECTANGLE)) {
        add_in_passes(p);
        return;
    }
    sums unused[1];
    ending e = ending_of(p);
    pass all = {p->a.base, p->x.first, p->a.step, p->x.inc, p->n, .first = true, .last = true};
    add_rows(&all, &e, signs_for(p->a.conjugated), (range){0, p->m}, unused);
}

/* One line of rows has too few sums to hide their latency, so column j goes to chain j mod 4. */
void PER_ISA(add_line)(const matvec *p) {
    enum { CHAINS = 4 };
    mask held[LINE_VECS];
    sums sum[LINE_VECS][CHAINS];
    UNROLLED (v, LINE_VECS) {
        held[v] = first_scalars(p->m - v * VEC);
        UNROLLED (c, CHAINS)
            UNROLLED (part, PARTS) sum[v][c].by[part] = v_zero();
    }
    const scalar *column = p->a.base;
    const scalar *x = p->x.first;
    for (int64_t left = p->n; left > 0; left -= CHAINS)
        UNROLLED (c, CHAINS) {
            if (c >= left) break;
            UNROLLED (v, LINE_VECS) add_vector(true, held[v], column + v * VEC, x, &sum[v][c]);
            column += p->a.step;
            x += p->x.inc;
        }
    ending e = ending_of(p);
    UNROLLED (v, LINE_VECS) {
        if (v > 0 && v * VEC >= p->m) break;
        vec total[PARTS];
        UNROLLED (part, PARTS)
            total[part] = (sum[v][0].by[part] + sum[v][2].by[part]) +
                          (sum[v][1].by[part] + sum[v][3].by[part]);
        store_result(&e, join_parts(total[0], total[PARTS - 1], signs_for(p->a.conjugated)),
                     v * VEC, min(p->m - v * VEC, VEC));
    }
}
