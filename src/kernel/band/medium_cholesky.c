/* Cholesky of a band whose columns are a few lines long. A column stays in registers while it takes
 * the terms of all the columns before it, the furthest first:
 *
 *     L(j + i, j) = A(j + i, j) - sum over s of L(j + i, j - s) conj(L(j, j - s))
 *
 * Those columns are copies, each from its diagonal down and followed by zeros. So a term is a load
 * from s places into one of them, with no mask. Only the last term waits for the column before,
 * and it takes that from its registers. */
#include "kernel/band/copy.h"
#include "kernel/band/update.h"

enum {
    MOST_LINES = MEDIUM_HALF_WIDTH / LINE + 1,
    MOST_VECS = MOST_LINES * LINE_VECS,
    /* The copies are made in runs, after each of which the last of them move to the front. */
    COPY_SCALARS = (24 << 10) / SCALAR_BYTES,
};
_Static_assert(COPY_SCALARS / ((MOST_LINES + 1) * LINE) >= MEDIUM_HALF_WIDTH * 3 / 2,
               "a run must be long enough to repay the move");

/* A column has a line of zeros after its own lines. */
INLINE int64_t step_of_copies(int64_t lines) { return (lines + 1) * LINE; }

/* `from` is the element of an earlier column that is in this column's row. */
INLINE void take_term(int lines, const scalar *from, vec *rest) {
    UNROLLED (v, lines * LINE_VECS)
        rest[v] = v_minus_conjugate_term(rest[v], v_load(from + v * VEC), *from);
}

/* All terms but the last. The furthest line of them reaches one line of the column, the next two,
 * and so on. */
INLINE void take_far_terms(int lines, int64_t width, const scalar *column, vec *rest) {
    const int64_t to_next = step_of_copies(lines) - 1;
    const scalar *from = column - width * to_next;
    const scalar *last = column - to_next;
    UNROLLED (reached, lines - 1) {
        UNROLLED (term, LINE) {
            if (reached == lines - 2 && term == LINE - 1 && from == last) return;
            take_term(reached + 1, from, rest);
            from += to_next;
        }
    }
    for (; from < last; from += to_next) take_term(lines, from, rest);
}

/* Factors `*count` copies from `column` on, or sets that to the number before one that fails. */
INLINE void factor_run(int lines, int64_t width, scalar *column, band_forecast ahead,
                       int64_t *count) {
    const int vecs = lines * LINE_VECS;
    vec before[MOST_VECS + 1];
    UNROLLED (v, vecs) before[v] = v_load(column - step_of_copies(lines) + v * VEC);
    before[vecs] = v_zero();
    for (int64_t j = 0, end = *count; j < end; j++, column += step_of_copies(lines)) {
        vec rest[MOST_VECS];
        UNROLLED (v, vecs) rest[v] = v_load(column + v * VEC);
        take_far_terms(lines, width, column, rest);
        UNROLLED (v, vecs) before[v] = v_shift_down(before[v], before[v + 1]);
        scalar nearest = scalar_of(before[0][0], before[0][PARTS - 1]);
        UNROLLED (v, vecs) rest[v] = v_minus_conjugate_term(rest[v], before[v], nearest);

        real pivot = rest[0][0];
        if (!is_ordinary_pivot(pivot) && !is_positive(pivot)) {
            *column = pivot;
            *count = j;
            return;
        }
        real root = LIBM(sqrt)(pivot);
        vec scale = v_splat(inverse_root(pivot, root));
        UNROLLED (v, vecs) {
            before[v] = rest[v] * scale;
            v_store(column + v * VEC, before[v]);
        }
        *column = root;
        UNROLLED (line, lines) __builtin_prefetch(ahead.first + line * LINE, 0, 2);
        ahead.first += ahead.step;
    }
}

/* The rows of an upper half from j on, whose copies lie as a lower band's columns do. */
INLINE band_rows rows_from(const band *a, int64_t j, int64_t count, scalar *copies, int64_t step) {
    return (band_rows){.first = band_element(a, j, j),
                       .step = a->step,
                       .rows = count,
                       .columns = a->columns - j,
                       .held = {0, a->above + 1},
                       .conjugated = true,
                       .copy = copies,
                       .ld = step - 1};
}

INLINE void copy_in(const band *a, int64_t j, int64_t count, scalar *copies, int64_t step) {
    if (is_lower_half(a)) {
        for (int64_t k = 0; k < count; k++)
            copy_padded(copies + k * step, band_element(a, j + k, j + k),
                        min(a->below + 1, a->rows - j - k), step);
    } else {
        /* The padding that the run before has used may hold -0. */
        set_to_zero(copies, count * step);
        band_rows rows = rows_from(a, j, count, copies, step);
        PER_ISA(copy_rows_in)(&rows);
    }
    for (int64_t k = 0; IS_COMPLEX && k < count; k++) copies[k * step] = __real__ copies[k * step];
}

INLINE void copy_out(const band *a, int64_t j, int64_t count, scalar *copies, int64_t step) {
    if (is_lower_half(a)) {
        for (int64_t k = 0; k < count; k++)
            copy_run(band_element(a, j + k, j + k), copies + k * step,
                     min(a->below + 1, a->rows - j - k));
        return;
    }
    band_rows rows = rows_from(a, j, count, copies, step);
    PER_ISA(copy_rows_out)(&rows);
    /* Conjugating has made the diagonal's imaginary parts -0. */
    for (int64_t k = 0; IS_COMPLEX && k < count; k++)
        *band_element(a, j + k, j + k) = copies[k * step];
}

int64_t PER_ISA(cholesky_medium)(const band *given) {
    const band a = *given; /* No store can alias this copy. */
    int64_t width = half_width(&a);
    assert(width > 0 && width <= MEDIUM_HALF_WIDTH);
    int64_t lines = width / LINE + 1;
    int64_t step = step_of_copies(lines);
    int64_t longest_run = COPY_SCALARS / step - width;
    _Alignas(CACHE_LINE_BYTES) scalar copies[COPY_SCALARS];
    scalar *run = copies + width * step;
    set_to_zero(copies, width * step);

    for (int64_t j = 0; j < a.columns; j += longest_run) {
        if (j > 0) memmove(copies, copies + longest_run * step, width * step * sizeof *copies);
        int64_t count = min(longest_run, a.columns - j);
        copy_in(&a, j, count, run, step);
        int64_t next = min(j + count + a.above, a.columns - count);
        band_forecast ahead = {.first = band_element(&a, next - a.above, next), .step = a.step + 1};
        int64_t factored = count;
        WITH_CONSTANT(lines, MOST_LINES, factor_run, width, run, ahead, &factored);
        copy_out(&a, j, factored, run, step);
        if (factored == count) continue;
        *band_element(&a, j + factored, j + factored) = run[factored * step];
        return j + factored + 1;
    }
    return 0;
}
