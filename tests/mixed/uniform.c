/* With f32, f64, c32 or c64 throughout, a call has the bits of the ordinary routine. */
#include "call.h"

#include <stdlib.h>
#include <string.h>

#define BY_TYPE(s, d, complex_s, z, ...)                                                           \
    (c->type[EX_A] == TSR_F32   ? s(h, __VA_ARGS__)                                                \
     : c->type[EX_A] == TSR_F64 ? d(h, __VA_ARGS__)                                                \
     : c->type[EX_A] == TSR_C32 ? complex_s(h, __VA_ARGS__)                                        \
                                : z(h, __VA_ARGS__))

static tsr_status call_ordinary(tsr_handle h, const struct ex_call *c) {
    void *a = c->pointer[EX_A], *b = c->pointer[EX_B], *out = c->pointer[EX_C];
    const void *alpha = c->pointer[EX_ALPHA], *beta = c->pointer[EX_BETA];
    const int64_t *step = c->step, *stride = c->stride, n = c->n;
    switch (c->routine) {
    case EX_DOT:
        return BY_TYPE(tsr_sdot, tsr_ddot, tsr_cdotu, tsr_zdotu, n, a, step[0], b, step[1], out);
    case EX_DOTC:
        return BY_TYPE(tsr_sdot, tsr_ddot, tsr_cdotc, tsr_zdotc, n, a, step[0], b, step[1], out);
    case EX_NRM2: return BY_TYPE(tsr_snrm2, tsr_dnrm2, tsr_scnrm2, tsr_dznrm2, n, a, step[0], out);
    case EX_AXPY:
        return BY_TYPE(tsr_saxpy, tsr_daxpy, tsr_caxpy, tsr_zaxpy, n, alpha, a, step[0], b,
                       step[1]);
    case EX_SCAL:
        if (c->type[EX_ALPHA] == c->type[EX_A])
            return BY_TYPE(tsr_sscal, tsr_dscal, tsr_cscal, tsr_zscal, n, alpha, a, step[0]);
        return BY_TYPE(tsr_sscal, tsr_dscal, tsr_csscal, tsr_zdscal, n, alpha, a, step[0]);
    case EX_ROT:
        return BY_TYPE(tsr_srot, tsr_drot, tsr_csrot, tsr_zdrot, n, a, step[0], b, step[1], alpha,
                       beta);
    case EX_GEMM:
        return BY_TYPE(tsr_sgemm, tsr_dgemm, tsr_cgemm, tsr_zgemm, c->trans[0], c->trans[1], c->m,
                       n, c->k, alpha, a, step[0], b, step[1], beta, out, step[2]);
    case EX_LISTED:
        return BY_TYPE(tsr_sgemm_batched, tsr_dgemm_batched, tsr_cgemm_batched, tsr_zgemm_batched,
                       c->trans[0], c->trans[1], c->m, n, c->k, alpha, a, step[0], b, step[1], beta,
                       out, step[2], c->count);
    default:
        return BY_TYPE(tsr_sgemm_strided_batched, tsr_dgemm_strided_batched,
                       tsr_cgemm_strided_batched, tsr_zgemm_strided_batched, c->trans[0],
                       c->trans[1], c->m, n, c->k, alpha, a, step[0], stride[0], b, step[1],
                       stride[1], beta, out, step[2], stride[2], c->count);
    }
}

/* As words of 32 bits. Each is a float from 1 to 2 in size, and any two are such a double. */
static struct buffer draw_words(struct trial *t, int64_t elements) {
    const struct buffer b = new_buffer(t, TSR_I32, 4 * elements);
    for (int64_t i = 0; i < b.row.cols; i++)
        set_code(&b.row, 0, i,
                 (uint32_t)draw(t, 0, UINT32_MAX) % 0x100000 | 0x3ff00000 |
                     (uint32_t)(i % 3 == 0) << 31);
    return b;
}

void try_mixed_uniform(struct trial *t) {
    static const tsr_type types[] = {TSR_F32, TSR_F64, TSR_C32, TSR_C64};
    enum { LONGEST = 12, STEP = LONGEST + 3, STRIDE = STEP * LONGEST + 3, MEMBERS = 2 };
    const int which = (int)(t->index / EX_ROUTINES % 4);
    const tsr_type type = types[which], part = types[which % 2];
    struct ex_call c = {t->index % EX_ROUTINES, .count = MEMBERS, .type = {type, type, type, type},
                        .compute_type = type};
    if (c.routine == EX_NRM2) c.type[EX_C] = part;
    if (c.routine == EX_NRM2 && one_in(t, 2)) c.compute_type = part;
    if (c.routine == EX_ROT || (c.routine == EX_SCAL && one_in(t, 2))) c.type[EX_ALPHA] = part;
    c.trans[0] = draw(t, TSR_NO_TRANS, TSR_CONJ_TRANS);
    c.trans[1] = draw(t, TSR_NO_TRANS, TSR_CONJ_TRANS);
    c.m = draw(t, 2, LONGEST);
    c.n = draw(t, 2, LONGEST);
    c.k = draw(t, 2, LONGEST);
    t->is_round = true; /* so that the words are aligned for any type */

    struct buffer ours[EX_ROLES], theirs[EX_ROLES];
    for (enum ex_role role = 0; role < EX_ROLES; role++) {
        if (role <= EX_C) {
            c.step[role] = STEP - role;
            c.stride[role] = STRIDE - role;
        }
        ours[role] = draw_words(t, role <= EX_C ? MEMBERS * STRIDE : 1);
        theirs[role] = copy_of(t, &ours[role]);
    }
    if (!run_ex(t, call_ordinary, c, theirs, true) || !run_ex(t, call_ex, c, ours, true)) return;
    for (enum ex_role role = 0; role < EX_ROLES; role++)
        expect_buffer(t, &ours[role], &theirs[role]);
}
