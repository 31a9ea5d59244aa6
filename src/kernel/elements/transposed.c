/* Blocks with a transposed term. The loads put quads in their places, which leaves only shuffles
 * within quads. The last patches of a block overlap the others. Steps are in bytes. */
#include "kernel/elements/formulas.h"

/* VEC rows of a patch of op(X). */
INLINE void load_rows(const scalar *p, int64_t step, bool transposed, vec v[PATCH_COLUMNS]) {
    UNROLLED (c, PATCH_COLUMNS)
        v[c] = transposed ? v_load_quads(offset_by(p + c / QUAD * QUAD, c % QUAD * step),
                                         QUAD * (step / SCALAR_BYTES))
                          : v_load(offset_by(p, c * step));
    UNROLLED (group, PATCH_COLUMNS / QUAD)
        if (transposed) v_transpose_quads(v + group * QUAD);
}

INLINE void prefetch_lines(const scalar *p, int64_t step, int count, bool to_l1) {
    UNROLLED (line, count)
        to_l1 ? __builtin_prefetch(offset_by(p, line * step))
              : __builtin_prefetch(offset_by(p, line * step), 0, 2);
}

/* Goes down an operand's patches. */
typedef struct {
    const scalar *at;
    int64_t step;
    int64_t ahead; /* the lines to prefetch */
    bool transposed;
} cursor;

/* Patches side by side share the lines of a transposed term, and take turns to prefetch them. */
INLINE cursor cursor_at(const scalar *start, int64_t ld, bool transposed, int64_t j) {
    int64_t step = ld * SCALAR_BYTES;
    if (transposed)
        return (cursor){start + j, step, 2 * 64 + (j & (LINE - PATCH_COLUMNS)) * step, true};
    return (cursor){start + j * ld, step, PATCH_COLUMNS * step, false};
}

INLINE void move_down(cursor *x, int64_t rows) {
    x->at = advanced(x->at, rows * (x->transposed ? x->step : SCALAR_BYTES));
}

INLINE void prefetch_for(const cursor *x, bool far) {
    if (far || !x->transposed)
        prefetch_lines(advanced(x->at, x->ahead), x->step, PATCH_COLUMNS, !x->transposed);
}

INLINE void combine_patch(formula f, const coefficients *k, cursor *a, cursor *b, cursor *c) {
    vec results[LINE_VECS][PATCH_COLUMNS];
    UNROLLED (v, LINE_VECS) {
        vec x[PATCH_COLUMNS];
        vec y[PATCH_COLUMNS] = {0};
        load_rows(a->at, a->step, true, x);
        if (f == SUMMED) load_rows(b->at, b->step, b->transposed, y);
        UNROLLED (j, PATCH_COLUMNS) results[v][j] = result_of(f, k, x[j], y[j]);
        move_down(a, VEC);
        if (f == SUMMED) move_down(b, VEC);
    }
    UNROLLED (j, PATCH_COLUMNS)
        UNROLLED (v, LINE_VECS) v_store(offset_by(c->at, j * c->step) + v * VEC, results[v][j]);
    move_down(c, LINE);
}

INLINE void combine_as(formula f, bool b_transposed, const block *given) {
    const block p = *given; /* a copy that no store can alias */
    coefficients k = coefficients_of(f, &p);
    for (int64_t left = 0; left < p.columns; left += PATCH_COLUMNS) {
        int64_t j = min(left, p.columns - PATCH_COLUMNS);
        cursor a = cursor_at(p.a.start, p.a.step, true, j);
        cursor b = f == SUMMED ? cursor_at(p.b.start, p.b.step, b_transposed, j) : a;
        cursor c = cursor_at(p.c, p.ldc, false, j);
        for (int64_t rows = p.rows; rows > 0; rows -= LINE) {
            if (__builtin_expect(rows < LINE, 0)) {
                move_down(&a, rows - LINE);
                if (f == SUMMED) move_down(&b, rows - LINE);
                move_down(&c, rows - LINE);
            }
            prefetch_for(&a, p.far);
            if (f == SUMMED) prefetch_for(&b, p.far);
            prefetch_for(&c, p.far);
            combine_patch(f, &k, &a, &b, &c);
        }
    }
}

void PER_ISA(combine_transposed)(const block *b) {
    if (b->formula == COPIED)
        combine_as(COPIED, false, b);
    else if (b->formula == SCALED)
        combine_as(SCALED, false, b);
    else if (b->b.transposed)
        combine_as(SUMMED, true, b);
    else
        combine_as(SUMMED, false, b);
}

/* Prefetches what the next block to the right will read. */
void PER_ISA(stage)(const block *given) {
    const block p = *given;
    if (p.rows < VEC || p.columns < LINE) {
        for (int64_t j = 0; j < p.columns; j++)
            for (int64_t i = 0; i < p.rows; i++) p.c[i + j * p.ldc] = p.a.start[j + i * p.a.step];
        return;
    }
    int64_t step = p.a.step * SCALAR_BYTES;
    for (int64_t top = 0; top < p.rows; top += VEC) {
        int64_t i = min(top, p.rows - VEC);
        for (int64_t left = 0; left < p.columns; left += LINE) {
            int64_t j = min(left, p.columns - LINE);
            const scalar *a = in_register(p.a.start + j + i * p.a.step);
            scalar *c = p.c + i + j * p.ldc;
            if (p.far) prefetch_lines(a + p.columns, step, VEC, false);
            UNROLLED (patch, LINE / PATCH_COLUMNS) {
                vec v[PATCH_COLUMNS];
                load_rows(a + patch * PATCH_COLUMNS, step, true, v);
                UNROLLED (column, PATCH_COLUMNS) {
                    v_store(c, v[column]);
                    c = advanced(c, p.ldc * SCALAR_BYTES);
                }
            }
        }
    }
}
