/* The single calls whose bits the members of a batch must have on the CPU. */
#include "case.h"

#include "harness/must.h"

#define CALL(name, ...)                                                                            \
    must_succeed(c->type == TYPE_S   ? tsr_s##name(NULL, __VA_ARGS__)                              \
                 : c->type == TYPE_D ? tsr_d##name(NULL, __VA_ARGS__)                              \
                 : c->type == TYPE_C ? tsr_c##name(NULL, __VA_ARGS__)                              \
                                     : tsr_z##name(NULL, __VA_ARGS__))

/* The single getri works in place, and a batch's leaves its factors alone. */
static void copy_factors(const struct factor_trial *t, const char *a, char *to) {
    const struct batch_array *from = &t->arrays[OPERAND_A];
    for (int64_t j = 0; j < from->columns; j++)
        memcpy(to + j * t->arrays[OPERAND_B].ld * from->element, a + j * from->ld * from->element,
               from->rows * from->element);
}

bool call_singly(const struct factor_trial *t, void *const operands[FACTOR_OPERANDS]) {
    const struct factor_case *c = t->c;
    void *a = operands[OPERAND_A], *b = operands[OPERAND_B], *tau = operands[OPERAND_TAU];
    int32_t *ipiv = operands[OPERAND_PIVOTS];
    if (!a || (c->routine <= GETRI && !ipiv)) return false;
    const int64_t lda = t->arrays[OPERAND_A].ld, ldb = t->arrays[OPERAND_B].ld;
    int32_t info = 0;
    switch (c->routine) {
    case GETRF: CALL(getrf, c->m, c->n, a, lda, ipiv, &info); break;
    case GETRS: CALL(getrs, c->trans, c->n, c->nrhs, a, lda, ipiv, b, ldb); break;
    case GETRI:
        copy_factors(t, a, b);
        CALL(getri, c->n, b, ldb, ipiv, &info);
        break;
    case POTRF: CALL(potrf, c->uplo, c->n, a, lda, &info); break;
    case POTRS: CALL(potrs, c->uplo, c->n, c->nrhs, a, lda, b, ldb); break;
    case GEQRF: CALL(geqrf, c->m, c->n, a, lda, tau); break;
    default: CALL(gels, c->trans, c->m, c->n, c->nrhs, a, lda, b, ldb, &info); break;
    }
    if (operands[OPERAND_INFO]) *(int32_t *)operands[OPERAND_INFO] = info;
    return true;
}
