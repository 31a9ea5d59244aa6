/* A rectangle that is not transposed, by register blocks. A register block is a few vectors of rows
 * whose sums stay in registers while it crosses all of the columns. So each row is one chain,
 * wherever the register blocks begin.
 *
 *     | a a a a a a a a |  -->  | sum |     the first register block
 *     | a a a a a a a a |       | sum |
 *     |-----------------|
 *     | a a a a a a a a |  -->  | sum |     the next
 *     | a a a a a a a a |       | sum | */
#include "kernel/matvec/caches.h"
#include "kernel/matvec/product.h"

enum {
    /* The vectors of rows in a register block. A complex one needs two registers. */
    BLOCK_VECS = VEC_REGISTERS == 32 ? 8 : 8 / PARTS,
    /* The rows before a cache line's start make a thin register block, which takes columns of this
     * many cache lines to repay. */
    FEWEST_LINES_TO_ALIGN = 24,
};

/* The sums of A times the real parts of x, and of A times the imaginary parts. */
typedef struct {
    vec by[PARTS];
} row_sums;

/* A `cut` vector has only the lanes that are `held`. */
INLINE void add_vector(bool cut, mask held, const scalar *from, const scalar *x, row_sums *sum) {
    vec a = cut ? v_load_masked(from, held) : v_load(from);
    if (IS_COMPLEX) a = v_in_register(a);
    UNROLLED (part, PARTS) {
        vec term = v_splat(((const real *)x)[part]);
        sum->by[part] =
            cut ? v_fma_masked(a, term, sum->by[part], held) : v_fma(a, term, sum->by[part]);
    }
}

/* The register block from row i on. If it is `ragged`, its last vector has only `count` rows. */
INLINE void add_register_block(int vecs, bool ragged, bool prefetches, const matvec *p,
                               const ending *e, int64_t i, int64_t count) {
    mask held = first_scalars(count);
    row_sums sum[BLOCK_VECS];
    UNROLLED (v, vecs)
        UNROLLED (part, PARTS) sum[v].by[part] = v_zero();

    const scalar *column = p->a.base + i;
    const scalar *x = p->x.first;
    for (int64_t left = p->n; left > 0; left--) {
        UNROLLED (v, vecs) add_vector(ragged && v == vecs - 1, held, column + v * VEC, x, &sum[v]);
        UNROLLED (line, vecs * VEC / CACHE_LINE)
            if (prefetches) __builtin_prefetch(column + PREFETCH_DOWN + line * CACHE_LINE, 0, 2);
        column += p->a.step;
        x += p->x.inc;
    }

    factor signs = signs_for(p->a.conjugated);
    UNROLLED (v, vecs) {
        vec total = join_parts(sum[v].by[0], sum[v].by[PARTS - 1], signs);
        store_result(e, total, i + v * VEC, v == vecs - 1 ? count : VEC);
    }
}

/* The last two register blocks share their rows evenly: a thin one would wait on its own chains. */
INLINE void add_rows(const matvec *p, const ending *e, int64_t i, int64_t end) {
    for (; end - i >= 2 * BLOCK_VECS * VEC; i += BLOCK_VECS * VEC)
        add_register_block(BLOCK_VECS, false, prefetches_rectangle(&p->a), p, e, i, VEC);
    while (i < end) {
        int64_t vecs = (end - i + VEC - 1) >> VEC_LOG2;
        if (vecs > BLOCK_VECS) vecs /= 2;
        WITH_CONSTANT(vecs, BLOCK_VECS, add_register_block, true, false, p, e, i,
                      min(end - i - (vecs - 1) * VEC, VEC));
        i += vecs * VEC;
    }
}

/* The rows before the boundary, if any, and those after it are two turns of one loop, so that there
 * is one copy of the register blocks' code. */
void PER_ISA(add_blocks)(const matvec *p) {
    assert(!p->a.transposed);
    ending e = ending_of(p);
    int64_t boundary = rows_to_boundary(p, FEWEST_LINES_TO_ALIGN);
    range rows = {0, boundary ? boundary : p->m};
    while (rows.begin < p->m) {
        add_rows(p, &e, rows.begin, rows.end);
        rows = (range){rows.end, p->m};
    }
}

/* Up to a line of rows. Column j goes to chain j mod 4, and the chains are folded by halves. */
void PER_ISA(add_line)(const matvec *p) {
    _Static_assert(GEMV_LINE_CHAINS == 4, "the fold below is written out");
    assert(!p->a.transposed && p->m <= LINE);
    mask held[LINE_VECS];
    row_sums sum[LINE_VECS][GEMV_LINE_CHAINS];
    UNROLLED (v, LINE_VECS) {
        held[v] = first_scalars(p->m - v * VEC);
        UNROLLED (c, GEMV_LINE_CHAINS)
            UNROLLED (part, PARTS) sum[v][c].by[part] = v_zero();
    }

    const scalar *column = p->a.base;
    const scalar *x = p->x.first;
    for (int64_t left = p->n; left > 0; left -= GEMV_LINE_CHAINS) {
        UNROLLED (c, GEMV_LINE_CHAINS) {
            if (c >= left) break;
            UNROLLED (v, LINE_VECS) add_vector(true, held[v], column + v * VEC, x, &sum[v][c]);
            column += p->a.step;
            x += p->x.inc;
        }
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
