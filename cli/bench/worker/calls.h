/* Turns a routine's list of arguments, and the addresses of its operands, into a call. */
#pragma once

#include "matrices.h"

/* larfb has the most: 15, and Fortran's hidden lengths of its 4 letters. */
enum { MAX_ARGUMENTS = 19 };

/* cuBLAS's is the native one too, as a callee takes an int from the low half of a word. */
enum convention { FORTRAN, NATIVE };

/* What a routine returns. A native function returns a status, and writes its value itself. */
enum return_type { NOTHING, STATUS, AN_INT, A_FLOAT, A_DOUBLE, A_COMPLEX_FLOAT, A_COMPLEX_DOUBLE };

/* It points into itself and into the problem, so neither may move while it is in use. */
struct call {
    entrance routine;
    enum convention convention;
    enum return_type returns;
    void *output;
    int count;
    uintptr_t words[MAX_ARGUMENTS];
    int integers[MAX_ARGUMENTS]; /* those that Fortran takes by reference */
    union reals alpha, beta, rotation;
};

/* Adds the arguments of this operation to a call that has only its routine and convention. */
void bind_call(struct call *call, const struct operation *operation, const struct problem *problem,
               void *handle, const struct addresses *at);

/* The steps of that, for LAPACK's arguments. A native call's letters start with its handle. */
void add_letters(struct call *call, const struct operation *operation,
                 const struct problem *problem, void *handle);
void add_word(struct call *call, uintptr_t value);
void add_pointer(struct call *call, const void *pointer);
void add_integer(struct call *call, int64_t value);
void add_lengths_of_letters(struct call *call, const struct operation *operation);

/* Returns the status of a native call, or else 0. A function's value goes to the output. */
int make_call(const struct call *call);

/* The value of a letter in Tessera's enumerations, which is also cuBLAS's. */
int enumerator(char kind, char letter);
