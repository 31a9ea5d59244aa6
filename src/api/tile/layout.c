/* The five layouts: their pitches, sizes and views, and what makes a tile well formed.
 * tessera/tile.h has each one's formula. In all of them the pitch counts along one axis. The lines
 * along that axis, which are rows in ND and columns in DN, are stored in groups, end to end. */
#include "api/tile/tile.h"

#include <stdio.h>

enum { LAYOUTS = TSR_ZZ2 + 1, ZZ2_ROWS = 16, ZZ2_COLUMNS = 2 };

const char *tsri_type_name(tsr_type type) {
    static const char *const names[] = {"f32",  "f16",  "bf16", "i32",  "i8",  "e4m3", "e5m2",
                                        "hif8", "e8m0", "e2m1", "e1m2", "f64", "c32",  "c64"};
    return is_known_type(type) ? names[type] : "?";
}

static const char *layout_name(tsr_layout layout) {
    static const char *const names[LAYOUTS] = {"ND", "DN", "NZ", "ZN", "ZZ2"};
    return (unsigned)layout < LAYOUTS ? names[layout] : "?";
}

tile_in_words tsri_tile_in_words(const tsr_tile *t) {
    tile_in_words words = {"null"};
    if (t)
        (void)snprintf(words.text, sizeof words.text, "%s:%s:%" PRId64 "x%" PRId64 ":%" PRId64,
                       tsri_type_name(t->type), layout_name(t->layout), t->rows, t->cols, t->pitch);
    return words;
}

/* The lines in a group, as a power of two. */
static int group_log2(const tsr_tile *t) {
    if (t->layout == TSR_ZZ2) return __builtin_ctz(ZZ2_ROWS);
    if (t->layout == TSR_ND || t->layout == TSR_DN) return 0;
    return __builtin_ctz(STRIP_BITS) - __builtin_ctz(bits_of(t->type));
}

int64_t tsri_buffer_elements(const tsr_tile *t) {
    uint64_t group = 1U << group_log2(t);
    uint64_t lines = pitch_counts_rows(t->layout) ? t->cols : t->rows;
    uint64_t stored_lines = (lines + group - 1) & -group; /* the last group is whole too */
    int64_t elements = 0;
    int64_t bits = 0;
    bool overflow = __builtin_mul_overflow(stored_lines, t->pitch, &elements) ||
                    __builtin_mul_overflow(elements, bits_of(t->type), &bits);
    return overflow ? -1 : elements;
}

/* This is worked out for a pitch that counts columns, and is transposed if it counts rows. */
tile_view tsri_view_of(region r) {
    const tsr_tile *t = r.tile;
    int log2 = group_log2(t);
    tile_axis pitched = {.step = (int64_t)1 << log2, .group_log2 = UNGROUPED};
    tile_axis other = {.step = 1, .group_step = t->pitch << log2, .group_log2 = log2};
    if (log2 == 0) other = (tile_axis){.step = t->pitch, .group_log2 = UNGROUPED};
    if (t->layout == TSR_ZZ2) {
        pitched = (tile_axis){.step = 1, .group_step = ZZ2_ROWS * ZZ2_COLUMNS, .group_log2 = 1};
        other.step = ZZ2_COLUMNS;
    }
    tile_view view = {t->data, other, pitched, t->type};
    if (pitch_counts_rows(t->layout)) view = view_transposed(view);
    return view_from(view, r.row, r.col);
}

/* A message names a tile's member, such as "a.rows". With an empty `name` and `dot`, it names a
 * plain argument. */
static bool check_layout(const char *routine, const char *name, const char *dot,
                         const tsr_tile *t) {
    if ((unsigned)t->layout >= LAYOUTS)
        return REFUSE_IN(routine,
                         "%s%slayout is %d, must be TSR_ND, TSR_DN, TSR_NZ, TSR_ZN or TSR_ZZ2",
                         name, dot, (int)t->layout);
    if (t->rows < 0)
        return REFUSE_IN(routine, "%s%srows is %" PRId64 ", must be at least 0", name, dot,
                         t->rows);
    return t->cols >= 0 ||
           REFUSE_IN(routine, "%s%scols is %" PRId64 ", must be at least 0", name, dot, t->cols);
}

bool tsri_check_tile(const char *routine, const char *name, const tsr_tile *t) {
    if (!t) return REFUSE_IN(routine, "%s is null, must point to a tile", name);
    bool suits_a_tile = (unsigned)t->type < TILE_TYPES;
    if (!suits_a_tile && is_known_type(t->type))
        return REFUSE_IN(routine, "%s.type is %s, must be one of TSR_F32 to TSR_E1M2", name,
                         tsri_type_name(t->type));
    if (!suits_a_tile)
        return REFUSE_IN(routine, "%s.type is %d, must be one of TSR_F32 to TSR_E1M2", name,
                         (int)t->type);
    if (!check_layout(routine, name, ".", t)) return false;
    bool of_rows = pitch_counts_rows(t->layout);
    int64_t least = of_rows ? t->rows : t->cols;
    if (t->pitch < least)
        return REFUSE_IN(routine,
                         "%s.pitch is %" PRId64 ", must be at least %s = %" PRId64 " in %s", name,
                         t->pitch, of_rows ? "rows" : "cols", least, layout_name(t->layout));
    if (t->layout == TSR_ZZ2 && t->pitch % ZZ2_COLUMNS)
        return REFUSE_IN(routine, "%s.pitch is %" PRId64 ", must be even in ZZ2", name, t->pitch);
    return tsri_buffer_elements(t) >= 0 ||
           REFUSE_IN(routine,
                     "%s is %" PRId64 " by %" PRId64 " with a pitch of %" PRId64
                     ": its size overflows, must be below 2^60 bytes",
                     name, t->rows, t->cols, t->pitch);
}

int64_t tsr_tile_bytes(const tsr_tile *tile) {
    if (!tsri_check_tile(__func__, "tile", tile)) return -1;
    int64_t bits = tsri_buffer_elements(tile) * bits_of(tile->type);
    return (int64_t)(((uint64_t)bits + 7) / 8);
}

static bool check_pitch_rule(const char *routine, tsr_pitch_rule rule, const char *name,
                             int64_t size) {
    if ((unsigned)rule > TSR_PITCH_STAGGERED)
        return REFUSE_IN(
            routine,
            "rule is %d, must be TSR_PITCH_TIGHT, TSR_PITCH_COMPACT or TSR_PITCH_STAGGERED",
            (int)rule);
    return size < (int64_t)1 << 61 ||
           REFUSE_IN(routine, "%s is %" PRId64 ", must be below 2^61", name, size);
}

int64_t tsr_tile_pitch(tsr_layout layout, int64_t rows, int64_t cols, tsr_pitch_rule rule) {
    enum { COMPACT_MULTIPLE = 16 }; /* as tessera/tile.h promises */
    bool of_rows = pitch_counts_rows(layout);
    int64_t size = of_rows ? rows : cols;
    tsr_tile shape = {.layout = layout, .rows = rows, .cols = cols};
    if (!check_layout(__func__, "", "", &shape) ||
        !check_pitch_rule(__func__, rule, of_rows ? "rows" : "cols", size))
        return -1;
    int64_t unit = layout == TSR_ZZ2 ? ZZ2_COLUMNS : 1;
    int64_t multiple = rule == TSR_PITCH_TIGHT ? unit : COMPACT_MULTIPLE;
    int64_t rounded_up = (size + multiple - 1) & -multiple;
    return rule == TSR_PITCH_STAGGERED ? rounded_up + unit : rounded_up;
}
