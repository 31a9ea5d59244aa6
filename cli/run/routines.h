/* The routines that `tessera run` takes over, and the ways in which libraries spell them. */
#pragma once

// clang-format off
#define SD(_, name, ...)   _(s##name, __VA_ARGS__) _(d##name, __VA_ARGS__)
#define CZ(_, name, ...)   _(c##name, __VA_ARGS__) _(z##name, __VA_ARGS__)
#define SDCZ(_, name, ...) SD(_, name, __VA_ARGS__) CZ(_, name, __VA_ARGS__)

/* A level-1 function, and its form as a Fortran subroutine. */
#define WITH_SUB(_, name, result) _(name, BOTH, "n", result) _(name##sub, FORTRAN, "n", OTHER)

/* Each row has a name, its interfaces, its leading arguments and its kind of result. Among the
 * arguments, a dot is an option and a letter is a size: r stands for nrhs, l for kl, u for ku and d
 * for kd. The order of CBLAS comes before them. */
#define EACH_ROUTINE(_) \
    SDCZ(_, swap, BOTH, "n", OTHER) SDCZ(_, copy, BOTH, "n", OTHER) \
    SDCZ(_, axpy, BOTH, "n", OTHER) SDCZ(_, axpby, BOTH, "n", OTHER) \
    SDCZ(_, scal, BOTH, "n", OTHER) _(csscal, BOTH, "n", OTHER) _(zdscal, BOTH, "n", OTHER) \
    SD(_, rot, BOTH, "n", OTHER) _(csrot, BOTH, "n", OTHER) _(zdrot, BOTH, "n", OTHER) \
    SDCZ(_, rotg, BOTH, "", OTHER) SD(_, rotm, BOTH, "n", OTHER) SD(_, rotmg, BOTH, "", OTHER) \
    SD(_, cabs1, BOTH, "", OTHER) SD(_, cabs1sub, FORTRAN, "", OTHER) \
    WITH_SUB(_, sdot, OTHER) WITH_SUB(_, ddot, OTHER) \
    WITH_SUB(_, sdsdot, OTHER) WITH_SUB(_, dsdot, OTHER) \
    CZ(_, dotu, BOTH, "n", COMPLEX) CZ(_, dotc, BOTH, "n", COMPLEX) \
    CZ(_, dotusub, FORTRAN, "n", OTHER) CZ(_, dotcsub, FORTRAN, "n", OTHER) \
    CZ(_, dotu_sub, CBLAS, "n", OTHER) CZ(_, dotc_sub, CBLAS, "n", OTHER) \
    WITH_SUB(_, snrm2, OTHER) WITH_SUB(_, dnrm2, OTHER) \
    WITH_SUB(_, scnrm2, OTHER) WITH_SUB(_, dznrm2, OTHER) \
    WITH_SUB(_, sasum, OTHER) WITH_SUB(_, dasum, OTHER) \
    WITH_SUB(_, scasum, OTHER) WITH_SUB(_, dzasum, OTHER) \
    WITH_SUB(_, isamax, INDEX) WITH_SUB(_, idamax, INDEX) \
    WITH_SUB(_, icamax, INDEX) WITH_SUB(_, izamax, INDEX) \
    _(isamin, BOTH, "n", INDEX) _(idamin, BOTH, "n", INDEX) \
    _(icamin, BOTH, "n", INDEX) _(izamin, BOTH, "n", INDEX) \
    \
    SDCZ(_, gemv, BOTH, ".mn", OTHER) SDCZ(_, gbmv, BOTH, ".mn", OTHER) \
    SD(_, symv, BOTH, ".n", OTHER) CZ(_, hemv, BOTH, ".n", OTHER) \
    SD(_, sbmv, BOTH, ".nk", OTHER) CZ(_, hbmv, BOTH, ".nk", OTHER) \
    SD(_, spmv, BOTH, ".n", OTHER) CZ(_, hpmv, BOTH, ".n", OTHER) \
    SDCZ(_, trmv, BOTH, "...n", OTHER) SDCZ(_, trsv, BOTH, "...n", OTHER) \
    SDCZ(_, tbmv, BOTH, "...nk", OTHER) SDCZ(_, tbsv, BOTH, "...nk", OTHER) \
    SDCZ(_, tpmv, BOTH, "...n", OTHER) SDCZ(_, tpsv, BOTH, "...n", OTHER) \
    SD(_, ger, BOTH, "mn", OTHER) CZ(_, geru, BOTH, "mn", OTHER) CZ(_, gerc, BOTH, "mn", OTHER) \
    SD(_, syr, BOTH, ".n", OTHER) CZ(_, her, BOTH, ".n", OTHER) \
    SD(_, spr, BOTH, ".n", OTHER) CZ(_, hpr, BOTH, ".n", OTHER) \
    SD(_, syr2, BOTH, ".n", OTHER) CZ(_, her2, BOTH, ".n", OTHER) \
    SD(_, spr2, BOTH, ".n", OTHER) CZ(_, hpr2, BOTH, ".n", OTHER) \
    \
    SDCZ(_, gemm, BOTH, "..mnk", OTHER) \
    SDCZ(_, gemmt, BOTH, "...nk", OTHER) SDCZ(_, gemmtr, BOTH, "...nk", OTHER) \
    SDCZ(_, symm, BOTH, "..mn", OTHER) CZ(_, hemm, BOTH, "..mn", OTHER) \
    SDCZ(_, syrk, BOTH, "..nk", OTHER) CZ(_, herk, BOTH, "..nk", OTHER) \
    SDCZ(_, syr2k, BOTH, "..nk", OTHER) CZ(_, her2k, BOTH, "..nk", OTHER) \
    SDCZ(_, trmm, BOTH, "....mn", OTHER) SDCZ(_, trsm, BOTH, "....mn", OTHER) \
    SDCZ(_, gemm_batch, BOTH, "", OTHER) SDCZ(_, gemm_batch_strided, BOTH, "..mnk", OTHER) \
    CZ(_, gemm3m, BOTH, "..mnk", OTHER) _(sbgemm, BOTH, "..mnk", OTHER) \
    SDCZ(_, omatcopy, CBLAS, ".mn", OTHER) SDCZ(_, omatcopy, FORTRAN, "..mn", OTHER) \
    SDCZ(_, imatcopy, CBLAS, ".mn", OTHER) SDCZ(_, imatcopy, FORTRAN, "..mn", OTHER) \
    \
    EACH_OF_LAPACK(_) \
    _(xerbla, CBLAS, "", OTHER)

