/* The types that a tile case can name, and the numbers that their codes stand for. */
#ifndef CLI_TILE_FORMATS_H
#define CLI_TILE_FORMATS_H

#include <stdbool.h>
#include <tessera.h>

struct format {
    const char *name;
    tsr_type type;
    int bits, mantissa, bias;
    double largest;
    const char *dtype; /* what Python converts in its place */
    tsr_type stand_in; /* the type of that */
    bool in_ml_dtypes; /* as itself */
    bool has_scales;
};

/* Each tsr_type at its own index, and then the block-scaled types. */
enum { FORMAT_COUNT = TSR_E1M2 + 4, LAYOUT_COUNT = TSR_ZZ2 + 1 };
extern const struct format formats[FORMAT_COUNT];
extern const char *const layout_names[LAYOUT_COUNT];

bool is_integer(const struct format *format);

/* NaN for any code that is not a finite number. It shares nothing with the library's decoding. */
double value_of(const struct format *format, uint32_t code);

#endif
