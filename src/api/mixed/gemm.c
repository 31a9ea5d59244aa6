/* gemm with types at run time. Narrow types make it a product of tiles. */
#include "api/batch.h"
#include "api/mixed/mixed.h"

typedef struct {
    tsr_type a, b, c, compute;
} gemm_types;

static bool is_uniform(gemm_types t) { return t.a == t.compute && t.b == t.a && t.c == t.a; }

static bool widens_to_f32(tsr_type type) {
    return type == TSR_F32 || is_16_bit(type) || (type >= TSR_I8 && type <= TSR_HIF8);
}

static bool go_together(gemm_types t) {
    if (t.compute == TSR_I32) return t.a == TSR_I8 && t.b == TSR_I8 && t.c == TSR_I32;
    if (t.compute == TSR_F32) return widens_to_f32(t.a) && widens_to_f32(t.b) && widens_to_f32(t.c);
    return is_uniform(t) && (is_ordinary(t.a) || t.a == TSR_F16);
}

static bool take_operand(const arguments *p, const batch_operand *o, unsigned trans, tsr_type type,
                         tile_view *view) {
    footprint f = o->first;
    view->type = type;
    if (o->use == NOT_READ) return true;
    if (!check_elements(p->call, f, type)) return false;
    tsr_tile stored = {(void *)f.start, type, TSR_DN, f.run, f.runs, tame_stride(f)};
    *view = tsri_view_of(all_of(f.name, &stored));
    if (transposes(trans)) *view = view_transposed(*view);
    return true;
}

static int64_t stride_in_bytes(const arguments *p, const batch_operand *o, tsr_type type) {
    return o->use != NOT_READ && p->count > 1 ? o->stride * (bits_of(type) / 8) : 0;
}

static tsr_status multiply_tiles(const arguments *p, gemm_types t) {
    call c = p->call;
    batch_operand a = {op_footprint("a", p->a, transposes(p->transa), p->m, p->k, p->lda),
                       SCALAR_BYTES, .stride = p->stride_a};
    batch_operand b = {op_footprint("b", p->b, transposes(p->transb), p->k, p->n, p->ldb),
                       SCALAR_BYTES, .stride = p->stride_b};
    batch_operand output = {matrix_footprint("c", p->c, p->m, p->n, p->ldc), SCALAR_BYTES, OUTPUT,
                            .stride = p->stride_c};
    tile_product w = {p->m, p->n, .in_integers = t.a == TSR_I8 && t.b == TSR_I8,
                      .factors.type = t.compute, .routine = c.name};
    if (!(check_flags(p) && check_sizes(p) &&
          CHECK_LEADING(p, lda, transposes(p->transa) ? "k" : "m", a.first.run) &&
          CHECK_LEADING(p, ldb, transposes(p->transb) ? "n" : "k", b.first.run) &&
          CHECK_LEADING(p, ldc, "m", p->m) &&
          (!w.in_integers || tsri_check_integer_terms(c.name, "k", p->k))))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || p->count == 0) return TSR_SUCCESS;
    if (!tsri_take_scalar(c, "alpha", p->alpha, &w.factors, 0) ||
        !tsri_take_scalar(c, "beta", p->beta, &w.factors, 1))
        return TSR_INVALID_ARGUMENT;
    if (p->k == 0) w.factors.on_device[0] = NULL, w.factors.bits[0] = 0;
    w.alpha = tsri_scalar_value(&w.factors, 0);
    w.beta = tsri_scalar_value(&w.factors, 1);
    if (w.alpha == 0 && w.beta == 1) return TSR_SUCCESS;
    a.use = b.use = input_if(w.alpha != 0);
    w.k = a.use == INPUT ? p->k : 0;
    if (!(take_operand(p, &a, p->transa, t.a, &w.a) && take_operand(p, &b, p->transb, t.b, &w.b) &&
          take_operand(p, &output, TSR_NO_TRANS, t.c, &w.c) &&
          check_members(c, p->count, (batch_operand[]){a, b, output}, 3)))
        return TSR_INVALID_ARGUMENT;
    member_strides members = {p->count, stride_in_bytes(p, &a, t.a), stride_in_bytes(p, &b, t.b),
                              stride_in_bytes(p, &output, t.c)};
    return RUN_ON_TILES(c.handle, c.name, multiply, &w, &members);
}

static tsr_status gemm(arguments *p, gemm_types t) {
    call c = p->call;
    const named_type types[] = {
        {"a_type", t.a}, {"b_type", t.b}, {"c_type", t.c}, {"compute_type", t.compute}, {0}};
    tsr_status status =
        tsri_admit(c, types, go_together(t),
                   "transa=%c transb=%c m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " lda=%" PRId64
                   " ldb=%" PRId64 " ldc=%" PRId64 " count=%" PRId64,
                   letter_of(c, &TRANS, p->transa), letter_of(c, &TRANS, p->transb), p->m, p->n,
                   p->k, p->lda, p->ldb, p->ldc, p->count);
    if (status) return status;
    p->at.m = p->at.n = p->at.k = 1; /* a native call needs no positions, only that they exist */
    if (!is_uniform(t) || !is_ordinary(t.a)) return multiply_tiles(p, t);
    const void *alpha = p->alpha, *beta = p->beta, *a = p->a, *b = p->b;
    void *output = (void *)p->c;
    if (!is_batch(p))
        return BY_TYPE(c, t.a, tsr_sgemm, tsr_dgemm, tsr_cgemm, tsr_zgemm, p->transa, p->transb,
                       p->m, p->n, p->k, alpha, a, p->lda, b, p->ldb, beta, output, p->ldc);
    return BY_TYPE(c, t.a, tsr_sgemm_strided_batched, tsr_dgemm_strided_batched,
                   tsr_cgemm_strided_batched, tsr_zgemm_strided_batched, p->transa, p->transb, p->m,
                   p->n, p->k, alpha, a, p->lda, p->stride_a, b, p->ldb, p->stride_b, beta, output,
                   p->ldc, p->stride_c, p->count);
}

#define GEMM_ARGUMENTS                                                                             \
    native_call(__func__, h), .transa = transa, .transb = transb, .m = m, .n = n, .k = k,          \
                              .lda = lda, .ldb = ldb, .ldc = ldc, .alpha = alpha, .beta = beta,    \
                              .a = a, .b = b, .c = c

tsr_status tsr_gemm_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                       const void *alpha, const void *a, tsr_type a_type, int64_t lda,
                       const void *b, tsr_type b_type, int64_t ldb, const void *beta, void *c,
                       tsr_type c_type, int64_t ldc, tsr_type compute_type) {
    return gemm(&(arguments){GEMM_ARGUMENTS, .count = 1},
                (gemm_types){a_type, b_type, c_type, compute_type});
}

tsr_status tsr_gemm_strided_batched_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                       int64_t n, int64_t k, const void *alpha, const void *a,
                                       tsr_type a_type, int64_t lda, int64_t stride_a,
                                       const void *b, tsr_type b_type, int64_t ldb,
                                       int64_t stride_b, const void *beta, void *c, tsr_type c_type,
                                       int64_t ldc, int64_t stride_c, int64_t count,
                                       tsr_type compute_type) {
    return gemm(&(arguments){GEMM_ARGUMENTS, .count = count, .stride_a = stride_a,
                             .stride_b = stride_b, .stride_c = stride_c, .at.count = 1},
                (gemm_types){a_type, b_type, c_type, compute_type});
}
