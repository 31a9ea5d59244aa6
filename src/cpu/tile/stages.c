/* A kernel copies, transposes, or converts to or from f32. A move that needs more than one of these
 * goes a block at a time through a buffer, as two simpler moves, which may need buffers in turn. So
 * every pair of layouts and types is vectorised without a kernel of its own. For instance:
 *
 *     e4m3 in DN  --transpose-->  e4m3 by rows  --decode-->  f32 by rows  --encode-->  f16 in ND
 *
 * All the buffers of one move share a few KiB of the stack. */
#include "cpu/tile/move.h"

/* The buffers leave most of the L1 cache to the source and the destination. */
enum { STAGING_BYTES = SMALLEST_L1_BYTES / 4 };

/* ---- Which buffer a move needs ---- */

/* What the buffer between the two moves holds, and how many buffers the move takes in all. */
typedef struct {
    tsr_type type;
    bool runs_across;
    int buffers;
} stage;

/* Runs of fewer elements than these are too short for a transpose, and for a conversion. */
enum { SHORTEST_TRANSPOSED_LOG2 = 2, SHORTEST_CONVERTED_LOG2 = 4 };

INLINE bool has_odd_groups(const tile_axis *axis) {
    return has_groups(axis) && axis->first % 2 != 0;
}

/* Whether only a plain copy can read or write this view, in a move whose other side has the type
 * `other`. That is so if its runs are short, or would make a run of either side start in a byte. */
INLINE bool is_awkward(const tile_view *view, bool across, tsr_type other) {
    const tile_axis *along = across ? &view->across : &view->down;
    int shortest_log2 = view->type == other ? SHORTEST_TRANSPOSED_LOG2 : SHORTEST_CONVERTED_LOG2;
    if (along->group_log2 < shortest_log2) return true;
    int64_t pitch = across ? view->down.step : view->across.step;
    if (bits_of(view->type) == 4 && (index_of(view, 0, 0) | pitch) % 2 != 0) return true;
    return bits_of(other) == 4 && (has_odd_groups(&view->across) || has_odd_groups(&view->down));
}

INLINE void add_buffer(stage *s, tsr_type type, bool across) {
    *s = (stage){.type = type, .runs_across = across, .buffers = s->buffers + 1};
}

/* For a move that is no plain copy, and whose destination runs across. Each reason for a buffer
 * overrides those before it, which the two simpler moves will then meet for themselves. */
INLINE stage stage_for(const tile_move *m, bool from_across, bool streams) {
    tsr_type to = m->to.type;
    tsr_type from = m->from.type;
    bool converts = to != from;
    bool widens = bits_of(to) > bits_of(from);
    stage s = {.buffers = 0};
    /* A move that widens mostly writes, and only a copy's stores can pass the caches by. */
    if (streams && widens && !has_groups(&m->to.across)) add_buffer(&s, to, true);
    /* Every conversion goes through f32. */
    if (converts && to != TSR_F32 && from != TSR_F32) add_buffer(&s, TSR_F32, true);
    /* The narrower type is the cheaper to transpose. */
    if (converts && !from_across) add_buffer(&s, widens ? from : to, widens);
    if (is_awkward(&m->to, true, from)) add_buffer(&s, to, true);
    if (is_awkward(&m->from, from_across, to)) add_buffer(&s, from, from_across);
    return s;
}

/* ---- Through a buffer ---- */

/* What is left of the stack's room for buffers. */
typedef struct {
    char *start;
    int64_t bytes;
} buffer_room;

static void move_within(const tile_move *m, move_manner manner, buffer_room spare);

/* The two innermost buffers share what is left. There are at most three outside them, and each of
 * those takes a quarter of all the room. */
INLINE int64_t bytes_of_buffer(int buffers, int64_t spare_bytes) {
    if (buffers == 1) return spare_bytes;
    return buffers == 2 ? spare_bytes / 2 : STAGING_BYTES / 4;
}

/* How many rows a block should have. A transpose wants runs of some length both ways. Strips lie
 * together for several rows. Plain rows are best taken in runs as long as can be. */
INLINE int64_t wanted_height(const tile_move *m) {
    enum { CROSSWISE_ROWS = 64, STRIP_ROWS = 8, PLAIN_ROWS = 2 };
    if (m->to.across.step != 1 || m->from.across.step != 1) return CROSSWISE_ROWS;
    return has_groups(&m->to.across) || has_groups(&m->from.across) ? STRIP_ROWS : PLAIN_ROWS;
}

