#include "suites.h"

#include "harness/guarded.h"
#include "harness/random.h"

struct range {
    int64_t least, most;
};

/* ---- Which routines a suite has ---- */

static bool is_any(const struct lapack_routine *r) { return r != NULL; }
static bool is_dense(const struct lapack_routine *r) { return r->form == DENSE; }
static bool is_banded(const struct lapack_routine *r) { return r->form == BANDED; }
static bool is_narrow(const struct lapack_routine *r) { return r->form != DENSE; }

static bool is_rectangular(const struct lapack_routine *r) {
    return r->method >= BY_QR || r->action == EXCHANGES ||
           (r->method == BY_LU && r->form == DENSE && r->action == FACTORISES);
}

static bool has_sides(const struct lapack_routine *r) {
    return r->action == SOLVES || r->action == DRIVES || r->action == FITS || r->action == APPLIES;
}

/* The ranges pass the thresholds in the families' bits.h. A general matrix may have either size for
 * its rows. The suites that start with `huge` leave the L2 cache. */
static const struct suite {
    const char *name;
    int64_t cases;
    bool (*has)(const struct lapack_routine *routine);
    struct range longer, shorter, sides, band;
} suites[] = {
    {"tiny", 7400, is_any, {0, 9}, {0, 9}, {0, 5}, {0, 5}},
    {"small", 7400, is_any, {5, 40}, {5, 40}, {1, 20}, {0, 20}},
    {"medium", 1480, is_any, {33, 150}, {33, 150}, {1, 70}, {0, 70}},
    {"large", 232, is_dense, {140, 560}, {140, 560}, {1, 100}, {0, 0}},
    {"oblong", 416, is_rectangular, {60, 5000}, {1, 70}, {1, 20}, {0, 0}},
    {"sides", 288, has_sides, {1, 100}, {1, 100}, {60, 1200}, {0, 20}},
    {"narrow_bands", 480, is_narrow, {60, 3000}, {60, 3000}, {1, 9}, {0, 18}},
    {"broad_bands", 240, is_banded, {150, 800}, {150, 800}, {1, 60}, {16, 330}},
    {"huge_square", 116, is_dense, {700, 1300}, {700, 1300}, {1, 200}, {0, 0}},
    {"huge_oblong", 156, is_rectangular, {4000, 40000}, {1, 80}, {1, 20}, {0, 0}},
    {"huge_bands", 48, is_banded, {900, 1800}, {900, 1800}, {1, 100}, {200, 700}},
};

const char *lapack_suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

int64_t lapack_suite_cases(int64_t suite) { return suites[suite].cases; }

/* ---- Sizes ---- */

/* The smaller of two draws, so that small sizes are likelier. Half of them then move to a multiple
 * of a vector's length or of a block's, or next to it. */
static int64_t draw_size(struct range range, uint64_t *random) {
    static const int64_t units[] = {4, 8, 16, 24, 32, 48, 64, 96, 128, 256};
    const int64_t first = random_between(random, range.least, range.most);
    const int64_t second = random_between(random, range.least, range.most);
    const int64_t size = range.most < 50 ? first : smaller(first, second);
    const int64_t unit = PICK(random, units);
    const int64_t edge = (size + unit / 2) / unit * unit + random_between(random, -1, 1);
    const bool is_in_range = edge >= larger(range.least, 2) && edge <= range.most;
    return is_in_range && random_between(random, 0, 1) ? edge : size;
}

static void set_sizes(struct lapack_case *c, bool is_turned, int64_t m, int64_t n) {
    c->m = is_turned ? n : m;
    c->n = is_turned ? m : n;
}

static void draw_reflectors(struct lapack_case *c, const struct suite *suite, uint64_t *random) {
    const int64_t order = larger(c->m, c->n), lines = smaller(c->m, c->n);
    const int64_t fewest = method_of(c) == BY_BLOCK ? smaller(lines, 1) : 0;
    c->k = random_between(random, 0, 1) ? lines : random_between(random, fewest, lines);
    if (action_of(c) == GENERATES) set_sizes(c, is_rowwise(c), order, lines);
    if (action_of(c) == GATHERS) set_sizes(c, false, order, order);
    if (action_of(c) != APPLIES) return;
    const bool is_few = suite->has == has_sides || random_between(random, 0, 1);
    const int64_t others = draw_size(is_few ? suite->sides : suite->shorter, random);
    set_sizes(c, c->side == TSR_RIGHT, order, others);
}

static void draw_exchanges(struct lapack_case *c, uint64_t *random) {
    static const int64_t increments[] = {1, 1, 1, 1, -1, -1, 2, -3, 0};
    c->k1 = random_between(random, 0, 1) ? 1 : random_between(random, 1, larger(c->m, 1));
    c->k2 = random_between(random, 0, 1) ? c->m : random_between(random, c->k1 - 1, c->m);
    c->incx = PICK(random, increments);
}

static void draw_sizes(struct lapack_case *c, const struct suite *suite, uint64_t *random) {
    const int64_t longer = draw_size(suite->longer, random);
    const int64_t shorter = draw_size(suite->shorter, random);
    const bool may_differ = has_argument(c, "m") || has_argument(c, "k") || has_argument(c, "k1");
    const bool differs =
        may_differ && (suite->has == is_rectangular || random_between(random, 0, 2));
    set_sizes(c, random_between(random, 0, 2) == 0, longer, differs ? shorter : longer);
    if (has_argument(c, "k")) draw_reflectors(c, suite, random);
    if (action_of(c) == EXCHANGES) draw_exchanges(c, random);
    if (has_argument(c, "nrhs")) {
        const bool is_one = suite->has != has_sides && random_between(random, 0, 2) == 0;
        c->nrhs = is_one ? 1 : draw_size(suite->sides, random);
    }
    if (has_argument(c, "kd")) c->kd = draw_size(suite->band, random);
    if (has_argument(c, "kl")) {
        c->kl = draw_size(suite->band, random);
        c->ku = random_between(random, 0, 1) ? c->kl : draw_size(suite->band, random);
    }
}

