/* Small products straight from memory. kernels.h has the method. */
#include "kernel/batch/kernels.h"
#include "kernel/matmul/registers.h"

enum {
    /* A round has just enough members for their largest operand to take this many cache lines. */
    LINES_IN_ROUND = 16,
    /* Register blocks of this many vectors prefetch between their terms. Before the first term,
     * their share would be so long a burst that it doubles the time on Zen 5. */
    VECS_TO_SPREAD_FETCHES = 4,
    /* In place of a number of vectors: the rows do not fill one. */
    PART_OF_A_VECTOR = 0,
    MOST_REGIONS = 4,
};

enum { A, B, C, OPERANDS };
typedef const scalar *member_starts[OPERANDS];

/* A round of members, and all that they have in common. */
typedef struct {
    update u;
    factor signs;
    int64_t m, k, lda;
    int64_t b_step, ldb; /* from term to term of op(B), and from column to column */
    int64_t ldc;
    int64_t members;
    int64_t span[OPERANDS]; /* the elements to prefetch of each member; see span_of */
    /* Each register block prefetches this many times from each operand, so many bytes apart. */
    int64_t fetches, fetch_bytes[OPERANDS];
    member_starts *now, *next; /* of each member of this round, and of the next */
} member_round;

/* A member's register blocks of one shape. Tall ones go down to the last row. */
typedef struct region {
    void (*multiply)(const member_round *w, const struct region *r);
    int64_t first_row, first_column, end_column;
    int64_t blocks_before; /* in the earlier regions, which prefetch what comes before */
} region;

/* ---- One register block ----
 *
 * Its vectors have `count` rows each. The last starts at row `last` of the block, and may overlap
 * the one before. */

INLINE int64_t row_of_vector(int v, int vecs, int64_t last) {
    return v < vecs - 1 ? v * VEC : last;
}

/* Because of that overlap, all of a column's loads go before its stores. */
INLINE void store_block(int vecs, int columns, const member_round *w, bool reads, bool scales,
                        column_sums *sums, scalar *c, int64_t last, int64_t count) {
    update u = {w->u.alpha, w->u.beta, reads, scales};
    UNROLLED (j, columns) {
        scalar *at[STRIP_VECS];
        vec column[STRIP_VECS];
        UNROLLED (v, vecs) at[v] = c + row_of_vector(v, vecs, last);
        UNROLLED (v, vecs) column[v] = updated(&u, sum_of(sums[j], v, w->signs), at[v], count);
        UNROLLED (v, vecs) v_store_first(at[v], column[v], count);
        c = (scalar *)in_register(c + w->ldc);
    }
}

/* One step through each operand of a member of the next round, into the L2 cache. */
INLINE void fetch_ahead(const member_round *w, const char **wanted) {
    UNROLLED (o, OPERANDS) __builtin_prefetch(wanted[o], 0, 2);
    UNROLLED (o, OPERANDS) wanted[o] += w->fetch_bytes[o];
}

/* The block whose corner is row i and column j of a member's C. */
INLINE void multiply_block(int vecs, int columns, const member_round *w, int64_t member,
                           const char **wanted, int64_t i, int64_t j, int64_t count) {
    bool spreads_fetches = vecs == VECS_TO_SPREAD_FETCHES;
    int64_t early_fetches = spreads_fetches ? w->fetches - w->k : w->fetches;
    for (int64_t left = early_fetches; left > 0; left--) fetch_ahead(w, wanted);

    const scalar *a = w->now[member][A] + i;
    const scalar *b = w->now[member][B] + j * w->ldb;
    scalar *c = (scalar *)w->now[member][C] + i + j * w->ldc;
    int64_t last = vecs > 1 ? min((vecs - 1) * VEC, w->m - VEC - i) : 0;
    int64_t terms_left = w->k;
    column_sums sums[PANEL_COLUMNS];
    clear_sums(vecs, columns, sums);
    do {
        if (spreads_fetches && terms_left <= w->fetches) fetch_ahead(w, wanted);
        vec rows[STRIP_VECS];
        UNROLLED (v, vecs)
            rows[v] = v_in_register(v_load_first(a + row_of_vector(v, vecs, last), count));
        add_term(vecs, columns, rows, b, w->ldb, sums);
        a += w->lda;
        b += w->b_step;
        terms_left--;
    } while (terms_left != 0);

    if (!w->u.reads)
        store_block(vecs, columns, w, false, false, sums, c, last, count);
    else if (w->u.scales)
        store_block(vecs, columns, w, true, true, sums, c, last, count);
    else
        store_block(vecs, columns, w, true, false, sums, c, last, count);
}

