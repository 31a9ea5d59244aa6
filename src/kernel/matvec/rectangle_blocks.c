/* A rectangle that is not transposed, by blocks of rows. A block keeps its sums in registers while
 * it crosses all of the columns, so the blocks change no bit. */
#include "kernel/matvec/product.h"

enum { BLOCK = VEC_REGISTERS == 32 ? 8 : 8 / PARTS }; /* vectors */

/* A times the real parts of x, and times the imaginary parts. */
typedef struct {
    vec by[PARTS];
} sums;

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
INLINE void add_block(int vecs, bool ragged, bool prefetches, const matvec *p, const ending *e,
                      int64_t i, int64_t count) {
    mask held = first_scalars(count);
    sums sum[BLOCK];
    UNROLLED (v, vecs)
        UNROLLED (part, PARTS) sum[v].by[part] = v_zero();
    const scalar *column = p->a.base + i;
    const scalar *x = p->x.first;
    for (int64_t left = p->n; left > 0; left--, column += p->a.step, x += p->x.inc) {
        UNROLLED (v, vecs) add_vector(ragged && v == vecs - 1, held, column + v * VEC, x, &sum[v]);
        UNROLLED (line, vecs / LINE_VECS)
            if (prefetches) __builtin_prefetch(column + PREFETCH_DOWN + line * LINE, 0, 2);
    }
    factor signs = signs_for(p->a.conjugated);
    UNROLLED (v, vecs)
        store_result(e, join_parts(sum[v].by[0], sum[v].by[PARTS - 1], signs), i + v * VEC,
                     v == vecs - 1 ? count : VEC);
}

INLINE void add_rows(const matvec *p, const ending *e, int64_t i, int64_t end) {
    for (; end - i >= 2 * BLOCK * VEC; i += BLOCK * VEC)
        add_block(BLOCK, false, is_far_rectangle(&p->a), p, e, i, VEC);
    while (i < end) {
        /* The last two blocks share their rows: a thin one would wait on its own chains. */
        int64_t vecs = (end - i + VEC - 1) >> VEC_LOG2;
        if (vecs > BLOCK) vecs /= 2;
        WITH_CONSTANT(vecs, BLOCK, add_block, true, false, p, e, i,
                      min(end - i - (vecs - 1) * VEC, VEC));
        i += vecs * VEC;
    }
}

void PER_ISA(add_blocks)(const matvec *p) {
    ending e = ending_of(p);
    int64_t boundary = rows_to_boundary(p, 24); /* those rows are a thin block */
    for (int64_t i = 0, end = boundary ? boundary : p->m; i < p->m; i = end, end = p->m)
        add_rows(p, &e, i, end);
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
