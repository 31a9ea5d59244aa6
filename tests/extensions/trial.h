/* A case of an extension, its operands on a target, and the judgement of its result. */
#pragma once

#include "call.h"
#include "harness/trial.h"

struct extension_case {
    int64_t routine, type;
    int64_t trans[2], side, uplo, m, n;
    int64_t pad[OPERANDS]; /* as in a test_case */
    int64_t incx;
    enum scalar factor[2];
    bool is_output[2]; /* the input is C itself */
    /* Reals; integers; tiny numbers; or reals with a few infinities and NaNs, for DATA_INF_IN_X. */
    int64_t data;
    int64_t mode, threads, device_scalars, seed;
};

struct staged_case {
    const struct target *target;
    struct extension_case c;
    struct extension_call call;
    double factors[2][2];
    struct ref_layout places[OPERANDS]; /* by the row and column of the result */
    struct image images[OPERANDS];      /* as they were before the call */
    struct block blocks[OPERANDS];
    enum placement placement;
    void *device_factors;
};

/* All that must not be used holds NaN, or is null. Also sets a CUDA handle's pointer mode. */
void stage_case(struct staged_case *s, const struct target *target, const struct extension_case *c,
                enum placement placement);
void release_case(struct staged_case *s);

/* The result must match the definition, and nothing else may have changed. */
struct verdict judge_case(const struct staged_case *s);
bool is_unchanged(const struct staged_case *s, enum operand which);

/* Runs and judges it. It must keep the caller's modes, and raise no flag on clean input. */
struct verdict try_case(const struct target *target, const struct extension_case *c,
                        enum placement placement);

/* The least leading dimensions, random reals and general factors. */
struct extension_case plain_extension(enum extension routine, enum type type, int64_t m, int64_t n);
