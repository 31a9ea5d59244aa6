/* The descriptor that tells wgmma how a matrix lies in shared memory. Its fields count 16 bytes:
 *
 *     bits 0 to 13     the address of the first element
 *     bits 16 to 29    in a transposed matrix, from a line to the one that goes on with its term
 *     bits 32 to 45    from a line to the eighth after it
 *     bits 62 and 63   the swizzle: 1 for lines of 128 bytes, and 3 for lines of 32
 */
#pragma once

#include "tile/view.h"

enum { DESCRIPTOR_UNIT = 16, DESCRIBED_ADDRESSES = 1 << 18 };

/* For a matrix whose lines follow each other, so many to a strip. Adding a number of units to the
 * descriptor moves it on. */
PORTABLE uint64_t descriptor_of(unsigned address, int line_bytes, int lines) {
    uint64_t swizzle = line_bytes == STRIP_BYTES ? 3 : 1;
    uint64_t to_next_strip = lines * line_bytes / DESCRIPTOR_UNIT;
    uint64_t to_eighth_line = 8 * line_bytes / DESCRIPTOR_UNIT;
    return swizzle << 62 | to_eighth_line << 32 | to_next_strip << 16 |
           address % DESCRIBED_ADDRESSES / DESCRIPTOR_UNIT;
}
