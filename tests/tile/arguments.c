/* What is refused and what is not, the pitch and size helpers, and the log. */
#include "placement.h"
#include "suites.h"

#include <inttypes.h>

/* Each operand has a slot in one block of memory, which is read-only where it can be. */
enum { SLOT = 1 << 16, SLOTS = 5 };
#define TILE(data, type, layout, rows, cols, pitch)                                                \
    (&(tsr_tile){data, (tsr_type)(type), (tsr_layout)(layout), rows, cols, pitch})

struct bench {
    struct trial *t;
    tsr_handle h;
    char *slot[SLOTS];
    const char *routine;
};

static void refused(const struct bench *b, int64_t result, const char *cause) {
    char message[256];
    snprintf(message, sizeof message, "tsr_tile_%s: %s", b->routine, cause);
    const bool is_helper = strcmp(b->routine, "pitch") == 0 || strcmp(b->routine, "bytes") == 0;
    if (result != (is_helper ? -1 : TSR_INVALID_ARGUMENT))
        reject(b->t, "the result is %" PRId64 ", must be a refusal with \"%s\"", result, message);
    else if (strncmp(tsr_last_error(), message, strlen(message)) != 0)
        reject(b->t, "the message is \"%s\", must start \"%s\"", tsr_last_error(), message);
}

/* ---- Faults of any one tile, in each place that takes one ---- */

static const struct signature {
    const char *routine, *names[5];
    tsr_tile tiles[5];
} signatures[] = {
#define VALUES                                                                                     \
    { NULL, TSR_F32, TSR_ND, 40, 40, 40 }
#define ELEMENTS                                                                                   \
    { NULL, TSR_E4M3, TSR_ND, 40, 40, 40 }
#define FACTORS                                                                                    \
    { NULL, TSR_E8M0, TSR_ND, 40, 2, 40 }
    [INSERT] = {"insert", {"dst", "src"}, {VALUES, VALUES}},
    [EXTRACT] = {"extract", {"dst", "src"}, {VALUES, VALUES}},
    [COPY] = {"copy", {"dst", "src"}, {VALUES, VALUES}},
    [FILL] = {"fill", {"dst"}, {VALUES}},
    [QUANTIZE] = {"quantize", {"dst", "scales", "src"}, {ELEMENTS, FACTORS, VALUES}},
    [DEQUANTIZE] = {"dequantize", {"dst", "src", "scales"}, {VALUES, ELEMENTS, FACTORS}},
    [MATMUL] = {"matmul",
                {"c", "a", "b", "a_scales", "b_scales"},
                {VALUES, VALUES, VALUES, FACTORS, FACTORS}},
};

static tsr_status call_with(tsr_handle h, enum tile_routine routine, const tsr_tile *const *x) {
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.a_scales = x[3];
    options.b_scales = x[4];
    switch (routine) {
    case INSERT: return tsr_tile_insert(h, x[0], 0, 0, x[1], 0);
    case EXTRACT: return tsr_tile_extract(h, x[0], x[1], 0, 0, 0);
    case COPY: return tsr_tile_copy(h, x[0], x[1], 0);
    case FILL: return tsr_tile_fill(h, x[0], 1, TSR_FILL_VALID);
    case QUANTIZE: return tsr_tile_quantize(h, x[0], x[1], x[2], TSR_ALONG_ROWS, 0);
    case DEQUANTIZE: return tsr_tile_dequantize(h, x[0], x[1], x[2], TSR_ALONG_ROWS, 0);
    default: return tsr_tile_matmul(h, x[0], x[1], x[2], &options);
    }
}

static void spoil(struct bench *b, enum tile_routine routine, int place, const tsr_tile *bad,
                  const char *cause) {
    const struct signature *s = &signatures[routine];
    tsr_tile tiles[SLOTS];
    const tsr_tile *given[SLOTS];
    for (int i = 0; i < SLOTS; i++) {
        tiles[i] = s->tiles[i];
        tiles[i].data = b->slot[i];
        given[i] = i == place ? bad : &tiles[i];
    }
    char named[128];
    const bool name_leads = *cause == ' ' || *cause == '.';
    snprintf(named, sizeof named, "%s%s", name_leads ? s->names[place] : cause,
             name_leads ? cause : s->names[place]);
    b->routine = s->routine;
    refused(b, call_with(b->h, routine, given), named);
}

