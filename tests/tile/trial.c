#include "trial.h"

#include "harness/float_mode.h"
#include "harness/must.h"
#include "placement.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

void *trial_allocate(struct trial *t, int64_t count, size_t size) {
    if (t->allocations == COUNT(t->allocation)) give_up("too many allocations in a case");
    return t->allocation[t->allocations++] = must_allocate(count, size);
}

void free_trial_memory(struct trial *t) {
    while (t->allocations > 0) free(t->allocation[--t->allocations]);
}

bool is_affordable(struct trial *t, int64_t work) {
    t->left_out = work > t->max_work;
    return !t->left_out;
}

bool reject(struct trial *t, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!*t->problem) vsnprintf(t->problem, sizeof t->problem, format, values);
    va_end(values);
    return false;
}

bool add_to_problem(struct trial *t, const char *format, ...) {
    const size_t length = strlen(t->problem);
    va_list values;
    va_start(values, format);
    vsnprintf(t->problem + length, sizeof t->problem - length, format, values);
    va_end(values);
    return false;
}

bool expect_code(struct trial *t, const struct matrix *m, int64_t i, int64_t j, uint32_t code) {
    const tsr_type type = m->tile.type;
    return ref_codes_agree(type, code_at(m, i, j), code) ||
           reject(t, "%s element (%" PRId64 ", %" PRId64 ") is %#x = %.9g, must be %#x = %.9g",
                  ref_formats[type].name, i, j, code_at(m, i, j), value_at(m, i, j), code,
                  ref_value_of_code(type, code));
}

struct capture capture_log(void) {
    const struct capture capture = {.file = tmpfile(), .standard_error = dup(STDERR_FILENO)};
    if (!capture.file || dup2(fileno(capture.file), STDERR_FILENO) < 0)
        give_up("capturing standard error");
    return capture;
}

void expect_log(struct trial *t, struct capture capture, const char *expected) {
    dup2(capture.standard_error, STDERR_FILENO);
    close(capture.standard_error);
    char logged[4096] = "";
    if (pread(fileno(capture.file), logged, sizeof logged - 1, 0) < 0 ||
        strcmp(logged, expected) != 0)
        reject(t, "the log reads\n%s", logged);
    fclose(capture.file);
}

/* ---- Draws ---- */

int64_t draw_size(struct trial *t, int64_t most) {
    const int64_t unit = 1 << draw(t, 3, 8), size = draw(t, 1, most);
    if (t->is_round && most >= 16) return round_up(size, unit > 32 && most >= 64 ? 64 : 16);
    if (unit <= most && one_in(t, 2)) return round_up(size, unit) + draw(t, -1, 1);
    return one_in(t, 5) ? 1 + size % 9 : size;
}

static bool is_large(const struct trial *t) {
    return t->size == LARGE || t->size == NIBBLES || t->size == BEYOND_CACHES;
}

/* In elements. Of 32 bits each, the last are 26 MiB. */
static int64_t draw_large_area(struct trial *t) {
    if (t->size == LARGE) return 1 << draw(t, 14, 20);
    return t->size == NIBBLES ? 1 << 13 : 13 << 19;
}

bool draw_shape(struct trial *t, int64_t *rows, int64_t *cols) {
    if (one_in(t, 2)) {
        int64_t *first = cols;
        cols = rows;
        rows = first;
    }
    if (is_large(t)) {
        const int64_t elements = draw_large_area(t);
        *rows = draw_size(t, one_in(t, 4) ? 12 : t->size == NIBBLES ? 200 : 1100);
        *cols = elements / *rows;
        *cols = (t->is_round ? round_up(*cols, 64) : *cols) + draw_size(t, 100);
    } else {
        *rows = one_in(t, 50) ? 0 : draw_size(t, 70);
        *cols = draw_size(t, one_in(t, 4) ? 600 : 130);
    }
    return is_affordable(t, *rows * *cols * WORK_OF_ELEMENT);
}

static int64_t draw_margin(struct trial *t, int64_t size) {
    if (one_in(t, 3)) return 0;
    const int64_t most = is_large(t) && size < 64 ? 3 : 70;
    return t->is_round ? draw(t, 0, most / 32) * 32 : draw(t, 1, most);
}

