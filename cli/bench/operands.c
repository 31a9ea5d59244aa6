#include "operands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };
enum seed { SEED_A = 1, SEED_INPUT, SEED_ADDEND };

/* Lost in rounding beside 1, yet far above the subnormal floats. */
#define NEGLIGIBLE 0x1p-60

void *allocate_aligned(size_t bytes) {
    void *memory;
    return posix_memalign(&memory, CACHE_LINE, bytes) == 0 ? memory : NULL;
}

/* The high half of Knuth's 64-bit linear congruential generator. */
uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

static void set_real(const struct problem *problem, void *array, size_t i, double value) {
    if (problem->is_double)
        ((double *)array)[i] = value;
    else
        ((float *)array)[i] = (float)value;
}

static long double real_at(const struct problem *problem, const void *array, size_t i) {
    return problem->is_double ? ((const double *)array)[i] : ((const float *)array)[i];
}

long double _Complex element_at(const struct problem *problem, const void *array, size_t i) {
    if (problem->parts == 1) return real_at(problem, array, i);
    return __builtin_complex(real_at(problem, array, 2 * i), real_at(problem, array, 2 * i + 1));
}

/* Magnitudes lie between scale/2 and scale, so that no term of a sum is too small to be missed.
 * What a routine must not use is filled too, and spoils the result if it is used. */
static void fill(const struct problem *problem, void *array, double elements, double scale,
                 enum seed seed) {
    const double signed_scales[] = {scale, -scale};
    uint64_t state = seed;
    for (size_t i = 0, count = (size_t)elements * (size_t)problem->parts; i < count; i++) {
        uint32_t bits = next_random(&state);
        set_real(problem, array, i, signed_scales[bits & 1] * (0.5 + bits * 0x1p-33));
    }
}

/* Returns false when there is no memory. */
static bool create_array(const struct operands *operands, void **array, const struct matrix *matrix,
                         enum seed seed) {
    const struct problem *problem = &operands->problem;
    double elements = fmin(elements_allocated(matrix), (double)operands->period);
    *array = allocate_aligned((size_t)elements * element_bytes(problem));
    if (*array) fill(problem, *array, elements, 1, seed);
    return *array;
}

static void set_reals(const struct problem *problem, void *array, const double *values, int count) {
    for (int i = 0; i < count; i++) set_real(problem, array, (size_t)i, values[i]);
}

/* A random triangle has a solution that overflows. One with a dominant diagonal does not. */
static void make_a_well_conditioned(const struct operands *operands) {
    const struct problem *problem = &operands->problem;
    const struct matrix *a = &problem->a;
    size_t parts = (size_t)problem->parts;
    double diagonals = (double)reach(a) + 1;
    fill(problem, operands->a, elements_allocated(a), 1 / diagonals, SEED_A);
    for (int64_t j = 0; j < a->columns; j++)
        for (size_t part = 0; part < parts; part++) {
            size_t i = position_in(a, j, j) * parts + part;
            set_real(problem, operands->a, i, diagonals * (double)real_at(problem, operands->a, i));
        }
}

static void set_special_values(struct operands *operands) {
    const struct problem *problem = &operands->problem;
    set_reals(problem, &operands->alpha, (const double[]){problem->alpha, 0}, 2);
    set_reals(problem, &operands->beta, (const double[]){problem->beta, 0}, 2);
    /* The flag -1 says that all of H is given. */
    const double rotation[ROTM_PARAMETERS] = {-1, COSINE, -SINE, SINE, COSINE};
    set_reals(problem, &operands->rotation, rotation, ROTM_PARAMETERS);
    enum formula formula = problem->routine->operation->formula;
    if (formula == SOLVE) make_a_well_conditioned(operands);
    /* d1, d2, x1 and y1, with positive weights and the first component the larger. */
    if (formula == MAKE_MODIFIED)
        set_reals(problem, operands->input, (const double[]){2, 1.5, 7, 3}, 4);
}

bool create_operands(struct operands *operands, const struct problem *problem) {
    return create_periodic_operands(operands, problem, SIZE_MAX);
}

bool create_periodic_operands(struct operands *operands, const struct problem *problem,
                              size_t period) {
    size_t bytes = (size_t)elements_allocated(&problem->output) * element_bytes(problem);
    struct operands *o = operands;
    *o = (struct operands){.problem = *problem, .output_bytes = bytes, .period = period};
    o->output = allocate_aligned(bytes < sizeof(function_value) ? sizeof(function_value) : bytes);
    bool complete =
        o->output && (problem->a.rows == 0 || create_array(o, &o->a, &problem->a, SEED_A)) &&
        (!problem->has_input || create_array(o, &o->input, &problem->input, SEED_INPUT)) &&
        (!problem->has_addend || create_array(o, &o->addend, &problem->output, SEED_ADDEND));
    if (complete)
        set_special_values(o);
    else
        destroy_operands(o);
    return complete;
}

void destroy_operands(struct operands *operands) {
    free(operands->a);
    free(operands->input);
    free(operands->addend);
    free(operands->output);
    *operands = (struct operands){0};
}

const void *overwritten_operand(const struct operands *operands) {
    return operands->addend ? operands->addend : operands->input;
}

void load_output(const struct operands *operands) {
    memcpy(operands->output, overwritten_operand(operands), operands->output_bytes);
}

void poison_output(const struct operands *operands) {
    memset(operands->output, 0xFF, operands->output_bytes);
}

void make_a_near_identity(const struct operands *operands) {
    const struct problem *problem = &operands->problem;
    const struct matrix *a = &problem->a;
    fill(problem, operands->a, elements_allocated(a), NEGLIGIBLE, SEED_A);
    for (int64_t j = 0; j < a->columns; j++)
        set_real(problem, operands->a, position_in(a, j, j) * (size_t)problem->parts, 1);
}