static void spoil_tile(struct bench *b, enum tile_routine routine, int place) {
    const tsr_tile *good = &signatures[routine].tiles[place];
    const int64_t type = good->type, cols = good->cols;
    char *data = b->slot[place];
    const struct {
        const tsr_tile *tile;
        const char *cause;
        bool is_legal;
    } faults[] = {
        {NULL, " is null, must point to a tile", .is_legal = place >= 3},
        {TILE(NULL, type, TSR_ND, 40, cols, 40), .cause = " is null, must point to memory"},
        {TILE(data + 2, type, TSR_ND, 40, cols, 40), " is misaligned, must be aligned to 4 bytes",
         type != TSR_F32},
        {TILE(data, TSR_F64, TSR_ND, 40, cols, 40), .cause = ".type is f64, must be"},
        {TILE(data, TSR_C64, TSR_ND, 40, cols, 40), .cause = ".type is c64, must be"},
        {TILE(data, 14, TSR_ND, 40, cols, 40), .cause = ".type is 14, must be"},
        {TILE(data, -1, TSR_ND, 40, cols, 40), .cause = ".type is -1, must be"},
        {TILE(data, type, 5, 40, cols, 40), .cause = ".layout is 5, must be"},
        {TILE(data, type, TSR_ND, -1, cols, 40), .cause = ".rows is -1, must be at least 0"},
        {TILE(data, type, TSR_ND, 40, -2, 40), .cause = ".cols is -2, must be at least 0"},
        {TILE(data, type, TSR_ND, 0, 9, 8),
         .cause = ".pitch is 8, must be at least cols = 9 in ND"},
        {TILE(data, type, TSR_DN, 9, 2, 8),
         .cause = ".pitch is 8, must be at least rows = 9 in DN"},
        {TILE(data, type, TSR_NZ, 9, 2, 8),
         .cause = ".pitch is 8, must be at least rows = 9 in NZ"},
        {TILE(data, type, TSR_ZN, 2, 9, 8),
         .cause = ".pitch is 8, must be at least cols = 9 in ZN"},
        {TILE(data, type, TSR_ZZ2, 2, 9, 8),
         .cause = ".pitch is 8, must be at least cols = 9 in ZZ2"},
        {TILE(data, type, TSR_ZZ2, 40, cols, 41), .cause = ".pitch is 41, must be even in ZZ2"},
        {TILE(data, type, TSR_NZ, 1, INT64_MAX, 1),
         .cause = " is 1 by 9223372036854775807 with a pitch of 1: its size overflows"},
        {TILE(data, type, TSR_ND, 4, 4, INT64_C(1) << 58),
         .cause = " is 4 by 4 with a pitch of 288230376151711744: its size overflows"},
        {TILE(b->slot[0] + 40, type, TSR_ND, 40, cols, 40),
         routine == MATMUL ? "c overlaps " : "dst overlaps ", place == 0},
        {TILE(data, TSR_I8, TSR_ND, 40, 2, 40), ".type is i8, must be e8m0", type != TSR_E8M0},
        {TILE(data, type, TSR_ND, 40, 1, 40), " is 40 by 1, must be 40 by 2 for a scale",
         type != TSR_E8M0},
        {TILE(data, type, TSR_ND, 41, 2, 40), " is 41 by 2, must be 40 by 2 for a scale",
         type != TSR_E8M0},
        {TILE(data, TSR_E1M2, TSR_ND, 40, 40, 40), ".type is e1m2, must be e4m3, e5m2 or e2m1",
         type != TSR_E4M3},
    };
    for (int64_t i = 0; i < COUNT(faults); i++)
        if (!faults[i].is_legal) spoil(b, routine, place, faults[i].tile, faults[i].cause);
}

/* ---- The other arguments ---- */

