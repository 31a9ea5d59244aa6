/* Groups of general products. Each is checked as a batch, and then each is run as one. */
#include "api/batch.h"

/* In the order of the arguments. */
enum { TRANSA = 1, TRANSB, M, N, K, ALPHA, A, LDA, B, LDB, BETA, C, LDC, GROUP_COUNT, GROUP_SIZE };

typedef struct {
    call call;
    const void *array[GROUP_SIZE + 1];
} grouped_call;

INLINE int64_t integer_of(const grouped_call *g, int which, int64_t group) {
    if (g->call.entrance == NATIVE) return ((const int64_t *)g->array[which])[group];
    return ((const blas_int *)g->array[which])[group];
}

INLINE unsigned trans_of(const grouped_call *g, int which, int64_t group) {
    if (g->call.entrance == FORTRAN)
        return from_letter(&TRANS, (const char *)g->array[which] + group);
    unsigned value = ((const unsigned *)g->array[which])[group];
    return g->call.entrance == NATIVE ? value : from_cblas(&TRANS, value);
}

INLINE const scalar *factor_of(const grouped_call *g, int which, int64_t group) {
    return (const scalar *)g->array[which] + group;
}

INLINE const void *list_of(const grouped_call *g, int which, int64_t before) {
    return g->array[which] ? (const scalar *const *)g->array[which] + before : NULL;
}

static tsr_status take_group(const grouped_call *g, call c, int64_t group, int64_t before,
                             matmul *product, matmul_members *members) {
    static const arguments blank = {.structure = GENERAL, .listed = true};
    arguments p = blank;
    p.call = c;
#define TAKE(name, which, reader, index) p.name = reader(g, which, index), p.at.name = (which)
    TAKE(transa, TRANSA, trans_of, group);
    TAKE(transb, TRANSB, trans_of, group);
    TAKE(m, M, integer_of, group);
    TAKE(n, N, integer_of, group);
    TAKE(k, K, integer_of, group);
    TAKE(lda, LDA, integer_of, group);
    TAKE(ldb, LDB, integer_of, group);
    TAKE(ldc, LDC, integer_of, group);
    TAKE(count, GROUP_SIZE, integer_of, group);
    TAKE(alpha, ALPHA, factor_of, group);
    TAKE(beta, BETA, factor_of, group);
    TAKE(a, A, list_of, before);
    TAKE(b, B, list_of, before);
    TAKE(c, C, list_of, before);
    p.group_product = product;
    p.group_members = members;
    p.members_before = before;
    return run_gemm_batch(&p);
}

static bool view_of_group(const void *context, int64_t group, int64_t before, matmul *product,
                          matmul_members *members) {
    const grouped_call *g = context;
    members->count = 0;
    take_group(g, g->call, group, before, product, members);
    return members->count > 0;
}

static group_shape shape_of(const void *context, int64_t group) {
    const grouped_call *g = context;
    return (group_shape){integer_of(g, by_rows(g->call) ? N : M, group),
                         integer_of(g, by_rows(g->call) ? M : N, group), integer_of(g, K, group),
                         integer_of(g, GROUP_SIZE, group)};
}

static int64_t describe_output(const void *context, int64_t group, footprint *each) {
    const grouped_call *g = context;
    group_shape s = shape_of(g, group);
    bool multiplies = s.k > 0 && *factor_of(g, ALPHA, group) != 0;
    bool written = s.m > 0 && (multiplies || *factor_of(g, BETA, group) != 1);
    *each = matrix_footprint("c", NULL, s.m, written ? s.n : 0, integer_of(g, LDC, group));
    return s.count;
}

static bool check_groups(const grouped_call *g, int64_t count) {
    static const char *const names[GROUP_SIZE + 1] = {
        NULL,  "transa", "transb", "m",    "n",  "k",   "alpha", NULL,
        "lda", NULL,     "ldb",    "beta", NULL, "ldc", NULL,    "group_size"};
    call c = g->call;
    if (!check_order(c) || !check_size(c, GROUP_COUNT, "group_count", count)) return false;
    for (int which = TRANSA; which <= GROUP_SIZE && count > 0; which++)
        if (names[which] && !g->array[which])
            return REFUSE(c, which, "%s is null, must point to memory", names[which]);

    batch_part part = {.member = -1};
    c.part = &part;
    for (int64_t before = 0; part.group < count; part.group++) {
        int64_t size = integer_of(g, GROUP_SIZE, part.group);
        if (!check_size(c, GROUP_SIZE, "group_size", size)) return false;
        if (size > INT64_MAX / (int64_t)sizeof(void *) - before)
            return REFUSE(c, GROUP_SIZE,
                          "group_size is %" PRId64
                          ": the lists' extent in bytes overflows, must fit in 63 bits",
                          size);
        if (take_group(g, c, part.group, before, NULL, NULL) != TSR_SUCCESS) return false;
        before += size;
    }
    part.group = -1;
    return !host_reads_memory(c.handle) ||
           check_outputs(c, C, "c",
                         &(output_list){g->array[C], count, SCALAR_BYTES, g, describe_output});
}

static tsr_status run_groups(const grouped_call *g, int64_t count) {
    LOG_CALL(g->call, "group_count=%" PRId64, count);
    if (!check_groups(g, count)) return TSR_INVALID_ARGUMENT;
    return RUN(g->call, matmul_groups, &(group_list){count, g, shape_of, view_of_group});
}

#define ARRAYS                                                                                     \
    { NULL, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, NULL, group_size }

NATIVE_LINKAGE tsr_status NATIVE_NAME(gemm_grouped_batched)(
    tsr_handle h, const tsr_op *transa, const tsr_op *transb, const int64_t *m, const int64_t *n,
    const int64_t *k, const scalar *alpha, const scalar *const *a, const int64_t *lda,
    const scalar *const *b, const int64_t *ldb, const scalar *beta, scalar *const *c,
    const int64_t *ldc, int64_t group_count, const int64_t *group_size) {
    return run_groups(&(grouped_call){native_call(__func__, h), ARRAYS}, group_count);
}

EXPORTED void CBLAS_NAME(gemm_batch)(int order, const int *transa, const int *transb,
                                     const blas_int *m, const blas_int *n, const blas_int *k,
                                     const scalar *alpha, const scalar **a, const blas_int *lda,
                                     const scalar **b, const blas_int *ldb, const scalar *beta,
                                     scalar **c, const blas_int *ldc, blas_int group_count,
                                     const blas_int *group_size) {
    run_groups(&(grouped_call){cblas_call(__func__, order), ARRAYS}, group_count);
}
CBLAS_ALIAS(PASTE(TYPE_LETTER, gemm_batch, , ))

EXPORTED void FORTRAN_NAME(gemm_batch)(const char *transa, const char *transb, const blas_int *m,
                                       const blas_int *n, const blas_int *k, const scalar *alpha,
                                       const scalar **a, const blas_int *lda, const scalar **b,
                                       const blas_int *ldb, const scalar *beta, scalar **c,
                                       const blas_int *ldc, const blas_int *group_count,
                                       const blas_int *group_size) {
    run_groups(&(grouped_call){fortran_call(__func__), ARRAYS}, *group_count);
}
