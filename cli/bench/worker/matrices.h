/* The matrices and vectors of a case. Every worker fills them with the same numbers. */
#pragma once

#include "operands.h"
#include "reference/vectors.h"

/* Only the output is ever written: an in-place routine gets a copy of its operand there. */
enum { ARRAY_OUTPUT, ARRAY_A, ARRAY_INPUT, ARRAY_ADDEND, MATRIX_ARRAYS };

/* What rotm applies, and where those parameters hold the cosine and sine for rot. */
extern const double rotation_parameters[REF_ROTM_PARAMETERS];
enum { PLACE_OF_COSINE = 1, PLACE_OF_SINE = 3 };

/* A scalar, or rotm's parameters, in either precision. */
union reals {
    float as_float[REF_ROTM_PARAMETERS];
    double as_double[REF_ROTM_PARAMETERS];
};

void set_reals(enum ref_type type, void *array, const double *values, int count);
union reals as_scalar(enum ref_type type, struct ref_value value);

/* Magnitudes lie between scale/2 and scale, so that no term of a sum is too small to be missed. */
void fill_randomly(enum ref_type type, void *array, size_t elements, double scale, uint64_t *state);

/* The problem's own, except for some functions. An index is an int, whatever this says. */
enum ref_type type_of_output(const struct problem *problem);

/* The members of a batch lie end to end. */
void create_matrices(struct operands *operands);

/* The addend, or else the input. */
int overwritten_array(const struct problem *problem);

/* Makes A so nearly the identity that a product or solve in place can be repeated without
 * running off to infinity or to the subnormals, where arithmetic takes a different time. */
void make_a_near_identity(const struct operands *operands);

/* Compares the output with the routine's definition. If it is wrong, returns false and says how. */
bool check_matrices(const struct operands *operands, struct label *fault);
