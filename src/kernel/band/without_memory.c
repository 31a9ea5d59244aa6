/* A panel's work when there is no memory for its copy. Elements are taken one at a time, and meet
 * the same terms as they would there, those of the corner's zeros included. */
#include "kernel/band/pivots.h"

/* ---- Cholesky ---- */

/* L(i, j), which is 0 beyond the band. */
static scalar lower_element(const band *a, int64_t i, int64_t j) {
    if (i - j > half_width(a)) return 0;
    return is_lower_half(a) ? *band_element(a, i, j) : conjugate_if(true, *band_element(a, j, i));
}

/* rest - L(i, t) conj(L(j, t)), for each t. */
static scalar minus_terms(const band *a, scalar rest, int64_t i, int64_t j, range terms) {
    for (int64_t t = terms.begin; t < terms.end; t++)
        rest = minus_term(rest, lower_element(a, i, t), conjugate_if(true, lower_element(a, j, t)));
    return rest;
}

/* Element (i, j) once it has taken the terms before the panel that starts at `first`. */
static scalar after_history(const band *a, int64_t i, int64_t j, int64_t first) {
    int64_t width = half_width(a);
    range terms = {has_history(width) ? max(first_term_in_history(i, width), 0) : first, first};
    return minus_terms(a, lower_element(a, i, j), i, j, terms);
}

__attribute__((cold)) int64_t PER_ISA(cholesky_without_memory)(const band *a,
                                                               const band_panel *panel) {
    bool lower = is_lower_half(a);
    range steps = {panel->first, panel->first + panel->width};
    int64_t end = panel->first + panel->rows;
    int64_t width = half_width(a);
    for (int64_t j = steps.begin; j < steps.end; j++) {
        scalar *diagonal = band_element(a, j, j);
        real pivot = __real__ minus_terms(a, after_history(a, j, j, steps.begin), j, j,
                                          (range){steps.begin, j});
        *diagonal = pivot;
        if (!is_positive(pivot)) return j + 1;
        *diagonal = LIBM(sqrt)(pivot);
        real scale = inverse_root(pivot, LIBM(sqrt)(pivot));
        int64_t group = steps.begin + (j - steps.begin) / PANEL_GROUP * PANEL_GROUP;
        for (int64_t i = j + 1; i < min(j + 1 + width, end); i++) {
            /* The terms of the earlier groups end with the band of their last column. */
            range terms = {i < group + width ? steps.begin : group, j};
            scalar l =
                times_real(minus_terms(a, after_history(a, i, j, steps.begin), i, j, terms), scale);
            *(lower ? band_element(a, i, j) : band_element(a, j, i)) = conjugate_if(!lower, l);
        }
    }
    for (int64_t j = steps.end; j < end && !has_history(width); j++)
        for (int64_t i = lower ? j : steps.end; i < (lower ? end : j + 1); i++)
            *band_element(a, i, j) = minus_terms(a, *band_element(a, i, j), i, j, steps);
    return 0;
}

/* ---- LU ---- */

/* The multipliers that row i would have in these steps, had their exchanges been applied to them.
 * It follows the row back through the exchanges. */
static void trace_multipliers(const band_elimination *lu, range steps, int64_t i, scalar *l) {
    for (int64_t k = steps.end - 1; k >= steps.begin; k--) {
        bool is_held = i > k && i <= k + lu->a.below;
        l[k - steps.begin] = is_held ? *band_element(&lu->a, i, k) : 0;
        int64_t other = index_at(lu->pivots, k) - 1;
        if (i == k || i == other) i = k + other - i;
    }
}

/* Applies some steps to column j: all their exchanges first, and then their terms. */
static void apply_steps(const band_elimination *lu, range steps, int64_t j) {
    const band *a = &lu->a;
    int64_t count = length_of(steps);
    int64_t first_held = j - room_above(a) - steps.begin;
    scalar *column = band_element(a, steps.begin, j);
    scalar u[WIDEST_BAND_PANEL] = {0};
    scalar l[WIDEST_BAND_PANEL] = {0};
    for (int64_t k = 0; k < count; k++) u[k] = k >= first_held ? column[k] : 0;
    for (int64_t k = 0; k < count; k++) {
        int64_t other = index_at(lu->pivots, steps.begin + k) - 1 - steps.begin;
        scalar *pivot_row = other < count ? u + other : column + other;
        SWAP(u[k], *pivot_row);
    }
    for (int64_t k = 0; k < count; k++) {
        trace_multipliers(lu, steps, steps.begin + k, l);
        for (int64_t t = 0; t < k; t++) u[k] = minus_term(u[k], u[t], l[t]);
        if (k >= first_held) column[k] = u[k];
    }
    for (int64_t i = count; count > 0 && i < min(count + a->below, a->rows - steps.begin); i++) {
        trace_multipliers(lu, steps, steps.begin + i, l);
        for (int64_t t = 0; t < count; t++) column[i] = minus_term(column[i], l[t], u[t]);
    }
}

__attribute__((cold)) void PER_ISA(lu_without_memory)(band_elimination *lu,
                                                      const band_panel *panel) {
    range steps = {panel->first, panel->first + panel->width};
    for (int64_t j = steps.begin; j < steps.end; j++) {
        int64_t group = steps.begin + (j - steps.begin) / PANEL_GROUP * PANEL_GROUP;
        apply_steps(lu, (range){steps.begin, group}, j);
        for (int64_t k = group; k < j; k++) apply_steps(lu, (range){k, k + 1}, j);
        scalar *column = band_element(&lu->a, j, j);
        int64_t place = find_pivot_singly(column, multipliers_in(&lu->a, j));
        record_pivot(lu, j, place);
        SWAP(column[0], column[place]);
        scale_singly(lu, j, column, multipliers_in(&lu->a, j));
    }
    for (int64_t j = steps.end; j < lu->columns_reached; j++) apply_steps(lu, steps, j);
}
