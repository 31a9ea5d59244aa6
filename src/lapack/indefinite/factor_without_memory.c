/* factor.c's arithmetic without scratch memory. While a panel lasts, its columns of A hold W, with
 * the rows in their latest order. A row of L is made from W whenever it is needed. A column passes
 * through the stack in pieces, once to be looked at and again if it is chosen. */
#include "lapack/indefinite/choice.h"

typedef struct {
    const indefinite *s;
    const indefinite_kernels *kernels;
    int64_t n;
    stepwise a;
    range steps; /* that the panel has taken */
} panel;

typedef scalar row_of_l[WIDEST_INDEFINITE_PANEL + 1];

/* Row i of the panel's L, as a matrix of one row that counts its columns from 0. */
static stepwise find_row_of_l(const panel *f, int64_t i, row_of_l room) {
    stepwise l = stepwise_view(f->s, (dense){room, 1, WIDEST_INDEFINITE_PANEL + 1, 1});
    for (int64_t k = f->steps.begin; k < f->steps.end;) {
        pivot p = pivot_from(f->s, k);
        pivot_inverse inverse;
        invert_for_multipliers(f->s, f->a, p, &inverse);
        pivot_vectors from = vectors_at(f->a, (range){i, i + 1}, k);
        pivot_vectors to = vectors_at(l, whole(1), k - f->steps.begin);
        f->kernels->divide_by_pivot(&inverse, 1, &from, &to, NULL);
        k = end_of(p);
    }
    return l;
}

typedef struct {
    column_sizes sizes;
    int64_t row_of_largest;
} survey;

/* Applies the panel's steps to column j, from row k on. The result replaces it if `stores`, and k
 * is then j. The pieces go in the order of memory, where the first of equal sizes wins. */
static survey look_at(const panel *f, int64_t k, int64_t j, bool stores) {
    _Alignas(CACHE_LINE_BYTES) scalar piece[CHUNK];
    row_of_l room;
    stepwise l = find_row_of_l(f, j, room);
    survey found = {0};
    range all = renumbered_range(f->s, (range){k, f->n});
    for (int64_t i = all.begin; i < all.end; i += CHUNK) {
        range rows = renumbered_range(f->s, piece_at(i, CHUNK, all.end));
        int64_t diagonal = renumbered(f->s, j) - i;
        gather_column(f->s, f->a, rows, j, piece);
        real largest = take_terms(f->kernels, f->n,
                                  &(column_update){
                                      .rows = length_of(rows),
                                      .terms = length_of(f->steps),
                                      .diagonal = diagonal,
                                      .from = piece,
                                      .w = start_of(f->a, rows, f->steps.begin),
                                      .l = l.origin,
                                      .to = piece,
                                      .w_step = f->a.across,
                                      .l_step = l.across,
                                      .conjugated = is_hermitian(f->s),
                                  });
        if (j >= rows.begin && j < rows.end) {
            piece[diagonal] = as_diagonal(f->s, piece[diagonal]);
            found.sizes.diagonal = size_of(piece[diagonal]);
        }
        if (!isnan(found.sizes.largest) && !islessequal(largest, found.sizes.largest)) {
            int64_t place = f->kernels->row_of_size(length_of(rows), piece, largest);
            found.sizes.largest = largest;
            found.row_of_largest = renumbered(f->s, i + place);
        }
        if (stores) memcpy(start_of(f->a, rows, j), piece, length_of(rows) * sizeof *piece);
    }
    return found;
}

/* Exchanges a pivot's rows and columns, in the panel and in all that is left. */
static void exchange(const panel *f, pivot p) {
    int64_t near = last_of(p);
    int64_t far = p.partner;
    if (near == far) return;
    stepwise a = f->a;
    bool conjugates = is_hermitian(f->s);
    exchange_in(a, p, (range){f->steps.begin, near});
    SWAP(*at(a, near, near), *at(a, far, far));
    for (int64_t i = near + 1; i < far; i++) {
        scalar mirrored = conjugate_if(conjugates, *at(a, far, i));
        *at(a, far, i) = conjugate_if(conjugates, *at(a, i, near));
        *at(a, i, near) = mirrored;
    }
    *at(a, far, near) = conjugate_if(conjugates, *at(a, far, near));
    for (int64_t i = far + 1; i < f->n; i++) SWAP(*at(a, i, near), *at(a, i, far));
}

/* Returns whether the step failed. */
static bool take_step(panel *f) {
    int64_t k = f->steps.end;
    survey own = look_at(f, k, k, false);
    pivot p = own_pivot(k);
    if (needs_rival(own.sizes)) {
        int64_t r = own.row_of_largest;
        p = choose_pivot(k, own.sizes, r, look_at(f, k, r, false).sizes);
    }
    exchange(f, p);
    for (int64_t j = k; j < end_of(p); j++) look_at(f, j, j, true);
    record_pivot(f->s, p);
    f->steps.end = end_of(p);
    return !needs_rival(own.sizes) && is_singular(own.sizes);
}

/* A = A - W L^T in all that is left, a column at a time. */
static void update_rest(execution *e, const panel *f) {
    int64_t terms = length_of(f->steps);
    for (int64_t j = f->steps.end; j < f->n; j++) {
        row_of_l room;
        dense row = stored_block(find_row_of_l(f, j, room), whole(1), whole(terms));
        matrix l = {.base = row.base, .step = terms, .conjugated = is_hermitian(f->s)};
        range rows = {j, f->n};
        matmul product = product_taken_from(stored_block(f->a, rows, (range){j, j + 1}), terms,
                                            as_input(stored_block(f->a, rows, f->steps)), l);
        matmul_by_chains(e, &product);
    }
}

/* Turns the panel's W into L, and takes each column's later exchanges back. */
static void finish_panel(const panel *f) {
    for (int64_t k = f->steps.end; k > f->steps.begin;) {
        pivot p = pivot_before(f->s, k);
        range below = {k, f->n};
        if (length_of(below) > 0) {
            pivot_inverse inverse;
            invert_for_multipliers(f->s, f->a, p, &inverse);
            pivot_vectors columns = vectors_at(f->a, below, p.first);
            f->kernels->divide_by_pivot(&inverse, length_of(below), &columns, &columns, NULL);
        }
        exchange_in(f->a, p, (range){f->steps.begin, p.first});
        k = p.first;
    }
}

failed_step indefinite_factor_in_place(execution *e, const indefinite *s) {
    panel f = {.s = s,
               .kernels = active_indefinite_kernels(),
               .n = s->a.rows,
               .a = stepwise_view(s, s->a)};
    failed_step failed = 0;
    while (f.steps.end < f.n) {
        f.steps.begin = f.steps.end;
        int64_t width = indefinite_panel_width(f.n - f.steps.begin);
        while (length_of(f.steps) < width)
            if (take_step(&f) && !failed) failed = renumbered(s, f.steps.end - 1) + 1;
        update_rest(e, &f);
        finish_panel(&f);
    }
    return failed;
}
