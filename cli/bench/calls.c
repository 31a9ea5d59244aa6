#include "calls.h"

#include "gpu/cublas_abi.h"
#include "operands.h"

#include <tessera.h>

static const int unit_stride = 1;

int call_fortran_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_symv *)routine)(&p->uplo, &p->order, &o->alpha, o->a, &p->lda, o->input, &unit_stride,
                              &o->beta, o->output, &unit_stride, 1);
    return 0;
}

int call_fortran_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_trmv *)routine)(&p->uplo, &p->trans, &p->diag, &p->order, o->a, &p->lda, o->output,
                              &unit_stride, 1, 1, 1);
    return 0;
}

int call_fortran_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_tbmv *)routine)(&p->uplo, &p->trans, &p->diag, &p->order, &p->k, o->a, &p->lda,
                              o->output, &unit_stride, 1, 1, 1);
    return 0;
}

int call_fortran_symm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_symm *)routine)(&p->side, &p->uplo, &p->rows, &p->columns, &o->alpha, o->a, &p->lda,
                              o->input, &p->rows, &o->beta, o->output, &p->rows, 1, 1);
    return 0;
}

typedef tsr_status native_symv(tsr_handle, tsr_uplo, int64_t n, const void *alpha, const void *a,
                               int64_t lda, const void *x, int64_t incx, const void *beta, void *y,
                               int64_t incy);
typedef tsr_status native_symv_into(tsr_handle, tsr_uplo, int64_t n, const void *alpha,
                                    const void *a, int64_t lda, const void *x, int64_t incx,
                                    const void *beta, const void *y, int64_t incy, void *z,
                                    int64_t incz);
typedef tsr_status native_trmv(tsr_handle, tsr_uplo, tsr_op, tsr_diag, int64_t n, const void *a,
                               int64_t lda, void *x, int64_t incx);
typedef tsr_status native_trmv_into(tsr_handle, tsr_uplo, tsr_op, tsr_diag, int64_t n,
                                    const void *a, int64_t lda, const void *x, int64_t incx,
                                    void *y, int64_t incy);
typedef tsr_status native_tbmv(tsr_handle, tsr_uplo, tsr_op, tsr_diag, int64_t n, int64_t k,
                               const void *a, int64_t lda, void *x, int64_t incx);
typedef tsr_status native_tbmv_into(tsr_handle, tsr_uplo, tsr_op, tsr_diag, int64_t n, int64_t k,
                                    const void *a, int64_t lda, const void *x, int64_t incx,
                                    void *y, int64_t incy);
typedef tsr_status native_symm(tsr_handle, tsr_side, tsr_uplo, int64_t m, int64_t n,
                               const void *alpha, const void *a, int64_t lda, const void *b,
                               int64_t ldb, const void *beta, void *c, int64_t ldc);

static tsr_side side_of(const struct problem *p) { return p->side == 'R' ? TSR_RIGHT : TSR_LEFT; }

static tsr_uplo uplo_of(const struct problem *p) { return p->uplo == 'U' ? TSR_UPPER : TSR_LOWER; }

static tsr_op op_of(const struct problem *p) {
    if (p->trans == 'N') return TSR_NO_TRANS;
    return p->trans == 'T' ? TSR_TRANS : TSR_CONJ_TRANS;
}

static tsr_diag diag_of(const struct problem *p) {
    return p->diag == 'U' ? TSR_UNIT : TSR_NON_UNIT;
}

int call_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_symv *)routine)(o->handle, uplo_of(p), p->order, &o->alpha, o->a, p->lda,
                                    o->input, 1, &o->beta, o->output, 1);
}

int call_symv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_symv_into *)routine)(o->handle, uplo_of(p), p->order, &o->alpha, o->a, p->lda,
                                         o->input, 1, &o->beta, o->addend, 1, o->output, 1);
}

int call_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_trmv *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order, o->a,
                                    p->lda, o->output, 1);
}

int call_trmv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_trmv_into *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order,
                                         o->a, p->lda, o->input, 1, o->output, 1);
}

int call_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_tbmv *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order, p->k,
                                    o->a, p->lda, o->output, 1);
}

int call_tbmv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_tbmv_into *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order,
                                         p->k, o->a, p->lda, o->input, 1, o->output, 1);
}

int call_symm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((native_symm *)routine)(o->handle, side_of(p), uplo_of(p), p->rows, p->columns,
                                    &o->alpha, o->a, p->lda, o->input, p->rows, &o->beta, o->output,
                                    p->rows);
}

int call_cublas_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_symv *)routine)(o->handle, uplo_of(p), p->order, &o->alpha, o->a, p->lda,
                                    o->input, 1, &o->beta, o->output, 1);
}

int call_cublas_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_trmv *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order, o->a,
                                    p->lda, o->output, 1);
}

int call_cublas_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_tbmv *)routine)(o->handle, uplo_of(p), op_of(p), diag_of(p), p->order, p->k,
                                    o->a, p->lda, o->output, 1);
}

int call_cublas_symm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_symm *)routine)(o->handle, side_of(p), uplo_of(p), p->rows, p->columns,
                                    &o->alpha, o->a, p->lda, o->input, p->rows, &o->beta, o->output,
                                    p->rows);
}

int call_cublas_gemm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_gemm *)routine)(o->handle, TSR_NO_TRANS, TSR_NO_TRANS, p->rows, p->columns,
                                    p->order, &o->alpha, o->a, p->lda, o->input, p->rows, &o->beta,
                                    o->output, p->rows);
}
