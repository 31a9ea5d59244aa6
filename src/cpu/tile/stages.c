/* A kernel copies, transposes, or converts to or from f32. A move that needs more than one of these
 * goes a block at a time through a buffer, as two simpler moves. */
#include "cpu/tile/move.h"

enum { STAGE_BYTES = 8192 };

/* What the buffer between the two moves holds, and how many buffers they take in all. */
typedef struct {
    tsr_type type;
    bool runs_across;
    int buffers;
} stage;

INLINE bool is_in_pairs(const tile_view *view) {
    return view->across.group_log2 == 1 || view->down.group_log2 == 1;
}

INLINE bool has_odd_groups(const tile_axis *axis) {
    return axis->group_log2 != UNGROUPED && axis->first % 2;
}

/* Whether its runs are too short for a vector, or would make either view's start within a byte. */
INLINE bool is_awkward(const tile_view *view, bool across, tsr_type other) {
    int group_log2 = (across ? view->across : view->down).group_log2;
    int64_t pitch = across ? view->down.step : view->across.step;
    return group_log2 < (view->type == other ? 2 : 4) ||
           (bits_of(view->type) == 4 && (index_of(view, 0, 0) | pitch) % 2) ||
           (bits_of(other) == 4 && (has_odd_groups(&view->across) || has_odd_groups(&view->down)));
}

/* Each reason for a buffer overrides those before it, which the simpler moves then meet. */
INLINE stage stage_for(const tile_move *m, bool from_across, bool streams) {
    tsr_type to = m->to.type;
    tsr_type from = m->from.type;
    stage s = {0};
    if (streams && bits_of(to) > bits_of(from) && m->to.across.group_log2 == UNGROUPED)
        s = (stage){to, true, 1}; /* only copies stream */
    if (to != from && to != TSR_F32 && from != TSR_F32) s = (stage){TSR_F32, true, s.buffers + 1};
    if (to != from && !from_across) { /* the narrower type is the cheaper to transpose */
        bool widens = bits_of(from) < bits_of(to);
        s = (stage){widens ? from : to, widens, s.buffers + 1};
    }
    if (is_awkward(&m->to, true, from)) s = (stage){to, true, s.buffers + 1};
    if (is_awkward(&m->from, from_across, to)) s = (stage){from, from_across, s.buffers + 1};
    return s;
}

typedef struct {
    char *start;
    int64_t bytes;
} room;

static void move_within(const tile_move *m, move_manner manner, room spare);

/* The buffer runs across. */
static void move_through(const tile_move *m, stage s, move_manner manner, room spare) {
    enum { CROSSED_ROWS = 64, STRAIGHT_ROWS = 8 };
    int64_t bytes = s.buffers == 1   ? spare.bytes
                    : s.buffers == 2 ? spare.bytes / 2
                                     : STAGE_BYTES / 4;
    bool is_straight = m->to.across.step == 1 && m->from.across.step == 1;
    bool is_plain = m->to.across.group_log2 == UNGROUPED && m->from.across.group_log2 == UNGROUPED;
    int64_t height = min(m->rows, !is_straight ? CROSSED_ROWS : is_plain ? 2 : STRAIGHT_ROWS);
    block_shape block = shape_within(bytes * 8 / bits_of(s.type), height, m->columns, 2);
    tile_view buffer = buffer_view(spare.start, s.type, block.width);
    spare = (room){spare.start + bytes, spare.bytes - bytes};
    move_manner inwards = {.rounds_again = manner.rounds_again || m->to.type != TSR_F32};
    for (int64_t i = 0; i < m->rows; i += block.height)
        for (int64_t j = 0; j < m->columns; j += block.width) {
            tile_move in = part_of_move(m, piece_at(i, block.height, m->rows),
                                        piece_at(j, block.width, m->columns));
            tile_move out = in;
            in.to = out.from = buffer;
            in.saturates &= s.type == m->to.type; /* the last conversion is enough */
            move_within(&in, inwards, spare);
            move_within(&out, manner, spare);
        }
}

/* Two adjacent elements of a row, as one of twice the size. */
INLINE tile_view paired(tile_view v) {
    v.type = bits_of(v.type) == 4 ? TSR_I8 : bits_of(v.type) == 8 ? TSR_F16 : TSR_F32;
    v.down.step /= 2;
    v.down.group_step /= 2;
    v.across.first /= 2;
    v.across.group_step /= 2;
    if (v.across.group_log2 == 1)
        v.across = (tile_axis){v.across.first, v.across.group_step, 0, UNGROUPED};
    if (v.across.group_log2 != UNGROUPED) v.across.group_log2--;
    return v;
}

INLINE bool can_be_paired(const tile_view *v) {
    return bits_of(v->type) < 32 && (v->across.first | v->down.step) % 2 == 0;
}

/* In pairs, ZZ2 runs down in groups of 16. */
static void copy_in_pairs(const tile_move *m, move_manner manner, room spare) {
    tile_move pairs = {m->rows, m->columns / 2, paired(m->to), paired(m->from), false, m->routine};
    tile_move rest = part_of_move(m, (range){0, m->rows}, (range){m->columns & -2, m->columns});
    move_within(&pairs, manner, spare);
    tsri_move_runs(&rest, manner);
}

static void move_within(const tile_move *m, move_manner manner, room spare) {
    tile_move turned;
    if (!runs_across(&m->to, m->rows, m->columns)) {
        turned = move_transposed(m);
        m = &turned;
    }
    bool from_across = runs_across(&m->from, m->rows, m->columns);
    if (from_across && m->to.type == m->from.type) {
        if ((is_in_pairs(&m->to) || is_in_pairs(&m->from)) && m->columns > 1 &&
            can_be_paired(&m->to) && can_be_paired(&m->from))
            copy_in_pairs(m, manner, spare);
        else
            tsri_move_runs(m, manner);
        return;
    }
    stage s = stage_for(m, from_across, manner.streams);
    if (s.buffers > 0 && !s.runs_across) {
        turned = move_transposed(m);
        m = &turned;
    }
    if (s.buffers > 0)
        move_through(m, s, manner, spare);
    else if (from_across)
        tsri_move_runs(m, manner);
    else
        tsri_move_crosswise(m, manner);
}

__attribute__((noinline)) void tsri_move_in_stages(const tile_move *m, move_manner manner) {
    _Alignas(64) char buffers[STAGE_BYTES];
    move_within(m, manner, (room){buffers, sizeof buffers});
}
