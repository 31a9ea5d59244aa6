/* Moving plain columns into a narrow block's tiles, and out of them. */
#include "kernel/qr/sums.h"

void PER_ISA(pack_narrow)(const scalar *from, int64_t ld, narrow_block *b) {
    enum { CHAINS = NARROW / 2 };
    ivec largest[CHAINS] = {{0}};
    int count = b->count;
    int64_t order = b->order;
    int64_t i = 0;
    for (; i + VEC <= order; i += VEC) {
        UNROLLED (j, NARROW) {
            vec own = j < count ? v_load(from + i + j * ld) : v_zero();
            v_store(b->tiles + place_of_row(i) + j * LINE, own);
            largest[j % CHAINS] = with_magnitudes(largest[j % CHAINS], own);
        }
    }
    for (; i % LINE != 0 || i < order; i += VEC) {
        for (int j = 0; j < NARROW; j++) {
            vec own =
                j < count && i < order ? v_load_first(from + i + j * ld, order - i) : v_zero();
            v_store(b->tiles + place_of_row(i) + j * LINE, own);
            largest[0] = with_magnitudes(largest[0], own);
        }
    }
    UNROLLED (chain, CHAINS) largest[0] = i_max(largest[0], largest[chain]);
    b->largest = largest_lane(largest[0]);
}

void PER_ISA(unpack_narrow)(const narrow_block *b, scalar *to, int64_t ld) {
    int64_t order = b->order;
    for (int j = 0; j < b->count; j++) {
        const scalar *column = b->tiles + j * LINE;
        int64_t i = 0;
        for (; i + VEC <= order; i += VEC)
            v_store(to + i + j * ld, v_load(column + place_of_row(i)));
        if (i < order) v_store_first(to + i + j * ld, v_load(column + place_of_row(i)), order - i);
    }
}
