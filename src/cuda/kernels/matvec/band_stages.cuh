/* How a block brings the columns of a band into shared memory, with the x and y that go with them.
 *
 * A stage is some neighbouring columns. They lie in shared memory as they do in A, but `pitch`
 * apart. That differs from lda by whole packs, and the first column is shifted as far into a pack
 * as it is in A. So any lda and any address allow copies of whole packs:
 *
 *     in A                |. a a a|a a . .|. . . .|b b b b|b . . .|. . . c|c c c c|
 *     in shared memory    |. a a a|a a . .|b b b b|b . . c|c c c c|
 *
 * If lda is tight, or nearly so, the pitch is lda itself. What lies between the columns is copied
 * with them, and never used. */
#pragma once

#include "cuda/instructions/addresses.cuh"
#include "cuda/instructions/copies.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/band_arguments.h"

/* What a product does with a stored element a(i, j). A symmetric or Hermitian one does both. */
enum {
    ADDS = 1, /* z[i] += a(i, j) x[j] */
    DOTS = 2, /* z[j] += a(i, j) x[i] */
};

/* ---- Places ---- */

DEVICE int larger(int a, int b) { return a > b ? a : b; }
DEVICE int smaller(int a, int b) { return a < b ? a : b; }

/* The part of `count` places from `first` on that lies within the bounds, counted from `first`. It
 * is empty if it does not begin before its end. */
DEVICE places places_within(places bounds, int first, int count) {
    return (places){larger(bounds.begin - first, 0), smaller(bounds.end - first, count)};
}

/* The indices from 0 up to `length`, counted from `top`, as far as an item might reach. */
DEVICE places counted_from(int64_t top, int64_t length) {
    enum { FAR = 2 * MOST_ITEM_ROWS };
    return (places){(int)-least(top, FAR), (int)most(least(length - top, FAR), -FAR)};
}

/* How far an address is into an aligned pack. */
DEVICE int shift_of(const number *a) { return (int)((uintptr_t)a / sizeof(number) % PACK); }

/* ---- Items and stages ---- */

/* An item is a range of one member's z. Within it, all rows and columns of A and all elements of
 * the vectors are counted from its first, and so fit in an int. */
typedef struct {
    const number *a;               /* place 0 of column 0, which may be outside the matrix */
    const number *a_begin, *a_end; /* what may be read */
    const number *x, *y;           /* y is null if it is not read */
    number *z, *border;
    places outputs;
    places rows, columns; /* of the matrix; none if alpha is 0, which leaves A and x unread */
} band_item;

/* Column c of a stage is column first_column + c of the item. Its place u is in the stage's row
 * c + u, which is row first_row + c + u of the item. The stage completes `count` elements of z,
 * from first_output on, as far as they belong to the item. */
typedef struct {
    int first_column, first_row, first_output;
    int count, height;
    places held; /* the columns that are inside the matrix */
    int shift;
    number *a, *x, *y; /* in shared memory; `a` is `shift` past the start of a pack */
    number *z;         /* where the first output belongs */
} band_stage;

typedef struct {
    number alpha, beta;
} band_factors;

DEVICE band_factors factors_of(const band_arguments *p) {
    return (band_factors){value_of(p->alpha), value_of(p->beta)};
}

DEVICE const number *operand_of(const band_arguments *p, const location *l, int64_t member) {
    return p->is_batch ? member_at(l, member) : l->base;
}

DEVICE band_item find_item(const band_arguments *p, band_factors f, int64_t item) {
    int64_t member = p->is_batch ? item / p->member_items : 0; /* a division is slow */
    int64_t top = (item - member * p->member_items) * p->item_rows;
    band_item it;
    const number *a = operand_of(p, &p->a, member);
    it.a = a + (top * p->lda - p->above);
    it.a_begin = a + p->begin;
    it.a_end = a + p->end;
    it.x = operand_of(p, &p->x, member) + top * p->incx;
    it.y = equals(f.beta, 0) ? NULL : operand_of(p, &p->y, member) + top * p->incy;
    it.z = (number *)operand_of(p, &p->z, member) + top * p->incz;
    it.border = p->borders ? p->borders + item * (p->width - 1) : NULL;
    it.outputs = (places){0, (int)least(p->outputs - top, p->item_rows)};
    it.rows = counted_from(top, equals(f.alpha, 0) ? 0 : p->m);
    it.columns = counted_from(top, equals(f.alpha, 0) ? 0 : p->n);
    return it;
}

/* The columns that an item walks along. Some may be outside the matrix, and count as empty. */
DEVICE int columns_of(int form, const band_arguments *p, const band_item *it) {
    return it->outputs.end + (form & ADDS ? p->width - 1 : 0);
}

/* The stage that comes after `done` of the item's columns, in the given room of shared memory. */
DEVICE band_stage find_stage(int form, const band_arguments *p, const band_item *it, int done,
                             int room) {
    band_stage s;
    s.count = smaller(columns_of(form, p, it) - done, p->stage_columns);
    s.height = s.count + p->width - 1;
    if (form & ADDS)
        s.first_column = done - (p->width - 1 - p->above);
    else
        s.first_column = p->walks_back ? it->outputs.end - done - s.count : done;
    s.first_row = s.first_column - p->above;
    s.first_output = form & ADDS ? s.first_row : s.first_column;
    s.held = places_within(it->columns, s.first_column, s.count);
    s.shift = shift_of(it->a + s.first_column * p->lda);
    number *packs = (number *)dynamic_shared_memory() + room * p->stage_numbers;
    s.a = (number *)kept_shared(packs + s.shift);
    s.x = (number *)kept_shared(packs + p->x_place);
    s.y = (number *)kept_shared(packs + p->y_place);
    s.z = (number *)kept_global(it->z + s.first_output * p->incz);
    return s;
}

