/* Level 1 with types at run time. */
#include "api/mixed/mixed.h"

#define ONE_VECTOR "n=%" PRId64 " incx=%" PRId64
#define TWO_VECTORS ONE_VECTOR " incy=%" PRId64

static tsr_type real_type_of(tsr_type type) {
    return type == TSR_C32 ? TSR_F32 : type == TSR_C64 ? TSR_F64 : type;
}

/* `usual` is the type that the scalars or the result have in the ordinary routine. */
static bool go_together(tsr_type x, tsr_type y, tsr_type given, tsr_type usual, tsr_type compute) {
    if (is_16_bit(x)) return y == x && (given == x || given == TSR_F32) && compute == TSR_F32;
    return is_ordinary(x) && y == x && given == usual && compute == x;
}

static footprint footprint_of(const char *name, const void *start, int64_t n, int64_t inc) {
    return vector_footprint(name, start, inc ? n : 1, inc);
}

static bool depends_on_order(const narrow_vectors *v, footprint x, footprint y) {
    if (v->incy == 0 || (v->incx == 0 && v->kind == NARROW_ROTATE)) return true;
    return (v->x != v->y || v->incx != v->incy) && tsri_shares_memory(x, y, sizeof *v->x);
}

/* Takes x and y as they were passed. */
static tsr_status run(call c, narrow_vectors v) {
    if (v.n <= 1) v.incx = v.incy = 1; /* a lone element's increment may be of any size */
    footprint x = footprint_of("x", v.x, v.n, v.incx), y = footprint_of("y", v.y, v.n, v.incy);
    if (v.n > 0 && !(check_elements(c, x, v.type) && check_elements(c, y, v.type)))
        return TSR_INVALID_ARGUMENT;
    v.in_order = v.kind < NARROW_DOT && depends_on_order(&v, x, y);
    if (v.incx < 0) v.x -= (v.n - 1) * v.incx;
    if (v.incy < 0) v.y -= (v.n - 1) * v.incy;
    v.routine = c.name;
    return RUN_ON_TILES(c.handle, c.name, run_vectors, &v);
}

static narrow_vectors vectors_of(narrow_kind kind, tsr_type type, int64_t n, const void *x,
                                 int64_t incx, const void *y, int64_t incy) {
    return (narrow_vectors){kind, type, .n = max(n, 0), incx, incy, (uint16_t *)x, (uint16_t *)y};
}

static tsr_status reduce(call c, narrow_vectors v, void *result, tsr_type result_type) {
    v.result = result;
    v.result_type = result_type;
    return tsri_check_element(c, "result", result, result_type) ? run(c, v) : TSR_INVALID_ARGUMENT;
}

/* A factor that is `neutral` leaves nothing to do. */
static tsr_status update(call c, narrow_vectors v, const void *alpha, tsr_type type,
                         float neutral) {
    if (v.n == 0) return TSR_SUCCESS;
    v.factors.type = type;
    if (!tsri_take_scalar(c, "alpha", alpha, &v.factors, 0)) return TSR_INVALID_ARGUMENT;
    return tsri_scalar_value(&v.factors, 0) == neutral ? TSR_SUCCESS : run(c, v);
}

