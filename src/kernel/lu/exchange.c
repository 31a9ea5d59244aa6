/* Row exchanges. A few columns at a time take them all, so that each line is fetched once. The
 * stores set the pace, and are fastest where they follow each other within a line. */
#include "kernel/lu/kernels.h"

enum { GROUP = EXCHANGED_COLUMNS };

/* A scalar as plain bits, which a compiler moves in one piece. */
typedef BY_DOMAIN(real, real __attribute__((vector_size(SCALAR_BYTES), aligned(REAL_BYTES)))) piece
    __attribute__((may_alias));

/* ---- In turn ---- */

/* All the loads go first. Where the columns lie whole pages apart, the processor would otherwise
 * hold each load back until it had told it from the store before. */
INLINE void move_down(int columns, const piece *from, piece *to, int64_t ld, piece *displaced) {
    piece moving[GROUP];
    UNROLLED (j, columns) {
        moving[j] = from[j * ld];
        displaced[j] = to[j * ld];
    }
    UNROLLED (j, columns) to[j * ld] = moving[j];
}

INLINE void exchange_one(int columns, piece *row, piece *other, int64_t ld) {
    piece arriving[GROUP];
    move_down(columns, row, other, ld, arriving);
    UNROLLED (j, columns) row[j * ld] = arriving[j];
}

/* Unless the second exchange takes the first row back, the two rows can be stored together. */
INLINE void exchange_two(int columns, piece *row, piece *other, piece *next_other, int64_t ld) {
    piece arriving[2][GROUP];
    move_down(columns, row, other, ld, arriving[0]);
    move_down(columns, row + 1, next_other, ld, arriving[1]);
    UNROLLED (j, columns) {
        row[j * ld] = arriving[0][j];
        row[j * ld + 1] = arriving[1][j];
    }
}

/* With each pair of exchanges, so many lines of each of the next columns are prefetched. */
INLINE void exchange_all(int columns, bool wide, piece *top, int64_t ld, const exchanges *list,
                         int64_t lines_ahead) {
    indices pivots = {list->pivots.first, wide};
    int64_t count = length_of(list->rows);
    int64_t done = 0;
    const piece *wanted = top + list->rows.begin;
    for (; !list->backwards && list->stride == 1 && done + 2 <= count; done += 2) {
        int64_t row = list->rows.begin + done;
        int64_t other = index_at(pivots, done) - 1, next_other = index_at(pivots, done + 1) - 1;
        if (next_other == row) break;
        if (other == row && next_other == row + 1) continue;
        exchange_two(columns, top + row, top + other, top + next_other, ld);
        for (int64_t line = 0; line < lines_ahead; line++, wanted += CACHE_LINE)
            UNROLLED (j, columns) __builtin_prefetch(wanted + (columns + j) * ld, 0, 2);
    }
    for (; done < count; done++) {
        int64_t k = list->backwards ? count - 1 - done : done;
        int64_t other = index_at(pivots, k * list->stride) - 1;
        exchange_one(columns, top + list->rows.begin + k, top + other, ld);
    }
}

/* If the columns come from beyond the L2 cache, and the exchanges touch most of their lines, it
 * pays to fetch them all in order. */
INLINE int64_t lines_to_fetch(const dense *a, range rows) {
    int64_t lines = (a->rows - rows.begin) / CACHE_LINE;
    bool is_far = a->rows * a->columns > machine()->operands.within_l2 / SCALAR_BYTES;
    return is_far && lines <= 2 * length_of(rows) ? divide_up(2 * lines, length_of(rows)) : 0;
}

INLINE void exchange_in_groups(bool wide, dense a, range columns, exchanges list) {
    int64_t lines_ahead = lines_to_fetch(&a, list.rows);
    int64_t j = columns.begin;
    for (; j + GROUP <= columns.end; j += GROUP)
        exchange_all(GROUP, wide, (piece *)(a.base + j * a.ld), a.ld, &list, lines_ahead);
    for (; j < columns.end; j++)
        exchange_all(1, wide, (piece *)(a.base + j * a.ld), a.ld, &list, 0);
}