/* ---- A ---- */

/* A pack that juts out of the matrix goes number by number. */
DEVICE void start_pack(const band_item *it, number *to, const number *from) {
    if (from >= it->a_begin && from + PACK <= it->a_end) {
        copy_async(ACCESS_BYTES, to, from);
    } else {
        ROLLED (int e = 0; e < PACK; e++)
            if (from + e >= it->a_begin && from + e < it->a_end)
                copy_async(SCALAR_BYTES, to + e, from + e);
    }
}

/* The threads take the packs of shared memory in turn. Unless the stage is one stretch of A, they
 * skip a pack that has only padding, or only rows that are another item's. */
DEVICE void start_columns(int form, const band_arguments *p, const band_item *it,
                          const band_stage *s) {
    enum { TURN = BAND_THREADS * PACK, AT_ONCE = 4 };
    if (s->held.begin >= s->held.end) return;
    places needed = it->outputs;
    if (form & DOTS) needed = (places){-p->above, needed.end + p->width - 1 - p->above};
    places rows = places_within(needed, s->first_row, s->height);
    int begin = ((s->shift + s->held.begin * p->pitch) & -PACK) - s->shift;
    int end = (s->held.end - 1) * p->pitch + p->width;
    const number *from = (const number *)kept_global(it->a + s->first_column * p->lda);
    int at = begin + (int)threadIdx.x * PACK;

    bool is_one_stretch =
        p->pitch == p->lda && from + begin >= it->a_begin && from + end + PACK <= it->a_end;
    bool has_little_to_skip = p->width <= WARP || rows.end - rows.begin == s->height;
    if (is_one_stretch && has_little_to_skip) {
        number *to = (number *)kept_shared(s->a + at);
        from = (const number *)kept_global(from + at);
        ROLLED (int left = end - at; left > 0; left -= AT_ONCE * TURN) {
            UNROLLED (k, AT_ONCE)
                if (k * TURN < left) copy_async(ACCESS_BYTES, to + k * TURN, from + k * TURN);
            to += AT_ONCE * TURN;
            from += AT_ONCE * TURN;
        }
        return;
    }
    ROLLED (; at < end; at += TURN) {
        /* The pack ends in column c. It starts at place u of that, or before it if u < 0. */
        unsigned c = __umulhi(2 * (at + PACK - 1), p->pitch_reciprocal);
        int u = at - (int)c * p->pitch;
        int r = (int)c + u;
        bool is_needed = (u < 0) | ((u < p->width) & (r < rows.end) & (r + PACK > rows.begin));
        if (is_needed) start_pack(it, s->a + at, from + (c * p->lda + u));
    }
}

/* ---- Vectors ---- */

/* Sets to[w] to element first + w of a vector, for each w that is wanted. */
DEVICE void start_vector(number *to, places wanted, const number *vector, int first, int64_t inc) {
    enum { AT_ONCE = 4 };
    int w = wanted.begin + (int)threadIdx.x;
    const number *from = vector + (first + w) * inc;
    to += w;
    int left = wanted.end - w;
    ROLLED (; inc == 1 && left > (AT_ONCE - 1) * BAND_THREADS; left -= AT_ONCE * BAND_THREADS) {
        UNROLLED (k, AT_ONCE)
            copy_async(SCALAR_BYTES, to + k * BAND_THREADS, from + k * BAND_THREADS);
        to += AT_ONCE * BAND_THREADS;
        from += AT_ONCE * BAND_THREADS;
    }
    ROLLED (; left > 0; left -= BAND_THREADS) {
        copy_async(SCALAR_BYTES, to, from);
        to += BAND_THREADS;
        from += BAND_THREADS * inc;
    }
}

/* The x beside an item's own that its rows reach. It lies on the side on which the triangle does.
 */
DEVICE places border_of(const band_arguments *p, const band_item *it) {
    int reach = p->width - 1;
    return p->looks_back ? (places){-reach, 0} : (places){it->outputs.end, it->outputs.end + reach};
}

/* Dot products need an x for each of the stage's rows, and other sums one for each column. */
DEVICE void start_x(int form, const band_arguments *p, const band_item *it, const band_stage *s) {
    int first = form & DOTS ? s->first_row : s->first_column;
    int count = form & DOTS ? s->height : s->count;
    places in_x = places_within(form & DOTS ? it->rows : it->columns, first, count);
    if (form != (ADDS | DOTS) && p->borders) {
        places border = border_of(p, it);
        places saved = places_within(border, first, in_x.end);
        saved.begin = larger(saved.begin, in_x.begin);
        start_vector(s->x, saved, it->border, first - border.begin, 1);
        in_x = places_within(it->outputs, first, count);
    }
    start_vector(s->x, in_x, it->x, first, p->incx);
}

/* Starts the copies of all that a stage needs. */
DEVICE void start_stage(int form, const band_arguments *p, const band_item *it,
                        const band_stage *s) {
    start_columns(form, p, it, s);
    start_x(form, p, it, s);
    if (it->y)
        start_vector(s->y, places_within(it->outputs, s->first_output, s->count), it->y,
                     s->first_output, p->incy);
}