/* These leave their results in LAPACK's form, so the displaced library's other routines can call
 * them, or use what they leave. Pivots and infos are as wide as the sizes. */
#define LAPACK(_, types, name, arguments) types(_, name, FORTRAN, arguments, OTHER)
#define EACH_OF_LAPACK(_) \
    LAPACK(_, SDCZ, getrf, "mn") LAPACK(_, SDCZ, getrs, ".nr") LAPACK(_, SDCZ, gesv, "nr") \
    LAPACK(_, SDCZ, getri, "n") LAPACK(_, SDCZ, laswp, "n") \
    LAPACK(_, SDCZ, potrf, ".n") LAPACK(_, SDCZ, potrs, ".nr") LAPACK(_, SDCZ, posv, ".nr") \
    LAPACK(_, SDCZ, potri, ".n") \
    LAPACK(_, SDCZ, trtri, "..n") LAPACK(_, SDCZ, trtrs, "...nr") LAPACK(_, SDCZ, lauum, ".n") \
    LAPACK(_, SDCZ, sytrf, ".n") LAPACK(_, SDCZ, sytrs, ".nr") LAPACK(_, SDCZ, sysv, ".nr") \
    LAPACK(_, CZ, hetrf, ".n") LAPACK(_, CZ, hetrs, ".nr") LAPACK(_, CZ, hesv, ".nr") \
    LAPACK(_, SDCZ, geqrf, "mn") LAPACK(_, SDCZ, gelqf, "mn") LAPACK(_, SDCZ, geqp3, "mn") \
    LAPACK(_, SD, orgqr, "mnk") LAPACK(_, CZ, ungqr, "mnk") \
    LAPACK(_, SD, orglq, "mnk") LAPACK(_, CZ, unglq, "mnk") \
    LAPACK(_, SD, ormqr, "..mnk") LAPACK(_, CZ, unmqr, "..mnk") \
    LAPACK(_, SD, ormlq, "..mnk") LAPACK(_, CZ, unmlq, "..mnk") LAPACK(_, SDCZ, gels, ".mnr") \
    LAPACK(_, SDCZ, larfg, "n") LAPACK(_, SDCZ, larft, "..nk") LAPACK(_, SDCZ, larfb, "....mnk") \
    LAPACK(_, SDCZ, gbtrf, "mnlu") LAPACK(_, SDCZ, gbtrs, ".nlur") LAPACK(_, SDCZ, gbsv, "nlur") \
    LAPACK(_, SDCZ, pbtrf, ".nd") LAPACK(_, SDCZ, pbtrs, ".ndr") LAPACK(_, SDCZ, pbsv, ".ndr") \
    LAPACK(_, SDCZ, gtsv, "nr") LAPACK(_, SDCZ, ptsv, "nr")

/* Each row has a prefix, a suffix, the interface and the width of its integers. */
#define EACH_SPELLING(_) \
    _("",             "_",    FORTRAN, EITHER) \
    _("",             "_64_", FORTRAN, WIDE) \
    _("scipy_",       "_",    FORTRAN, NARROW) \
    _("scipy_",       "_64_", FORTRAN, WIDE) \
    _("cblas_",       "",     CBLAS,   EITHER) \
    _("cblas_",       "_64",  CBLAS,   WIDE) \
    _("cblas_",       "64_",  CBLAS,   WIDE) \
    _("scipy_cblas_", "",     CBLAS,   NARROW) \
    _("scipy_cblas_", "64_",  CBLAS,   WIDE)
// clang-format on

enum interfaces { IN_FORTRAN = 1, IN_CBLAS = 2, IN_BOTH = 3 };
enum result_kind { GIVES_OTHER, GIVES_INDEX, GIVES_COMPLEX };
enum integer_width { WIDTH_NARROW, WIDTH_WIDE, WIDTH_EITHER };

struct blas_routine {
    const char *name, *arguments;
    enum result_kind result;
};

struct spelling {
    const char *prefix, *suffix;
    enum interfaces interface;
    enum integer_width width;
};

#define ONE_MORE(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum {
    BLAS_ROUTINE_COUNT = 0 EACH_ROUTINE(ONE_MORE),
    SPELLING_COUNT = 0 EACH_SPELLING(ONE_MORE),
};

extern const struct blas_routine blas_routines[BLAS_ROUTINE_COUNT];
extern const struct spelling spellings[SPELLING_COUNT];
