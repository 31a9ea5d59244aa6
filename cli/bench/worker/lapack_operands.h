/* The arrays of a case of LAPACK. Every worker fills them with the same numbers.
 *
 * Each array holds all the members, and has a twin with the distinct ones as they were given. A
 * single call's members are copies of one, so that a short call is not timed alone. */
#pragma once

#include "bench/cases/lapack.h"
#include "operands.h"
#include "reference/factors.h"

/* TAU is also ptsv's real diagonal. */
enum { MATRIX_A, MATRIX_B, MATRIX_C, TAU, PIVOTS, LAPACK_ARRAYS };
/* An array's twin comes GIVEN places after it, and its list LISTS places. Pivots have no list. */
enum { GIVEN = LAPACK_ARRAYS, LISTS = 2 * LAPACK_ARRAYS, INFOS = LISTS + PIVOTS };
_Static_assert((int)INFOS < (int)MAX_ARRAYS, "the operands must have room for every array");

/* One member's arrays, or null for those that the case lacks. */
struct member {
    char *of[LAPACK_ARRAYS];
};

void create_lapack_operands(struct operands *operands);

size_t count_members(const struct operands *operands);
size_t count_distinct_members(const struct operands *operands);
/* The bytes from one member of an array to the next. */
size_t member_stride(const struct operands *operands, int which);
struct member current_member(const struct operands *operands, size_t i);
struct member given_member(const struct operands *operands, size_t i);

/* The code in a routine's arguments of one of these arrays. */
char code_of_array(const struct problem *problem, int which);

/* A, B or C of a member, with all the diagonals that it has room for. */
struct ref_matrix view_of(const struct problem *problem, const struct member *member, int which);
/* Reflectors that are stored in rows are the adjoint of ones in columns. A backward block is a
 * forward one once all that goes with it is reversed. Both together give geqrf's storage. */
struct ref_matrix as_columns(const struct problem *problem, struct ref_matrix reflectors);
struct ref_matrix as_forward(const struct problem *problem, struct ref_matrix any);

/* Holds a member's results to what it was given, in PROBE_VECTORS vectors of scratch memory. If
 * they are wrong, returns false and says how. */
bool check_lapack(const struct problem *problem, const struct member *given,
                  const struct member *result, struct ref_sum *scratch, struct label *fault);
