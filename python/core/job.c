#include "job.h"

#include <pthread.h>

enum { MOST_DEVICES = 256 };

/* A CUDA handle is made on first use and kept. It serves one thread at a time. */
static struct {
    pthread_mutex_t lock;
    tsr_handle handle;
} devices[MOST_DEVICES] = {[0 ... MOST_DEVICES - 1] = {PTHREAD_MUTEX_INITIALIZER, NULL}};

int to_address(PyObject *object, void **address) {
    *address = PyLong_AsVoidPtr(object);
    return *address || !PyErr_Occurred();
}

int to_place(PyObject *object, place *where) {
    where->lend = NULL;
    if (!PyArg_ParseTuple(object, "iO&|O", &where->device, to_address, &where->stream,
                          &where->lend))
        return false;
    if (where->device >= CPU && where->device < MOST_DEVICES) return true;
    PyErr_Format(PyExc_ValueError, "the device is %d, must be less than %d", where->device,
                 MOST_DEVICES);
    return false;
}

/* A job has either the GIL or its device's handle, never both. Python's code may free a result at
 * any time, and that is a job too. */
static void leave_python(job *j) {
    j->thread = PyEval_SaveThread();
    if (j->where.device == CPU) return;
    pthread_mutex_lock(&devices[j->where.device].lock);
    tsr_handle *handle = &devices[j->where.device].handle;
    if (!*handle && !j->status) j->status = tsr_create_cuda(handle, j->where.device);
    j->handle = *handle;
    if (!j->status) j->status = tsr_set_stream(j->handle, j->where.stream);
    if (!j->status) j->status = tsr_set_workspace(j->handle, j->workspace.data, j->workspace.bytes);
}

static void enter_python(job *j) {
    if (j->where.device != CPU) pthread_mutex_unlock(&devices[j->where.device].lock);
    PyEval_RestoreThread(j->thread);
}

void begin_job(job *j, place where) {
    j->where = where;
    j->handle = NULL;
    j->status = TSR_SUCCESS;
    j->attempt = FIRST_TRY;
    j->temporary_count = 0;
    j->workspace = (loan){0};
    leave_python(j);
}

/* If this fails, it leaves Python's exception for end_job. */
static loan borrow_with_gil(job *j, size_t bytes) {
    loan lent = {.bytes = bytes};
    PyObject *owner = NULL;
    lent.owner = PyObject_CallFunction(j->where.lend, "n", (Py_ssize_t)bytes);
    if (!lent.owner || !PyArg_ParseTuple(lent.owner, "OO&", &owner, to_address, &lent.data))
        j->status = TSR_OUT_OF_MEMORY;
    return lent;
}

loan borrow(job *j, size_t bytes) {
    loan lent = {.bytes = bytes};
    if (j->status) return lent;
    if (!j->where.lend) {
        j->status = tsr_malloc(j->handle, &lent.data, bytes);
        return lent;
    }
    enter_python(j);
    lent = borrow_with_gil(j, bytes);
    leave_python(j);
    return lent;
}

static void borrow_workspace(job *j, size_t bytes) {
    enter_python(j);
    Py_XDECREF(j->workspace.owner);
    j->workspace = borrow_with_gil(j, bytes);
    leave_python(j);
}

bool tries_again(job *j) {
    if (j->attempt == FIRST_TRY && j->status == TSR_WORKSPACE_TOO_SMALL && j->where.lend) {
        j->attempt = QUERY;
        j->status = tsr_begin_workspace_query(j->handle);
    } else if (j->attempt == QUERY) {
        size_t bytes = 0;
        tsr_status ended = tsr_end_workspace_query(j->handle, &bytes);
        j->attempt = LAST_TRY;
        if (!j->status) j->status = ended;
        if (!j->status) borrow_workspace(j, bytes);
    } else {
        j->attempt = FIRST_TRY;
        return false;
    }
    return !j->status;
}

static PyObject *outcome_of(const job *j) {
    if (!j->status) Py_RETURN_NONE;
    if (PyErr_Occurred()) return NULL;
    PyErr_SetString(j->status == TSR_INVALID_ARGUMENT ? PyExc_ValueError
                    : j->status == TSR_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                      : PyExc_RuntimeError,
                    tsr_last_error());
    return NULL;
}

PyObject *end_job(job *j) {
    for (int i = 0; i < j->temporary_count && !j->where.lend; i++) {
        tsr_status freed = tsr_free(j->handle, j->temporaries[i].memory.data);
        if (!j->status) j->status = freed;
    }
    enter_python(j);
    PyObject *outcome = outcome_of(j);
    for (int i = 0; i < j->temporary_count; i++) Py_XDECREF(j->temporaries[i].memory.owner);
    Py_XDECREF(j->workspace.owner);
    return outcome;
}
