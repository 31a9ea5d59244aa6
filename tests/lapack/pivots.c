/* The pivots that a case passes, and matrices whose pivots are known beforehand. */
#include "harness/must.h"
#include "trial.h"

/* From low to high, both included. */
static int64_t chosen(const struct lapack_case *c, int64_t step, int64_t low, int64_t high) {
    return low + (int64_t)(bits_for(c, SLOT_PIVOTS, step, 0) % (high - low + 1));
}

static void fill_ldl_pivots(const struct lapack_case *c, int32_t *pivots) {
    const int64_t n = c->n;
    int64_t done = 0;
    while (done < n) {
        const bool is_pair = done + 1 < n && bits_for(c, SLOT_PIVOTS, done, 1) % 3 == 0;
        const int64_t other = chosen(c, done, done + is_pair, n - 1);
        const int32_t number = (int32_t)(c->uplo == TSR_LOWER ? other + 1 : n - other);
        for (int rows = is_pair ? 2 : 1; rows > 0; rows--, done++)
            pivots[c->uplo == TSR_LOWER ? done : n - 1 - done] = is_pair ? -number : number;
    }
}

/* Any number but 0 fixes a column. A third of the cases have some. */
static int32_t column_mark(const struct lapack_case *c, int64_t j) {
    static const int32_t marks[] = {1, 7, -3};
    return c->seed % 3 == 0 && chosen(c, j, 0, 3) == 0 ? marks[j % COUNT(marks)] : 0;
}

void fill_pivots(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    int32_t *pivots = pivots_in(t, ON_ENTRY);
    const int64_t count = t->slots[SLOT_PIVOTS].rows;
    if (has_reflectors(c)) {
        for (int64_t j = 0; j < count; j++) pivots[j] = column_mark(c, j);
    } else if (action_of(c) == EXCHANGES) {
        for (int64_t k = c->k1; k <= c->k2; k++)
            pivots[c->k1 - 1 + (k - c->k1) * llabs(c->incx)] = (int32_t)chosen(c, k, 1, c->m);
    } else if (takes_factors(c) && is_indefinite(c)) {
        fill_ldl_pivots(c, pivots);
    } else if (takes_factors(c)) {
        const int64_t below = shape_of_a(c).below;
        for (int64_t k = 0; k < count; k++)
            pivots[k] = (int32_t)chosen(c, k, k, smaller(k + below, c->n - 1)) + 1;
    }
}

/* ---- LU ----
 *
 * A = P(1) L(1) P(2) L(2) ... U, where each column of U has one element beside its diagonal. All
 * numbers are small multiples of a quarter, and the pivots are 1 or 2 times a unit, so elimination
 * is exact in any order. Candidates after the pivot may be as large as it, and those before it are
 * smaller. In a band, each row stays within a group so short that A keeps to the band. */

