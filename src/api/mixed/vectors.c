/* Level 1 with types at run time. Each entrance fills the arguments of the ordinary routine, which
 * then go to that routine, or for f16 and bf16 to the back end's narrow vectors. */
#include "api/level1/arguments.h"
#include "api/mixed/mixed.h"

DECLARE_IN_EACH_TYPE(update_in_type);
DECLARE_IN_EACH_TYPE(reduce_in_type);

/* Formats for the log. */
#define ONE_VECTOR "n=%" PRId64 " incx=%" PRId64
#define TWO_VECTORS ONE_VECTOR " incy=%" PRId64

static tsr_type real_type_of(tsr_type type) {
    if (type == TSR_C32) return TSR_F32;
    return type == TSR_C64 ? TSR_F64 : type;
}

/* The scalars or the result are `given` in one type, and have the `usual` one in the ordinary
 * routine. */
static bool go_together(tsr_type x, tsr_type y, tsr_type given, tsr_type usual, tsr_type compute) {
    if (is_16_bit(x)) return y == x && (given == x || given == TSR_F32) && compute == TSR_F32;
    return is_ordinary(x) && y == x && given == usual && compute == x;
}

/* ---- f16 and bf16 ---- */

/* x and y are as they were passed, until run_narrow points them at element 0. */
static narrow_vectors narrow_view(narrow_kind kind, tsr_type type, int64_t n, const void *x,
                                  int64_t incx, const void *y, int64_t incy) {
    return (narrow_vectors){.kind = kind,
                            .type = type,
                            .n = max(n, 0),
                            .incx = incx,
                            .incy = incy,
                            .x = (uint16_t *)x,
                            .y = (uint16_t *)y};
}

/* With an increment of 0, a vector is one element. */
static footprint footprint_of(const char *name, const void *start, int64_t n, int64_t inc) {
    return vector_footprint(name, start, inc == 0 ? 1 : n, inc);
}

/* Whether an update reads an element that an earlier step of it has written. */
static bool depends_on_order(const narrow_vectors *v, footprint x, footprint y) {
    if (v->kind == NARROW_DOT || v->kind == NARROW_NORM) return false;
    if (v->incy == 0 || (v->incx == 0 && v->kind == NARROW_ROTATE)) return true;
    bool x_is_y = v->x == v->y && v->incx == v->incy;
    return !x_is_y && tsri_shares_memory(x, y, sizeof *v->x);
}

static tsr_status run_narrow(call c, narrow_vectors v) {
    if (v.n <= 1) { /* a lone element's increment may be of any size */
        v.incx = 1;
        v.incy = 1;
    }
    footprint x = footprint_of("x", v.x, v.n, v.incx);
    footprint y = footprint_of("y", v.y, v.n, v.incy);
    if (v.n > 0 && !(check_elements(c, x, v.type) && check_elements(c, y, v.type)))
        return TSR_INVALID_ARGUMENT;
    v.in_order = depends_on_order(&v, x, y);
    if (v.incx < 0) v.x -= (v.n - 1) * v.incx;
    if (v.incy < 0) v.y -= (v.n - 1) * v.incy;
    v.routine = c.name;
    return RUN_ON_TILES(c.handle, c.name, run_vectors, &v);
}

static tsr_status reduce_narrow(call c, narrow_vectors v, void *result, tsr_type result_type) {
    if (!tsri_check_element(c, "result", result, result_type)) return TSR_INVALID_ARGUMENT;
    v.result = result;
    v.result_type = result_type;
    return run_narrow(c, v);
}

/* axpy by 0 and scal by 1 leave nothing to do. */
static tsr_status update_narrow(call c, narrow_vectors v, const void *alpha, tsr_type alpha_type) {
    if (v.n == 0) return TSR_SUCCESS;
    v.factors.type = alpha_type;
    if (!tsri_take_scalar(c, "alpha", alpha, &v.factors, ALPHA)) return TSR_INVALID_ARGUMENT;
    if (v.kind == NARROW_AXPY && !factor_for_inputs(c.handle, alpha, v.x)) return TSR_SUCCESS;
    float neutral = v.kind == NARROW_AXPY ? 0 : 1;
    if (tsri_scalar_value(&v.factors, ALPHA) == neutral) return TSR_SUCCESS;
    return run_narrow(c, v);
}

static tsr_status rotate_narrow(call c, narrow_vectors v, const void *cosine, const void *sine,
                                tsr_type cs_type) {
    if (v.n == 0) return TSR_SUCCESS;
    v.factors.type = cs_type;
    if (!tsri_take_scalar(c, "c", cosine, &v.factors, ALPHA) ||
        !tsri_take_scalar(c, "s", sine, &v.factors, BETA))
        return TSR_INVALID_ARGUMENT;
    return run_narrow(c, v);
}

/* ---- The entrances ---- */

