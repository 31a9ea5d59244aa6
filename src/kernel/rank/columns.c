/* A rank update, a column at a time: A(:,j) += x (alpha y[j]), and perhaps y (alpha x[j]) too.
 *
 * No access is masked, because the next column's loads would wait for a masked store. A column's
 * ends are instead covered by vectors that overlap their neighbours. All are computed from the old
 * values, so the elements that are stored twice get the same value twice. */
#include "kernel/rank/kernels.h"

/* One outer product: rows[i] (alpha columns[j]). */
typedef struct {
    in_vector rows, columns;
    scaling alpha;    /* conjugates columns[j] if need be */
    factor row_signs; /* conjugate rows[i] likewise */
    factor by;        /* for the present column */
} term;

INLINE term term_of(in_vector rows, bool rows_conjugated, scalar alpha, in_vector columns,
                    bool columns_conjugated) {
    scaling by_alpha = scaling_by(&alpha, columns_conjugated);
    return (term){rows, columns, by_alpha, signs_for(rows_conjugated), by_alpha.by};
}

INLINE void start_column(term *t, int64_t j) {
    vec element = v_load_repeated(t->columns.first + j * t->columns.inc, 1);
    t->by = factor_each(scaled(element, t->alpha), t->row_signs);
}

INLINE vec add_term(const term *t, vec a, int64_t i, int count) {
    vec rows = v_load_repeated(t->rows.first + i * t->rows.inc, count);
    return multiply_add(IS_COMPLEX ? v_in_register(rows) : rows, t->by, a);
}

INLINE vec add_terms(int terms, const term *t, vec a, int64_t i, int count) {
    a = add_term(t, a, i, count);
    return terms == 2 ? add_term(t + 1, a, i, count) : a;
}

INLINE vec updated_piece(int terms, const term *t, const scalar *column, int64_t i, int count) {
    return add_terms(terms, t, v_load_repeated(column + i, count), i, count);
}

INLINE void update_vector(int terms, const term *t, scalar *column, int64_t i) {
    v_store(column + i, updated_piece(terms, t, column, i, VEC));
}

/* The whole vectors between the two ends follow the cache's lines. */
INLINE void update_by_pieces(int terms, const term *t, scalar *column, range rows, int count,
                             int64_t ahead) {
    int64_t last = rows.end - count;
    vec head = updated_piece(terms, t, column, rows.begin, count);
    vec tail = updated_piece(terms, t, column, last, count);
    if (count == VEC) {
        int64_t i =
            rows.begin + VEC - (int64_t)((uintptr_t)(column + rows.begin) / SCALAR_BYTES % VEC);
        for (; ahead && i + (LINE - VEC) < last; i += LINE) {
            __builtin_prefetch(column + i + ahead, 0, 2);
            UNROLLED (v, LINE_VECS) update_vector(terms, t, column, i + v * VEC);
        }
        /* Beyond the L1 cache, runs of loads and of stores are served faster than a mixture. */
        bool is_long = terms == 1 && last - i > 32 * LINE;
        for (; is_long && i + 8 * VEC <= last; i += 8 * VEC) {
            vec group[8];
            UNROLLED (v, 8) group[v] = updated_piece(1, t, column, i + v * VEC, VEC);
            UNROLLED (v, 8) v_store(column + i + v * VEC, group[v]);
        }
        for (; i + (LINE - VEC) < last; i += LINE)
            UNROLLED (v, LINE_VECS) update_vector(terms, t, column, i + v * VEC);
        UNROLLED (v, LINE_VECS - 1)
            if (i + v * VEC < last) update_vector(terms, t, column, i + v * VEC);
    }
    v_store_piece(column + rows.begin, head, count);
    if (count > 1 || VEC == 1) v_store_piece(column + last, tail, count);
}

INLINE void update_rows(int terms, const term *t, scalar *column, range rows, int64_t ahead) {
    UNROLLED (halving, VEC_LOG2 + 1) {
        if (length_of(rows) < VEC >> halving) continue;
        update_by_pieces(terms, t, column, rows, VEC >> halving, ahead);
        break;
    }
}

