#include "call.h"

#include "harness/must.h"

#include <cblas.h>

bool batch_exists(const struct test_case *c, enum form form) {
    if (!case_exists(c) || c->entrance == FORTRAN) return false;
    if (c->routine == GEMM) return form != LISTED || c->entrance == NATIVE;
    if (c->entrance != NATIVE || form == GROUPED) return false;
    if (c->routine == GEMV || c->routine == TRSM) return c->routine == GEMV || form == LISTED;
    return form == STRIDED &&
           (c->routine == SYMV || c->routine == COMPLEX_SYMV || c->routine == TRMV ||
            c->routine == TBMV || c->routine == SYMM || c->routine == HEMM);
}

/* clang-format off */
#define REAL(name, ...) \
    (c->type == TYPE_S ? tsr_s##name(b->handle, __VA_ARGS__) : tsr_d##name(b->handle, __VA_ARGS__))
#define COMPLEX(name, ...) \
    (c->type == TYPE_C ? tsr_c##name(b->handle, __VA_ARGS__) : tsr_z##name(b->handle, __VA_ARGS__))
#define ANY(...) (is_complex(c->type) ? COMPLEX(__VA_ARGS__) : REAL(__VA_ARGS__))

#define LIST(role)  b->operand[role], c->stride[role]
#define STACK(role) LIST(role), b->stride[role]
#define PRODUCT_OF(each, alpha, beta) \
    alpha, each(ROLE_A), each(ROLE_X), beta, each(ROLE_OUT), b->groups->count
#define LISTS    PRODUCT_OF(LIST, b->alpha, b->beta)
#define STACKS   PRODUCT_OF(STACK, b->alpha, b->beta)
#define IN_PLACE STACK(ROLE_A), STACK(ROLE_OUT), b->groups->count
/* clang-format on */

static tsr_status call_level2(const struct batch_call *b, const struct call *c) {
    switch (c->routine) {
    case GEMV:
        if (b->form == LISTED) return ANY(gemv_batched, c->trans, c->m, c->n, LISTS);
        return ANY(gemv_strided_batched, c->trans, c->m, c->n, STACKS);
    case SYMV:
        if (is_complex(c->type)) return COMPLEX(hemv_strided_batched, c->uplo, c->n, STACKS);
        return REAL(symv_strided_batched, c->uplo, c->n, STACKS);
    case COMPLEX_SYMV: return COMPLEX(symv_strided_batched, c->uplo, c->n, STACKS);
    case TRMV: return ANY(trmv_strided_batched, c->uplo, c->trans, c->diag, c->n, IN_PLACE);
    default: return ANY(tbmv_strided_batched, c->uplo, c->trans, c->diag, c->n, c->k, IN_PLACE);
    }
}

static tsr_status call_level3(const struct batch_call *b, const struct call *c) {
    switch (c->routine) {
    case GEMM:
        if (b->form == LISTED)
            return ANY(gemm_batched, c->trans, c->trans_b, c->m, c->n, c->k, LISTS);
        return ANY(gemm_strided_batched, c->trans, c->trans_b, c->m, c->n, c->k, STACKS);
    case SYMM: return ANY(symm_strided_batched, c->side, c->uplo, c->m, c->n, STACKS);
    case HEMM: return COMPLEX(hemm_strided_batched, c->side, c->uplo, c->m, c->n, STACKS);
    default:
        return ANY(trsm_batched, c->side, c->uplo, c->trans, c->diag, c->m, c->n, b->alpha,
                   LIST(ROLE_A), LIST(ROLE_OUT), b->groups->count);
    }
}

#define CBLAS(name, ...)                                                                           \
    (c->wide ? cblas_##name##_64(CblasColMajor - c->order, __VA_ARGS__)                            \
             : cblas_##name(CblasColMajor - c->order, __VA_ARGS__))

static void call_cblas_strided(const struct batch_call *b, const struct call *c) {
    /* NOLINTBEGIN(bugprone-narrowing-conversions): the cases fit in 32 bits */
#define SHAPE CblasNoTrans + c->trans, CblasNoTrans + c->trans_b, c->m, c->n, c->k
#define BY_VALUE(real) PRODUCT_OF(STACK, *(const real *)b->alpha, *(const real *)b->beta)
    if (c->type == TYPE_S) CBLAS(sgemm_batch_strided, SHAPE, BY_VALUE(float));
    if (c->type == TYPE_D) CBLAS(dgemm_batch_strided, SHAPE, BY_VALUE(double));
    if (c->type == TYPE_C) CBLAS(cgemm_batch_strided, SHAPE, STACKS);
    if (c->type == TYPE_Z) CBLAS(zgemm_batch_strided, SHAPE, STACKS);
    /* NOLINTEND(bugprone-narrowing-conversions) */
}

/* The positions of a grouped call's arrays. */
enum { TRANSA = 1, TRANSB, M, N, K, ALPHA, A, LDA, B, LDB, BETA, C, LDC, GROUP_SIZE = 15, ARRAYS };

static tsr_status call_with_arrays(const struct batch_call *b, void *const arrays[ARRAYS]) {
    const struct call *c = &b->groups->call;
    void *v[ARRAYS];
    memcpy(v, arrays, sizeof v);
    v[ALPHA] = (void *)b->alpha;
    v[BETA] = (void *)b->beta;
    v[b->null_array] = NULL;
#define GROUPS                                                                                     \
    v[TRANSA], v[TRANSB], v[M], v[N], v[K], v[ALPHA], b->operand[ROLE_A], v[LDA],                  \
        b->operand[ROLE_X], v[LDB], v[BETA], b->operand[ROLE_OUT], v[LDC], (int)b->group_count,    \
        v[GROUP_SIZE]
    if (c->entrance == NATIVE) return ANY(gemm_grouped_batched, GROUPS);
    if (c->type == TYPE_S) CBLAS(sgemm_batch, GROUPS);
    if (c->type == TYPE_D) CBLAS(dgemm_batch, GROUPS);
    if (c->type == TYPE_C) CBLAS(cgemm_batch, GROUPS);
    if (c->type == TYPE_Z) CBLAS(zgemm_batch, GROUPS);
    return TSR_SUCCESS;
}

/* Each is no longer than it must be, for a sanitizer to watch. */
static void make_arrays(const struct batch_call *b, void *arrays[ARRAYS]) {
    const struct call *first = &b->groups->call;
    const int64_t first_flag = first->entrance == NATIVE ? TSR_NO_TRANS : CblasNoTrans;
    for (int which = TRANSA; which < ARRAYS; which++) {
        const bool wide = which > TRANSB && (first->wide || first->entrance == NATIVE);
        void *array = arrays[which] = must_allocate(b->group_count, wide ? 8 : 4);
        for (int64_t g = 0; g < b->group_count; g++) {
            const struct call *c = &b->groups[g].call;
            const int64_t values[ARRAYS] = {[TRANSA] = first_flag + c->trans,
                                            first_flag + c->trans_b,
                                            c->m,
                                            c->n,
                                            c->k,
                                            [LDA] = c->stride[ROLE_A],
                                            [LDB] = c->stride[ROLE_X],
                                            [LDC] = c->stride[ROLE_OUT],
                                            [GROUP_SIZE] = b->groups[g].count};
            if (wide)
                ((int64_t *)array)[g] = values[which];
            else
                ((int32_t *)array)[g] = (int32_t)values[which];
        }
    }
}

static tsr_status call_grouped(const struct batch_call *b) {
    void *arrays[ARRAYS] = {0};
    make_arrays(b, arrays);
    const tsr_status status = call_with_arrays(b, arrays);
    for (int which = TRANSA; which < ARRAYS; which++) free(arrays[which]);
    return status;
}

tsr_status call_batch(const struct batch_call *b) {
    const struct call *c = &b->groups->call;
    if (b->form == GROUPED) return call_grouped(b);
    if (c->entrance == NATIVE)
        return routine_traits[c->routine].level3 ? call_level3(b, c) : call_level2(b, c);
    call_cblas_strided(b, c);
    return TSR_SUCCESS;
}
