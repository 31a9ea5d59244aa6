/* LU of a panel, by groups of columns. A group first takes the terms of the columns before it, and
 * then each of its steps updates the rest of the group.
 *
 * Rows are exchanged right across the copy, as the update of the window needs. LAPACK does not
 * exchange a band's earlier multipliers, so each column of them is stored as soon as it is found.
 */
#include "kernel/band/copy.h"
#include "kernel/band/pivots.h"
#include "kernel/band/update.h"

/* ---- The search ---- */

/* How far below row k the pivot lies, in a column that has zeros from row `end` on. */
INLINE int64_t find_pivot(const scalar *column, int64_t k, int64_t end) {
    int64_t first = start_of_vector(k);
    ivec top = sizes_of(v_select(scalars_from(k - first), v_load(column + first), v_zero()));
    ivec largest = top;
    for (int64_t i = first + VEC; i < end; i += VEC)
        largest = i_max(largest, sizes_of(v_load(column + i)));
    if (is_at_least_all(column[k], largest)) return 0;

    largest = largest_in_every_lane(largest);
    if (isnan(((vec)largest)[0])) return find_pivot_singly(column + k, end - 1 - k);
    int64_t lane = 0;
    for (int64_t i = start_of_vector(end - 1); i >= first; i -= VEC) {
        uint32_t found = i_at_least_bits(i > first ? sizes_of(v_load(column + i)) : top, largest);
        lane = found ? i * PARTS + __builtin_ctz(found | 1U << LANES) : lane;
    }
    return lane / PARTS - k;
}

/* ---- The steps ---- */

/* Step k, which has `later` more columns in its group. The elements of U that share a vector with
 * its multipliers leave the copy, since their products in spare lanes could overflow. */
INLINE void eliminate(int later, band_elimination *lu, const band_panel *panel, int64_t k) {
    int64_t j = panel->first + k;
    int64_t ld = panel->ld;
    int64_t end = min(k + 1 + lu->a.below, panel->rows);
    scalar *column = panel->values + k * ld;
    scalar *in_band = band_element(&lu->a, panel->first, j);

    int64_t place = find_pivot(column, k, end);
    record_pivot(lu, j, place);
    scalar pivot = column[k];
    if (place > 0) {
        pivot = column[k + place];
        for (int64_t c = 0; c < panel->width; c++)
            SWAP(panel->values[k + c * ld], panel->values[k + place + c * ld]);
    }
    divisor by = divisor_of(pivot);
    if (!by.is_safe) scale_singly(lu, j, column + k, end - 1 - k);

    copy_run(in_band, column, k + 1);

    scalar u[PANEL_GROUP];
    UNROLLED (c, later) u[c] = column[k + (c + 1) * ld];
    for (int64_t i = start_of_vector(k + 1); i < end; i += VEC) {
        mask held = scalars_from(k + 1 - i) & scalars_before(end - i);
        vec multipliers = v_select(held, v_load(column + i), v_zero());
        if (by.is_safe)
            multipliers =
                v_select(held, v_times(multipliers, joined_pair(by.reciprocal)), v_zero());
        v_store(column + i, multipliers);
        UNROLLED (c, later) {
            scalar *beside = column + i + (c + 1) * ld;
            vec rest = v_load(beside);
            v_store(beside, v_select(held, v_minus_term(rest, multipliers, u[c]), rest));
        }
        v_store_ragged(in_band + i, multipliers, held);
    }
}

/* WITH_CONSTANT counts from 1. */
INLINE void eliminate_in_group(int columns_left, band_elimination *lu, const band_panel *panel,
                               int64_t k) {
    eliminate(columns_left - 1, lu, panel, k);
}

/* Solves for a group's rows of U in the steps before it, and subtracts their terms from the rest.
 */
INLINE void catch_up(const band *a, const band_panel *panel, range group) {
    int64_t ld = panel->ld;
    scalar u[WIDEST_BAND_PANEL][PANEL_GROUP];
    for (int64_t k = 0; k < group.begin; k++) {
        scalar *row = panel->values + k;
        scalar rest[PANEL_GROUP];
        UNROLLED (c, PANEL_GROUP) rest[c] = c < length_of(group) ? row[(group.begin + c) * ld] : 0;
        for (int64_t t = 0; t < k; t++)
            UNROLLED (c, PANEL_GROUP) rest[c] = minus_term(rest[c], u[t][c], row[t * ld]);
        UNROLLED (c, PANEL_GROUP) {
            u[k][c] = rest[c];
            if (c < length_of(group)) row[(group.begin + c) * ld] = rest[c];
        }
    }
    window_update earlier = {.part = WHOLE_WINDOW,
                             .rows = {group.begin, min(group.begin + a->below, panel->rows)},
                             .columns = {0, length_of(group)},
                             .depth = group.begin,
                             .c = panel->values + group.begin * ld,
                             .a = panel->values,
                             .b = u[0],
                             .ldc = ld,
                             .lda = ld,
                             .ldb = PANEL_GROUP,
                             .b_conjugated = false,
                             .ahead = NULL};
    PER_ISA(update_window)(&earlier);
}

void PER_ISA(lu_panel)(band_elimination *state, const band_panel *panel_given) {
    band_elimination lu = *state; /* No store can alias these copies. */
    const band_panel panel = *panel_given;
    scalar *corner = band_element(&lu.a, panel.first, panel.first);
    for (int64_t k = 0; k < panel.width; k++)
        copy_padded(panel.values + k * panel.ld, corner + k * lu.a.step,
                    min(k + 1 + lu.a.below, panel.rows), round_up(panel.rows, LINE));
    for (int64_t first = 0; first < panel.width; first += PANEL_GROUP) {
        range group = run_at(first, PANEL_GROUP, panel.width);
        if (first > 0) catch_up(&lu.a, &panel, group);
        for (int64_t k = group.begin; k < group.end; k++)
            WITH_CONSTANT(group.end - k, PANEL_GROUP, eliminate_in_group, &lu, &panel, k);
    }
    *state = lu;
}
