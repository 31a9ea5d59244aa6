/* Holds an output to the definitions in reference/. */
#include "bench/cases/placement.h"
#include "calls.h"
#include "reference/products.h"
#include "sampling.h"

#include <float.h>
#include <string.h>

/* The operands, as the formula takes them. */
struct inspection {
    const struct problem *problem;
    const struct array *arrays;
    struct ref_matrix a, input, addend, output;
    struct label *fault;
};

static struct ref_matrix view(const struct problem *p, const struct matrix *matrix,
                              const struct array *array) {
    static const enum ref_structure structures[] = {[GENERAL] = REF_GENERAL,
                                                    [SYMMETRIC] = REF_SYMMETRIC,
                                                    [HERMITIAN] = REF_HERMITIAN,
                                                    [TRIANGULAR] = REF_GENERAL};
    const struct ref_matrix stored = {.data = array->host,
                                      .type = p->type,
                                      .layout = layout_of_matrix(matrix),
                                      .structure = structures[matrix->structure],
                                      .unit_diagonal = matrix->unit_diagonal,
                                      .period = (int64_t)(array->host_bytes / bytes_of(p->type))};
    return ref_op(enumerator('t', matrix->trans), stored);
}

/* Element i of the input's column j. */
static struct ref_value input_at(const struct inspection *s, int64_t i, int64_t j) {
    return ref_stored(&s->input, position_in(&s->problem->input, i, j));
}

/* ---- Element (i, j) of each formula's result. Its size sets the tolerance. ---- */

typedef struct ref_sum definition(const struct inspection *s, int64_t i, int64_t j);

static const struct ref_sum anything = {.size = INFINITY};

static struct ref_sum without_rounding(struct ref_value value) {
    return (struct ref_sum){.re = value.re, .im = value.im};
}

static struct ref_product product_of(const struct inspection *s) {
    bool from_left = s->problem->side == 'L';
    return (struct ref_product){.alpha = s->problem->alpha,
                                .beta = s->problem->beta,
                                .a = from_left ? s->a : s->input,
                                .b = from_left ? s->input : s->a,
                                .c = s->addend};
}

static struct ref_sum product(const struct inspection *s, int64_t i, int64_t j) {
    const struct ref_product p = product_of(s);
    return ref_product_element(&p, i, j);
}

static struct ref_sum two_products(const struct inspection *s, int64_t i, int64_t j) {
    const struct ref_product p = product_of(s);
    return ref_rank_2k_element(&p, i, j);
}

static struct ref_sum solution(const struct inspection *s, int64_t i, int64_t j) {
    const struct ref_solve solve = {.side = enumerator('s', s->problem->side),
                                    .alpha = s->problem->alpha,
                                    .a = s->a,
                                    .b = s->input,
                                    .x = s->output};
    return ref_solution_element(&solve, i, j);
}

static struct ref_sum geam(const struct inspection *s, int64_t i, int64_t j) {
    return ref_combined_element(s->problem->alpha, &s->a, s->problem->beta, &s->input, i, j);
}

static struct ref_sum axpby(const struct inspection *s, int64_t i, int64_t j) {
    return ref_combined_element(s->problem->alpha, &s->input, s->problem->beta, &s->addend, i, j);
}

/* Alpha is 1 or -1, so nothing is rounded. */
static struct ref_sum signed_copy(const struct inspection *s, int64_t i, int64_t j) {
    struct ref_sum sum = axpby(s, i, j);
    sum.size = 0;
    return sum;
}

static struct ref_sum swapped(const struct inspection *s, int64_t i, int64_t j) {
    return without_rounding(input_at(s, i, 1 - j));
}

static struct ref_sum rotated(const struct inspection *s, int64_t i, int64_t j) {
    const struct ref_rotation rotation = ref_modified_rotation(rotation_parameters);
    return ref_rotated(&rotation, (int)j, input_at(s, i, 0), input_at(s, i, 1));
}

