/* A rank update, a column at a time. kernels.h has the method. `rank` is the number of outer
 * products, 1 or 2, and is a constant wherever it is passed. */
#include "kernel/rank/kernels.h"

/* ---- The formula ---- */

/* One outer product, whose element (i, j) is down[i] (alpha across[j]). */
typedef struct {
    in_vector down, across;
    scaling alpha;     /* This also conjugates across[j], if need be. */
    factor down_signs; /* And these conjugate down[i]. */
    factor of_column;  /* alpha across[j], for the present column */
} outer_product;

INLINE outer_product outer_product_of(in_vector down, bool down_conjugated, scalar alpha,
                                      in_vector across, bool across_conjugated) {
    scaling by_alpha = scaling_by(&alpha, across_conjugated);
    return (outer_product){.down = down,
                           .across = across,
                           .alpha = by_alpha,
                           .down_signs = signs_for(down_conjugated),
                           .of_column = by_alpha.by};
}

INLINE factor factors_of_columns(const outer_product *product, vec across) {
    return factor_each(scaled(across, product->alpha), product->down_signs);
}

INLINE void start_column(outer_product *product, int64_t j) {
    vec across = v_load_repeated(product->across.first + j * product->across.inc, 1);
    product->of_column = factors_of_columns(product, across);
}

/* Adds rows i on of the present column to `a`. `count` is a constant power of two up to VEC, and is
 * 1 unless the vector that runs down is contiguous. */
INLINE vec add_product(const outer_product *product, vec a, int64_t i, int count) {
    vec down = v_load_repeated(product->down.first + i * product->down.inc, count);
    if (IS_COMPLEX) down = v_in_register(down); /* It is used twice. */
    return multiply_add(down, product->of_column, a);
}

INLINE vec add_products(int rank, const outer_product *products, vec a, int64_t i, int count) {
    a = add_product(&products[0], a, i, count);
    if (rank == 2) a = add_product(&products[1], a, i, count);
    return a;
}

INLINE vec updated_piece(int rank, const outer_product *products, const scalar *column, int64_t i,
                         int count) {
    return add_products(rank, products, v_load_repeated(column + i, count), i, count);
}

/* ---- One column ---- */

enum { VECS_IN_CACHE_LINE = CACHE_LINE / VEC };

/* Beyond the L1 cache, runs of loads and of stores are served faster than a mixture. So the body of
 * a long column of rank 1 loads a group of registers before it stores any. */
enum { LONG_BODY = 32 * CACHE_LINE, GROUP_VECS = 8 };

INLINE void update_register(int rank, const outer_product *products, scalar *column, int64_t i) {
    v_store(column + i, updated_piece(rank, products, column, i, VEC));
}

INLINE void update_cache_line(int rank, const outer_product *products, scalar *column, int64_t i) {
    UNROLLED (v, VECS_IN_CACHE_LINE) update_register(rank, products, column, i + v * VEC);
}

INLINE void update_group(const outer_product *product, scalar *column, int64_t i) {
    vec group[GROUP_VECS];
    UNROLLED (v, GROUP_VECS) group[v] = updated_piece(1, product, column, i + v * VEC, VEC);
    UNROLLED (v, GROUP_VECS) v_store(column + i + v * VEC, group[v]);
}

/* The aligned registers that start after row `head` and before row `tail`. Unless `ahead` is 0,
 * what lies that many scalars further on is prefetched. */
INLINE void update_body(int rank, const outer_product *products, scalar *column, int64_t head,
                        int64_t tail, int64_t ahead) {
    const int last_in_cache_line = CACHE_LINE - VEC;
    int64_t i = head + VEC - (int64_t)((uintptr_t)(column + head) / SCALAR_BYTES % VEC);
    if (ahead != 0) {
        for (; i + last_in_cache_line < tail; i += CACHE_LINE) {
            __builtin_prefetch(column + i + ahead, 0, 2);
            update_cache_line(rank, products, column, i);
        }
    }
    if (rank == 1 && tail - i > LONG_BODY) {
        for (; i + GROUP_VECS * VEC <= tail; i += GROUP_VECS * VEC)
            update_group(products, column, i);
    }
    for (; i + last_in_cache_line < tail; i += CACHE_LINE)
        update_cache_line(rank, products, column, i);
    UNROLLED (v, VECS_IN_CACHE_LINE - 1)
        if (i + v * VEC < tail) update_register(rank, products, column, i + v * VEC);
}

