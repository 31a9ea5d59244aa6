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
    if (!PyArg_ParseTuple(object, "iO&", &where->device, to_address, &where->stream)) return false;
    if (where->device >= CPU && where->device < MOST_DEVICES) return true;
    PyErr_Format(PyExc_ValueError, "the device is %d, must be less than %d", where->device,
                 MOST_DEVICES);
    return false;
}

void begin_job(job *j, place where) {
    j->thread = PyEval_SaveThread();
    j->device = where.device;
    j->handle = NULL;
    j->status = TSR_SUCCESS;
    j->temporary_count = 0;
    if (j->device == CPU) return;
    pthread_mutex_lock(&devices[j->device].lock);
    tsr_handle *handle = &devices[j->device].handle;
    if (!*handle) j->status = tsr_create_cuda(handle, j->device);
    j->handle = *handle;
    RUN(j, tsr_set_stream, where.stream);
}

PyObject *end_job(job *j) {
    for (int i = 0; i < j->temporary_count; i++) {
        tsr_status freed = tsr_free(j->handle, j->temporaries[i].data);
        if (!j->status) j->status = freed;
    }
    if (j->device != CPU) pthread_mutex_unlock(&devices[j->device].lock);
    PyEval_RestoreThread(j->thread);
    if (!j->status) Py_RETURN_NONE;
    PyErr_SetString(j->status == TSR_INVALID_ARGUMENT ? PyExc_ValueError
                    : j->status == TSR_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                      : PyExc_RuntimeError,
                    tsr_last_error());
    return NULL;
}
