/* Keywords, factors and flags. PyArg_ParseTupleAndKeywords would take half of a small call's time.
 */
#include "call.h"

static const char *const names[PARAMETERS] = {
    "a", "x", "b", "alpha", "beta", "out", "stream", "lower", "trans", "unit_diagonal", "side"};
static PyObject *interned[PARAMETERS], *numpy_bool, *numpy_complex;

bool prepare_arguments(PyObject *numpy) {
    for (int i = 0; i < PARAMETERS; i++) {
        interned[i] = PyUnicode_InternFromString(names[i]);
        if (!interned[i]) return false;
    }
    numpy_bool = PyObject_GetAttrString(numpy, "bool_");
    numpy_complex = numpy_bool ? PyObject_GetAttrString(numpy, "complexfloating") : NULL;
    return numpy_complex;
}

static int parameter_named(PyObject *keyword) {
    for (int i = 0; i < PARAMETERS; i++)
        if (keyword == interned[i]) return i;
    for (int i = 0; i < PARAMETERS; i++)
        if (PyUnicode_Compare(keyword, interned[i]) == 0) return i;
    return PARAMETERS;
}

static bool refuse(const signature *s, PyObject *error, parameter which, PyObject *value,
                   const char *rule) {
    PyErr_Clear();
    PyErr_Format(error, "%s: %s is %.60R, must be %s", s->name, names[which], value, rule);
    return false;
}

static bool take_factor(const signature *s, parameter which, PyObject *value, tsr_cdouble *factor,
                        bool *is_of_complex_type) {
    if (!value) return true;
    if (PyFloat_Check(value)) {
        *factor = PyFloat_AS_DOUBLE(value);
        return true;
    }
    Py_complex z = PyLong_CheckExact(value) ? (Py_complex){PyLong_AsDouble(value), 0}
                                            : PyComplex_AsCComplex(value);
    if (z.real == -1 && PyErr_Occurred())
        return PyErr_ExceptionMatches(PyExc_OverflowError)
                   ? refuse(s, PyExc_ValueError, which, value, "within the range of float64")
                   : refuse(s, PyExc_TypeError, which, value, "a number");
    if (s->routine == HERK && z.imag != 0) return refuse(s, PyExc_ValueError, which, value, "real");
    *factor = __builtin_complex(z.real, z.imag);
    *is_of_complex_type |= z.imag != 0 || PyComplex_Check(value) ||
                           PyObject_TypeCheck(value, (PyTypeObject *)numpy_complex);
    return true;
}

/* A bool or an integer up to `most`, or else -1. Not any true object, or "U" would mean lower. */
static int small_integer(PyObject *value, int most) {
    if (PyBool_Check(value) || Py_TYPE(value) == (PyTypeObject *)numpy_bool)
        return PyObject_IsTrue(value);
    Py_ssize_t n = PyIndex_Check(value) ? PyNumber_AsSsize_t(value, NULL) : -1;
    return n >= 0 && n <= most ? (int)n : -1;
}

static bool take_flag(const signature *s, parameter which, PyObject *value, bool *flag) {
    if (!value) return true;
    int n = small_integer(value, 1);
    *flag = n;
    return n >= 0 || refuse(s, PyExc_TypeError, which, value, "True or False");
}

static bool is_word(PyObject *value, const char *word) {
    return PyUnicode_Check(value) && PyUnicode_CompareWithASCIIString(value, word) == 0;
}

static bool take_trans(const signature *s, PyObject *value, tsr_op *trans) {
    if (!value) return true;
    int n = is_word(value, "N")   ? TSR_NO_TRANS
            : is_word(value, "T") ? TSR_TRANS
            : is_word(value, "C") ? TSR_CONJ_TRANS
                                  : small_integer(value, TSR_CONJ_TRANS);
    if (n < 0) return refuse(s, PyExc_ValueError, TRANS, value, "'N', 'T' or 'C'");
    *trans = n;
    return true;
}

static bool take_side(const signature *s, PyObject *value, bool *from_right) {
    *from_right = value && is_word(value, "right");
    return !value || *from_right || is_word(value, "left") ||
           refuse(s, PyExc_ValueError, SIDE, value, "'left' or 'right'");
}

/* Gives each parameter its value, or null. `second` is A if there is only one array. */
static bool bind(const signature *s, parameter second, PyObject *const *values,
                 Py_ssize_t positional, PyObject *keywords, PyObject *bound[PARAMETERS]) {
    unsigned known = s->parameters | 1 << A | 1 << ALPHA | 1 << BETA | 1 << OUT | 1 << STREAM;
    if (positional > (second == A ? 1 : 2)) {
        PyErr_Format(PyExc_TypeError, "%s() takes %s but %zd were given; the rest are keywords",
                     s->name, second == A ? "1 positional argument" : "2 positional arguments",
                     positional);
        return false;
    }
    for (Py_ssize_t i = 0; i < positional; i++) bound[i == 0 ? A : second] = values[i];
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        int which = parameter_named(keyword);
        bool is_known = which < PARAMETERS && known >> which & 1;
        if (!is_known || bound[which]) {
            PyErr_Format(PyExc_TypeError, "%s() got %s argument %R", s->name,
                         is_known ? "multiple values for" : "an unexpected keyword", keyword);
            return false;
        }
        bound[which] = values[positional + i];
    }
    if (bound[A] && bound[second]) return true;
    PyErr_Format(PyExc_TypeError, "%s() missing required argument '%s'", s->name,
                 names[bound[A] ? second : A]);
    return false;
}

bool parse_arguments(const signature *s, PyObject *const *values, Py_ssize_t positional,
                     PyObject *keywords, arguments *given, product *p) {
    PyObject *bound[PARAMETERS] = {0};
    parameter second = s->parameters & 1 << X ? X : s->parameters & 1 << B ? B : A;
    if (!bind(s, second, values, positional, keywords, bound)) return false;
    *given = (arguments){.a = bound[A],
                         .b = second == A ? NULL : bound[second],
                         .out = bound[OUT] == Py_None ? NULL : bound[OUT],
                         .stream = bound[STREAM] == Py_None ? NULL : bound[STREAM],
                         .b_name = names[second]};
    *p = (product){s->routine, .alpha = 1, .lower = true};
    return take_factor(s, ALPHA, bound[ALPHA], &p->alpha, &given->has_complex_factor) &&
           take_factor(s, BETA, bound[BETA], &p->beta, &given->has_complex_factor) &&
           take_flag(s, LOWER, bound[LOWER], &p->lower) &&
           take_flag(s, UNIT_DIAGONAL, bound[UNIT_DIAGONAL], &p->unit_diagonal) &&
           take_trans(s, bound[TRANS], &p->trans) && take_side(s, bound[SIDE], &p->from_right) &&
           (p->beta == 0 || given->out ||
            refuse(s, PyExc_ValueError, BETA, bound[BETA], "0 without an out for it to scale"));
}
