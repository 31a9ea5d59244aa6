/* Small products straight from memory. Members go in rounds of about 1 KiB an operand, so that one
 * call serves all their tiles of a shape. Each tile prefetches its share of the next round. */
#include "kernel/batch/kernels.h"
#include "kernel/matmul/tile.h"

enum { LINES_IN_ROUND = 16 };
enum { A, B, C, OPERANDS };
typedef const scalar *member_starts[OPERANDS];

typedef struct {
    update u;
    factor signs;
    int64_t m, k, lda, b_step, ldb, ldc, members;
    int64_t span[OPERANDS], fetches, fetch_bytes[OPERANDS]; /* the fetches of each tile */
    member_starts *now, *next;
} plan;

/* A member's tiles of one shape. */
typedef struct region {
    void (*multiply)(const plan *w, const struct region *r);
    int64_t first_row, first_column, end_column, tiles_before;
} region;

/* The last vector starts at row `last`, and may overlap the one before, so the loads go first. */
INLINE void store_tile(int vecs, int columns, const plan *w, bool reads, bool scales,
                       column_sums *sums, scalar *c, int64_t last, int64_t count) {
    update u = {w->u.alpha, w->u.beta, reads, scales};
    UNROLLED (j, columns) {
        scalar *at[TILE_VECS];
        vec column[TILE_VECS];
        UNROLLED (v, vecs) at[v] = c + (v < vecs - 1 ? v * VEC : last);
        UNROLLED (v, vecs) column[v] = updated(&u, sum_of(sums[j], v, w->signs), at[v], count);
        UNROLLED (v, vecs) v_store_first(at[v], column[v], count);
        c = (scalar *)in_register(c + w->ldc);
    }
}

INLINE void fetch(const plan *w, const char **wanted) {
    UNROLLED (o, OPERANDS) __builtin_prefetch(wanted[o], 0, 2);
    UNROLLED (o, OPERANDS) wanted[o] += w->fetch_bytes[o];
}

/* The tallest tiles fetch between their terms: on Zen 5, so long a burst doubles the time. */
INLINE void multiply_tile(int vecs, int columns, const plan *w, int64_t member, const char **wanted,
                          int64_t i, int64_t j, int64_t count) {
    for (int64_t left = w->fetches - (vecs == 4) * w->k; left > 0; left--) fetch(w, wanted);
    const scalar *a = w->now[member][A] + i, *b = w->now[member][B] + j * w->ldb;
    scalar *c = (scalar *)w->now[member][C] + i + j * w->ldc;
    int64_t last = vecs > 1 ? min((vecs - 1) * VEC, w->m - VEC - i) : 0, left = w->k;
    column_sums sums[TILE_COLUMNS];
    clear_tile(vecs, columns, sums);
    do {
        if (vecs == 4 && left <= w->fetches) fetch(w, wanted);
        vec rows[TILE_VECS];
        UNROLLED (v, vecs)
            rows[v] = v_in_register(v_load_first(a + (v < vecs - 1 ? v * VEC : last), count));
        add_term(vecs, columns, rows, b, w->ldb, sums);
        a += w->lda, b += w->b_step;
    } while (--left);
    if (!w->u.reads)
        store_tile(vecs, columns, w, false, false, sums, c, last, count);
    else if (w->u.scales)
        store_tile(vecs, columns, w, true, true, sums, c, last, count);
    else
        store_tile(vecs, columns, w, true, false, sums, c, last, count);
}

/* With 0 vectors, the rows do not fill one. */
INLINE void multiply_region(int vecs, int columns, const plan *w, const region *r) {
    if (vecs > TILE_VECS || columns > TILE_COLUMNS || (!vecs && (VEC == 1 || LINE_VECS == 1)))
        return;
    for (int64_t member = 0; member < w->members; member++) {
        int64_t fetched = r->tiles_before * w->fetches, i = r->first_row, j = r->first_column;
        const char *wanted[OPERANDS];
        UNROLLED (o, OPERANDS) wanted[o] = (char *)w->next[member][o] + fetched * w->fetch_bytes[o];
        do {
            if (vecs > 0 || VEC == 2 || w->m == VEC / 2)
                multiply_tile(vecs + !vecs, columns, w, member, wanted, i, j, vecs ? VEC : VEC / 2);
            else
                multiply_tile(1, columns, w, member, wanted, i, j, w->m & (VEC - 1));
            if (vecs < TILE_VECS || (i += TILE_ROWS) >= w->m) i = r->first_row, j += columns;
        } while (j < r->end_column);
    }
}

#define DEFINE_SHAPE(v, c)                                                                         \
    static void tiles_##v##_##c(const plan *w, const region *r) { multiply_region(v, c, w, r); }
EACH_SHAPE(DEFINE_SHAPE)
static void (*const shapes[6][5])(const plan *, const region *) = {EACH_SHAPE(LIST_SHAPE)};

