#include "case.h"

#include "options.h"
#include "random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct test_case plain_case(enum routine routine, enum type type, int64_t n) {
    struct test_case c = {.routine = routine, .type = type, .m = n, .n = n};
    c.incx = c.incy = c.incz = 1;
    c.alpha = c.beta = SCALAR_ANY;
    return c;
}

bool case_exists(const struct test_case *c) {
    const struct routine_traits *traits = traits_of(c);
    if (traits->domain == (is_complex(c->type) ? REAL_ONLY : COMPLEX_ONLY)) return false;
    if (c->entrance == NATIVE) return !c->wide && !has_conj_no_trans(c);
    return !traits->native_only && !(traits->domain == COMPLEX_IF_NATIVE && is_complex(c->type));
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIELD(member, names)                                                                       \
    { #member, offsetof(struct test_case, member), names }

static const char *const scalar_names[] = {"0", "1", "any", "i", "1+i", NULL};
static const char *const trans_names[] = {"N", "T", "C", "bad", "R", NULL};

static const struct field {
    const char *key;
    size_t offset;
    const char *const *names; /* of the values 0, 1, ...; null for a number or the routine */
} fields[] = {
    FIELD(routine, NULL),
    FIELD(type, NAMES("s", "d", "c", "z")),
    FIELD(entrance, NAMES("native", "fortran", "cblas", "cblas_rows")),
    FIELD(wide, NAMES("no", "yes")),
    FIELD(side, NAMES("L", "R")),
    FIELD(uplo, NAMES("L", "U")),
    FIELD(trans, trans_names),
    FIELD(trans_b, trans_names),
    FIELD(diag, NAMES("N", "U")),
    FIELD(m, NULL),
    FIELD(n, NULL),
    FIELD(k, NULL),
    FIELD(kl, NULL),
    FIELD(ku, NULL),
    FIELD(pad_a, NULL),
    FIELD(pad_b, NULL),
    FIELD(pad_c, NULL),
    FIELD(incx, NULL),
    FIELD(incy, NULL),
    FIELD(incz, NULL),
    FIELD(alpha, scalar_names),
    FIELD(beta, scalar_names),
    FIELD(data,
          NAMES("reals", "integers", "graded", "tiny", "extreme", "inf_in_x", "zero_a", "zero_x")),
    FIELD(mode, NAMES("nearest", "up", "down", "to_zero", "flush")),
    FIELD(threads, NULL),
    FIELD(batch_invariant, NAMES("no", "yes")),
    FIELD(device_scalars, NAMES("no", "yes")),
    FIELD(given_workspace, NAMES("no", "yes")),
    FIELD(seed, NULL),
};

static int64_t field_value(const struct test_case *c, const struct field *field) {
    return *(const int64_t *)((const char *)c + field->offset);
}

/* Null for a number, and past the last name. */
static const char *value_name(const struct field *field, int64_t value) {
    if (field->offset == offsetof(struct test_case, routine))
        return value < ALL_ROUTINES ? routine_traits[value].name : NULL;
    return field->names ? field->names[value] : NULL;
}

void case_format(const struct test_case *c, char text[CASE_TEXT_SIZE]) {
    const struct test_case defaults = plain_case(ALL_ROUTINES, TYPES, 0);
    size_t used = 0;
    for (const struct field *field = fields; field < fields + COUNT(fields); field++) {
        const int64_t value = field_value(c, field);
        if (value == field_value(&defaults, field)) continue;
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, value);
        used += snprintf(text + used, CASE_TEXT_SIZE - used, "%s%s=%s", used ? " " : "", field->key,
                         value_name(field, value) ? value_name(field, value) : number);
    }
}

static bool parse_value(const struct field *field, const char *text, int64_t *value) {
    if (!value_name(field, 0)) return parse_number(text, value);
    for (*value = 0; value_name(field, *value); ++*value)
        if (strcmp(value_name(field, *value), text) == 0) return true;
    return false;
}

bool case_assign(struct test_case *c, const char *word) {
    for (const struct field *field = fields; field < fields + COUNT(fields); field++) {
        const size_t length = strlen(field->key);
        if (strncmp(word, field->key, length) == 0 && word[length] == '=')
            return parse_value(field, word + length + 1, (int64_t *)((char *)c + field->offset));
    }
    return false;
}