static struct ref_sum rotg(const struct inspection *s, int64_t i, int64_t j) {
    struct ref_givens g = ref_make_rotation(s->problem->type, input_at(s, 0, j), input_at(s, 1, j));
    /* The cosine is real, and leaves the rest of its element as it was. */
    g.cosine.im = input_at(s, 2, j).im;
    const struct ref_sum results[] = {g.r, anything, g.cosine, g.sine};
    return results[i];
}

static struct ref_sum rotmg(const struct inspection *s, int64_t i, int64_t j) {
    const struct ref_value y = input_at(s, 3, j);
    const struct ref_modified_givens g = ref_make_modified_rotation(
        input_at(s, 0, j).re, input_at(s, 1, j).re, input_at(s, 2, j).re, y.re);
    const struct ref_sum flag = {0};
    const struct ref_sum results[] = {g.d1,  g.d2,  g.x,     without_rounding(y), flag, anything,
                                      g.h21, g.h12, anything};
    return results[i];
}

/* sdsdot adds beta. */
static struct ref_sum dot(const struct inspection *s, int64_t i, int64_t j) {
    return ref_plus(ref_dot(&s->a, &s->input, i, j), ref_exactly(s->problem->beta));
}

static struct ref_sum reduction(const struct inspection *s, int64_t i, int64_t j) {
    (void)i;
    (void)j;
    switch (formula_of(s->problem)) {
    case NRM2: return ref_norm(&s->input);
    case ASUM: return ref_sum_of_magnitudes(&s->input);
    default: return (struct ref_sum){.re = (long double)ref_place_of_largest(&s->input)};
    }
}

static definition *const definitions[] = {
    [PRODUCT] = product,
    [SOLVE] = solution,
    [UPDATE] = product,
    [UPDATE_TWICE] = two_products,
    [GEAM] = geam,
    [COPY] = signed_copy,
    [SCALE] = signed_copy,
    [AXPY] = axpby,
    [SWAP] = swapped,
    [ROTATE] = rotated,
    [MAKE_ROTATION] = rotg,
    [MAKE_MODIFIED] = rotmg,
    [DOT] = dot,
    [NRM2] = reduction,
    [ASUM] = reduction,
    [IAMAX] = reduction,
};

/* ---- The comparison ---- */

/* Packed storage has no room for the other triangle. */
static bool exists(const struct matrix *output, int64_t i, int64_t j) {
    return output->storage != PACKED || is_stored(output, i, j);
}

/* A native call's index has 64 bits, and an int for its low half. */
static struct ref_value found_at(const struct inspection *s, int64_t i, int64_t j) {
    const struct problem *p = s->problem;
    if (p->routine->operation->returns == RETURNS_INDEX)
        return (struct ref_value){*(const int *)s->output.data, 0};
    return ref_load(type_of_output(p), s->output.data, position_in(&p->output, i, j));
}

/* The other triangle of an update must stay as it was. */
static struct ref_sum wanted_at(const struct inspection *s, int64_t i, int64_t j) {
    const struct matrix *output = &s->problem->output;
    if (is_stored(output, i, j)) return definitions[formula_of(s->problem)](s, i, j);
    return without_rounding(ref_stored(&s->addend, position_in(output, i, j)));
}

static struct label spell(enum ref_type type, long double re, long double im) {
    int digits = ref_is_single(type) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    struct label label = label_of("%.*Lg", digits, re);
    if (ref_is_complex(type)) append(&label, "%+.*Lgi", digits, im);
    return label;
}

static bool is_finite(struct ref_value value) { return isfinite(value.re) && isfinite(value.im); }

