#include "routines.h"

#include <assert.h>
#include <cblas.h>
#include <string.h>
#include <strings.h>
#include <tessera.h>

/* The fields that a row leaves out are zero. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* Each row begins with the letters, the sizes, the arguments and the formula. A structure and a
 * storage may follow. */
/* clang-format off */
static const struct operation
    copy   = {"", "n", "n Bi Ci",        COPY},
    swap   = {"", "n", "n Ci Yi",        SWAP},
    scal   = {"", "n", "n a Ci",         SCALE},
    axpy   = {"", "n", "n a Bi Ci",      AXPY},
    axpby  = {"", "n", "n a Bi b Ci",    AXPY},
    rot    = {"", "n", "n Ci Yi c s",    ROTATE},
    rotm   = {"", "n", "n Ci Yi H",      ROTATE},
    rotg   = {"", "",  "0 1 2 3",        MAKE_ROTATION},
    rotmg  = {"", "",  "0 1 2 3 4",      MAKE_MODIFIED},
    dot    = {"", "n", "n Ai Bi",        DOT,   .returns = RETURNS_ELEMENT},
    dotc   = {"", "n", "n Ai Bi",        DOT,   .returns = RETURNS_ELEMENT, .conjugates = true},
    dsdot  = {"", "n", "n Ai Bi",        DOT,   .returns = RETURNS_DOUBLE},
    sdsdot = {"", "n", "n b Ai Bi",      DOT,   .returns = RETURNS_REAL},
    nrm2   = {"", "n", "n Bi",           NRM2,  .returns = RETURNS_REAL},
    asum   = {"", "n", "n Bi",           ASUM,  .returns = RETURNS_REAL},
    iamax  = {"", "n", "n Bi",           IAMAX, .returns = RETURNS_INDEX},

    gemv = {"t",   "mn", "mn a Al Bi b Ci",   PRODUCT},
    gbmv = {"t",   "nk", "nnkk a Al Bi b Ci", PRODUCT, GENERAL, BAND},
    symv = {"u",   "n",  "n a Al Bi b Ci",    PRODUCT, SYMMETRIC},
    hemv = {"u",   "n",  "n a Al Bi b Ci",    PRODUCT, HERMITIAN},
    sbmv = {"u",   "nk", "nk a Al Bi b Ci",   PRODUCT, SYMMETRIC, BAND},
    hbmv = {"u",   "nk", "nk a Al Bi b Ci",   PRODUCT, HERMITIAN, BAND},
    spmv = {"u",   "n",  "n a A Bi b Ci",     PRODUCT, SYMMETRIC, PACKED},
    hpmv = {"u",   "n",  "n a A Bi b Ci",     PRODUCT, HERMITIAN, PACKED},
    trmv = {"utd", "n",  "n Al Ci",           PRODUCT, TRIANGULAR},
    tbmv = {"utd", "nk", "nk Al Ci",          PRODUCT, TRIANGULAR, BAND},
    tpmv = {"utd", "n",  "n A Ci",            PRODUCT, TRIANGULAR, PACKED},
    trsv = {"utd", "n",  "n Al Ci",           SOLVE, TRIANGULAR},
    tbsv = {"utd", "nk", "nk Al Ci",          SOLVE, TRIANGULAR, BAND},
    tpsv = {"utd", "n",  "n A Ci",            SOLVE, TRIANGULAR, PACKED},
    ger  = {"",    "mn", "mn a Ai Bi Cl",     UPDATE},
    gerc = {"",    "mn", "mn a Ai Bi Cl",     UPDATE, .conjugates = true},
    syr  = {"u",   "n",  "n a Ai Cl",         UPDATE, SYMMETRIC},
    her  = {"u",   "n",  "n a Ai Cl",         UPDATE, HERMITIAN},
    spr  = {"u",   "n",  "n a Ai C",          UPDATE, SYMMETRIC, PACKED},
    hpr  = {"u",   "n",  "n a Ai C",          UPDATE, HERMITIAN, PACKED},
    syr2 = {"u",   "n",  "n a Ai Bi Cl",      UPDATE_TWICE, SYMMETRIC},
    her2 = {"u",   "n",  "n a Ai Bi Cl",      UPDATE_TWICE, HERMITIAN},
    spr2 = {"u",   "n",  "n a Ai Bi C",       UPDATE_TWICE, SYMMETRIC, PACKED},
    hpr2 = {"u",   "n",  "n a Ai Bi C",       UPDATE_TWICE, HERMITIAN, PACKED},

    gemm   = {"ab",   "mnk", "mnk a Al Bl b Cl", UPDATE},
    gemmtr = {"uab",  "nk",  "nk a Al Bl b Cl",  UPDATE, TRIANGULAR},
    symm   = {"su",   "mn",  "mn a Al Bl b Cl",  PRODUCT, SYMMETRIC},
    hemm   = {"su",   "mn",  "mn a Al Bl b Cl",  PRODUCT, HERMITIAN},
    syrk   = {"uT",   "nk",  "nk a Al b Cl",     UPDATE, SYMMETRIC},
    herk   = {"uC",   "nk",  "nk a Al b Cl",     UPDATE, HERMITIAN},
    syr2k  = {"uT",   "nk",  "nk a Al Bl b Cl",  UPDATE_TWICE, SYMMETRIC},
    her2k  = {"uC",   "nk",  "nk a Al Bl b Cl",  UPDATE_TWICE, HERMITIAN},
    trmm   = {"sutd", "mn",  "mn a Al Cl",       PRODUCT, TRIANGULAR, .repeats_output = true},
    trsm   = {"sutd", "mn",  "mn a Al Cl",       SOLVE, TRIANGULAR},

    native_symv = {"u", "n", "n a Al Bi b Ci", PRODUCT, SYMMETRIC,         .rival = RIVAL_NONE},
    native_spmv = {"u", "n", "n a A Bi b Ci",  PRODUCT, SYMMETRIC, PACKED, .rival = RIVAL_NONE},
    native_syr  = {"u", "n", "n a Ai Cl",      UPDATE,  SYMMETRIC,         .rival = RIVAL_NONE},
    native_spr  = {"u", "n", "n a Ai C",       UPDATE,  SYMMETRIC, PACKED, .rival = RIVAL_NONE},

    symv_into = {"u",   "n",  "n a Al Bi b Di Ci", PRODUCT, SYMMETRIC,        .rival = RIVAL_COPY},
    hemv_into = {"u",   "n",  "n a Al Bi b Di Ci", PRODUCT, HERMITIAN,        .rival = RIVAL_COPY},
    trmv_into = {"utd", "n",  "n Al Bi Ci",        PRODUCT, TRIANGULAR,       .rival = RIVAL_COPY},
    tbmv_into = {"utd", "nk", "nk Al Bi Ci",       PRODUCT, TRIANGULAR, BAND, .rival = RIVAL_COPY},
    tbmv_dia  = {"utd", "nk", "nk Al Bi Ci",       PRODUCT, TRIANGULAR, DIAGONAL_MAJOR,
                 .rival = RIVAL_STREAM},
    gemm_invariant = {"ab", "mnk", "mnk a Al Bl b Cl", UPDATE, .rival = RIVAL_USUAL_MODE},

    gemm_batched         = {"abz", "mnkc", "a A B b C", UPDATE, .batch = BATCH_LISTED},
    gemm_strided_batched = {"abz", "mnkc", "a A B b C", UPDATE, .batch = BATCH_STRIDED},
    gemm_grouped_batched = {"abz", "mnkc", "a A B b C", UPDATE, .batch = BATCH_GROUPED},
    gemm_batch           = {"abz", "mnkc", "a A B b C", UPDATE, .batch = BATCH_CBLAS},
    gemm_batch_strided   = {"abz", "mnkc", "a A B b C", UPDATE, .batch = BATCH_CBLAS_STRIDED},

    geam = {"aB", "mn", "mn a Al b Bl Cl", GEAM, .rival = RIVAL_MEMCPY},

    insert        = {"",  "mnij", "", TILE_INSERT,     .tiles = 2, .rival = RIVAL_MEMCPY},
    extract       = {"",  "mnij", "", TILE_EXTRACT,    .tiles = 2, .rival = RIVAL_MEMCPY},
    tile_copy     = {"",  "mn",   "", TILE_COPY,       .tiles = 2, .rival = RIVAL_MEMCPY},
    quantize      = {"x", "mn",   "", TILE_QUANTIZE,   .tiles = 2, .rival = RIVAL_NONE},
    dequantize    = {"x", "mn",   "", TILE_DEQUANTIZE, .tiles = 2, .rival = RIVAL_NONE},
    matmul        = {"",  "mnk",  "", TILE_PRODUCT,    .tiles = 3, .rival = RIVAL_F32_PEERS},
    matmul_sgemm  = {"",  "mnk",  "", TILE_PRODUCT,    .tiles = 3, .rival = RIVAL_SGEMM},
    matmul_narrow = {"",  "mnk",  "", TILE_PRODUCT,    .tiles = 3, .rival = RIVAL_NARROW_PEERS};

