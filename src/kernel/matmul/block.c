/* The level-3 product of one block of terms, a register tile at a time. */
#include "kernel/matmul/tile.h"

/* The last vector of each column has `last` rows. A load must wait for any masked store whose spare
 * lanes it meets, so all the loads go first. */
INLINE void update_tile(int vecs, int columns, update u, vec tile[][TILE_VECS], const scalar *c,
                        int64_t ldc, int64_t last) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs)
            tile[j][v] = updated(&u, tile[j][v], c + v * VEC, v == vecs - 1 ? last : VEC);
        c = in_register(c + ldc);
    }
}

/* The cases of alpha and beta become constants, so that they are tested once for the tile. */
INLINE void update_by_case(int vecs, int columns, bool real_alpha, update u, vec tile[][TILE_VECS],
                           const scalar *c, int64_t ldc, int64_t last) {
    u.alpha.is_real = real_alpha;
    if (!u.reads)
        update_tile(vecs, columns, (update){u.alpha, u.beta, false, false}, tile, c, ldc, last);
    else if (u.scales)
        update_tile(vecs, columns, (update){u.alpha, u.beta, true, true}, tile, c, ldc, last);
    else
        update_tile(vecs, columns, (update){u.alpha, u.beta, true, false}, tile, c, ldc, last);
}

INLINE void store_tile(int vecs, int columns, const block_product *p, column_sums *sums, scalar *c,
                       int64_t last) {
    int64_t ldc = p->to.ldc;
    factor signs = signs_of_product(p->a_conjugated, p->b_conjugated);
    vec tile[TILE_COLUMNS][TILE_VECS];
    UNROLLED (j, columns)
        UNROLLED (v, vecs) tile[j][v] = sum_of(sums[j], v, signs);
    if (p->to.alpha) {
        update u = update_with(p->to.alpha, p->to.beta);
        if (is_by_real(u.alpha))
            update_by_case(vecs, columns, true, u, tile, c, ldc, last);
        else
            update_by_case(vecs, columns, false, u, tile, c, ldc, last);
    }
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) v_store_first(c + v * VEC, tile[j][v], v == vecs - 1 ? last : VEC);
        c = (scalar *)in_register(c + ldc);
    }
}

INLINE void move_paused(int vecs, int columns, bool out, column_sums *sums, scalar *paused) {
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS) {
            UNROLLED (v, vecs) {
                scalar *at = paused + ((j * PARTS + part) * vecs + v) * VEC;
                if (out)
                    v_store(at, sums[j][part][v]);
                else
                    sums[j][part][v] = v_load(at);
            }
        }
    }
}

/* A tile's operands, at its next term. */
typedef struct {
    mask last;
    const scalar *a, *b;
    int64_t a_step, b_step, ldb;
    const char *wanted;
    int64_t wanted_step;
} cursor;

/* What a run of terms prefetches. The largest tile reads A as fast as the L2 cache gives it. */
typedef enum { NOTHING, OWN_A, AND_WANTED } fetching;

INLINE bool is_largest(int columns, bool cut) {
    return VEC_BYTES == 64 && !cut && columns == TILE_COLUMNS;
}

INLINE void add_terms(int vecs, int columns, bool cut, fetching fetches, int64_t count, cursor *at,
                      column_sums *sums) {
    do {
        if (fetches && is_largest(columns, cut))
            UNROLLED (v, vecs) __builtin_prefetch(at->a + 4 * at->a_step + v * VEC);
        if (fetches == AND_WANTED) {
            __builtin_prefetch(at->wanted, 0, 2);
            at->wanted += at->wanted_step;
        }
        vec rows[TILE_VECS];
        load_rows(vecs, cut, at->last, at->a, rows);
        add_term(vecs, columns, rows, at->b, at->ldb, sums);
        at->a += at->a_step;
        at->b += at->b_step;
    } while (--count);
}

INLINE int64_t strips_in(const block_product *p) {
    return (p->rows + TILE_ROWS - 1) >> TILE_ROWS_LOG2;
}

/* A burst of prefetches would stall the loop, so they come a few at a time: in each run of terms, a
 * column of this tile of C, and a piece of this strip's share of the next columns of B. */
