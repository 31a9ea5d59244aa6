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

static void *create_array(const struct operands *operands, double elements, enum seed seed) {
    const struct problem *problem = &operands->problem;
    elements = fmin(elements, (double)operands->period);
    void *array = allocate_aligned((size_t)elements * element_bytes(problem));
    if (array) fill(problem, array, elements, 1, seed);
    return array;
}

bool create_operands(struct operands *operands, const struct problem *problem) {
    return create_periodic_operands(operands, problem, SIZE_MAX);
}

bool create_periodic_operands(struct operands *operands, const struct problem *problem,
                              size_t period) {
    double elements = elements_in_output(problem);
    *operands = (struct operands){.problem = *problem,
                                  .alpha.as_double = {0, 0},
                                  .beta.as_double = {0, 0},
                                  .output_bytes = (size_t)elements * element_bytes(problem),
                                  .period = period};
    set_real(problem, &operands->alpha, 0, ALPHA);
    set_real(problem, &operands->beta, 0, BETA);
    operands->a = create_array(operands, elements_in_a(problem), SEED_A);
    operands->input = create_array(operands, elements, SEED_INPUT);
    if (!is_triangular(problem)) operands->addend = create_array(operands, elements, SEED_ADDEND);
    operands->output = allocate_aligned(operands->output_bytes);

    bool complete = operands->a && operands->input && operands->output &&
                    (operands->addend || is_triangular(problem));
    if (!complete) destroy_operands(operands);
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
    fill(problem, operands->a, elements_in_a(problem), NEGLIGIBLE, SEED_A);
    for (int j = 0; j < problem->order; j++)
        set_real(problem, operands->a, position_in_a(problem, j, j) * (size_t)problem->parts, 1);
}