/* The old imaginary part is not read. */
INLINE void update_real_diagonal(int terms, const term *t, scalar *column, int64_t j) {
    column[j] = add_terms(terms, t, v_splat(__real__ column[j]), j, 1)[0];
}

INLINE bool is_hermitian(const rank_update *p) { return IS_COMPLEX && p->a.structure == HERMITIAN; }

INLINE void find_terms(int terms, const rank_update *p, in_vector x, in_vector y, term t[2]) {
    bool hermitian = is_hermitian(p);
    scalar alpha = hermitian && terms == 1 ? *(const real *)p->alpha : *p->alpha;
    t[0] = term_of(x, p->x_conjugated, alpha, p->y, p->y_conjugated);
    t[1] = term_of(y, p->y_conjugated != hermitian, conjugate_if(hermitian, alpha), p->x,
                   p->x_conjugated != hermitian);
}

INLINE void update_columns(int terms, bool singly, const rank_update *p, in_vector x, in_vector y,
                           range rows, range columns) {
    const matrix a = p->a;
    bool hermitian = is_hermitian(p);
    term t[2];
    find_terms(terms, p, x, y, t);
    range held = {-a.above + (hermitian && a.lower), a.below + 1 - (hermitian && !a.lower)};
    /* Beyond L2, or Zen 5's L3, the next column is prefetched: the hardware starts it late. */
    int64_t near_bytes = max(machine()->operands.filling_l2,
                             terms == 1 ? machine()->tuning.streamed_update_bytes : 0);
    bool far = p->m * p->n >> has_mirror(&a) > near_bytes / SCALAR_BYTES;
    scalar *column = (scalar *)element_at(&a, 0, columns.begin);
    int64_t step = a.step + a.curve * columns.begin;
    for (int64_t j = columns.begin; j < columns.end; j++, column += step, step += a.curve) {
        start_column(t, j);
        if (terms == 2) start_column(t + 1, j);
        if (hermitian && j >= rows.begin && j < rows.end) update_real_diagonal(terms, t, column, j);
        range own = {max(j + held.begin, rows.begin), min(j + held.end, rows.end)};
        if (!singly) update_rows(terms, t, column, own, far ? step : 0);
        for (int64_t i = own.begin; singly && i < own.end; i++)
            v_store_piece(column + i, updated_piece(terms, t, column, i, 1), 1);
    }
}

/* A lone row whose elements lie side by side, as y's do. Returns the first column that is left. */
INLINE int64_t update_row(const term *t, scalar *row, int64_t i, range columns) {
    vec x = v_load_repeated(t->rows.first + i, 1);
    int64_t j = columns.begin;
    for (; j + VEC <= columns.end; j += VEC) {
        factor by = factor_each(scaled(v_load(t->columns.first + j), t->alpha), t->row_signs);
        v_store(row + j, multiply_add(x, by, v_load(row + j)));
    }
    return j;
}

/* Short columns that all have the same rows. */
INLINE void update_rectangle(const rank_update *p, const scalar *x, range rows, range columns) {
    term t = term_of((in_vector){x, 1}, p->x_conjugated, *p->alpha, p->y, p->y_conjugated);
    int64_t step = p->a.step;
    if (step == 1 && p->m == 1 && p->y.inc == 1)
        columns.begin = update_row(&t, (scalar *)p->a.base, rows.begin, columns);
    scalar *column = (scalar *)p->a.base + columns.begin * step;
    UNROLLED (halving, VEC_LOG2 + 1) {
        if (length_of(rows) < VEC >> halving) continue;
        for (int64_t j = columns.begin; j < columns.end; j++, column += step) {
            start_column(&t, j);
            update_by_pieces(1, &t, column, rows, VEC >> halving, 0);
        }
        break;
    }
}

void PER_ISA(update_rank)(const rank_update *p, const scalar *x, const scalar *y, const range *rows,
                          const range *columns) {
    if (!has_mirror(&p->a) && length_of(*rows) <= 8 * LINE)
        update_rectangle(p, x, *rows, *columns);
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
