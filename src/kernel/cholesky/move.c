/* Copies between a matrix and a strip, in squares of VEC by VEC. A square lies in the matrix as VEC
 * runs of neighbouring elements. If those are its rows, it is transposed in registers. */
#include "kernel/cholesky/panel.h"

typedef enum { INTO_STRIP, OUT_OF_STRIP } direction;

/* A square's runs in the matrix. If it is masked, they are cut short, and run r has the lanes of
 * `within` from scalar r + edge on, or with `flip` the others. */
typedef struct {
    scalar *first;
    int64_t ld, count, length;
    int64_t edge;
    mask within, flip;
} runs;

/* The edge of a square that is not on the diagonal. It needs no masked store, which may be slow. */
enum { NO_EDGE = -VEC };

INLINE mask lanes_of_run(const runs *s, int r) {
    return (v_lanes_from((r + s->edge) * PARTS) ^ s->flip) & s->within;
}

INLINE void move_square(direction way, bool transposes, bool masked, const runs *s, scalar *strip) {
    vec square[VEC];
    scalar *run = s->first;
    if (way == INTO_STRIP) {
        UNROLLED (r, VEC) {
            square[r] = v_zero();
            if (r < s->count)
                square[r] = masked ? v_load_masked(run, lanes_of_run(s, r)) : v_load(run);
            run = (scalar *)in_register(run + s->ld);
        }
        if (transposes) v_transpose(square);
        UNROLLED (c, VEC) v_store(strip + c * STRIP_ROWS, square[c]);
        return;
    }
    UNROLLED (c, VEC) square[c] = v_load(strip + c * STRIP_ROWS);
    if (transposes) v_transpose(square);
    UNROLLED (r, VEC) {
        if (r >= s->count) break;
        if (!masked)
            v_store(run, square[r]);
        else if (s->edge == NO_EDGE)
            v_store_first(run, square[r], s->length);
        else
            v_store_masked(run, square[r], lanes_of_run(s, r));
        run = (scalar *)in_register(run + s->ld);
    }
}

/* Masks a square on the diagonal, whose runs either end there or start there. */
INLINE void cut_at_diagonal(bool transposes, moved_elements moved, runs *s) {
    bool end_there = (moved == LOWER_HALF) == transposes;
    bool has_diagonal = moved != ABOVE_DIAGONAL;
    s->edge = end_there == has_diagonal ? 1 : 0;
    s->flip = first_scalars(end_there ? VEC : 0);
}

INLINE bool is_in_other_half(moved_elements moved, int64_t i, int64_t j) {
    return moved != ALL_ELEMENTS && (moved == LOWER_HALF ? i < j : i > j);
}

/* The square that starts at element (i, j). */
INLINE void move_square_at(direction way, bool transposes, const strip_block *b, int64_t i,
                           int64_t j, scalar *strip) {
    scalar *in_strip = strip + i + j * STRIP_ROWS;
    if (is_in_other_half(b->moved, i, j)) {
        /* Only a panel that is wider than a square reaches into these. */
        if (way == INTO_STRIP && PANEL / VEC > 1)
            UNROLLED (c, VEC) v_store(in_strip + c * STRIP_ROWS, v_zero());
        return;
    }
    int64_t length = transposes ? b->columns - j : b->rows - i;
    int64_t ld = transposes ? b->at.row_step : b->at.column_step;
    runs s = {.first = b->at.base + (transposes ? j + i * ld : i + j * ld),
              .ld = ld,
              .count = transposes ? b->rows - i : b->columns - j};
    bool is_on_diagonal = b->moved != ALL_ELEMENTS && i == j;
    if (!is_on_diagonal && length >= VEC) {
        move_square(way, transposes, false, &s, in_strip);
        return;
    }
    s.length = min(length, VEC);
    s.within = first_scalars(s.length);
    s.edge = NO_EDGE;
    if (is_on_diagonal) cut_at_diagonal(transposes, b->moved, &s);
    move_square(way, transposes, true, &s, in_strip);
}

INLINE void move_block(direction way, const strip_block *block, scalar *strip) {
    assert(block->rows <= STRIP_ROWS && (block->at.row_step == 1 || block->at.column_step == 1));
    const strip_block b = *block; /* No store can alias this copy. */
    if (b.at.row_step == 1) {
        for (int64_t j = 0; j < b.columns; j += VEC)
            for (int64_t i = 0; i < b.rows; i += VEC) move_square_at(way, false, &b, i, j, strip);
    } else {
        for (int64_t i = 0; i < b.rows; i += VEC)
            for (int64_t j = 0; j < b.columns; j += VEC) move_square_at(way, true, &b, i, j, strip);
    }
}

void PER_ISA(load_strip)(const strip_block *from, scalar *strip) {
    move_block(INTO_STRIP, from, strip);
}

void PER_ISA(store_strip)(const strip_block *to, scalar *strip) {
    move_block(OUT_OF_STRIP, to, strip);
}