static tsr_status dot(call c, bool conjugates, int64_t n, const void *x, tsr_type x_type,
                      int64_t incx, const void *y, tsr_type y_type, int64_t incy, void *result,
                      tsr_type result_type, tsr_type compute_type) {
    tsr_status status = tsri_admit(
        c, TYPES(NAMED(x_type), NAMED(y_type), NAMED(result_type), NAMED(compute_type)),
        go_together(x_type, y_type, result_type, x_type, compute_type), TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (is_16_bit(x_type))
        return reduce(c, vectors_of(NARROW_DOT, x_type, n, x, incx, y, incy), result, result_type);
    return BY_TYPE(c, x_type, tsr_sdot, tsr_ddot, (conjugates ? tsr_cdotc : tsr_cdotu),
                   (conjugates ? tsr_zdotc : tsr_zdotu), n, x, incx, y, incy, result);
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

tsr_status tsr_nrm2_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                       void *result, tsr_type result_type, tsr_type compute_type) {
    call c = native_call(__func__, h);
    tsr_type part = real_type_of(x_type);
    bool supported =
        go_together(x_type, x_type, result_type, part,
                    is_ordinary(x_type) && compute_type == part ? x_type : compute_type);
    tsr_status status = tsri_admit(c, TYPES(NAMED(x_type), NAMED(result_type), NAMED(compute_type)),
                                   supported, ONE_VECTOR, n, incx);
    if (status) return status;
    if (is_16_bit(x_type))
        return reduce(c, vectors_of(NARROW_NORM, x_type, n, x, incx, x, incx), result, result_type);
    return BY_TYPE(c, x_type, tsr_snrm2, tsr_dnrm2, tsr_scnrm2, tsr_dznrm2, n, x, incx, result);
}

tsr_status tsr_axpy_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type,
                       const void *x, tsr_type x_type, int64_t incx, void *y, tsr_type y_type,
                       int64_t incy, tsr_type compute_type) {
    call c = native_call(__func__, h);
    tsr_status status = tsri_admit(
        c, TYPES(NAMED(alpha_type), NAMED(x_type), NAMED(y_type), NAMED(compute_type)),
        go_together(x_type, y_type, alpha_type, x_type, compute_type), TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (is_16_bit(x_type))
        return update(c, vectors_of(NARROW_AXPY, x_type, n, x, incx, y, incy), alpha, alpha_type,
                      0);
    return BY_TYPE(c, x_type, tsr_saxpy, tsr_daxpy, tsr_caxpy, tsr_zaxpy, n, alpha, x, incx, y,
                   incy);
}

tsr_status tsr_scal_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type, void *x,
                       tsr_type x_type, int64_t incx, tsr_type compute_type) {
    call c = native_call(__func__, h);
    tsr_type usual = alpha_type == x_type ? x_type : real_type_of(x_type);
    tsr_status status = tsri_admit(c, TYPES(NAMED(alpha_type), NAMED(x_type), NAMED(compute_type)),
                                   go_together(x_type, x_type, alpha_type, usual, compute_type),
                                   ONE_VECTOR, n, incx);
    if (status) return status;
    if (is_16_bit(x_type))
        return update(c, vectors_of(NARROW_SCALE, x_type, incx > 0 ? n : 0, x, incx, x, incx),
                      alpha, alpha_type, 1);
    if (alpha_type == x_type)
        return BY_TYPE(c, x_type, tsr_sscal, tsr_dscal, tsr_cscal, tsr_zscal, n, alpha, x, incx);
    return BY_TYPE(c, x_type, tsr_sscal, tsr_dscal, tsr_csscal, tsr_zdscal, n, alpha, x, incx);
}

tsr_status tsr_rot_ex(tsr_handle h, int64_t n, void *x, tsr_type x_type, int64_t incx, void *y,
                      tsr_type y_type, int64_t incy, const void *c, const void *s, tsr_type cs_type,
                      tsr_type compute_type) {
    call rot = native_call(__func__, h);
    bool supported = go_together(x_type, y_type, cs_type, real_type_of(x_type), compute_type);
    tsr_status status =
        tsri_admit(rot, TYPES(NAMED(x_type), NAMED(y_type), NAMED(cs_type), NAMED(compute_type)),
                   supported, TWO_VECTORS, n, incx, incy);
    if (status) return status;
    if (!is_16_bit(x_type))
        return BY_TYPE(rot, x_type, tsr_srot, tsr_drot, tsr_csrot, tsr_zdrot, n, x, incx, y, incy,
                       c, s);
    if (n <= 0) return TSR_SUCCESS;
    narrow_vectors v = vectors_of(NARROW_ROTATE, x_type, n, x, incx, y, incy);
    v.factors.type = cs_type;
    bool has_factors = tsri_take_scalar(rot, "c", c, &v.factors, 0) &&
                       tsri_take_scalar(rot, "s", s, &v.factors, 1);
    return has_factors ? run(rot, v) : TSR_INVALID_ARGUMENT;
}
