/* syr2k and her2k with a small C, most of whose tiles would cross the diagonal. The first product S
 * is found whole, and the second is its mirror image. */
#include "cpu/matmul/matmul.h"

/* Without memory, one column and one row of S at a time. Chains do not depend on the cut. */
static void find_column_and_row(execution *e, const matmul *s, int64_t j, scalar *row) {
    matmul column = columns_of(s, j, 1), across = *s;
    across.m = across.ldc = 1;
    across.a = corner_of(s->a, j, 0);
    across.c = row;
    matmul_by_chains(e, &column);
    matmul_by_chains(e, &across);
}

void matmul_with_mirror(execution *e, const matmul *p) {
    _Alignas(64) scalar on_stack[2 * MOST_MIRRORED];
    matmul s = *p;
    s.ldc = round_up(p->n, LINE);
    s.c_structure = GENERAL;
    s.beta = &zero;
    /* Up to FEW columns may go by dot products, so they must not depend on memory. */
    scalar *whole = p->n <= FEW ? on_stack : take_scratch(e, s.ldc * p->n * sizeof(scalar));
    s.c = whole ? whole : on_stack;
    if (whole) cpu_matmul(e, &s);
    for (int64_t j = 0; j < p->n; j++) {
        scalar *column = whole ? whole + j * s.ldc : on_stack;
        scalar *row = whole ? whole + j : on_stack + MOST_MIRRORED;
        if (!whole) find_column_and_row(e, &s, j, row);
        for (int64_t i = p->c_lower ? j : 0; i < (p->c_lower ? p->n : j + 1); i++)
            column[i] += conjugate_if(p->c_structure == HERMITIAN, row[whole ? i * s.ldc : i]);
        active_matmul_kernels()->deliver(p->n, 1, column, 0, seen_from(diagonals_of_c(p), 0, j),
                                         &(destination){p->c + j * p->ldc, p->ldc, &one, p->beta});
    }
    if (whole != on_stack) release_scratch(e, whole);
}
