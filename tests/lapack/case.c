#include "case.h"

#define FIELD(member, ...)                                                                         \
    { #member, offsetof(struct lapack_case, member), .names = __VA_ARGS__ }

static const char *routine_name(int64_t routine) {
    return routine < LAPACK_ROUTINES ? lapack_routines[routine].name : NULL;
}

const struct field lapack_fields[] = {
    FIELD(routine, NULL, .name_of = routine_name),
    FIELD(type, FIELD_NAMES("s", "d", "c", "z")),
    FIELD(side, FIELD_NAMES("L", "R")),
    FIELD(uplo, FIELD_NAMES("L", "U")),
    FIELD(trans, FIELD_NAMES("N", "T", "C")),
    FIELD(diag, FIELD_NAMES("N", "U")),
    FIELD(direct, FIELD_NAMES("F", "B")),
    FIELD(storev, FIELD_NAMES("C", "R")),
    FIELD(m, NULL),
    FIELD(n, NULL),
    FIELD(k, NULL),
    FIELD(kl, NULL),
    FIELD(ku, NULL),
    FIELD(kd, NULL),
    FIELD(nrhs, NULL),
    FIELD(k1, NULL),
    FIELD(k2, NULL),
    FIELD(incx, NULL),
    FIELD(data, FIELD_NAMES("random", "graded", "clustered", "exact", "rank_deficient", "singular",
                            "zero", "huge", "tiny", "subnormal", "nan", "inf")),
    FIELD(seed, NULL),
    FIELD(entrance, FIELD_NAMES("native", "fortran")),
    FIELD(wide, FIELD_NAMES("no", "yes")),
    FIELD(pad, NULL),
    FIELD(placement, FIELD_NAMES("start", "end", "askew")),
    FIELD(far, FIELD_NAMES("no", "yes")),
    FIELD(spare_work, NULL),
    FIELD(in_steps, FIELD_NAMES("no", "yes")),
    FIELD(threads, NULL),
    FIELD(batch_invariant, FIELD_NAMES("no", "yes")),
    {0},
};

bool has_argument(const struct lapack_case *c, const char *name) {
    const char *word = routine_of(c)->arguments;
    while (*word) {
        const size_t length = strcspn(word, " ");
        if (length == strlen(name) && strncmp(word, name, length) == 0) return true;
        word += length + (word[length] == ' ');
    }
    return false;
}

bool can_fail(const struct lapack_case *c) {
    if (action_of(c) == FACTORISES) return !has_reflectors(c);
    return action_of(c) == DRIVES || action_of(c) == FITS || action_of(c) == INVERTS ||
           method_of(c) == BY_TRIANGLE;
}

bool is_rowwise(const struct lapack_case *c) {
    if (action_of(c) == FITS) return c->m < c->n;
    return method_of(c) == BY_LQ || c->storev == TSR_ROWWISE;
}

struct shape_of_a shape_of_a(const struct lapack_case *c) {
    struct shape_of_a a = {.rows = c->m, .columns = c->n};
    if (action_of(c) == REFLECTS) a.columns = 1;
    if (action_of(c) == APPLIES || action_of(c) == GATHERS) {
        const int64_t order = c->side == TSR_LEFT ? c->m : c->n;
        a.rows = is_rowwise(c) ? c->k : order;
        a.columns = is_rowwise(c) ? order : c->k;
    }
    a.below = a.rows;
    a.above = a.columns;
    if (form_of(c) == TRIDIAGONAL) a.below = a.above = 1;
    if (form_of(c) == BANDED) {
        a.below = method_of(c) == BY_LU ? c->kl : c->kd;
        a.above = method_of(c) == BY_LU ? c->ku : c->kd;
    }
    return a;
}

static bool has_allowed_sizes(const struct lapack_case *c) {
    if ((c->m | c->n | c->k | c->kl | c->ku | c->kd | c->nrhs | c->spare_work) < 0) return false;
    if (action_of(c) == EXCHANGES) return c->k1 >= 1 && c->k2 >= c->k1 - 1 && c->k2 <= c->m;
    if (!has_argument(c, "m") && c->m != c->n) return false;
    const struct shape_of_a a = shape_of_a(c);
    const int64_t order = is_rowwise(c) ? a.columns : a.rows;
    const int64_t lines = is_rowwise(c) ? a.rows : a.columns;
    return !has_argument(c, "k") || (c->k <= lines && lines <= order);
}

bool lapack_case_exists(const struct lapack_case *c) {
    if (c->routine == LAPACK_ROUTINES || c->type == TYPES) return false;
    if (method_of(c) == BY_HERMITIAN && !is_complex(c->type)) return false;
    if (has_reflectors(c) && c->trans == (is_complex(c->type) ? TSR_TRANS : TSR_CONJ_TRANS))
        return false;
    if ((c->wide && c->entrance == NATIVE) || (c->in_steps && !routine_of(c)->steps[0]))
        return false;
    return has_allowed_sizes(c) && suits_data(c);
}

/* Where netlib multiplies by a pivot's reciprocal, which overflows. */
static bool fails_on_subnormal_pivots(const struct lapack_case *c) {
    if (form_of(c) == TRIDIAGONAL) return method_of(c) == BY_CHOLESKY && c->n == 1;
    return is_indefinite(c) || action_of(c) == INVERTS ||
           (method_of(c) == BY_LU && form_of(c) == BANDED && !takes_factors(c));
}

/* The condition of an L full of ties grows exponentially with its order. */
static bool overflows_when_exact(const struct lapack_case *c) {
    return method_of(c) == BY_LU && action_of(c) == DRIVES && c->n > 40;
}

bool suits_data(const struct lapack_case *c) {
    const enum action action = action_of(c);
    const bool chooses = !takes_factors(c) && method_of(c) != BY_CHOLESKY && action != FITS;
    const bool has_scale = action != GENERATES && action != GATHERS && action != EXCHANGES;
    switch (c->data) {
    case KIND_GRADED: return has_scale && action != APPLIES;
    case KIND_CLUSTERED: return (chooses || action == FITS) && form_of(c) == DENSE;
    case KIND_EXACT:
        return takes_factors(c) ? has_argument(c, "tau") : chooses && !overflows_when_exact(c);
    case KIND_RANK_DEFICIENT: return chooses && form_of(c) == DENSE && action != REFLECTS;
    case KIND_SINGULAR:
    case KIND_ZERO: return (can_fail(c) || !takes_factors(c)) && c->diag == TSR_NON_UNIT;
    case KIND_HUGE:
    case KIND_TINY: return has_scale;
    case KIND_SUBNORMAL: return has_scale && !fails_on_subnormal_pivots(c);
    case KIND_INF: return !takes_factors(c) || action == SOLVES || action == APPLIES;
    default: return true;
    }
}

int64_t lapack_work(const struct lapack_case *c) {
    const struct shape_of_a a = shape_of_a(c);
    const int64_t height = smaller(a.rows, a.below + a.above + 1);
    const int64_t elements = height * a.columns;
    if (action_of(c) == APPLIES) return 2 * c->m * c->n * larger(c->k, 1);
    if (action_of(c) == SOLVES || action_of(c) == EXCHANGES) return elements * larger(c->nrhs, 1);
    return elements * (smaller(height, a.columns) / (has_reflectors(c) ? 1 : 3) + c->nrhs + 1);
}

int64_t least_workspace(const struct lapack_case *c) {
    const int64_t steps = smaller(c->m, c->n);
    int64_t least = is_rowwise(c) ? c->m : c->n;
    if (is_indefinite(c) || (action_of(c) == FACTORISES && steps == 0))
        least = 1;
    else if (has_argument(c, "jpvt"))
        least = (is_complex(c->type) ? 1 : 3) * c->n + 1;
    else if (action_of(c) == APPLIES)
        least = c->side == TSR_LEFT ? c->n : c->m;
    else if (action_of(c) == FITS)
        least = steps + larger(steps, c->nrhs);
    return larger(least, 1);
}