INLINE void add_far_terms(int vecs, int columns, bool cut, const block_product *p, int64_t strip,
                          const scalar *c, cursor *at, column_sums *sums) {
    enum { LONGEST_RUN = DEPTH / RUNS };
    int64_t run = max((p->depth + RUNS - 1) / RUNS, 2);
    const scalar *later_b = at->b + columns * at->ldb;
    int64_t all_strips = strips_in(p);
    bool fetches_a = is_largest(columns, cut) && p->depth >= 48; /* or it stays in L1 */
    for (int64_t left = p->depth, turn = 1; left > 0; left -= run, later_b += run) {
        UNROLLED (line, (vecs * VEC + LINE - 1) / LINE) __builtin_prefetch(c + line * LINE, 1);
        __builtin_prefetch(c + vecs * VEC - 1, 1);
        if (turn++ < columns) c += p->to.ldc;
        for (int64_t j = strip; j < TILE_COLUMNS && at->b_step == 1; j += all_strips)
            UNROLLED (line, LONGEST_RUN / LINE)
                __builtin_prefetch(later_b + j * at->ldb + line * LINE, 0, 2);
        forecast *f = p->far;
        int64_t index = f->index++;
        if (index >= 0 && index < f->count) {
            at->wanted = (const char *)(f->first + index * f->step);
            at->wanted_step = min((f->length + LINE) * SCALAR_BYTES / LONGEST_RUN, 64);
            __builtin_prefetch(f->first + index * f->step + f->length - 1, 0, 2);
            add_terms(vecs, columns, cut, AND_WANTED, min(run, left), at, sums);
        } else if (fetches_a) {
            add_terms(vecs, columns, cut, OWN_A, min(run, left), at, sums);
        } else {
            add_terms(vecs, columns, cut, NOTHING, min(run, left), at, sums);
        }
    }
}

INLINE scalar *paused_tile(int columns, const block_product *p, int64_t strip, int64_t j) {
    return p->paused + (j * strips_in(p) + strip * columns) * (PARTS * TILE_ROWS);
}

INLINE void multiply_tile(int vecs, int columns, bool cut, const block_product *p, int64_t strip,
                          int64_t j) {
    int64_t last = cut ? p->rows - strip * TILE_ROWS - (vecs - 1) * VEC : VEC;
    scalar *c = p->to.c + strip * TILE_ROWS + j * p->to.ldc;
    cursor at = {.last = first_scalars(last),
                 .a = p->a + strip * p->a_strip_step,
                 .b = p->b + j * p->ldb,
                 .a_step = p->a_step,
                 .b_step = p->b_step,
                 .ldb = p->ldb};
    column_sums sums[TILE_COLUMNS];
    if (__builtin_expect(p->resumes, false))
        move_paused(vecs, columns, false, sums, paused_tile(columns, p, strip, j));
    else
        clear_tile(vecs, columns, sums);
    if (p->far)
        add_far_terms(vecs, columns, cut, p, strip, c, &at, sums);
    else
        add_terms(vecs, columns, cut, NOTHING, p->depth, &at, sums);
    if (__builtin_expect(p->pauses, false))
        move_paused(vecs, columns, true, sums, paused_tile(columns, p, strip, j));
    else if (vecs == 1 && VEC > QUAD && last == VEC / 2) /* which needs no masked store */
        store_tile(vecs, columns, p, sums, c, VEC / 2);
    else
        store_tile(vecs, columns, p, sums, c, last);
}

/* With 0 vectors, all the strips before `strip`, which are whole. Otherwise that last one. */
INLINE void multiply_tiles(int vecs, int columns, const block_product *p, int64_t strip,
                           int64_t j) {
    if (vecs > TILE_VECS || columns > TILE_COLUMNS) return;
    if (vecs > 0) multiply_tile(vecs, columns, true, p, strip, j);
    for (int64_t whole = 0; vecs == 0 && whole < strip; whole++)
        multiply_tile(TILE_VECS, columns, false, p, whole, j);
}

/* In one function, the shapes would compete for registers and share a long prologue. */
typedef void tiles_kernel(const block_product *p, int64_t strip, int64_t j);
#define DEFINE_SHAPE(v, c)                                                                         \
    static void tiles_##v##_##c(const block_product *p, int64_t strip, int64_t j) {                \
        multiply_tiles(v, c, p, strip, j);                                                         \
    }
EACH_SHAPE(DEFINE_SHAPE)
static tiles_kernel *const shapes[6][5] = {EACH_SHAPE(LIST_SHAPE)};

NOT_INLINE void multiply_many(const block_product *p) {
    int64_t whole = p->rows >> TILE_ROWS_LOG2;
    int64_t vecs = ((p->rows & (TILE_ROWS - 1)) + VEC - 1) >> VEC_LOG2;
    for (int64_t j = 0, width = 0; j < p->columns; j += width) {
        width = next_tile_width(p->columns - j, TILE_COLUMNS);
        if (whole) shapes[width - 1][0](p, whole, j);
        if (vecs) shapes[width - 1][vecs](p, whole, j);
    }
}

void PER_ISA(multiply_block)(const block_product *p) {
    if (p->columns <= TILE_COLUMNS && p->rows <= TILE_ROWS)
        shapes[p->columns - 1][(p->rows + VEC - 1) >> VEC_LOG2](p, 0, 0);
    else
        multiply_many(p);
}
