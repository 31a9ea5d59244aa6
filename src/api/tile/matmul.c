/* tsr_tile_matmul */
#include "api/tile/tile.h"

enum {
    /* A larger options.size is taken for one that was never set. */
    LARGEST_OPTIONS = 4096,
    /* The largest product of two i8 is that of the two lowest. */
    MOST_INTEGER_TERMS = INT32_MAX / (INT8_MIN * INT8_MIN),
};

/* A program built for a later version may pass members that this one lacks, if they are zero. */
static bool check_options(const char *routine, const tsr_matmul_options *o) {
    if (o->size < sizeof *o || o->size > LARGEST_OPTIONS)
        return REFUSE_IN(routine,
                         "options.size is %zu, must be sizeof(tsr_matmul_options), as "
                         "TSR_MATMUL_DEFAULTS sets it",
                         o->size);
    for (size_t at = sizeof *o; at < o->size; at++)
        if (((const char *)o)[at])
            return REFUSE_IN(routine,
                             "options.size is %zu, and a member beyond the %zu bytes that this "
                             "version knows is set, must be zero",
                             o->size, sizeof *o);
    return check_choice(routine, "options.activation", o->activation,
                        "TSR_NO_ACTIVATION or TSR_RELU") &&
           check_overflow(routine, "options.overflow", o->overflow);
}

static bool check_factors(const char *routine, const tsr_tile *a, const tsr_tile *b,
                          const tsr_matmul_options *o) {
    return tsri_check_tile(routine, "a", a) && tsri_check_tile(routine, "b", b) &&
           tsri_check_shape(routine, "b", b, a->cols, b->cols, "to match the columns of a") &&
           (!o->a_scales ||
            tsri_check_scales(routine, "a_scales", o->a_scales, a->rows, a->cols)) &&
           (!o->b_scales || tsri_check_scales(routine, "b_scales", o->b_scales, b->cols, b->rows));
}

/* Each of these two passes an absent input. */

static bool take_tile(const char *routine, const char *name, const tsr_tile *tile, region result,
                      tile_view *view) {
    if (!tile) return true;
    *view = tsri_view_of(all_of(name, tile));
    return tsri_check_input(routine, all_of(name, tile), result);
}

static bool check_row(const char *routine, const char *name, const float *row, region result) {
    tsr_tile tile = one_row((void *)row, TSR_F32, result.cols);
    return !row || (tsri_check_tile(routine, name, &tile) &&
                    tsri_check_input(routine, all_of(name, &tile), result));
}

/* With nothing to sum, the product keeps its k and alpha of 0, and nothing of this is read. */
static bool take_factors(tile_product *p, const tsr_tile *a, const tsr_tile *b,
                         const tsr_matmul_options *o, region result) {
    if (o->alpha == 0 || a->cols == 0) return true;
    p->k = a->cols;
    p->alpha = o->alpha;
    p->column_scales = o->column_scales;
    return take_tile(p->routine, "a", a, result, &p->a) &&
           take_tile(p->routine, "b", b, result, &p->b) &&
           take_tile(p->routine, "a_scales", o->a_scales, result, &p->a_scales) &&
           take_tile(p->routine, "b_scales", o->b_scales, result, &p->b_scales) &&
           check_row(p->routine, "column_scales", o->column_scales, result);
}

bool tsri_check_integer_terms(const char *routine, const char *name, int64_t k) {
    return k <= MOST_INTEGER_TERMS ||
           REFUSE_IN(routine,
                     "%s is %" PRId64 ", must be at most %d so that i32 holds a sum of i8 "
                     "products",
                     name, k, MOST_INTEGER_TERMS);
}

tsr_status tsr_tile_matmul(tsr_handle h, const tsr_tile *c, const tsr_tile *a, const tsr_tile *b,
                           const tsr_matmul_options *options) {
    static const tsr_matmul_options defaults = TSR_MATMUL_DEFAULTS;
    const tsr_matmul_options *o = options ? options : &defaults;
    if (logs_calls(h))
        tsri_print_line("%s c=%s a=%s b=%s", __func__, tsri_tile_in_words(c).text,
                        tsri_tile_in_words(a).text, tsri_tile_in_words(b).text);
    if (!check_options(__func__, o) || !tsri_check_tile(__func__, "c", c) ||
        !check_factors(__func__, a, b, o))
        return TSR_INVALID_ARGUMENT;
    region result = {"c", c, o->row, o->col, a->rows, b->cols};
    bool in_integers = a->type == TSR_I8 && b->type == TSR_I8 && !o->a_scales && !o->b_scales;
    if (!tsri_check_bounds(__func__, result) ||
        (in_integers && !tsri_check_integer_terms(__func__, "a.cols", a->cols)))
        return TSR_INVALID_ARGUMENT;
    if (is_empty(result)) return TSR_SUCCESS;
    tile_product p = {.m = result.rows,
                      .n = result.cols,
                      .c = tsri_view_of(result),
                      .bias = o->bias,
                      .beta = o->beta,
                      .in_integers = in_integers,
                      .rectifies = o->activation == TSR_RELU,
                      .saturates = o->overflow == TSR_OVERFLOW_SATURATE,
                      .routine = __func__};
    if (!tsri_check_data(__func__, result) || !take_factors(&p, a, b, o, result) ||
        !check_row(__func__, "bias", o->bias, result))
        return TSR_INVALID_ARGUMENT;
    return RUN_ON_TILES(h, __func__, multiply, &p, &(member_strides){.count = 1});
}
