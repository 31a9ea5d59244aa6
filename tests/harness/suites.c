#include "suites.h"

#include "random.h"

#include <string.h>

/* Either anywhere in the range, or within one of a multiple of 16, 64 or 256 in it: every vector
 * width, panel, tile and block ends at such a place. */
static int64_t draw_size(uint64_t *random, int64_t low, int64_t high) {
    static const int64_t multiples[] = {1, 1, 16, 64, 256};
    const int64_t size = random_between(random, low, high), multiple = PICK(random, multiples);
    const int64_t edge =
        (size + multiple / 2) / multiple * multiple + random_between(random, -1, 1);
    return edge >= low && edge <= high ? edge : size;
}

/* Each sets the sizes of its suite's shape number index. */
typedef void shape_maker(struct test_case *c, int64_t index, uint64_t *random);

static void dense_small(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = index <= 40 ? index : draw_size(random, 41, 100);
}

/* Past the stack buffers and into several tasks. */
static void dense_medium(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = index % 4 == 3 ? draw_size(random, 300, 600) : draw_size(random, 100, 300);
}

static void dense_large(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = draw_size(random, 600, index % 2 ? 2100 : 1100);
}

/* Enough for a GPU of 132 multiprocessors to take larger cells. */
static void dense_huge(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    c->n = draw_size(random, 8400, 9000);
}

static const int64_t band_widths[] = {0,  1,  2,  3,  4,  5,  7,  8,  9,  15,
                                      16, 17, 31, 32, 33, 63, 64, 65, 130};

static int64_t draw_band_width(uint64_t *random, int64_t most) {
    const int64_t listed = PICK(random, band_widths);
    return listed <= most && random_between(random, 0, 2) ? listed
                                                          : random_between(random, 0, most);
}

/* Each listed width, with n below it, near it, and a few vectors above it. */
static void band_small(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = band_widths[index % COUNT(band_widths)];
    c->n = index < COUNT(band_widths) ? random_between(random, 0, c->k + 18)
                                      : draw_size(random, c->k, c->k + 150);
}

/* Every width that may have a kernel of its own, and n on both sides of where that takes over. */
static void band_narrow(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = index;
    c->n = draw_size(random, 6 * c->k + 1, 10 * c->k + 150);
}

static void band_long(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_band_width(random, index % 2 ? 140 : 20);
    c->n = draw_size(random, 200, c->k > 20 ? 2500 : 9000);
}

static void band_wide(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_size(random, 130, 700);
    c->n = index % 2 ? draw_size(random, c->k, 1500) : draw_size(random, 100, c->k);
}

static void band_huge(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_band_width(random, index % 4 ? 9 : 40);
    c->n = draw_size(random, 90000, 140000);
}

/* Long enough for a GPU of 132 multiprocessors to go along the rows. */
static void band_long_and_wide(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = index % 2 ? draw_size(random, 130, 260) : draw_size(random, 30, 130);
    c->n = draw_size(random, 34000, 36000);
}

static void set_product(struct test_case *c, int64_t order, int64_t width) {
    c->m = c->side == TSR_LEFT ? order : width;
    c->n = c->side == TSR_LEFT ? width : order;
}

static void product_small(struct test_case *c, int64_t index, uint64_t *random) {
    set_product(c, index, random_between(random, 0, random_between(random, 0, 3) ? 20 : 70));
}

/* Across the blocks of 256 terms, and the row and column blocks. */
static void product_blocked(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 60, index % 2 ? 560 : 280);
    set_product(c, order, draw_size(random, 30, index % 2 ? 150 : 420));
}

static void product_skinny(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 200, index % 4 ? 540 : 1100);
    set_product(c, order, random_between(random, 1, index % 2 ? 70 : 10));
}

static void product_wide(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 1, index % 2 ? 90 : 12);
    set_product(c, order, draw_size(random, 400, 5000));
}