/* LAPACK's rows go on to the factoring. Where a trans is [NT] in real types and [NC] in complex
 * ones, there is a row for each. A batch's arguments are those of the native call. */
static const struct operation
    getrf = {"",  "mn", "mn Al P I",    FACTOR,           GENERAL, FULL, BY_LU},
    getrs = {"t", "nr", "nr Al P Bl I", SOLVE_BY_FACTORS, GENERAL, FULL, BY_LU},
    gesv  = {"",  "nr", "nr Al P Bl I", FACTOR_AND_SOLVE, GENERAL, FULL, BY_LU},
    getri = {"",  "n",  "n Al P W I",   INVERT,           GENERAL, FULL, BY_LU},
    laswp = {"",  "mn", "n Al 1m P 1",  EXCHANGE_ROWS},

    potrf = {"u",   "n",  "n Al I",     FACTOR,             HERMITIAN, FULL, BY_CHOLESKY},
    potrs = {"u",   "nr", "nr Al Bl I", SOLVE_BY_FACTORS,   HERMITIAN, FULL, BY_CHOLESKY},
    posv  = {"u",   "nr", "nr Al Bl I", FACTOR_AND_SOLVE,   HERMITIAN, FULL, BY_CHOLESKY},
    potri = {"u",   "n",  "n Al I",     INVERT,             HERMITIAN, FULL, BY_CHOLESKY},
    lauum = {"u",   "n",  "n Al I",     MULTIPLY_TRIANGLES, HERMITIAN},
    trtri = {"ud",  "n",  "n Al I",     INVERT,             TRIANGULAR},
    trtrs = {"utd", "nr", "nr Al Bl I", SOLVE_BY_FACTORS,   TRIANGULAR},

    sytrf = {"u", "n",  "n Al P W I",     FACTOR,           SYMMETRIC, FULL, BY_LDL},
    hetrf = {"u", "n",  "n Al P W I",     FACTOR,           HERMITIAN, FULL, BY_LDL},
    sytrs = {"u", "nr", "nr Al P Bl I",   SOLVE_BY_FACTORS, SYMMETRIC, FULL, BY_LDL},
    hetrs = {"u", "nr", "nr Al P Bl I",   SOLVE_BY_FACTORS, HERMITIAN, FULL, BY_LDL},
    sysv  = {"u", "nr", "nr Al P Bl W I", FACTOR_AND_SOLVE, SYMMETRIC, FULL, BY_LDL},
    hesv  = {"u", "nr", "nr Al P Bl W I", FACTOR_AND_SOLVE, HERMITIAN, FULL, BY_LDL},

    geqrf         = {"",     "mn",  "mn Al T W I",     FACTOR,  GENERAL, FULL, BY_QR},
    gelqf         = {"",     "mn",  "mn Al T W I",     FACTOR,  GENERAL, FULL, BY_LQ},
    geqp3         = {"",     "mn",  "mn Al P T W I",   FACTOR,  GENERAL, FULL, BY_PIVOTED_QR},
    complex_geqp3 = {"",     "mn",  "mn Al P T W R I", FACTOR,  GENERAL, FULL, BY_PIVOTED_QR},
    orgqr         = {"",     "mn",  "mnn Al T W I",    FORM_Q,  GENERAL, FULL, BY_QR},
    orglq         = {"",     "mn",  "mnm Al T W I",    FORM_Q,  GENERAL, FULL, BY_LQ},
    ormqr         = {"sT",   "mnk", "mnk Al T Cl W I", APPLY_Q, GENERAL, FULL, BY_QR},
    unmqr         = {"sC",   "mnk", "mnk Al T Cl W I", APPLY_Q, GENERAL, FULL, BY_QR},
    ormlq         = {"sT",   "mnk", "mnk Al T Cl W I", APPLY_Q, GENERAL, FULL, BY_LQ},
    unmlq         = {"sC",   "mnk", "mnk Al T Cl W I", APPLY_Q, GENERAL, FULL, BY_LQ},
    gels          = {"T",    "mnr", "mnr Al Bl W I",   LEAST_SQUARES},
    complex_gels  = {"C",    "mnr", "mnr Al Bl W I",   LEAST_SQUARES},
    larfg         = {"",     "n",   "n h Bi T",        MAKE_REFLECTOR},
    larft         = {"fv",   "nk",  "nk Al T Bl",      MAKE_BLOCK},
    larfb         = {"sTfv", "mnk", "mnk Al Bl Cl w",  APPLY_BLOCK},
    complex_larfb = {"sCfv", "mnk", "mnk Al Bl Cl w",  APPLY_BLOCK},

    gbtrf = {"",  "nk",  "nnkk Al P I",    FACTOR,           GENERAL,   BAND, BY_LU},
    gbtrs = {"t", "nkr", "nkkr Al P Bl I", SOLVE_BY_FACTORS, GENERAL,   BAND, BY_LU},
    gbsv  = {"",  "nkr", "nkkr Al P Bl I", FACTOR_AND_SOLVE, GENERAL,   BAND, BY_LU},
    pbtrf = {"u", "nk",  "nk Al I",        FACTOR,           HERMITIAN, BAND, BY_CHOLESKY},
    pbtrs = {"u", "nkr", "nkr Al Bl I",    SOLVE_BY_FACTORS, HERMITIAN, BAND, BY_CHOLESKY},
    pbsv  = {"u", "nkr", "nkr Al Bl I",    FACTOR_AND_SOLVE, HERMITIAN, BAND, BY_CHOLESKY},
    gtsv  = {"",  "nr",  "nr LDU Bl I",    FACTOR_AND_SOLVE, GENERAL,   DIAGONAL_MAJOR, BY_LU},
    ptsv  = {"",  "nr",  "nr EL Bl I",     FACTOR_AND_SOLVE, HERMITIAN, DIAGONAL_MAJOR, BY_CHOLESKY};

