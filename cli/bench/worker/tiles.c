/* Makes the tiles of a case, and has Tessera work on them. */
#include "tiles.h"

#include "bench/random.h"

#include <string.h>

_Static_assert((int)TILE_COUNT <= (int)MAX_ARRAYS, "each tile is an array");

/* An array repeats after this many elements, or bytes if they are larger. It is a prime, so that
 * no slip by a row or a strip meets the same numbers. */
enum { PERIOD = 262139 };

/* Any type of 8 bits or more holds it. About half of all blocks reach 64, so scales differ. */
#define F32_RANGE 65.5

/* Uniform within the range that the output can hold. e8m0 holds only positive numbers. */
static uint32_t random_f32(const struct problem *problem, uint32_t bits) {
    const struct format *out = problem->tiles[TILE_OUT].format;
    double range = out->has_scales ? F32_RANGE : fmin(F32_RANGE, ref_formats[out->type].largest);
    double fraction = (out->type == TSR_E8M0 ? bits + 1.0 : 2.0 * bits - 0x1p32) / 0x1p32;
    return ref_code_of_value(TSR_F32, range * fraction, TSR_OVERFLOW_SATURATE);
}

/* An element, or two of 4 bits. A narrow type gets every finite code, subnormal ones too. */
static uint32_t random_code(const struct problem *problem, tsr_type type, uint64_t *state) {
    uint32_t bits = next_random(state);
    switch (type) {
    case TSR_F32: return random_f32(problem, bits);
    case TSR_BF16: return random_f32(problem, bits) >> 16;
    case TSR_F16: return (bits >> 16 & 0x9fff) | 0x2000; /* of either sign, from 2^-7 to 2 */
    case TSR_I32: return (bits >> 16) - 0x8000;          /* from -2^15 to 2^15 */
    case TSR_E8M0:
        return 120 + (bits >> 28); /* from 2^-7 to 2^8 */
    /* MKL takes one operand to be unsigned, and may saturate a sum of two larger products, so a
     * rival's product on the CPU gets numbers from 0 to 127. */
    case TSR_I8: return bits >> (problem->is_plain && problem->k && !problem->on_gpu ? 25 : 24);
    default:
        while (!isfinite(ref_value_of_code(type, bits >> 24))) bits = next_random(state);
        return bits >> 24;
    }
}

static void fill(const struct problem *problem, tsr_type type, struct array *array, uint64_t seed) {
    size_t step = (size_t)(ref_formats[type].bits + 7) / 8;
    size_t done = 0;
    for (; done < array->bytes && done < PERIOD * step; done += step) {
        uint32_t code = random_code(problem, type, &seed);
        memcpy(array->host + done, &code, step);
    }
    repeat_start(array->host, done, array->bytes);
    if (problem->on_gpu) array->host_bytes = done; /* The rest is there only for the check. */
}

static void create_tiles(struct operands *operands) {
    tsr_tile tiles[TILE_COUNT];
    shape_tiles(&operands->problem, tiles);
    for (int i = 0; i < TILE_COUNT; i++) {
        if (tiles[i].rows == 0) continue;
        size_t bytes = (size_t)tsr_tile_bytes(&tiles[i]);
        if (is_output_tile(i)) {
            operands->arrays[i] = new_output(bytes);
        } else {
            operands->arrays[i] = new_input(bytes, bytes);
            fill(&operands->problem, tiles[i].type, &operands->arrays[i], (uint64_t)i);
        }
    }
}

void create_plain_tiles(struct operands *operands) {
    operands->problem = plain_problem(&operands->problem);
    create_tiles(operands);
}

void locate_tiles(const struct problem *problem, const struct addresses *at,
                  tsr_tile tiles[TILE_COUNT]) {
    shape_tiles(problem, tiles);
    for (int i = 0; i < TILE_COUNT; i++) tiles[i].data = at->of[i];
}

static tsr_status call_once(tsr_handle h, const struct problem *p, const tsr_tile *tiles) {
    const tsr_tile *out = &tiles[TILE_OUT];
    const tsr_tile *a = &tiles[TILE_A];
    /* Where nothing can overflow, the call is the one that agrees with ml_dtypes. */
    bool fits = out->type == TSR_F32 || (a->type == TSR_F32 && formula_of(p) != TILE_PRODUCT);
    tsr_overflow overflow = fits ? TSR_OVERFLOW_TO_INF : TSR_OVERFLOW_SATURATE;
    switch (formula_of(p)) {
    case TILE_INSERT: return tsr_tile_insert(h, out, p->row, p->column, a, overflow);
    case TILE_EXTRACT: return tsr_tile_extract(h, out, a, p->row, p->column, overflow);
    case TILE_COPY: return tsr_tile_copy(h, out, a, overflow);
    case TILE_QUANTIZE:
        return tsr_tile_quantize(h, out, scales_of(tiles, TILE_OUT), a, scale_axis(p, TILE_OUT),
                                 TSR_SCALE_FLOOR);
    case TILE_DEQUANTIZE:
        return tsr_tile_dequantize(h, out, a, scales_of(tiles, TILE_A), scale_axis(p, TILE_A),
                                   overflow);
    default: break;
    }
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.overflow = overflow;
    options.a_scales = scales_of(tiles, TILE_A);
    options.b_scales = scales_of(tiles, TILE_B);
    return tsr_tile_matmul(h, out, a, &tiles[TILE_B], &options);
}

static int call_on_tiles(const struct trial *trial, const struct addresses *at, long repetitions) {
    const struct problem *problem = &trial->operands->problem;
    tsr_tile tiles[TILE_COUNT];
    locate_tiles(problem, at, tiles);
    tsr_status status = TSR_SUCCESS;
    for (long i = 0; i < repetitions; i++)
        status = call_once(trial->library->handle, problem, tiles);
    return (int)status;
}

void check_tile_trial(const struct trial *trial) {
    const struct addresses at = host_addresses(trial->operands);
    tsr_tile tiles[TILE_COUNT];
    locate_tiles(&trial->operands->problem, &at, tiles);
    check_tiles(&trial->operands->problem, tiles);
}

const struct workload tile_call = {
    .create = create_tiles, .call = call_on_tiles, .check = check_tile_trial};
