/* Argument checks. Each returns true if the argument is good, and otherwise reports it, so a
 * routine chains them with && in the reference's order. */
#pragma once

#include "api/entrance.h"
#include "api/footprint.h"

#define REFUSE(c, position, ...)                                                                   \
    (tsri_refuse((c).entrance, (c).part ? tsri_name_with_part((c).name, (c).part) : (c).name,      \
                 position, __VA_ARGS__),                                                           \
     false)

INLINE bool check_order(call c) { return c.entrance != CBLAS_BAD_ORDER || REFUSE(c, 0, "order"); }

INLINE bool check_flag(call c, int position, const char *name, const flag *f, unsigned value) {
    return is_value_of(c, f, value) ||
           REFUSE(c, position, "%s is %d, must be %s", name, (int)value, f->native_values);
}

INLINE bool check_size(call c, int position, const char *name, int64_t size) {
    return size >= 0 || REFUSE(c, position, "%s is %" PRId64 ", must be at least 0", name, size);
}

INLINE bool check_increment(call c, int position, const char *name, int64_t inc) {
    return inc != 0 || REFUSE(c, position, "%s is 0, must not be 0", name);
}

/* ld >= max(1, rows). The count is unsigned because k + 1 may be 2^63. */
INLINE bool spans(int64_t ld, uint64_t rows) { return ld >= 1 && (uint64_t)ld >= rows; }

INLINE bool refuse_leading(call c, int position, const char *name, int64_t ld,
                           const char *rows_name, uint64_t rows) {
    if (rows == 0) return REFUSE(c, position, "%s is %" PRId64 ", must be at least 1", name, ld);
    return REFUSE(c, position, "%s is %" PRId64 ", must be at least %s = %" PRIu64, name, ld,
                  rows_name, rows);
}

/* The rest are for native calls alone, and for operands that the call will touch. */

INLINE bool check_pointer(call c, const char *name, const void *pointer) {
    return pointer || REFUSE(c, 0, "%s is null, must point to memory", name);
}

INLINE bool check_operand(call c, footprint f) {
    return check_pointer(c, f.name, f.start) &&
           (extent_bytes(f, SCALAR_BYTES) >= 0 ||
            REFUSE(c, 0,
                   "%s is %" PRId64 " by %" PRId64 " with a stride of %" PRIu64
                   ": its extent in bytes overflows, must fit in 63 bits",
                   f.name, f.run, f.runs, f.stride));
}

INLINE bool check_apart(call c, footprint output, footprint input) {
    uintptr_t distance = (uintptr_t)output.start - (uintptr_t)input.start;
    bool extents_meet = distance < (uintptr_t)extent_bytes(input, SCALAR_BYTES) ||
                        -distance < (uintptr_t)extent_bytes(output, SCALAR_BYTES);
    return !extents_meet || !tsri_shares_memory(output, input, SCALAR_BYTES) ||
           REFUSE(c, 0, "%s overlaps %s, must share no memory with an input", output.name,
                  input.name);
}

/* An input, which must also lie apart from the output if the call has a separate one. */
INLINE bool check_input(call c, footprint input, bool separate, footprint output) {
    return check_operand(c, input) && (!separate || check_apart(c, output, input));
}
