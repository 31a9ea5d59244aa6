/* imatcopy. Each element is scaled exactly once, by geam, and is otherwise only moved. So every way
 * here gives the bits of omatcopy. Throughout, C is m by n, and a transposed A is stored n by m. */
#include "cpu/elements/in_place.h"

#include "cpu/cpu.h"

/* A square matrix is transposed this many columns at a time. That is cache lines enough for geam's
 * speed, and takes little memory. */
enum { COLUMNS_AT_ONCE = 128 };

static const scalar zero = 0;
static const scalar one = 1;

/* to = alpha op(from), which is m by n and may be empty. */
static void copy(execution *e, int64_t m, int64_t n, matrix from, const scalar *alpha, scalar *to,
                 int64_t ld) {
    if (m == 0 || n == 0) return;
    matrix_sum sum = {.m = m, .n = n, .a = from, .c = to, .ldc = ld, .alpha = alpha, .beta = &zero};
    cpu_add_matrices(e, &sum);
}

/* Scales and conjugates elements that are already in their places. */
static void scale(execution *e, const matrix_sum *p) {
    if (*p->alpha == 1 && !p->a.conjugated) return;
    matrix moved = {.base = p->c, .step = p->ldc, .conjugated = p->a.conjugated};
    copy(e, p->m, p->n, moved, p->alpha, p->c, p->ldc);
}

/* ---- Without a transpose ---- */

static void move_column(const matrix_sum *p, int64_t j) {
    memmove(p->c + j * p->ldc, p->c + j * p->a.step, p->m * sizeof(scalar));
}

/* Columns that spread out go from the last, and those that close up from the first, so that none
 * lands on one that has yet to move. Column 0 stays where it is. */
static void move_columns(const matrix_sum *p) {
    if (p->ldc > p->a.step) {
        for (int64_t j = p->n - 1; j > 0; j--) move_column(p, j);
    } else if (p->ldc < p->a.step) {
        for (int64_t j = 1; j < p->n; j++) move_column(p, j);
    }
}

/* ---- A transpose, through scratch memory ---- */

/* In each step, the transpose of the columns L waits in `room` while R takes their place:
 *
 *     L R R        L L L
 *     L . .   ->   R . .
 *     L . .        R . .
 */
static void transpose_by_columns(execution *e, const matrix_sum *p, scalar *room) {
    int64_t ld = p->ldc;
    for (int64_t j = 0; j < p->n; j += COLUMNS_AT_ONCE) {
        int64_t order = p->n - j; /* of what is left to do */
        int64_t width = min(COLUMNS_AT_ONCE, order);
        scalar *corner = p->c + j + j * ld;
        matrix left = p->a;
        left.base = corner;
        matrix right = p->a;
        right.base = corner + width * ld;
        copy(e, width, order, left, p->alpha, room, width);
        copy(e, order - width, width, right, p->alpha, corner + width, ld);
        copy(e, width, order, (matrix){.base = room, .step = width}, &one, corner, ld);
    }
}

static void transpose_whole(execution *e, const matrix_sum *p, scalar *room) {
    copy(e, p->m, p->n, p->a, p->alpha, room, p->m);
    copy(e, p->m, p->n, (matrix){.base = room, .step = p->m}, &one, p->c, p->ldc);
}

/* ---- A transpose, without memory ----
 *
 * A place is an offset from the common start of A and C. Each place of A has a successor, to which
 * its element goes. That links the places into cycles, and into paths that start at a place outside
 * C and end at one outside A. Each cycle and each path is moved once, from its leading place. */

static bool is_in_a(const matrix_sum *p, int64_t place) {
    return place % p->a.step < p->n && place / p->a.step < p->m;
}

static bool is_in_c(const matrix_sum *p, int64_t place) {
    return place % p->ldc < p->m && place / p->ldc < p->n;
}

static int64_t successor(const matrix_sum *p, int64_t place) {
    return place / p->a.step + place % p->a.step * p->ldc;
}

/* A path is led by its first place, and a cycle by its lowest. */
static bool leads(const matrix_sum *p, int64_t start) {
    if (!is_in_c(p, start)) return true;
    int64_t place = successor(p, start);
    while (place > start && is_in_a(p, place)) place = successor(p, place);
    return place == start;
}

static void move_along(const matrix_sum *p, int64_t start) {
    scalar carried = p->c[start];
    int64_t place = successor(p, start);
    while (place != start && is_in_a(p, place)) {
        SWAP(carried, p->c[place]);
        place = successor(p, place);
    }
    p->c[place] = carried;
}

static void transpose_without_memory(const matrix_sum *p) {
    for (int64_t j = 0; j < p->m; j++) {
        for (int64_t i = 0; i < p->n; i++) {
            int64_t place = i + j * p->a.step;
            if (leads(p, place)) move_along(p, place);
        }
    }
}

/* ---- The choice ---- */

static void transpose(execution *e, const matrix_sum *p) {
    bool keeps_shape = p->m == p->n && p->a.step == p->ldc;
    int64_t rows_held = keeps_shape ? min(COLUMNS_AT_ONCE, p->m) : p->m;
    scalar *room = take_scratch(e, rows_held * p->n * sizeof *room);
    if (!room) {
        transpose_without_memory(p);
        scale(e, p);
        return;
    }
    if (keeps_shape)
        transpose_by_columns(e, p, room);
    else
        transpose_whole(e, p, room);
    release_scratch(e, room);
}

void copy_in_place(execution *e, const matrix_sum *p) {
    assert(*p->beta == 0);
    if (*p->alpha == 0) {
        cpu_add_matrices(e, p); /* This stores zeros, and does not read A. */
        return;
    }
    assert(p->a.base == p->c);
    if (p->a.transposed) {
        transpose(e, p);
    } else {
        move_columns(p);
        scale(e, p);
    }
}
