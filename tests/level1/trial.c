/* An operand lies flush against an unreadable page, or askew. Its gaps and margins hold signalling
 * NaNs, on which any arithmetic raises a flag, and so does whatever else the call must not use. */
#include "case.h"

#include "harness/must.h"
#include "harness/random.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { ROOM = 8 << 20, GUARD = 1 << 20, MARGIN = 256 };

struct array {
    char *start;
    int64_t elements;
    char *low, *high; /* with the margins */
    char *before;     /* a copy of all that */
    struct cell *cells;
};

/* Each operand keeps one room, which holds the longest vector. */
static struct room room_of(int operand) {
    static struct room rooms[2];
    if (!rooms[operand].start) rooms[operand] = room_allocate(ROOM, GUARD);
    return rooms[operand];
}

static struct array array_of(const struct test_case *c, int operand, int64_t elements) {
    const int64_t bytes = elements * element_bytes(c->type);
    const int64_t skew =
        (int64_t)(hash_pair(c->seed, operand + c->threads) % 16) * real_bytes(c->type);
    struct array a = {.elements = elements};
    a.start = place_in_room(room_of(operand), c->placement, bytes, MARGIN + skew);
    a.low = c->placement == AT_START ? a.start : a.start - MARGIN;
    a.high = a.start + bytes + (c->placement == AT_END ? 0 : MARGIN);
    fill_with_nans(c->type, SIGNALLING, a.low, a.high - a.low);
    return a;
}

static int64_t extent_of(int64_t n, int64_t inc) { return n > 0 ? (n - 1) * llabs(inc) + 1 : 0; }

static char *element_at(const struct test_case *c, char *start, int64_t inc, int64_t i) {
    return start + (inc < 0 ? i + 1 - c->n : i) * inc * element_bytes(c->type);
}

static bool is_zero(struct number v) { return v.re == 0 && v.im == 0; }

static void fill_operands(const struct test_case *c, const struct call *call) {
    const bool combines = c->routine == AXPY || c->routine == AXPBY;
    const bool reads_x = !combines || !is_zero(factor_of(c, ALPHA));
    const bool drops_y = c->routine == COPY || (c->routine == AXPBY && is_zero(factor_of(c, BETA)));
    for (int64_t i = 0; i < c->n; i++) {
        if (takes(c->routine, 'y') && !drops_y)
            number_store(c->type, element_of(c, 1, i), element_at(c, call->y, c->incy, i));
        if (reads_x) number_store(c->type, element_of(c, 0, i), element_at(c, call->x, c->incx, i));
    }
}

static void fill_factors(const struct test_case *c, double alpha[FACTORS], double beta[2]) {
    fill_with_nans(c->type, SIGNALLING, alpha, FACTORS * sizeof *alpha);
    fill_with_nans(c->type, SIGNALLING, beta, 2 * sizeof *beta);
    const enum type type = factor_type(c->routine, c->type, ALPHA);
    const long double flag = factor_of(c, ALPHA).re;
    number_store(type, factor_of(c, ALPHA), alpha);
    number_store(factor_type(c->routine, c->type, BETA), factor_of(c, BETA), beta);
    for (int entry = 1; c->routine == ROTM && entry < FACTORS; entry++)
        if (flag == -1 || flag == (entry == 1 || entry == 4))
            number_store(type, factor_of(c, entry), (char *)alpha + entry * real_bytes(type));
}

static void remember(const struct test_case *c, struct array *a) {
    a->before = memcpy(must_allocate(a->high - a->low, 1), a->low, a->high - a->low);
    a->cells = must_allocate(a->elements, sizeof *a->cells);
    for (int64_t i = 0; i < a->elements; i++) {
        const char *element = a->start + i * element_bytes(c->type);
        if (!is_filler(c->type, element)) a->cells[i].value = number_load(c->type, element);
    }
}

static long double largest_of(enum type type) { return is_single(type) ? FLT_MAX : DBL_MAX; }

/* A result that may be too large for its type may be infinite. */
static bool part_agrees(enum type type, long double got, long double wanted, long double error) {
    if (isinf(got) && isfinite(wanted)) return fabsl(wanted) + error > largest_of(type);
    return ref_part_agrees((double)got, wanted, error);
}

static bool agrees(enum type type, const void *stored, struct cell wanted) {
    const struct number got = number_load(type, stored);
    return part_agrees(type, got.re, wanted.value.re, wanted.error) &&
           (!is_complex(type) || part_agrees(type, got.im, wanted.value.im, wanted.error));
}

static const char *judge_array(const struct test_case *c, const struct array *a) {
    const int64_t size = element_bytes(c->type);
    for (int64_t i = 0; i < a->elements; i++) {
        if (!a->cells[i].written) continue;
        if (!agrees(c->type, a->start + i * size, a->cells[i])) return "a wrong element";
        memcpy(a->before + (a->start - a->low) + i * size, a->start + i * size, size);
    }
    return memcmp(a->before, a->low, a->high - a->low) ? "a store outside the output" : NULL;
}

