/* larft. A block is halved until a recurrence on V^H V is the quicker way to its T. */
#include "lapack/qr/narrow_block.h"

static void copy_factor(const reflectors *r, const scalar *from, int64_t ld, dense t) {
    for (int64_t j = 0; j < r->count; j++) {
        range rows = r->backward ? (range){j, r->count} : (range){0, j + 1};
        for (int64_t i = rows.begin; i < rows.end; i++) t.base[i + j * t.ld] = from[i + j * ld];
    }
}

void factor_from_products(const reflectors *r, dense products, dense t) {
    assert(r->count <= WIDEST_RECURRENCE);
    scalar tau[WIDEST_RECURRENCE];
    gather_taus(r, false, tau);
    dense padded = square_at(products.base + scalars_of_square(r->count), r->count);
    active_qr_kernels()->find_factor(&(factor_recurrence){.count = r->count,
                                                          .lower = r->backward,
                                                          .tau = tau,
                                                          .products = products.base,
                                                          .t = padded.base,
                                                          .ld_products = products.ld,
                                                          .ldt = padded.ld});
    copy_factor(r, padded.base, padded.ld, t);
}

static void form_in_narrow_block(execution *e, const reflectors *r, dense t) {
    workspace room = tsri_take_workspace(e, bytes_of_block(r->order));
    narrow_block *b = room.start;
    prepare_block(r, whole(r->count), false, b);
    copy_factor(r, b->factor[0], LINE, t);
    tsri_release_workspace(e, &room);
}

/* Writes the head with its ones and zeros. */
static void spell_out_head(const reflectors *r, dense to) {
    matrix head = corner_of(r->v, head_rows(r).begin, 0);
    memset(to.base, 0, to.ld * to.columns * sizeof(scalar));
    for (int64_t j = 0; j < r->count; j++) {
        range stored = r->backward ? (range){0, j} : (range){j + 1, r->count};
        for (int64_t i = stored.begin; i < stored.end; i++)
            to.base[i + j * to.ld] = conjugate_if(head.conjugated, *corner_of(head, i, j).base);
        to.base[j + j * to.ld] = 1;
    }
}

/* One half of G = V^H V + beta G, for so many rows of V. */
static void add_own_products(execution *e, matrix v, int64_t rows, const scalar *beta, bool lower,
                             dense g) {
    if (rows == 0) return;
    matmul product = product_into(g, rows, &one, as_adjoint(v), v, beta);
    product.c_structure = SYMMETRIC;
    product.c_lower = lower;
    matmul_by_chains(e, &product);
}

static void form_by_recurrence(execution *e, const reflectors *r, dense t) {
    int64_t square = scalars_of_square(r->count);
    workspace room = tsri_take_workspace(e, 2 * square * sizeof(scalar));
    dense products = square_at(room.start, r->count);
    dense head = square_at(products.base + square, r->count);
    spell_out_head(r, head);
    add_own_products(e, as_input(head), r->count, &zero, r->backward, products);
    add_own_products(e, tail_of(r), r->order - r->count, &one, r->backward, products);
    factor_from_products(r, products, t);
    tsri_release_workspace(e, &room);
}

/* One half of the reflectors is longer than the other. The rectangle of T between them is
 * -T(longer) V(longer)^H V(shorter) T(shorter). */
void join_block_factors(execution *e, const reflectors *r, int64_t middle, dense t) {
    range longer = {0, middle};
    range shorter = {middle, r->count};
    if (r->backward) SWAP(longer, shorter);
    reflectors own = some_reflectors(r, shorter);
    matrix beside = corner_of(r->v, rows_reflected(r, shorter).begin, longer.begin);
    oriented between = as_it_lies(block_of_ranges(t, longer, shorter));

    add_matrix(e, as_adjoint(corner_of(beside, head_rows(&own).begin, 0)), &zero, between);
    multiply_from_right(e, &one, between, head_of(&own));
    add_product(e, &one, as_adjoint(corner_of(beside, tail_rows(&own).begin, 0)), tail_of(&own),
                own.order - own.count, between);

    matrix of_longer = as_input(block_of_ranges(t, longer, longer));
    matrix of_shorter = as_input(block_of_ranges(t, shorter, shorter));
    multiply_by_triangle(e, &minus_one, as_triangle(of_longer, r->backward, false), between,
                         between);
    multiply_from_right(e, &one, between, as_triangle(of_shorter, r->backward, false));
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the reflectors */
void form_block_factor(execution *e, const reflectors *r, dense t) {
    assert(r->count <= r->order);
    if (r->count == 0) return;
    if (r->count <= WIDEST_RECURRENCE) {
        if (is_narrow_block(r))
            form_in_narrow_block(e, r, t);
        else
            form_by_recurrence(e, r, t);
        return;
    }
    int64_t middle = round_up(r->count / 2, WIDEST_RECURRENCE);
    range halves[2] = {{0, middle}, {middle, r->count}};
    for (int h = 0; h < 2; h++) {
        reflectors half = some_reflectors(r, halves[h]);
        form_block_factor(e, &half, block_of_ranges(t, halves[h], halves[h]));
    }
    join_block_factors(e, r, middle, t);
}
