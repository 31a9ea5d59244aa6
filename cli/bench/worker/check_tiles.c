/* Holds an output tile to the definitions in reference/. */
#include "sampling.h"
#include "tiles.h"

/* To check an element takes as long as so many terms of a sum: more if its type has changed. */
enum { TERMS_PER_MOVE = 2, TERMS_PER_CONVERSION = 32 };

struct inspection {
    const struct problem *problem;
    const tsr_tile *tiles;
};

/* An element before its last rounding. */
struct estimate {
    double value, tolerance;
};

static struct estimate estimate_move(const struct problem *p, const tsr_tile *tiles, int64_t i,
                                     int64_t j) {
    if (formula_of(p) == TILE_EXTRACT) {
        i += p->row;
        j += p->column;
    }
    double scale = ref_scale_at(scales_of(tiles, TILE_A), scale_axis(p, TILE_A), i, j);
    /* NumPy's cast cuts a fraction off. */
    bool truncates = p->is_plain && ref_is_integer(tiles[TILE_OUT].type);
    return (struct estimate){ref_value_at(&tiles[TILE_A], i, j) * scale, truncates ? 0.5 : 0};
}

static struct estimate estimate_product(const tsr_tile *tiles, int64_t i, int64_t j) {
    const struct ref_sum sum = ref_tile_dot(&tiles[TILE_A], scales_of(tiles, TILE_A),
                                            &tiles[TILE_B], scales_of(tiles, TILE_B), i, j);
    bool exact = ref_is_integer(tiles[TILE_OUT].type) && tiles[TILE_A].type == TSR_I8 &&
                 tiles[TILE_B].type == TSR_I8;
    return (struct estimate){(double)sum.re, exact ? 0 : (double)ref_likely_error(sum, REF_S)};
}

_Noreturn static void report(const char *part, int64_t i, int64_t j, double found, double wanted) {
    give_up(OUTCOME_WRONG,
            "gave a wrong result: %selement (%ld, %ld) is %.10g, should be nearest to %.10g", part,
            (long)i, (long)j, isnan(found) ? NAN : found, wanted);
}

/* The scale that quantize has given to element (i, j), which must be the right one. */
static double checked_scale(const struct problem *p, const tsr_tile *tiles, int64_t i, int64_t j) {
    tsr_axis axis = scale_axis(p, TILE_OUT);
    uint32_t code =
        ref_scale_code(&tiles[TILE_A], axis, i, j, tiles[TILE_OUT].type, TSR_SCALE_FLOOR);
    double wanted = ref_value_of_code(TSR_E8M0, code);
    double found = ref_scale_at(scales_of(tiles, TILE_OUT), axis, i, j);
    if (found != wanted) report("the scale of ", i, j, found, wanted);
    return found;
}

/* An element_test, which gives up where it would fail. A tie may go either way. */
static bool is_right(void *context, int64_t i, int64_t j) {
    const struct inspection *inspection = context;
    const struct problem *p = inspection->problem;
    const tsr_tile *tiles = inspection->tiles;
    struct estimate e = p->k ? estimate_product(tiles, i, j) : estimate_move(p, tiles, i, j);
    if (formula_of(p) == TILE_QUANTIZE) e.value /= checked_scale(p, tiles, i, j);
    if (formula_of(p) == TILE_INSERT) {
        i += p->row;
        j += p->column;
    }
    double found = ref_value_at(&tiles[TILE_OUT], i, j);
    double low = nextafter(e.value - e.tolerance, -INFINITY);
    double high = nextafter(e.value + e.tolerance, INFINITY);
    if (!ref_may_round_to(tiles[TILE_OUT].type, TSR_OVERFLOW_SATURATE, low, high, found))
        report("", i, j, found, e.value);
    return true;
}

void check_tiles(const struct problem *p, const tsr_tile tiles[TILE_COUNT]) {
    bool converts = p->tiles[TILE_OUT].format != p->tiles[TILE_A].format;
    int64_t terms = (int64_t)p->k + (converts ? TERMS_PER_CONVERSION : TERMS_PER_MOVE);
    sample_passes(p->m, p->n, terms, is_right, &(struct inspection){p, tiles});
}
