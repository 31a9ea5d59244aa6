/* Types that are given at run time: their refusal, their scalars, and the ordinary routines. */
#include "api/mixed/mixed.h"
#include "runtime/thread_state.h"
#include "tile/one_lane.h"

#include "tile/formats.h"

#include <stdarg.h>
#include <stdio.h>

enum { TEXT_BYTES = 200 };

static void list_types(char *text, const named_type *types) {
    for (int at = 0; types->name; types++)
        at += snprintf(text + at, TEXT_BYTES - at, " %s=%s", types->name,
                       tsri_type_name(types->type));
}

tsr_status tsri_admit(call c, const named_type *types, bool supported, const char *format, ...) {
    char listed[TEXT_BYTES];
    if (logs_calls(c.handle)) {
        char others[TEXT_BYTES];
        va_list values;
        va_start(values, format);
        (void)vsnprintf(others, sizeof others, format, values);
        va_end(values);
        list_types(listed, types);
        tsri_print_line("%s%s %s", c.name, listed, others);
    }
    if (supported) return TSR_SUCCESS;
    for (const named_type *t = types; t->name; t++)
        if ((unsigned)t->type > TSR_C64)
            return tsri_fail(TSR_INVALID_ARGUMENT, c.name,
                             "%s is %d, must be one of TSR_F32 to TSR_C64", t->name, (int)t->type);
    list_types(listed, types);
    return tsri_fail(TSR_NOT_SUPPORTED, c.name, "this mix of types is not supported:%s", listed);
}

tsr_handle tsri_unlogged(tsr_handle h, struct tsr_context *copy) {
    if (!logs_calls(h)) return h;
    if (h)
        *copy = (struct tsr_context){h->threads,           0,          h->batch_invariant,
                                     h->scalars_on_device, h->backend, {h->state}};
    return copy;
}

tsr_status tsri_in_name_of(const char *routine, tsr_status status) {
    const char *cause = status ? strchr(tsr_last_error(), ' ') : NULL;
    if (!cause) return status;
    char kept[sizeof(thread_state){0}.error];
    (void)snprintf(kept, sizeof kept, "%s", cause + 1);
    return tsri_fail(status, routine, "%s", kept);
}

bool tsri_check_element(call c, const char *name, const void *pointer, tsr_type type) {
    return tsri_check_data(c.name, all_of(name, &(tsr_tile){.data = (void *)pointer, type}));
}

bool tsri_take_scalar(call c, const char *name, const void *given, scalar_pair *pair, int which) {
    if (!tsri_check_element(c, name, given, pair->type)) return false;
    if (c.handle && c.handle->scalars_on_device)
        pair->on_device[which] = given;
    else if (is_16_bit(pair->type))
        pair->bits[which] = decode(pair->type, *(const uint16_t *)given);
    else
        memcpy(&pair->bits[which], given, sizeof *pair->bits);
    return true;
}

float tsri_scalar_value(const scalar_pair *pair, int which) {
    if (pair->on_device[which]) return NAN;
    word bits = pair->bits[which];
    return pair->type == TSR_I32 ? floats_of_integer(bits) : as_floats(bits);
}
