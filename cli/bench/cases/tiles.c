#include "tiles.h"

#include <string.h>
#include <strings.h>

/* The longest sum of i8 products that the library takes. */
enum { MAX_INTEGER_TERMS = 131071 };

/* clang-format off */
const struct format formats[FORMAT_COUNT] = {
    /* name        type      dtype             stand_in  in_ml_dtypes, has_scales */
    {"f32",        TSR_F32,  "float32",        TSR_F32,  false, false},
    {"f16",        TSR_F16,  "float16",        TSR_F16,  false, false},
    {"bf16",       TSR_BF16, "bfloat16",       TSR_BF16, true,  false},
    {"i32",        TSR_I32,  "int32",          TSR_I32,  false, false},
    {"i8",         TSR_I8,   "int8",           TSR_I8,   false, false},
    {"e4m3",       TSR_E4M3, "float8_e4m3fn",  TSR_E4M3, true,  false},
    {"e5m2",       TSR_E5M2, "float8_e5m2",    TSR_E5M2, true,  false},
    {"hif8",       TSR_HIF8, "float8_e4m3fn",  TSR_E4M3, false, false},
    {"e8m0",       TSR_E8M0, "float8_e8m0fnu", TSR_E8M0, true,  false},
    {"e2m1",       TSR_E2M1, "float4_e2m1fn",  TSR_E2M1, true,  false},
    {"e1m2",       TSR_E1M2, "float4_e2m1fn",  TSR_E2M1, false, false},
    {"mxfp8",      TSR_E4M3, .has_scales = true},
    {"mxfp8_e5m2", TSR_E5M2, .has_scales = true},
    {"mxfp4",      TSR_E2M1, .has_scales = true},
};
/* clang-format on */

/* Steps over the name, if it is all that comes before the next colon. */
static bool take_name(const char **text, const char *name) {
    size_t length = strcspn(*text, ":");
    bool taken = strlen(name) == length && strncasecmp(*text, name, length) == 0;
    if (taken) *text += length;
    return taken;
}

/* Steps over a colon and the layout after it. */
static bool take_layout(const char **text, tsr_layout *layout) {
    ++*text;
    for (int i = 0; i < REF_TILE_LAYOUTS; i++) {
        *layout = (tsr_layout)i;
        if (take_name(text, ref_tile_layout_names[i])) return true;
    }
    return false;
}

const char *parse_tile_operand(const char *word, struct tile_operand *operand) {
    static const char bad_layout[] = "a layout is ND, DN, NZ, ZN or ZZ2";
    *operand = (struct tile_operand){.layout = TSR_ND, .scale_layout = TSR_ND};
    for (int i = 0; i < FORMAT_COUNT && !operand->format; i++)
        if (take_name(&word, formats[i].name)) operand->format = &formats[i];
    if (!operand->format) return "unknown type; see tessera --help";
    if (*word && !take_layout(&word, &operand->layout)) return bad_layout;
    if (*word && operand->format->has_scales && !take_layout(&word, &operand->scale_layout))
        return bad_layout;
    return *word ? "too many layouts" : NULL;
}

struct label spell_tile_operand(const struct tile_operand *operand) {
    struct label label = label_of("%s", operand->format->name);
    if (operand->layout != TSR_ND || operand->scale_layout != TSR_ND)
        append(&label, ":%s", ref_tile_layout_names[operand->layout]);
    if (operand->scale_layout != TSR_ND)
        append(&label, ":%s", ref_tile_layout_names[operand->scale_layout]);
    return label;
}

tsr_axis scale_axis(const struct problem *problem, int operand) {
    return operand == TILE_B || problem->letters[0] == 'C' ? TSR_ALONG_COLUMNS : TSR_ALONG_ROWS;
}

static tsr_tile tile_of(tsr_type type, tsr_layout layout, int64_t rows, int64_t cols, bool tight) {
    int64_t pitch = tsr_tile_pitch(layout, rows, cols, tight ? TSR_PITCH_TIGHT : TSR_PITCH_COMPACT);
    return (tsr_tile){.type = type, .layout = layout, .rows = rows, .cols = cols, .pitch = pitch};
}

void shape_tiles(const struct problem *p, tsr_tile tiles[TILE_COUNT]) {
    memset(tiles, 0, TILE_COUNT * sizeof *tiles);
    int around_region = formula_of(p) == TILE_EXTRACT ? TILE_A : TILE_OUT;
    for (int i = 0; i < p->routine->operation->tiles; i++) {
        const struct tile_operand *operand = &p->tiles[i];
        int64_t rows = i == TILE_B ? p->k : p->m;
        int64_t cols = i == TILE_A && formula_of(p) == TILE_PRODUCT ? p->k : p->n;
        if (i == around_region) {
            rows += p->row;
            cols += p->column;
        }
        tiles[i] = tile_of(operand->format->type, operand->layout, rows, cols, p->is_plain);
        if (!operand->format->has_scales) continue;
        bool down = scale_axis(p, i) == TSR_ALONG_COLUMNS;
        int64_t blocks = ((down ? rows : cols) + REF_SCALE_BLOCK - 1) / REF_SCALE_BLOCK;
        tiles[SCALES + i] =
            tile_of(TSR_E8M0, operand->scale_layout, down ? cols : rows, blocks, true);
    }
}

