/* The library's calls. It is column-major, so a matrix that lies by rows is passed transposed. */
#include "product.h"

typedef struct {
    void *data;
    int64_t ld;
    tsr_op op;
    tsr_uplo uplo;
} stored;

static stored stored_as(operand x, order o, bool conjugates, bool lower) {
    tsr_op op = o == BY_COLUMNS ? TSR_NO_TRANS : conjugates ? TSR_CONJ_TRANS : TSR_TRANS;
    return (stored){x.data, leading(x, o), op, lower == (o == BY_COLUMNS) ? TSR_LOWER : TSR_UPPER};
}

void run_level2(job *j, const product *p, order a_order) {
    tsr_type t = p->out.type;
    if (j->status) return;
    stored a = stored_as(p->a, a_order, p->conjugates, p->lower);
    scalar factors[] = {scalar_of(t, p->alpha), scalar_of(t, p->beta)};
    void *alpha = &factors[0], *beta = &factors[1], *x = lowest(p->b), *y = lowest(p->out);
    int64_t m = p->a.rows.size, n = p->a.cols.size, incx = increment(p->b);
    int64_t incy = increment(p->out);
    tsr_diag diag = p->unit_diagonal ? TSR_UNIT : TSR_NON_UNIT;
    tsr_uplo band = p->lower ? TSR_LOWER : TSR_UPPER;
    bool by_rows = a_order == BY_ROWS;
    if (p->routine == GEMV) {
        RUN_TYPED(j, t, gemv, a.op, by_rows ? n : m, by_rows ? m : n, alpha, a.data, a.ld, x, incx,
                  beta, y, incy);
    } else if (p->routine == SYMV) {
        RUN_TYPED(j, t, symv, a.uplo, n, alpha, a.data, a.ld, x, incx, beta, y, incy);
    } else if (p->routine == HEMV) {
        RUN_COMPLEX(j, t, hemv, a.uplo, n, alpha, a.data, a.ld, x, incx, beta, y, incy);
    } else if (p->routine == TRMV) {
        RUN_TYPED(j, t, trmv_into, a.uplo, a.op, diag, n, a.data, a.ld, x, incx, y, incy);
    } else if (p->routine == TBMV && by_rows) {
        RUN_TYPED(j, t, tbmv_dia, band, p->trans, diag, n, m - 1, a.data, a.ld, x, incx, y, incy);
    } else if (p->routine == TBMV) {
        RUN_TYPED(j, t, tbmv_into, band, p->trans, diag, n, m - 1, a.data, a.ld, x, incx, y, incy);
    } else {
        if (p->out.data != p->b.data) copy(j, p->out, p->b);
        RUN_TYPED(j, t, trsv, a.uplo, a.op, diag, n, a.data, a.ld, y, incy);
    }
}

/* ---- gemm over a stack ---- */

typedef struct {
    int64_t size, steps[3]; /* of a, b and out */
} loop;

/* x's step along axis d of a stack of `depth` axes, to which it is broadcast. */
static int64_t step_along(operand x, int d, int depth) {
    d -= depth - x.depth;
    return d < 0 || x.stack[d].size == 1 ? 0 : x.stack[d].step;
}

/* Merges the axes that one step can follow, and puts the longest loop first. */
static int find_loops(const product *p, loop loops[MOST_AXES]) {
    int count = 0, depth = p->out.depth;
    for (int d = depth - 1; d >= 0; d--) {
        loop next = {
            p->out.stack[d].size,
            {step_along(p->a, d, depth), step_along(p->b, d, depth), p->out.stack[d].step}};
        bool merges = count > 0;
        for (int i = 0; i < 3 && merges; i++)
            merges = next.steps[i] == loops[count - 1].steps[i] * loops[count - 1].size;
        if (merges)
            loops[count - 1].size *= next.size;
        else if (next.size > 1)
            loops[count++] = next;
    }
    for (int i = 1; i < count; i++) {
        if (loops[i].size <= loops[0].size) continue;
        loop longer = loops[i];
        loops[i] = loops[0];
        loops[0] = longer;
    }
    return count;
}

