/* The driver's memory on a GPU, and copies of whole arrays. */
#include "call.h"

static const char block_name[] = "tessera.memory";

typedef struct {
    int device;
    void *data;
} block;

/* This waits for the default stream. _streams.py has first waited for any other that used it. */
static void free_block(PyObject *capsule) {
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    block *b = PyCapsule_GetPointer(capsule, block_name);
    if (b->data) {
        job j;
        begin_job(&j, (place){.device = b->device});
        RUN(&j, tsr_free, b->data);
        PyObject *done = end_job(&j);
        if (!done) PyErr_WriteUnraisable(NULL);
        Py_XDECREF(done);
    }
    PyMem_Free(b);
    PyErr_Restore(type, value, traceback);
}

static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    Py_ssize_t bytes = 0;
    if (!PyArg_ParseTuple(values, "O&n", to_place, &where, &bytes)) return NULL;
    block *b = PyMem_Calloc(1, sizeof *b);
    PyObject *owner = b ? PyCapsule_New(b, block_name, free_block) : NULL;
    if (!owner) {
        PyMem_Free(b);
        return PyErr_NoMemory();
    }
    b->device = where.device;
    job j;
    begin_job(&j, where);
    RUN(&j, tsr_malloc, &b->data, bytes);
    PyObject *done = end_job(&j);
    PyObject *result = done ? Py_BuildValue("ON", owner, PyLong_FromVoidPtr(b->data)) : NULL;
    Py_XDECREF(done);
    Py_DECREF(owner);
    return result;
}

static PyObject *copy_array(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    array to, from;
    if (!PyArg_ParseTuple(values, "O&O&O&", to_place, &where, to_array, &to, to_array, &from))
        return NULL;
    job j;
    begin_job(&j, where);
    copy(&j, operand_of(&to), operand_of(&from));
    return end_job(&j);
}

static PyObject *download(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    void *to = NULL, *from = NULL;
    Py_ssize_t bytes = 0;
    if (!PyArg_ParseTuple(values, "O&O&O&n", to_place, &where, to_address, &to, to_address, &from,
                          &bytes))
        return NULL;
    job j;
    begin_job(&j, where);
    RUN(&j, tsr_download, to, from, bytes);
    return end_job(&j);
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *value) {
    place where;
    if (!to_place(value, &where)) return NULL;
    job j;
    begin_job(&j, where);
    if (!j.status) j.status = tsr_synchronize(j.handle);
    return end_job(&j);
}

PyMethodDef memory_functions[] = {
    {"allocate", allocate, METH_VARARGS, NULL},
    {"copy", copy_array, METH_VARARGS, NULL},
    {"download", download, METH_VARARGS, NULL},
    {"synchronize", synchronize, METH_O, NULL},
    {0},
};