/* The buffer runs across. Its width is even, so that its rows start on bytes. */
static void move_through(const tile_move *m, stage s, move_manner manner, buffer_room spare) {
    int64_t bytes = bytes_of_buffer(s.buffers, spare.bytes);
    assert(bytes > 0 && bytes <= spare.bytes);
    int64_t elements = bytes * 8 / bits_of(s.type);
    buffer_shape shape = shape_within(elements, min(m->rows, wanted_height(m)), m->columns, 2);
    tile_view buffer = buffer_view(spare.start, s.type, shape.width);
    spare.start += bytes;
    spare.bytes -= bytes;

    move_manner inwards = {.rounds_again = manner.rounds_again || m->to.type != TSR_F32};
    /* Only the last conversion saturates. */
    bool saturates_inwards = m->saturates && s.type == m->to.type;
    for (int64_t i = 0; i < m->rows; i += shape.height) {
        for (int64_t j = 0; j < m->columns; j += shape.width) {
            tile_move in = part_of_move(m, piece_at(i, shape.height, m->rows),
                                        piece_at(j, shape.width, m->columns));
            tile_move out = in;
            in.to = buffer;
            in.saturates = saturates_inwards;
            out.from = buffer;
            move_within(&in, inwards, spare);
            move_within(&out, manner, spare);
        }
    }
}

/* ---- Copies to and from ZZ2 ----
 *
 * A row of ZZ2 has runs of only two elements. With each such pair taken as one element of twice the
 * size, it instead runs down in groups of 16, and the copy becomes a transpose. */

INLINE bool has_runs_of_two(const tile_view *view) {
    return view->across.group_log2 == 1 || view->down.group_log2 == 1;
}

INLINE bool can_be_paired(const tile_view *view) {
    return bits_of(view->type) < 32 && (view->across.first | view->down.step) % 2 == 0;
}

INLINE bool is_better_in_pairs(const tile_move *m) {
    return (has_runs_of_two(&m->to) || has_runs_of_two(&m->from)) && m->columns > 1 &&
           can_be_paired(&m->to) && can_be_paired(&m->from);
}

/* Any type will do, since the bits are only copied. */
INLINE tsr_type type_of_pair(tsr_type type) {
    if (bits_of(type) == 4) return TSR_I8;
    return bits_of(type) == 8 ? TSR_F16 : TSR_F32;
}

INLINE tile_view in_pairs(tile_view view) {
    view.type = type_of_pair(view.type);
    view.down.step /= 2;
    view.down.group_step /= 2;
    view.across.first /= 2;
    view.across.group_step /= 2;
    if (view.across.group_log2 == 1) {
        /* Groups of one pair are simply evenly spaced. */
        view.across = (tile_axis){
            .first = view.across.first, .step = view.across.group_step, .group_log2 = UNGROUPED};
    } else if (has_groups(&view.across)) {
        view.across.group_log2--;
    }
    return view;
}

static void copy_in_pairs(const tile_move *m, move_manner manner, buffer_room spare) {
    tile_move pairs = {.rows = m->rows,
                       .columns = m->columns / 2,
                       .to = in_pairs(m->to),
                       .from = in_pairs(m->from),
                       .routine = m->routine};
    move_within(&pairs, manner, spare);
    tile_move odd_column =
        part_of_move(m, (range){0, m->rows}, (range){m->columns & -2, m->columns});
    tsri_move_runs(&odd_column, manner);
}

/* ---- The choice ---- */

static void move_within(const tile_move *m, move_manner manner, buffer_room spare) {
    tile_move transposed;
    if (!runs_across(&m->to, m->rows, m->columns)) {
        transposed = move_transposed(m);
        m = &transposed;
    }
    bool from_across = runs_across(&m->from, m->rows, m->columns);
    if (from_across && m->to.type == m->from.type) {
        if (is_better_in_pairs(m))
            copy_in_pairs(m, manner, spare);
        else
            tsri_move_runs(m, manner);
        return;
    }
    stage s = stage_for(m, from_across, manner.streams);
    if (s.buffers == 0) {
        if (from_across)
            tsri_move_runs(m, manner);
        else
            tsri_move_crosswise(m, manner);
        return;
    }
    if (!s.runs_across) {
        transposed = move_transposed(m);
        m = &transposed;
    }
    move_through(m, s, manner, spare);
}

/* It is not inlined, so that no arithmetic can move past its caller's change of modes. */
__attribute__((noinline)) void tsri_move_in_stages(const tile_move *m, move_manner manner) {
    _Alignas(CACHE_LINE_BYTES) char buffers[STAGING_BYTES];
    move_within(m, manner, (buffer_room){buffers, sizeof buffers});
}
