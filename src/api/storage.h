/* The matrix of a level-2 call in each form of storage: its check, its memory and its view. */
#pragma once

#include "api/arguments.h"

INLINE int64_t rows_of_a(const arguments *p) { return p->structure == GENERAL ? p->m : p->n; }

/* Unsigned, because the sum may pass 2^63. A band has either k, or kl and ku. */
INLINE uint64_t diagonals_stored(const arguments *p) { return (uint64_t)p->k + p->kl + p->ku + 1; }

INLINE bool check_lda(const arguments *p) {
    bool general = p->structure == GENERAL;
    if (p->form == PACKED) return true;
    if (p->form == BAND)
        return CHECK_LEADING(p, lda, general ? "kl + ku + 1" : "k + 1", diagonals_stored(p));
    return CHECK_LEADING(p, lda, general ? "m" : "n", rows_of_a(p));
}

INLINE footprint footprint_of_a(const arguments *p) {
    int64_t n = p->n;
    /* 2^63 diagonals are too many, and so is one fewer. */
    int64_t diagonals = diagonals_stored(p) > INT64_MAX ? INT64_MAX : (int64_t)diagonals_stored(p);
    switch (p->form) {
    case BAND: return matrix_footprint("a", p->a, diagonals, n, p->lda);
    case DIAGONALS: return matrix_footprint("a", p->a, n, diagonals, p->lda);
    case PACKED: /* n (n + 1) / 2 elements, as two factors that cannot overflow */
        return matrix_footprint("a", p->a, n | 1, n / 2 + n % 2, n | 1);
    default: return matrix_footprint("a", p->a, rows_of_a(p), n, p->lda);
    }
}

/* A, neither transposed nor conjugated. Its address is not worked out unless it `is_used`. */
INLINE matrix view_of_a(const arguments *p, bool is_used) {
    bool general = p->structure == GENERAL;
    bool lower = !general && stores_lower(p->call, p->uplo);
    bool unit = p->diag == TSR_UNIT;
    int64_t below = rows_of_a(p) - 1;
    int64_t above = p->n - 1;
    int64_t stored_above = general ? p->ku : lower ? 0 : p->k;
    if (p->form == BAND || p->form == DIAGONALS) {
        below = min(below, general ? p->kl : p->k);
        above = min(above, general ? p->ku : p->k);
    }
    return (matrix){.base = p->form == FULL || p->form == PACKED ? p->a
                            : !is_used                           ? NULL
                            : p->form == BAND                    ? p->a + stored_above
                                                                 : p->a + stored_above * p->lda,
                    .step = p->form == PACKED ? (lower ? p->n - 1 : 1) : p->lda - (p->form == BAND),
                    .below = general || lower ? below : -unit,
                    .above = lower ? -unit : above,
                    .structure = p->structure,
                    .curve = p->form == PACKED ? (lower ? -1 : 1) : 0,
                    .lower = lower,
                    .unit = unit,
                    .by_diagonals = p->form == DIAGONALS,
                    .transposed = false,
                    .conjugated = false};
}
