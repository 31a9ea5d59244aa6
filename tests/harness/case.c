#include "case.h"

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

#define FIELD(member, ...)                                                                         \
    { #member, offsetof(struct test_case, member), .names = __VA_ARGS__ }

static const char *routine_name(int64_t routine) {
    return routine < ALL_ROUTINES ? routine_traits[routine].name : NULL;
}

static const char *const scalar_names[] = {"0", "1", "any", "i", "1+i", NULL};
static const char *const trans_names[] = {"N", "T", "C", "bad", "R", NULL};

static const struct field fields[] = {
    FIELD(routine, NULL, .name_of = routine_name),
    FIELD(type, FIELD_NAMES("s", "d", "c", "z")),
    FIELD(entrance, FIELD_NAMES("native", "fortran", "cblas", "cblas_rows")),
    FIELD(wide, FIELD_NAMES("no", "yes")),
    FIELD(side, FIELD_NAMES("L", "R")),
    FIELD(uplo, FIELD_NAMES("L", "U")),
    FIELD(trans, trans_names),
    FIELD(trans_b, trans_names),
    FIELD(diag, FIELD_NAMES("N", "U")),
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
    FIELD(data, FIELD_NAMES("reals", "integers", "graded", "tiny", "extreme", "inf_in_x", "zero_a",
                            "zero_x")),
    FIELD(mode, FIELD_NAMES("nearest", "up", "down", "to_zero", "flush")),
    FIELD(threads, NULL),
    FIELD(batch_invariant, FIELD_NAMES("no", "yes")),
    FIELD(device_scalars, FIELD_NAMES("no", "yes")),
    FIELD(given_workspace, FIELD_NAMES("no", "yes")),
    FIELD(seed, NULL),
    {0},
};

void case_format(const struct test_case *c, char text[CASE_TEXT_SIZE]) {
    const struct test_case defaults = plain_case(ALL_ROUTINES, TYPES, 0);
    fields_format(fields, c, &defaults, text);
}

bool case_assign(struct test_case *c, const char *word) { return fields_assign(fields, c, word); }