/* The first loop is a batch. */
static void multiply(job *j, product p, const loop *loops, int count) {
    if (count > 1) {
        operand *operands[] = {&p.a, &p.b, &p.out};
        for (int64_t i = 0; i < loops[count - 1].size && !j->status; i++) {
            multiply(j, p, loops, count - 1);
            for (int o = 0; o < 3; o++)
                operands[o]->data += loops[count - 1].steps[o] * bytes_of(operands[o]->type);
        }
        return;
    }
    tsr_type t = is_ordinary(p.out.type) ? p.out.type : TSR_F32;
    scalar alpha = scalar_of(t, p.alpha), beta = scalar_of(t, p.beta);
    stored a = stored_as(p.a, order_of(p.a), false, false);
    stored b = stored_as(p.b, order_of(p.b), false, false);
    int64_t m = p.out.rows.size, n = p.out.cols.size, k = p.a.cols.size;
    int64_t ldc = leading(p.out, BY_COLUMNS);
    if (count == 0)
        RUN(j, tsr_gemm_ex, a.op, b.op, m, n, k, &alpha, a.data, p.a.type, a.ld, b.data, p.b.type,
            b.ld, &beta, p.out.data, p.out.type, ldc, t);
    else
        RUN(j, tsr_gemm_strided_batched_ex, a.op, b.op, m, n, k, &alpha, a.data, p.a.type, a.ld,
            loops->steps[0], b.data, p.b.type, b.ld, loops->steps[1], &beta, p.out.data, p.out.type,
            ldc, loops->steps[2], loops->size, t);
}

static void run_gemm(job *j, product p) {
    loop loops[MOST_AXES];
    p.a = ordered(j, p.a, order_of(p.a));
    p.b = ordered(j, p.b, order_of(p.b));
    multiply(j, p, loops, find_loops(&p, loops));
}

/* ---- The rest of level 3 ---- */

/* The product whose result is the transpose of p's. */
static product transposed_product(product p) {
    p.out = transposed(p.out);
    p.lower = !p.lower;
    p.from_right = !p.from_right;
    if (p.routine == HERK) p.conjugates = !p.conjugates;
    if (is_update(p.routine)) return p;
    operand a = transposed(p.a), b = transposed(p.b);
    p.a = p.routine == GEMM ? b : a;
    p.b = p.routine == GEMM ? a : b;
    return p;
}

void run_level3(job *j, product p, order out_order) {
    if (out_order == BY_ROWS) p = transposed_product(p);
    if (p.routine == GEMM) {
        run_gemm(j, p);
        return;
    }
    bool is_hermitian = p.routine == HEMM || p.routine == HERK;
    order a_order = p.conjugates ? BY_ROWS : is_hermitian ? BY_COLUMNS : order_of(p.a);
    stored a = stored_as(ordered(j, p.a, a_order), a_order, p.conjugates, p.lower);
    if (p.routine == SYMM || p.routine == HEMM) p.b = ordered(j, p.b, BY_COLUMNS);

    tsr_type t = p.out.type;
    scalar factors[] = {scalar_of(t, p.alpha), scalar_of(t, p.beta)};
    void *alpha = &factors[0], *beta = &factors[1], *b = p.b.data, *c = p.out.data;
    int64_t m = p.out.rows.size, n = p.out.cols.size, k = p.a.cols.size;
    int64_t ldb = leading(p.b, BY_COLUMNS), ldc = leading(p.out, BY_COLUMNS);
    tsr_side side = p.from_right ? TSR_RIGHT : TSR_LEFT;
    tsr_uplo half = p.lower ? TSR_LOWER : TSR_UPPER;
    if (p.routine == SYMM) {
        RUN_TYPED(j, t, symm, side, a.uplo, m, n, alpha, a.data, a.ld, b, ldb, beta, c, ldc);
    } else if (p.routine == HEMM) {
        RUN_COMPLEX(j, t, hemm, side, a.uplo, m, n, alpha, a.data, a.ld, b, ldb, beta, c, ldc);
    } else if (p.routine == SYRK) {
        RUN_TYPED(j, t, syrk, half, a.op, n, k, alpha, a.data, a.ld, beta, c, ldc);
    } else if (p.routine == HERK) {
        RUN_COMPLEX(j, t, herk, half, a.op, n, k, alpha, a.data, a.ld, beta, c, ldc);
    } else {
        if (c != b) copy(j, p.out, p.b);
        RUN_TYPED(j, t, trsm, side, a.uplo, a.op, p.unit_diagonal ? TSR_UNIT : TSR_NON_UNIT, m, n,
                  alpha, a.data, a.ld, c, ldc);
    }
}
