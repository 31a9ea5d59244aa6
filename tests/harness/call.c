#include "call.h"

#include "standard_blas.h"

#include <stdio.h>

struct call call_of(const struct test_case *c, struct scalars *scalars) {
    char *alpha = (char *)scalars->storage + real_bytes(c->type);
    char *beta = alpha + element_bytes(c->type);
    value_store(c->type, alpha_value(c), false, alpha);
    value_store(c->type, beta_value(c), false, beta);
    struct call call = {.routine = c->routine,
                        .type = c->type,
                        .entrance = c->entrance,
                        .device_scalars = c->device_scalars,
                        .given_workspace = c->given_workspace,
                        .lower_case = c->seed / 4 % 2 != 0,
                        .order = c->entrance == CBLAS_ROWS,
                        .side = c->side,
                        .uplo = c->uplo,
                        .trans = c->trans,
                        .diag = c->diag,
                        .m = c->m,
                        .n = c->n,
                        .k = c->k,
                        .alpha = alpha,
                        .beta = beta};
    for (enum role role = 0; role < ROLES; role++) call.stride[role] = layout_of(c, role).stride;
    return call;
}

void call_symbol(const struct call *call, char symbol[SYMBOL_SIZE]) {
    static const char *const prefixes[] = {"tsr_", "", "cblas_", "cblas_"};
    static const char *const stems[] = {"symv",      "symv_into", "trmv", "trmv_into", "tbmv",
                                        "tbmv_into", "tbmv_dia",  "symm", "hemm"};
    const char *stem = stems[call->routine];
    if (is_complex(call->type) && call->routine == SYMV) stem = "hemv";
    if (is_complex(call->type) && call->routine == SYMV_INTO) stem = "hemv_into";
    snprintf(symbol, SYMBOL_SIZE, "%s%c%s%s", prefixes[call->entrance], "sdcz"[call->type], stem,
             call -> entrance == FORTRAN ? "_" : "");
}

/* Each takes the call p. The functions of a routine differ only in what their pointers point to. */
#define IN_TYPE(s, d, c, z, ...)                                                                   \
    (p->type == TYPE_S   ? s(__VA_ARGS__)                                                          \
     : p->type == TYPE_D ? d(__VA_ARGS__)                                                          \
                         : IN_COMPLEX_TYPE(c, z, __VA_ARGS__))
#define IN_COMPLEX_TYPE(c, z, ...) (p->type == TYPE_C ? c(__VA_ARGS__) : z(__VA_ARGS__))
#define OPERAND(role) p->operand[role], p->stride[role]

static tsr_status call_native(const struct call *p) {
#define SYMV_INPUTS p->handle, p->uplo, p->n, p->alpha, OPERAND(ROLE_A), OPERAND(ROLE_X), p->beta
#define TRIANGLE p->handle, p->uplo, p->trans, p->diag, p->n
#define SYMM_ARGUMENTS                                                                             \
    p->handle, p->side, p->uplo, p->m, p->n, p->alpha, OPERAND(ROLE_A), OPERAND(ROLE_X), p->beta,  \
        OPERAND(ROLE_OUT)
    switch (p->routine) {
    case SYMV:
        return IN_TYPE(tsr_ssymv, tsr_dsymv, tsr_chemv, tsr_zhemv, SYMV_INPUTS, OPERAND(ROLE_OUT));
    case SYMV_INTO:
        return IN_TYPE(tsr_ssymv_into, tsr_dsymv_into, tsr_chemv_into, tsr_zhemv_into, SYMV_INPUTS,
                       OPERAND(ROLE_Y), OPERAND(ROLE_OUT));
    case TRMV:
        return IN_TYPE(tsr_strmv, tsr_dtrmv, tsr_ctrmv, tsr_ztrmv, TRIANGLE, OPERAND(ROLE_A),
                       OPERAND(ROLE_OUT));
    case TRMV_INTO:
        return IN_TYPE(tsr_strmv_into, tsr_dtrmv_into, tsr_ctrmv_into, tsr_ztrmv_into, TRIANGLE,
                       OPERAND(ROLE_A), OPERAND(ROLE_X), OPERAND(ROLE_OUT));
    case TBMV:
        return IN_TYPE(tsr_stbmv, tsr_dtbmv, tsr_ctbmv, tsr_ztbmv, TRIANGLE, p->k, OPERAND(ROLE_A),
                       OPERAND(ROLE_OUT));
    case TBMV_INTO:
        return IN_TYPE(tsr_stbmv_into, tsr_dtbmv_into, tsr_ctbmv_into, tsr_ztbmv_into, TRIANGLE,
                       p->k, OPERAND(ROLE_A), OPERAND(ROLE_X), OPERAND(ROLE_OUT));
    case TBMV_DIA:
        return IN_TYPE(tsr_stbmv_dia, tsr_dtbmv_dia, tsr_ctbmv_dia, tsr_ztbmv_dia, TRIANGLE, p->k,
                       OPERAND(ROLE_A), OPERAND(ROLE_X), OPERAND(ROLE_OUT));
    case SYMM: return IN_TYPE(tsr_ssymm, tsr_dsymm, tsr_csymm, tsr_zsymm, SYMM_ARGUMENTS);
    default: return IN_COMPLEX_TYPE(tsr_chemm, tsr_zhemm, SYMM_ARGUMENTS);
    }
}

