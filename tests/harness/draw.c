#include "draw.h"

#include "random.h"
#include "values.h"

static int64_t next_digit(int64_t *number, int64_t base) {
    const int64_t digit = *number % base;
    *number /= base;
    return digit;
}

void set_flags(struct test_case *c, int64_t combination) {
    if (takes(c, 'u')) c->uplo = next_digit(&combination, 2);
    if (takes(c, 's')) c->side = next_digit(&combination, 2);
    if (takes(c, 'd')) c->diag = next_digit(&combination, 2);
    if (takes(c, 't')) c->trans = next_digit(&combination, 3);
    if (takes(c, 'T')) c->trans_b = next_digit(&combination, 3);
    /* A complex rank-k update has only the transpose that suits its symmetry. */
    if (traits_of(c)->operation >= RANK_K && is_complex(c->type) && c->trans != TSR_NO_TRANS)
        c->trans = is_hermitian(c) ? TSR_CONJ_TRANS : TSR_TRANS;
}

void draw_strides(struct test_case *c, uint64_t *random) {
    static const int64_t pads[] = {0, 0, 0, 1, 2, 3, 7, 16};
    static const int64_t increments[] = {1, 1, 1, 1, 1, -1, 2, -2, 3, -5};
    if (traits_of(c)->storage != PACKED) c->pad_a = PICK(random, pads);
    if (traits_of(c)->level3) {
        c->pad_b = PICK(random, pads);
        c->pad_c = PICK(random, pads);
        return;
    }
    c->incx = PICK(random, increments);
    if (takes(c, 'X')) c->incy = PICK(random, increments);
    if (takes(c, 'Y')) c->incz = random_between(random, 0, 4) ? PICK(random, increments) : 0;
}

void draw_aliasing(struct test_case *c, uint64_t *random) {
    enum { SET_PERIOD = 4096, MOST_LINES = 600 }; /* the L1 cache's; each line then takes a page */
    if (traits_of(c)->storage != FULL || larger(larger(c->m, c->n), c->k) > MOST_LINES) return;
    if (random_between(random, 0, 19)) return;
    c->pad_a = -SET_PERIOD / element_bytes(c->type);
    if (traits_of(c)->level3) c->pad_b = c->pad_c = c->pad_a;
}

static int64_t draw_data(const struct test_case *c, uint64_t *random) {
    static const int64_t kinds[] = {DATA_INTEGERS, DATA_INTEGERS, DATA_INTEGERS, DATA_INTEGERS,
                                    DATA_REALS,    DATA_REALS,    DATA_REALS,    DATA_GRADED,
                                    DATA_INF_IN_X, DATA_INF_IN_X, DATA_ZERO_A,   DATA_ZERO_X};
    int64_t data = PICK(random, kinds);
    /* Arithmetic on NaN is slow in long double, and a large case is too dear to spend on it. */
    if (work_of(c) > 200000 && data >= DATA_INF_IN_X && random_between(random, 0, 3))
        data = DATA_INTEGERS;
    if (work_of(c) > 10000000) data = random_between(random, DATA_REALS, DATA_INTEGERS);
    if (!is_solve(c) || data != DATA_INTEGERS) return data;
    /* The right-hand side of an exact solution takes a whole product to make. */
    if (work_of(c) > 400000) return DATA_REALS;
    return c->diag == TSR_NON_UNIT && random_between(random, 0, 1) ? DATA_EXTREME : DATA_INTEGERS;
}

void draw_numbers(struct test_case *c, uint64_t *random) {
    static const int64_t scalars[] = {SCALAR_ZERO, SCALAR_ONE, SCALAR_ANY,
                                      SCALAR_ANY,  SCALAR_I,   SCALAR_ONE_PLUS_I};
    enum { LAST_REAL = 3, LAST = COUNT(scalars) - 1 };
    c->seed = random_between(random, 1, 999999);
    c->data = draw_data(c, random);
    if (!takes(c, 'a')) return;
    const bool may_vanish = work_of(c) <= 10000000 && random_between(random, 0, 3) == 0;
    c->alpha = scalars[random_between(random, !may_vanish, has_real_alpha(c) ? LAST_REAL : LAST)];
    if (takes(c, 'b'))
        c->beta = scalars[random_between(random, 0, has_real_beta(c) ? LAST_REAL : LAST)];
}

void draw_entrance(struct test_case *c, enum entrance last, uint64_t *random) {
    c->entrance = random_between(random, has_conj_no_trans(c) ? FORTRAN : NATIVE, last);
    c->wide = random_between(random, 0, 2) == 0;
    if (case_exists(c)) return;
    c->entrance = NATIVE;
    c->wide = false;
}

void draw_conjugates(struct test_case *c, uint64_t *random) {
    if (c->entrance == NATIVE || (traits_of(c)->operation >= RANK_K && is_complex(c->type))) return;
    if (takes(c, 't') && c->trans == TSR_NO_TRANS && random_between(random, 0, 1))
        c->trans = CONJ_NO_TRANS;
    if (takes(c, 'T') && c->trans_b == TSR_NO_TRANS && random_between(random, 0, 1))
        c->trans_b = CONJ_NO_TRANS;
}

void draw_cpu_settings(struct test_case *c, uint64_t *random) {
    draw_entrance(c, CBLAS_ROWS, random);
    draw_aliasing(c, random);
    c->threads = random_between(random, 1, 3);
    c->batch_invariant = c->routine == GEMM && random_between(random, 0, 2) == 0;
    if (random_between(random, 0, 4) == 0) c->mode = random_between(random, MODE_UP, MODES - 1);
    if (c->mode == MODE_FLUSH && c->data == DATA_REALS) c->data = DATA_TINY;
    if (c->data == DATA_EXTREME) c->mode = MODE_NEAREST;
}

void draw_device_settings(struct test_case *c, uint64_t *random) {
    if (takes(c, 'a')) c->device_scalars = random_between(random, 0, 1);
    c->given_workspace = random_between(random, 0, 3) != 0;
    c->batch_invariant = c->routine == GEMM && random_between(random, 0, 2) == 0;
}
