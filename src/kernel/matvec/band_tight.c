/* The narrowest bands in BLAS band storage. A vector's worth of columns is then a few whole vectors
 * of memory, which are sorted into diagonals in registers. Field f of column j is
 * A(j - above + f, j). */
#include "kernel/matvec/band.h"

typedef struct {
    vec earlier[LONGEST_RECORD], later[LONGEST_RECORD]; /* two vectors of columns */
    bool holds_first, holds_last;                       /* of the fields */
    bool hermitian;
    factor add_signs, dot_signs;
} window;

/* Row i takes field f from column i + above - f. `later` starts at column i + above, as x does. */
INLINE vec add_fields(int lda, const window *w, const scalar *x) {
    vec sum = v_zero();
    UNROLLED (turn, lda) {
        int f = lda - 1 - turn;
        if ((f == lda - 1 && !w->holds_last) || (f == 0 && !w->holds_first)) continue;
        factor term = factor_each(v_load(x - f), w->add_signs);
        sum = multiply_add(v_field(lda, f, w->earlier, w->later, f), term, sum);
    }
    return sum;
}

/* Row i takes every field from column i. `later` starts at column i + shift, and x at i - above. */
INLINE vec dot_fields(int lda, int shift, int diagonal, const window *w, const scalar *x) {
    vec sum = v_zero();
    UNROLLED (f, lda) {
        if (f == lda - 1 && f != diagonal && !w->holds_last) continue;
        vec a = v_field(lda, f, w->earlier, w->later, shift);
        vec terms = v_load(x + f);
        sum = IS_COMPLEX && f == diagonal && w->hermitian
                  ? v_fma(v_real_parts(a), terms, sum)
                  : multiply_add(a, factor_each(terms, w->dot_signs), sum);
    }
    return sum;
}

/* Each result is stored a turn late, when the next one has read the x that it may replace. */
INLINE void multiply_rows(int lda, use uses, bool lower, const matvec *p, range rows) {
    const matrix *a = &p->a;
    int diagonal = uses != ADD_AND_DOT ? -1 : lower ? 0 : lda - 1;
    int64_t above = uses == ADD_AND_DOT ? diagonal : a->above;
    const scalar *columns = a->base - above + (rows.begin + (uses & ADD ? above : 0)) * lda;
    const scalar *x = p->x.first;
    bool unit = uses != ADD_AND_DOT && a->unit;
    ending e = ending_of(p);
    window w;
    w.holds_first = diagonal != 0;
    w.holds_last = uses == ADD_AND_DOT ? diagonal != lda - 1 : diagonals_held(a) == lda;
    w.hermitian = a->structure == HERMITIAN;
    w.add_signs = signs_for(a->conjugated);
    w.dot_signs = dot_signs_for(uses, a);
    vec result = v_zero();
    if (uses & ADD) v_load_fields(lda, columns - VEC * lda, w.earlier);
    for (int64_t i = rows.begin; i < rows.end; i += VEC, columns += VEC * lda) {
        v_load_fields(lda, columns, w.later);
        vec sum = uses & ADD ? add_fields(lda, &w, in_register(x + i + above))
                             : dot_fields(lda, 0, diagonal, &w, in_register(x + i - above));
        if (uses == ADD_AND_DOT) sum += dot_fields(lda, diagonal, diagonal, &w, x + i - above);
        UNROLLED (f, lda) w.earlier[f] = w.later[f];
        if (unit) sum += v_load(x + i);
        if (i > rows.begin) v_store(e.z + i - VEC, result);
        result = result_at(&e, sum, i, VEC);
    }
    v_store(e.z + rows.end - VEC, result);
}

void PER_ISA(multiply_tight_band)(const matvec *p, range rows) {
    if (p->a.transposed)
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, DOT, false, p, rows);
    else
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD, false, p, rows);
}

void PER_ISA(multiply_tight_symmetric)(const matvec *p, range rows) {
    if (p->a.lower)
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD_AND_DOT, true, p, rows);
    else
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD_AND_DOT, false, p, rows);
}
