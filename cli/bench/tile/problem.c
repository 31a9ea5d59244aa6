#include "problem.h"

#include "geam.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The longest sum of i8 products that the library takes. */
enum { MAX_INTEGER_TERMS = 131071 };

/* Steps over the name, if it is the whole of the next field. */
static bool take_field(const char **text, const char *name) {
    size_t length = strcspn(*text, ":");
    bool taken = strlen(name) == length && strncasecmp(*text, name, length) == 0;
    if (taken) *text += length;
    return taken;
}

const char *parse_tile_operand(const char *word, struct tile_operand *operand) {
    *operand = (struct tile_operand){.format = formats};
    while (!take_field(&word, operand->format->name))
        if (++operand->format == formats + FORMAT_COUNT) return "unknown type; see tessera --help";
    for (int i = 0; *word; i++) {
        if (i > operand->format->has_scales) return "too many layouts";
        tsr_layout *layout = i ? &operand->scale_layout : &operand->layout;
        for (word++; !take_field(&word, layout_names[*layout]); ++*layout)
            if (*layout == TSR_ZZ2) return "a layout is ND, DN, NZ, ZN or ZZ2";
    }
    return NULL;
}

struct label spell_tile_operand(const struct tile_operand *operand) {
    struct label label;
    char *end = stpcpy(label.text, operand->format->name);
    if (operand->layout != TSR_ND || operand->scale_layout != TSR_ND)
        end += sprintf(end, ":%s", layout_names[operand->layout]);
    if (operand->scale_layout != TSR_ND) sprintf(end, ":%s", layout_names[operand->scale_layout]);
    return label;
}

bool scales_columns(const struct problem *problem, int operand) {
    return operand == TILE_B || problem->letters[0] == 'C';
}

static tsr_tile tile_of(tsr_type type, tsr_layout layout, int64_t rows, int64_t cols, bool tight) {
    int64_t pitch = tsr_tile_pitch(layout, rows, cols, tight ? TSR_PITCH_TIGHT : TSR_PITCH_COMPACT);
    return (tsr_tile){NULL, type, layout, rows, cols, pitch};
}

void shape_tiles(const struct problem *p, tsr_tile tiles[TILE_COUNT]) {
    enum formula formula = p->routine->operation->formula;
    memset(tiles, 0, TILE_COUNT * sizeof *tiles);
    if (is_geam(p)) shape_geam(p, tiles);
    for (int i = 0; i < count_tiles(p->routine->operation); i++) {
        const struct tile_operand *operand = &p->tiles[i];
        int64_t rows = i == TILE_B ? p->k : p->m;
        int64_t cols = i == TILE_A && formula == TILE_PRODUCT ? p->k : p->n;
        if (i == (formula == TILE_EXTRACT ? TILE_A : TILE_OUT)) rows += p->row, cols += p->col;
        tiles[i] = tile_of(operand->format->type, operand->layout, rows, cols, p->is_rivals);
        if (!operand->format->has_scales) continue;
        bool down = scales_columns(p, i);
        int64_t blocks = ((down ? rows : cols) + SCALE_BLOCK - 1) / SCALE_BLOCK;
        tiles[SCALES + i] =
            tile_of(TSR_E8M0, operand->scale_layout, down ? cols : rows, blocks, true);
    }
}

const struct format *narrow_format(const struct problem *problem) {
    return problem->tiles[problem->tiles[TILE_A].format->type == TSR_F32 ? TILE_OUT : TILE_A]
        .format;
}

static enum rival rival_of_move(const struct problem *problem) {
    tsr_type to = problem->tiles[TILE_OUT].format->type, from = problem->tiles[TILE_A].format->type;
    if (to == from) return RIVAL_MEMCPY;
    if (to != TSR_F32 && from != TSR_F32) return RIVAL_NONE;
    return narrow_format(problem)->in_ml_dtypes ? RIVAL_ML_DTYPES : RIVAL_STAND_IN;
}

static const char *check_types(const struct problem *p) {
    const struct format *out = p->tiles[TILE_OUT].format, *a = p->tiles[TILE_A].format;
    enum formula formula = p->routine->operation->formula;
    if (out->has_scales != (formula == TILE_QUANTIZE))
        return "the output has an mx type in quantize, and nowhere else";
    if (formula != TILE_PRODUCT && a->has_scales != (formula == TILE_DEQUANTIZE))
        return "the source has an mx type in dequantize, and in no other move";
    bool alike = a == p->tiles[TILE_B].format;
    if (alike && a->type == TSR_I8 && p->k > MAX_INTEGER_TERMS)
        return "with two i8 operands, k is at most 131071";
    if (p->rival == RIVAL_NARROW_PEERS && !(alike && (a->bits == 16 || a->type == TSR_I8)))
        return "A and B must be both f16, both bf16 or both i8";
    return NULL;
}

const char *derive_tile_shape(struct problem *p) {
    bool multiplies = p->routine->operation->formula == TILE_PRODUCT;
    p->m = p->sizes[0];
    p->n = p->sizes[1];
    p->k = multiplies ? p->sizes[2] : 0;
    p->row = multiplies ? 0 : p->sizes[2];
    p->col = p->sizes[3];
    p->rival = p->routine->operation->rival;
    if (is_geam(p)) p->tiles[TILE_OUT].format = p->tiles[TILE_A].format = &formats[TSR_F32];
    if (p->rival == RIVAL_MEMCPY) p->rival = rival_of_move(p);

    tsr_tile tiles[TILE_COUNT];
    shape_tiles(p, tiles);
    memset(&p->tile_bytes, 0, sizeof p->tile_bytes);
    for (int i = 0; i < TILE_COUNT; i++) {
        const tsr_tile *tile = &tiles[i];
        if (tile->rows == 0) continue;
        int64_t bytes = tsr_tile_bytes(tile);
        double used = multiplies || i >= SCALES || is_geam(p)
                          ? (double)tile->rows * (double)tile->cols
                          : 1.0 * p->m * p->n;
        used *= formats[tile->type].bits / 8.0;
        /* The library has no size for a tile that no memory could hold. */
        p->tile_bytes.allocated += bytes < 0 ? (double)INT64_MAX : (double)bytes;
        *(i % SCALES == TILE_OUT ? &p->tile_bytes.written : &p->tile_bytes.read) += used;
    }
    return check_types(p);
}

struct problem rival_problem(const struct problem *problem) {
    struct problem plain = is_geam(problem) ? copy_like_geam(problem) : *problem;
    plain.is_rivals = true;
    plain.sizes[2] = problem->k; /* which takes a move's offsets away */
    plain.sizes[3] = 0;
    for (int i = 0; i < count_tiles(problem->routine->operation); i++) {
        tsr_type type = problem->tiles[i].format->type;
        if (problem->rival == RIVAL_STAND_IN) type = formats[type].stand_in;
        if (problem->rival == RIVAL_F32_PEERS || problem->rival == RIVAL_SGEMM) type = TSR_F32;
        if (problem->rival == RIVAL_NARROW_PEERS && i == TILE_OUT)
            type = is_integer(problem->tiles[TILE_A].format) ? TSR_I32 : TSR_F32;
        plain.tiles[i] = (struct tile_operand){&formats[type], TSR_ND, TSR_ND};
    }
    derive_tile_shape(&plain);
    return plain;
}

void reorder_rivals_tile(tsr_tile *tile, bool by_columns) {
    tile->layout = by_columns ? TSR_DN : TSR_ND;
    tile->pitch = by_columns ? tile->rows : tile->cols;
}