/* The head and the tail have `count` rows each, a constant. That is VEC, or else the largest power
 * of two that the rows hold, so that there is no body. */
INLINE void update_by_pieces(int rank, const outer_product *products, scalar *column, range rows,
                             int count, int64_t ahead) {
    assert(length_of(rows) >= count && (count == VEC || length_of(rows) < 2 * count));
    int64_t tail = rows.end - count;
    vec new_head = updated_piece(rank, products, column, rows.begin, count);
    vec new_tail = updated_piece(rank, products, column, tail, count);
    if (count == VEC) update_body(rank, products, column, rows.begin, tail, ahead);
    v_store_piece(column + rows.begin, new_head, count);
    bool is_one_row = count == 1 && VEC > 1;
    if (!is_one_row) v_store_piece(column + tail, new_tail, count);
}

/* There may be no rows. */
INLINE void update_rows(int rank, const outer_product *products, scalar *column, range rows,
                        int64_t ahead) {
    UNROLLED (halving, VEC_LOG2 + 1) {
        int count = VEC >> halving;
        if (length_of(rows) < count) continue;
        update_by_pieces(rank, products, column, rows, count, ahead);
        break;
    }
}

INLINE void update_rows_singly(int rank, const outer_product *products, scalar *column,
                               range rows) {
    for (int64_t i = rows.begin; i < rows.end; i++)
        v_store_piece(column + i, updated_piece(rank, products, column, i, 1), 1);
}

/* The old imaginary part is not read, and the new one is 0. */
INLINE void update_real_diagonal(int rank, const outer_product *products, scalar *column,
                                 int64_t j) {
    column[j] = add_products(rank, products, v_splat(__real__ column[j]), j, 1)[0];
}

/* ---- Any shape ---- */

INLINE bool is_hermitian(const rank_update *p) { return IS_COMPLEX && p->a.structure == HERMITIAN; }

/* The second product is the transpose of the first, and is conjugated if A is Hermitian. x and y
 * are what runs down them. */
INLINE void find_products(int rank, const rank_update *p, in_vector x, in_vector y,
                          outer_product products[2]) {
    bool hermitian = is_hermitian(p);
    bool alpha_is_a_real = hermitian && rank == 1;
    scalar alpha = alpha_is_a_real ? *(const real *)p->alpha : *p->alpha;
    products[0] = outer_product_of(x, p->x_conjugated, alpha, p->y, p->y_conjugated);
    products[1] = outer_product_of(y, p->y_conjugated != hermitian, conjugate_if(hermitian, alpha),
                                   p->x, p->x_conjugated != hermitian);
}

/* Column j holds the rows from j + begin up to j + end. A Hermitian diagonal is left out, since it
 * has a formula of its own. */
INLINE range offsets_updated(const matrix *a, bool hermitian) {
    range offsets = {-a->above, a->below + 1};
    if (hermitian && a->lower) offsets.begin++;
    if (hermitian && !a->lower) offsets.end--;
    return offsets;
}

/* Beyond the L2 cache, the hardware starts on each column too late, so the next one is prefetched.
 * Some processors keep up with a rank of 1 for longer. */
INLINE bool needs_prefetches(int rank, const rank_update *p) {
    int64_t streamed_bytes = rank == 1 ? machine()->tuning.streamed_update_bytes : 0;
    int64_t near_bytes = max(machine()->operands.filling_l2, streamed_bytes);
    return elements_updated(p, p->m) > near_bytes / SCALAR_BYTES;
}