/* ---- One region of a round ---- */

/* The table of shapes has more than this instruction set can use, and the others stay empty. */
INLINE bool is_possible(int vecs, int columns) {
    if (vecs == PART_OF_A_VECTOR && (VEC == 1 || LINE_VECS == 1)) return false;
    return vecs <= STRIP_VECS && columns <= PANEL_COLUMNS;
}

/* The region's blocks that start at column j. */
INLINE void multiply_down(int vecs, int columns, const member_round *w, int64_t member,
                          const char **wanted, int64_t first_row, int64_t j) {
    if (vecs == STRIP_VECS) {
        int64_t i = first_row;
        do {
            multiply_block(vecs, columns, w, member, wanted, i, j, VEC);
            i += STRIP_ROWS;
        } while (i < w->m);
    } else if (vecs != PART_OF_A_VECTOR) {
        multiply_block(vecs, columns, w, member, wanted, first_row, j, VEC);
    } else if (VEC == 2 || w->m == VEC / 2) {
        /* With a constant count, half a vector needs no mask. */
        multiply_block(1, columns, w, member, wanted, first_row, j, VEC / 2);
    } else {
        /* This count is m, in a form that tells the compiler that it is below VEC. */
        multiply_block(1, columns, w, member, wanted, first_row, j, w->m & (VEC - 1));
    }
}

/* No region is empty, so its loops make their tests at the end. */
INLINE void multiply_region(int vecs, int columns, const member_round *w, const region *r) {
    if (!is_possible(vecs, columns)) return;
    for (int64_t member = 0; member < w->members; member++) {
        int64_t fetched = r->blocks_before * w->fetches;
        const char *wanted[OPERANDS];
        UNROLLED (o, OPERANDS) wanted[o] = (char *)w->next[member][o] + fetched * w->fetch_bytes[o];
        int64_t j = r->first_column;
        do {
            multiply_down(vecs, columns, w, member, wanted, r->first_row, j);
            j += columns;
        } while (j < r->end_column);
    }
}

/* A function for each shape, in a table by the columns less one, and by the vectors. */
#define DEFINE_SHAPE(v, c)                                                                         \
    static void shape_##v##_##c(const member_round *w, const region *r) {                          \
        multiply_region(v, c, w, r);                                                               \
    }
EACH_SHAPE(DEFINE_SHAPE)
static void (*const shapes[6][5])(const member_round *, const region *) = {EACH_SHAPE(LIST_SHAPE)};

/* ---- Once for all the members ---- */

typedef struct {
    region regions[MOST_REGIONS];
    int count;
    int64_t blocks; /* in all the regions */
} region_list;

/* Adds the regions for `across` blocks of one width, from column j on. The short blocks come first,
 * so that the last vector has one to overlap within its own block. */
INLINE void add_regions(region_list *list, int64_t m, int64_t j, int64_t across, int64_t width) {
    if (across == 0) return;
    int64_t vecs = divide_up(m, VEC);
    int64_t short_vecs = vecs % STRIP_VECS;
    int64_t tall_blocks = vecs / STRIP_VECS;
    region r = {.first_column = j, .end_column = j + across * width};
    if (short_vecs > 0) {
        r.multiply = shapes[width - 1][m < VEC ? PART_OF_A_VECTOR : short_vecs];
        r.blocks_before = list->blocks;
        list->regions[list->count++] = r;
        list->blocks += across;
    }
    if (tall_blocks > 0) {
        r.multiply = shapes[width - 1][STRIP_VECS];
        r.first_row = short_vecs * VEC;
        r.blocks_before = list->blocks;
        list->regions[list->count++] = r;
        list->blocks += across * tall_blocks;
    }
}

/* Takes as few blocks across as will do, with widths that differ by at most one. */
INLINE void cover_with_regions(region_list *list, int64_t m, int64_t n) {
    int64_t across = divide_up(n, PANEL_COLUMNS);
    int64_t width = n / across;
    int64_t wider = n % across;
    list->count = 0;
    list->blocks = 0;
    add_regions(list, m, 0, across - wider, width);
    add_regions(list, m, (across - wider) * width, wider, width + 1);
}

/* The elements from the first of op(X), which is rows by columns, to the last. What lies between
 * the columns is prefetched too. If that is more than the columns themselves, give or take half a
 * cache line, the span is 0 and nothing is prefetched. */
INLINE int64_t span_of(int64_t rows, int64_t columns, int64_t ld, bool transposed) {
    int64_t run = transposed ? columns : rows;
    int64_t runs = transposed ? rows : columns;
    return ld <= 2 * run + CACHE_LINE / 2 ? (runs - 1) * ld + run : 0;
}

