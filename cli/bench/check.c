#include "check.h"

#include "definition.h"
#include "placement.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A result of more products than this is sampled, which keeps a check to some 20 ms. */
enum { PRODUCT_BUDGET = 500000, FEWEST_SAMPLES = 64 };

/* Elements are numbered column by column, whatever the storage. */
struct element {
    int64_t i, j;
};

static struct element numbered(const struct operands *operands, size_t place) {
    size_t rows = (size_t)operands->problem.output.rows;
    return (struct element){(int64_t)(place % rows), (int64_t)(place / rows)};
}

static bool exists(const struct matrix *output, struct element e) {
    return output->storage != PACKED || is_stored(output, e.i, e.j);
}

static number actual(const struct operands *operands, struct element e) {
    const struct problem *problem = &operands->problem;
    if (problem->routine->operation->returns != RETURNS_STATUS)
        return *(const function_value *)operands->output;
    return element_at(problem, operands->output, position_in(&problem->output, e.i, e.j));
}

static bool is_right(const void *context, size_t place) {
    const struct operands *operands = context;
    struct element e = numbered(operands, place);
    if (!exists(&operands->problem.output, e)) return true;
    struct expectation expected = expect(operands, e.i, e.j);
    return magnitude(actual(operands, e) - expected.value) <= expected.tolerance;
}

size_t find_wrong_sample(size_t rows, size_t count, size_t terms, element_test *passes,
                         const void *context) {
    const size_t corners[] = {0, rows - 1, count - rows, count - 1};
    for (size_t i = 0; i < sizeof corners / sizeof *corners && count > 1; i++)
        if (!passes(context, corners[i])) return corners[i];

    size_t samples = FEWEST_SAMPLES + PRODUCT_BUDGET / terms;
    size_t stretch = (count + samples - 1) / samples;
    uint64_t state = 0;
    for (size_t start = 0; start < count; start += stretch) {
        size_t place = (start + next_random(&state) % stretch) % count;
        if (!passes(context, place)) return place;
    }
    return count;
}

/* Much quicker than a look at each element, and nearly always true. */
static bool array_is_finite(const struct operands *operands) {
    const struct problem *problem = &operands->problem;
    size_t count = (size_t)elements_allocated(&problem->output) * (size_t)problem->parts;
    const double *doubles = operands->output;
    const float *floats = operands->output;
    for (size_t i = 0; i < count; i++)
        if (problem->is_double ? !isfinite(doubles[i]) : !isfinite(floats[i])) return false;
    return true;
}

/* Looks at every element for NaN and infinity, then closely at a sample. */
static size_t find_wrong_element(const struct operands *operands, size_t count) {
    const struct matrix *output = &operands->problem.output;
    size_t rows = (size_t)output->rows;
    bool suspect = count == 1 || !array_is_finite(operands);
    for (struct element e = {0, 0}; suspect && e.j < output->columns; e.j++)
        for (e.i = 0; e.i < output->rows; e.i++)
            if (exists(output, e) && !isfinite(magnitude(actual(operands, e))))
                return (size_t)e.i + (size_t)e.j * rows;
    return find_wrong_sample(rows, count, (size_t)terms_per_element(&operands->problem), is_right,
                             operands);
}

static bool is_untouched(const struct operands *operands, size_t begin, size_t end) {
    size_t bytes = element_bytes(&operands->problem);
    const char *before = overwritten_operand(operands), *after = operands->output;
    return begin == end ||
           memcmp(before + begin * bytes, after + begin * bytes, (end - begin) * bytes) == 0;
}

/* Walks through the output's elements in the order of their addresses. */
static bool gaps_are_untouched(const struct operands *operands) {
    const struct matrix *output = &operands->problem.output;
    size_t gap = 0;
    for (int64_t j = 0; j < output->columns; j++) {
        bool backwards = output->storage == STRIDED && output->increments[j] < 0;
        for (int64_t i = 0; i < output->rows; i++) {
            struct element e = {backwards ? output->rows - 1 - i : i, j};
            if (!exists(output, e)) continue;
            size_t position = position_in(output, e.i, e.j);
            if (!is_untouched(operands, gap, position)) return false;
            gap = position + 1;
        }
    }
    return is_untouched(operands, gap, (size_t)elements_allocated(output));
}

static struct label spell(const struct problem *problem, number z) {
    struct label label;
    int digits = problem->is_double ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    if (problem->parts == 1)
        snprintf(label.text, sizeof label.text, "%.*Lg", digits, creall(z));
    else
        snprintf(label.text, sizeof label.text, "%.*Lg%+.*Lgi", digits, creall(z), digits,
                 cimagl(z));
    return label;
}

bool check_output(const struct operands *operands, char *description, size_t description_bytes) {
    const struct problem *problem = &operands->problem;
    size_t count = (size_t)(problem->output.rows * problem->output.columns);
    size_t wrong = find_wrong_element(operands, count);
    if (wrong == count) {
        if (!has_placement(problem) || gaps_are_untouched(operands)) return true;
        snprintf(description, description_bytes, "wrote beside the elements of its output");
        return false;
    }
    struct element e = numbered(operands, wrong);
    snprintf(description, description_bytes, "gave a wrong result: element %zu is %s, should be %s",
             wrong, spell(problem, actual(operands, e)).text,
             spell(problem, expect(operands, e.i, e.j).value).text);
    return false;
}
