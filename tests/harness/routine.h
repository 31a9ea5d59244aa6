/* The routines of levels 2 and 3, each described as a row of traits over a few operations. */
#pragma once

#include <stdbool.h>

/* For complex types SYMV is hemv. */
/* clang-format off */
enum routine {
    SYMV, SYMV_INTO, TRMV, TRMV_INTO, TBMV, TBMV_INTO, TBMV_DIA, SYMM, HEMM,
    GEMV, GBMV, SBMV, HBMV, SPMV, HPMV, COMPLEX_SYMV, TPMV, TRSV, TBSV, TPSV,
    GER, GERU, GERC, SYR, HER, SYR2, HER2,
    SPR, HPR, SPR2, HPR2, /* in the order of their full forms */
    GEMM, GEMMTR, GEMMT, SYRK, HERK, SYR2K, HER2K, TRMM, TRMM_INTO, TRSM,
    SYRKX, HERKX,
    ALL_ROUTINES
};
/* clang-format on */

/* The operands of the operations below. X stands for B too, and Y for C. A rank update of level 2
 * is one of level 3 with k = 1, so its x is A, its y is X and its matrix is Y. */
enum role { ROLE_A, ROLE_X, ROLE_Y, ROLE_OUT, ROLES };

/* In the first two, the flags and the storage describe A. In the updates, they describe Y. */
enum operation {
    PRODUCT, /* OUT = alpha op(A) op(X) + beta Y, or with X op(A) from the right */
    SOLVE,   /* op(A) OUT = alpha X, or OUT op(A) from the right */
    OUTER,   /* OUT = alpha op(A) op(X) + beta Y */
    RANK_K,  /* OUT = alpha A A' + beta Y, or with A' A */
    RANK_KX, /* OUT = alpha A X' + beta Y, or with A' X */
    RANK_2K  /* OUT = alpha A X' + (alpha A X')' + beta Y, or with A' X */
};

enum storage { FULL, BAND, DIAGONALS, PACKED };

/* The types that a routine has. */
enum domain { ANY_TYPE, REAL_ONLY, COMPLEX_ONLY, COMPLEX_IF_NATIVE };

/* The arguments come in the reference's order, as one letter each:
 *
 *   s side    u uplo    t trans    T B's trans    d diag    a alpha    b beta
 *   m n k     l kl      h ku
 *   A X Y O   the operand in that role and, unless it is packed, its stride
 *   o         the output again, in the native entrance alone */
struct routine_traits {
    const char *name, *arguments;
    enum operation operation;
    enum storage storage;
    enum domain domain;
    bool level3;
    bool general;    /* takes no uplo */
    bool triangular; /* takes diag; without `into`, the output takes the place of X */
    bool hermitian;  /* a complex transpose is also conjugated */
    bool into;       /* has an output of its own */
    bool native_only;
    const char *real_stem, *complex_stem; /* of the symbols, where they are not the name */
};
extern const struct routine_traits routine_traits[ALL_ROUTINES];