/* An element_test. In its message, elements are numbered column by column, whatever the storage. */
static bool is_right(void *context, int64_t i, int64_t j) {
    const struct inspection *s = context;
    const struct problem *p = s->problem;
    if (!exists(&p->output, i, j)) return true;
    enum ref_type type = type_of_output(p);
    const struct ref_value found = found_at(s, i, j);
    const struct ref_sum wanted = wanted_at(s, i, j);
    if (is_finite(found) && ref_agrees(found, wanted, ref_likely_error(wanted, type))) return true;
    *s->fault = label_of("gave a wrong result: element %ld is %s, should be %s",
                         (long)(i + j * p->output.rows), spell(type, found.re, found.im).text,
                         spell(type, wanted.re, wanted.im).text);
    return false;
}

/* Every element is looked at for NaN and infinity. A pass over the bare array, which is much
 * quicker than one by rows and columns, nearly always settles it. */
static bool is_all_finite(struct inspection *s) {
    const struct matrix *output = &s->problem->output;
    int64_t count = (int64_t)elements_allocated(output);
    int64_t position = 0;
    while (position < count && is_finite(ref_load(s->output.type, s->output.data, position)))
        position++;
    if (position == count) return true;
    for (int64_t j = 0; j < output->columns; j++)
        for (int64_t i = 0; i < output->rows; i++)
            if (exists(output, i, j) && !is_finite(found_at(s, i, j))) return is_right(s, i, j);
    return true;
}

/* The host may hold only the start of what the output was, which then repeats. */
static bool is_untouched(const struct inspection *s, int64_t begin, int64_t end) {
    const struct array *output = &s->arrays[ARRAY_OUTPUT];
    const struct array *initial = output->initial;
    size_t element = bytes_of(s->problem->type);
    for (size_t at = (size_t)begin * element; at < (size_t)end * element; at += element)
        if (memcmp(initial->host + at % initial->host_bytes, output->host + at, element) != 0)
            return false;
    return true;
}

/* Walks through the output in the order of its addresses. A matrix's columns have no gaps within,
 * and a packed one has none at all. */
static bool gaps_are_untouched(const struct inspection *s) {
    const struct matrix *output = &s->problem->output;
    if (output->storage == PACKED) return is_untouched(s, 0, start_of(output, 0));
    int64_t run = output->storage == STRIDED ? 1 : output->rows;
    int64_t gap = 0;
    for (int64_t j = 0; j < output->columns; j++) {
        bool backwards = increment_of(output, (int)j) < 0;
        for (int64_t step = 0; step < output->rows; step += run) {
            int64_t position = position_in(output, backwards ? output->rows - 1 - step : step, j);
            if (!is_untouched(s, gap, position)) return false;
            gap = position + run;
        }
    }
    return is_untouched(s, gap, (int64_t)elements_allocated(output));
}

/* About how many terms an element sums. geam's two take as long to fetch as many in a row. */
static int64_t terms_per_element(const struct inspection *s) {
    enum { GEAM_TERMS = 16 };
    const struct problem *p = s->problem;
    if (formula_of(p) == GEAM) return GEAM_TERMS;
    if (p->a.rows == 0) return 1;
    int64_t band = reach(&p->a) + 1;
    return band < s->a.layout.columns ? band : s->a.layout.columns;
}

bool check_matrices(const struct operands *operands, struct label *fault) {
    const struct problem *p = &operands->problem;
    const struct array *arrays = operands->arrays;
    struct inspection s = {.problem = p,
                           .arrays = arrays,
                           .a = view(p, &p->a, &arrays[ARRAY_A]),
                           .input =
                               view(p, &p->input, &arrays[p->has_input ? ARRAY_INPUT : ARRAY_A]),
                           .addend = view(p, &p->output, &arrays[ARRAY_ADDEND]),
                           .output = view(p, &p->output, &arrays[ARRAY_OUTPUT]),
                           .fault = fault};
    if (is_function(p)) return is_right(&s, 0, 0);
    if (!is_all_finite(&s) ||
        !sample_passes(p->output.rows, p->output.columns, terms_per_element(&s), is_right, &s))
        return false;
    if (!has_placement(p) || gaps_are_untouched(&s)) return true;
    *fault = label_of("wrote beside the elements of its output");
    return false;
}
