/* syr2k and her2k with a small C, most of whose strips would cross the diagonal. The first product
 * S is found whole, and the second is its mirror image. */
#include "cpu/matmul/matmul.h"

/* Column j of C = column j of S + row j of S + beta C, on the half that is held. The sum replaces
 * that half of the column, which no later row reads. */
INLINE void finish_column(const matmul *p, int64_t j, scalar *column, in_vector row) {
    diagonal_range held = diagonals_of_c(p);
    range rows = rows_held(held, j, p->n);
    for (int64_t i = rows.begin; i < rows.end; i++)
        column[i] += conjugate_if(p->c_structure == HERMITIAN, row.first[i * row.inc]);
    active_matmul_kernels()->deliver(p->n, 1, column, 0, seen_from(held, 0, j),
                                     &(destination){p->c + j * p->ldc, p->ldc, &one, p->beta});
}

static matmul first_product(const matmul *p, scalar *room) {
    dense s = {room, p->n, p->n, round_up(p->n, LINE)};
    return product_into(s, p->k, p->alpha, p->a, p->b, &zero);
}

static void update_through(execution *e, const matmul *p, scalar *room) {
    matmul s = first_product(p, room);
    cpu_matmul(e, &s);
    for (int64_t j = 0; j < p->n; j++)
        finish_column(p, j, room + j * s.ldc, (in_vector){room + j, s.ldc});
}

/* One column and one row of S at a time. Chains do not depend on the cut. */
static __attribute__((cold)) void update_without_memory(execution *e, const matmul *p,
                                                        scalar *room) {
    scalar *column = room;
    scalar *row = room + MOST_MIRRORED_ORDER;
    for (int64_t j = 0; j < p->n; j++) {
        matmul down = product_into((dense){column, p->n, 1, p->n}, p->k, p->alpha, p->a,
                                   corner_of(p->b, 0, j), &zero);
        matmul across = product_into((dense){row, 1, p->n, 1}, p->k, p->alpha,
                                     corner_of(p->a, j, 0), p->b, &zero);
        matmul_by_chains(e, &down);
        matmul_by_chains(e, &across);
        finish_column(p, j, column, (in_vector){row, 1});
    }
}

void matmul_with_mirror(execution *e, const matmul *p) {
    assert(p->n <= MOST_MIRRORED_ORDER);
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[2 * MOST_MIRRORED_ORDER];
    /* So few columns may go by dot products, which the way without memory could not repeat. */
    if (p->n <= FEW_COLUMNS) {
        update_through(e, p, on_stack);
        return;
    }
    scalar *room = take_scratch(e, round_up(p->n, LINE) * p->n * sizeof *room);
    if (room)
        update_through(e, p, room);
    else
        update_without_memory(e, p, on_stack);
    release_scratch(e, room);
}