#define BOTH_BATCHES(stem, ...)                                                                    \
    static const struct operation stem##_batched = {__VA_ARGS__, .batch = BATCH_LISTED},           \
                          stem##_strided_batched = {__VA_ARGS__, .batch = BATCH_STRIDED};
BOTH_BATCHES(getrf,        "",  "mnc",  "mn Al P I",    FACTOR,           GENERAL, FULL, BY_LU)
BOTH_BATCHES(getrs,        "t", "nrc",  "nr Al P Bl I", SOLVE_BY_FACTORS, GENERAL, FULL, BY_LU)
BOTH_BATCHES(getri,        "",  "nc",   "n Al P Cl I",  INVERT_INTO,      GENERAL, FULL, BY_LU)
BOTH_BATCHES(potrf,        "u", "nc",   "n Al I",       FACTOR,           HERMITIAN, FULL, BY_CHOLESKY)
BOTH_BATCHES(potrs,        "u", "nrc",  "nr Al Bl I",   SOLVE_BY_FACTORS, HERMITIAN, FULL, BY_CHOLESKY)
BOTH_BATCHES(geqrf,        "",  "mnc",  "mn Al T I",    FACTOR,           GENERAL, FULL, BY_QR)
BOTH_BATCHES(gels,         "T", "mnrc", "mnr Al Bl I",  LEAST_SQUARES)
BOTH_BATCHES(complex_gels, "C", "mnrc", "mnr Al Bl I",  LEAST_SQUARES)

