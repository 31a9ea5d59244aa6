/* The vectors of the kernels, for the type and the instruction set of this compilation.
 *
 * A vec is one register of LANES reals, which is VEC scalars. It takes C's operators. It is made
 * of 16-byte quads, within which shuffles are cheap on every processor. With 32 bytes of complex
 * floats:
 *
 *     lanes     |  0 |  1 |  2 |  3 |  4 |  5 |  6 |  7 |     LANES = 8
 *     scalars   | re   im | re   im | re   im | re   im |     VEC = 4
 *     quads     |         0         |         1         |     QUAD = 2, QUAD_LANES = 4
 *
 * What C cannot spell well is an operation of a vocabulary. A header in this folder declares and
 * explains it, the header of the same name in portable/ has its default for any width, and an
 * instruction set may replace that. The rest of this folder is written once, over those operations.
 *
 *     vocabulary      its operations                                  a set's own are in
 *     vectors.h       arithmetic, masks, loads and stores             OWN_VECTORS
 *     permutes.h      moving lanes by indices known at run time       OWN_PERMUTES
 *     lanes.h         zipping bytes, to transpose narrow types        OWN_LANES
 *     words.h         comparing the bits of f32                       OWN_WORDS
 *     codes.h         converting narrow types, a vector at a time     OWN_CODES
 *     code_pairs.h    decoding two vectors, inside a product          OWN_CODE_PAIRS
 *     short_codes.h   converting two vectors of 8- or 4-bit types     OWN_SHORT_CODES
 *
 * The build defines ISA as a set's name and ISA_HEADER as its header, which holds only macros.
 * Two are required:
 *
 *     VEC_BYTES        16, 32 or 64
 *     VEC_REGISTERS    16 or 32; each family of kernels sizes its register block by these two
 *
 * The others are optional:
 *
 *     FUSES            0 if a multiply-add rounds twice, which changes the bits of results
 *     WIDE_SHUFFLES    1 if any shuffle of two vectors is one cheap instruction, across quads too
 *     MASK_TYPE        see vectors.h
 *     CONDITION_TYPE   see words.h
 *     OWN_...          a header with the set's own operations, for each vocabulary above
 *     OWN_NARROW       see narrow.h
 *
 * A set replaces the operation f by defining it after the line `#define f f`. */
#pragma once

#include ISA_HEADER

#ifndef FUSES
#define FUSES 1
#endif
#ifndef WIDE_SHUFFLES
#define WIDE_SHUFFLES 0
#endif

#include "simd/shuffle.h"
#include "simd/vectors.h"

/* Adds +0, which turns -0 into +0. This hides whether v_fma_masked added +0 to a spare lane. */
INLINE vec v_settle_zero(vec sum) { return sum + v_in_register(v_zero()); }

/* The mask of the lanes of the first `count` scalars. */
INLINE mask first_scalars(int64_t count) { return v_lanes_before(count * PARTS); }

/* Reads the first `count` scalars alone. The others are +0. */
INLINE vec v_load_first(const scalar *p, int64_t count) {
    return count == VEC ? v_load(p) : v_load_masked(p, first_scalars(count));
}
