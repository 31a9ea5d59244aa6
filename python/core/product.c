/* Brings a product to a form that the library takes, with as few copies as its strides allow. */
#include "product.h"

static void transpose_a(product *p) {
    p->a = transposed(p->a);
    if (!is_update(p->routine)) p->lower = !p->lower;
}

void simplify(product *p, bool b_is_vector) {
    bool is_real = !is_complex(p->a.type);
    if (is_real && (p->routine == HEMV || p->routine == HEMM || p->routine == HERK)) p->routine--;
    if (p->routine == TBMV) return;
    if (p->trans != TSR_NO_TRANS) transpose_a(p);
    p->conjugates = !is_real && p->trans == TSR_CONJ_TRANS;
    if (b_is_vector && p->routine >= SYMM) {
        if (p->from_right) transpose_a(p);
        p->routine = p->routine == SYMM ? SYMV : p->routine == HEMM ? HEMV : TRSV;
    }
}

/* The BLAS conjugates only what it transposes, which ties some results' order to a's. */
static order order_of_result(const product *p, order otherwise) {
    if (p->routine == HEMM || p->routine == HERK || (p->routine == TRSM && p->conjugates))
        return order_of(p->a) ^ p->conjugates;
    return otherwise;
}

order best_order(const product *p) {
    return order_of_result(p, p->routine == SYMM || p->routine == TRSM ? order_of(p->b) : BY_ROWS);
}

/* In level 2, the order in which the library can apply a, conjugated if it should be. */
static order order_for_a(const product *p) {
    return p->conjugates ? BY_ROWS : p->routine == HEMV ? BY_COLUMNS : order_of(p->a);
}

/* In the other order it applies conj(A), so it is given conj(x): A x = conj(conj(A) conj(x)). */
static bool conjugates_vectors(const product *p) {
    return is_level2(p->routine) && !lies(p->a, order_for_a(p));
}

/* Whether alpha and beta must be applied after the library's routine. */
static bool scales_later(const product *p) {
    bool lacks_alpha = p->routine == TRMV || p->routine == TBMV || p->routine == TRSV;
    bool lacks_beta = lacks_alpha || p->routine == TRSM;
    return (lacks_alpha && p->alpha != 1) || (lacks_beta && p->beta != 0) || conjugates_vectors(p);
}

static void run(job *j, const product *p, order out_order) {
    if (is_level2(p->routine))
        run_level2(j, p, order_for_a(p));
    else
        run_level3(j, *p, out_order);
}

static void run_then_scale(job *j, const product *p, order out_order) {
    product unscaled = *p;
    unscaled.alpha = 1;
    unscaled.beta = 0;
    unscaled.out = temporary(j, p->out, out_order);
    bool conjugates = conjugates_vectors(p);
    if (conjugates) {
        unscaled.conjugates = false;
        unscaled.b = temporary(j, p->b, BY_COLUMNS);
        combine(j, unscaled.b, 1, ordered(j, p->b, BY_ROWS), true, 0);
        run_level2(j, &unscaled, !order_for_a(p));
    } else {
        run(j, &unscaled, out_order);
    }
    combine(j, p->out, p->alpha, unscaled.out, conjugates, p->beta);
}

static bool solves_in_place(const product *p) {
    return (p->routine == TRSV || p->routine == TRSM) && p->out.data == p->b.data &&
           p->out.rows.step == p->b.rows.step && p->out.cols.step == p->b.cols.step;
}

static bool overlaps_input(const product *p) {
    return may_overlap(p->out, p->a) ||
           (!is_update(p->routine) && !solves_in_place(p) && may_overlap(p->out, p->b));
}

void compute(job *j, product *p, bool out_is_new) {
    const operand out = p->out;
    if (is_empty(out)) return;
    /* gemv has no narrow types, and without terms it would not scale its output. */
    bool is_uniform = is_ordinary(out.type) && p->a.type == out.type && p->b.type == out.type;
    if (p->routine == GEMV && (!is_uniform || p->a.cols.size == 0)) p->routine = GEMM;
    if (is_level2(p->routine)) {
        if (!is_plain(p->a)) p->a = ordered(j, p->a, order_for_a(p));
        if (increment(p->b) == 0) p->b = ordered(j, p->b, BY_COLUMNS);
    }
    if (out_is_new && is_update(p->routine)) combine(j, out, 0, out, false, 0);

    order o = order_of_result(p, order_of(out));
    bool later = scales_later(p);
    bool is_direct =
        later ? is_plain(out)
              : (is_level2(p->routine) || lies(out, o)) && (out_is_new || !overlaps_input(p));
    if (!is_direct) {
        p->out = temporary(j, out, o);
        if (p->beta != 0 || is_update(p->routine)) copy(j, p->out, out);
    }
    (later ? run_then_scale : run)(j, p, o);
    if (!is_direct) copy(j, out, p->out);
}
