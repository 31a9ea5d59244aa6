/* What the tile entrances share. Each check returns true if its argument is good, and otherwise
 * keeps a message, so an entrance chains them with &&. */
#pragma once

#include "runtime/handle.h"
#include "runtime/status.h"
#include "tile/operations.h"

#include <inttypes.h>

#define REFUSE_IN(routine, ...) (tsri_fail(TSR_INVALID_ARGUMENT, routine, __VA_ARGS__), false)

/* The rectangle of an argument that a call works on. */
typedef struct {
    const char *name;
    const tsr_tile *tile;
    int64_t row, col, rows, cols;
} region;

static inline region all_of(const char *name, const tsr_tile *tile) {
    return (region){name, tile, .row = 0, .col = 0, .rows = tile->rows, .cols = tile->cols};
}

static inline bool is_empty(region r) { return r.rows == 0 || r.cols == 0; }

/* Hands views to a tile operation of the handle's back end, if it has that one. */
#define RUN_ON_TILES(h, routine, operation, ...)                                                   \
    (backend_of(h)->tiles && backend_of(h)->tiles->operation                                       \
         ? backend_of(h)->tiles->operation(EXECUTION_OF(h), __VA_ARGS__)                           \
         : tsri_not_supported(backend_of(h), routine))

static inline tsr_tile one_row(void *data, tsr_type type, int64_t length) {
    return (tsr_tile){data, type, TSR_ND, .rows = 1, .cols = length, .pitch = length};
}

/* Otherwise it counts columns. */
static inline bool pitch_counts_rows(tsr_layout layout) {
    return layout == TSR_DN || layout == TSR_NZ;
}

/* Whether a value is in the enum at all. */
static inline bool is_known_type(tsr_type type) { return (unsigned)type <= TSR_C64; }

/* For a flag that is 0 or 1, whose two names are `choices`. */
static inline bool check_choice(const char *routine, const char *name, unsigned value,
                                const char *choices) {
    return value <= 1 || REFUSE_IN(routine, "%s is %d, must be %s", name, (int)value, choices);
}

static inline bool check_overflow(const char *routine, const char *name, tsr_overflow overflow) {
    return check_choice(routine, name, overflow, "TSR_OVERFLOW_TO_INF or TSR_OVERFLOW_SATURATE");
}

/* Checks all of a tile but its data. */
bool tsri_check_tile(const char *routine, const char *name, const tsr_tile *tile);
/* `reason` ends the message, as in "like src". */
bool tsri_check_shape(const char *routine, const char *name, const tsr_tile *tile, int64_t rows,
                      int64_t cols, const char *reason);
/* A tile of e8m0 for this many lines of this many elements. */
bool tsri_check_scales(const char *routine, const char *name, const tsr_tile *scales, int64_t lines,
                       int64_t length);
/* That a region lies within its tile. */
bool tsri_check_bounds(const char *routine, region r);
/* That i32 holds any sum of k products of i8. */
bool tsri_check_integer_terms(const char *routine, const char *name, int64_t k);

/* These two are for regions that the call will touch. The data must be there and aligned, and an
 * input must share no byte with the output. */
bool tsri_check_data(const char *routine, region r);
bool tsri_check_input(const char *routine, region input, region output);

tile_view tsri_view_of(region r);
/* The elements in a checked tile's buffer, or -1 if their bits cannot be counted in 63 bits. */
int64_t tsri_buffer_elements(const tsr_tile *tile);

/* A tile in words for the log, such as "e4m3:NZ:100x64:112", whatever is wrong with it. */
typedef struct {
    char text[80];
} tile_in_words;
tile_in_words tsri_tile_in_words(const tsr_tile *tile);
const char *tsri_type_name(tsr_type type);