static void spoil_moves(struct bench *b) {
    const tsr_tile *large = TILE(b->slot[0], TSR_F32, TSR_NZ, 20, 30, 32);
    const tsr_tile *small = TILE(b->slot[1], TSR_E2M1, TSR_ND, 4, 5, 5);
    static const int64_t corners[][2] = {{-1, 0}, {0, -1},        {17, 0},
                                         {0, 26}, {INT64_MAX, 0}, {0, INT64_MIN}};
    for (int64_t i = 0; i < 2 * COUNT(corners); i++) {
        const int64_t row = corners[i / 2][0], col = corners[i / 2][1];
        char cause[200];
        snprintf(cause, sizeof cause,
                 "the region of 4 by 5 at row %" PRId64 ", col %" PRId64
                 " is out of bounds, must lie within %s, which is 20 by 30",
                 row, col, i % 2 ? "dst" : "src");
        b->routine = i % 2 ? "insert" : "extract";
        refused(b,
                i % 2 ? tsr_tile_insert(b->h, large, row, col, small, 0)
                      : tsr_tile_extract(b->h, small, large, row, col, 0),
                cause);
    }
    refused(b, tsr_tile_insert(b->h, small, 0, 0, large, 0), "the region of 20 by 30");
    refused(b, tsr_tile_insert(b->h, large, 21, 0, TILE(NULL, 0, 0, 0, 0, 0), 0),
            "the region of 0 by 0");
    refused(b, tsr_tile_insert(b->h, large, 0, 0, small, 2), "overflow is 2, must be");
    b->routine = "extract";
    refused(b, tsr_tile_extract(b->h, small, large, 0, 0, -1), "overflow is -1, must be");
    b->routine = "copy";
    refused(b, tsr_tile_copy(b->h, large, small, 0), "dst is 20 by 30, must be 4 by 5 like src");
    refused(b, tsr_tile_copy(b->h, large, large, 2), "overflow is 2, must be");
    b->routine = "fill";
    refused(b, tsr_tile_fill(b->h, large, 1, 2), "part is 2, must be");
    refused(b, tsr_tile_fill(b->h, TILE(NULL, 0, TSR_NZ, 0, 8, 16), 1, TSR_FILL_BUFFER),
            "dst is null");
}

static void spoil_scalings(struct bench *b) {
    const tsr_tile *codes = TILE(b->slot[0], TSR_E5M2, TSR_ND, 3, 33, 33);
    const tsr_tile *scales = TILE(b->slot[1], TSR_E8M0, TSR_ZZ2, 3, 2, 2);
    const tsr_tile *values = TILE(b->slot[2], TSR_F16, TSR_ND, 3, 33, 33);
    const tsr_tile *fewer = TILE(b->slot[2], TSR_F16, TSR_ND, 3, 32, 33);
    b->routine = "quantize";
    refused(b, tsr_tile_quantize(b->h, codes, scales, values, 2, 0), "axis is 2, must be");
    refused(b, tsr_tile_quantize(b->h, codes, scales, values, 0, 2), "rule is 2, must be");
    refused(b, tsr_tile_quantize(b->h, codes, scales, values, 1, 0),
            "scales is 3 by 2, must be 33 by 1");
    refused(b, tsr_tile_quantize(b->h, codes, scales, fewer, 0, 0),
            "dst is 3 by 33, must be 3 by 32");
    refused(b, tsr_tile_quantize(b->h, codes, TILE(b->slot[2], TSR_E8M0, 0, 3, 2, 2), values, 0, 0),
            "scales overlaps src");
    b->routine = "dequantize";
    refused(b, tsr_tile_dequantize(b->h, values, codes, scales, 2, 0), "axis is 2, must be");
    refused(b, tsr_tile_dequantize(b->h, values, codes, scales, 0, 2), "overflow is 2, must be");
    refused(b, tsr_tile_dequantize(b->h, fewer, codes, scales, 0, 0),
            "dst is 3 by 32, must be 3 by 33");
}

static void spoil_products(struct bench *b) {
    enum { SIZE = sizeof(tsr_matmul_options) };
    const tsr_tile *c = TILE(b->slot[0], TSR_F32, TSR_ND, 4, 5, 5);
    const tsr_tile *left = TILE(b->slot[1], TSR_F16, TSR_ND, 3, 2, 2);
    const tsr_tile *right = TILE(b->slot[2], TSR_F16, TSR_ND, 2, 4, 4);
    const float *in_c = c->data, *askew = (const void *)(b->slot[3] + 1);
    const struct {
        tsr_matmul_options options;
        const char *cause;
    } faults[] = {
        {{0}, "options.size is 0, must be"},
        {{.size = 8}, "options.size is 8, must be"},
        {{.size = 1000000}, "options.size is 1000000, must be"},
        {{.size = SIZE + 8}, "options.size is 80, and a member beyond"}, /* the cause is that one */
        {{SIZE, .activation = 2}, "options.activation is 2, must be"},
        {{SIZE, .overflow = 2}, "options.overflow is 2, must be"},
        {{SIZE, .row = 2}, "the region of 3 by 4 at row 2, col 0 is out of bounds"},
        {{SIZE, .col = -1}, "the region of 3 by 4 at row 0, col -1 is out of bounds"},
        {{SIZE, .bias = in_c + 13}, "c overlaps bias"},
        {{SIZE, .bias = askew}, "bias is misaligned"},
        {{SIZE, 1, .column_scales = in_c}, "c overlaps column_scales"},
        {{SIZE, 1, .column_scales = askew}, "column_scales is misaligned"},
    };
    b->routine = "matmul";
    for (int64_t i = 0; i < COUNT(faults); i++)
        refused(b, tsr_tile_matmul(b->h, c, left, right, &faults[i].options), faults[i].cause);
    refused(b, tsr_tile_matmul(b->h, c, left, left, NULL), "b is 3 by 2, must be 2 by 2 to match");
    refused(b,
            tsr_tile_matmul(b->h, c, TILE(b->slot[1], TSR_I8, TSR_ND, 1, 131072, 131072),
                            TILE(b->slot[3], TSR_I8, TSR_ND, 131072, 1, 1), NULL),
            "a.cols is 131072, must be at most 131071");
}

