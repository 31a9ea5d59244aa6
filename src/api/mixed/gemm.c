/* gemm with types at run time. Narrow types make it a product of tiles. */
#include "api/mixed/mixed.h"

DECLARE_IN_EACH_TYPE(gemm_in_type);

static bool is_uniform(gemm_types t) { return t.a == t.compute && t.b == t.a && t.c == t.a; }

/* f32 holds each of these exactly, and none has two elements to a byte. */
static bool widens_to_f32(tsr_type type) {
    return type == TSR_F32 || is_16_bit(type) || type == TSR_I8 || type == TSR_E4M3 ||
           type == TSR_E5M2 || type == TSR_HIF8;
}

static bool go_together(gemm_types t) {
    if (t.compute == TSR_I32) return t.a == TSR_I8 && t.b == TSR_I8 && t.c == TSR_I32;
    if (t.compute == TSR_F32) return widens_to_f32(t.a) && widens_to_f32(t.b) && widens_to_f32(t.c);
    return is_uniform(t) && (is_ordinary(t.a) || t.a == TSR_F16);
}

/* A misaligned load would be a fault on a GPU. */
static bool check_list(call c, footprint f) {
    return check_operand(c, f) &&
           ((uintptr_t)f.start % sizeof(void *) == 0 ||
            REFUSE(c, NO_POSITION, "%s is misaligned, must be aligned to %zu bytes", f.name,
                   sizeof(void *)));
}

/* Checks a matrix, and views it as a column-major tile. */
static bool take_operand(call c, batch_operand *o, unsigned trans, tsr_type type, tile_view *view) {
    footprint f = o->first;
    view->type = type;
    o->element_bytes = bits_of(type) / 8;
    if (o->use == NOT_READ) return true;
    if (!(o->listed ? check_list(c, f) : check_elements(c, f, type))) return false;
    tsr_tile stored = {.data = o->listed ? NULL : (void *)f.start,
                       .type = type,
                       .layout = TSR_DN,
                       .rows = f.run,
                       .cols = f.runs,
                       .pitch = tame_stride(f)};
    *view = tsri_view_of(all_of(f.name, &stored));
    if (transposes(trans)) *view = view_transposed(*view);
    return true;
}

/* A tile's data must be aligned to its elements. Lists that the host cannot read are taken on
 * trust. */
static bool check_alignments(call c, int64_t count, operand_list operands) {
    if (!host_reads_memory(c.handle)) return true;
    batch_part part = {.group = NO_GROUP};
    c.part = &part;
    for (operand_list each = operands; *each; each++) {
        const batch_operand *o = *each;
        if (!o->listed || o->use == NOT_READ) continue;
        const void *const *list = o->first.start;
        for (part.member = 0; part.member < count; part.member++)
            if ((uintptr_t)list[part.member] & (o->element_bytes - 1))
                return REFUSE(c, NO_POSITION,
                              "%s is misaligned, must be aligned to %" PRId64 " bytes",
                              o->first.name, o->element_bytes);
    }
    return true;
}

static member_strides members_of(const product_operands *o, int64_t count) {
    spread a = spread_of(&o->a, count, o->a.first.start);
    spread b = spread_of(&o->b, count, o->b.first.start);
    spread c = spread_of(&o->c, count, o->c.first.start);
    return (member_strides){.count = count,
                            .a = a.stride,
                            .b = b.stride,
                            .c = c.stride,
                            .a_list = (char *const *)a.list,
                            .b_list = (char *const *)b.list,
                            .c_list = (char *const *)c.list};
}

/* With no terms or no inputs, alpha counts as 0 even if it lies on the device. */
static bool take_factors(const product_arguments *p, tile_product *product) {
    scalar_pair *factors = &product->factors;
    if (!tsri_take_scalar(p->call, "alpha", p->alpha, factors, ALPHA) ||
        !tsri_take_scalar(p->call, "beta", p->beta, factors, BETA))
        return false;
    if (p->k == 0 || !alpha_of(p)) {
        factors->on_device[ALPHA] = NULL;
        factors->bits[ALPHA] = 0;
    }
    product->alpha = tsri_scalar_value(factors, ALPHA);
    product->beta = tsri_scalar_value(factors, BETA);
    return true;
}

