/* Compares a tile's elements with the definitions. */
#include "bench/check.h"
#include "geam.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int64_t index_of(const tsr_tile *tile, int64_t i, int64_t j) {
    int64_t w = 256 / formats[tile->type].bits;
    switch (tile->layout) {
    case TSR_ND: return i * tile->pitch + j;
    case TSR_DN: return j * tile->pitch + i;
    case TSR_NZ: return (j / w * tile->pitch + i) * w + j % w;
    case TSR_ZN: return (i / w * tile->pitch + j) * w + i % w;
    default: return i / 16 * 16 * tile->pitch + j / 2 * 32 + i % 16 * 2 + j % 2;
    }
}

static uint32_t code_at(const tsr_tile *tile, int64_t i, int64_t j) {
    int64_t index = index_of(tile, i, j);
    switch (formats[tile->type].bits) {
    case 4: return ((const uint8_t *)tile->data)[index / 2] >> index % 2 * 4 & 15;
    case 8: return ((const uint8_t *)tile->data)[index];
    case 16: return ((const uint16_t *)tile->data)[index];
    default: return ((const uint32_t *)tile->data)[index];
    }
}

static double scale_at(const struct tile_operands *o, int operand, int64_t i, int64_t j) {
    const tsr_tile *scales = &o->tiles[SCALES + operand];
    if (scales->rows == 0) return 1;
    bool down = scales_columns(&o->problem, operand);
    return value_of(&formats[TSR_E8M0],
                    code_at(scales, down ? j : i, (down ? i : j) / SCALE_BLOCK));
}

static double number_at(const struct tile_operands *o, int operand, int64_t i, int64_t j) {
    const tsr_tile *tile = &o->tiles[operand];
    return value_of(&formats[tile->type], code_at(tile, i, j)) * scale_at(o, operand, i, j);
}

/* The scale that quantize must give to the block of element (i, j). */
static double expected_scale(const struct tile_operands *o, int64_t i, int64_t j) {
    bool down = scales_columns(&o->problem, TILE_OUT);
    int64_t first = (down ? i : j) / SCALE_BLOCK * SCALE_BLOCK;
    double most = 0;
    for (int64_t p = first; p < first + SCALE_BLOCK && p < (down ? o->problem.m : o->problem.n);
         p++)
        most = fmax(most, fabs(number_at(o, TILE_A, down ? p : i, down ? j : p)));
    return exp2(fmax(-127, logb(most) - logb(o->problem.tiles[TILE_OUT].format->largest)));
}

/* An element before its last rounding. */
struct estimate {
    double value, tolerance;
};

static struct estimate estimate(const struct tile_operands *o, int64_t i, int64_t j) {
    const struct problem *p = &o->problem;
    bool to_integer = is_integer(p->tiles[TILE_OUT].format);
    if (p->routine->operation->formula == TILE_EXTRACT) i += p->row, j += p->col;
    /* NumPy's cast cuts a fraction off. */
    if (p->k == 0)
        return (struct estimate){number_at(o, TILE_A, i, j), 0.5 * (p->is_rivals && to_integer)};
    double sum = 0, size = 0;
    for (int64_t l = 0; l < p->k; l++) {
        double term = number_at(o, TILE_A, i, l) * number_at(o, TILE_B, l, j);
        sum += term;
        size += fabs(term);
    }
    bool exact = to_integer && o->tiles[TILE_A].type == TSR_I8 && o->tiles[TILE_B].type == TSR_I8;
    return (struct estimate){sum, exact ? 0 : (4 + sqrt(p->k)) * FLT_EPSILON * size};
}

static bool is_nearer(double other, double found, double x) {
    return (x - (other + found) / 2) * (other - found) > 0;
}

/* Whether some number within the tolerance has no nearer code. A tie may go either way. */
static bool is_rounding(const struct format *format, uint32_t code, struct estimate e) {
    double found = value_of(format, code);
    if (isnan(found)) return format->type == TSR_E8M0 && e.value <= e.tolerance;
    if (format->type == TSR_E8M0 && e.value <= -e.tolerance) return false;
    double x = fmax(e.value - e.tolerance, fmin(found, e.value + e.tolerance));
    if (x == found) return true;
    /* A wide type's codes are in order, on either side of zero. */
    const uint32_t neighbours[] = {code - 1, code + 1, (code ^ 1U << (format->bits - 1)) + 1};
    bool wide = format->bits > 8;
    for (uint32_t i = 0; i < (wide ? 3 : 1U << format->bits); i++)
        if (is_nearer(value_of(format, wide ? neighbours[i] : i), found, x)) return false;
    return true;
}

struct inspection {
    const struct tile_operands *operands;
    struct reply *reply;
};

static bool is_right(const void *context, size_t place) {
    const struct inspection *inspection = context;
    const struct tile_operands *o = inspection->operands;
    const struct problem *p = &o->problem;
    const struct format *format = p->tiles[TILE_OUT].format;
    int64_t i = (int64_t)place % p->m, j = (int64_t)place / p->m;
    struct estimate e = estimate(o, i, j);
    double scale = format->has_scales ? expected_scale(o, i, j) : 1;
    e.value /= scale;
    if (p->routine->operation->formula == TILE_INSERT) i += p->row, j += p->col;
    uint32_t code = code_at(&o->tiles[TILE_OUT], i, j);
    bool scaled_right = scale_at(o, TILE_OUT, i, j) == scale;
    if (scaled_right && is_rounding(format, code, e)) return true;
    inspection->reply->outcome = OUTCOME_WRONG;
    snprintf(inspection->reply->text, sizeof inspection->reply->text,
             "gave a wrong result: %selement (%ld, %ld) is %.10g, should be nearest to %.10g",
             scaled_right ? "" : "the scale of ", (long)i, (long)j,
             scaled_right ? value_of(format, code) : scale_at(o, TILE_OUT, i, j),
             scaled_right ? e.value : scale);
    return false;
}

void check_tile_output(const struct tile_operands *operands, struct reply *reply) {
    const struct problem *p = &operands->problem;
    if (is_geam(p)) {
        check_geam(operands, reply);
        return;
    }
    /* To check a rounding takes as long as many products. */
    size_t cost = (size_t)p->k + (p->tiles[TILE_OUT].format == p->tiles[TILE_A].format ? 2 : 32);
    find_wrong_sample((size_t)p->m, (size_t)p->m * (size_t)p->n, cost, is_right,
                      &(struct inspection){operands, reply});
}
