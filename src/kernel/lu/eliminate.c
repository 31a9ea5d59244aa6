/* Elimination by the columns of L, which kernels.h pictures. A strip of -L is packed into the L1
 * cache, and stays there while it goes across C. A complex term is packed as two real ones, -l and
 * -i l, which the two parts of u multiply. So the register block is the same for every type.
 *
 * Throughout, `vecs` and `columns` are the register block's shape, and are constants. */
#include "kernel/lu/kernels.h"
#include "kernel/matmul/registers.h"
#include "simd/permutes.h"

enum {
    BLOCK_COLUMNS = MOST_SHAPE_COLUMNS,
    /* A packed strip fills half of the L1 cache. */
    PACKED_VECS = SMALLEST_L1_BYTES / 2 / VEC_BYTES,
    PACKED_TERMS = PACKED_VECS / (STRIP_VECS * PARTS),
};
_Static_assert(PACKED_TERMS % STRIP_ROWS == 0, "a strip's own rows must be packed together");

/* A strip of C, and the terms that it takes from one packed strip. */
typedef struct {
    const vec *packed;
    const scalar *u; /* the first of the finished rows */
    scalar *c;
    int64_t ld;
    int64_t finished_terms, own_terms; /* The second are the strip's own first rows. */
    int64_t last;                      /* the rows in its last vector */
} strip;

typedef vec register_block[BLOCK_COLUMNS][STRIP_VECS];

INLINE const vec *take_finished_rows(int vecs, int columns, const strip *s, const scalar *u,
                                     register_block c) {
    enum { REACH = 3 }; /* as in add_term */
    const vec *l = s->packed;
    const real *near = (const real *)u;
    const real *far = (const real *)(columns > REACH ? u + REACH * s->ld : u);
    int64_t step = s->ld * PARTS;
    for (const vec *end = l + s->finished_terms * PARTS * vecs; l < end; l += vecs) {
        vec rows[STRIP_VECS];
        UNROLLED (v, vecs) rows[v] = v_in_register(l[v]);
        UNROLLED (j, columns) {
            vec term = v_splat((j < REACH ? near : far)[j % REACH * step]);
            UNROLLED (v, vecs) c[j][v] = v_fma(rows[v], term, c[j][v]);
        }
        near = (const real *)in_register((const scalar *)(near + 1));
        if (columns > REACH) far = (const real *)in_register((const scalar *)(far + 1));
    }
    return l;
}

/* One real term, which is in this lane of vector `own` of each column. The rows of that vector that
 * are not `later` are finished, and keep even the signs of their zeros. */
INLINE void take_own_lane(int vecs, int columns, int own, const vec *l, permutation lane,
                          mask later, register_block c) {
    vec rows[STRIP_VECS];
    UNROLLED (v, vecs)
        if (v >= own) rows[v] = v_in_register(v == own ? v_select(later, l[v], v_zero()) : l[v]);
    UNROLLED (j, columns) {
        vec term = v_permute(c[j][own], lane);
        c[j][own] = v_select(later, v_fma(rows[own], term, c[j][own]), c[j][own]);
        UNROLLED (v, vecs)
            if (v > own) c[j][v] = v_fma(rows[v], term, c[j][v]);
    }
}

INLINE void take_own_rows(int vecs, int columns, const strip *s, const vec *l, register_block c) {
    UNROLLED (own, vecs) {
        int64_t lanes = min(s->own_terms - own * VEC, VEC) * PARTS;
        if (lanes <= 0) break;
        ivec source = i_splat(0);
        for (int64_t lane = 0; lane < lanes; lane++) {
            mask later = v_lanes_from((lane | (PARTS - 1)) + 1);
            take_own_lane(vecs, columns, own, l, permutation_from(source), later, c);
            source += 1;
            l += vecs;
        }
    }
}

INLINE void load_block(int vecs, int columns, const scalar *from, int64_t ld, int64_t last,
                       register_block c) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) c[j][v] = v_load_first(from + v * VEC, v == vecs - 1 ? last : VEC);
        from = in_register(from + ld);
    }
}