/* A short strip comes first, so that the last vector has one to overlap in its own tile. Widths
 * differ by at most one. Returns the number of regions. */
static int plan_regions(int64_t n, plan *w, region regions[4]) {
    int64_t vecs = divide_up(w->m, VEC), short_vecs = vecs % TILE_VECS, tiles = 0;
    int64_t across = divide_up(n, TILE_COLUMNS), narrow = n / across, wide = n % across;
    int count = 0;
    for (int part = 0; part < 4; part++) {
        bool tall = part & 1, widens = part & 2;
        int64_t down = tall ? vecs / TILE_VECS : short_vecs > 0, width = narrow + widens;
        int64_t along = widens ? wide : across - wide, j = widens ? n - wide * width : 0;
        if (down * along == 0) continue;
        regions[count++] = (region){shapes[width - 1][tall ? TILE_VECS : short_vecs - (w->m < VEC)],
                                    tall * short_vecs * VEC, j, j + along * width, tiles};
        tiles += down * along;
    }
    int64_t lines = divide_up(max(max(w->span[A], w->span[B]), max(w->span[C], 1)), LINE);
    w->members = divide_up(LINES_IN_ROUND, lines);
    w->fetches = divide_up(lines, max(tiles, 1));
    UNROLLED (o, OPERANDS)
        w->fetch_bytes[o] = divide_up(w->span[o] * SCALAR_BYTES, max(w->fetches * tiles, 1));
    return count;
}

/* What lies between the columns is fetched too, or if that is much, nothing. */
INLINE int64_t span_of(int64_t rows, int64_t columns, int64_t ld, bool transposed) {
    int64_t run = transposed ? columns : rows, runs = transposed ? rows : columns;
    return ld <= 2 * run + LINE / 2 ? (runs - 1) * ld + run : 0;
}

/* Beyond the last member, it guesses that the next group's lie end to end with these. */
INLINE void find_next(const matmul *p, const matmul_members *all, int64_t first, const plan *w) {
    for (int64_t i = 0; i < w->members; i++) {
        int64_t member = min(first + i, all->count - 1), beyond = first + i - member;
        w->next[i][A] = (const scalar *)member_of(p->a.base, &all->a, member) + beyond * w->span[A];
        w->next[i][B] = (const scalar *)member_of(p->b.base, &all->b, member) + beyond * w->span[B];
        w->next[i][C] = (const scalar *)member_of(p->c, &all->c, member) + beyond * w->span[C];
    }
}

/* Writes whole squares, whose spare rows repeat the last. */
INLINE scalar *transposed_into(scalar *to, int64_t ld, const scalar *a, int64_t lda, int64_t m,
                               int64_t k) {
    for (int64_t i = 0; i < m; i += VEC) {
        for (int64_t t = 0; t < k; t += VEC) {
            mask terms = first_scalars(min(k - t, VEC));
            vec square[VEC];
            UNROLLED (r, VEC) square[r] = v_load_masked(a + min(i + r, m - 1) * lda + t, terms);
            v_transpose(square);
            UNROLLED (c, VEC) v_store(to + i + (t + c) * ld, square[c]);
        }
    }
    return to;
}

static void multiply_small(const matmul *p, const matmul_members *all, range members) {
    _Alignas(64) scalar room[MOST_PACKED];
    member_starts starts[2][LINES_IN_ROUND];
    plan w = {.u = update_with(p->alpha, p->beta),
              .signs = signs_of_product(p->a.conjugated, p->b.conjugated),
              .m = p->m,
              .k = p->k,
              .lda = p->a.transposed ? round_up(p->m, VEC) : p->a.step,
              .b_step = p->b.transposed ? p->b.step : 1,
              .ldb = p->b.transposed ? 1 : p->b.step,
              .ldc = p->ldc,
              .span = {span_of(p->m, p->k, p->a.step, p->a.transposed),
                       span_of(p->k, p->n, p->b.step, p->b.transposed),
                       span_of(p->m, p->n, p->ldc, false)},
              .next = starts[0]};
    region regions[4];
    int count = plan_regions(p->n, &w, regions);
    int64_t packed = round_up(p->m, VEC) * round_up(p->k, VEC);
    if (p->a.transposed) w.members = min(w.members, MOST_PACKED / packed);
    for (int64_t first = members.begin; first < members.end; first += w.members) {
        w.members = min(w.members, members.end - first);
        if (!w.now) find_next(p, all, first, &w);
        w.now = w.next;
        w.next = starts[w.now == starts[0]];
        find_next(p, all, first + w.members, &w);
        for (int64_t i = 0; p->a.transposed && i < w.members; i++)
            w.now[i][A] =
                transposed_into(room + i * packed, w.lda, w.now[i][A], p->a.step, w.m, w.k);
        for (int i = 0; i < count; i++) regions[i].multiply(&w, &regions[i]);
    }
}

const batch_kernels PER_ISA(batch_kernels) = {.multiply_small = multiply_small};