tsr_status tsri_gemm_on_tiles(product_arguments *p, gemm_types types) {
    call c = p->call;
    tile_product product = {.m = p->m,
                            .n = p->n,
                            .in_integers = types.a == TSR_I8 && types.b == TSR_I8,
                            .factors.type = types.compute,
                            .routine = c.name};
    if (!check_gemm(p)) return TSR_INVALID_ARGUMENT;
    if (product.in_integers && !tsri_check_integer_terms(c.name, "k", p->k))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || p->count == 0) return TSR_SUCCESS;
    if (!take_factors(p, &product)) return TSR_INVALID_ARGUMENT;
    bool multiplies = product.alpha != 0;
    if (!multiplies && product.beta == 1) return TSR_SUCCESS;
    product.k = multiplies ? p->k : 0;

    product_form form = form_of_gemm(p);
    product_operands o = operands_of_batch(p, &form, multiplies);
    operand_list all = OPERANDS(&o.a, &o.b, &o.c);
    if (!(take_operand(c, &o.a, p->transa, types.a, &product.a) &&
          take_operand(c, &o.b, p->transb, types.b, &product.b) &&
          take_operand(c, &o.c, TSR_NO_TRANS, types.c, &product.c) &&
          check_members(c, p->count, all) && check_alignments(c, p->count, all)))
        return TSR_INVALID_ARGUMENT;
    member_strides members = members_of(&o, p->count);
    return RUN_ON_TILES(c.handle, c.name, multiply, &product, &members);
}

static tsr_status gemm(product_arguments *p, gemm_types t) {
    bool supported = go_together(t);
    tsr_status status =
        ADMIT(&p->call,
              TYPES({"a_type", t.a}, {"b_type", t.b}, {"c_type", t.c}, {"compute_type", t.compute}),
              supported,
              "transa=%c transb=%c m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " lda=%" PRId64
              " ldb=%" PRId64 " ldc=%" PRId64 " count=%" PRId64,
              letter_of(p->call, &values_of_tsr_op, p->transa),
              letter_of(p->call, &values_of_tsr_op, p->transb), p->m, p->n, p->k, p->lda, p->ldb,
              p->ldc, p->count);
    if (status) return status;
    if (is_uniform(t) && is_ordinary(t.a)) return VERSION_FOR(t.a, gemm_in_type)(p);
    return tsri_gemm_on_tiles(p, t);
}

/* The parameters that all the entrances have. A native call needs no positions. */
#define SHARED_ARGUMENTS                                                                           \
    .call = native_call(__func__, h), .structure = GENERAL, .transa = transa, .transb = transb,    \
    .m = m, .n = n, .k = k, .lda = lda, .ldb = ldb, .ldc = ldc, .alpha = alpha, .beta = beta,      \
    .a = a, .b = b, .c = c

tsr_status tsr_gemm_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                       const void *alpha, const void *a, tsr_type a_type, int64_t lda,
                       const void *b, tsr_type b_type, int64_t ldb, const void *beta, void *c,
                       tsr_type c_type, int64_t ldc, tsr_type compute_type) {
    product_arguments given = {SHARED_ARGUMENTS, .count = 1};
    return gemm(&given, (gemm_types){a_type, b_type, c_type, compute_type});
}

tsr_status tsr_gemm_batched_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                               int64_t k, const void *alpha, const void *const *a, tsr_type a_type,
                               int64_t lda, const void *const *b, tsr_type b_type, int64_t ldb,
                               const void *beta, void *const *c, tsr_type c_type, int64_t ldc,
                               int64_t count, tsr_type compute_type) {
    product_arguments given = {SHARED_ARGUMENTS, .batch = LISTED_BATCH, .count = count};
    return gemm(&given, (gemm_types){a_type, b_type, c_type, compute_type});
}

tsr_status tsr_gemm_strided_batched_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                       int64_t n, int64_t k, const void *alpha, const void *a,
                                       tsr_type a_type, int64_t lda, int64_t stride_a,
                                       const void *b, tsr_type b_type, int64_t ldb,
                                       int64_t stride_b, const void *beta, void *c, tsr_type c_type,
                                       int64_t ldc, int64_t stride_c, int64_t count,
                                       tsr_type compute_type) {
    product_arguments given = {SHARED_ARGUMENTS,     .batch = STRIDED_BATCH, .count = count,
                               .stride_a = stride_a, .stride_b = stride_b,   .stride_c = stride_c};
    return gemm(&given, (gemm_types){a_type, b_type, c_type, compute_type});
}
