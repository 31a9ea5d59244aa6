/* Arrays from Python, and new ones for it. */
#include "call.h"

enum { ORDINARY_TYPES = 4 };

static struct {
    const char *format, *name;
    tsr_type type;
    PyObject *dtype;
} types[ORDINARY_TYPES] = {{"d", "float64", TSR_F64, NULL},
                           {"f", "float32", TSR_F32, NULL},
                           {"Zd", "complex128", TSR_C64, NULL},
                           {"Zf", "complex64", TSR_C32, NULL}};
static PyObject *ndarray, *empty, *fortran_order;

bool prepare_arrays(PyObject *numpy) {
    for (int i = 0; i < ORDINARY_TYPES; i++) {
        types[i].dtype = PyObject_CallMethod(numpy, "dtype", "s", types[i].name);
        if (!types[i].dtype) return false;
    }
    ndarray = PyObject_GetAttrString(numpy, "ndarray");
    empty = ndarray ? PyObject_GetAttrString(numpy, "empty") : NULL;
    fortran_order = empty ? PyUnicode_FromString("F") : NULL;
    return fortran_order;
}

/* NumPy puts a prefix on the format of an array that is byte-swapped or misaligned. */
static bool take_buffer(const Py_buffer *buffer, array *x) {
    int i = 0;
    while (i < ORDINARY_TYPES && strcmp(buffer->format, types[i].format) != 0) i++;
    if (i == ORDINARY_TYPES || buffer->ndim > MOST_AXES) return false;
    x->data = buffer->buf;
    x->type = types[i].type;
    x->ndim = buffer->ndim;
    for (int d = 0; d < x->ndim; d++) {
        if (buffer->strides[d] % buffer->itemsize) return false;
        x->axes[d] = (axis){buffer->shape[d], buffer->strides[d] / buffer->itemsize};
    }
    return true;
}

bool take_ndarray(PyObject *object, array *x, Py_buffer *buffer) {
    if (Py_TYPE(object) != (PyTypeObject *)ndarray) return false;
    if (PyObject_GetBuffer(object, buffer, PyBUF_RECORDS_RO) == 0) return take_buffer(buffer, x);
    PyErr_Clear();
    return false;
}

int to_array(PyObject *view, array *x) {
    PyObject *shape = NULL, *steps = NULL;
    int type = 0;
    if (!PyArg_ParseTuple(view, "O&iO!O!", to_address, &x->data, &type, &PyTuple_Type, &shape,
                          &PyTuple_Type, &steps))
        return false;
    if (PyTuple_GET_SIZE(shape) > MOST_AXES || PyTuple_GET_SIZE(steps) != PyTuple_GET_SIZE(shape)) {
        PyErr_Format(PyExc_ValueError, "an array may have at most %d axes", MOST_AXES);
        return false;
    }
    x->type = type;
    x->ndim = (int)PyTuple_GET_SIZE(shape);
    for (int d = 0; d < x->ndim; d++)
        x->axes[d] = (axis){PyLong_AsLongLong(PyTuple_GET_ITEM(shape, d)),
                            PyLong_AsLongLong(PyTuple_GET_ITEM(steps, d))};
    return !PyErr_Occurred();
}

PyObject *shape_of(const array *x) {
    PyObject *shape = PyTuple_New(x->ndim);
    for (int d = 0; shape && d < x->ndim; d++) {
        PyObject *size = PyLong_FromLongLong(x->axes[d].size);
        PyTuple_SET_ITEM(shape, d, size);
        if (!size) Py_CLEAR(shape);
    }
    return shape;
}

PyObject *new_ndarray(const array *like, order o) {
    int i = 0;
    while (i < ORDINARY_TYPES - 1 && types[i].type != like->type) i++;
    PyObject *values[] = {shape_of(like), types[i].dtype, fortran_order};
    if (!values[0]) return NULL;
    PyObject *result = PyObject_Vectorcall(empty, values, o == BY_ROWS ? 2 : 3, NULL);
    Py_DECREF(values[0]);
    return result;
}

operand operand_of(const array *x) {
    const axis lone = {1, 1};
    if (x->ndim < 2) return (operand){x->data, x->type, x->ndim ? x->axes[0] : lone, lone, 0, NULL};
    int depth = x->ndim - 2;
    return (operand){x->data, x->type, x->axes[depth], x->axes[depth + 1], depth, x->axes};
}
