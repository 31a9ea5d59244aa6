#include "suites.h"

#define R(routine) (1ULL << (routine))
#define MATVECS (R(GEMV) | R(SYMV) | R(COMPLEX_SYMV) | R(TRMV) | R(TBMV))
#define MIRRORED (R(SYMM) | R(HEMM))

struct bounds {
    int64_t low, high;
};

static const struct suite {
    const char *name;
    uint64_t routines;
    int64_t draws; /* for each routine, type and form */
    struct bounds m, n, k, count, groups;
    bool square; /* m, n and k are one power of two, mostly without padding */
} suites[] = {
    {"matvec_small", MATVECS, 24, {0, 40}, {0, 40}, {0, 12}, {0, 12}, {1, 1}, false},
    {"matvec_many", MATVECS, 3, {1, 12}, {1, 12}, {0, 4}, {300, 1500}, {1, 1}, false},
    {"matvec_large", MATVECS, 2, {200, 700}, {200, 700}, {0, 90}, {1, 5}, {1, 1}, false},
    {"product_tiny", R(GEMM), 100, {0, 9}, {0, 9}, {0, 9}, {0, 9}, {1, 4}, false},
    {"product_small", R(GEMM), 60, {1, 70}, {1, 40}, {1, 40}, {1, 5}, {1, 3}, false},
    {"product_square", R(GEMM), 60, {1, 5}, {0, 0}, {0, 0}, {1, 20}, {1, 2}, true},
    {"product_many", R(GEMM), 4, {1, 9}, {1, 9}, {1, 9}, {300, 2500}, {1, 40}, false},
    {"product_groups", R(GEMM), 2, {8, 20}, {8, 20}, {8, 20}, {3, 3}, {100, 300}, false},
    {"product_deep", R(GEMM), 14, {1, 12}, {1, 12}, {14, 300}, {2, 30}, {1, 3}, false},
    {"product_large", R(GEMM), 2, {60, 200}, {60, 200}, {60, 300}, {1, 5}, {1, 4}, false},
    {"product_mirrored_small", MIRRORED, 30, {0, 40}, {0, 40}, {0, 0}, {0, 12}, {1, 1}, false},
    {"product_mirrored_skinny", MIRRORED, 4, {100, 300}, {1, 8}, {0, 0}, {1, 7}, {1, 1}, false},
    {"solve_small", R(TRSM), 48, {0, 40}, {0, 40}, {0, 0}, {0, 12}, {1, 1}, false},
    {"solve_many", R(TRSM), 4, {1, 9}, {1, 9}, {0, 0}, {300, 1500}, {1, 1}, false},
    {"solve_large", R(TRSM), 6, {65, 200}, {1, 90}, {0, 0}, {1, 5}, {1, 1}, false},
    {"product_packed", R(GEMM), 4, {28, 66}, {1, 12}, {28, 66}, {2, 3}, {1, 1}, false},
};

static int64_t draw(struct bounds b, uint64_t *random) {
    return random_between(random, b.low, b.high);
}

static void draw_case(const struct suite *suite, bool cpu, struct batch_case *b, uint64_t *random) {
    struct test_case *c = &b->c;
    set_flags(c, random_between(random, 0, FLAG_CYCLE - 1));
    c->m = draw(suite->m, random);
    c->n = draw(suite->n, random);
    c->k = draw(suite->k, random);
    if (suite->square) c->m = c->n = c->k = 1 << c->m;
    if (!takes(c, 'm')) c->m = c->n;
    if (!takes(c, 'k')) c->k = 0;
    b->count = draw(suite->count, random);
    b->groups = b->form == GROUPED ? draw(suite->groups, random) : 1;
    if (!suite->square || random_between(random, 0, 3) == 0) draw_strides(c, random);
    draw_numbers(c, random);
    /* Members that share an operand would not be scaled to match, nor have exact solutions. */
    if (c->data == DATA_GRADED || is_solve(c) || (!cpu && !has_clean_input(c)))
        c->data = DATA_REALS;
    if (!cpu) {
        draw_device_settings(c, random);
        return;
    }
    if (c->data == DATA_INTEGERS && random_between(random, 0, 3)) c->data = DATA_REALS;
    draw_cpu_settings(c, random);
    c->pad_a = larger(c->pad_a, 0);
    c->pad_b = larger(c->pad_b, 0);
    c->pad_c = larger(c->pad_c, 0);
    if (!batch_exists(c, b->form)) c->entrance = NATIVE;
    if (c->entrance == NATIVE) c->wide = false;
}

/* For any width of vector, the heights give a part of one, half of one, and 1 to 4, some of which
 * overlap. */
void for_each_register_block(const struct selection *selection, batch_visitor *visit,
                             void *context) {
    static const int64_t heights[] = {1, 2, 3, 4, 5, 7, 8, 11, 16, 23, 32, 41, 63};
    static const int64_t widths[] = {1, 2, 3, 4, 5, 6, 11};
    static const int64_t betas[] = {SCALAR_ZERO, SCALAR_ONE, SCALAR_ANY};
    static const struct suite rest = {.k = {1, 9}, .count = {2, 5}, .groups = {1, 1}};
    for (int64_t i = 0; i < (int64_t)(TYPES * COUNT(heights) * COUNT(widths) * COUNT(betas)); i++) {
        uint64_t random = hash_pair(selection->seed, i);
        struct batch_case b = {plain_case(GEMM, i % TYPES, 0),
                               .form = random_between(&random, 0, FORMS - 1)};
        draw_case(&rest, true, &b, &random);
        b.c.beta = betas[i / TYPES % COUNT(betas)];
        b.c.n = widths[i / TYPES / COUNT(betas) % COUNT(widths)];
        b.c.m = heights[i / TYPES / COUNT(betas) / COUNT(widths)];
        b.c.alpha = SCALAR_ANY;
        b.c.data = DATA_REALS;
        if (b.c.entrance == CBLAS_ROWS) {
            b.c.entrance = NATIVE;
            b.c.wide = false;
        }
        visit(&b, context);
    }
}

const char *batch_suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

void for_each_batch_of_suite(const struct selection *selection, int64_t suite, batch_visitor *visit,
                             void *context) {
    const struct suite *s = &suites[suite];
    for (int64_t kind = 0; kind < (int64_t)ALL_ROUTINES * TYPES * FORMS; kind++) {
        const struct batch_case base = {
            .c = plain_case(kind / FORMS / TYPES, kind / FORMS % TYPES, 0), .form = kind % FORMS};
        if (!(s->routines & R(base.c.routine)) || !batch_exists(&base.c, base.form)) continue;
        const uint64_t stream = hash_pair(hash_pair(selection->seed, suite), kind);
        for (int64_t i = 0; i < sample_rounds(selection) * s->draws; i++) {
            uint64_t random = hash_pair(stream, i);
            if (!is_in_sample(selection, &random)) continue;
            struct batch_case b = base;
            draw_case(s, selection->cpu, &b, &random);
            if (work_of(&b.c) * (b.count + b.groups - 1) <= selection->max_work) visit(&b, context);
        }
    }
}