INLINE void update_columns(int rank, bool singly, const rank_update *p, in_vector x, in_vector y,
                           range rows, range columns) {
    const matrix a = p->a; /* a copy that no store can alias */
    bool hermitian = is_hermitian(p);
    outer_product products[2];
    find_products(rank, p, x, y, products);
    range offsets = offsets_updated(&a, hermitian);
    bool prefetches = needs_prefetches(rank, p);
    scalar *column = (scalar *)element_at(&a, 0, columns.begin);
    int64_t step = a.step + a.curve * columns.begin; /* to the next column, which packing varies */
    for (int64_t j = columns.begin; j < columns.end; j++) {
        start_column(&products[0], j);
        if (rank == 2) start_column(&products[1], j);
        if (hermitian && j >= rows.begin && j < rows.end)
            update_real_diagonal(rank, products, column, j);
        range held = {max(j + offsets.begin, rows.begin), min(j + offsets.end, rows.end)};
        if (singly)
            update_rows_singly(rank, products, column, held);
        else
            update_rows(rank, products, column, held, prefetches ? step : 0);
        column += step;
        step += a.curve;
    }
}

/* ---- Short columns of a general matrix ---- */

/* Up to this many rows, finding each column's ends would be a good part of the work. */
enum { SHORT_COLUMN = 8 * CACHE_LINE };

/* A matrix of one row, whose elements lie side by side as y's do, goes a register of columns at a
 * time. Returns the first column that is left over. */
INLINE int64_t update_lone_row(const outer_product *product, scalar *row, int64_t i,
                               range columns) {
    vec x = v_load_repeated(product->down.first + i, 1);
    int64_t j = columns.begin;
    for (; j + VEC <= columns.end; j += VEC) {
        factor of_columns = factors_of_columns(product, v_load(product->across.first + j));
        v_store(row + j, multiply_add(x, of_columns, v_load(row + j)));
    }
    return j;
}

/* All the columns have the same rows, so the size of their pieces is chosen once. */
INLINE void update_short_columns(const rank_update *p, const scalar *x, range rows, range columns) {
    outer_product product =
        outer_product_of((in_vector){x, 1}, p->x_conjugated, *p->alpha, p->y, p->y_conjugated);
    int64_t step = p->a.step;
    if (step == 1 && p->m == 1 && p->y.inc == 1)
        columns.begin = update_lone_row(&product, (scalar *)p->a.base, rows.begin, columns);
    scalar *column = (scalar *)p->a.base + columns.begin * step;
    UNROLLED (halving, VEC_LOG2 + 1) {
        int count = VEC >> halving;
        if (length_of(rows) < count) continue;
        for (int64_t j = columns.begin; j < columns.end; j++) {
            start_column(&product, j);
            update_by_pieces(1, &product, column, rows, count, 0);
            column += step;
        }
        break;
    }
}

void PER_ISA(update_rank)(const rank_update *p, const scalar *x, const scalar *y, const range *rows,
                          const range *columns) {
    assert(rows->begin >= 0 && rows->end <= p->m && columns->begin >= 0 && columns->end <= p->n);
    assert(has_mirror(&p->a) || !p->adds_mirror);
    if (!has_mirror(&p->a) && length_of(*rows) <= SHORT_COLUMN)
        update_short_columns(p, x, *rows, *columns);
    else if (p->adds_mirror)
        update_columns(2, false, p, (in_vector){x, 1}, (in_vector){y, 1}, *rows, *columns);
    else
        update_columns(1, false, p, (in_vector){x, 1}, (in_vector){y, 1}, *rows, *columns);
}

void PER_ISA(update_singly)(const rank_update *p) {
    if (p->adds_mirror)
        update_columns(2, true, p, p->x, p->y, (range){0, p->m}, (range){0, p->n});
    else
        update_columns(1, true, p, p->x, p->y, (range){0, p->m}, (range){0, p->n});
}