/* Each of these gives X(name, type, operation) for the types that it names. */
#define SD(X, stem, operation) X(s##stem, REF_S, operation) X(d##stem, REF_D, operation)
#define CZ(X, stem, operation) X(c##stem, REF_C, operation) X(z##stem, REF_Z, operation)
#define REAL(X, stem) SD(X, stem, stem)
#define COMPLEX(X, stem) CZ(X, stem, stem)
#define ALL(X, stem) REAL(X, stem) COMPLEX(X, stem)

/* cuBLAS lacks these, or they have only scalars. */
#define ON_CPU(X)                                                                                  \
    ALL(X, axpby) ALL(X, rotg) REAL(X, rotmg) X(dsdot, REF_S, dsdot) X(sdsdot, REF_S, sdsdot)      \
    ALL(X, gemmtr) SD(X, gemmt, gemmtr) CZ(X, gemmt, gemmtr)
#define ON_GPU_TOO(X)                                                                              \
    ALL(X, copy) ALL(X, swap) ALL(X, scal) X(csscal, REF_C, scal) X(zdscal, REF_Z, scal)           \
    ALL(X, axpy) REAL(X, rot) X(csrot, REF_C, rot) X(zdrot, REF_Z, rot) REAL(X, rotm)              \
    REAL(X, dot) CZ(X, dotu, dot) COMPLEX(X, dotc)                                                 \
    REAL(X, nrm2) X(scnrm2, REF_C, nrm2) X(dznrm2, REF_Z, nrm2)                                    \
    REAL(X, asum) X(scasum, REF_C, asum) X(dzasum, REF_Z, asum)                                    \
    X(isamax, REF_S, iamax) X(idamax, REF_D, iamax)                                                \
    X(icamax, REF_C, iamax) X(izamax, REF_Z, iamax)                                                \
    ALL(X, gemv) ALL(X, gbmv) REAL(X, symv) COMPLEX(X, hemv) REAL(X, sbmv) COMPLEX(X, hbmv)        \
    REAL(X, spmv) COMPLEX(X, hpmv) ALL(X, trmv) ALL(X, tbmv) ALL(X, tpmv)                          \
    ALL(X, trsv) ALL(X, tbsv) ALL(X, tpsv) REAL(X, ger) CZ(X, geru, ger) COMPLEX(X, gerc)          \
    REAL(X, syr) COMPLEX(X, her) REAL(X, spr) COMPLEX(X, hpr)                                      \
    REAL(X, syr2) COMPLEX(X, her2) REAL(X, spr2) COMPLEX(X, hpr2)                                  \
    ALL(X, gemm) ALL(X, symm) COMPLEX(X, hemm) ALL(X, syrk) COMPLEX(X, herk)                       \
    ALL(X, syr2k) COMPLEX(X, her2k) ALL(X, trsm)

