#include "matrices.h"

#include "bench/gpu/device.h"
#include "bench/random.h"

#include <math.h>

/* For a GPU the host makes this many elements and the device repeats them, which spares seconds on
 * a large matrix. It is a prime, so that no slip by a block, a column or 2^32 meets the same
 * numbers. */
enum { DEVICE_PERIOD = 1048573 };

/* Lost in rounding beside 1, yet far above the subnormal floats. */
#define NEGLIGIBLE 0x1p-60

/* The flag -1 says that all of H follows, column by column. */
const double rotation_parameters[REF_ROTM_PARAMETERS] = {-1, 0.6, -0.8, 0.8, 0.6};

static void set_real(enum ref_type type, void *array, size_t i, double value) {
    if (ref_is_single(type))
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

void set_reals(enum ref_type type, void *array, const double *values, int count) {
    for (int i = 0; i < count; i++) set_real(type, array, (size_t)i, values[i]);
}

union reals as_scalar(enum ref_type type, struct ref_value value) {
    union reals scalar = {0};
    set_reals(type, &scalar, (const double[]){value.re, value.im}, 2);
    return scalar;
}

enum ref_type type_of_output(const struct problem *problem) {
    switch (problem->routine->operation->returns) {
    case RETURNS_DOUBLE: return REF_D;
    case RETURNS_REAL: return real_type_of(problem->type);
    default: return problem->type;
    }
}

void fill_randomly(enum ref_type type, void *array, size_t elements, double scale,
                   uint64_t *state) {
    for (size_t i = 0; i < elements * parts_of(type); i++)
        set_real(type, array, i, scale * random_real(state));
}

/* What a routine must not use is filled too, and spoils the result if it is used. */
static void fill(const struct operands *operands, int which, size_t bytes, double scale) {
    enum ref_type type = operands->problem.type;
    uint64_t state = (uint64_t)which;
    fill_randomly(type, operands->arrays[which].host, bytes / bytes_of(type), scale, &state);
}

static size_t bytes_of_member(const struct problem *p, const struct matrix *matrix) {
    return (size_t)elements_allocated(matrix) * bytes_of(p->type);
}

/* How much of an input is not a repetition. */
static size_t bytes_of_pattern(const struct problem *p, const struct matrix *matrix) {
    size_t bytes = bytes_of_member(p, matrix) * (size_t)p->members;
    size_t period = DISTINCT_MEMBERS * bytes_of_member(p, matrix);
    if (has_device() && !is_batch_case(p)) period = DEVICE_PERIOD * bytes_of(p->type);
    return period < bytes ? period : bytes;
}

static void add_input(struct operands *operands, int which, const struct matrix *matrix) {
    const struct problem *p = &operands->problem;
    size_t bytes = bytes_of_member(p, matrix) * (size_t)p->members;
    size_t pattern_bytes = bytes_of_pattern(p, matrix);
    /* A batch's addend is only ever copied to its output. */
    bool pattern_suffices = has_device() || which == ARRAY_ADDEND;
    /* The triangle of a solve gets a dominant diagonal, which no repeated pattern has. */
    bool is_triangle = formula_of(p) == SOLVE && which == ARRAY_A;
    struct array *array = &operands->arrays[which];
    *array = new_input(bytes, pattern_suffices && !is_triangle ? pattern_bytes : bytes);
    fill(operands, which, pattern_bytes, is_triangle ? 1 / ((double)reach(matrix) + 1) : 1);
    repeat_start(array->host, pattern_bytes, array->host_bytes);
}

/* A random triangle has a solution that overflows. One with a dominant diagonal does not. All the
 * elements start divided by the number of diagonals, and this takes that back on the main one. */
static void make_a_well_conditioned(const struct operands *operands) {
    const struct problem *p = &operands->problem;
    const struct array *a = &operands->arrays[ARRAY_A];
    double diagonals = (double)reach(&p->a) + 1;
    const struct ref_layout layout = layout_of_matrix(&p->a);
    for (int64_t j = 0; j < p->a.columns; j++) {
        char *element = a->host + (size_t)ref_position(&layout, j, j) * bytes_of(p->type);
        struct ref_value small = ref_load(p->type, element, 0);
        set_reals(p->type, element, (const double[]){diagonals * small.re, diagonals * small.im},
                  (int)parts_of(p->type));
    }
}

void make_a_near_identity(const struct operands *operands) {
    const struct problem *p = &operands->problem;
    const struct array *a = &operands->arrays[ARRAY_A];
    fill(operands, ARRAY_A, a->bytes, NEGLIGIBLE);
    const struct ref_layout layout = layout_of_matrix(&p->a);
    for (int64_t j = 0; j < p->a.columns; j++)
        set_real(p->type, a->host, (size_t)ref_position(&layout, j, j) * parts_of(p->type), 1);
}

int overwritten_array(const struct problem *problem) {
    return problem->has_addend ? ARRAY_ADDEND : ARRAY_INPUT;
}

void create_matrices(struct operands *operands) {
    const struct problem *p = &operands->problem;
    struct array *output = &operands->arrays[ARRAY_OUTPUT];
    if (is_function(p)) {
        *output = new_output(sizeof(double _Complex));
    } else {
        *output = new_output(bytes_of_member(p, &p->output) * (size_t)p->members);
        if (works_in_place(p->routine->operation))
            output->initial = &operands->arrays[overwritten_array(p)];
    }
    if (p->a.rows > 0) add_input(operands, ARRAY_A, &p->a);
    if (p->has_input) add_input(operands, ARRAY_INPUT, &p->input);
    if (p->has_addend) add_input(operands, ARRAY_ADDEND, &p->output);

    if (formula_of(p) == SOLVE) make_a_well_conditioned(operands);
    /* d1, d2, x1 and y1, with positive weights and the first component the larger. */
    if (formula_of(p) == MAKE_MODIFIED)
        set_reals(p->type, operands->arrays[ARRAY_INPUT].host, (const double[]){2, 1.5, 7, 3}, 4);
}
