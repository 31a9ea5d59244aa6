/* What a caller means by a name. A library's file name does not say, and MKL's choice is made at
 * run time, so the library that the caller would have reached is tried with a harmless call. */
#pragma once

#include <stdbool.h>

/* Whether plain names, such as dgemm_, take 64-bit integers. */
bool expects_wide_integers(const void *caller);

/* The displaced complex dot product, if it stores its result through a first argument as Intel's
 * Fortran does. Otherwise null. */
void *with_hidden_result(const void *caller, const char *symbol);