#define LAPACK(X)                                                                                  \
    ALL(X, getrf) ALL(X, getrs) ALL(X, gesv) ALL(X, getri) ALL(X, laswp)                           \
    ALL(X, potrf) ALL(X, potrs) ALL(X, posv) ALL(X, potri)                                         \
    ALL(X, trtri) ALL(X, trtrs) ALL(X, lauum)                                                      \
    ALL(X, sytrf) COMPLEX(X, hetrf) ALL(X, sytrs) COMPLEX(X, hetrs) ALL(X, sysv) COMPLEX(X, hesv)  \
    ALL(X, geqrf) ALL(X, gelqf) REAL(X, geqp3) CZ(X, geqp3, complex_geqp3)                         \
    REAL(X, orgqr) CZ(X, ungqr, orgqr) REAL(X, orglq) CZ(X, unglq, orglq)                          \
    REAL(X, ormqr) COMPLEX(X, unmqr) REAL(X, ormlq) COMPLEX(X, unmlq)                              \
    REAL(X, gels) CZ(X, gels, complex_gels)                                                        \
    ALL(X, larfg) ALL(X, larft) REAL(X, larfb) CZ(X, larfb, complex_larfb)                         \
    ALL(X, gbtrf) ALL(X, gbtrs) ALL(X, gbsv) ALL(X, pbtrf) ALL(X, pbtrs) ALL(X, pbsv)              \
    ALL(X, gtsv) ALL(X, ptsv)
