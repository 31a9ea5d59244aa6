/* The matrix of a level-2 call in each form of storage: its check, its memory and its view.
 *
 *     FULL        element (i, j) is at i + j*lda
 *     BAND        at d + i - j + j*lda, where d diagonals are stored above the main one
 *     DIAGONALS   at j + (d + i - j)*lda, which is the transpose of a band's array
 *     PACKED      the columns of one triangle, end to end */
#pragma once

#include "api/check.h"

typedef enum { FULL, BAND, PACKED, DIAGONALS } storage;

/* As the caller described it, but in column-major terms. */
typedef struct {
    storage form;
    structure structure;
    bool lower, unit; /* both false if it is general */
    int64_t m, n;     /* equal unless it is general */
    int64_t kl, ku;   /* of a general band, or else 0 */
    int64_t k;        /* of any other band, or else 0 */
    const scalar *start;
    int64_t lda;
} stored_matrix;

/* Unsigned, because the sum may pass 2^63. */
INLINE uint64_t diagonals_stored(const stored_matrix *s) {
    return (uint64_t)s->k + s->kl + s->ku + 1;
}

INLINE bool check_lda(call c, int position, const stored_matrix *s) {
    bool general = s->structure == GENERAL;
    if (s->form == PACKED) return true;
    if (s->form == BAND)
        return check_leading(c, position, "lda", s->lda, general ? "kl + ku + 1" : "k + 1",
                             diagonals_stored(s));
    return check_leading(c, position, "lda", s->lda, general ? "m" : "n", s->m);
}

INLINE footprint footprint_of_stored(const char *name, const stored_matrix *s) {
    int64_t n = s->n;
    if (s->form == FULL) return matrix_footprint(name, s->start, s->m, n, s->lda);
    if (s->form == PACKED) {
        /* n (n + 1) / 2 elements, as two factors that cannot overflow: the odd one of n and n + 1,
         * and half of the even one. */
        int64_t odd = n | 1;
        return matrix_footprint(name, s->start, odd, n / 2 + n % 2, odd);
    }
    /* 2^63 diagonals are too many, and so is one fewer. */
    int64_t diagonals = diagonals_stored(s) > INT64_MAX ? INT64_MAX : (int64_t)diagonals_stored(s);
    if (s->form == BAND) return matrix_footprint(name, s->start, diagonals, n, s->lda);
    return matrix_footprint(name, s->start, n, diagonals, s->lda);
}

/* Where element (0, 0) lies in either form of band. */
INLINE const scalar *corner_of_band(const stored_matrix *s) {
    int64_t stored_above = s->ku + (s->lower ? 0 : s->k);
    return s->start + stored_above * (s->form == BAND ? 1 : s->lda);
}

/* The matrix, neither transposed nor conjugated. If it is not read it may be null, so no address is
 * worked out from it. Every member is named: gcc would clear the rest with a slow `rep stos`. */
INLINE matrix view_of_stored(const stored_matrix *s, bool is_read) {
    bool general = s->structure == GENERAL;
    const scalar *base = s->start;
    int64_t step = s->lda;
    int curve = 0;
    int64_t below = s->m - 1;
    int64_t above = s->n - 1;
    if (s->form == BAND || s->form == DIAGONALS) {
        base = is_read ? corner_of_band(s) : NULL;
        below = min(below, general ? s->kl : s->k);
        above = min(above, general ? s->ku : s->k);
    }
    if (s->form == BAND) step = s->lda - 1;
    if (s->form == PACKED) {
        step = s->lower ? s->n - 1 : 1;
        curve = s->lower ? -1 : 1;
    }
    int64_t other_half = s->unit ? -1 : 0; /* a unit diagonal is not held either */
    return (matrix){.base = base,
                    .step = step,
                    .below = general || s->lower ? below : other_half,
                    .above = s->lower ? other_half : above,
                    .structure = s->structure,
                    .curve = curve,
                    .lower = s->lower,
                    .unit = s->unit,
                    .by_diagonals = s->form == DIAGONALS,
                    .transposed = false,
                    .conjugated = false};
}
