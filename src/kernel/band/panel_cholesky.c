/* Cholesky of a panel, by groups of columns. A group first takes the terms of the columns before
 * it. Its square on the diagonal is then factored in scalars, where each pivot waits least, and one
 * pass solves for all the rows below. */
#include "kernel/band/copy.h"
#include "kernel/band/history.h"
#include "kernel/band/update.h"

/* The factor of a square, as far as it exists and is positive definite. */
typedef struct {
    int order;
    scalar conjugates[PANEL_GROUP][PANEL_GROUP]; /* of the elements below the diagonal */
    real inverse_roots[PANEL_GROUP];
} factored_square;

/* The roots go straight to the band, and so does a pivot that fails. */
INLINE void factor_square(const band *a, const band_panel *panel, int64_t k, factored_square *s) {
    const scalar *corner = panel->values + k + k * panel->ld;
    scalar *diagonal = band_element(a, panel->first + k, panel->first + k);
    scalar l[PANEL_GROUP][PANEL_GROUP];
    UNROLLED (c, PANEL_GROUP) {
        if (k + c >= panel->width) break;
        UNROLLED (i, PANEL_GROUP) {
            if (i < c) continue;
            l[i][c] = corner[i + c * panel->ld];
            UNROLLED (t, c) l[i][c] = minus_term(l[i][c], l[i][t], s->conjugates[c][t]);
        }
        real pivot = __real__ l[c][c];
        if (!is_ordinary_pivot(pivot) && !is_positive(pivot)) {
            diagonal[c * (a->step + 1)] = pivot;
            break;
        }
        real root = LIBM(sqrt)(pivot);
        diagonal[c * (a->step + 1)] = root;
        s->inverse_roots[c] = inverse_root(pivot, root);
        UNROLLED (i, PANEL_GROUP) {
            if (i <= c) continue;
            l[i][c] = times_real(l[i][c], s->inverse_roots[c]);
            s->conjugates[i][c] = conjugate_if(true, l[i][c]);
        }
        s->order = c + 1;
    }
}

/* Leaves the factor in the rows that are below the diagonal and in the band, and +0 in the rest. */
INLINE void solve_group(const band_panel *panel, int64_t k, int64_t width,
                        const factored_square *s) {
    int64_t end = round_up(min(k + PANEL_GROUP + width, panel->rows), LINE);
    for (int64_t i = start_of_vector(k); i < end; i += VEC) {
        int64_t head = max(k + 1 - i, -PANEL_GROUP);
        int64_t tail = min(k + 1 + width - i, VEC);
        vec l[PANEL_GROUP];
        UNROLLED (c, PANEL_GROUP) {
            if (c >= s->order) break;
            scalar *place = panel->values + i + (k + c) * panel->ld;
            vec rest = v_load(place);
            UNROLLED (t, c) rest = v_minus_term(rest, l[t], s->conjugates[c][t]);
            mask held = v_lanes_from((head + c) * PARTS) & v_lanes_before((tail + c) * PARTS);
            l[c] = v_select(held, rest, v_zero()) * v_splat(s->inverse_roots[c]);
            v_store(place, l[c]);
        }
    }
}

/* Returns how many columns were factored. */
INLINE int64_t factor_copy(const band *a, const band_panel *panel) {
    for (int64_t k = 0; k < panel->width; k += PANEL_GROUP) {
        range group = run_at(k, PANEL_GROUP, panel->width);
        window_update earlier = {.part = WHOLE_WINDOW,
                                 .rows = {k, min(k + half_width(a), panel->rows)},
                                 .columns = group,
                                 .depth = k,
                                 .c = panel->values,
                                 .a = panel->values,
                                 .b = panel->values,
                                 .ldc = panel->ld,
                                 .lda = panel->ld,
                                 .ldb = panel->ld,
                                 .b_conjugated = true,
                                 .ahead = NULL};
        if (k > 0) PER_ISA(update_window)(&earlier);
        factored_square square = {0};
        factor_square(a, panel, k, &square);
        solve_group(panel, k, half_width(a), &square);
        if (square.order < length_of(group)) return k + square.order;
    }
    return panel->width;
}

/* The first rows of a panel in an upper half, from the diagonal that is `lowest` above the main. */
INLINE band_rows rows_of_upper(const band *a, const band_panel *panel, int64_t rows, int lowest) {
    return (band_rows){.first = band_element(a, panel->first, panel->first),
                       .step = a->step,
                       .rows = rows,
                       .columns = panel->rows,
                       .held = {lowest, a->above + 1},
                       .conjugated = true,
                       .copy = panel->values,
                       .ld = panel->ld};
}

INLINE void copy_lower_in(const band *a, const band_panel *panel) {
    int64_t padded = round_up(panel->rows, LINE);
    for (int64_t k = 0; k < panel->width; k++) {
        const scalar *from = band_element(a, panel->first, panel->first + k);
        scalar *to = panel->values + k * panel->ld;
        int64_t end = min(k + a->below + 1, panel->rows);
        int64_t i = start_of_vector(k & -PANEL_GROUP);
        for (; i < k; i += VEC)
            v_store(to + i, v_load_masked(from + i, scalars_from(k - i) & scalars_before(end - i)));
        copy_padded(to + i, from + i, end - i, padded - i);
    }
}

INLINE void copy_lower_out(const band *a, const band_panel *panel, int64_t columns) {
    for (int64_t k = 0; k < columns; k++)
        copy_run(band_element(a, panel->first + k + 1, panel->first + k),
                 panel->values + k + 1 + k * panel->ld, min(a->below, panel->rows - 1 - k));
}

int64_t PER_ISA(cholesky_panel)(const band *given, const band_panel *panel_given,
                                const band_forecast *ahead) {
    const band a = *given; /* No store can alias these copies. */
    const band_panel panel = *panel_given;
    if (is_lower_half(&a)) {
        copy_lower_in(&a, &panel);
    } else {
        band_rows rows = rows_of_upper(&a, &panel, panel.width, 0);
        clear_around_rows(&rows);
        PER_ISA(copy_rows_in)(&rows);
    }
    if (panel.history && panel.first > 0) {
        /* The last panel may end within a group. */
        set_to_zero(panel.values + panel.width * panel.ld,
                    (-panel.width & (PANEL_GROUP - 1)) * panel.ld);
        PER_ISA(take_history)(&panel, half_width(&a), ahead);
    }
    int64_t factored = factor_copy(&a, &panel);
    if (panel.history) PER_ISA(extend_history)(&panel, half_width(&a));
    if (is_lower_half(&a)) {
        copy_lower_out(&a, &panel, factored);
    } else {
        band_rows rows = rows_of_upper(&a, &panel, factored, 1);
        PER_ISA(copy_rows_out)(&rows);
    }
    return factored < panel.width ? panel.first + factored + 1 : 0;
}

void PER_ISA(cholesky_update)(const band *a, const band_panel *panel, range columns,
                              band_forecast ahead) {
    bool lower = is_lower_half(a);
    window_update window = {.part = lower ? LOWER_HALF : UPPER_HALF,
                            .rows = {panel->width, lower ? panel->rows : columns.end},
                            .columns = columns,
                            .depth = panel->width,
                            .c = band_element(a, panel->first, panel->first),
                            .a = panel->values,
                            .b = panel->values,
                            .ldc = a->step,
                            .lda = panel->ld,
                            .ldb = panel->ld,
                            .b_conjugated = true,
                            .ahead = &ahead};
    PER_ISA(update_window)(&window);
    prefetch_rest(&ahead, panel->width);
}