#define LAPACK_BATCHES(X, form)                                                                    \
    ALL(X, getrf##form) ALL(X, getrs##form) ALL(X, getri##form) ALL(X, potrf##form)                \
    ALL(X, potrs##form) ALL(X, geqrf##form)                                                        \
    REAL(X, gels##form) CZ(X, gels##form, complex_gels##form)

#define DECLARE(name, type, operation) void name##_(void);
ON_CPU(DECLARE)
ON_GPU_TOO(DECLARE)
ALL(DECLARE, trmm)
LAPACK(DECLARE)

/* Rows of the table, by the entrances that the command calls. */
#define FORTRAN(name, type, operation) {#name, type, &(operation), name##_, NULL},
#define NATIVE(name, type, operation) {#name, type, &(operation), NULL, (entrance)tsr_##name},
#define BOTH(name, type, operation) {#name, type, &(operation), name##_, (entrance)tsr_##name},
#define CBLAS(name, type, operation) {#name, type, &(operation), NULL, (entrance)cblas_##name},
#define INVARIANT(name, type, plain)                                                               \
    {#name "_invariant", type, &plain##_invariant, name##_, (entrance)tsr_##name},
#define ON_TILES(name, operation) {name, REF_S, &(operation), NULL, NULL},

/* A sweep draws by this order, so its seeds depend on it. */
const struct routine routines[] = {
    ON_GPU_TOO(BOTH) ON_CPU(FORTRAN) ALL(BOTH, trmm)
    CZ(NATIVE, symv, native_symv) CZ(NATIVE, spmv, native_spmv)
    CZ(NATIVE, syr, native_syr) CZ(NATIVE, spr, native_spr)
    REAL(NATIVE, symv_into) COMPLEX(NATIVE, hemv_into) ALL(NATIVE, trmv_into)
    ALL(NATIVE, tbmv_into) ALL(NATIVE, tbmv_dia) ALL(INVARIANT, gemm)
    ALL(NATIVE, gemm_batched) ALL(NATIVE, gemm_strided_batched) ALL(NATIVE, gemm_grouped_batched)
    ALL(CBLAS, gemm_batch) ALL(CBLAS, gemm_batch_strided)
    LAPACK(FORTRAN) LAPACK_BATCHES(NATIVE, _batched) LAPACK_BATCHES(NATIVE, _strided_batched)
    ALL(NATIVE, geam)
    ON_TILES("insert", insert) ON_TILES("extract", extract) ON_TILES("copy", tile_copy)
    ON_TILES("quantize", quantize) ON_TILES("dequantize", dequantize) ON_TILES("matmul", matmul)
    ON_TILES("matmul_sgemm", matmul_sgemm) ON_TILES("matmul_narrow", matmul_narrow)
};
const size_t routine_count = sizeof routines / sizeof *routines;
/* clang-format on */

const struct routine *find_routine(const char *name) {
    for (size_t i = 0; i < routine_count; i++)
        if (strcasecmp(name, routines[i].name) == 0) return &routines[i];
    return NULL;
}

const struct routine *standard_form(const struct routine *routine) {
    return find_routine(label_of("%.*s", (int)strcspn(routine->name, "_"), routine->name).text);
}

bool runs_on_gpu(const struct routine *routine) {
    enum batch_form batch = routine->operation->batch;
    if (batch == BATCH_CBLAS || batch == BATCH_CBLAS_STRIDED) return false;
    return routine->operation->tiles || routine->native;
}

bool is_peers(enum rival rival) {
    return rival == RIVAL_PEERS || rival == RIVAL_F32_PEERS || rival == RIVAL_NARROW_PEERS;
}

bool is_python(enum rival rival) { return rival == RIVAL_ML_DTYPES || rival == RIVAL_STAND_IN; }

bool is_lapack(const struct operation *operation) { return operation->formula >= FACTOR; }

bool takes(const struct operation *operation, char argument) {
    return strchr(operation->arguments, argument);
}

bool works_in_place(const struct operation *operation) {
    bool is_into_or_dia = operation->rival == RIVAL_COPY || operation->rival == RIVAL_STREAM;
    return !is_into_or_dia && !has_rate(operation);
}

bool has_rate(const struct operation *operation) {
    return operation->tiles || operation->formula == GEAM;
}

const struct letter_kind *find_letter_kind(char code) {
    static const struct letter_kind letter_kinds[] = {
        {'s', "side", "LR"},     {'u', "uplo", "UL"},    {'d', "diag", "NU"},
        {'t', "trans", "NTC"},   {'T', "trans", "NT"},   {'C', "trans", "NC"},
        {'a', "transa", "NTC"},  {'b', "transb", "NTC"}, {'x', "axis", "RC"},
        {'B', "transb", "NTC0"}, {'z', "beta", "B0"},    {'f', "direct", "FB"},
        {'v', "storev", "CR"}};
    size_t i = 0;
    while (letter_kinds[i].code != code) {
        i++;
        assert(i < sizeof letter_kinds / sizeof *letter_kinds);
    }
    return &letter_kinds[i];
}

struct label describe_arguments(const struct operation *operation) {
    struct label form = {""};
    for (const char *code = operation->letters; *code; code++)
        append(&form, "[%s]", find_letter_kind(*code)->choices);
    if (operation->tiles)
        append(&form, "%s%s", *form.text ? " " : "", operation->tiles == 2 ? "DST SRC" : "C A B");
    if (!*form.text) append(&form, "-");
    for (const char *size = operation->sizes; *size; size++) append(&form, " %c", *size);
    return form;
}
