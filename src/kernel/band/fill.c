/* Clearing the room for fill-in. */
#include "kernel/band/fill.h"

void PER_ISA(clear_fill)(const band *matrix_given, range columns) {
    const band a = *matrix_given;        /* No store can alias this copy. */
    vec zeros = v_in_register(v_zero()); /* gcc would call memset for each few stores. */
    for (int64_t j = max(columns.begin, a.above + 1); j < min(columns.end, a.columns); j++) {
        int64_t i = max(j - room_above(&a), 0);
        int64_t end = min(j - a.above, a.rows);
        for (; i + VEC <= end; i += VEC) v_store(band_element(&a, i, j), zeros);
        if (i < end) v_store_ragged(band_element(&a, i, j), zeros, first_scalars(end - i));
    }
}
