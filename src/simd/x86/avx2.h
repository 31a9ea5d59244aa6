/* AVX2, with FMA and F16C. What it shares with AVX-512 is in avx/. */
#pragma once

#define VEC_BYTES 32
#define VEC_REGISTERS 16
#define MASK_TYPE ivec /* all ones or all zeros in each lane */

#define OWN_VECTORS "simd/x86/avx2/vectors.h"
#define OWN_PERMUTES "simd/x86/avx2/permutes.h"
#define OWN_NARROW "simd/x86/avx/narrow.h"
#define OWN_LANES "simd/x86/avx/lanes.h"
#define OWN_WORDS "simd/x86/avx/words.h"
#define OWN_CODES "simd/x86/avx2/codes.h"
#define OWN_CODE_PAIRS "simd/x86/avx2/code_pairs.h"
#define OWN_SHORT_CODES "simd/x86/avx2/short_codes.h"
