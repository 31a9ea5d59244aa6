/* orgqr and orglq. The blocks are applied to I from the last to the first, so that each meets only
 * its own columns and the later ones, and only from its own rows down. */
#include "lapack/qr/methods.h"
#include "lapack/qr/qr.h"

static void form_by_wide_block(execution *e, const reflectors *all, range own, oriented q) {
    reflectors r = some_reflectors(all, own);
    int64_t square = scalars_of_square(r.count);
    workspace room = tsri_take_workspace(e, 2 * square * sizeof(scalar));
    dense t = square_at(room.start, r.count);
    dense identity = square_at(t.base + square, r.count);
    set_to_identity(as_it_lies(identity), whole(r.count));

    form_block_factor(e, &r, t);
    if (own.end < q.columns) {
        oriented later = columns_below(q, own.begin, (range){own.end, q.columns});
        reflect_with_zero_head(e, &r, as_input(t), later);
    }
    expand_block(e, &r, as_input(t), identity, columns_below(q, own.begin, own));
    tsri_release_workspace(e, &room);
}

static void form_large_q(execution *e, const reflectors *r, oriented q) {
    int64_t width = block_width(q.columns);
    int64_t wide = 0; /* the reflectors that go in wide blocks */
    while (wide < r->count && !suits_narrow_blocks(q.rows - wide, q.columns - wide))
        wide = min(wide + width, r->count);

    set_to_identity(q, (range){r->count, q.columns});
    if (wide < r->count) {
        reflectors last = some_reflectors(r, (range){wide, r->count});
        form_q_by_narrow_blocks(e, &last, columns_below(q, wide, (range){wide, q.columns}));
    }
    for (int64_t j = round_up(wide, width) - width; j >= 0; j -= width)
        form_by_wide_block(e, r, piece_at(j, width, wide), q);
}

/* orglq's Q is the adjoint of a product of reflectors, so Q^T is the product of their conjugates.
 */
void form_q(execution *e, dense a, bool rowwise, int64_t count, const scalar *tau) {
    oriented q = turned_if(rowwise, a);
    assert(count <= q.columns && q.columns <= q.rows);
    int64_t sound = count_sound_reflectors(tau, 1, count);
    if (sound < count) {
        q = without_spoilt_columns(q, sound);
        count = sound;
    }
    if (q.columns == 0) return;
    reflectors r = reflectors_in(some_columns(q, whole(count)), tau);
    r.tau_conjugated = IS_COMPLEX && rowwise;
    if (q.rows <= SMALL_QR_ORDER)
        form_small_q(&r, q);
    else if (is_factored_singly(q.rows, q.columns, rowwise))
        form_q_singly(e, &r, q);
    else
        form_large_q(e, &r, q);
}
