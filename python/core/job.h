/* A job is the library calls behind one Python call. It runs without the GIL, and after its first
 * failure it does nothing more. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "operand.h"

enum { CPU = -1, MOST_TEMPORARIES = 8 };

typedef struct {
    int device; /* a CUDA device's number, or CPU */
    void *stream;
    PyObject *lend; /* borrowed, or null: takes a size, and returns an owner and an address */
} place;

/* Memory that lasts until the job ends. Without an owner, it is from tsr_malloc. */
typedef struct {
    void *data;
    size_t bytes;
    PyObject *owner;
} loan;

/* The handle's own workspace cannot grow while a graph is captured. A library call that fails for
 * that reason is made twice more: to learn the size, and then in a workspace that is lent. */
typedef enum { FIRST_TRY, QUERY, LAST_TRY } attempt;

typedef struct {
    tsr_handle handle;
    tsr_status status;
    place where;
    attempt attempt;
    int temporary_count;
    PyThreadState *thread;
    loan workspace;
    struct temporary {
        loan memory;
        axis stack[MOST_AXES];
    } temporaries[MOST_TEMPORARIES];
} job;

/* For "O&": a tuple of the members of a place, and an integer that is an address. */
int to_place(PyObject *object, place *where);
int to_address(PyObject *object, void **address);

void begin_job(job *j, place where);
/* Frees the temporaries. Returns None, or raises the first failure and returns null. */
PyObject *end_job(job *j);

/* Sets the job's status if it fails. */
loan borrow(job *j, size_t bytes);
/* After a library call, prepares for its next attempt if it needs one. */
bool tries_again(job *j);

#define RUN(j, routine, ...)                                                                       \
    ({                                                                                             \
        for (bool is_due = !(j)->status; is_due; is_due = tries_again(j))                          \
            (j)->status = routine((j)->handle, __VA_ARGS__);                                       \
    })
#define RUN_COMPLEX(j, type, name, ...)                                                            \
    ((type) == TSR_C32 ? RUN(j, tsr_c##name, __VA_ARGS__) : RUN(j, tsr_z##name, __VA_ARGS__))
#define RUN_TYPED(j, type, name, ...)                                                              \
    (is_complex(type)    ? RUN_COMPLEX(j, type, name, __VA_ARGS__)                                 \
     : (type) == TSR_F32 ? RUN(j, tsr_s##name, __VA_ARGS__)                                        \
                         : RUN(j, tsr_d##name, __VA_ARGS__))

/* ---- copy.c ---- */

/* Unset memory of x's shape and type, which lasts until the job ends. */
operand temporary(job *j, operand x, order o);
/* x itself if it lies in this order, or else a copy that does. */
operand ordered(job *j, operand x, order o);
/* For any strides. Two different types must both be types of tiles. */
void copy(job *j, operand to, operand from);
/* to = alpha from + beta to, for plain matrices of one ordinary type. Only a column can be
 * conjugated, and one of the two must then be contiguous. */
void combine(job *j, operand to, tsr_cdouble alpha, operand from, bool conjugates,
             tsr_cdouble beta);
/* False only if they share no byte. */
bool may_overlap(operand x, operand y);
