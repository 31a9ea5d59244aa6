/* One case of a routine on vectors: how it is drawn, what it holds, and how it is tried. */
#pragma once

#include "call.h"
#include "harness/guarded.h"
#include "harness/verdict.h"

enum data {
    INTEGERS, /* small, so that every sum is exact and searches meet ties */
    REALS,
    ZEROS,   /* of either sign, and numbers whose products underflow */
    EXTREME, /* at the ends of the range; for norms and searches */
    EQUAL,   /* one number throughout, so that roundings do not cancel; for norms */
    SPECIAL, /* reals, with a few infinities and NaNs */
};

struct test_case {
    enum routine routine;
    enum type type;
    int64_t n;
    enum data data;
    uint64_t seed;
    /* No result may depend on the rest, unless an increment is 0 or the vectors overlap. */
    enum entrance entrance;
    int64_t incx, incy;
    enum placement placement;
    int threads;
    bool shared;   /* y lies in x's array, */
    int64_t shift; /* this many elements after x */
    int rounding;
    /* With a CUDA handle, the call is native, and is made on copies in its device's memory. */
    tsr_handle gpu;
    bool device_scalars, given_workspace;
};

/* A case with vectors of their own and increments other than 0. Long ones are cut into tasks. */
struct test_case draw_case(enum routine routine, enum type type, uint64_t seed, bool is_long);
/* Draws again all that no result may depend on. */
void draw_setting(struct test_case *c, uint64_t *random);
/* Makes it a case in which the order of the elements matters, or which ends at once. */
void draw_oddity(struct test_case *c, uint64_t *random);
enum { VECTOR_TEXT_SIZE = 320 };
void describe_case(const struct test_case *c, char text[VECTOR_TEXT_SIZE]);

/* These are exact in the case's type, and depend on nothing but its first five fields. */
struct number element_of(const struct test_case *c, int operand, int64_t i);
enum { ALPHA, BETA, FACTORS = 5 }; /* rotm has five */
struct number factor_of(const struct test_case *c, int which);

/* What the oracle knows of an element, or of the result. */
struct cell {
    struct number value;
    long double error; /* the most by which each part may be off */
    bool written;
};

/* For a routine without a result: does to the cells what it must do to the elements. x and y point
 * at the cells of the passed pointers. */
void expect_update(const struct test_case *c, struct cell *x, struct cell *y);
/* For one with a result, before the call is made. */
struct cell expected_result(const struct test_case *c, const struct call *call);

/* Both make the call on guarded memory and hash its results. The first also judges them. */
struct verdict check_case(const struct test_case *given);
uint64_t digest_case(const struct test_case *given);

/* The bytes of an operand's array, with any margins. */
struct bytes {
    char *low, *high;
};
enum { RESULT_BYTES = 2 * sizeof(double) };
/* Makes the call on the case's GPU, and copies back all that it could have written. */
tsr_status call_on_gpu(const struct test_case *c, const struct call *call, struct bytes x,
                       struct bytes y);
