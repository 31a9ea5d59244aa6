/* Which elements of mma.sync's and ldmatrix's matrices a lane has. */
#pragma once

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
