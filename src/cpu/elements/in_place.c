/* Each element is scaled exactly once, by geam, and is otherwise only moved. So every way here
 * gives the bits of omatcopy. */
#include "cpu/elements/in_place.h"

#include "cpu/cpu.h"

/* A square's panels are this wide: lines enough for geam's speed, at little memory. */
enum { PANEL = 128 };

static const scalar zero = 0, one = 1;

static void copy(execution *e, int64_t m, int64_t n, matrix from, const scalar *alpha, scalar *to,
                 int64_t ld) {
    if (m > 0 && n > 0)
        cpu_add_matrices(e, &(matrix_sum){m, n, from, .c = to, .ldc = ld, alpha, &zero});
}

/* For elements that are already in their places. */
static void scale(execution *e, const matrix_sum *p) {
    matrix moved = {p->c, p->ldc, .conjugated = p->a.conjugated};
    if (*p->alpha != 1 || moved.conjugated) copy(e, p->m, p->n, moved, p->alpha, p->c, p->ldc);
}

/* Columns that spread out go from the last, so that none lands on one that has yet to move. */
static void move_columns(const matrix_sum *p) {
    for (int64_t turn = 1; p->ldc != p->a.step && turn < p->n; turn++) {
        int64_t j = p->ldc > p->a.step ? p->n - turn : turn;
        memmove(p->c + j * p->ldc, p->c + j * p->a.step, p->m * sizeof(scalar));
    }
}

/* In each step, the transpose of the columns L waits in `room` while R takes their place:
 *
 *     L R R        L L L
 *     L . .   ->   R . .
 *     L . .        R . .
 */
static void transpose_square(execution *e, const matrix_sum *p, scalar *room) {
    int64_t ld = p->ldc;
    for (int64_t j = 0; j < p->n; j += PANEL) {
        int64_t left = p->n - j;
        int64_t width = min(PANEL, left);
        scalar *corner = p->c + j + j * ld;
        matrix columns = p->a, rows = p->a;
        columns.base = corner;
        rows.base = corner + width * ld;
        copy(e, width, left, columns, p->alpha, room, width);
        copy(e, left - width, width, rows, p->alpha, corner + width, ld);
        copy(e, width, left, (matrix){room, .step = width}, &one, corner, ld);
    }
}

static void transpose_through(execution *e, const matrix_sum *p, scalar *room) {
    copy(e, p->m, p->n, p->a, p->alpha, room, p->m);
    copy(e, p->m, p->n, (matrix){room, .step = p->m}, &one, p->c, p->ldc);
}

/* Without memory. A place is an offset from the start, and each of A's has a successor, to which
 * its element goes. That links the places into cycles, and into paths that end outside A. */

static bool is_in_a(const matrix_sum *p, int64_t place) {
    return place % p->a.step < p->n && place / p->a.step < p->m;
}

static bool is_in_c(const matrix_sum *p, int64_t place) {
    return place % p->ldc < p->m && place / p->ldc < p->n;
}

static int64_t successor(const matrix_sum *p, int64_t place) {
    return place / p->a.step + place % p->a.step * p->ldc;
}

/* A path is moved from its first place, and a cycle from its lowest. */
static bool leads(const matrix_sum *p, int64_t start) {
    if (!is_in_c(p, start)) return true;
    int64_t place = successor(p, start);
    while (place > start && is_in_a(p, place)) place = successor(p, place);
    return place == start;
}

static void move_along(const matrix_sum *p, int64_t start) {
    scalar carried = p->c[start];
    int64_t place = successor(p, start);
    for (; place != start && is_in_a(p, place); place = successor(p, place))
        SWAP(carried, p->c[place]);
    p->c[place] = carried;
}

static void transpose_without_memory(const matrix_sum *p) {
    for (int64_t j = 0; j < p->m; j++)
        for (int64_t i = 0; i < p->n; i++)
            if (leads(p, i + j * p->a.step)) move_along(p, i + j * p->a.step);
}

static void transpose(execution *e, const matrix_sum *p) {
    bool is_square = p->m == p->n && p->a.step == p->ldc;
    int64_t scalars = (is_square ? min(PANEL, p->m) : p->m) * p->n;
    scalar *room = take_scratch(e, scalars * sizeof *room);
    if (!room) {
        transpose_without_memory(p);
        scale(e, p);
        return;
    }
    if (is_square)
        transpose_square(e, p, room);
    else
        transpose_through(e, p, room);
    release_scratch(e, room);
}

void copy_in_place(execution *e, const matrix_sum *p) {
    if (*p->alpha == 0) {
        cpu_add_matrices(e, p); /* which does not read A */
    } else if (p->a.transposed) {
        transpose(e, p);
    } else {
        move_columns(p);
        scale(e, p);
    }
}
