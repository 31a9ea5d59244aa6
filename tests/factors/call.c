/* Makes a case's call. Each operand fills an allocation, whose ends the stand-in driver and
 * compute-sanitizer watch. */
#include "case.h"

#include "harness/must.h"

/* Calls the routine of that name in the case's type. */
#define CALL(name, ...)                                                                            \
    (c->type == TYPE_S   ? tsr_s##name(h, __VA_ARGS__, info, c->count)                             \
     : c->type == TYPE_D ? tsr_d##name(h, __VA_ARGS__, info, c->count)                             \
     : c->type == TYPE_C ? tsr_c##name(h, __VA_ARGS__, info, c->count)                             \
                         : tsr_z##name(h, __VA_ARGS__, info, c->count))

static tsr_status call_listed(tsr_handle h, const struct factor_trial *t, void *const *given) {
    const struct factor_case *c = t->c;
    void *a = given[OPERAND_A], *b = given[OPERAND_B], *tau = given[OPERAND_TAU];
    int32_t *ipiv = given[OPERAND_PIVOTS], *info = given[OPERAND_INFO];
    const int64_t lda = t->arrays[OPERAND_A].ld, ldb = t->arrays[OPERAND_B].ld;
    switch (c->routine) {
    case GETRF: return CALL(getrf_batched, c->m, c->n, a, lda, ipiv);
    case GETRS: return CALL(getrs_batched, c->trans, c->n, c->nrhs, a, lda, ipiv, b, ldb);
    case GETRI: return CALL(getri_batched, c->n, a, lda, ipiv, b, ldb);
    case POTRF: return CALL(potrf_batched, c->uplo, c->n, a, lda);
    case POTRS: return CALL(potrs_batched, c->uplo, c->n, c->nrhs, a, lda, b, ldb);
    case GEQRF: return CALL(geqrf_batched, c->m, c->n, a, lda, tau);
    default: return CALL(gels_batched, c->trans, c->m, c->n, c->nrhs, a, lda, b, ldb);
    }
}

/* The arguments of an operand. */
#define MATRIX(name)                                                                               \
    given[OPERAND_##name], t->arrays[OPERAND_##name].ld, t->arrays[OPERAND_##name].stride
#define VECTOR(name) given[OPERAND_##name], t->arrays[OPERAND_##name].stride

static tsr_status call_strided(tsr_handle h, const struct factor_trial *t, void *const *given) {
    const struct factor_case *c = t->c;
    int32_t *info = given[OPERAND_INFO];
    switch (c->routine) {
    case GETRF: return CALL(getrf_strided_batched, c->m, c->n, MATRIX(A), VECTOR(PIVOTS));
    case GETRS:
        return CALL(getrs_strided_batched, c->trans, c->n, c->nrhs, MATRIX(A), VECTOR(PIVOTS),
                    MATRIX(B));
    case GETRI: return CALL(getri_strided_batched, c->n, MATRIX(A), VECTOR(PIVOTS), MATRIX(B));
    case POTRF: return CALL(potrf_strided_batched, c->uplo, c->n, MATRIX(A));
    case POTRS: return CALL(potrs_strided_batched, c->uplo, c->n, c->nrhs, MATRIX(A), MATRIX(B));
    case GEQRF: return CALL(geqrf_strided_batched, c->m, c->n, MATRIX(A), VECTOR(TAU));
    default: return CALL(gels_strided_batched, c->trans, c->m, c->n, c->nrhs, MATRIX(A), MATRIX(B));
    }
}

static void *uploaded(tsr_handle h, const void *from, int64_t bytes) {
    void *memory = NULL;
    must_succeed(tsr_malloc(h, &memory, bytes));
    must_succeed(tsr_upload(h, memory, from, bytes));
    return memory;
}

static void *uploaded_list(tsr_handle h, const struct batch_array *a, char *memory, int64_t count) {
    char **members = must_allocate(count, sizeof *members);
    for (int64_t i = 0; i < count; i++) members[i] = memory + bytes_before(a, i, 0, 0);
    void *list = uploaded(h, members, count * (int64_t)sizeof *members);
    free(members);
    return list;
}

static tsr_status call_in_own_workspace(tsr_handle h, const struct factor_trial *t,
                                        void *const *given) {
    __auto_type call = t->c->is_listed ? call_listed : call_strided;
    size_t bytes = 0;
    must_succeed(tsr_begin_workspace_query(h));
    tsr_status status = call(h, t, given);
    must_succeed(tsr_end_workspace_query(h, &bytes));
    if (status != TSR_SUCCESS) return status;

    void *workspace = NULL;
    must_succeed(tsr_malloc(h, &workspace, bytes > 0 ? bytes : 1));
    must_succeed(tsr_set_workspace(h, workspace, bytes));
    status = call(h, t, given);
    if (status == TSR_SUCCESS) status = tsr_synchronize(h);
    must_succeed(tsr_set_workspace(h, NULL, 0));
    must_succeed(tsr_free(h, workspace));
    return status;
}

/* A member that has no single call is a batch of one. */
static tsr_status call_each_member(const struct factor_trial *t, char *const *memory) {
    struct factor_case lone_case = *t->c;
    struct factor_trial lone = *t;
    lone_case.count = 1;
    lone.c = &lone_case;
    for (int64_t member = 0; member < t->c->count; member++) {
        void *operands[FACTOR_OPERANDS] = {0};
        for (int which = 0; which < FACTOR_OPERANDS; which++)
            if (memory[which])
                operands[which] = memory[which] + bytes_before(&t->arrays[which], member, 0, 0);
        const bool has_wild_pivots = data_of_member(t->c, member) == POISONED &&
                                     (t->c->routine == GETRS || t->c->routine == GETRI);
        if (has_wild_pivots || !call_singly(t, operands))
            must_succeed(call_strided(NULL, &lone, operands));
    }
    return TSR_SUCCESS;
}

static tsr_status call_somehow(tsr_handle h, const struct factor_trial *t, char *const *memory,
                               void *const *given) {
    if (h) return call_in_own_workspace(h, t, given);
    if (t->c->goes_singly) return call_each_member(t, memory);
    return t->c->is_listed ? call_listed(h, t, given) : call_strided(h, t, given);
}

tsr_status call_on_copies(tsr_handle h, const struct factor_trial *t) {
    char *memory[FACTOR_OPERANDS] = {0};
    void *lists[FACTOR_OPERANDS] = {0}, *given[FACTOR_OPERANDS] = {0};
    for (int which = 0; which < FACTOR_OPERANDS; which++) {
        const struct batch_array *a = &t->arrays[which];
        if (a->bytes == 0) continue;
        memory[which] = uploaded(h, a->before, a->bytes);
        if (t->c->is_listed && which < OPERAND_PIVOTS)
            lists[which] = uploaded_list(h, a, memory[which], t->c->count);
        given[which] = lists[which] ? lists[which] : memory[which] + bytes_before(a, 0, 0, 0);
    }
    const tsr_status status = call_somehow(h, t, memory, given);
    for (int which = 0; which < FACTOR_OPERANDS; which++) {
        const struct batch_array *a = &t->arrays[which];
        if (a->bytes > 0) must_succeed(tsr_download(h, a->after, memory[which], a->bytes));
        must_succeed(tsr_free(h, memory[which]));
        must_succeed(tsr_free(h, lists[which]));
    }
    return status;
}
