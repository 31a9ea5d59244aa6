/* The flags side, uplo, trans and diag. Every entrance turns its own form of a flag into the value
 * of the native enum, and a wrong one into a value that is out of range. */
#pragma once

#include "api/entrance.h"

/* op(A) is the conjugate of A. This is OpenBLAS's CblasConjNoTrans or 'R'; native calls lack it. */
enum { CONJ_NO_TRANS = TSR_CONJ_TRANS + 1 };

/* The values of one type of flag, in the order of the native enum. */
typedef struct {
    int count, native_count;
    const char *native_names; /* for a message */
    const char *letters;      /* for the log */
    unsigned first_in_cblas;
    int cblas_step;
    /* For Fortran: a letter's value plus 1, and 0 for any other byte. A look-up is quicker than
     * comparing with each letter in both cases. */
    uint8_t place_of_letter[256];
} flag_values;

#define LETTER(capital, value) [capital] = (value) + 1, [(capital) - 'A' + 'a'] = (value) + 1

static const flag_values values_of_tsr_side = {
    .count = 2,
    .native_count = 2,
    .native_names = "TSR_LEFT or TSR_RIGHT",
    .letters = "LR",
    .first_in_cblas = 141,
    .cblas_step = 1,
    .place_of_letter = {LETTER('L', TSR_LEFT), LETTER('R', TSR_RIGHT)},
};

/* CblasUpper is 121, and comes before CblasLower. */
static const flag_values values_of_tsr_uplo = {
    .count = 2,
    .native_count = 2,
    .native_names = "TSR_LOWER or TSR_UPPER",
    .letters = "LU",
    .first_in_cblas = 122,
    .cblas_step = -1,
    .place_of_letter = {LETTER('L', TSR_LOWER), LETTER('U', TSR_UPPER)},
};

static const flag_values values_of_tsr_op = {
    .count = 4,
    .native_count = 3,
    .native_names = "TSR_NO_TRANS, TSR_TRANS or TSR_CONJ_TRANS",
    .letters = "NTCR",
    .first_in_cblas = 111,
    .cblas_step = 1,
    .place_of_letter = {LETTER('N', TSR_NO_TRANS), LETTER('T', TSR_TRANS),
                        LETTER('C', TSR_CONJ_TRANS), LETTER('R', CONJ_NO_TRANS)},
};

static const flag_values values_of_tsr_diag = {
    .count = 2,
    .native_count = 2,
    .native_names = "TSR_NON_UNIT or TSR_UNIT",
    .letters = "NU",
    .first_in_cblas = 131,
    .cblas_step = 1,
    .place_of_letter = {LETTER('N', TSR_NON_UNIT), LETTER('U', TSR_UNIT)},
};

/* These two are unsigned, so that a wrong value that would be negative wraps round to a large one.
 */
INLINE unsigned from_letter(const flag_values *f, const char *letter) {
    return f->place_of_letter[(uint8_t)*letter] - 1U;
}

INLINE unsigned from_cblas(const flag_values *f, unsigned value) {
    return (value - f->first_in_cblas) * f->cblas_step;
}

INLINE bool is_value_of(call c, const flag_values *f, unsigned value) {
    return value < (unsigned)(is_native(c) ? f->native_count : f->count);
}

INLINE int letter_of(call c, const flag_values *f, unsigned value) {
    return is_value_of(c, f, value) ? f->letters[value] : '?';
}

/* What a checked flag means. */

INLINE bool transposes(unsigned trans) { return trans == TSR_TRANS || trans == TSR_CONJ_TRANS; }

INLINE bool conjugates(unsigned trans) {
    return IS_COMPLEX && (trans == TSR_CONJ_TRANS || trans == CONJ_NO_TRANS);
}

/* The lower half of a row-major matrix is the upper half of its transpose. */
INLINE bool stores_lower(call c, unsigned uplo) { return (uplo == TSR_LOWER) != by_rows(c); }

/* A row-major call changes sides, because (A B)^T = B^T A^T. */
INLINE bool is_on_left(call c, unsigned side) { return (side == TSR_LEFT) != by_rows(c); }
