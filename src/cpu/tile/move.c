/* The entrances of moves and fills. */
#include "cpu/tile/move.h"
#include "runtime/float_modes.h"

/* Below this many elements, a move is never worth a second thread. */
enum { FEWEST_SHARED_ELEMENTS = 8192 };

/* The modes belong to a thread, so each part sets them for itself. */
static void move_in_standard_modes(const tile_move *m, move_manner manner) {
    if (m->to.type == m->from.type) {
        tsri_move_in_stages(m, manner); /* Bits are only copied. */
        return;
    }
    float_modes callers = enter_standard_modes();
    tsri_move_in_stages(m, manner);
    restore_modes(callers);
}

void tsri_move_block(const tile_move *move) { move_in_standard_modes(move, (move_manner){0}); }

static void move_part(const void *whole, range rows, range columns, move_manner manner) {
    tile_move part = part_of_move(whole, rows, columns);
    move_in_standard_modes(&part, manner);
}

tsr_status tsri_cpu_move_tile(execution *e, const tile_move *move) {
    if (move->rows * move->columns < FEWEST_SHARED_ELEMENTS)
        tsri_move_block(move);
    else
        tsri_run_in_parts(e, move, move_part, move);
    return TSR_SUCCESS;
}

/* A fill copies runs of up to this many bytes. */
enum { PATTERN_BYTES = 1024 };

/* Fills 32 bits with copies of a code. For 8 bits, the multiplier is 0x01010101. */
INLINE uint32_t repeated_code(uint32_t code, int bits) {
    uint32_t largest_code = UINT32_MAX >> (32 - bits);
    return code * (UINT32_MAX / largest_code);
}

/* A fill is a move from a view whose rows and groups all lie at the same short pattern. */
tsr_status tsri_cpu_fill_tile(execution *e, const tile_fill *fill) {
    int bits = bits_of(fill->to.type);
    uint32_t codes = repeated_code(fill->code, bits);
    _Alignas(CACHE_LINE_BYTES) uint32_t pattern[PATTERN_BYTES / sizeof codes];
    for (size_t i = 0; i < sizeof pattern / sizeof codes; i++) pattern[i] = codes;

    tile_move move = {
        .rows = fill->rows, .columns = fill->columns, .to = fill->to, .routine = fill->routine};
    if (!runs_across(&move.to, move.rows, move.columns)) move = move_transposed(&move);
    move.from = buffer_view(pattern, fill->to.type, 0);
    move.from.across.group_log2 = __builtin_ctz(PATTERN_BYTES * 8 / bits);
    move.from.across.first = move.to.across.first; /* so that the groups of both end together */
    return tsri_cpu_move_tile(e, &move);
}
