/* One call, from its arguments to its result. Plain NumPy arrays of one type stay in C. All else is
 * described, and converted if need be, by a Plan from _plan.py. */
#include "call.h"

typedef struct {
    const signature *signature;
    arguments given;
    product p;
    place where;
    array a, b, out;
    Py_buffer buffers[3];
    PyObject *plan, *new_result;
} state;

static bool take_ndarrays(state *s) {
    const arguments *given = &s->given;
    return !given->stream && take_ndarray(given->a, &s->a, &s->buffers[0]) &&
           (is_complex(s->a.type) || !given->has_complex_factor) &&
           (!given->b ||
            (take_ndarray(given->b, &s->b, &s->buffers[1]) && s->b.type == s->a.type)) &&
           (!given->out || (take_ndarray(given->out, &s->out, &s->buffers[2]) &&
                            s->out.type == s->a.type && !s->buffers[2].readonly));
}

static PyObject *or_none(PyObject *object) { return object ? object : Py_None; }

static bool make_plan(state *s) {
    static PyObject *module;
    if (!module) module = PyImport_ImportModule("tessera._plan");
    if (!module) return false;
    const arguments *given = &s->given;
    /* With one input, its name comes twice. */
    s->plan =
        PyObject_CallMethod(module, "Plan", "s{sOsO}OOO", s->signature->name, "a", given->a,
                            given->b_name, given->b ? given->b : given->a, or_none(given->out),
                            given->has_complex_factor ? Py_True : Py_False, or_none(given->stream));
    PyObject *views = s->plan ? PyObject_CallMethod(s->plan, "views", NULL) : NULL;
    bool made = views && PyArg_ParseTuple(views, "O&O&O&|O&", to_place, &s->where, to_array, &s->a,
                                          to_array, &s->b, to_array, &s->out);
    Py_XDECREF(views);
    return made;
}

static bool make_result(state *s, const array *shape, order o) {
    if (!s->plan) {
        s->new_result = new_ndarray(shape, o);
        return s->new_result && take_ndarray(s->new_result, &s->out, &s->buffers[2]);
    }
    PyObject *view = PyObject_CallMethod(s->plan, "new_result", "NO", shape_of(shape),
                                         o == BY_ROWS ? Py_True : Py_False);
    bool made = view && to_array(view, &s->out);
    Py_XDECREF(view);
    return made;
}

/* gemm's result lacks an axis for each vector among its factors. */
static operand gemm_result(const state *s) {
    const axis lone = {1, 1};
    int depth = s->out.ndim;
    axis cols = s->b.ndim == 1 ? lone : s->out.axes[--depth];
    axis rows = s->a.ndim == 1 ? lone : s->out.axes[--depth];
    return (operand){s->out.data, s->out.type, rows, cols, depth, s->out.axes};
}

static PyObject *run(state *s) {
    const char *name = s->signature->name;
    product *p = &s->p;
    array shape;
    if (!(take_ndarrays(s) || make_plan(s)) ||
        !find_shape(name, s->given.b_name, p, &s->a, &s->b, &shape))
        return NULL;
    bool is_gemm = p->routine == GEMM;
    p->a = is_gemm && s->a.ndim == 1 ? transposed(operand_of(&s->a)) : operand_of(&s->a);
    p->b = s->given.b ? operand_of(&s->b) : p->a;
    simplify(p, s->given.b && s->b.ndim == 1);
    if (s->given.out ? !check_out(name, &s->out, &shape) : !make_result(s, &shape, best_order(p)))
        return NULL;
    p->out = is_gemm ? gemm_result(s) : operand_of(&s->out);

    job j;
    begin_job(&j, s->where);
    compute(&j, p, !s->given.out);
    PyObject *done = end_job(&j);
    if (!done) return NULL;
    Py_DECREF(done);

    if (s->plan) return PyObject_CallMethod(s->plan, "finish", NULL);
    if (s->new_result && shape.ndim == 0) return PyObject_CallMethod(s->new_result, "take", "i", 0);
    PyObject *result = s->new_result ? s->new_result : s->given.out;
    Py_INCREF(result);
    return result;
}

PyObject *call(const signature *of_routine, PyObject *const *values, Py_ssize_t positional,
               PyObject *keywords) {
    state s; /* too large to clear */
    if (!parse_arguments(of_routine, values, positional, keywords, &s.given, &s.p)) return NULL;
    s.signature = of_routine;
    s.where = (place){.device = CPU};
    s.plan = s.new_result = NULL;
    for (int i = 0; i < 3; i++) s.buffers[i].obj = NULL;
    PyObject *result = run(&s);
    for (int i = 0; i < 3; i++) PyBuffer_Release(&s.buffers[i]);
    Py_XDECREF(s.plan);
    Py_XDECREF(s.new_result);
    return result;
}
