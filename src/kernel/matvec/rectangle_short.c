/* A rectangle of a few rows. A column would not fill a vector, so the columns are sorted in
 * registers into vectors that run along the rows. With three rows (a, b, c) and vectors of four:
 *
 *     memory    a0 b0 c0  a1 b1 c1  a2 b2 c2  a3 b3 c3
 *     rows      | a0 a1 a2 a3 | b0 b1 b2 b3 | c0 c1 c2 c3 |
 *
 * The two products then trade their orders of summing. One that adds the columns has a dot product
 * along each row, and one that dots them has a chain down each column. */
#include "kernel/matvec/band.h"

enum {
    MOST_ROWS = 8, /* of either kernel, in whole quads */
    /* Columns that lie end to end are sorted as records, but 8 fields would take more shuffles than
     * transposing quads does. */
    MOST_ROWS_AS_FIELDS = LARGEST_TIGHT_LDA < 7 ? LARGEST_TIGHT_LDA : 7,
};

/* The rows of VEC columns. Up to QUAD - 1 elements after the last one are loaded and discarded. */
INLINE void load_rows(int m, const scalar *a, int64_t lda, vec row[MOST_ROWS]) {
    if (m <= MOST_ROWS_AS_FIELDS && lda == m) {
        vec fields[LONGEST_RECORD];
        v_load_fields(m, a, fields);
        UNROLLED (i, m) row[i] = v_field(m, i, fields, fields, 0);
        return;
    }
    UNROLLED (quad, MOST_ROWS / QUAD) {
        if (quad * QUAD >= m) break;
        UNROLLED (c, QUAD)
            row[quad * QUAD + c] = v_load_quads(in_register(a + c * lda) + quad * QUAD, QUAD * lda);
        v_transpose_quads(row + quad * QUAD);
    }
}

/* The columns that are read where they lie: whole lines of them, and none whose loads could leave
 * A. Each element that is loaded beyond a column may reach one column farther. */
INLINE int64_t inner_columns(const matvec *p) {
    int64_t overread = -p->m & (QUAD - 1);
    return max(p->n - overread, 0) & -LINE;
}

/* The other columns are copied, and padded with zeros to two lines of columns. One more line takes
 * the loads that pass the last. */
enum { MOST_COPIED = (2 * MOST_ROWS + 1) * LINE };

static void copy_last_columns(const matvec *p, scalar *to) {
    int64_t first = inner_columns(p);
    if (first == p->n) return;
    memset(to, 0, (2 * p->m + 1) * LINE * sizeof *to);
    for (int64_t i = 0; i < p->m; i++)
        for (int64_t j = first; j < p->n; j++)
            to[i + (j - first) * p->m] = p->a.base[i + j * p->a.step];
}

/* The padding meets only the zeros that pad x. */
INLINE void add_columns(int m, const matvec *p, const scalar *copy) {
    factor signs = signs_for(p->a.conjugated);
    vec dot[MOST_ROWS][LINE_VECS];
    UNROLLED (i, m)
        UNROLLED (v, LINE_VECS) dot[i][v] = v_zero();

    int64_t n = p->n;
    int64_t inner = inner_columns(p);
    const scalar *a = p->a.base;
    int64_t lda = p->a.step;
    for (int64_t j = 0; j < n; j += LINE, a += LINE * lda) {
        if (j == inner) {
            a = copy;
            lda = m;
        }
        UNROLLED (v, LINE_VECS) {
            vec row[MOST_ROWS];
            load_rows(m, a + v * VEC * lda, lda, row);
            int64_t count = j < inner ? VEC : clamp(n - j - v * VEC, 0, VEC);
            factor x = factor_each(v_load_first(p->x.first + j + v * VEC, count), signs);
            UNROLLED (i, m) dot[i][v] = multiply_add(row[i], x, dot[i][v]);
        }
    }

    ending e = ending_of(p);
    UNROLLED (i, m) {
        vec folded = fold_line(dot[i]);
        store_result(&e, v_fold(&folded, 1), i, 1);
    }
}

/* The padding's results are not stored. */
INLINE void dot_columns(int m, const matvec *p, const scalar *copy) {
    ending e = ending_of(p);
    factor x[MOST_ROWS];
    UNROLLED (i, m) x[i] = factor_all(p->x.first + i, signs_for(p->a.conjugated));

    int64_t n = p->n;
    int64_t inner = inner_columns(p);
    const scalar *a = p->a.base;
    int64_t lda = p->a.step;
    for (int64_t j = 0; j < n; j += VEC, a += VEC * lda) {
        if (j == inner) {
            a = copy;
            lda = m;
        }
        vec row[MOST_ROWS];
        load_rows(m, a, lda, row);
        vec sum = v_zero();
        UNROLLED (i, m) sum = multiply_add(row[i], x[i], sum);
        if (j < inner)
            store_result(&e, sum, j, VEC);
        else
            store_result(&e, sum, j, min(n - j, VEC));
    }
}

void PER_ISA(add_short)(const matvec *p) {
    assert(!p->a.transposed && p->m <= GEMV_SHORT_ROWS_TO_ADD);
    _Alignas(CACHE_LINE_BYTES) scalar copy[MOST_COPIED];
    copy_last_columns(p, copy);
    WITH_CONSTANT(p->m, GEMV_SHORT_ROWS_TO_ADD, add_columns, p, copy);
}

void PER_ISA(dot_short)(const matvec *p) {
    assert(p->a.transposed && p->m <= GEMV_SHORT_ROWS_TO_DOT);
    _Alignas(CACHE_LINE_BYTES) scalar copy[MOST_COPIED];
    copy_last_columns(p, copy);
    WITH_CONSTANT(p->m, GEMV_SHORT_ROWS_TO_DOT, dot_columns, p, copy);
}
