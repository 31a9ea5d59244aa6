/* Turns a routine's list of arguments, and operands, into a call. */
#ifndef CLI_CALLS_H
#define CLI_CALLS_H

#include "operands.h"

/* gemmtr has the most: 13, and Fortran's hidden lengths of its 3 letters. */
enum { MAX_ARGUMENTS = 16 };

/* cuBLAS's is the native one too, as a callee takes an int from the low half of a word. */
enum convention { FORTRAN, NATIVE };

/* It points into itself and into the operands, so neither may move while it is in use. */
struct call {
    entrance routine;
    const struct operands *operands;
    enum returns returns;
    int count;
    uintptr_t words[MAX_ARGUMENTS];
    int integers[MAX_ARGUMENTS]; /* those that Fortran takes by reference */
};

void bind_call(struct call *call, entrance routine, enum convention convention,
               const struct operation *operation, const struct operands *operands);

/* Returns the status of a native call. A function's value goes to the output: as a function_value,
 * or from a native call in its own type. A refused call writes nothing, and so fails its check. */
int make_call(const struct call *call);

/* The value of a letter in Tessera's enumerations, which is also cuBLAS's. */
int enumerator(char kind, char letter);

#endif