static void call_fortran(const struct call *p) {
    const char *side = &(p->lower_case ? "lr?x" : "LR?X")[p->side];
    const char *uplo = &(p->lower_case ? "lu?x" : "LU?X")[p->uplo];
    const char *trans = &(p->lower_case ? "ntcx" : "NTCX")[p->trans];
    const char *diag = &(p->lower_case ? "nu?x" : "NU?X")[p->diag];
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
#define BY_REFERENCE(role)                                                                         \
    p->operand[role], &(const int) { (int)p->stride[role] }
#define FORTRAN_PRODUCT                                                                            \
    p->alpha, BY_REFERENCE(ROLE_A), BY_REFERENCE(ROLE_X), p->beta, BY_REFERENCE(ROLE_OUT)
    switch (p->routine) {
    case SYMV: IN_TYPE(ssymv_, dsymv_, chemv_, zhemv_, uplo, &n, FORTRAN_PRODUCT); break;
    case TRMV:
        IN_TYPE(strmv_, dtrmv_, ctrmv_, ztrmv_, uplo, trans, diag, &n, BY_REFERENCE(ROLE_A),
                BY_REFERENCE(ROLE_OUT));
        break;
    case TBMV:
        IN_TYPE(stbmv_, dtbmv_, ctbmv_, ztbmv_, uplo, trans, diag, &n, &k, BY_REFERENCE(ROLE_A),
                BY_REFERENCE(ROLE_OUT));
        break;
    case SYMM: IN_TYPE(ssymm_, dsymm_, csymm_, zsymm_, side, uplo, &m, &n, FORTRAN_PRODUCT); break;
    default: IN_COMPLEX_TYPE(chemm_, zhemm_, side, uplo, &m, &n, FORTRAN_PRODUCT);
    }
}

static void call_cblas(const struct call *p) {
    const int order = (const int[]){CblasColMajor, CblasRowMajor, 0, 0}[p->order];
    const int side = (const int[]){CblasLeft, CblasRight, 0, 0}[p->side];
    const int uplo = (const int[]){CblasLower, CblasUpper, 0, 0}[p->uplo];
    const int trans = (const int[]){CblasNoTrans, CblasTrans, CblasConjTrans, 0}[p->trans];
    const int diag = (const int[]){CblasNonUnit, CblasUnit, 0, 0}[p->diag];
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
#define BY_VALUE(role) p->operand[role], (int)p->stride[role]
/* Real scalars go by value, complex ones by pointer. */
#define CBLAS_PRODUCT(scalar)                                                                      \
    scalar(p->alpha), BY_VALUE(ROLE_A), BY_VALUE(ROLE_X), scalar(p->beta), BY_VALUE(ROLE_OUT)
#define SCALED_IN_TYPE(s, d, c, z, ...)                                                            \
    (p->type == TYPE_S   ? s(__VA_ARGS__, CBLAS_PRODUCT(*(const float *)))                         \
     : p->type == TYPE_D ? d(__VA_ARGS__, CBLAS_PRODUCT(*(const double *)))                        \
                         : IN_COMPLEX_TYPE(c, z, __VA_ARGS__, CBLAS_PRODUCT()))
    switch (p->routine) {
    case SYMV:
        SCALED_IN_TYPE(cblas_ssymv, cblas_dsymv, cblas_chemv, cblas_zhemv, order, uplo, n);
        break;
    case TRMV:
        IN_TYPE(cblas_strmv, cblas_dtrmv, cblas_ctrmv, cblas_ztrmv, order, uplo, trans, diag, n,
                BY_VALUE(ROLE_A), BY_VALUE(ROLE_OUT));
        break;
    case TBMV:
        IN_TYPE(cblas_stbmv, cblas_dtbmv, cblas_ctbmv, cblas_ztbmv, order, uplo, trans, diag, n, k,
                BY_VALUE(ROLE_A), BY_VALUE(ROLE_OUT));
        break;
    case SYMM:
        SCALED_IN_TYPE(cblas_ssymm, cblas_dsymm, cblas_csymm, cblas_zsymm, order, side, uplo, m, n);
        break;
    default: IN_COMPLEX_TYPE(cblas_chemm, cblas_zhemm, order, side, uplo, m, n, CBLAS_PRODUCT());
    }
}

tsr_status call_library(const struct call *call) {
    if (call->entrance == NATIVE) return call_native(call);
    if (call->entrance == FORTRAN)
        call_fortran(call);
    else
        call_cblas(call);
    return TSR_SUCCESS;
}
