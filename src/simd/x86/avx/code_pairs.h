/* The operations of simd/code_pairs.h that AVX2 and AVX-512 spell alike. */
#pragma once

/* The includer defines this, which is widen_halves for both halves of a whole vector of f16. */
INLINE vec_pair widen_pair(unsigned_shorts h);

/* Each byte of `places` picks a byte from its own quad of `from`, or is 0 if its top bit is set. */
INLINE word pick_bytes(word from, word places) {
    return (word)X86(shuffle_epi8)((x86_word)from, (x86_word)places);
}

/* Each byte with its sign extended. */
INLINE unsigned_shorts load_pair_of_bytes(const void *p) {
    return (unsigned_shorts)X86(cvtepi8_epi16)((x86_halves)load_halves(p));
}

/* Both types go through f16, as avx/codes.h shows. */
#define decode_fp8_pair decode_fp8_pair
INLINE vec_pair decode_fp8_pair(tsr_type type, const char *row, int64_t strip_step, int pair) {
    const char *p = in_strips(row, strip_step, 2 * pair * LANES);
    if (type == TSR_E5M2) return widen_pair(load_pair_of_bytes(p) << 8);
    unsigned_shorts shifted = load_pair_of_bytes(p) << 7;
    return widen_pair(E4M3_AS_F16(shifted));
}