static uint64_t hash_of(uint64_t digest, enum type type, const void *stored) {
    const struct number value = number_load(type, stored);
    return hash_pair(hash_pair(digest, bits_of((double)value.re)), bits_of((double)value.im));
}

static uint64_t digest_of(const struct test_case *c, const struct call *call) {
    if (gives_index(c->routine))
        return *(int64_t *)call->result + (c->entrance == CBLAS || c->entrance == CBLAS_64);
    if (has_result(c->routine)) return hash_of(0, result_type(c->routine, c->type), call->result);
    uint64_t digest = 0;
    for (int64_t i = 0; i < c->n; i++) {
        digest = hash_of(digest, c->type, element_at(c, call->x, c->incx, i));
        if (takes(c->routine, 'y'))
            digest = hash_of(digest, c->type, element_at(c, call->y, c->incy, i));
    }
    return digest;
}

/* Returns the flags that it raised. */
static int call_in_mode(const struct test_case *c, const struct call *call, const struct array *x,
                        const struct array *y) {
    if (c->gpu) {
        if (call_on_gpu(c, call, (struct bytes){x->low, x->high}, (struct bytes){y->low, y->high}))
            give_up(tsr_last_error());
        return 0;
    }
    tsr_set_num_threads(NULL, c->threads);
    fesetround(c->rounding);
    feclearexcept(FE_ALL_EXCEPT);
    if (make_call(call) != TSR_SUCCESS) give_up(tsr_last_error());
    const int raised = fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    fesetround(FE_TONEAREST);
    return raised;
}

static bool is_expected_result(const struct test_case *c, const struct call *call,
                               struct cell wanted) {
    if (gives_index(c->routine)) return *(int64_t *)call->result == wanted.value.re;
    return agrees(result_type(c->routine, c->type), call->result, wanted);
}

static const char *judge(const struct test_case *c, const struct call *call, struct array *x,
                         struct array *y) {
    remember(c, x);
    if (y != x) remember(c, y);
    const int64_t size = element_bytes(c->type);
    struct cell wanted = {0};
    if (has_result(c->routine))
        wanted = expected_result(c, call);
    else
        expect_update(c, x->cells + ((char *)call->x - x->start) / size,
                      y->cells + ((char *)call->y - y->start) / size);
    const int raised = call_in_mode(c, call, x, y);

    const enum type gives = result_type(c->routine, c->type);
    const char *problem = judge_array(c, x);
    if (!problem && y != x) problem = judge_array(c, y);
    if (has_result(c->routine) && !is_expected_result(c, call, wanted)) problem = "a wrong result";
    if (raised && c->data != SPECIAL && fabsl(wanted.value.re) + wanted.error <= largest_of(gives))
        problem = "a flag on clean input";
    free(x->before);
    free(x->cells);
    if (y != x) {
        free(y->before);
        free(y->cells);
    }
    return problem;
}

static struct verdict try_case(const struct test_case *given, bool asks_oracle) {
    struct test_case c = *given;
    if (!takes(c.routine, 'y')) c.incy = 0;
    const int64_t x_at = c.shift < 0 ? -c.shift : 0, y_at = c.shift > 0 ? c.shift : 0;
    const int64_t x_end = x_at + extent_of(c.n, c.incx), y_end = y_at + extent_of(c.n, c.incy);
    struct array x = array_of(&c, 0, c.shared && y_end > x_end ? y_end : x_end);
    struct array y = c.shared ? x : array_of(&c, 1, y_end);
    double alpha[FACTORS], beta[2], result[2] = {NAN, NAN};
    const struct call call = {.routine = c.routine,
                              .type = c.type,
                              .entrance = c.entrance,
                              .n = c.n,
                              .incx = c.incx,
                              .incy = c.incy,
                              .x = x.start + x_at * element_bytes(c.type),
                              .y = y.start + y_at * element_bytes(c.type),
                              .alpha = alpha,
                              .beta = beta,
                              .result = result};
    fill_operands(&c, &call);
    fill_factors(&c, alpha, beta);
    const char *problem = NULL;
    if (asks_oracle)
        problem = judge(&c, &call, &x, c.shared ? &x : &y);
    else
        call_in_mode(&c, &call, &x, &y);
    struct verdict verdict = {.digest = digest_of(&c, &call)};
    if (problem) snprintf(verdict.problem, PROBLEM_SIZE, "%s", problem);
    return verdict;
}

struct verdict check_case(const struct test_case *given) {
    return try_case(given, true);
}
uint64_t digest_case(const struct test_case *given) { return try_case(given, false).digest; }
