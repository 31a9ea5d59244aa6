/* The arguments of one call, good or bad, and the dispatch to the symbol that takes them. */
#pragma once

#include "case.h"
#include "harness/call.h"
#include "harness/symbols.h"

/* A stride follows its array. A native call has none of the workspace's arguments. */
enum argument_kind { IS_FLAG, IS_SIZE, IS_ARRAY, IS_STRIDE, IS_WORK, IS_WORK_SIZE, IS_INFO };

struct argument {
    char name[8];
    enum argument_kind kind;
    int64_t value; /* a flag's may be BAD_FLAG */
    void *pointer;
};

enum { MOST_ARGUMENTS = 15 };

struct lapack_call {
    struct lapack_case c;
    tsr_handle handle;
    int count;
    struct argument arguments[MOST_ARGUMENTS]; /* those of the case's entrance, in order */
};

/* With the case's flags and sizes. The arrays, strides, workspace and info are left to be set. */
struct lapack_call lapack_call_of(const struct lapack_case *c);
/* Null if the call has none. */
struct argument *argument_named(struct lapack_call *call, const char *name);

void lapack_symbol(const struct lapack_case *c, char symbol[SYMBOL_SIZE]);
/* Ends the process if there is no such routine. */
any_function *lapack_function_named(const char *symbol);

/* A Fortran call has no status, and counts as successful. */
tsr_status call_lapack(const struct lapack_call *call);

/* If this is set, each call is made by passing a function to it, which may deny it resources. */
extern void (*around_lapack_call)(void (*call)(void));
