/* What the entrances with types at run time share. They are compiled once, with f32 as the scalar,
 * and so can use the checks of the BLAS. */
#pragma once

#include "api/check.h"
#include "api/tile/tile.h"

/* A list of these ends with one that has no name. */
typedef struct {
    const char *name;
    tsr_type type;
} named_type;

#define NAMED(type)                                                                                \
    { #type, type }
#define TYPES(...) ((const named_type[]){__VA_ARGS__, {0}})

/* Logs the call, its other arguments by `format`, and refuses types that are not `supported`. */
__attribute__((format(printf, 4, 5))) tsr_status
tsri_admit(call c, const named_type *types, bool supported, const char *format, ...);

static inline bool is_ordinary(tsr_type type) {
    return type == TSR_F32 || type == TSR_F64 || type == TSR_C32 || type == TSR_C64;
}

static inline bool is_16_bit(tsr_type type) { return type == TSR_F16 || type == TSR_BF16; }

/* Calls the ordinary routine for a type, in the name of the call: the handle's copy keeps that
 * routine out of the log, and a refusal gets the call's name. */
#define BY_TYPE(c, type, s, d, complex_s, z, ...)                                                  \
    tsri_in_name_of((c).name, (type) == TSR_F32   ? s(UNLOGGED(c), __VA_ARGS__)                    \
                              : (type) == TSR_F64 ? d(UNLOGGED(c), __VA_ARGS__)                    \
                              : (type) == TSR_C32 ? complex_s(UNLOGGED(c), __VA_ARGS__)            \
                                                  : z(UNLOGGED(c), __VA_ARGS__))
#define UNLOGGED(c)                                                                                \
    tsri_unlogged((c).handle, &(struct tsr_context){.batch_invariant = AS_PROCESS,                 \
                                                    .backend = &tsri_cpu_backend})

tsr_handle tsri_unlogged(tsr_handle h, struct tsr_context *copy);
tsr_status tsri_in_name_of(const char *routine, tsr_status status);

/* That a pointer is neither null nor misaligned. */
bool tsri_check_element(call c, const char *name, const void *pointer, tsr_type type);

static inline bool check_elements(call c, footprint f, tsr_type type) {
    return check_operand(c, f) && tsri_check_element(c, f.name, f.start, type);
}

/* Checks one of the pair, and reads it if it is on the host. */
bool tsri_take_scalar(call c, const char *name, const void *given, scalar_pair *pair, int which);

/* NaN, which equals neither 0 nor 1, for one that is on the device. */
float tsri_scalar_value(const scalar_pair *pair, int which);
