/* The narrowest bands in BLAS band storage, whose columns lie end to end. A column is then a record
 * of lda fields, where field f of column j is A(j - above + f, j). A vector's worth of columns is
 * lda whole vectors of memory, which are sorted in registers into one vector for each field. A
 * field is a diagonal. With three diagonals (u, d, l) and vectors of four:
 *
 *     memory    | u0 d0 l0 u1 | d1 l1 u2 d2 | l2 u3 d3 l3 |
 *     fields    | u0 u1 u2 u3 | d0 d1 d2 d3 | l0 l1 l2 l3 |
 *
 * Transposed, row i takes all of column i, so the fields serve as they are. Otherwise it takes each
 * field from another column, so each is shifted in from the vector of columns before. */
#include "kernel/matvec/band.h"

typedef struct {
    vec earlier[LONGEST_RECORD], later[LONGEST_RECORD]; /* two successive vectors of columns */
    /* Whether the first and last fields count. The last may be spare. Either may be a symmetric
     * band's diagonal, which is dotted all the same, but is not added. */
    bool takes_first, takes_last;
    bool hermitian;
    factor add_signs, dot_signs;
} band_fields;

enum { NO_FIELD = -1 };

/* Row i takes field f from column i + above - f. `later` starts at column i + above, as x does.
 * The fields go from the last, so that the columns ascend. */
INLINE vec add_fields(int lda, const band_fields *w, const scalar *x) {
    vec sum = v_zero();
    UNROLLED (turn, lda) {
        int f = lda - 1 - turn;
        if ((f == lda - 1 && !w->takes_last) || (f == 0 && !w->takes_first)) continue;
        factor term = factor_each(v_load(x - f), w->add_signs);
        sum = multiply_add(v_field(lda, f, w->earlier, w->later, f), term, sum);
    }
    return sum;
}

/* Row i takes every field from column i. `later` starts at column i + shift, and x at i - above.
 * `diagonal` is the field of a symmetric band's diagonal, or NO_FIELD. */
INLINE vec dot_fields(int lda, int shift, int diagonal, const band_fields *w, const scalar *x) {
    vec sum = v_zero();
    UNROLLED (f, lda) {
        if (f == lda - 1 && f != diagonal && !w->takes_last) continue;
        vec a = v_field(lda, f, w->earlier, w->later, shift);
        vec terms = v_load(x + f);
        if (IS_COMPLEX && f == diagonal && w->hermitian)
            sum = v_fma(v_real_parts(a), terms, sum);
        else
            sum = multiply_add(a, factor_each(terms, w->dot_signs), sum);
    }
    return sum;
}

INLINE int diagonal_field(int lda, use uses, bool lower) {
    if (uses != ADD_AND_DOT) return NO_FIELD;
    return lower ? 0 : lda - 1;
}

/* `lower` matters only if A is symmetric. Each result is stored a turn late, when the next one has
 * read the x that it may replace. */
INLINE void multiply_rows(int lda, use uses, bool lower, const matvec *p, range rows) {
    assert(length_of(rows) > 0 && length_of(rows) % VEC == 0);
    const matrix *a = &p->a;
    int diagonal = diagonal_field(lda, uses, lower);
    int64_t above = uses == ADD_AND_DOT ? diagonal : a->above;
    int64_t first_column = rows.begin + (uses & ADD ? above : 0);
    const scalar *columns = a->base - above + first_column * lda;
    const scalar *x = p->x.first;
    bool unit = uses != ADD_AND_DOT && a->unit;
    ending e = ending_of(p);

    band_fields w;
    w.takes_first = diagonal != 0;
    w.takes_last = uses == ADD_AND_DOT ? diagonal != lda - 1 : diagonals_held(a) == lda;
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
    assert(is_tight(&p->a, LARGEST_TIGHT_LDA) && !has_mirror(&p->a));
    if (p->a.transposed)
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, DOT, false, p, rows);
    else
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD, false, p, rows);
}

void PER_ISA(multiply_tight_symmetric)(const matvec *p, range rows) {
    assert(is_tight(&p->a, LARGEST_TIGHT_LDA) && has_mirror(&p->a));
    if (p->a.lower)
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD_AND_DOT, true, p, rows);
    else
        WITH_CONSTANT(p->a.step + 1, LARGEST_TIGHT_LDA, multiply_rows, ADD_AND_DOT, false, p, rows);
}
