/* The four types of BLAS, and their numbers in memory. Every family of tests shares these. */
#pragma once

#include "reference/sum.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum type { TYPE_S = REF_S, TYPE_D = REF_D, TYPE_C = REF_C, TYPE_Z = REF_Z, TYPES };

static inline enum ref_type reference_type(int64_t type) { return (enum ref_type)type; }
static inline bool is_complex(int64_t type) { return type == TYPE_C || type == TYPE_Z; }
static inline bool is_single(int64_t type) { return type == TYPE_S || type == TYPE_C; }
static inline enum type real_type(int64_t type) { return is_single(type) ? TYPE_S : TYPE_D; }
static inline int64_t real_bytes(int64_t type) { return is_single(type) ? 4 : 8; }
static inline int64_t element_bytes(int64_t type) {
    return is_complex(type) ? 2 * real_bytes(type) : real_bytes(type);
}

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* For digests, in which all NaNs count as one. */
static inline uint64_t bits_of(double number) {
    uint64_t bits = 1;
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* What stands wherever a call must not read. Any arithmetic on a signalling NaN raises a flag. The
 * payloads differ, so that moving one shows too. */
enum nan_kind { SIGNALLING, QUIET };
void fill_with_nans(int64_t type, enum nan_kind kind, void *memory, int64_t bytes);
/* Whether this real number is still one of the signalling ones. */
bool is_filler(int64_t type, const void *real);
