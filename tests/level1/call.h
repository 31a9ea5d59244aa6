/* Calling any routine on vectors, in any type, through any entrance. */
#pragma once

#include "harness/types.h"
#include "symbols.h"

#include <stdbool.h>
#include <tessera.h>

enum routine {
    COPY,
    SWAP,
    SCAL,
    SCAL_BY_REAL,
    AXPY,
    AXPBY,
    ROT,
    ROT_BY_COMPLEX,
    ROTM,
    DOT,
    DOTC,
    DSDOT,
    SDSDOT,
    ASUM,
    NRM2,
    IAMAX,
    IAMIN,
    ROUTINES
};

/* The routines are listed so that these are ranges. */
static inline bool has_result(enum routine routine) { return routine >= DOT; }
static inline bool gives_index(enum routine routine) { return routine >= IAMAX; }

/* In `arguments`, X and Y are increments, a and b are alpha and beta, A and B are real ones, and p
 * is rotm's param, which takes alpha's place. */
struct routine_traits {
    const char *arguments;
    const char *names[TYPES]; /* null if the type lacks the routine */
};
extern const struct routine_traits routines[ROUTINES];

bool takes(enum routine routine, char argument);
/* Of alpha if `which` is 0, and otherwise of beta. */
enum type factor_type(enum routine routine, enum type type, int which);
enum type result_type(enum routine routine, enum type type);

struct call {
    enum routine routine;
    enum type type;
    enum entrance entrance;
    tsr_handle handle;
    int64_t n, incx, incy;
    void *x, *y;
    const void *alpha, *beta;
    void *result; /* an index comes back as an int64_t, as the entrance counts it */
};

/* A standard entrance always succeeds. */
tsr_status make_call(const struct call *c);

struct number {
    long double re, im;
};

struct number number_load(enum type type, const void *from);
void number_store(enum type type, struct number value, void *to);
