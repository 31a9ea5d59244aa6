/* The passes over the tails. Both go by pieces of rows, whose part of the reflectors stays in the
 * L1 cache while blocks of a few columns meet it. The first goes down and the second up, so each
 * starts on what the other has left in the cache.
 *
 * Throughout, `reflectors` and `width` are the block's shape, and are constants. */
#include "kernel/pivoted_qr/tails.h"

#include "simd/addresses.h"

/* Fewer rows than this would not repay a vector that only leads up to a boundary. */
enum { FEWEST_ALIGNED_ROWS = 6 * VEC };

/* The rows of a piece, counted from 0. */
typedef struct {
    const scalar *v;
    int64_t ld, rows;
    scalar *columns[WIDEST];
    const scalar *wanted;
} piece;

INLINE piece piece_of(int width, const tails *p, int first, range rows) {
    piece own = {.v = p->v + rows.begin, .ld = p->ld, .rows = length_of(rows)};
    UNROLLED (c, width) own.columns[c] = p->columns[first + c] + rows.begin;
    own.wanted = own.columns[0] + p->ahead;
    return own;
}

INLINE int64_t rows_to_boundary(const piece *p) {
    return p->rows < FEWEST_ALIGNED_ROWS ? 0 : scalars_to_boundary(p->columns[0]);
}

/* ---- Dot products ---- */

/* A complex product keeps the sums of v a and of swapped(v) a, part by part. */
typedef vec block_sums[REFLECTOR_GROUP][WIDEST][PARTS];

INLINE void add_products(int reflectors, int width, bool cut, const piece *p, int64_t i,
                         block_sums sums) {
    mask held = v_lanes_from(0);
    if (cut) held = v_lanes_from(max(-i, 0) * PARTS) & first_scalars(min(p->rows - i, VEC));
    if (reflectors == REFLECTOR_GROUP) __builtin_prefetch(p->wanted + i, 0, 2);
    vec a[WIDEST];
    UNROLLED (c, width)
        a[c] =
            v_in_register(cut ? v_load_masked(p->columns[c] + i, held) : v_load(p->columns[c] + i));
    UNROLLED (t, reflectors) {
        const scalar *from = p->v + t * p->ld + i;
        vec v = v_in_register(cut ? v_load_masked(from, held) : v_load(from));
        UNROLLED (part, PARTS) {
            UNROLLED (c, width) sums[t][c][part] = v_fma(v, a[c], sums[t][c][part]);
            v = v_swap_parts(v);
        }
    }
}

/* v a = (vr ar - vi ai, vr ai + vi ar), in which conj(v) negates vi. */
INLINE vec joined(const vec sums[PARTS], bool conjugated) {
    if (!IS_COMPLEX) return sums[0];
    vec straight = flip_signs(sums[0], imaginary_signs(!conjugated));
    vec crossed = flip_signs(sums[PARTS - 1], real_signs(conjugated));
    mask real_lanes = v_mask(0x5555);
    return v_select(real_lanes, straight, crossed) +
           v_swap_parts(v_select(real_lanes, crossed, straight));
}

/* Each vector of a line has a sweep of its own, so that the block can be as wide with narrow
 * registers. Lines start where the addresses suit, which only rotates their running sums. */
INLINE void dot_block(int reflectors, int width, const tails *all, int first, range rows,
                      per_column *dots) {
    piece p = piece_of(width, all, first, rows);
    int64_t start = rows_to_boundary(&p);
    if (start > 0) start -= VEC;
    vec lines[REFLECTOR_GROUP][WIDEST][LINE_VECS];
    for (int place = 0; place < LINE_VECS; place++) {
        block_sums sums;
        UNROLLED (t, reflectors)
            UNROLLED (c, width)
                UNROLLED (part, PARTS) sums[t][c][part] = v_zero();
        int64_t i = start + place * VEC;
        if (i < 0) {
            add_products(reflectors, width, true, &p, i, sums);
            i += LINE;
        }
        for (; i + VEC <= p.rows; i += LINE) add_products(reflectors, width, false, &p, i, sums);
        if (i < p.rows) add_products(reflectors, width, true, &p, i, sums);
        UNROLLED (t, reflectors)
            UNROLLED (c, width) lines[t][c][place] = joined(sums[t][c], all->conjugated);
    }
    UNROLLED (t, reflectors) {
        vec folded[WIDEST];
        UNROLLED (c, width) folded[c] = fold_line(lines[t][c]);
        scalar *total = dots[t].of + first;
        v_store_piece(total, v_load_piece(total, width) + v_fold(folded, width), width);
    }
}

