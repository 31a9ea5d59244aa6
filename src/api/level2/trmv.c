/* y = op(A) x and x = inverse(op(A)) x, with A triangular, in any storage. */
#include "api/batch.h"
#include "api/signature.h"

INLINE tsr_status trmv(arguments *p) {
    call c = p->call;
    p->structure = TRIANGULAR;
    bool into = p->at.y;
    if (!into) {
        p->y = p->x;
        p->incy = p->incx;
    }
    if (!(check_flags(p) && check_sizes(p) && check_lda(p) && check_increments(p)))
        return TSR_INVALID_ARGUMENT;
    int64_t n = p->n;
    if (n == 0 || is_empty_batch(p)) return TSR_SUCCESS;

    bool identity = p->diag == TSR_UNIT && (n == 1 || (p->at.k && p->k == 0));
    footprint output = vector_footprint(into ? "y" : "x", p->y, n, p->incy);
    if (is_native(p) &&
        !(check_operand(c, output) &&
          (identity || check_input(c, footprint_of_a(p), into, output)) &&
          (!into || check_input(c, vector_footprint("x", p->x, n, p->incx), into, output))))
        return TSR_INVALID_ARGUMENT;

    matrix a = view_of_a(p, !identity);
    a.transposed = transposes(p->trans) != by_rows(c);
    a.conjugated = conjugates(p->trans);
    out_vector result = writing((scalar *)p->y, n, p->incy);
    if (p->solves) {
        vector_solve system = {.n = n, .a = a, .x = result, .routine = c.name};
        return identity ? TSR_SUCCESS : RUN(c, solve_vector, &system);
    }
    matvec product = {n, n, a, reading(p->x, n, p->incx), {NULL, 0}, result, NULL, NULL, c.name};
    if (!is_batch(p)) return RUN(c, matvec, &product);
    batch_operand all[] = {BATCH_OPERAND(p, a, footprint_of_a(p), input_if(!identity)),
                           BATCH_OPERAND(p, x, output, OUTPUT)};
    if (!check_members(c, p->count, all, 2)) return TSR_INVALID_ARGUMENT;
    spread x = spread_of(&all[1], p->count, result.first);
    matvec_members members = {p->count, spread_of(&all[0], p->count, a.base), x, x};
    return RUN(c, matvec_batch, &product, &members);
}

NOT_INLINE tsr_status trmv_batch(arguments *p) { return trmv(p); }

// clang-format off
#define TRMV(_) TRIANGLE(_) INT(_, n) MATRIX(_, IN, a) VECTOR(_, OUT, x)
#define TBMV(_) TRIANGLE(_) INT(_, n) INT(_, k) MATRIX(_, IN, a) VECTOR(_, OUT, x)
#define TPMV(_) TRIANGLE(_) INT(_, n) IN(_, a) VECTOR(_, OUT, x)
#define TRMV_INTO(_) TRIANGLE(_) INT(_, n) MATRIX(_, IN, a) VECTOR(_, IN, x) VECTOR(_, OUT, y)
#define TBMV_INTO(_) TRIANGLE(_) INT(_, n) INT(_, k) MATRIX(_, IN, a) VECTOR(_, IN, x) \
                     VECTOR(_, OUT, y)
#define STRIDES(_) MATRICES(_, IN, a) VECTORS(_, OUT, x) INT(_, count)
#define TRMV_STRIDED(_) TRIANGLE(_) INT(_, n) STRIDES(_)
#define TBMV_STRIDED(_) TRIANGLE(_) INT(_, n) INT(_, k) STRIDES(_)
// clang-format on

ENTRANCES(trmv, TRMV, trmv, .form = FULL)
ENTRANCES(tbmv, TBMV, trmv, .form = BAND)
ENTRANCES(tpmv, TPMV, trmv, .form = PACKED)
ENTRANCES(trsv, TRMV, trmv, .form = FULL, .solves = true)
ENTRANCES(tbsv, TBMV, trmv, .form = BAND, .solves = true)
ENTRANCES(tpsv, TPMV, trmv, .form = PACKED, .solves = true)
NATIVE_ENTRANCE(trmv_into, TRMV_INTO, trmv, .form = FULL)
NATIVE_ENTRANCE(tbmv_into, TBMV_INTO, trmv, .form = BAND)
NATIVE_ENTRANCE(tbmv_dia, TBMV_INTO, trmv, .form = DIAGONALS)
NATIVE_ENTRANCE(trmv_strided_batched, TRMV_STRIDED, trmv_batch, .form = FULL)
NATIVE_ENTRANCE(tbmv_strided_batched, TBMV_STRIDED, trmv_batch, .form = BAND)
