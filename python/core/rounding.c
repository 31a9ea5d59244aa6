/* From float64 to the float32 that a narrower type rounds as it would round the float64. */
#include <Python.h>

#include "tile/doubles.h"

#include <float.h>

enum { LANES = 4, BLOCK = 256 };

typedef double doubles __attribute__((vector_size(8 * LANES)));
typedef uint64_t longs __attribute__((vector_size(8 * LANES)));
typedef float singles __attribute__((vector_size(4 * LANES)));

/* The loader chooses between the two forms. With SSE2 alone, the loop falls behind the caches. */
#if defined __x86_64__ && defined __GLIBC__
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

/* The bits that float32 lacks stick to the last one that it has, and the conversion is then exact.
 * That fails below the least normal float32, so this returns false if it met such a number. */
ALSO_FOR_AVX2 static bool round_vectors(float *to, const double *from, Py_ssize_t count) {
    const uint64_t dropped = (1ULL << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    const longs least_normal = (longs)((doubles){0} + FLT_MIN);
    longs is_tiny = {0}; /* in the top bit */
    for (Py_ssize_t i = 0; i < count; i += LANES) {
        longs x;
        memcpy(&x, from + i, sizeof x);
        longs size = x & INT64_MAX;
        is_tiny |= (size - least_normal) & -size;
        x = (x | ((x & dropped) + dropped)) & ~dropped;
        singles rounded = __builtin_convertvector((doubles)x, singles);
        memcpy(to + i, &rounded, sizeof rounded);
    }
    return (is_tiny[0] | is_tiny[1] | is_tiny[2] | is_tiny[3]) >> 63 == 0;
}

static void round_row(float *to, const double *from, Py_ssize_t count) {
    for (Py_ssize_t first = 0; first < count; first += BLOCK) {
        Py_ssize_t end = Py_MIN(first + BLOCK, count);
        Py_ssize_t whole = (end - first) / LANES * LANES;
        Py_ssize_t done = round_vectors(to + first, from + first, whole) ? first + whole : first;
        for (Py_ssize_t i = done; i < end; i++) to[i] = as_floats(rounded_to_odd(from[i]));
    }
}

static PyObject *round_to_odd(PyObject *Py_UNUSED(module), PyObject *values) {
    Py_buffer to, from;
    PyObject *source = NULL;
    if (!PyArg_ParseTuple(values, "w*O", &to, &source)) return NULL;
    if (PyObject_GetBuffer(source, &from, PyBUF_STRIDED_RO) != 0) {
        PyBuffer_Release(&to);
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    for (Py_ssize_t i = 0; i < from.shape[0]; i++)
        round_row((float *)to.buf + i * from.shape[1],
                  (const double *)((const char *)from.buf + i * from.strides[0]), from.shape[1]);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&to);
    PyBuffer_Release(&from);
    Py_RETURN_NONE;
}

PyMethodDef rounding_functions[] = {
    {"round_to_odd", round_to_odd, METH_VARARGS, NULL},
    {0},
};
