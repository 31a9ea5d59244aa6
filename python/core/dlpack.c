/* DLPack's capsules, with and without a version. _dlpack.py has the rest of the protocol. */
#include "call.h"

/* The binary interface of DLPack 1.x */
typedef struct {
    void *data;
    int32_t device_type, device_id, ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} dl_tensor;

typedef struct dl_legacy {
    dl_tensor tensor;
    void *context;
    void (*deleter)(struct dl_legacy *);
} dl_legacy;

typedef struct dl_versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dl_versioned *);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

enum { MAJOR = 1, MINOR = 1 };

/* Each is indexed by whether there is a version. */
static const char *const offered[] = {"dltensor", "dltensor_versioned"};
static const char *const used[] = {"used_dltensor", "used_dltensor_versioned"};

/* The destructor of a capsule that still holds its tensor. */
static void delete_if_offered(PyObject *capsule) {
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(capsule, offered[true])) {
        dl_versioned *managed = PyCapsule_GetPointer(capsule, offered[true]);
        if (managed->deleter) managed->deleter(managed);
    } else if (PyCapsule_IsValid(capsule, offered[false])) {
        dl_legacy *managed = PyCapsule_GetPointer(capsule, offered[false]);
        if (managed->deleter) managed->deleter(managed);
    }
    PyErr_Restore(type, value, traceback);
}

static PyObject *tuple_of(const int64_t *numbers, int count) {
    if (!numbers && count > 0) Py_RETURN_NONE;
    array sizes = {.ndim = count};
    for (int d = 0; d < count; d++) sizes.axes[d].size = numbers[d];
    return shape_of(&sizes);
}

static PyObject *describe(PyObject *owner, const dl_tensor *t, uint64_t flags) {
    if (t->ndim < 0 || t->ndim > MOST_AXES)
        return PyErr_Format(PyExc_BufferError, "it has %d axes, must have at most %d", t->ndim,
                            MOST_AXES);
    return Py_BuildValue("OK(iii)NNK", owner,
                         (unsigned long long)(uintptr_t)t->data + t->byte_offset, t->code, t->bits,
                         t->lanes, tuple_of(t->shape, t->ndim), tuple_of(t->strides, t->ndim),
                         (unsigned long long)flags);
}

static PyObject *open_capsule(PyObject *Py_UNUSED(module), PyObject *capsule) {
    bool has_version = PyCapsule_IsValid(capsule, offered[true]);
    if (!has_version && !PyCapsule_IsValid(capsule, offered[false]))
        return PyErr_Format(PyExc_BufferError, "it gave %.60R, not an unused capsule", capsule);
    void *managed = PyCapsule_GetPointer(capsule, offered[has_version]);
    PyObject *owner = PyCapsule_New(managed, offered[has_version], delete_if_offered);
    if (!owner) return NULL;
    PyCapsule_SetName(capsule, used[has_version]);
    const dl_versioned *versioned = managed;
    PyObject *result = NULL;
    if (!has_version)
        result = describe(owner, &((dl_legacy *)managed)->tensor, 0);
    else if (versioned->major == MAJOR)
        result = describe(owner, &versioned->tensor, versioned->flags);
    else
        PyErr_Format(PyExc_BufferError, "it has DLPack version %u, must have %d", versioned->major,
                     MAJOR);
    Py_DECREF(owner);
    return result;
}

/* What one export allocates. The managed tensor comes first, so that its deleter can free all. */
typedef struct {
    union {
        dl_legacy legacy;
        dl_versioned versioned;
    };
    int64_t shape[MOST_AXES], strides[MOST_AXES];
} exported;

/* A consumer may call a deleter from any thread, and after Python has ended. */
static void release(void *allocation, PyObject *owner) {
    free(allocation);
    if (!Py_IsInitialized()) return;
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_DECREF(owner);
    PyGILState_Release(gil);
}

static void delete_legacy(dl_legacy *managed) { release(managed, managed->context); }
static void delete_versioned(dl_versioned *managed) { release(managed, managed->context); }

static PyObject *make_capsule(PyObject *Py_UNUSED(module), PyObject *values) {
    PyObject *owner = NULL;
    array x;
    dl_tensor t = {0};
    int has_version = 0;
    unsigned long long flags = 0;
    if (!PyArg_ParseTuple(values, "OO&(ii)(bbH)pK", &owner, to_array, &x, &t.device_type,
                          &t.device_id, &t.code, &t.bits, &t.lanes, &has_version, &flags))
        return NULL;
    exported *e = malloc(sizeof *e);
    if (!e) return PyErr_NoMemory();
    for (int d = 0; d < x.ndim; d++) {
        e->shape[d] = x.axes[d].size;
        e->strides[d] = x.axes[d].step;
    }
    t.data = is_empty(operand_of(&x)) ? NULL : x.data;
    t.ndim = x.ndim;
    t.shape = e->shape;
    t.strides = e->strides;
    if (has_version)
        e->versioned = (dl_versioned){MAJOR, MINOR, owner, delete_versioned, flags, t};
    else
        e->legacy = (dl_legacy){t, owner, delete_legacy};
    PyObject *capsule = PyCapsule_New(e, offered[has_version], delete_if_offered);
    if (capsule)
        Py_INCREF(owner);
    else
        free(e);
    return capsule;
}

PyMethodDef dlpack_functions[] = {
    {"open_capsule", open_capsule, METH_O, NULL},
    {"make_capsule", make_capsule, METH_VARARGS, NULL},
    {0},
};