struct matrix draw_matrix_in(struct trial *t, tsr_layout layout, tsr_type type, int64_t rows,
                             int64_t cols, bool inside) {
    struct matrix m = {{NULL, type, layout, rows, cols, 0}, 0, 0, rows, cols};
    if (inside) {
        m.row = draw_margin(t, rows);
        m.col = draw_margin(t, cols);
        m.tile.rows += m.row + draw_margin(t, rows);
        m.tile.cols += m.col + draw_margin(t, cols);
    }
    const int64_t least = ref_least_pitch(&m.tile), spare = draw_margin(t, least);
    const int64_t pitches[] = {least, least + spare, round_up(least, 16), round_up(least, 16) + 1};
    m.tile.pitch = round_up(PICK(&t->random, pitches), layout == TSR_ZZ2 ? 2 : 1);

    const int64_t words = ref_tile_bytes(&m.tile) / 8 + 1, seed = draw(t, 0, INT32_MAX);
    uint64_t *data = m.tile.data = trial_allocate(t, words, sizeof *data);
    for (int64_t i = 0; i < words; i++) data[i] = hash_pair(seed, i);
    return m;
}

struct matrix draw_matrix(struct trial *t, tsr_type type, int64_t rows, int64_t cols, bool inside) {
    static const tsr_layout layouts[] = {TSR_ND, TSR_ND, TSR_DN, TSR_NZ, TSR_NZ, TSR_ZN, TSR_ZZ2};
    return draw_matrix_in(t, PICK(&t->random, layouts), type, rows, cols, inside);
}

struct tile_call draw_call(struct trial *t, enum tile_routine routine) {
    static const int thread_counts[] = {1, 2, 3, 7};
    struct tile_call call = {.routine = routine};
    call.overflow = draw(t, 0, 1);
    call.mode = one_in(t, 3) ? draw(t, 0, MODES - 1) : MODE_NEAREST;
    call.threads = threads_for(t->run, PICK(&t->random, thread_counts));
    return call;
}

/* ---- Calls ---- */

struct float_state enter_mode(enum mode mode, bool raises_flags) {
    float_mode_set(mode);
    feclearexcept(FE_ALL_EXCEPT);
    if (raises_flags) feraiseexcept(FE_INVALID | FE_DIVBYZERO);
    return (struct float_state){float_controls(), fetestexcept(FE_ALL_EXCEPT)};
}

bool leave_mode(struct trial *t, struct float_state entered, int flags) {
    const int changed = (fetestexcept(FE_ALL_EXCEPT) ^ entered.flags) & flags;
    const bool kept_modes = float_controls() == entered.controls;
    float_mode_set(MODE_NEAREST);
    return (kept_modes || reject(t, "the floating-point modes have changed")) &&
           (!changed || reject(t, "the floating-point flags %#x have changed", changed));
}

static tsr_status multiply(tsr_handle h, const struct tile_call *c, const tsr_tile *tiles) {
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.alpha = c->alpha;
    options.beta = c->beta;
    options.row = c->operand[DST].row;
    options.col = c->operand[DST].col;
    options.a_scales = c->operand[SCALES].tile.data ? &tiles[SCALES] : NULL;
    options.b_scales = c->operand[SCALES_OF_B].tile.data ? &tiles[SCALES_OF_B] : NULL;
    options.column_scales = tiles[COLUMN_SCALES].data;
    options.bias = tiles[BIAS].data;
    options.activation = c->activation;
    options.overflow = c->overflow;
    return tsr_tile_matmul(h, &tiles[DST], &tiles[SRC], &tiles[FACTOR_B], &options);
}

static tsr_status dispatch(tsr_handle h, const struct tile_call *c, const tsr_tile *tiles) {
    const tsr_tile *dst = &tiles[DST], *src = &tiles[SRC], *scales = &tiles[SCALES];
    const struct matrix *to = &c->operand[DST], *from = &c->operand[SRC];
    switch (c->routine) {
    case INSERT: return tsr_tile_insert(h, dst, to->row, to->col, src, c->overflow);
    case EXTRACT: return tsr_tile_extract(h, dst, src, from->row, from->col, c->overflow);
    case COPY: return tsr_tile_copy(h, dst, src, c->overflow);
    case FILL: return tsr_tile_fill(h, dst, c->value, c->part);
    case QUANTIZE: return tsr_tile_quantize(h, dst, scales, src, c->axis, c->rule);
    case DEQUANTIZE: return tsr_tile_dequantize(h, dst, src, scales, c->axis, c->overflow);
    default: return multiply(h, c, tiles);
    }
}

