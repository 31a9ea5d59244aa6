/* Argument checks. Each returns true if the argument is good, and otherwise reports it, so a
 * routine chains them with && in the reference's order. */
#pragma once

#include "api/flags.h"
#include "api/footprint.h"

INLINE void keep_position(int *wanted, int position) {
    if (wanted) *wanted = position;
}

/* Reports an argument by a printf format, and is false. It takes the call apart, so that the
 * entrance need not keep one in memory. */
#define REFUSE(c, position, ...)                                                                   \
    (keep_position((c).refused, position),                                                         \
     tsri_refuse((c).entrance, (c).part ? tsri_name_with_part((c).name, (c).part) : (c).name,      \
                 position, __VA_ARGS__),                                                           \
     false)

/* The position of what the Fortran routine does not have, or of what only a native call checks. */
enum { NO_POSITION = 0 };

/* ---- The reference's checks, which every entrance makes ---- */

INLINE bool check_order(call c) {
    return c.entrance != CBLAS_BAD_ORDER || REFUSE(c, NO_POSITION, "order");
}

INLINE bool check_flag(call c, int position, const char *name, const flag_values *f,
                       unsigned value) {
    return is_value_of(c, f, value) ||
           REFUSE(c, position, "%s is %d, must be %s", name, (int)value, f->native_names);
}

INLINE bool check_size(call c, int position, const char *name, int64_t size) {
    return size >= 0 || REFUSE(c, position, "%s is %" PRId64 ", must be at least 0", name, size);
}

INLINE bool check_increment(call c, int position, const char *name, int64_t inc) {
    return inc != 0 || REFUSE(c, position, "%s is 0, must not be 0", name);
}

/* ld >= max(1, rows). The count is unsigned because a band's k + 1 may be 2^63. */
INLINE bool check_leading(call c, int position, const char *name, int64_t ld, const char *rows_name,
                          uint64_t rows) {
    if (rows == 0)
        return ld >= 1 || REFUSE(c, position, "%s is %" PRId64 ", must be at least 1", name, ld);
    return (rows <= INT64_MAX && ld >= (int64_t)rows) ||
           REFUSE(c, position, "%s is %" PRId64 ", must be at least %s = %" PRIu64, name, ld,
                  rows_name, rows);
}

/* The same, for a member of a family's arguments (signature.h). A flag or a size that a routine
 * lacks is 0, so it passes, and its check folds away. */
#define CHECK_FLAG(p, type, name)                                                                  \
    check_flag((p)->call, (p)->at.name, #name, &values_of_##type, (p)->name)
#define CHECK_SIZE(p, name) check_size((p)->call, (p)->at.name, #name, (p)->name)
#define CHECK_INCREMENT(p, name) check_increment((p)->call, (p)->at.name, #name, (p)->name)
#define CHECK_LEADING(p, name, rows_name, rows)                                                    \
    check_leading((p)->call, (p)->at.name, #name, (p)->name, rows_name, rows)

/* A row-major call becomes a column-major one when some of its arguments trade places. A standard
 * routine uses SWAP, which leaves their positions behind, because cblas_xerbla knows the routine
 * and trades them back. Any other routine uses TRADE, which takes the positions along. */
#define TRADE(p, one, other)                                                                       \
    do {                                                                                           \
        SWAP((p)->one, (p)->other);                                                                \
        SWAP((p)->at.one, (p)->at.other);                                                          \
    } while (0)

/* ---- Checks for native calls alone, of what the call will touch ---- */

INLINE bool check_pointer(call c, const char *name, const void *pointer) {
    return pointer || REFUSE(c, NO_POSITION, "%s is null, must point to memory", name);
}

/* The same in code that all entrances share. It passes a call that is not native. */
INLINE bool has_pointer(call c, const char *name, const void *pointer) {
    return !is_native(c) || check_pointer(c, name, pointer);
}

INLINE bool has_factors(call c, const void *alpha, const void *beta) {
    return has_pointer(c, "alpha", alpha) && has_pointer(c, "beta", beta);
}

INLINE bool check_operand(call c, footprint f) {
    return check_pointer(c, f.name, f.start) &&
           (is_plainly_small(f) || extent_bytes(f, SCALAR_BYTES) >= 0 ||
            REFUSE(c, NO_POSITION,
                   "%s is %" PRId64 " by %" PRId64 " with a stride of %" PRIu64
                   ": its extent in bytes overflows, must fit in 63 bits",
                   f.name, f.run, f.runs, f.stride));
}

/* The distance wraps round, so that it serves for either order of the two. */
INLINE bool check_apart(call c, footprint output, footprint input) {
    uintptr_t distance = (uintptr_t)output.start - (uintptr_t)input.start;
    bool extents_meet = distance < (uintptr_t)extent_bytes(input, SCALAR_BYTES) ||
                        -distance < (uintptr_t)extent_bytes(output, SCALAR_BYTES);
    return !extents_meet || !tsri_shares_memory(output, input, SCALAR_BYTES) ||
           REFUSE(c, NO_POSITION, "%s overlaps %s, must share no memory with an input", output.name,
                  input.name);
}

/* An input, which must also lie apart from the output if the call has a `separate` one. */
INLINE bool check_input(call c, footprint input, bool separate, footprint output) {
    return check_operand(c, input) && (!separate || check_apart(c, output, input));
}
