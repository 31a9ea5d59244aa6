/* The narrowest triangular bands in BLAS band storage. A vector's worth of columns is then a few
 * whole vectors of memory, which are sorted into diagonals in registers. */
#include "kernel/matvec/band_tight.h"

/* Field f of column j is A(j - above + f, j). Transposed, a vector of rows takes the same vector of
 * columns. Otherwise it takes field f from the columns that start at i + above - f.
 *
 * Each result is stored a turn late, when the next one has read the x that it may replace. */
INLINE void multiply_rows(int lda, bool transposed, const matrix *a, const scalar *x, range rows,
                          scalar *y) {
    int64_t above = a->above;
    const scalar *columns = a->base - above + (rows.begin + (transposed ? 0 : above)) * lda;
    bool holds_last_field = diagonals_held(a) == lda;
    bool unit = a->unit;
    factor signs = signs_for(a->conjugated);
    vec earlier[LONGEST_RECORD];
    vec result = v_zero();
    if (!transposed) v_load_fields(lda, columns - VEC * lda, earlier);
    for (int64_t i = rows.begin; i < rows.end; i += VEC, columns += VEC * lda) {
        vec fields[LONGEST_RECORD];
        v_load_fields(lda, columns, fields);
        const scalar *terms = in_register(transposed ? x + i - above : x + i + above);
        vec sum = v_zero();
        UNROLLED (turn, lda) {
            int f = transposed ? turn : lda - 1 - turn;
            if (f == lda - 1 && !holds_last_field) continue;
            factor term = factor_each(v_load(terms + (transposed ? f : -f)), signs);
            sum = multiply_add(v_field(lda, f, earlier, fields, transposed ? 0 : f), term, sum);
        }
        UNROLLED (f, lda) earlier[f] = fields[f];
        if (unit) sum += v_load(x + i);
        if (i > rows.begin) v_store(y + i - VEC, result);
        result = v_settle_zero(sum);
    }
    v_store(y + rows.end - VEC, result);
}

void PER_ISA(multiply_tight_band)(const matrix *a, const scalar *x, range rows, scalar *y) {
    if (a->transposed)
        WITH_CONSTANT(a->step + 1, LARGEST_TIGHT_LDA, multiply_rows, true, a, x, rows, y);
    else
        WITH_CONSTANT(a->step + 1, LARGEST_TIGHT_LDA, multiply_rows, false, a, x, rows, y);
}