void try_refusals(struct trial *t) {
    const struct matrix memory = draw_matrix_in(t, TSR_ND, TSR_F32, 1, SLOTS * SLOT / 4, false);
    const struct placed p = place(t, &memory, READ);
    struct bench b = {t, .h = t->target->handle};
    for (int i = 0; i < SLOTS; i++) b.slot[i] = (char *)p.tile.data + i * SLOT;
    for (enum tile_routine routine = INSERT; routine <= MATMUL; routine++)
        for (int at = 0; at < SLOTS && signatures[routine].names[at]; at++)
            spoil_tile(&b, routine, at);
    spoil_moves(&b);
    spoil_scalings(&b);
    spoil_products(&b);
    take_back(t, &p);
}

/* ---- Good arguments ---- */

void try_helpers(struct trial *t) {
    static const struct {
        tsr_layout layout;
        int64_t rows, cols, pitches[3], e2m1_bytes;
    } known[] = {{TSR_ND, 5, 17, {17, 32, 33}, 43},    {TSR_DN, 5, 17, {5, 16, 17}, 43},
                 {TSR_NZ, 32, 65, {32, 32, 33}, 2048}, {TSR_ZN, 32, 65, {65, 80, 81}, 2080},
                 {TSR_ZZ2, 17, 3, {4, 16, 18}, 64},    {TSR_NZ, 0, 0, {0, 0, 1}, 0}};
    for (int64_t i = 0; i < COUNT(known); i++) {
        const int64_t rows = known[i].rows, cols = known[i].cols, *pitches = known[i].pitches;
        for (int rule = 0; rule < 3; rule++)
            if (tsr_tile_pitch(known[i].layout, rows, cols, rule) != pitches[rule])
                reject(t, "pitch %d of shape %" PRId64 " must be %" PRId64, rule, i, pitches[rule]);
        if (tsr_tile_bytes(TILE(NULL, TSR_E2M1, known[i].layout, rows, cols, *pitches)) !=
            known[i].e2m1_bytes)
            reject(t, "shape %" PRId64 " must take %" PRId64 " bytes", i, known[i].e2m1_bytes);
    }
    struct bench b = {t, .routine = "pitch"};
    refused(&b, tsr_tile_pitch(5, 1, 1, 0), "layout is 5, must be");
    refused(&b, tsr_tile_pitch(TSR_ND, -1, 1, 0), "rows is -1, must be at least 0");
    refused(&b, tsr_tile_pitch(TSR_ND, 1, 1, 3), "rule is 3, must be");
    refused(&b, tsr_tile_pitch(TSR_NZ, INT64_MAX, 1, 1),
            "rows is 9223372036854775807, must be below");
    b.routine = "bytes";
    refused(&b, tsr_tile_bytes(NULL), "tile is null");
    refused(&b, tsr_tile_bytes(TILE(NULL, TSR_F32, TSR_NZ, 9, 1, 8)), "tile.pitch is 8, must be");
}

/* The longest sum of i8 products, the default options, and those of a later version. */
void try_options(struct trial *t) {
    const int64_t k = t->max_work > 1000000 ? 131071 : 4099;
    struct {
        tsr_matmul_options known;
        double later[3];
    } options = {.known = TSR_MATMUL_DEFAULTS};
    options.known.size = sizeof options;
    options.known.col = 1;
    const struct matrix factor = draw_matrix_in(t, TSR_ND, TSR_I8, 1, k, false);
    const struct matrix sums = draw_matrix_in(t, TSR_ND, TSR_I32, 1, 2, false);
    memset(factor.tile.data, 0x80, k);
    set_code(&factor, 0, 0, 127);
    const struct placed a = place(t, &factor, READ), c = place(t, &sums, WRITTEN);
    const tsr_tile *b = TILE(a.tile.data, TSR_I8, TSR_DN, k, 1, k);
    if (tsr_tile_matmul(t->target->handle, &c.tile, &a.tile, b, NULL) != TSR_SUCCESS ||
        tsr_tile_matmul(t->target->handle, &c.tile, &a.tile, b, &options.known) != TSR_SUCCESS)
        reject(t, "%s", tsr_last_error());
    take_back(t, &c);
    take_back(t, &a);
    for (int j = 0; j < 2; j++) expect_code(t, &sums, 0, j, (k - 1) * 128 * 128 + 127 * 127);
}

