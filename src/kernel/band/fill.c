/* The room for fill-in, above a general band. */
#include "kernel/band/pivots.h"

void PER_ISA(clear_fill)(const band *given, range columns) {
    const band a = *given;               /* No store can alias this copy. */
    vec zeros = v_in_register(v_zero()); /* gcc would call memset for each few stores. */
    for (int64_t j = max(columns.begin, a.above + 1); j < min(columns.end, a.columns); j++) {
        int64_t i = max(j - room_above(&a), 0);
        int64_t end = min(j - a.above, a.rows);
        for (; i + VEC <= end; i += VEC) v_store(band_element(&a, i, j), zeros);
        if (i < end) v_store_ragged(band_element(&a, i, j), zeros, first_scalars(end - i));
    }
}

bool PER_ISA(is_zero_beyond)(const band *given, int64_t above) {
    const band a = *given;
    ivec bits = {0};
    for (int64_t j = above + 1; j < a.columns; j++) {
        int64_t i = max(j - room_above(&a), 0);
        int64_t end = j - above;
        for (; i + VEC < end; i += VEC) bits |= (ivec)v_load(band_element(&a, i, j));
        bits |= (ivec)v_load_masked(band_element(&a, i, j), first_scalars(end - i));
    }
    return i_at_least_bits(i_splat(0), (ivec)v_abs((vec)bits)) == EVERY_LANE;
}