static void product_large(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 520, 1050);
    set_product(c, order, draw_size(random, 150, index % 2 ? 300 : 800));
}

static void product_huge(struct test_case *c, int64_t index, uint64_t *random) {
    set_product(c, draw_size(random, 5900, 6200), 2 + index);
}

enum {
    DENSE = 1 << SYMV | 1 << SYMV_INTO | 1 << TRMV | 1 << TRMV_INTO,
    BANDED = 1 << TBMV | 1 << TBMV_INTO | 1 << TBMV_DIA,
    PRODUCTS = 1 << SYMM | 1 << HEMM,
    ALL_TYPES = (1 << TYPES) - 1
};

/* For each routine and type, each of the shapes is drawn with so many combinations of flags.
 * The CPU leaves out the suites whose names start with "device". */
static const struct suite {
    const char *name;
    shape_maker *make_shape;
    unsigned routines, types;
    int64_t shapes, flags;
} suites[] = {
    {"dense_small", dense_small, DENSE, ALL_TYPES, 48, ALL_FLAGS},
    {"dense_medium", dense_medium, DENSE, ALL_TYPES, 4, ALL_FLAGS},
    {"dense_large", dense_large, DENSE, ALL_TYPES, 2, 1},
    {"band_small", band_small, BANDED, ALL_TYPES, 2 * COUNT(band_widths), ALL_FLAGS},
    {"band_narrow", band_narrow, BANDED, ALL_TYPES, 18, ALL_FLAGS},
    {"band_narrow_more", band_narrow, BANDED, ALL_TYPES, 68, 1},
    {"band_long", band_long, BANDED, ALL_TYPES, 4, ALL_FLAGS},
    {"band_wide", band_wide, BANDED, ALL_TYPES, 2, 3},
    {"band_huge", band_huge, BANDED, ALL_TYPES, 2, 1},
    {"product_small", product_small, PRODUCTS, ALL_TYPES, 70, 8},
    {"product_blocked", product_blocked, PRODUCTS, ALL_TYPES, 3, 4},
    {"product_skinny", product_skinny, PRODUCTS, ALL_TYPES, 6, 4},
    {"product_wide", product_wide, PRODUCTS, ALL_TYPES, 2, 4},
    {"product_large", product_large, PRODUCTS, ALL_TYPES, 2, 1},
    {"product_huge", product_huge, 1 << SYMM, 1 << TYPE_S, 1, 1},
    {"device_dense_huge", dense_huge, 1 << SYMV | 1 << TRMV, 1 << TYPE_D, 1, 1},
    {"device_band_huge", band_long_and_wide, 1 << TBMV | 1 << TBMV_INTO, ALL_TYPES, 2, 2},
};

void set_flags(struct test_case *c, int64_t combination) {
    c->uplo = combination % 2;
    if (traits_of(c)->level3) c->side = combination / 2 % 2;
    if (traits_of(c)->triangular) {
        c->diag = combination / 2 % 2;
        c->trans = combination / 4 % 3;
    }
}

void draw_strides(struct test_case *c, uint64_t *random) {
    static const int64_t pads[] = {0, 0, 0, 1, 2, 3, 7, 16};
    static const int64_t increments[] = {1, 1, 1, 1, 1, -1, 2, -2, 3, -5};
    c->pad_a = PICK(random, pads);
    if (traits_of(c)->level3) {
        c->pad_b = PICK(random, pads);
        c->pad_c = PICK(random, pads);
        return;
    }
    c->incx = PICK(random, increments);
    if (!traits_of(c)->triangular || traits_of(c)->into) c->incy = PICK(random, increments);
    if (c->routine == SYMV_INTO)
        c->incz = random_between(random, 0, 4) ? PICK(random, increments) : 0;
}