void try_log(struct trial *t) {
    static const char expected[] =
        "tessera: tsr_tile_insert dst=e2m1:NZ:3x0:16 src=f32:DN:1x0:2 row=2 col=0\n"
        "tessera: tsr_tile_fill dst=f32:DN:1x0:2 value=1.5\n"
        "tessera: tsr_tile_quantize dst=e2m1:NZ:3x0:16 src=null scales=?:?:0x0:0 axis=columns\n"
        "tessera: tsr_tile_matmul c=e2m1:NZ:3x0:16 a=f32:DN:1x0:2 b=null\n";
    const tsr_tile *one = TILE(NULL, TSR_E2M1, TSR_NZ, 3, 0, 16),
                   *other = TILE(NULL, TSR_F32, TSR_DN, 1, 0, 2);
    tsr_handle h = t->target->handle;
    const struct capture capture = capture_log();
    for (int enabled = 1; enabled >= 0; enabled--) {
        tsr_set_log(h, enabled);
        tsr_tile_insert(h, one, 2, 0, other, 0);
        tsr_tile_fill(h, other, 1.5, 0);
        tsr_tile_quantize(h, one, TILE(NULL, 99, 99, 0, 0, 0), NULL, TSR_ALONG_COLUMNS, 0);
        tsr_tile_matmul(h, one, other, NULL, NULL);
    }
    expect_log(t, capture, expected);
}

static bool share_a_byte(struct trial *t, const struct matrix *to, const struct matrix *from,
                         int64_t offset, int64_t bytes) {
    bool *written = trial_allocate(t, bytes, sizeof *written), shared = false;
    for (int64_t at = 0; at < to->rows * to->cols; at++)
        written[start_of_element(to, at / to->cols, at % to->cols)] = true;
    for (int64_t at = 0; at < to->rows * to->cols; at++)
        shared |= written[offset + start_of_element(from, at / to->cols, at % to->cols)];
    return shared;
}

/* An insert between two views of one buffer is refused if, and only if, they share a byte. */
void try_overlap(struct trial *t) {
    const tsr_type type = draw(t, 0, REF_FORMATS - 1);
    const int64_t rows = draw_size(t, one_in(t, 2) ? 5 : 24),
                  cols = draw_size(t, one_in(t, 2) ? 5 : 24);
    struct matrix to = draw_matrix(t, type, rows, cols, true);
    struct matrix from = draw_matrix(t, type, rows, cols, false);
    if (one_in(t, 2)) from.tile = (tsr_tile){NULL, type, to.tile.layout, rows, cols, to.tile.pitch};
    const int64_t unit = (ref_formats[type].bits + 7) / 8,
                  reach = end_of_element(&from, rows - 1, cols - 1);
    const int64_t offset =
        larger(start_of_element(&to, 0, 0) + draw(t, -reach, reach), 0) / unit * unit;
    const int64_t bytes = round_up(larger(ref_tile_bytes(&to.tile), offset + reach), 4);
    const struct matrix memory = draw_matrix_in(t, TSR_ND, TSR_F32, 1, bytes / 4, false);
    char *expected = to.tile.data = memcpy(trial_allocate(t, bytes, 1), memory.tile.data, bytes);
    from.tile.data = expected + offset;
    const bool overlaps = share_a_byte(t, &to, &from, offset, bytes);
    if (!overlaps) copy_codes(&to, &from, 0, 0);

    const struct placed p = place(t, &memory, WRITTEN);
    to.tile.data = p.tile.data;
    from.tile.data = (char *)p.tile.data + offset;
    const tsr_status status =
        tsr_tile_insert(t->target->handle, &to.tile, to.row, to.col, &from.tile, 0);
    take_back(t, &p);
    if (overlaps)
        refused(&(struct bench){t, .routine = "insert"}, status, "dst overlaps src");
    else if (status != TSR_SUCCESS)
        reject(t, "views that share no byte are refused: %s", tsr_last_error());
    if (memcmp(memory.tile.data, expected, bytes) != 0) reject(t, "the buffer is wrong");
}
