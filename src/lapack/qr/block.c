/* Applying a wide block of reflectors, by level 3. */
#include "lapack/qr/narrow_block.h"

/* C is taken in pieces, whose W has at most this many scalars. A large team needs wider pieces, for
 * each member to have enough columns. */
enum { MOST_IN_W = (2 << 20) / SCALAR_BYTES, MOST_IN_SHARED_W = 8 * MOST_IN_W };

/* W has a row for each reflector, and lies as C does. */
INLINE oriented w_at(scalar *room, int64_t count, oriented c) {
    return (oriented){room, count, c.columns, round_up(c.transposed ? c.columns : count, LINE),
                      c.transposed};
}

typedef void piece_method(execution *e, const reflectors *r, matrix t, oriented c, oriented w);

static void reflect_piece(execution *e, const reflectors *r, matrix t, oriented c, oriented w) {
    oriented head = some_rows(c, head_rows(r));
    oriented tail = some_rows(c, tail_rows(r));
    /* W = op(T) V^H C */
    multiply_by_triangle(e, &one, as_adjoint(head_of(r)), head, w);
    add_product(e, &one, as_adjoint(tail_of(r)), as_operand(tail), tail.rows, w);
    multiply_by_triangle(e, &one, t, w, w);
    /* C = C - V W */
    if (tail.rows > 0) add_product(e, &minus_one, tail_of(r), as_operand(w), r->count, tail);
    multiply_by_triangle(e, &minus_one, head_of(r), w, w);
    add_matrix(e, as_operand(w), &one, head);
}

static void reflect_piece_without_head(execution *e, const reflectors *r, matrix t, oriented c,
                                       oriented w) {
    oriented tail = some_rows(c, tail_rows(r));
    multiply_matrices(e, &one, as_adjoint(tail_of(r)), as_operand(tail), tail.rows, &zero, w);
    multiply_by_triangle(e, &one, t, w, w);
    add_product(e, &minus_one, tail_of(r), as_operand(w), r->count, tail);
    multiply_by_triangle(e, &minus_one, head_of(r), w, some_rows(c, head_rows(r)));
}

INLINE int64_t piece_width(int64_t height, int64_t columns, int64_t most_in_w) {
    int64_t pieces = divide_up(columns, max(most_in_w / height, 1));
    return round_up(divide_up(columns, pieces), LINE);
}

static void reflect_in_pieces(execution *e, piece_method *method, const reflectors *r, matrix t,
                              oriented c) {
    int64_t height = round_up(r->count, LINE);
    int64_t width = piece_width(height, c.columns, MOST_IN_W);
    workspace room = {0};
    /* With more reflectors, trmm's bits could follow the width. */
    if (width < c.columns && r->count <= WIDEST_BLOCK &&
        tsri_threads_worth(e, time_to_reflect(r->order, r->count, c.columns)) > 2) {
        int64_t wider = piece_width(height, c.columns, MOST_IN_SHARED_W);
        room.start = take_scratch(e, height * wider * sizeof(scalar));
        if (room.start) width = wider;
    }
    if (!room.start) room = tsri_take_workspace(e, height * width * sizeof(scalar));
    for (int64_t j = 0; j < c.columns; j += width) {
        oriented piece = some_columns(c, piece_at(j, width, c.columns));
        method(e, r, t, piece, w_at(room.start, r->count, piece));
    }
    tsri_release_workspace(e, &room);
}

/* `t` is op(T), which is lower if it is the adjoint. */
static void reflect_by_one_narrow_block(execution *e, const reflectors *r, matrix t, bool lower,
                                        oriented c) {
    workspace room = tsri_take_workspace(e, bytes_of_block(r->order));
    narrow_block *b = room.start;
    pack_block(r, b);
    active_qr_kernels()->complete_head(b);
    for (int j = 0; j < b->count; j++)
        for (int i = lower ? j : 0; i < (lower ? b->count : j + 1); i++)
            b->factor[j][i] = conjugate_if(t.conjugated, *corner_of(t, i, j).base);
    apply_block_on_team(e, b, c);
    tsri_release_workspace(e, &room);
}

void reflect_by_block(execution *e, const reflectors *r, matrix t, bool adjoint, oriented c) {
    assert(r->order == c.rows && r->count <= r->order);
    if (r->count == 0 || c.columns == 0) return;
    t = as_triangle(t, r->backward, false);
    if (adjoint) t = as_adjoint(t);
    if (is_narrow_block(r)) {
        reflect_by_one_narrow_block(e, r, t, adjoint, c);
        return;
    }

    reflect_in_pieces(e, reflect_piece, r, t, c);
}

void reflect_with_zero_head(execution *e, const reflectors *r, matrix t, oriented c) {
    assert(r->order == c.rows && r->count < r->order && !r->backward);
    reflect_in_pieces(e, reflect_piece_without_head, r, as_triangle(t, false, false), c);
}

/* With S = -T V^H Y, which is upper triangular too, the result is Y + V S. */
void expand_block(execution *e, const reflectors *r, matrix t, dense y, oriented q) {
    workspace room = tsri_take_workspace(e, scalars_of_square(r->count) * sizeof(scalar));
    oriented s = as_it_lies(square_at(room.start, r->count));
    multiply_by_triangle(e, &one, as_adjoint(head_of(r)), as_it_lies(y), s);
    multiply_by_triangle(e, &minus_one, as_triangle(t, false, false), s, s);
    multiply_from_right(e, &one, some_rows(q, tail_rows(r)),
                        as_triangle(as_operand(s), false, false));
    multiply_by_triangle(e, &one, head_of(r), s, s);
    add_matrix(e, as_input(y), &one, s);
    add_matrix(e, as_operand(s), &zero, some_rows(q, head_rows(r)));
    tsri_release_workspace(e, &room);
}
