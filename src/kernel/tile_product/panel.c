/* The panel kernel, which decodes B in registers, to multiply it by a few rows of A or to pack it.
 *
 * It takes a few registers of columns at a time, down all the terms. Their sums for every row of A
 * are one register block. Registers are decoded in pairs, which share some of the work. That may
 * leave the columns in another order, so sums and scales are reordered as they come and go. */
#include "kernel/matmul/registers.h"
#include "kernel/tile_product/kernels.h"
#include "simd/code_pairs.h"

/* The bounds of a register block, which leave registers over for the decoding. */
enum { MOST_VECS = 4, MOST_ROWS = VEC_REGISTERS == 32 ? 6 : 4 };

/* The constants of one variant of the kernel. With no rows, it packs. */
typedef struct {
    tsr_type type;
    bool scaled;
    int rows, vecs;
} panel_variant;

/* One or two rows need more than level 3's width, to have enough chains under way. */
INLINE int vecs_for(int rows) { return rows == 1 || rows == 2 ? MOST_VECS : STRIP_VECS; }

/* The bytes of codes that one term of the register block takes. */
INLINE int bytes_across(panel_variant v) { return v.vecs * VEC * bits_of(v.type) / 8; }

/* Loads a row of sums or of scales, with the columns in the order in which they are decoded. */
INLINE void load_row(panel_variant v, const float *from, vec *row) {
    int pairs = v.vecs / 2;
    UNROLLED (pair, pairs) {
        vec_pair ordered = v_reorder_pair(v.type, pairs, false, v_load(from + 2 * pair * VEC),
                                          v_load(from + (2 * pair + 1) * VEC));
        row[2 * pair] = ordered.low;
        row[2 * pair + 1] = ordered.high;
    }
}

INLINE void store_row(panel_variant v, float *to, const vec *row) {
    int pairs = v.vecs / 2;
    UNROLLED (pair, pairs) {
        vec_pair ordered = v_reorder_pair(v.type, pairs, true, row[2 * pair], row[2 * pair + 1]);
        v_store(to + 2 * pair * VEC, ordered.low);
        v_store(to + (2 * pair + 1) * VEC, ordered.high);
    }
}

/* Goes down the terms of one register block. */
typedef struct {
    vec scales[MOST_VECS]; /* of the present MX block */
    const char *codes;
    const char *wanted; /* what is prefetched */
    int64_t term_step, strip_step, wanted_step;
    const float *a;
    int64_t lda;
    float *packed;
} cursor;

/* The cursor for the register block that starts at column j. */
INLINE cursor cursor_at(panel_variant v, const panel_pass *pass, int64_t j) {
    uint64_t byte = (uint64_t)j * bits_of(v.type) / 8;
    const char *strip = pass->codes + byte / STRIP_BYTES * pass->strip_step;
    cursor at = {.codes = strip + byte % STRIP_BYTES,
                 .wanted = strip + pass->ahead,
                 .term_step = pass->term_step,
                 .strip_step = pass->strip_step,
                 .wanted_step = pass->term_step,
                 .a = pass->a,
                 .lda = pass->lda};
    /* Where several register blocks share a strip of NZ, each fetches its share of the terms that
     * come next. */
    if (bytes_across(v) < STRIP_BYTES && pass->term_step == STRIP_BYTES) {
        at.wanted += byte % STRIP_BYTES * pass->terms;
        at.wanted_step = bytes_across(v);
    }
    if (v.rows == 0) at.packed = pass->out + j * pass->ld;
    return at;
}

/* Decodes one row of B, adds its multiples to the sums or packs it, and moves on to the next. */
INLINE void take_term(panel_variant v, const nibble_table *table, cursor *at,
                      vec sums[][MOST_VECS]) {
    bool packs = v.rows == 0;
    UNROLLED (strip, (bytes_across(v) + STRIP_BYTES - 1) / STRIP_BYTES)
        __builtin_prefetch(at->wanted + strip * at->strip_step, 0, 2);
    UNROLLED (pair, v.vecs / 2) {
        vec_pair decoded =
            v_decode_pair(v.type, table, at->codes, at->strip_step, pair, v.vecs / 2);
        vec b[2] = {decoded.low, decoded.high};
        UNROLLED (half, 2) {
            if (v.type == TSR_E4M3 && packs) b[half] *= (float)E4M3_RAISE;
            if (v.scaled) b[half] *= at->scales[2 * pair + half];
            if (packs) v_store(at->packed + (2 * pair + half) * VEC, b[half]);
        }
        /* Each element of A is broadcast once for the pair, so few broadcasts are live at a time.
         */
        UNROLLED (i, MOST_ROWS) {
            if (i >= v.rows) continue;
            vec a = v_splat(at->a[i * at->lda]);
            UNROLLED (half, 2)
                sums[i][2 * pair + half] = v_fma(b[half], a, sums[i][2 * pair + half]);
        }
    }
    at->codes += at->term_step;
    at->wanted += at->wanted_step;
    if (packs)
        at->packed += STRIP_ROWS;
    else
        at->a++;
}

