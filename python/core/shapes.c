/* The shapes that each routine takes and gives. */
#include "call.h"

/* The rule may have a %R for the shape of `other`. */
static bool refuse(const char *routine_name, const char *name, const array *x, const char *rule,
                   const array *other) {
    PyObject *shape = shape_of(x);
    PyObject *other_shape = shape ? shape_of(other ? other : x) : NULL;
    PyObject *words = other_shape ? PyUnicode_FromFormat(rule, other_shape) : NULL;
    if (words)
        PyErr_Format(PyExc_ValueError, "%s: %s has shape %R, %U", routine_name, name, shape, words);
    Py_XDECREF(shape);
    Py_XDECREF(other_shape);
    Py_XDECREF(words);
    return false;
}

static void append(array *x, int64_t size) { x->axes[x->ndim++] = (axis){size, 0}; }

/* Counted from the last axis, as broadcasting does. */
static int64_t size_at(const array *x, int from_end) {
    return from_end <= x->ndim ? x->axes[x->ndim - from_end].size : 1;
}

static bool find_gemm_shape(const array *a, const array *b, array *result) {
    const char *needs_axis = "must have at least one axis";
    if (a->ndim == 0) return refuse("gemm", "a", a, needs_axis, NULL);
    if (b->ndim == 0) return refuse("gemm", "b", b, needs_axis, NULL);
    if (size_at(a, 1) != size_at(b, b->ndim == 1 ? 1 : 2))
        return refuse("gemm", "b", b, "must have a row for each column of a, of shape %R", a);
    for (int d = a->ndim > b->ndim ? a->ndim : b->ndim; d > 2; d--) {
        int64_t of_a = size_at(a, d), of_b = size_at(b, d);
        if (of_a != of_b && of_a != 1 && of_b != 1)
            return refuse("gemm", "b", b, "must be a stack that broadcasts with a, of shape %R", a);
        append(result, of_a == 1 ? of_b : of_a);
    }
    if (a->ndim > 1) append(result, size_at(a, 2));
    if (b->ndim > 1) append(result, size_at(b, 1));
    return true;
}

static bool check_update(const char *name, const product *p, tsr_type type) {
    bool is_herk = p->routine == HERK;
    if (!is_complex(type) || p->trans != (is_herk ? TSR_TRANS : TSR_CONJ_TRANS)) return true;
    PyErr_Format(PyExc_ValueError, "%s: trans is '%c', must be 'N' or '%c' for complex numbers",
                 name, is_herk ? 'T' : 'C', is_herk ? 'C' : 'T');
    return false;
}

bool find_shape(const char *name, const char *b_name, const product *p, const array *a,
                const array *b, array *result) {
    result->ndim = 0;
    result->type = a->type;
    if (p->routine == GEMM) return find_gemm_shape(a, b, result);
    if (a->ndim != 2) return refuse(name, "a", a, "must be a matrix", NULL);
    int64_t rows = a->axes[p->trans != TSR_NO_TRANS].size;
    int64_t cols = a->axes[p->trans == TSR_NO_TRANS].size;
    if (is_update(p->routine)) {
        append(result, rows);
        append(result, rows);
        return check_update(name, p, a->type);
    }
    if (p->routine == TBMV) {
        if (a->axes[0].size == 0)
            return refuse(name, "a", a, "must have a row for the main diagonal", NULL);
        rows = cols = a->axes[1].size;
    }
    if (p->routine != GEMV && rows != cols) return refuse(name, "a", a, "must be square", NULL);

    if (b->ndim != 1 && (b->ndim != 2 || is_level2(p->routine)))
        return refuse(name, b_name, b,
                      is_level2(p->routine) ? "must be a vector" : "must be a matrix or a vector",
                      NULL);
    if (b->axes[p->from_right ? b->ndim - 1 : 0].size != cols)
        return refuse(name, b_name, b, "which does not fit a, of shape %R", a);
    append(result, b->ndim == 1 ? rows : b->axes[0].size);
    if (b->ndim == 2) append(result, b->axes[1].size);
    return true;
}

bool check_out(const char *name, const array *out, const array *result) {
    bool fits = out->ndim == result->ndim, repeats = false;
    for (int d = 0; fits && d < out->ndim; d++) {
        fits = out->axes[d].size == result->axes[d].size;
        repeats |= out->axes[d].size > 1 && out->axes[d].step == 0;
    }
    if (!fits) return refuse(name, "out", out, "must be %R", result);
    return !repeats || is_empty(operand_of(out)) ||
           refuse(name, "out", out, "but a stride of 0: its elements must be distinct", NULL);
}
