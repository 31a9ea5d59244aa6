/* What the entrances with types at run time share. A call with one ordinary type is passed on to
 * that type's routine. Any other runs as a tile operation. These files are compiled once, with f32
 * as the scalar, and so can use the checks of the BLAS. */
#pragma once

#include "api/level3/product.h"
#include "api/tile/tile.h"

typedef struct {
    const char *name;
    tsr_type type;
} named_type;

/* TYPES(NAMED(x_type), NAMED(y_type)) is a list of them, which ends with one that has no name. */
#define NAMED(type) ((named_type){#type, type})
#define TYPES(...) ((const named_type[]){__VA_ARGS__, {0}})

/* Logs the call, with its other arguments by `format`, and marks it as logged. Then refuses it if
 * its types are not `supported`. */
__attribute__((cold, format(printf, 4, 5))) tsr_status
tsri_admit(call *c, const named_type *types, bool supported, const char *format, ...);

/* The same, but it gathers the names only for a call that needs them. */
#define ADMIT(c, types, supported, ...)                                                            \
    ((supported) && !logs_calls((c)->handle) ? TSR_SUCCESS                                         \
                                             : tsri_admit(c, types, supported, __VA_ARGS__))

static inline bool is_complex(tsr_type type) { return type == TSR_C32 || type == TSR_C64; }

/* The four types of the BLAS. */
static inline bool is_ordinary(tsr_type type) {
    return type == TSR_F32 || type == TSR_F64 || is_complex(type);
}

static inline bool is_16_bit(tsr_type type) { return type == TSR_F16 || type == TSR_BF16; }

/* For a function that is declared with PER_TYPE. The first declares its four versions, and the
 * second picks the one for an ordinary type. */
#define DECLARE_IN_EACH_TYPE(name)                                                                 \
    __typeof__(name) tsri_##name##_s, tsri_##name##_d, tsri_##name##_c, tsri_##name##_z
#define VERSION_FOR(type, name)                                                                    \
    ((type) == TSR_F32   ? tsri_##name##_s                                                         \
     : (type) == TSR_F64 ? tsri_##name##_d                                                         \
     : (type) == TSR_C32 ? tsri_##name##_c                                                         \
                         : tsri_##name##_z)

/* That a pointer is neither null nor misaligned. */
bool tsri_check_element(call c, const char *name, const void *pointer, tsr_type type);

static inline bool check_elements(call c, footprint f, tsr_type type) {
    return check_operand(c, f) && tsri_check_element(c, f.name, f.start, type);
}

/* The places in a scalar_pair. A rotation has c and s there. */
enum { ALPHA, BETA };

/* Checks one of the pair, and reads it if it is on the host. */
bool tsri_take_scalar(call c, const char *name, const void *given, scalar_pair *pair, int place);

/* For one that is on the device this is NaN, which equals neither 0 nor 1. */
float tsri_scalar_value(const scalar_pair *pair, int place);

typedef struct {
    tsr_type a, b, c, compute;
} gemm_types;

/* A native gemm that has been admitted, or a batch of them, as a product of tiles. A single call
 * has a count of 1. */
tsr_status tsri_gemm_on_tiles(product_arguments *p, gemm_types types);
