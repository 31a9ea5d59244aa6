/* The number formats of tiles, from their definitions. A double holds any of their numbers exactly.
 * Rounding searches a format's sorted numbers, so it shares no trick with the library's. Tables are
 * built on first use, so only one thread at a time may call these functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <tessera.h>

enum { REF_FORMATS = TSR_E1M2 + 1 };

struct ref_format {
    const char *name;
    int bits, mantissa, bias;
    uint32_t inf, nan; /* a code of each, or 0 if there is none; the NaN signals, if one can */
    double largest;
    double beyond; /* the number that would follow the largest */
};
/* By tsr_type. */
extern const struct ref_format ref_formats[REF_FORMATS];

static inline bool ref_is_integer(tsr_type type) { return type == TSR_I8 || type == TSR_I32; }

/* Bits of the code beyond the format's are ignored. */
double ref_value_of_code(tsr_type type, uint32_t code);
/* The code that a conversion must give, but that any NaN will do for another. */
uint32_t ref_code_of_value(tsr_type type, double value, tsr_overflow overflow);
/* The number that this code stands for. */
double ref_rounded(tsr_type type, double value, tsr_overflow overflow);
/* Whether they are the same, or both NaN. */
bool ref_codes_agree(tsr_type type, uint32_t one, uint32_t other);

/* Whether some number from low to high is converted to the result. To let a tie go either way,
 * widen the interval with nextafter. */
bool ref_may_round_to(tsr_type type, tsr_overflow overflow, double low, double high, double result);

/* The numbers of a float format of up to 16 bits, ascending from 0 or the least to `beyond`. */
struct ref_rung {
    double value;
    uint32_t code;
};
struct ref_ladder {
    int64_t count;
    const struct ref_rung *rungs;
};
const struct ref_ladder *ref_ladder_of(tsr_type type);