static struct cost cost_of_tiles(const struct problem *p) {
    struct cost cost = {.flops = 2.0 * p->m * p->n * p->k};
    tsr_tile tiles[TILE_COUNT];
    shape_tiles(p, tiles);
    for (int i = 0; i < TILE_COUNT; i++) {
        const tsr_tile *tile = &tiles[i];
        if (tile->rows == 0) continue;
        /* The library has no size for a tile that no memory could hold. */
        int64_t bytes = tsr_tile_bytes(tile);
        cost.bytes_allocated += bytes < 0 ? (double)INT64_MAX : (double)bytes;

        bool is_moved = formula_of(p) != TILE_PRODUCT && i < SCALES;
        double elements = is_moved ? (double)p->m * p->n : (double)tile->rows * (double)tile->cols;
        double bytes_used = elements * ref_formats[tile->type].bits / 8;
        if (is_output_tile(i))
            cost.bytes_written += bytes_used;
        else
            cost.bytes_read += bytes_used;
    }
    return cost;
}

const struct format *narrow_format(const struct problem *problem) {
    const struct format *source = problem->tiles[TILE_A].format;
    return source->type == TSR_F32 ? problem->tiles[TILE_OUT].format : source;
}

static enum rival rival_of_move(const struct problem *problem) {
    tsr_type to = problem->tiles[TILE_OUT].format->type;
    tsr_type from = problem->tiles[TILE_A].format->type;
    if (to == from) return RIVAL_MEMCPY;
    if (to != TSR_F32 && from != TSR_F32) return RIVAL_NONE;
    return narrow_format(problem)->in_ml_dtypes ? RIVAL_ML_DTYPES : RIVAL_STAND_IN;
}

static const char *check_types(const struct problem *p) {
    const struct format *a = p->tiles[TILE_A].format;
    enum formula formula = formula_of(p);
    if (p->tiles[TILE_OUT].format->has_scales != (formula == TILE_QUANTIZE))
        return "the output has an mx type in quantize, and nowhere else";
    if (formula != TILE_PRODUCT && a->has_scales != (formula == TILE_DEQUANTIZE))
        return "the source has an mx type in dequantize, and in no other move";
    bool alike = a == p->tiles[TILE_B].format;
    if (alike && a->type == TSR_I8 && p->k > MAX_INTEGER_TERMS)
        return "with two i8 operands, k is at most 131071";
    bool is_narrow = a->type == TSR_F16 || a->type == TSR_BF16 || a->type == TSR_I8;
    if (p->rival == RIVAL_NARROW_PEERS && !(alike && is_narrow))
        return "A and B must be both f16, both bf16 or both i8";
    return NULL;
}

const char *derive_tile_shape(struct problem *p) {
    p->m = p->sizes[0];
    p->n = p->sizes[1];
    if (formula_of(p) == TILE_PRODUCT) {
        p->k = p->sizes[2];
    } else {
        p->row = p->sizes[2];
        p->column = p->sizes[3];
    }
    p->rival = p->routine->operation->rival;
    if (p->rival == RIVAL_MEMCPY) p->rival = rival_of_move(p);
    p->cost = cost_of_tiles(p);
    return check_types(p);
}

/* cuBLAS can also give f16 and bf16 from factors of the same type, and f32 from i8. */
static tsr_type type_of_narrow_product(const struct problem *problem) {
    tsr_type factors = problem->tiles[TILE_A].format->type;
    tsr_type wanted = problem->tiles[TILE_OUT].format->type;
    if (problem->on_gpu && wanted == (factors == TSR_I8 ? TSR_F32 : factors)) return wanted;
    return factors == TSR_I8 ? TSR_I32 : TSR_F32;
}

static tsr_type plain_type(const struct problem *problem, int operand) {
    const struct format *format = problem->tiles[operand].format;
    switch (problem->rival) {
    case RIVAL_STAND_IN: return format->stand_in;
    case RIVAL_F32_PEERS:
    case RIVAL_SGEMM: return TSR_F32;
    case RIVAL_NARROW_PEERS:
        return operand == TILE_OUT ? type_of_narrow_product(problem) : format->type;
    default: return format->type;
    }
}

struct problem plain_problem(const struct problem *problem) {
    struct problem plain = *problem;
    plain.is_plain = true;
    plain.row = 0;
    plain.column = 0;
    for (int i = 0; i < problem->routine->operation->tiles; i++)
        plain.tiles[i] = (struct tile_operand){&formats[plain_type(problem, i)], TSR_ND, TSR_ND};
    plain.cost = cost_of_tiles(&plain);
    return plain;
}
