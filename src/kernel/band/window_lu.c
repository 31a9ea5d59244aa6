/* Applying a panel of an LU to the columns beside it, a block of them at a time. */
#include "kernel/band/copy.h"
#include "kernel/band/update.h"

/* The transposed rows of a block take 16 KiB of stack. */
enum { BLOCK_COLUMNS = (16 << 10) / SCALAR_BYTES / WIDEST_BAND_PANEL };

/* A pivot row is in the copy if it is one of the panel's own, and otherwise still in the band. */
INLINE void exchange_rows(indices pivots, const band_panel *panel, const band_rows *top) {
    for (int64_t k = 0; k < panel->width; k++) {
        int64_t other = index_at(pivots, panel->first + k) - 1 - panel->first;
        if (other == k) continue;
        bool is_in_copy = other < panel->width;
        scalar *row = top->copy + k * top->ld;
        scalar *pivot_row = is_in_copy ? top->copy + other * top->ld : top->first + other;
        int64_t step = is_in_copy ? 1 : top->step;
        for (int64_t c = 0; c < top->columns; c++) SWAP(row[c], pivot_row[c * step]);
    }
}

/* Substitution within a group of rows. */
INLINE void solve_group(const band_panel *panel, const band_rows *top, range group) {
    const scalar *l = panel->values + group.begin + group.begin * panel->ld;
    for (int64_t c = 0; c < top->columns; c += VEC) {
        vec u[PANEL_GROUP];
        UNROLLED (k, PANEL_GROUP) {
            if (k >= length_of(group)) break;
            scalar *place = top->copy + c + (group.begin + k) * top->ld;
            u[k] = v_load(place);
            UNROLLED (t, k) u[k] = v_minus_term(u[k], u[t], l[k + t * panel->ld]);
            if (k > 0) v_store(place, u[k]);
        }
    }
}

/* U = L^-1 U. The copy holds the transpose, so the vectors are U's, and L is broadcast. */
INLINE void solve_rows(const band_panel *panel, const band_rows *top) {
    for (int64_t k = 0; k < panel->width; k += PANEL_GROUP) {
        range group = run_at(k, PANEL_GROUP, panel->width);
        window_update earlier = {.part = WHOLE_WINDOW,
                                 .rows = {0, top->columns},
                                 .columns = group,
                                 .depth = k,
                                 .c = top->copy,
                                 .a = top->copy,
                                 .b = panel->values,
                                 .ldc = top->ld,
                                 .lda = top->ld,
                                 .ldb = panel->ld,
                                 .b_conjugated = false,
                                 .ahead = NULL};
        if (k > 0) PER_ISA(update_window)(&earlier);
        solve_group(panel, top, group);
    }
}

void PER_ISA(lu_update)(const band_elimination *lu, const band_panel *panel_given, range columns,
                        band_forecast ahead) {
    const band a = lu->a; /* No store can alias these copies. */
    const band_panel panel = *panel_given;
    assert(panel.width <= WIDEST_BAND_PANEL);
    _Alignas(CACHE_LINE_BYTES) scalar rows_of_u[WIDEST_BAND_PANEL * BLOCK_COLUMNS];
    for (int64_t c = columns.begin; c < columns.end; c += BLOCK_COLUMNS) {
        const band_rows top = {.first = band_element(&a, panel.first, panel.first + c),
                               .step = a.step,
                               .rows = panel.width,
                               .columns = min(BLOCK_COLUMNS, columns.end - c),
                               .held = {-c, room_above(&a) + 1 - c},
                               .conjugated = false,
                               .copy = rows_of_u,
                               .ld = BLOCK_COLUMNS};
        clear_around_rows(&top);
        PER_ISA(copy_rows_in)(&top);
        exchange_rows(lu->pivots, &panel, &top);
        solve_rows(&panel, &top);
        PER_ISA(copy_rows_out)(&top);
        window_update rest = {.part = WHOLE_WINDOW,
                              .rows = {panel.width, panel.rows},
                              .columns = {0, top.columns},
                              .depth = panel.width,
                              .c = top.first,
                              .a = panel.values,
                              .b = rows_of_u,
                              .ldc = a.step,
                              .lda = panel.ld,
                              .ldb = BLOCK_COLUMNS,
                              .b_conjugated = false,
                              .ahead = &ahead};
        if (panel.rows > panel.width) PER_ISA(update_window)(&rest);
    }
    prefetch_rest(&ahead, panel.width);
}
