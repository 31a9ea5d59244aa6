/* Decoding B in registers, to multiply it by a few rows of A or to pack it. */
#include "kernel/matmul/tile.h"
#include "kernel/tile_product/kernels.h"
#include "simd/code_pairs.h"

enum { MOST_VECS = 4, MOST_ROWS = VEC_REGISTERS == 32 ? 6 : 4 };

/* The constants of one loop. */
typedef struct {
    tsr_type type;
    bool scaled;
    int rows, vecs;
} shape;

typedef struct {
    vec scales[MOST_VECS];
    const char *codes, *wanted;
    int64_t term_step, strip_step, wanted_step;
    const float *a;
    int64_t lda;
    float *packed;
} cursor;

INLINE int bytes_across(shape s) { return s.vecs * VEC * bits_of(s.type) / 8; }

INLINE void load_row(shape s, const float *from, vec *row) {
    UNROLLED (v, s.vecs / 2) {
        vec_pair pair = v_reorder_pair(s.type, s.vecs / 2, false, v_load(from + 2 * v * VEC),
                                       v_load(from + (2 * v + 1) * VEC));
        row[2 * v] = pair.low;
        row[2 * v + 1] = pair.high;
    }
}

INLINE void store_row(shape s, float *to, const vec *row) {
    UNROLLED (v, s.vecs / 2) {
        vec_pair pair = v_reorder_pair(s.type, s.vecs / 2, true, row[2 * v], row[2 * v + 1]);
        v_store(to + 2 * v * VEC, pair.low);
        v_store(to + (2 * v + 1) * VEC, pair.high);
    }
}

INLINE void take_term(shape s, const nibble_table *table, cursor *at, vec sums[][MOST_VECS]) {
    UNROLLED (strip, (bytes_across(s) + STRIP_BYTES - 1) / STRIP_BYTES)
        __builtin_prefetch(at->wanted + strip * at->strip_step, 0, 2);
    UNROLLED (pair, s.vecs / 2) {
        vec_pair decoded =
            v_decode_pair(s.type, table, at->codes, at->strip_step, pair, s.vecs / 2);
        vec b[2] = {decoded.low, decoded.high};
        UNROLLED (half, 2) {
            if (s.type == TSR_E4M3 && s.rows == 0) b[half] *= 256;
            if (s.scaled) b[half] *= at->scales[2 * pair + half];
            if (s.rows == 0) v_store(at->packed + (2 * pair + half) * VEC, b[half]);
        }
        UNROLLED (i, MOST_ROWS) {
            if (i >= s.rows) continue;
            vec a = v_splat(at->a[i * at->lda]);
            UNROLLED (half, 2)
                sums[i][2 * pair + half] = v_fma(b[half], a, sums[i][2 * pair + half]);
        }
    }
    at->codes += at->term_step;
    at->wanted += at->wanted_step;
    if (s.rows == 0) at->packed += TILE_ROWS;
    if (s.rows > 0) at->a++;
}

/* Where several sweeps share a strip of NZ, each fetches its share of the rows that come next. */
INLINE cursor cursor_at(shape s, const panel_product *p, int64_t j) {
    uint64_t byte = (uint64_t)j * bits_of(s.type) / 8;
    const char *strip = p->codes + byte / STRIP_BYTES * p->strip_step;
    cursor at = {.codes = strip + byte % STRIP_BYTES,
                 .wanted = strip + p->ahead,
                 .term_step = p->term_step,
                 .strip_step = p->strip_step,
                 .wanted_step = p->term_step,
                 .a = p->a,
                 .lda = p->lda};
    if (bytes_across(s) < STRIP_BYTES && p->term_step == STRIP_BYTES) {
        at.wanted += byte % STRIP_BYTES * p->terms;
        at.wanted_step = bytes_across(s);
    }
    if (s.rows == 0) at.packed = p->out + j * p->ld;
    return at;
}

INLINE void sweep(tsr_type type, bool scaled, int rows, const panel_product *p) {
    if (rows > MOST_ROWS) return;
    const shape s = {type, scaled, rows, rows == 1 || rows == 2 ? MOST_VECS : TILE_VECS};
    nibble_table table =
        p->type == TSR_E1M2 ? nibble_table_of(TSR_E1M2) : nibble_table_of(TSR_E2M1);
    for (int64_t j = 0; j < p->columns; j += s.vecs * VEC) {
        cursor at = cursor_at(s, p, j);
        float *out = p->out + j;
        int64_t ld = p->ld;
        vec sums[MOST_ROWS][MOST_VECS];
        UNROLLED (i, rows) {
            UNROLLED (v, s.vecs) sums[i][v] = v_zero();
            if (p->resumes) load_row(s, out + i * ld, sums[i]);
        }
        int64_t run = scaled ? MX_BLOCK : p->terms;
        for (int64_t block = 0, left = p->terms; left > 0; block++, left -= run) {
            if (scaled) load_row(s, p->scales + block * p->scales_ld + j, at.scales);
            int64_t count = min(left, run);
            do take_term(s, &table, &at, sums);
            while (--count);
        }
        UNROLLED (i, rows) store_row(s, out + i * ld, sums[i]);
    }
}

typedef void panel_kernel(const panel_product *p);
#define DEFINE_SWEEP(type, scaled, rows)                                                           \
    static void sweep_##type##_##scaled##_##rows(const panel_product *p) {                         \
        sweep(TSR_##type, scaled, rows, p);                                                        \
    }
#define LIST_SWEEP(type, scaled, rows)                                                             \
    [TSR_##type][scaled][rows] = sweep_##type##_##scaled##_##rows,
#define EACH_HEIGHT(f, t, s)                                                                       \
    f(t, s, 0) f(t, s, 1) f(t, s, 2) f(t, s, 3) f(t, s, 4) f(t, s, 5) f(t, s, 6)
#define SCALED_OR_NOT(f, t) EACH_HEIGHT(f, t, 0) EACH_HEIGHT(f, t, 1)
#define EACH_SWEEP(f)                                                                              \
    EACH_HEIGHT(f, F16, 0)                                                                         \
    EACH_HEIGHT(f, BF16, 0)                                                                        \
    SCALED_OR_NOT(f, F32)                                                                          \
    SCALED_OR_NOT(f, I8) SCALED_OR_NOT(f, E4M3) SCALED_OR_NOT(f, E5M2) SCALED_OR_NOT(f, E2M1)
EACH_SWEEP(DEFINE_SWEEP)
static panel_kernel *const sweeps[TILE_TYPES][2][7] = {EACH_SWEEP(LIST_SWEEP)};

/* More rows than the registers hold go in groups, and the later ones find B in the cache. */
void PER_ISA(sweep_panels)(const panel_product *p) {
    panel_kernel *const *by_rows = sweeps[p->type == TSR_E1M2 ? TSR_E2M1 : p->type][!!p->scales];
    if (p->rows <= MOST_ROWS) {
        by_rows[p->rows](p);
        return;
    }
    panel_product group = *p;
    for (int64_t i = 0; i < p->rows; i += group.rows) {
        group.rows = next_tile_width(p->rows - i, MOST_ROWS);
        group.a = p->a + i * p->lda;
        group.out = p->out + i * p->ld;
        by_rows[group.rows](&group);
    }
}
