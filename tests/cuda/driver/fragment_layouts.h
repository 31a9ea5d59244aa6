/* Which elements of the tensor cores' matrices a lane has, and where wgmma finds its factors.
 * scripts/check_fragment_layouts holds these to CuTe's. */
#pragma once

#include <stdbool.h>

struct cell {
    int row, column;
};

/* Of number `element` in a lane's registers, when one of those holds `per_register` numbers. */

static inline struct cell cell_of_left(int lane, int element, int per_register) {
    const int r = element / per_register;
    const int term = (4 * (r / 2) + lane % 4) * per_register + element % per_register;
    return (struct cell){lane / 4 + 8 * (r % 2), term};
}

static inline struct cell cell_of_right(int lane, int element, int per_register) {
    const int r = element / per_register;
    const int term = (4 * r + lane % 4) * per_register + element % per_register;
    return (struct cell){term, lane / 4};
}

static inline struct cell cell_of_sum(int lane, int element) {
    return (struct cell){lane / 4 + 8 * (element / 2), 2 * (lane % 4) + element % 2};
}

/* Of the low or the high half of the register that a lane gets from one matrix of ldmatrix. */
static inline struct cell cell_of_loaded(int lane, int half, bool transposed) {
    const int along = 2 * (lane % 4) + half;
    return transposed ? (struct cell){along, lane / 4} : (struct cell){lane / 4, along};
}

/* ---- wgmma ---- */

/* Of a thread's sum number `element`. The threads are those of its group. */
static inline struct cell cell_of_group_sum(int thread, int element) {
    const struct cell in_warp = cell_of_sum(thread % 32, element % 4);
    return (struct cell){thread / 32 * 16 + in_warp.row, element / 4 * 8 + in_warp.column};
}

/* With lines of `width` bytes, the bits of an address from 7 up turn over those from 4 up. */
static inline unsigned swizzled_address(unsigned address, unsigned width) {
    return address ^ (address >> 3 & (width - 16));
}

/* A descriptor's fields, in bytes. */
struct described_matrix {
    unsigned start, leading_bytes, stride_bytes, width;
};

/* Of one of the 32 bytes that a row has. Only a matrix of 16 bits can be transposed. */
static inline unsigned address_in_matrix(struct described_matrix m, bool transposed, unsigned row,
                                         unsigned byte) {
    const unsigned line = transposed ? byte / 2 : row;
    const unsigned place = transposed ? 2 * row + byte % 2 : byte;
    const unsigned offset = line / 8 * m.stride_bytes + line % 8 * m.width +
                            place / m.width * m.leading_bytes + place % m.width;
    return swizzled_address(m.start + offset, m.width);
}
