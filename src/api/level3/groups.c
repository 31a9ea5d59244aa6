/* Groups of general products. Each group is a listed batch with its own flags, sizes and factors,
 * and the groups' members follow each other in three long lists. All the groups are checked before
 * the back end sees any of them. */
#include "api/level3/product.h"
#include "api/signature.h"

typedef struct {
    call call;

    int64_t group_count;
    /* Arrays with an element for each group. The types of these depend on the entrance. */
    const void *transa, *transb, *m, *n, *k, *lda, *ldb, *ldc, *group_size;
    const scalar *alpha, *beta;
    /* Lists with a pointer for each member. */
    const scalar *const *a, *const *b;
    scalar *const *c;
    struct {
        int group_count, transa, transb, m, n, k, lda, ldb, ldc, group_size, alpha, beta, a, b, c;
    } at;
} grouped_arguments;

INLINE int64_t integer_in(const grouped_arguments *g, const void *array, int64_t group) {
    if (is_native(g->call)) return ((const int64_t *)array)[group];
    return ((const blas_int *)array)[group];
}

INLINE unsigned trans_in(const grouped_arguments *g, const void *array, int64_t group) {
    if (g->call.entrance == FORTRAN)
        return from_letter(&values_of_tsr_op, (const char *)array + group);
    unsigned value = ((const unsigned *)array)[group];
    return is_native(g->call) ? value : from_cblas(&values_of_tsr_op, value);
}

/* One group as a column-major batch. A list that is not read may be null. */
INLINE product_arguments batch_of_group(const grouped_arguments *g, int64_t group, int64_t before) {
    product_arguments p = {.call = g->call,
                           .structure = GENERAL,
                           .batch = LISTED_BATCH,
                           .transa = trans_in(g, g->transa, group),
                           .transb = trans_in(g, g->transb, group),
                           .m = integer_in(g, g->m, group),
                           .n = integer_in(g, g->n, group),
                           .k = integer_in(g, g->k, group),
                           .lda = integer_in(g, g->lda, group),
                           .ldb = integer_in(g, g->ldb, group),
                           .ldc = integer_in(g, g->ldc, group),
                           .count = integer_in(g, g->group_size, group),
                           .alpha = g->alpha + group,
                           .beta = g->beta + group,
                           .a = g->a ? g->a + before : NULL,
                           .b = g->b ? g->b + before : NULL,
                           .c = g->c ? g->c + before : NULL,
                           .at = {.transa = g->at.transa,
                                  .transb = g->at.transb,
                                  .m = g->at.m,
                                  .n = g->at.n,
                                  .k = g->at.k,
                                  .lda = g->at.lda,
                                  .ldb = g->at.ldb,
                                  .ldc = g->at.ldc,
                                  .a = g->at.a,
                                  .b = g->at.b,
                                  .c = g->at.c}};
    turn_batch_to_columns(&p);
    return p;
}

/* ---- What the back end asks; see group_list ---- */

static group_shape shape_of_group(const void *context, int64_t group) {
    const grouped_arguments *g = context;
    return (group_shape){.m = integer_in(g, by_rows(g->call) ? g->n : g->m, group),
                         .n = integer_in(g, by_rows(g->call) ? g->m : g->n, group),
                         .k = integer_in(g, g->k, group),
                         .count = integer_in(g, g->group_size, group)};
}

static bool view_of_group(const void *context, int64_t group, int64_t before, matmul *product,
                          matmul_members *members) {
    product_arguments p = batch_of_group(context, group, before);
    product_form form = form_of_gemm(&p);
    if (is_empty_product(&p) || leaves_c_alone(&p)) return false;
    product_operands operands = operands_of_batch(&p, &form, reads_factors(&p));
    *product = view_of_product(&p, &form);
    *members = spread_product(&p, &form, &operands, product);
    return true;
}

/* ---- The checks ---- */

