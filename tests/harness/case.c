#include "case.h"

#include "random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct routine_traits routine_traits[ROUTINES] = {
    [SYMV] = {.storage = FULL},
    [SYMV_INTO] = {.storage = FULL, .into = true},
    [TRMV] = {.storage = FULL, .triangular = true},
    [TRMV_INTO] = {.storage = FULL, .triangular = true, .into = true},
    [TBMV] = {.storage = BAND, .triangular = true},
    [TBMV_INTO] = {.storage = BAND, .triangular = true, .into = true},
    [TBMV_DIA] = {.storage = DIAGONALS, .triangular = true, .into = true},
    [SYMM] = {.storage = FULL, .level3 = true},
    [HEMM] = {.storage = FULL, .level3 = true},
};

struct test_case plain_case(enum routine routine, enum type type, int64_t n) {
    struct test_case c = {.routine = routine, .type = type, .m = n, .n = n};
    c.incx = c.incy = c.incz = 1;
    c.alpha = c.beta = SCALAR_ANY;
    return c;
}

bool case_exists(const struct test_case *c) {
    if (c->routine == HEMM && !is_complex(c->type)) return false;
    return c->entrance == NATIVE || !traits_of(c)->into;
}

bool is_hermitian(const struct test_case *c) {
    return is_complex(c->type) && !traits_of(c)->triangular && c->routine != SYMM;
}

bool multiplies_from_right(const struct test_case *c) {
    return traits_of(c)->level3 && c->side == TSR_RIGHT;
}

int64_t order_of(const struct test_case *c) {
    return traits_of(c)->level3 && c->side == TSR_LEFT ? c->m : c->n;
}

int64_t width_of(const struct test_case *c) {
    if (!traits_of(c)->level3) return 1;
    return c->side == TSR_LEFT ? c->n : c->m;
}

int64_t reach_of(const struct test_case *c) {
    const int64_t most = larger(order_of(c) - 1, 0);
    return traits_of(c)->storage == FULL ? most : smaller(c->k, most);
}

int64_t work_of(const struct test_case *c) { return order_of(c) * (reach_of(c) + 1) * width_of(c); }

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIELD(member, names)                                                                       \
    { #member, offsetof(struct test_case, member), names }

static const char *const scalar_names[] = {"0", "1", "any", "i", "1+i", NULL};

static const struct field {
    const char *key;
    size_t offset;
    const char *const *names; /* of the values 0, 1, ...; null for a number */
} fields[] = {
    FIELD(routine, NAMES("symv", "symv_into", "trmv", "trmv_into", "tbmv", "tbmv_into", "tbmv_dia",
                         "symm", "hemm")),
    FIELD(type, NAMES("s", "d", "c", "z")),
    FIELD(entrance, NAMES("native", "fortran", "cblas", "cblas_rows")),
    FIELD(side, NAMES("L", "R")),
    FIELD(uplo, NAMES("L", "U")),
    FIELD(trans, NAMES("N", "T", "C")),
    FIELD(diag, NAMES("N", "U")),
    FIELD(m, NULL),
    FIELD(n, NULL),
    FIELD(k, NULL),
    FIELD(pad_a, NULL),
    FIELD(pad_b, NULL),
    FIELD(pad_c, NULL),
    FIELD(incx, NULL),
    FIELD(incy, NULL),
    FIELD(incz, NULL),
    FIELD(alpha, scalar_names),
    FIELD(beta, scalar_names),
    FIELD(data, NAMES("reals", "integers", "graded", "tiny", "inf_in_x", "zero_a", "zero_x")),
    FIELD(mode, NAMES("nearest", "up", "down", "to_zero", "flush")),
    FIELD(threads, NULL),
    FIELD(device_scalars, NAMES("no", "yes")),
    FIELD(given_workspace, NAMES("no", "yes")),
    FIELD(seed, NULL),
};

static int64_t field_value(const struct test_case *c, const struct field *field) {
    return *(const int64_t *)((const char *)c + field->offset);
}

void case_format(const struct test_case *c, char text[CASE_TEXT_SIZE]) {
    const struct test_case defaults = plain_case(ROUTINES, TYPES, 0);
    size_t used = 0;
    for (const struct field *field = fields; field < fields + COUNT(fields); field++) {
        const int64_t value = field_value(c, field);
        if (value == field_value(&defaults, field)) continue;
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, value);
        used += snprintf(text + used, CASE_TEXT_SIZE - used, "%s%s=%s", used ? " " : "", field->key,
                         field->names ? field->names[value] : number);
    }
}

static bool parse_value(const struct field *field, const char *text, int64_t *value) {
    if (!field->names) {
        char *end = NULL;
        *value = strtoll(text, &end, 10);
        return end != text && *end == '\0';
    }
    for (*value = 0; field->names[*value]; ++*value)
        if (strcmp(field->names[*value], text) == 0) return true;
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
