#include "case.h"

/* clang-format off */
const struct lapack_routine lapack_routines[LAPACK_ROUTINES] = {
    {"getrf", BY_LU, DENSE, FACTORISES, .arguments = "m n a lda ipiv info"},
    {"getrs", BY_LU, DENSE, SOLVES,     .arguments = "trans n nrhs a lda ipiv b ldb info"},
    {"gesv",  BY_LU, DENSE, DRIVES,     .arguments = "n nrhs a lda ipiv b ldb info",
     .steps = {"getrf", "getrs"}},
    {"getri", BY_LU, DENSE, INVERTS,    .arguments = "n a lda ipiv work lwork info"},
    {"laswp", BY_LU, DENSE, EXCHANGES,  .arguments = "n a lda k1 k2 ipiv incx"},

    {"potrf", BY_CHOLESKY, DENSE, FACTORISES, .arguments = "uplo n a lda info"},
    {"potrs", BY_CHOLESKY, DENSE, SOLVES,     .arguments = "uplo n nrhs a lda b ldb info"},
    {"posv",  BY_CHOLESKY, DENSE, DRIVES,     .arguments = "uplo n nrhs a lda b ldb info",
     .steps = {"potrf", "potrs"}},
    {"potri", BY_CHOLESKY, DENSE, INVERTS,    .arguments = "uplo n a lda info"},
    {"lauum", BY_CHOLESKY, DENSE, SQUARES,    .arguments = "uplo n a lda info"},
    {"trtri", BY_TRIANGLE, DENSE, INVERTS,    .arguments = "uplo diag n a lda info"},
    {"trtrs", BY_TRIANGLE, DENSE, SOLVES,     .arguments = "uplo trans diag n nrhs a lda b ldb info"},

    {"sytrf", BY_SYMMETRIC, DENSE, FACTORISES, .arguments = "uplo n a lda ipiv work lwork info"},
    {"sytrs", BY_SYMMETRIC, DENSE, SOLVES,     .arguments = "uplo n nrhs a lda ipiv b ldb info"},
    {"sysv",  BY_SYMMETRIC, DENSE, DRIVES,
     .arguments = "uplo n nrhs a lda ipiv b ldb work lwork info", .steps = {"sytrf", "sytrs"}},
    {"hetrf", BY_HERMITIAN, DENSE, FACTORISES, .arguments = "uplo n a lda ipiv work lwork info"},
    {"hetrs", BY_HERMITIAN, DENSE, SOLVES,     .arguments = "uplo n nrhs a lda ipiv b ldb info"},
    {"hesv",  BY_HERMITIAN, DENSE, DRIVES,
     .arguments = "uplo n nrhs a lda ipiv b ldb work lwork info", .steps = {"hetrf", "hetrs"}},

    {"geqrf", BY_QR, DENSE, FACTORISES, .arguments = "m n a lda tau work lwork info"},
    {"gelqf", BY_LQ, DENSE, FACTORISES, .arguments = "m n a lda tau work lwork info"},
    {"geqp3", BY_QR, DENSE, FACTORISES, .arguments = "m n a lda jpvt tau work lwork rwork info"},
    {"orgqr", BY_QR, DENSE, GENERATES,  .arguments = "m n k a lda tau work lwork info", "ungqr"},
    {"orglq", BY_LQ, DENSE, GENERATES,  .arguments = "m n k a lda tau work lwork info", "unglq"},
    {"ormqr", BY_QR, DENSE, APPLIES,
     .arguments = "side trans m n k a lda tau c ldc work lwork info", "unmqr"},
    {"ormlq", BY_LQ, DENSE, APPLIES,
     .arguments = "side trans m n k a lda tau c ldc work lwork info", "unmlq"},
    {"gels",  BY_QR, DENSE, FITS,       .arguments = "trans m n nrhs a lda b ldb work lwork info"},
    {"larfg", BY_QR, DENSE, REFLECTS,   .arguments = "n alpha x incx tau"},
    {"larft", BY_BLOCK, DENSE, GATHERS, .arguments = "direct storev n k v ldv tau t ldt"},
    {"larfb", BY_BLOCK, DENSE, APPLIES,
     .arguments = "side trans direct storev m n k v ldv t ldt c ldc work ldwork"},

    {"gbtrf", BY_LU, BANDED, FACTORISES, .arguments = "m n kl ku ab ldab ipiv info"},
    {"gbtrs", BY_LU, BANDED, SOLVES,     .arguments = "trans n kl ku nrhs ab ldab ipiv b ldb info"},
    {"gbsv",  BY_LU, BANDED, DRIVES,     .arguments = "n kl ku nrhs ab ldab ipiv b ldb info",
     .steps = {"gbtrf", "gbtrs"}},
    {"pbtrf", BY_CHOLESKY, BANDED, FACTORISES, .arguments = "uplo n kd ab ldab info"},
    {"pbtrs", BY_CHOLESKY, BANDED, SOLVES,     .arguments = "uplo n kd nrhs ab ldab b ldb info"},
    {"pbsv",  BY_CHOLESKY, BANDED, DRIVES,     .arguments = "uplo n kd nrhs ab ldab b ldb info",
     .steps = {"pbtrf", "pbtrs"}},
    {"gtsv",  BY_LU,       TRIDIAGONAL, DRIVES, .arguments = "n nrhs dl d du b ldb info"},
    {"ptsv",  BY_CHOLESKY, TRIDIAGONAL, DRIVES, .arguments = "n nrhs d e b ldb info"},
};
/* clang-format on */

int64_t lapack_routine_named(const char *name) {
    int64_t routine = 0;
    while (strcmp(lapack_routines[routine].name, name) != 0) routine++;
    return routine;
}