/* All the terms of the register block that starts at column j. */
INLINE void pass_down(panel_variant v, const nibble_table *table, const panel_pass *pass,
                      int64_t j) {
    cursor at = cursor_at(v, pass, j);
    float *out = pass->out + j;
    int64_t ld = pass->ld;
    vec sums[MOST_ROWS][MOST_VECS];
    UNROLLED (i, v.rows) {
        UNROLLED (k, v.vecs) sums[i][k] = v_zero();
        if (pass->resumes) load_row(v, out + i * ld, sums[i]);
    }
    int64_t same_scales = v.scaled ? MX_BLOCK : pass->terms; /* so many terms at a time */
    int64_t mx_block = 0;
    for (int64_t left = pass->terms; left > 0; left -= same_scales) {
        if (v.scaled) load_row(v, pass->scales + mx_block * pass->scales_ld + j, at.scales);
        int64_t count = min(left, same_scales);
        do {
            take_term(v, table, &at, sums);
            count--;
        } while (count != 0);
        mx_block++;
    }
    UNROLLED (i, v.rows) store_row(v, out + i * ld, sums[i]);
}

/* The two 4-bit types share the variants of e2m1, and differ only in their table. */
INLINE void pass_as(tsr_type type, bool scaled, int rows, const panel_pass *pass) {
    if (rows > MOST_ROWS) return; /* No such variant is called with these registers. */
    const panel_variant v = {.type = type, .scaled = scaled, .rows = rows, .vecs = vecs_for(rows)};
    nibble_table table =
        pass->type == TSR_E1M2 ? nibble_table_of(TSR_E1M2) : nibble_table_of(TSR_E2M1);
    for (int64_t j = 0; j < pass->columns; j += v.vecs * VEC) pass_down(v, &table, pass, j);
}

/* ---- The variants: f(type, scaled, rows) ---- */

/* clang-format off */
#define EACH_HEIGHT(f, type, scaled) \
    f(type, scaled, 0) f(type, scaled, 1) f(type, scaled, 2) f(type, scaled, 3) \
    f(type, scaled, 4) f(type, scaled, 5) f(type, scaled, 6)
#define EACH_VARIANT(f)                                     \
    EACH_HEIGHT(f, F16, 0)                                  \
    EACH_HEIGHT(f, BF16, 0)                                 \
    EACH_HEIGHT(f, F32, 0)   EACH_HEIGHT(f, F32, 1)         \
    EACH_HEIGHT(f, I8, 0)    EACH_HEIGHT(f, I8, 1)          \
    EACH_HEIGHT(f, E4M3, 0)  EACH_HEIGHT(f, E4M3, 1)        \
    EACH_HEIGHT(f, E5M2, 0)  EACH_HEIGHT(f, E5M2, 1)        \
    EACH_HEIGHT(f, E2M1, 0)  EACH_HEIGHT(f, E2M1, 1)
/* clang-format on */
enum { HEIGHTS_LISTED = 7 };

#define DEFINE_VARIANT(type, scaled, rows)                                                         \
    static void pass_##type##_##scaled##_##rows(const panel_pass *pass) {                          \
        pass_as(TSR_##type, scaled, rows, pass);                                                   \
    }
EACH_VARIANT(DEFINE_VARIANT)

typedef void panel_kernel(const panel_pass *pass);
#define LIST_VARIANT(type, scaled, rows)                                                           \
    [TSR_##type][scaled][rows] = pass_##type##_##scaled##_##rows,
static panel_kernel *const variants[TILE_TYPES][2][HEIGHTS_LISTED] = {EACH_VARIANT(LIST_VARIANT)};

/* More rows than the registers hold go in groups, and the later ones find B in the cache. */
void PER_ISA(pass_over_panels)(const panel_pass *pass) {
    assert(has_panel_kernel(pass, pass->type));
    assert(pass->terms >= 1 && pass->terms <= DEPTH);
    tsr_type type = pass->type == TSR_E1M2 ? TSR_E2M1 : pass->type;
    panel_kernel *const *by_rows = variants[type][pass->scales ? 1 : 0];
    if (pass->rows <= MOST_ROWS) {
        by_rows[pass->rows](pass);
        return;
    }
    panel_pass group = *pass;
    for (int64_t i = 0; i < pass->rows; i += group.rows) {
        group.rows = next_panel_width(pass->rows - i, MOST_ROWS);
        group.a = pass->a + i * pass->lda;
        group.out = pass->out + i * pass->ld;
        by_rows[group.rows](&group);
    }
}