static struct value product(struct value a, struct value b) {
    return (struct value){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static struct value pick(const struct lapack_case *c, const struct value choices[8], int64_t i,
                         int64_t j) {
    return choices[bits_for(c, SLOT_A, i, j) % (is_complex(c->type) ? 8 : 4)];
}

/* x += factor times column k of L, below its 1. */
static void add_multipliers(const struct lapack_trial *t, int64_t k, struct value factor,
                            struct value *x) {
    static const struct value smaller_ones[] = {{0, 0},   {0.5, 0},  {-0.5, 0},   {0.75, 0},
                                                {0, 0.5}, {0, -0.5}, {0.25, 0.5}, {-0.5, 0.25}};
    static const struct value up_to_ties[] = {{1, 0}, {-1, 0}, {0.5, 0},   {0, 0},
                                              {0, 1}, {0, -1}, {0.5, 0.5}, {-0.75, 0.25}};
    const struct lapack_case *c = &t->c;
    if (fails_at_step(c, k)) return;
    const int64_t last = ref_last_row(&t->slots[SLOT_A].region[ON_ENTRY], k);
    for (int64_t i = k + 1; i <= last; i++) {
        const struct value l = pick(c, i < t->wanted_pivots[k] ? smaller_ones : up_to_ties, i, k);
        x[i].re += product(l, factor).re;
        x[i].im += product(l, factor).im;
    }
}

/* Column j of A goes to x, from row `top` on. */
static void make_exact_column(const struct lapack_trial *t, int64_t j, int64_t top,
                              struct value *x) {
    static const struct value of_u[] = {{1, 0}, {-1, 0}, {2, 0}, {-2, 0},
                                        {0, 1}, {0, -1}, {0, 2}, {0, -2}};
    const struct lapack_case *c = &t->c;
    const int64_t steps = smaller(c->m, c->n), earlier = smaller(j, steps);
    int64_t beside = shape_of_a(c).above > 0 ? j - 1 : -1;
    if (form_of(c) == DENSE && earlier > 0) beside = chosen(c, steps + j, 0, earlier - 1);
    for (int64_t k = smaller(j, steps - 1); k >= top; k--) {
        if (k == beside || (k == j && !fails_at_step(c, k))) {
            x[k] = pick(c, of_u, k, j);
            add_multipliers(t, k, x[k], x);
        }
        const struct value kept = x[k];
        x[k] = x[t->wanted_pivots[k] - 1];
        x[t->wanted_pivots[k] - 1] = kept;
    }
}

void plan_exact_lu(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct shape_of_a shape = shape_of_a(c);
    const int64_t steps = smaller(c->m, c->n);
    const int64_t group =
        form_of(c) == DENSE ? c->m : larger(smaller(shape.below + 1, shape.above), 1);
    t->wanted_pivots = must_allocate(steps, sizeof(int32_t));
    for (int64_t k = 0; k < steps; k++) {
        const int64_t last = smaller((k / group + 1) * group, c->m) - 1;
        t->wanted_pivots[k] = (int32_t)(fails_at_step(c, k) ? k : chosen(c, k, k, last)) + 1;
    }
    if (c->data == KIND_EXACT) t->wanted_info = 0;

    const struct stored *a = &t->slots[SLOT_A];
    const struct ref_layout *band = &a->region[ON_ENTRY];
    struct value *x = must_allocate(c->m, sizeof *x);
    for (int64_t j = 0; j < c->n; j++) {
        make_exact_column(t, j, ref_first_row(band, j), x);
        for (int64_t i = ref_first_row(band, j); i <= ref_last_row(band, j); i++) {
            value_store(c->type, x[i], false, element_in(a, ON_ENTRY, i, j));
            x[i] = (struct value){0, 0};
        }
    }
    free(x);
}

/* ---- QR with pivoted columns ----
 *
 * A is diagonal, so no step changes the norm of a column that remains, and the norms are powers of
 * two. Each step takes the first of the largest, and exchanges it with the column in its place. */

static double planned_norm(const struct lapack_case *c, int64_t column) {
    return column < c->m ? (double)(1 << bits_for(c, SLOT_A, column, column) % 3) : 0;
}

static void exchange(int32_t *order, int64_t i, int64_t j) {
    const int32_t kept = order[i];
    order[i] = order[j];
    order[j] = kept;
}

void plan_exact_pivoted_qr(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct stored *a = &t->slots[SLOT_A];
    EACH_IN_REGION(i, j, &a->region[ON_ENTRY]) {
        const struct value v = {i == j ? planned_norm(c, j) : 0, 0};
        value_store(c->type, v, false, element_in(a, ON_ENTRY, i, j));
    }

    int32_t *order = must_allocate(c->n, sizeof *order);
    int64_t fixed = 0;
    for (int64_t j = 0; j < c->n; j++) {
        order[j] = (int32_t)j + 1;
        if (pivots_in(t, ON_ENTRY)[j] != 0) exchange(order, j, fixed++);
    }
    /* A fixed column of zeros takes a row from another, and so changes its norm. */
    if (fixed > 0 && c->n > c->m) {
        free(order);
        return;
    }
    for (int64_t k = fixed; k < smaller(c->m, c->n); k++) {
        int64_t best = k;
        for (int64_t j = k + 1; j < c->n; j++)
            if (planned_norm(c, order[j] - 1) > planned_norm(c, order[best] - 1)) best = j;
        exchange(order, k, best);
    }
    t->wanted_pivots = order;
}