/* ---- As one permutation ----
 *
 * Where rows trade places only among themselves, each is written once, in order, from a copy. */

enum {
    MOST_COPIED = SMALLEST_L1_BYTES / 2 / SCALAR_BYTES,
    /* Fewer would not repay finding the permutation. */
    FEWEST_PERMUTED_ROWS = 16,
    FEWEST_PERMUTED_COLUMNS = 24,
};

/* Row i of the range is to come from its row sources[i]. Returns false if one is outside it. */
INLINE bool find_sources(const exchanges *list, uint16_t *sources) {
    int64_t count = length_of(list->rows);
    for (int64_t i = 0; i < count; i++) sources[i] = (uint16_t)i;
    for (int64_t done = 0; done < count; done++) {
        int64_t k = list->backwards ? count - 1 - done : done;
        int64_t other = index_at(list->pivots, k * list->stride) - 1 - list->rows.begin;
        if (other < 0 || other >= count) return false;
        SWAP(sources[k], sources[other]);
    }
    return true;
}

INLINE void permute(int columns, scalar *top, int64_t ld, int64_t count, const uint16_t *sources,
                    scalar *copy) {
    enum { RUN = 4 };
    const int64_t room = MOST_COPIED / columns;
    UNROLLED (j, columns) {
        const scalar *from = top + j * ld;
        int64_t i = 0;
        for (; i + VEC < count; i += VEC) {
            __builtin_prefetch(from + i + columns * ld, 0, 2);
            v_store(copy + j * room + i, v_load(from + i));
        }
        v_store(copy + j * room + i, v_load_first(from + i, count - i));
    }
    /* The last run may overlap the one before. */
    for (int64_t next = 0; next < count; next += RUN) {
        int64_t i = min(next, count - RUN);
        const piece *from[RUN];
        UNROLLED (k, RUN) from[k] = (const piece *)copy + sources[i + k];
        UNROLLED (j, columns) {
            piece run[RUN];
            UNROLLED (k, RUN) run[k] = from[k][j * room];
            UNROLLED (k, RUN) ((piece *)top)[i + k + j * ld] = run[k];
        }
    }
}

NOT_INLINE bool try_permutation(dense a, range columns, const exchanges *list) {
    _Alignas(CACHE_LINE_BYTES) scalar copy[MOST_COPIED];
    uint16_t sources[MOST_COPIED];
    if (!find_sources(list, sources)) return false;
    int64_t count = length_of(list->rows);
    scalar *top = a.base + list->rows.begin;
    int64_t j = columns.begin;
    for (; count <= MOST_COPIED / GROUP && j + GROUP <= columns.end; j += GROUP)
        permute(GROUP, top + j * a.ld, a.ld, count, sources, copy);
    for (; j < columns.end; j++) permute(1, top + j * a.ld, a.ld, count, sources, copy);
    return true;
}

INLINE bool suits_permutation(const dense *a, range columns, range rows) {
    return rows.end == a->rows && length_of(columns) >= FEWEST_PERMUTED_COLUMNS &&
           length_of(rows) >= FEWEST_PERMUTED_ROWS && length_of(rows) <= MOST_COPIED;
}

/* No row of a matrix with a dominant diagonal does. */
INLINE bool moves_a_row(const exchanges *list) {
    for (int64_t k = 0; k < length_of(list->rows); k++)
        if (index_at(list->pivots, k * list->stride) - 1 != list->rows.begin + k) return true;
    return false;
}

void PER_ISA(exchange)(const dense *a, range columns, const exchanges *list) {
    if (!moves_a_row(list)) return;
    if (suits_permutation(a, columns, list->rows) && try_permutation(*a, columns, list)) return;
    if (list->pivots.wide)
        exchange_in_groups(true, *a, columns, *list);
    else
        exchange_in_groups(false, *a, columns, *list);
}
