/* Calling any routine on vectors, in any type, through any entrance. */
#pragma once

#include "symbols.h"

#include <stdbool.h>
#include <tessera.h>

enum type { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPES };

static inline bool is_single(enum type t) { return t == TYPE_S || t == TYPE_C; }
static inline bool is_complex(enum type t) { return t >= TYPE_C; }
static inline int64_t real_bytes(enum type t) { return is_single(t) ? 4 : 8; }
static inline int64_t element_bytes(enum type t) { return real_bytes(t) * (is_complex(t) ? 2 : 1); }
static inline enum type real_type(enum type t) { return is_single(t) ? TYPE_S : TYPE_D; }

/* Those from DOT on have a result. */
enum routine {
    COPY,
    SWAP,
    SCAL,
    SCAL_BY_REAL,
    AXPY,
    AXPBY,
    ROT,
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

/* In `arguments`, X and Y are increments, a and b are alpha and beta, A and B are real ones, and p
 * is rotm's param, which takes alpha's place. */
struct routine_traits {
    const char *arguments;
    const char *names[TYPES]; /* null if the type lacks the routine */
};
extern const struct routine_traits routines[ROUTINES];

bool takes(enum routine routine, char argument);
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