static void describe(struct trial *t, const struct tile_call *c) {
    static const char *const routines[] = {"insert",   "extract",    "copy",  "fill",
                                           "quantize", "dequantize", "matmul"};
    static const char *const roles[] = {"dst",      "src",           "scales", "b",
                                        "b_scales", "column_scales", "bias"};
    FILE *text = fmemopen(t->latest_call, sizeof t->latest_call - 1, "w");
    if (!text) give_up("fmemopen");
    fprintf(text, "routine=%s", routines[c->routine]);
    for (enum tile_role role = 0; role < TILE_ROLES; role++) {
        const struct matrix *m = &c->operand[role];
        if (!m->tile.data) continue;
        fprintf(text, " %s=%s:%s:%" PRId64 "x%" PRId64 ":%" PRId64, roles[role],
                ref_formats[m->tile.type].name, ref_tile_layout_names[m->tile.layout], m->rows,
                m->cols, m->tile.pitch);
        if (m->row || m->col) fprintf(text, "@%" PRId64 ",%" PRId64, m->row, m->col);
    }
    if (c->routine == FILL) fprintf(text, " value=%a part=%d", c->value, c->part);
    if (c->routine == MATMUL)
        fprintf(text, " alpha=%g beta=%g activation=%d", c->alpha, c->beta, c->activation);
    if (c->routine == QUANTIZE || c->routine == DEQUANTIZE)
        fprintf(text, " axis=%d rule=%d", c->axis, c->rule);
    fprintf(text, " overflow=%d mode=%d threads=%d", c->overflow, c->mode, c->threads);
    fclose(text);
    if (t->shows_calls) fprintf(stderr, "%s\n", t->latest_call);
}

void (*around_tile_call)(void (*call)(void));

static struct {
    struct trial *trial;
    const struct tile_call *call;
    tsr_tile tiles[TILE_ROLES];
} pending;

static void make_pending_call(void) {
    struct trial *t = pending.trial;
    const struct tile_call *c = pending.call;
    const bool is_cpu = t->target->is_cpu;
    const int alarming = c->has_special_values ? 0 : FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO;
    const int kept_flags = c->routine == MATMUL ? alarming : FE_ALL_EXCEPT;
    const struct float_state state = enter_mode(is_cpu ? c->mode : MODE_NEAREST, one_in(t, 8));
    tsr_status status = dispatch(t->target->handle, c, pending.tiles);
    leave_mode(t, state, is_cpu ? kept_flags : 0);
    if (status == TSR_SUCCESS && !is_cpu) status = tsr_synchronize(t->target->handle);
    if (status != TSR_SUCCESS) reject(t, "%s", tsr_last_error());
}

static enum use use_of(const struct tile_call *c, enum tile_role role) {
    if (!c->operand[role].tile.data) return UNUSED;
    if (role == DST) return c->part == TSR_FILL_BUFFER ? WRITTEN_WITH_PADDING : WRITTEN;
    if (role == SCALES && c->routine == QUANTIZE) return WRITTEN;
    if (c->routine != MATMUL) return READ;
    if (c->operand[DST].rows == 0 || c->operand[DST].cols == 0) return UNUSED;
    if (role == BIAS || (c->alpha != 0 && c->operand[SRC].cols > 0)) return READ;
    return role == COLUMN_SCALES ? UNREADABLE : UNUSED;
}

bool run_call(struct trial *t, const struct tile_call *call) {
    describe(t, call);
    struct placed placed[TILE_ROLES];
    for (enum tile_role role = 0; role < TILE_ROLES; role++) {
        placed[role] = place(t, &call->operand[role], use_of(call, role));
        pending.tiles[role] = placed[role].tile;
    }
    pending.trial = t;
    pending.call = call;
    if (t->target->is_cpu) tsr_set_num_threads(t->target->handle, call->threads);
    if (around_tile_call)
        around_tile_call(make_pending_call);
    else
        make_pending_call();
    for (enum tile_role role = 0; role < TILE_ROLES; role++) take_back(t, &placed[role]);
    return !*t->problem;
}