/* ---- The rest ---- */

static int64_t draw_flag(const struct lapack_case *c, const char *name, uint64_t *random) {
    return has_argument(c, name) ? random_between(random, 0, 1) : 0;
}

static void draw_flags(struct lapack_case *c, uint64_t *random) {
    c->side = draw_flag(c, "side", random);
    c->uplo = draw_flag(c, "uplo", random);
    c->diag = draw_flag(c, "diag", random);
    c->direct = draw_flag(c, "direct", random);
    c->storev = draw_flag(c, "storev", random);
    if (has_reflectors(c))
        c->trans =
            draw_flag(c, "trans", random) * (is_complex(c->type) ? TSR_CONJ_TRANS : TSR_TRANS);
    else if (has_argument(c, "trans"))
        c->trans = random_between(random, TSR_NO_TRANS, TSR_CONJ_TRANS);
}

/* Arithmetic on subnormal numbers takes a hundred times as long, so no large case has them. */
static void draw_data(struct lapack_case *c, uint64_t *random) {
    c->seed = random_between(random, 1, 999999);
    const bool is_random = random_between(random, 0, 3) == 0;
    c->data = is_random ? KIND_RANDOM : random_between(random, KIND_GRADED, MATRIX_KINDS - 1);
    const bool may_be_slow = c->data == KIND_SUBNORMAL || c->data == KIND_TINY;
    if (!suits_data(c) || (may_be_slow && lapack_work(c) > 300000)) c->data = KIND_RANDOM;
}

/* The last pad puts all columns into the same cache sets, and then each takes a page. */
static void draw_settings(struct lapack_case *c, uint64_t *random) {
    static const int64_t pads[] = {0, 0, 0, 1, 2, 3, 7, -16};
    static const int64_t spare[] = {0, 0, 1, 5000};
    c->entrance = random_between(random, 0, 2) ? FORTRAN : NATIVE;
    c->wide = c->entrance == FORTRAN && random_between(random, 0, 1);
    c->pad = PICK(random, pads);
    if (larger(larger(c->m, c->n), c->nrhs) <= 600 && random_between(random, 0, 29) == 0)
        c->pad = -4096 / element_bytes(c->type);
    c->placement = random_between(random, 0, PLACEMENTS - 1);
    c->spare_work = c->entrance == FORTRAN && has_argument(c, "lwork") ? PICK(random, spare) : 0;
    c->threads = random_between(random, 1, 3);
    c->batch_invariant = random_between(random, 0, 3) == 0;
}

struct lapack_case draw_lapack_case(int64_t suite, int64_t seed, int64_t index) {
    int64_t members[LAPACK_ROUTINES] = {0}, count = 0;
    for (int64_t routine = 0; routine < LAPACK_ROUTINES; routine++)
        if (suites[suite].has(&lapack_routines[routine])) members[count++] = routine;
    count = larger(count, 1);
    const int64_t place = index % count, round = index / count;
    struct lapack_case c = {members[place], .type = (place + round + seed % TYPES + TYPES) % TYPES};
    if (method_of(&c) == BY_HERMITIAN) c.type = is_single(c.type) ? TYPE_C : TYPE_Z;

    uint64_t random = hash_pair(hash_text(seed, suites[suite].name), index);
    draw_flags(&c, &random);
    draw_sizes(&c, &suites[suite], &random);
    draw_data(&c, &random);
    draw_settings(&c, &random);
    return c;
}

struct lapack_case in_other_settings(const struct lapack_case *c) {
    static const int64_t teams[] = {2, 3, 4, 7};
    uint64_t random = hash_pair(c->seed, c->routine);
    struct lapack_case other = *c;
    draw_settings(&other, &random);
    other.placement = (c->placement + 1) % PLACEMENTS;
    other.far = false;
    other.in_steps = routine_of(c)->steps[0] && !c->in_steps && random_between(&random, 0, 2);
    other.threads = c->threads == 1 ? PICK(&random, teams) : 1;
    other.batch_invariant = !c->batch_invariant;
    return other;
}

struct lapack_case plain_lapack_case(int64_t routine, int64_t type, bool is_turned) {
    struct lapack_case c = {routine, type, .m = 6, .n = 6, .seed = 1 + 4 * is_turned, .threads = 1};
    c.side = has_argument(&c, "side") && is_turned;
    c.uplo = has_argument(&c, "uplo") && is_turned;
    c.storev = has_argument(&c, "storev") && is_turned;
    if (has_argument(&c, "m"))
        set_sizes(&c, action_of(&c) == GENERATES ? is_rowwise(&c) : is_turned, 6, 4);
    if (has_argument(&c, "k")) c.k = 3;
    if (has_argument(&c, "nrhs")) c.nrhs = 2;
    if (has_argument(&c, "kd")) c.kd = 2;
    if (has_argument(&c, "kl")) {
        c.kl = 1 + is_turned;
        c.ku = 2 - is_turned;
    }
    if (action_of(&c) == EXCHANGES) {
        c.k1 = c.incx = 1;
        c.k2 = 3;
    }
    return c;
}
