/* Blocks whose operands all run down the columns. */
#include "kernel/elements/formulas.h"

typedef struct {
    coefficients k;
    const scalar *a, *b;
    scalar *c;
} column;

INLINE vec result_at(formula f, const column *x, int64_t i, int count) {
    vec a = f == ZEROS ? v_zero() : v_load_piece(x->a + i, count);
    return result_of(f, &x->k, a, f == SUMMED || f == BY_ROWS ? v_load_piece(x->b + i, count) : a);
}

/* Fewer rows than fill a line, in pieces of falling size. */
INLINE void combine_few(formula f, const column *x, int64_t i, int64_t rows) {
    if (rows == 0) return;
    for (; rows >= VEC; rows -= VEC, i += VEC) v_store(x->c + i, result_at(f, x, i, VEC));
    UNROLLED (halving, VEC_LOG2) {
        int count = VEC / 2 >> halving;
        if (!(rows & count)) continue;
        v_store_piece(x->c + i, result_at(f, x, i, count), count);
        i += count;
    }
}

INLINE void combine_lines(formula f, const column *x, range rows, bool streams) {
    for (int64_t i = rows.begin; i < rows.end; i += LINE) {
        vec line[LINE_VECS];
        UNROLLED (v, LINE_VECS) line[v] = result_at(f, x, i + v * VEC, VEC);
        UNROLLED (v, LINE_VECS) (streams ? v_stream : v_store)(x->c + i + v * VEC, line[v]);
    }
}

INLINE void combine_as(formula f, const block *given) {
    const block b = *given; /* a copy that no store can alias */
    column x = {.k = coefficients_of(f, &b)};
    bool streams = b.streams && (uintptr_t)b.c % SCALAR_BYTES == 0;
    for (int64_t j = 0; j < b.columns; j++) {
        x.c = b.c + j * b.ldc;
        if (f != ZEROS) x.a = b.a.start + j * b.a.step;
        if (f >= SUMMED) x.b = b.b.start + j * b.b.step;
        if (f == BY_COLUMNS) x.k.column = factor_all(x.b, signs_for(false));
        int64_t head = min((int64_t)(-(uintptr_t)x.c % 64 / SCALAR_BYTES), b.rows);
        range lines = {head, head + ((b.rows - head - b.shares_bottom) & -LINE)};
        if (!b.shares_top) combine_few(f, &x, 0, head);
        if (streams)
            combine_lines(f, &x, lines, true);
        else
            combine_lines(f, &x, lines, false);
        if (!b.shares_bottom) combine_few(f, &x, lines.end, b.rows - lines.end);
    }
}

void PER_ISA(combine)(const block *b) {
    if (b->formula == ZEROS) combine_as(ZEROS, b);
    WITH_CONSTANT(b->formula, BY_COLUMNS, combine_as, b);
}
