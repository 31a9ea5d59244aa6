/* AVX-512, with its parts F, DQ, BW and VL. What it shares with AVX2 is in avx/. */
#pragma once

#define VEC_BYTES 64
#define VEC_REGISTERS 32
#define WIDE_SHUFFLES 1
#define MASK_TYPE BY_PRECISION(uint16_t, uint8_t) /* a mask register, with a bit for each lane */
#define CONDITION_TYPE mask

#define OWN_VECTORS "simd/x86/avx512/vectors.h"
#define OWN_PERMUTES "simd/x86/avx512/permutes.h"
#define OWN_NARROW "simd/x86/avx/narrow.h"
#define OWN_LANES "simd/x86/avx/lanes.h"
#define OWN_WORDS "simd/x86/avx512/words.h"
#define OWN_CODES "simd/x86/avx512/codes.h"
#define OWN_CODE_PAIRS "simd/x86/avx512/code_pairs.h"
#define OWN_SHORT_CODES "simd/x86/avx512/short_codes.h"
