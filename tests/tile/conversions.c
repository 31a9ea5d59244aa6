/* Every code and every rounding boundary, many to a call. */
#include "placement.h"
#include "suites.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { MOST_EDGES = 1 << 16 };

/* The codes, at the start of a tile of any layout, go to another type. */
static void convert_codes(struct trial *t, struct tile_call call, tsr_type to, tsr_type from,
                          const uint32_t *codes, int64_t count) {
    const int64_t cols = draw(t, 130, 260), rows = count / cols + 1;
    if (!is_affordable(t, count * WORK_OF_ELEMENT)) return;
    call.operand[DST] = draw_matrix(t, to, rows, cols, true);
    call.operand[SRC] = draw_matrix(t, from, rows, cols, false);
    for (int64_t at = 0; at < count; at++)
        set_code(&call.operand[SRC], at / cols, at % cols, codes[at]);
    check_move(t, &call);
}

void try_every_code(struct trial *t) {
    const tsr_type from = t->index % REF_FORMATS, to = t->index / REF_FORMATS % REF_FORMATS;
    t->left_out = ref_formats[from].bits == 32;
    if (t->left_out) return;
    const int64_t count = 1 << ref_formats[from].bits;
    uint32_t *codes = trial_allocate(t, count, sizeof *codes);
    for (int64_t code = 0; code < count; code++) codes[code] = code;
    struct tile_call call = draw_call(t, INSERT);
    call.overflow = t->index / REF_FORMATS / REF_FORMATS;
    convert_codes(t, call, to, from, codes, count);
}

/* The sizes at which a type's rounding changes, and the ends of its range and of others'. A 32-bit
 * type has too many, and gives those around each power of two. */
static int64_t list_edges(tsr_type type, double *edges) {
    static const double ends[] = {0,       0x1p-149, FLT_MIN, 1,     0x1p24,   0x1p31,
                                  FLT_MAX, 1e-300,   1e39,    1e300, INFINITY, NAN};
    memcpy(edges, ends, sizeof ends);
    int64_t count = COUNT(ends);
    edges[count++] = ref_formats[type].largest;
    if (type == TSR_I8) {
        for (int n = 0; n <= 256; n++) edges[count++] = n + 0.5;
    } else if (ref_formats[type].bits == 32) {
        for (int power = type == TSR_I32 ? 0 : -149; power <= 128; power++)
            for (int half = -7; half <= 7; half++) {
                const int last_place = type == TSR_I32 ? 0 : (int)larger(power - 24, -149);
                edges[count++] = fabs(ldexp(1, power) + ldexp(half, last_place - 1));
            }
    } else {
        const struct ref_ladder *l = ref_ladder_of(type);
        for (const struct ref_rung *r = l->rungs; r + 1 < l->rungs + l->count; r++) {
            edges[count++] = (r[0].value + r[1].value) / 2;
            if (ref_formats[type].bits <= 8) edges[count++] = r[1].value;
        }
    }
    return count;
}

void try_boundaries(struct trial *t) {
    const tsr_type to = t->index % REF_FORMATS,
                   from = t->index / REF_FORMATS % 2 ? TSR_I32 : TSR_F32;
    struct tile_call call = draw_call(t, INSERT);
    call.overflow = t->index / REF_FORMATS / 2 % 2;
    call.mode = t->index / REF_FORMATS / 4;
    t->left_out = call.mode != MODE_NEAREST && !t->target->is_cpu;
    if (t->left_out) return;
    double *edges = trial_allocate(t, MOST_EDGES, sizeof *edges);
    const int64_t edge_count = list_edges(to, edges);
    uint32_t *codes = trial_allocate(t, 6 * edge_count, sizeof *codes);
    int64_t count = 0;
    for (int64_t e = 0; e < edge_count; e++) {
        if (from == TSR_I32 && !(edges[e] >= 1 && edges[e] <= 0x1p31)) continue;
        for (int sign = -1; sign <= 1; sign += 2)
            for (int step = -1; step <= 1; step++)
                codes[count++] =
                    ref_code_of_value(from, sign * edges[e], TSR_OVERFLOW_TO_INF) + step;
    }
    convert_codes(t, call, to, from, codes, count);
}

/* A fill converts one number, so each gets a row. Slow targets get a sample. */
void try_fill_boundaries(struct trial *t) {
    const tsr_type type = t->index;
    double *edges = trial_allocate(t, MOST_EDGES, sizeof *edges);
    const int64_t all = 6 * list_edges(type, edges);
    const int64_t count = smaller(all, t->target->is_cpu ? t->max_work / 100 + 1 : 24);
    double *values = trial_allocate(t, count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        const int64_t at = count == all ? i : draw(t, 0, all - 1);
        const double edge = edges[at / 6];
        const double beside[] = {nextafter(edge, 0), edge, nextafter(edge, INFINITY)};
        values[i] = at % 2 ? -beside[at % 3] : beside[at % 3];
    }
    const struct matrix m = {
        {trial_allocate(t, count, 8), type, TSR_ND, count, 1, 2}, 0, 0, count, 1};
    const struct placed p = place(t, &m, WRITTEN);
    for (int64_t i = 0; i < count; i++) {
        char *row = (char *)p.tile.data + start_of_element(&m, i, 0);
        const tsr_tile one = {row, type, TSR_ND, 1, 1, 1};
        const bool is_cpu = t->target->is_cpu;
        const struct float_state state = enter_mode(is_cpu ? i % MODES : MODE_NEAREST, false);
        if (tsr_tile_fill(t->target->handle, &one, values[i], TSR_FILL_VALID) != TSR_SUCCESS)
            reject(t, "%s", tsr_last_error());
        leave_mode(t, state, is_cpu ? FE_ALL_EXCEPT : 0);
    }
    take_back(t, &p);
    for (int64_t i = 0; i < count; i++)
        if (!ref_codes_agree(type, code_at(&m, i, 0),
                             ref_code_of_value(type, values[i], TSR_OVERFLOW_TO_INF)))
            reject(t, "a fill of %s with %a gives %#x, must give %#x", ref_formats[type].name,
                   values[i], code_at(&m, i, 0),
                   ref_code_of_value(type, values[i], TSR_OVERFLOW_TO_INF));
}
