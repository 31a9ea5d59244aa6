/* The defaults of simd/code_pairs.h, for any width. They decode one vector after the other. */
#pragma once

#ifndef nibble_table_of
INLINE nibble_table nibble_table_of(tsr_type type) { return (nibble_table){.type = type}; }
#endif

#ifndef decode_nibble_pair
INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair,
                                   int pairs) {
    (void)pairs;
    const char *p = row + pair * LANES;
    const char *next = p + LANES / 2;
    if (table->type == TSR_E2M1) return (vec_pair){v_decode(TSR_E2M1, p), v_decode(TSR_E2M1, next)};
    return (vec_pair){v_decode(TSR_E1M2, p), v_decode(TSR_E1M2, next)};
}
#endif

#ifndef v_reorder_pair
INLINE vec_pair v_reorder_pair(tsr_type type, int pairs, bool back, vec low, vec high) {
    (void)type;
    (void)pairs;
    (void)back;
    return (vec_pair){low, high};
}
#endif

#ifndef decode_fp8_pair
INLINE vec decode_fp8(tsr_type type, const char *row, int64_t strip_step, int v) {
    vec x = decode_in_strips(type, row, strip_step, v);
    return type == TSR_E4M3 ? x / 256 : x;
}

INLINE vec_pair decode_fp8_pair(tsr_type type, const char *row, int64_t strip_step, int pair) {
    return (vec_pair){decode_fp8(type, row, strip_step, 2 * pair),
                      decode_fp8(type, row, strip_step, 2 * pair + 1)};
}
#endif

#ifndef decode_for_product
INLINE vec decode_for_product(tsr_type type, const char *p, int64_t strip_step) {
    if (LANES * bits_of(type) <= STRIP_BITS) return v_decode(type, p);
    char joined[2 * STRIP_BYTES];
    memcpy(joined, p, STRIP_BYTES);
    memcpy(joined + STRIP_BYTES, p + strip_step, STRIP_BYTES);
    return v_decode(type, joined);
}
#endif