/* ---- Updates ---- */

typedef factor block_factors[REFLECTOR_GROUP][WIDEST];

INLINE void add_multiples(int reflectors, int width, const piece *p, int64_t i, int64_t count,
                          block_factors f) {
    if (reflectors == REFLECTOR_GROUP) __builtin_prefetch(p->wanted + i, 0, 2);
    vec a[WIDEST];
    UNROLLED (c, width) a[c] = v_load_first(p->columns[c] + i, count);
    UNROLLED (t, reflectors) {
        vec v = v_in_register(v_load_first(p->v + t * p->ld + i, count));
        UNROLLED (c, width) a[c] = multiply_add(v, f[t][c], a[c]);
    }
    UNROLLED (c, width) v_store_first(p->columns[c] + i, a[c], count);
}

INLINE void update_block(int reflectors, int width, const tails *all, int first, range rows,
                         per_column *coefficients) {
    piece p = piece_of(width, all, first, rows);
    block_factors f;
    UNROLLED (t, reflectors)
        UNROLLED (c, width) f[t][c] = factor_all(coefficients[t].of + first + c, signs_for(false));
    int64_t start = rows_to_boundary(&p);
    int64_t last = (p.rows - start) & (VEC - 1);
    int64_t i = p.rows - last;
    if (last > 0) add_multiples(reflectors, width, &p, i, last, f);
    for (; i > start; i -= VEC) add_multiples(reflectors, width, &p, i - VEC, VEC, f);
    if (start > 0) add_multiples(reflectors, width, &p, 0, start & (VEC - 1), f);
}

/* ---- The shapes ---- */

/* In one function, the shapes would compete for registers and share a long prologue. Those that a
 * type or an instruction set lacks are empty. */
typedef void block_kernel(const tails *p, int first, range rows, per_column *scalars);
#define DEFINE_SHAPE(block, r, w)                                                                  \
    static void block##_##r##_##w(const tails *p, int first, range rows, per_column *scalars) {    \
        if ((r) <= REFLECTOR_GROUP && (w) <= WIDEST) block(r, w, p, first, rows, scalars);         \
    }
#define LIST_SHAPE(block, r, w) [(r)-1][(w) / 2] = block##_##r##_##w,
#define WIDTHS(f, block, r) f(block, r, 1) f(block, r, 2) f(block, r, 4)
#define EACH_SHAPE(f, block)                                                                       \
    WIDTHS(f, block, 1) WIDTHS(f, block, 2) WIDTHS(f, block, 3) WIDTHS(f, block, 4)
typedef block_kernel *const shape_table[4][3];

EACH_SHAPE(DEFINE_SHAPE, dot_block)
EACH_SHAPE(DEFINE_SHAPE, update_block)
static shape_table dot_shapes = {EACH_SHAPE(LIST_SHAPE, dot_block)};
static shape_table update_shapes = {EACH_SHAPE(LIST_SHAPE, update_block)};

INLINE void run_blocks(shape_table shapes, const tails *p, range rows, per_column *scalars) {
    for (int first = 0, width = WIDEST; first < p->count; first += width) {
        while (width > p->count - first) width /= 2;
        shapes[p->reflectors - 1][width / 2](p, first, rows, scalars);
    }
}

void PER_ISA(dot_tails)(const tails *p, per_column *dots) {
    UNROLLED (t, REFLECTOR_GROUP) dots[t].lanes = v_zero();
    for (int64_t i = p->rows.begin; i < p->rows.end; i += DOT_DEPTH)
        run_blocks(dot_shapes, p, (range){i, min(i + DOT_DEPTH, p->rows.end)}, dots);
}

void PER_ISA(add_to_tails)(const tails *p, const per_column *f) {
    for (int64_t i = p->rows.end; i > p->rows.begin; i -= DOT_DEPTH)
        run_blocks(update_shapes, p, (range){max(i - DOT_DEPTH, p->rows.begin), i},
                   (per_column *)f);
}
