#include "routine.h"

#define GENERAL .general = true
#define TRIANGULAR .triangular = true
#define HERMITIAN .hermitian = true
#define LEVEL3 .level3 = true
#define INTO .into = true, .native_only = true
#define STEMS(real, complex) .real_stem = (real), .complex_stem = (complex)
#define ROW(name_, arguments_, operation_, storage_, ...)                                          \
    {                                                                                              \
        .name = (name_), .arguments = (arguments_), .operation = (operation_),                     \
        .storage = (storage_), .domain = __VA_ARGS__                                               \
    }

const struct routine_traits routine_traits[ALL_ROUTINES] = {
    [GEMV] = ROW("gemv", "tmnaAXbO", PRODUCT, FULL, ANY_TYPE, GENERAL),
    [GBMV] = ROW("gbmv", "tmnlhaAXbO", PRODUCT, BAND, ANY_TYPE, GENERAL),
    [SYMV] = ROW("symv", "unaAXbO", PRODUCT, FULL, ANY_TYPE, HERMITIAN, STEMS("symv", "hemv")),
    [SYMV_INTO] = ROW("symv_into", "unaAXbYO", PRODUCT, FULL, ANY_TYPE, HERMITIAN, INTO,
                      STEMS("symv_into", "hemv_into")),
    [COMPLEX_SYMV] = ROW("complex_symv", "unaAXbO", PRODUCT, FULL, COMPLEX_ONLY,
                         .native_only = true, .complex_stem = "symv"),
    [SBMV] = ROW("sbmv", "unkaAXbO", PRODUCT, BAND, REAL_ONLY),
    [HBMV] = ROW("hbmv", "unkaAXbO", PRODUCT, BAND, COMPLEX_ONLY, HERMITIAN),
    [SPMV] = ROW("spmv", "unaAXbO", PRODUCT, PACKED, COMPLEX_IF_NATIVE),
    [HPMV] = ROW("hpmv", "unaAXbO", PRODUCT, PACKED, COMPLEX_ONLY, HERMITIAN),

    [TRMV] = ROW("trmv", "utdnAO", PRODUCT, FULL, ANY_TYPE, TRIANGULAR),
    [TRMV_INTO] = ROW("trmv_into", "utdnAXO", PRODUCT, FULL, ANY_TYPE, TRIANGULAR, INTO),
    [TBMV] = ROW("tbmv", "utdnkAO", PRODUCT, BAND, ANY_TYPE, TRIANGULAR),
    [TBMV_INTO] = ROW("tbmv_into", "utdnkAXO", PRODUCT, BAND, ANY_TYPE, TRIANGULAR, INTO),
    [TBMV_DIA] = ROW("tbmv_dia", "utdnkAXO", PRODUCT, DIAGONALS, ANY_TYPE, TRIANGULAR, INTO),
    [TPMV] = ROW("tpmv", "utdnAO", PRODUCT, PACKED, ANY_TYPE, TRIANGULAR),
    [TRSV] = ROW("trsv", "utdnAO", SOLVE, FULL, ANY_TYPE, TRIANGULAR),
    [TBSV] = ROW("tbsv", "utdnkAO", SOLVE, BAND, ANY_TYPE, TRIANGULAR),
    [TPSV] = ROW("tpsv", "utdnAO", SOLVE, PACKED, ANY_TYPE, TRIANGULAR),

    [GER] = ROW("ger", "mnaAXO", OUTER, FULL, REAL_ONLY, GENERAL),
    [GERU] = ROW("geru", "mnaAXO", OUTER, FULL, COMPLEX_ONLY, GENERAL),
    [GERC] = ROW("gerc", "mnaAXO", OUTER, FULL, COMPLEX_ONLY, GENERAL, HERMITIAN),
    [SYR] = ROW("syr", "unaAO", RANK_K, FULL, COMPLEX_IF_NATIVE),
    [HER] = ROW("her", "unaAO", RANK_K, FULL, COMPLEX_ONLY, HERMITIAN),
    [SPR] = ROW("spr", "unaAO", RANK_K, PACKED, COMPLEX_IF_NATIVE),
    [HPR] = ROW("hpr", "unaAO", RANK_K, PACKED, COMPLEX_ONLY, HERMITIAN),
    [SYR2] = ROW("syr2", "unaAXO", RANK_2K, FULL, COMPLEX_IF_NATIVE),
    [HER2] = ROW("her2", "unaAXO", RANK_2K, FULL, COMPLEX_ONLY, HERMITIAN),
    [SPR2] = ROW("spr2", "unaAXO", RANK_2K, PACKED, REAL_ONLY),
    [HPR2] = ROW("hpr2", "unaAXO", RANK_2K, PACKED, COMPLEX_ONLY, HERMITIAN),

    [GEMM] = ROW("gemm", "tTmnkaAXbO", PRODUCT, FULL, ANY_TYPE, LEVEL3, GENERAL),
    [SYMM] = ROW("symm", "sumnaAXbO", PRODUCT, FULL, ANY_TYPE, LEVEL3),
    [HEMM] = ROW("hemm", "sumnaAXbO", PRODUCT, FULL, COMPLEX_ONLY, LEVEL3, HERMITIAN),
    [GEMMTR] = ROW("gemmtr", "utTnkaAXbO", OUTER, FULL, ANY_TYPE, LEVEL3),
    [GEMMT] = ROW("gemmt", "utTnkaAXbO", OUTER, FULL, ANY_TYPE, LEVEL3),
    [SYRK] = ROW("syrk", "utnkaAbO", RANK_K, FULL, ANY_TYPE, LEVEL3),
    [HERK] = ROW("herk", "utnkaAbO", RANK_K, FULL, COMPLEX_ONLY, LEVEL3, HERMITIAN),
    [SYR2K] = ROW("syr2k", "utnkaAXbO", RANK_2K, FULL, ANY_TYPE, LEVEL3),
    [HER2K] = ROW("her2k", "utnkaAXbO", RANK_2K, FULL, COMPLEX_ONLY, LEVEL3, HERMITIAN),
    [SYRKX] = ROW("syrkx", "utnkaAXbO", RANK_KX, FULL, ANY_TYPE, LEVEL3, .native_only = true),
    [HERKX] = ROW("herkx", "utnkaAXbO", RANK_KX, FULL, COMPLEX_ONLY, LEVEL3, HERMITIAN,
                  .native_only = true),
    [TRMM] = ROW("trmm", "sutdmnaAOo", PRODUCT, FULL, ANY_TYPE, LEVEL3, TRIANGULAR),
    [TRMM_INTO] = ROW("trmm_into", "sutdmnaAXO", PRODUCT, FULL, ANY_TYPE, LEVEL3, TRIANGULAR, INTO,
                      STEMS("trmm", "trmm")),
    [TRSM] = ROW("trsm", "sutdmnaAO", SOLVE, FULL, ANY_TYPE, LEVEL3, TRIANGULAR),
};
