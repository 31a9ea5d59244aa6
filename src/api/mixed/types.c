/* Types that are given at run time: their line in the log, their refusal, and their scalars. */
#include "api/mixed/mixed.h"
#include "tile/one_lane.h"

#include "tile/formats.h"

#include <stdarg.h>
#include <stdio.h>

/* More than four types with their names take, and more than the other arguments do. */
enum { TEXT_BYTES = 200 };

/* Such as " x_type=f16 compute_type=f32". */
static void list_types(char text[TEXT_BYTES], const named_type *types) {
    int length = 0;
    for (const named_type *t = types; t->name; t++)
        length += snprintf(text + length, TEXT_BYTES - length, " %s=%s", t->name,
                           tsri_type_name(t->type));
}

static tsr_status refuse_types(const char *routine, const named_type *types) {
    for (const named_type *t = types; t->name; t++)
        if (!is_known_type(t->type))
            return tsri_fail(TSR_INVALID_ARGUMENT, routine,
                             "%s is %d, must be one of TSR_F32 to TSR_C64", t->name, (int)t->type);
    char listed[TEXT_BYTES];
    list_types(listed, types);
    return tsri_fail(TSR_NOT_SUPPORTED, routine, "this mix of types is not supported:%s", listed);
}

tsr_status tsri_admit(call *c, const named_type *types, bool supported, const char *format, ...) {
    if (logs_calls(c->handle)) {
        char listed[TEXT_BYTES];
        list_types(listed, types);
        char others[TEXT_BYTES];
        va_list values;
        va_start(values, format);
        (void)vsnprintf(others, sizeof others, format, values);
        va_end(values);
        tsri_print_line("%s%s %s", c->name, listed, others);
    }
    c->is_logged = true;
    return supported ? TSR_SUCCESS : refuse_types(c->name, types);
}

bool tsri_check_element(call c, const char *name, const void *pointer, tsr_type type) {
    tsr_tile one_element = {.data = (void *)pointer, .type = type};
    return tsri_check_data(c.name, all_of(name, &one_element));
}

bool tsri_take_scalar(call c, const char *name, const void *given, scalar_pair *pair, int place) {
    if (!tsri_check_element(c, name, given, pair->type)) return false;
    if (has_scalars_on_device(c.handle))
        pair->on_device[place] = given;
    else if (is_16_bit(pair->type))
        pair->bits[place] = decode(pair->type, *(const uint16_t *)given);
    else
        memcpy(&pair->bits[place], given, sizeof *pair->bits);
    return true;
}

float tsri_scalar_value(const scalar_pair *pair, int place) {
    if (pair->on_device[place]) return NAN;
    word bits = pair->bits[place];
    return pair->type == TSR_I32 ? floats_of_integer(bits) : as_floats(bits);
}