INLINE void store_block(int vecs, int columns, scalar *to, int64_t ld, int64_t last,
                        register_block c) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) v_store_first(to + v * VEC, c[j][v], v == vecs - 1 ? last : VEC);
        to = (scalar *)in_register(to + ld);
    }
}

/* So many register blocks, from column j on. */
INLINE void do_blocks(int vecs, int columns, const strip *given, int64_t j, int64_t blocks) {
    if (vecs > STRIP_VECS) return;
    const strip s = *given; /* No store can alias this copy. */
    for (int64_t offset = j * s.ld; blocks > 0; blocks--, offset += columns * s.ld) {
        register_block c;
        load_block(vecs, columns, s.c + offset, s.ld, s.last, c);
        const vec *l = take_finished_rows(vecs, columns, &s, s.u + offset, c);
        take_own_rows(vecs, columns, &s, l, c);
        store_block(vecs, columns, s.c + offset, s.ld, s.last, c);
    }
}

/* Four widths keep the code small. */
typedef void shape_kernel(const strip *s, int64_t j, int64_t blocks);
#define WIDTHS(f, v) f(v, 1) f(v, 2) f(v, 4) f(v, 6)
#define SHAPES(f) WIDTHS(f, 1) WIDTHS(f, 2) WIDTHS(f, 3) WIDTHS(f, 4)
#define DEFINE_SHAPE(v, c)                                                                         \
    static void shape_##v##_##c(const strip *s, int64_t j, int64_t blocks) {                       \
        do_blocks(v, c, s, j, blocks);                                                             \
    }
SHAPES(DEFINE_SHAPE)
static shape_kernel *const shapes[MOST_SHAPE_COLUMNS][MOST_SHAPE_VECS + 1] = {SHAPES(LIST_SHAPE)};

/* Two blocks of 4 columns beat one of 6 and one of 2. */
INLINE void go_across(const strip *s, int64_t vecs, int64_t columns) {
    int64_t widest = columns / BLOCK_COLUMNS;
    if (widest > 0 && columns % BLOCK_COLUMNS / 2 == 1) widest--;
    if (widest > 0) shapes[BLOCK_COLUMNS - 1][vecs](s, 0, widest);
    int64_t j = widest * BLOCK_COLUMNS;
    UNROLLED (halving, 3) {
        int width = 4 >> halving;
        int64_t blocks = (columns - j) >> (2 - halving);
        if (blocks > 0) shapes[width - 1][vecs](s, j, blocks);
        j += blocks * width;
    }
}

INLINE void pack_strip(int vecs, const scalar *l, int64_t ld, int64_t terms, int64_t last,
                       vec *packed) {
    for (int64_t t = 0; t < terms; t++) {
        UNROLLED (v, vecs) {
            vec rows = v_load_first(l + v * VEC, v == vecs - 1 ? last : VEC);
            packed[v] = -rows;
            if (IS_COMPLEX)
                packed[vecs + v] = flip_signs(v_swap_parts(rows), imaginary_signs(true));
        }
        l += ld;
        packed += PARTS * vecs;
    }
}

void PER_ISA(eliminate)(const elimination *given) {
    const elimination p = *given;
    assert(p.terms > 0 && p.columns > 0 && (p.rows.begin == 0 || p.rows.begin >= p.terms));
    vec packed[PACKED_VECS];
    for (int64_t i = p.rows.begin; i < p.rows.end; i += STRIP_ROWS) {
        int64_t height = min(p.rows.end - i, STRIP_ROWS);
        int64_t vecs = (height + VEC - 1) >> VEC_LOG2;
        int64_t all_terms = min(p.terms, i + height - 1);
        for (int64_t t = 0; t < all_terms; t += PACKED_TERMS) {
            int64_t terms = min(all_terms - t, PACKED_TERMS);
            int64_t finished = min(i - t, terms);
            strip s = {packed,
                       .u = p.c + t,
                       .c = p.c + i,
                       p.ld,
                       finished,
                       terms - finished,
                       .last = height - (vecs - 1) * VEC};
            WITH_CONSTANT(vecs, STRIP_VECS, pack_strip, p.l + i + t * p.ld, p.ld, terms, s.last,
                          packed);
            go_across(&s, vecs, p.columns);
        }
    }
}
