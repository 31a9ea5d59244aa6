/* The checks that the entrances of QR and LQ share. */
#pragma once

#include "api/lapack/lapack.h"
#include "lapack/qr/qr.h"

/* A real Q is only transposed, and a complex one only has its adjoint taken. For a real one, a
 * native call takes either word. */
INLINE bool check_adjoint(call c, int position, unsigned trans) {
    bool is_adjoint =
        trans == BY_DOMAIN(TSR_TRANS, TSR_CONJ_TRANS) || (is_native(c) && trans == TSR_CONJ_TRANS);
    return trans == TSR_NO_TRANS || is_adjoint ||
           REFUSE(c, position,
                  "trans is %d, must be TSR_NO_TRANS" BY_DOMAIN(", TSR_TRANS",
                                                                "") " or TSR_CONJ_TRANS",
                  (int)trans);
}
#define CHECK_ADJOINT(p) check_adjoint((p)->call, (p)->at.trans, (p)->trans)

INLINE bool check_at_most(call c, int position, const char *name, int64_t size,
                          const char *limit_name, int64_t limit) {
    return check_size(c, position, name, size) &&
           (size <= limit || REFUSE(c, position, "%s is %" PRId64 ", must be at most %s = %" PRId64,
                                    name, size, limit_name, limit));
}
#define CHECK_AT_MOST(p, name, limit_name, limit)                                                  \
    check_at_most((p)->call, (p)->at.name, #name, (p)->name, limit_name, limit)

/* A native call's operands, of which any that has no elements may be null. */

INLINE bool is_unused(footprint f) { return f.run == 0 || f.runs == 0; }

INLINE bool has_output(call c, footprint output) {
    return !is_native(c) || is_unused(output) || check_operand(c, output);
}

INLINE bool has_apart(call c, footprint output, footprint other) {
    return !is_native(c) || is_unused(output) || is_unused(other) ||
           check_input(c, other, true, output);
}