#define CHECK_ARRAY(g, name)                                                                       \
    ((g)->name || REFUSE((g)->call, (g)->at.name, #name " is null, must point to memory"))

static bool check_arrays(const grouped_arguments *g) {
    return CHECK_ARRAY(g, transa) && CHECK_ARRAY(g, transb) && CHECK_ARRAY(g, m) &&
           CHECK_ARRAY(g, n) && CHECK_ARRAY(g, k) && CHECK_ARRAY(g, alpha) && CHECK_ARRAY(g, lda) &&
           CHECK_ARRAY(g, ldb) && CHECK_ARRAY(g, beta) && CHECK_ARRAY(g, ldc) &&
           CHECK_ARRAY(g, group_size);
}

static bool check_group_size(const grouped_arguments *g, batch_part *part, int64_t size,
                             int64_t before) {
    call c = g->call;
    c.part = part;
    if (!check_size(c, g->at.group_size, "group_size", size)) return false;
    return size <= INT64_MAX / (int64_t)sizeof(void *) - before ||
           REFUSE(c, g->at.group_size,
                  "group_size is %" PRId64
                  ": the lists' extent in bytes overflows, must fit in 63 bits",
                  size);
}

static bool check_group(const grouped_arguments *g, batch_part *part, int64_t before) {
    product_arguments p = batch_of_group(g, part->group, before);
    p.call.part = part;
    if (!check_gemm(&p)) return false;
    product_form form = form_of_gemm(&p);
    verdict found = judge_product(&p, &form);
    if (found != TO_BE_RUN) return found != REFUSED;
    product_operands o = operands_of_batch(&p, &form, reads_factors(&p));
    return check_group_members(p.call, p.count, before, OPERANDS(&o.a, &o.b, &o.c));
}

/* For output_list. A group that leaves its C alone may overlap any other. */
static int64_t describe_output(const void *context, int64_t group, footprint *each) {
    const grouped_arguments *g = context;
    group_shape s = shape_of_group(g, group);
    bool multiplies = s.k > 0 && !known_to_be(g->call.handle, g->alpha + group, 0);
    bool written = s.m > 0 && (multiplies || !known_to_be(g->call.handle, g->beta + group, 1));
    *each = matrix_footprint("c", NULL, s.m, written ? s.n : 0, integer_in(g, g->ldc, group));
    return s.count;
}

static bool check_groups(const grouped_arguments *g) {
    if (!check_order(g->call) || !CHECK_SIZE(g, group_count)) return false;
    if (g->group_count > 0 && !check_arrays(g)) return false;

    batch_part part = {.member = NO_MEMBER};
    int64_t before = 0;
    for (part.group = 0; part.group < g->group_count; part.group++) {
        int64_t size = integer_in(g, g->group_size, part.group);
        if (!check_group_size(g, &part, size, before) || !check_group(g, &part, before))
            return false;
        before += size;
    }
    if (!host_reads_memory(g->call.handle)) return true;

    call c = g->call;
    c.part = &part;
    part.group = NO_GROUP;
    output_list outputs = {.starts = (const void *const *)g->c,
                           .groups = g->group_count,
                           .element_bytes = SCALAR_BYTES,
                           .context = g,
                           .describe = describe_output};
    return check_outputs(c, g->at.c, "c", &outputs);
}

static tsr_status gemm_groups(const grouped_arguments *g) {
    if (!check_groups(g)) return TSR_INVALID_ARGUMENT;
    group_list groups = {.count = g->group_count,
                         .context = g,
                         .shape_of = shape_of_group,
                         .view_of = view_of_group};
    return RUN(g->call, matmul_groups, &groups);
}

#define FAMILY_ARGUMENTS grouped_arguments

// clang-format off
#define GEMM_GROUPS(_) TRANSES(_, transa) TRANSES(_, transb) INTS(_, m) INTS(_, n) INTS(_, k) \
                       IN(_, alpha) INS(_, a) INTS(_, lda) INS(_, b) INTS(_, ldb) \
                       IN(_, beta) OUTS(_, c) INTS(_, ldc) INT(_, group_count) INTS(_, group_size)
// clang-format on

NATIVE_ENTRANCE(gemm_grouped_batched, GEMM_GROUPS, gemm_groups)
STANDARD_ENTRANCES(gemm_batch, GEMM_GROUPS, gemm_groups)
