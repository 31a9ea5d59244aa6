#include "routines.h"

#include "calls.h"

#include <stdio.h>
#include <strings.h>
#include <tessera.h>

fortran_symv ssymv_, dsymv_, chemv_, zhemv_;
fortran_trmv strmv_, dtrmv_, ctrmv_, ztrmv_;
fortran_tbmv stbmv_, dtbmv_, ctbmv_, ztbmv_;
fortran_symm ssymm_, dsymm_, csymm_, zsymm_, chemm_, zhemm_;

static const struct operation
    symv = {"u", "n", SYMMETRIC, FULL, RIVAL_PEERS, call_fortran_symv, call_symv, call_cublas_symv},
    hemv = {"u", "n", HERMITIAN, FULL, RIVAL_PEERS, call_fortran_symv, call_symv, call_cublas_symv},
    trmv = {"utd",           "n", TRIANGULAR, FULL, RIVAL_PEERS, call_fortran_trmv, call_trmv,
            call_cublas_trmv},
    tbmv = {"utd",           "nk", TRIANGULAR, BAND, RIVAL_PEERS, call_fortran_tbmv, call_tbmv,
            call_cublas_tbmv},
    symm = {"su",        "mn",
            SYMMETRIC,   FULL,
            RIVAL_PEERS, call_fortran_symm,
            call_symm,   call_cublas_symm},
    hemm = {"su",        "mn",
            HERMITIAN,   FULL,
            RIVAL_PEERS, call_fortran_symm,
            call_symm,   call_cublas_symm},
    symv_into = {"u", "n", SYMMETRIC, FULL, RIVAL_COPY, call_symv_into, call_symv, NULL},
    hemv_into = {"u", "n", HERMITIAN, FULL, RIVAL_COPY, call_symv_into, call_symv, NULL},
    trmv_into = {"utd", "n", TRIANGULAR, FULL, RIVAL_COPY, call_trmv_into, call_trmv, NULL},
    tbmv_into = {"utd", "nk", TRIANGULAR, BAND, RIVAL_COPY, call_tbmv_into, call_tbmv, NULL},
    tbmv_dia = {"utd", "nk", TRIANGULAR, DIAGONAL_MAJOR, RIVAL_STREAM, call_tbmv_into, NULL, NULL};

const struct routine routines[] = {
    {"ssymv", &symv, (entrance)ssymv_, (entrance)tsr_ssymv},
    {"dsymv", &symv, (entrance)dsymv_, (entrance)tsr_dsymv},
    {"chemv", &hemv, (entrance)chemv_, (entrance)tsr_chemv},
    {"zhemv", &hemv, (entrance)zhemv_, (entrance)tsr_zhemv},
    {"strmv", &trmv, (entrance)strmv_, (entrance)tsr_strmv},
    {"dtrmv", &trmv, (entrance)dtrmv_, (entrance)tsr_dtrmv},
    {"ctrmv", &trmv, (entrance)ctrmv_, (entrance)tsr_ctrmv},
    {"ztrmv", &trmv, (entrance)ztrmv_, (entrance)tsr_ztrmv},
    {"stbmv", &tbmv, (entrance)stbmv_, (entrance)tsr_stbmv},
    {"dtbmv", &tbmv, (entrance)dtbmv_, (entrance)tsr_dtbmv},
    {"ctbmv", &tbmv, (entrance)ctbmv_, (entrance)tsr_ctbmv},
    {"ztbmv", &tbmv, (entrance)ztbmv_, (entrance)tsr_ztbmv},
    {"ssymm", &symm, (entrance)ssymm_, (entrance)tsr_ssymm},
    {"dsymm", &symm, (entrance)dsymm_, (entrance)tsr_dsymm},
    {"csymm", &symm, (entrance)csymm_, (entrance)tsr_csymm},
    {"zsymm", &symm, (entrance)zsymm_, (entrance)tsr_zsymm},
    {"chemm", &hemm, (entrance)chemm_, (entrance)tsr_chemm},
    {"zhemm", &hemm, (entrance)zhemm_, (entrance)tsr_zhemm},
    {"ssymv_into", &symv_into, (entrance)tsr_ssymv_into, (entrance)tsr_ssymv},
    {"dsymv_into", &symv_into, (entrance)tsr_dsymv_into, (entrance)tsr_dsymv},
    {"chemv_into", &hemv_into, (entrance)tsr_chemv_into, (entrance)tsr_chemv},
    {"zhemv_into", &hemv_into, (entrance)tsr_zhemv_into, (entrance)tsr_zhemv},
    {"strmv_into", &trmv_into, (entrance)tsr_strmv_into, (entrance)tsr_strmv},
    {"dtrmv_into", &trmv_into, (entrance)tsr_dtrmv_into, (entrance)tsr_dtrmv},
    {"ctrmv_into", &trmv_into, (entrance)tsr_ctrmv_into, (entrance)tsr_ctrmv},
    {"ztrmv_into", &trmv_into, (entrance)tsr_ztrmv_into, (entrance)tsr_ztrmv},
    {"stbmv_into", &tbmv_into, (entrance)tsr_stbmv_into, (entrance)tsr_stbmv},
    {"dtbmv_into", &tbmv_into, (entrance)tsr_dtbmv_into, (entrance)tsr_dtbmv},
    {"ctbmv_into", &tbmv_into, (entrance)tsr_ctbmv_into, (entrance)tsr_ctbmv},
    {"ztbmv_into", &tbmv_into, (entrance)tsr_ztbmv_into, (entrance)tsr_ztbmv},
    {"stbmv_dia", &tbmv_dia, (entrance)tsr_stbmv_dia, NULL},
    {"dtbmv_dia", &tbmv_dia, (entrance)tsr_dtbmv_dia, NULL},
    {"ctbmv_dia", &tbmv_dia, (entrance)tsr_ctbmv_dia, NULL},
    {"ztbmv_dia", &tbmv_dia, (entrance)tsr_ztbmv_dia, NULL},
};
const size_t routine_count = sizeof routines / sizeof *routines;

const struct routine *find_routine(const char *name) {
    for (size_t i = 0; i < routine_count; i++)
        if (strcasecmp(name, routines[i].name) == 0) return &routines[i];
    return NULL;
}

const struct letter_kind *find_letter_kind(char initial) {
    static const struct letter_kind letter_kinds[] = {
        {"side", "LR"}, {"uplo", "UL"}, {"trans", "NTC"}, {"diag", "NU"}};
    const struct letter_kind *kind = letter_kinds;
    while (kind->name[0] != initial) kind++;
    return kind;
}

struct label describe_arguments(const struct operation *operation) {
    struct label label = {""};
    char *end = label.text;
    for (const char *initial = operation->letters; *initial; initial++)
        end += sprintf(end, "[%s]", find_letter_kind(*initial)->choices);
    for (const char *size = operation->sizes; *size; size++) end += sprintf(end, " %c", *size);
    return label;
}
