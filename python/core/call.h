/* A routine's call from Python. NumPy is reached through the buffer protocol and not its C API, so
 * one build serves every version of it. */
#pragma once

#include "product.h"

/* ---- arguments.c ---- */

typedef enum { A, X, B, ALPHA, BETA, OUT, STREAM, LOWER, TRANS, UNIT_DIAGONAL, SIDE } parameter;
enum { PARAMETERS = SIDE + 1 };

typedef struct {
    const char *name;
    routine routine;
    unsigned parameters; /* a bit for each that it has beside a, alpha, beta, out and stream */
} signature;

typedef struct {
    PyObject *a, *b, *out, *stream; /* borrowed; all but a may be null */
    const char *b_name;
    bool has_complex_factor;
} arguments;

bool prepare_arguments(PyObject *numpy);
/* Also sets p's routine, factors and flags. */
bool parse_arguments(const signature *s, PyObject *const *values, Py_ssize_t positional,
                     PyObject *keywords, arguments *given, product *p);

/* ---- array.c ---- */

typedef struct {
    char *data;
    tsr_type type;
    int ndim;
    axis axes[MOST_AXES];
} array;

bool prepare_arrays(PyObject *numpy);
/* Takes an ndarray whose elements the library can use where they are, and leaves `buffer` to be
 * released. For anything else it returns false, without an exception. */
bool take_ndarray(PyObject *object, array *x, Py_buffer *buffer);
/* For "O&": a tuple of the address, the tsr_type, the shape, and the steps in elements. */
int to_array(PyObject *view, array *x);
PyObject *shape_of(const array *x);
PyObject *new_ndarray(const array *like, order o);
/* Its last two axes are the matrix. A vector is a column. */
operand operand_of(const array *x);

/* ---- shapes.c ---- */

/* Checks the inputs' shapes, and sets the result's. */
bool find_shape(const char *name, const char *b_name, const product *p, const array *a,
                const array *b, array *result);
bool check_out(const char *name, const array *out, const array *result);

/* ---- call.c ---- */

PyObject *call(const signature *of_routine, PyObject *const *values, Py_ssize_t positional,
               PyObject *keywords);

/* The module's other functions, for the package's own use. _core.pyi describes them. */
extern PyMethodDef dlpack_functions[], memory_functions[], rounding_functions[], tile_functions[];