static tsr_status dot(call c, bool conjugates_x, int64_t n, const void *x, tsr_type x_type,
                      int64_t incx, const void *y, tsr_type y_type, int64_t incy, void *result,
                      tsr_type result_type, tsr_type compute_type) {
    bool supported = go_together(x_type, y_type, result_type, x_type, compute_type);
    tsr_status status =
        ADMIT(&c, TYPES(NAMED(x_type), NAMED(y_type), NAMED(result_type), NAMED(compute_type)),
              supported, TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (is_16_bit(x_type))
        return reduce_narrow(c, narrow_view(NARROW_DOT, x_type, n, x, incx, y, incy), result,
                             result_type);
    reduction_kind kind = conjugates_x && is_complex(x_type) ? DOT_CONJUGATED : DOT;
    reduction_arguments p = {c, kind, .n = n, .incx = incx, .incy = incy, .x = x, .y = y};
    return VERSION_FOR(x_type, reduce_in_type)(&p, result);
}

tsr_status tsr_dot_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                      const void *y, tsr_type y_type, int64_t incy, void *result,
                      tsr_type result_type, tsr_type compute_type) {
    return dot(native_call(__func__, h), false, n, x, x_type, incx, y, y_type, incy, result,
               result_type, compute_type);
}

tsr_status tsr_dotc_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                       const void *y, tsr_type y_type, int64_t incy, void *result,
                       tsr_type result_type, tsr_type compute_type) {
    return dot(native_call(__func__, h), true, n, x, x_type, incx, y, y_type, incy, result,
               result_type, compute_type);
}

/* For a complex x, the compute type may be either x's or the result's. */
tsr_status tsr_nrm2_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                       void *result, tsr_type result_type, tsr_type compute_type) {
    call c = native_call(__func__, h);
    tsr_type part = real_type_of(x_type);
    tsr_type computes_in = is_complex(x_type) && compute_type == part ? x_type : compute_type;
    bool supported = go_together(x_type, x_type, result_type, part, computes_in);
    tsr_status status = ADMIT(&c, TYPES(NAMED(x_type), NAMED(result_type), NAMED(compute_type)),
                              supported, ONE_VECTOR, n, incx);
    if (status) return status;
    if (is_16_bit(x_type))
        return reduce_narrow(c, narrow_view(NARROW_NORM, x_type, n, x, incx, x, incx), result,
                             result_type);
    reduction_arguments p = {c, NORM, .n = n, .incx = incx, .x = x};
    return VERSION_FOR(x_type, reduce_in_type)(&p, result);
}

tsr_status tsr_axpy_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type,
                       const void *x, tsr_type x_type, int64_t incx, void *y, tsr_type y_type,
                       int64_t incy, tsr_type compute_type) {
    call c = native_call(__func__, h);
    bool supported = go_together(x_type, y_type, alpha_type, x_type, compute_type);
    tsr_status status =
        ADMIT(&c, TYPES(NAMED(alpha_type), NAMED(x_type), NAMED(y_type), NAMED(compute_type)),
              supported, TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (is_16_bit(x_type))
        return update_narrow(c, narrow_view(NARROW_AXPY, x_type, n, x, incx, y, incy), alpha,
                             alpha_type);
    update_arguments p = {c,      AXPY,   .n = n,        .incx = incx, .incy = incy,
                          .x = x, .y = y, .alpha = alpha};
    return VERSION_FOR(x_type, update_in_type)(&p);
}

/* A complex x may have a real alpha. An increment below 1 leaves nothing to do, as in scal. */
tsr_status tsr_scal_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type, void *x,
                       tsr_type x_type, int64_t incx, tsr_type compute_type) {
    call c = native_call(__func__, h);
    bool by_real = alpha_type != x_type;
    tsr_type usual = by_real ? real_type_of(x_type) : x_type;
    bool supported = go_together(x_type, x_type, alpha_type, usual, compute_type);
    tsr_status status = ADMIT(&c, TYPES(NAMED(alpha_type), NAMED(x_type), NAMED(compute_type)),
                              supported, ONE_VECTOR, n, incx);
    if (status) return status;
    if (is_16_bit(x_type)) {
        int64_t length = incx > 0 ? n : 0;
        return update_narrow(c, narrow_view(NARROW_SCALE, x_type, length, x, incx, x, incx), alpha,
                             alpha_type);
    }
    update_kind kind = by_real ? SCALE_BY_REAL : SCALE;
    update_arguments p = {c, kind, .n = n, .incx = incx, .x = x, .alpha = alpha};
    return VERSION_FOR(x_type, update_in_type)(&p);
}

tsr_status tsr_rot_ex(tsr_handle h, int64_t n, void *x, tsr_type x_type, int64_t incx, void *y,
                      tsr_type y_type, int64_t incy, const void *c, const void *s, tsr_type cs_type,
                      tsr_type compute_type) {
    call rot = native_call(__func__, h);
    bool supported = go_together(x_type, y_type, cs_type, real_type_of(x_type), compute_type);
    tsr_status status =
        ADMIT(&rot, TYPES(NAMED(x_type), NAMED(y_type), NAMED(cs_type), NAMED(compute_type)),
              supported, TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (is_16_bit(x_type))
        return rotate_narrow(rot, narrow_view(NARROW_ROTATE, x_type, n, x, incx, y, incy), c, s,
                             cs_type);
    update_arguments p = {rot,    ROTATE, .n = n, .incx = incx, .incy = incy,
                          .x = x, .y = y, .c = c, .s = s};
    return VERSION_FOR(x_type, update_in_type)(&p);
}
