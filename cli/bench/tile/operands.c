#include "operands.h"

#include "bench/operands.h"
#include "geam.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An array repeats after this many elements, or bytes if they are larger. It is a prime, so that
 * no slip by a row or a strip meets the same numbers. */
enum { PERIOD = 262139 };
/* Every type of 8 bits or more holds it, and about half of all blocks reach 64, so scales differ.
 */
#define F32_RANGE 65.5

static uint32_t random_f32(const struct problem *problem, uint32_t bits) {
    const struct format *out = problem->tiles[TILE_OUT].format;
    double range = out->has_scales ? F32_RANGE : fmin(F32_RANGE, out->largest);
    float value =
        (float)(range * (out->type == TSR_E8M0 ? bits + 1.0 : 2.0 * bits - 0x1p32) / 0x1p32);
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* An element, or two of 4 bits. A narrow type gets every finite code, subnormal ones too. */
static uint32_t random_code(const struct problem *problem, tsr_type type, uint64_t *state) {
    uint32_t bits = next_random(state);
    switch (type) {
    case TSR_F32: return random_f32(problem, bits);
    case TSR_BF16: return random_f32(problem, bits) >> 16;
    case TSR_F16: return (bits >> 16 & 0x9fff) | 0x2000; /* from 2^-7 to 2 */
    case TSR_I32: return (bits >> 16) - 0x8000;
    case TSR_E8M0: return 120 + (bits >> 28);
    /* MKL takes one operand to be unsigned, and may saturate a sum of two larger products. */
    case TSR_I8: return bits >> (problem->is_rivals && problem->k ? 25 : 24);
    default:
        while (isnan(value_of(&formats[type], bits >> 24))) bits = next_random(state);
        return bits >> 24;
    }
}

static void fill(const struct tile_operands *operands, int i) {
    const tsr_tile *tile = &operands->tiles[i];
    size_t bytes = operands->bytes[i], step = (size_t)(formats[tile->type].bits + 7) / 8, done = 0;
    char *data = tile->data;
    for (uint64_t state = (uint64_t)i; done < bytes && done < PERIOD * step; done += step) {
        uint32_t code = random_code(&operands->problem, tile->type, &state);
        memcpy(data + done, &code, step);
    }
    for (; done < bytes; done *= 2)
        memcpy(data + done, data, done < bytes - done ? done : bytes - done);
}

bool create_tile_operands(struct tile_operands *operands, const struct problem *problem) {
    *operands = (struct tile_operands){.problem = *problem};
    shape_tiles(problem, operands->tiles);
    for (int i = 0; i < TILE_COUNT; i++) {
        tsr_tile *tile = &operands->tiles[i];
        if (tile->rows == 0) continue;
        operands->bytes[i] = (size_t)tsr_tile_bytes(tile);
        tile->data = allocate_aligned(operands->bytes[i]);
        if (!tile->data) {
            destroy_tile_operands(operands);
            return false;
        }
        if (i % SCALES != TILE_OUT) fill(operands, i);
    }
    return true;
}

void destroy_tile_operands(struct tile_operands *operands) {
    for (int i = 0; i < TILE_COUNT; i++) free(operands->tiles[i].data);
    *operands = (struct tile_operands){0};
}

void poison_tile_output(const struct tile_operands *operands) {
    for (int i = TILE_OUT; i < TILE_COUNT && operands->bytes[i]; i += SCALES)
        memset(operands->tiles[i].data, 0xFF, operands->bytes[i]);
}

tsr_status call_on_tiles(tsr_handle h, const struct problem *p, const tsr_tile tiles[TILE_COUNT]) {
    const tsr_tile *out = &tiles[TILE_OUT], *a = &tiles[TILE_A], *b = &tiles[TILE_B];
    enum formula formula = p->routine->operation->formula;
    tsr_axis axis = scales_columns(p, TILE_A) ? TSR_ALONG_COLUMNS : TSR_ALONG_ROWS;
    /* Where nothing can overflow, the call is the one that agrees with ml_dtypes. */
    bool fits = out->type == TSR_F32 || (a->type == TSR_F32 && formula != TILE_PRODUCT);
    tsr_overflow overflow = fits ? TSR_OVERFLOW_TO_INF : TSR_OVERFLOW_SATURATE;
    switch (formula) {
    case GEAM: return call_geam(p->routine->native, h, p, tiles);
    case TILE_INSERT: return tsr_tile_insert(h, out, p->row, p->col, a, overflow);
    case TILE_EXTRACT: return tsr_tile_extract(h, out, a, p->row, p->col, overflow);
    case TILE_COPY: return tsr_tile_copy(h, out, a, overflow);
    case TILE_QUANTIZE: return tsr_tile_quantize(h, out, out + SCALES, a, axis, TSR_SCALE_FLOOR);
    case TILE_DEQUANTIZE: return tsr_tile_dequantize(h, out, a, a + SCALES, axis, overflow);
    default: break;
    }
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.overflow = overflow;
    if (a[SCALES].rows) options.a_scales = a + SCALES;
    if (b[SCALES].rows) options.b_scales = b + SCALES;
    return tsr_tile_matmul(h, out, a, b, &options);
}
