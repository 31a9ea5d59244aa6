#include "form.h"

static bool is_square_product(const struct test_case *c) {
    return !is_update(c) && !traits_of(c)->general;
}

bool is_hermitian(const struct test_case *c) {
    return is_complex(c->type) && traits_of(c)->hermitian;
}

bool is_transposed(const struct test_case *c) { return transposes(c->trans) && takes(c, 't'); }

bool multiplies_from_right(const struct test_case *c) {
    return c->side == TSR_RIGHT && traits_of(c)->level3 && is_square_product(c);
}

bool has_unit_diagonal(const struct test_case *c, enum role role) {
    return role == ROLE_A && traits_of(c)->triangular && c->diag == TSR_UNIT;
}

bool has_real_diagonal(const struct test_case *c, enum role role) {
    return role == matrix_role(c) && is_hermitian(c) && !traits_of(c)->general;
}

bool lines_are_columns(const struct test_case *c, enum role role) {
    if (role == ROLE_A) return is_transposed(c) != multiplies_from_right(c);
    if (takes(c, 'T')) return !transposes(c->trans_b);
    return is_update(c) ? is_transposed(c) : !multiplies_from_right(c);
}

int64_t order_of(const struct test_case *c) {
    if (traits_of(c)->level3 && is_square_product(c)) return c->side == TSR_LEFT ? c->m : c->n;
    if (!traits_of(c)->general) return c->n;
    return !traits_of(c)->level3 && is_transposed(c) ? c->n : c->m;
}

int64_t width_of(const struct test_case *c) {
    if (!traits_of(c)->level3 && !is_update(c)) return 1;
    return multiplies_from_right(c) ? c->m : c->n;
}

int64_t depth_of(const struct test_case *c) {
    if (is_square_product(c)) return order_of(c);
    if (traits_of(c)->level3) return c->k;
    if (is_update(c)) return 1;
    return is_transposed(c) ? c->m : c->n;
}

int64_t reach_of(const struct test_case *c) {
    const int64_t most = larger(depth_of(c) - 1, 0);
    if (traits_of(c)->storage == FULL || traits_of(c)->storage == PACKED) return most;
    return smaller(traits_of(c)->general ? c->kl + c->ku : c->k, most);
}

int64_t work_of(const struct test_case *c) { return order_of(c) * (reach_of(c) + 1) * width_of(c); }

int64_t bytes_of(const struct test_case *c) {
    const int64_t elements =
        order_of(c) * (reach_of(c) + 1) + (order_of(c) + depth_of(c)) * width_of(c);
    return elements * element_bytes(c->type);
}

static struct shape whole(int64_t rows, int64_t columns, bool swapped) {
    if (swapped) return (struct shape){columns, rows, rows, columns};
    return (struct shape){rows, columns, columns, rows};
}

struct shape shape_of(const struct test_case *c, enum role role) {
    if (role == ROLE_OUT) role = ROLE_Y;
    struct shape s = role == ROLE_Y ? whole(order_of(c), width_of(c), multiplies_from_right(c))
                                    : whole(role == ROLE_A ? order_of(c) : width_of(c), depth_of(c),
                                            lines_are_columns(c, role));
    if (role != matrix_role(c)) return s;
    if (traits_of(c)->storage == BAND || traits_of(c)->storage == DIAGONALS) {
        s.above = traits_of(c)->general ? c->ku : c->k;
        s.below = traits_of(c)->general ? c->kl : c->k;
    }
    if (traits_of(c)->general) return s;
    if (c->uplo == TSR_LOWER)
        s.above = 0;
    else
        s.below = 0;
    return s;
}

struct span span_of_line(const struct test_case *c, int64_t p) {
    struct shape a = shape_of(c, ROLE_A);
    if (is_square_product(c) && !traits_of(c)->triangular) a.above = a.below = a.above + a.below;
    const bool column = lines_are_columns(c, ROLE_A);
    return (struct span){larger(p - (column ? a.above : a.below), 0),
                         smaller(p + (column ? a.below : a.above), depth_of(c) - 1)};
}
