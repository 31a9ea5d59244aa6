/* Applying reflectors to a matrix that stays in the L2 cache, by narrow blocks. */
#include "lapack/qr/narrow_block.h"

void reflect_by_narrow_blocks(execution *e, const reflectors *r, bool adjoint, oriented c) {
    workspace room = tsri_take_workspace(e, bytes_of_block(r->order));
    int64_t blocks = divide_up(r->count, NARROW);
    for (int64_t turn = 0; turn < blocks; turn++) {
        range own = piece_at((adjoint ? turn : blocks - 1 - turn) * NARROW, NARROW, r->count);
        prepare_block(r, own, adjoint, room.start);
        apply_block(room.start, c, own.begin, whole(c.columns));
    }
    tsri_release_workspace(e, &room);
}

void form_q_by_narrow_blocks(execution *e, const reflectors *r, oriented q) {
    workspace room = tsri_take_workspace(e, bytes_of_block(r->order));
    int threads = threads_for_blocks(e, q, r->count);
    for (int64_t j = round_up(r->count, NARROW) - NARROW; j >= 0; j -= NARROW) {
        range own = piece_at(j, NARROW, r->count);
        prepare_block(r, own, false, room.start);
        set_to_identity(q, own);
        range changed = {j, q.columns};
        if (threads > 1)
            apply_block_on_team(e, room.start, columns_below(q, j, changed));
        else
            apply_block(room.start, q, j, changed);
    }
    tsri_release_workspace(e, &room);
}
