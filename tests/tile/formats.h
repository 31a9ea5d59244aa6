/* The number formats, from their definitions. A double holds any of their numbers exactly. */
#pragma once

#include <stdbool.h>
#include <tessera.h>

enum { FORMATS = TSR_E1M2 + 1 };

struct format {
    const char *name;
    int bits, mantissa, bias;
    uint32_t inf, nan; /* a code of each, or 0 if there is none; the NaN signals, if one can */
    double largest;
    double beyond; /* the number that would follow the largest */
};
extern const struct format formats[FORMATS];

double value_of_code(tsr_type type, uint32_t code);
/* The code that a conversion must give, but that any NaN will do for another. */
uint32_t code_of_value(tsr_type type, double value, tsr_overflow overflow);
bool codes_agree(tsr_type type, uint32_t one, uint32_t other);

/* The numbers of a float format of up to 16 bits, ascending from 0 or the least to `beyond`. */
struct ladder {
    int64_t count;
    struct rung {
        double value;
        uint32_t code;
    } * rungs;
};
const struct ladder *ladder_of(tsr_type type);
