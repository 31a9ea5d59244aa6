/* Turns a routine's list of arguments, and operands, into a call. */
#ifndef CLI_CALLS_H
#define CLI_CALLS_H

#include "operands.h"

/* gemmtr has the most: 13, and Fortran's hidden lengths of its 3 letters. */
enum { MAX_ARGUMENTS = 16 };

enum convention { FORTRAN, NATIVE };

/* It points into itself and into the operands, so neither may move while it is in use. */
struct call {
    entrance routine;
    const struct operands *operands;
    int count;
    uintptr_t words[MAX_ARGUMENTS];
    int integers[MAX_ARGUMENTS]; /* those that Fortran takes by reference */
};

void bind_call(struct call *call, entrance routine, enum convention convention,
               const struct operation *operation, const struct operands *operands);

/* Returns the status of a native call. A function's value goes to the output, as a function_value.
 * A refused call writes nothing, and so fails the check of its result. */
int make_call(const struct call *call);

/* The value of a letter in Tessera's enumerations, which is also cuBLAS's. */
int enumerator(char kind, char letter);

#endif
