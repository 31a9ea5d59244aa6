#include "calls.h"

#include "operands.h"

#include <tessera.h>

static const int unit_stride = 1;

void call_fortran_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_symv *)routine)(&p->uplo, &p->order, &o->alpha, o->a, &p->lda, o->input, &unit_stride,
                              &o->beta, o->output, &unit_stride, 1);
}

void call_fortran_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_trmv *)routine)(&p->uplo, &p->trans, &p->diag, &p->order, o->a, &p->lda, o->output,
                              &unit_stride, 1, 1, 1);
}

void call_fortran_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_tbmv *)routine)(&p->uplo, &p->trans, &p->diag, &p->order, &p->k, o->a, &p->lda,
                              o->output, &unit_stride, 1, 1, 1);
}

void call_fortran_symm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((fortran_symm *)routine)(&p->side, &p->uplo, &p->rows, &p->columns, &o->alpha, o->a, &p->lda,
                              o->input, &p->rows, &o->beta, o->output, &p->rows, 1, 1);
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

static tsr_uplo uplo_of(const struct problem *p) { return p->uplo == 'U' ? TSR_UPPER : TSR_LOWER; }

static tsr_op op_of(const struct problem *p) {
    if (p->trans == 'N') return TSR_NO_TRANS;
    return p->trans == 'T' ? TSR_TRANS : TSR_CONJ_TRANS;
}

static tsr_diag diag_of(const struct problem *p) {
    return p->diag == 'U' ? TSR_UNIT : TSR_NON_UNIT;
}

void call_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_symv *)routine)(NULL, uplo_of(p), p->order, &o->alpha, o->a, p->lda, o->input, 1,
                             &o->beta, o->output, 1);
}

void call_symv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_symv_into *)routine)(NULL, uplo_of(p), p->order, &o->alpha, o->a, p->lda, o->input, 1,
                                  &o->beta, o->addend, 1, o->output, 1);
}

void call_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_trmv *)routine)(NULL, uplo_of(p), op_of(p), diag_of(p), p->order, o->a, p->lda,
                             o->output, 1);
}

void call_trmv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_trmv_into *)routine)(NULL, uplo_of(p), op_of(p), diag_of(p), p->order, o->a, p->lda,
                                  o->input, 1, o->output, 1);
}

void call_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_tbmv *)routine)(NULL, uplo_of(p), op_of(p), diag_of(p), p->order, p->k, o->a, p->lda,
                             o->output, 1);
}

void call_tbmv_into(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    ((native_tbmv_into *)routine)(NULL, uplo_of(p), op_of(p), diag_of(p), p->order, p->k, o->a,
                                  p->lda, o->input, 1, o->output, 1);
}