static void draw_numbers(struct test_case *c, uint64_t *random) {
    static const int64_t data[] = {DATA_INTEGERS, DATA_INTEGERS, DATA_INTEGERS, DATA_INTEGERS,
                                   DATA_REALS,    DATA_REALS,    DATA_REALS,    DATA_GRADED,
                                   DATA_INF_IN_X, DATA_INF_IN_X, DATA_ZERO_A,   DATA_ZERO_X};
    static const int64_t scalars[] = {SCALAR_ZERO, SCALAR_ONE, SCALAR_ANY,
                                      SCALAR_ANY,  SCALAR_I,   SCALAR_ONE_PLUS_I};
    c->seed = random_between(random, 1, 999999);
    c->data = PICK(random, data);
    /* Arithmetic on NaN is slow in long double, and a large case is too dear to spend on it. */
    if (work_of(c) > 200000 && c->data >= DATA_INF_IN_X && random_between(random, 0, 3))
        c->data = DATA_INTEGERS;
    if (work_of(c) > 10000000) c->data = random_between(random, DATA_REALS, DATA_INTEGERS);
    if (traits_of(c)->triangular) return;
    const int64_t last = is_complex(c->type) ? COUNT(scalars) - 1 : 3;
    const bool may_vanish = work_of(c) <= 10000000 && random_between(random, 0, 3) == 0;
    c->alpha = scalars[random_between(random, may_vanish ? 0 : 1, last)];
    c->beta = scalars[random_between(random, 0, last)];
}

static void draw_cpu_settings(struct test_case *c, uint64_t *random) {
    if (!traits_of(c)->into) c->entrance = random_between(random, 0, ENTRANCES - 1);
    c->threads = random_between(random, 1, 3);
    if (random_between(random, 0, 4) == 0) c->mode = random_between(random, MODE_UP, MODES - 1);
    if (c->mode == MODE_FLUSH && c->data == DATA_REALS) c->data = DATA_TINY;
}

static void draw_device_settings(struct test_case *c, uint64_t *random) {
    if (!traits_of(c)->triangular) c->device_scalars = random_between(random, 0, 1);
    c->given_workspace = random_between(random, 0, 3) != 0;
}

static void visit_routine(const struct selection *selection, const struct suite *suite,
                          struct test_case base, case_visitor *visit, void *context) {
    uint64_t stream = hash_pair(selection->seed, suite - suites);
    stream = hash_pair(stream, base.routine * TYPES + base.type);
    const int64_t first_flags = random_between(&stream, 0, ALL_FLAGS - 1);
    const int64_t rounds = (selection->percent + 99) / 100;
    for (int64_t draw = 0; draw < rounds * suite->shapes * suite->flags; draw++) {
        uint64_t random = hash_pair(stream, draw);
        if (random_between(&random, 0, 100 * rounds - 1) >= selection->percent) continue;
        struct test_case c = base;
        set_flags(&c, first_flags + draw);
        suite->make_shape(&c, draw / suite->flags % suite->shapes, &random);
        draw_strides(&c, &random);
        draw_numbers(&c, &random);
        (selection->cpu ? draw_cpu_settings : draw_device_settings)(&c, &random);
        if (work_of(&c) <= selection->max_work) visit(&c, context);
    }
}

static bool is_named(const struct suite *suite, const char *prefix) {
    return strncmp(suite->name, prefix, strlen(prefix)) == 0;
}

void for_each_case(const struct selection *selection, case_visitor *visit, void *context) {
    for (const struct suite *suite = suites; suite < suites + COUNT(suites); suite++) {
        const char *prefix = selection->suite ? selection->suite : "";
        if (!is_named(suite, prefix) || (selection->cpu && is_named(suite, "device"))) continue;
        for (enum routine routine = 0; routine < ROUTINES; routine++) {
            for (enum type type = 0; type < TYPES; type++) {
                const struct test_case base = plain_case(routine, type, 0);
                if (suite->routines >> routine & suite->types >> type & 1 && case_exists(&base))
                    visit_routine(selection, suite, base, visit, context);
            }
        }
    }
}