/* Sets the size of a round, and shares a member's prefetches among its register blocks. */
INLINE void size_rounds(member_round *w, int64_t blocks) {
    int64_t largest = max(max(w->span[A], w->span[B]), max(w->span[C], 1));
    int64_t lines = divide_up(largest, CACHE_LINE);
    w->members = divide_up(LINES_IN_ROUND, lines);
    w->fetches = divide_up(lines, max(blocks, 1));
    UNROLLED (o, OPERANDS)
        w->fetch_bytes[o] = divide_up(w->span[o] * SCALAR_BYTES, max(w->fetches * blocks, 1));
}

/* ---- The rounds ---- */

/* Finds the operands of the round that starts at member `first`. Beyond the batch's last member,
 * it guesses that those of the next group lie end to end with these. A guess is only prefetched. */
INLINE void find_next_round(const matmul *p, const matmul_members *all, int64_t first,
                            const member_round *w) {
    for (int64_t i = 0; i < w->members; i++) {
        int64_t member = min(first + i, all->count - 1);
        int64_t beyond = first + i - member;
        const scalar *a = member_of(p->a.base, &all->a, member);
        const scalar *b = member_of(p->b.base, &all->b, member);
        const scalar *c = member_of(p->c, &all->c, member);
        w->next[i][A] = a + beyond * w->span[A];
        w->next[i][B] = b + beyond * w->span[B];
        w->next[i][C] = c + beyond * w->span[C];
    }
}

/* Packs op(A), which is m by k, from its transpose. It writes whole pieces of VEC by VEC, whose
 * spare rows repeat the last. */
INLINE void pack_transposed(scalar *to, int64_t ld, const scalar *a, int64_t lda, int64_t m,
                            int64_t k) {
    for (int64_t i = 0; i < m; i += VEC) {
        for (int64_t t = 0; t < k; t += VEC) {
            mask terms = first_scalars(min(k - t, VEC));
            vec piece[VEC];
            UNROLLED (r, VEC) piece[r] = v_load_masked(a + min(i + r, m - 1) * lda + t, terms);
            v_transpose(piece);
            UNROLLED (c, VEC) v_store(to + i + (t + c) * ld, piece[c]);
        }
    }
}

static void multiply_small(const matmul *p, const matmul_members *all, range members) {
    int64_t packed = round_up(p->m, VEC) * round_up(p->k, VEC); /* the elements of one A */
    assert(p->k > 0 && packed <= MOST_PACKED);
    assert(p->m >= VEC || LINE_VECS > 1);
    _Alignas(CACHE_LINE_BYTES) scalar room[MOST_PACKED];
    member_starts starts[2][LINES_IN_ROUND]; /* which take turns as `now` and `next` */
    member_round w = {.u = update_with(p->alpha, p->beta),
                      .signs = signs_of_product(p->a.conjugated, p->b.conjugated),
                      .m = p->m,
                      .k = p->k,
                      .lda = p->a.transposed ? round_up(p->m, VEC) : p->a.step,
                      .b_step = p->b.transposed ? p->b.step : 1,
                      .ldb = p->b.transposed ? 1 : p->b.step,
                      .ldc = p->ldc,
                      .span = {[A] = span_of(p->m, p->k, p->a.step, p->a.transposed),
                               [B] = span_of(p->k, p->n, p->b.step, p->b.transposed),
                               [C] = span_of(p->m, p->n, p->ldc, false)},
                      .now = starts[0],
                      .next = starts[1]};
    region_list cover;
    cover_with_regions(&cover, p->m, p->n);
    size_rounds(&w, cover.blocks);
    if (p->a.transposed) w.members = min(w.members, MOST_PACKED / packed);

    w.members = min(w.members, length_of(members));
    find_next_round(p, all, members.begin, &w);
    for (int64_t first = members.begin; first < members.end; first += w.members) {
        w.members = min(w.members, members.end - first);
        SWAP(w.now, w.next);
        find_next_round(p, all, first + w.members, &w);
        if (p->a.transposed) {
            for (int64_t i = 0; i < w.members; i++) {
                pack_transposed(room + i * packed, w.lda, w.now[i][A], p->a.step, w.m, w.k);
                w.now[i][A] = room + i * packed;
            }
        }
        for (int i = 0; i < cover.count; i++) cover.regions[i].multiply(&w, &cover.regions[i]);
    }
}

const batch_kernels PER_ISA(batch_kernels) = {.multiply_small = multiply_small};
