#include "case.h"

#include "harness/random.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Short lengths cover every mix of pieces, vectors and groups, and the lengths from which loops
 * align. Long ones straddle the first cuts and the use of threads. */
static int64_t draw_length(enum type type, bool is_long, uint64_t *random) {
    static const int64_t short_bytes[] = {64, 64, 256, 600, 1300, 2600};
    static const int64_t long_kib[] = {32, 36, 64, 64, 128, 128, 200, 256, 400, 1024};
    const int64_t size = element_bytes(type);
    if (!is_long) return random_between(random, 1, PICK(random, short_bytes) / size + 1);
    const int64_t middle = PICK(random, long_kib) * 1024 / size;
    return middle + (random_between(random, 0, 1) ? random_between(random, -1, 1)
                                                  : random_between(random, -70, 70));
}

static int64_t draw_increment(const struct test_case *c, uint64_t *random) {
    static const int64_t increments[] = {1, 1, 2, 3, -1, -1, -2, 37};
    const int64_t inc = PICK(random, increments);
    const bool forwards_only = !takes(c->routine, 'y') && c->routine != NRM2;
    return inc > 3 && c->n > 200 ? 2 : forwards_only ? llabs(inc) : inc;
}

void draw_setting(struct test_case *c, uint64_t *random) {
    static const int thread_counts[] = {1, 2, 3, 7};
    do c->entrance = random_between(random, 0, ENTRANCES - 1);
    while (!function_for(routines[c->routine].names[c->type], c->entrance));
    const bool contiguous = random_between(random, 0, 1);
    c->incx = contiguous ? 1 : draw_increment(c, random);
    c->incy = contiguous || random_between(random, 0, 3) == 0 ? c->incx : draw_increment(c, random);
    c->placement = random_between(random, 0, PLACEMENTS - 1);
    c->threads = PICK(random, thread_counts);
}

struct test_case draw_case(enum routine routine, enum type type, uint64_t seed, bool is_long) {
    static const enum data kinds[] = {INTEGERS, INTEGERS, REALS,   REALS,  REALS,
                                      ZEROS,    EXTREME,  EXTREME, SPECIAL};
    uint64_t random = seed;
    struct test_case c = {.routine = routine, .type = type, .seed = seed, .rounding = FE_TONEAREST};
    c.n = draw_length(type, is_long, &random);
    c.data = PICK(&random, kinds);
    if (c.data == EXTREME && routine < NRM2) c.data = REALS;
    if (c.data == REALS && routine == NRM2 && random_between(&random, 0, 1)) c.data = EQUAL;
    draw_setting(&c, &random);
    return c;
}

void draw_oddity(struct test_case *c, uint64_t *random) {
    const int64_t oddity = random_between(random, 0, 11);
    /* A long chain of factors other than 0 and 1 would leave the range. */
    const bool chains = c->routine >= AXPY && c->routine <= ROTM;
    if (chains && c->routine == AXPY && oddity <= 5)
        c->data = INTEGERS;
    else if (chains && c->n > 24)
        c->n = random_between(random, 1, 24);
    if (oddity == 0) c->n = random_between(random, -2, 0);
    if (oddity == 1 || oddity == 2 || oddity == 3) c->incx = 0;
    if (oddity == 3 || oddity == 4) c->incy = 0;
    if (oddity == 5) c->incx = -llabs(c->incx);
    if (oddity < 6 || !takes(c->routine, 'y')) return;
    c->shared = true;
    if (oddity > 6) c->incy = c->incx;
    c->shift = oddity == 7 ? c->n + random_between(random, -2, 1) : random_between(random, -3, 9);
    if (oddity == 8) c->shift = -c->n + random_between(random, -1, 2);
}

void describe_case(const struct test_case *c, char text[VECTOR_TEXT_SIZE]) {
    char symbol[SYMBOL_SIZE];
    char shift[32] = "";
    char gpu[48] = "";
    spell_symbol(routines[c->routine].names[c->type], c->entrance, symbol);
    if (c->shared) snprintf(shift, sizeof shift, " shift=%" PRId64, c->shift);
    if (c->gpu)
        snprintf(gpu, sizeof gpu, " device_scalars=%d given_workspace=%d", c->device_scalars,
                 c->given_workspace);
    snprintf(text, VECTOR_TEXT_SIZE,
             "routine=%s n=%" PRId64 " data=%d seed=%" PRIu64 " incx=%" PRId64 " incy=%" PRId64
             " placement=%d threads=%d%s%s",
             symbol, c->n, (int)c->data, c->seed, c->incx, c->incy, (int)c->placement, c->threads,
             shift, gpu);
}

/* Between -1 and 1, on a grid on which the sum of two is exact. */
static double draw_real(enum type type, uint64_t bits) {
    return is_single(type) ? (double)((int64_t)bits >> 41) * 0x1p-22
                           : (double)((int64_t)bits >> 12) * 0x1p-51;
}

/* Most elements share a power of two, near a place where a norm or a search changes its method. */
static int extreme_power(const struct test_case *c, uint64_t bits) {
    static const int singles[] = {128, 127, 120, 65, 48, 47, 44, 0, -37, -41, -64, -76, -124, -127};
    static const int doubles[] = {1024, 1023, 1000, 513,  481,  480,   477,
                                  0,    -449, -453, -540, -900, -1020, -1023};
    const int64_t most = (int64_t)(hash_pair(c->seed, 1) % COUNT(singles));
    const int64_t pick =
        bits % 8 == 0 && c->seed % 2 ? most + (int64_t)(bits / 8 % (COUNT(singles) - most)) : most;
    return is_single(c->type) ? singles[pick] : doubles[pick];
}

/* In a third of the cases nearly all are negative, so that a sum of them may be -0. */
static double zero_or_least(const struct test_case *c, uint64_t element, uint64_t bits) {
    const double least = is_single(c->type) ? 0x1p-149 : 0x1p-1074;
    const double size = c->seed % 2 ? 0 : (double)(bits % 4) * least;
    if (c->seed % 3) return copysign(size, draw_real(c->type, bits));
    return element % 64 ? -size : size;
}

/* About one or two parts in a vector are not finite. */
static double real_or_special(const struct test_case *c, uint64_t bits) {
    const double real = draw_real(c->type, bits);
    if (bits % (uint64_t)larger(c->n, 1) > (c->seed & 1)) return real;
    if (bits >> 40 & 1) return copysign(INFINITY, real);
    return copysign(bits >> 41 & 1 ? NAN : __builtin_nan("0x7ffff00000000"), real);
}

static long double part_of(const struct test_case *c, uint64_t element, int part) {
    const uint64_t bits = hash_pair(element, part);
    const double real = draw_real(c->type, bits);
    switch (c->data) {
    case INTEGERS: return (int)(bits % 7) - 3;
    case ZEROS: return zero_or_least(c, element, bits);
    /* The highest power times -1 would overflow. */
    case EXTREME: return ldexpl(real > -1 ? real : -0.0, extreme_power(c, element));
    case EQUAL: return draw_real(c->type, hash_pair(c->seed, 1));
    case SPECIAL: return real_or_special(c, bits);
    default: return real;
    }
}

struct number element_of(const struct test_case *c, int operand, int64_t i) {
    const uint64_t element = hash_pair(c->seed, 2 * i + operand + 16);
    return (struct number){part_of(c, element, 0),
                           is_complex(c->type) ? part_of(c, element, 1) : 0};
}

struct number factor_of(const struct test_case *c, int which) {
    const uint64_t bits = hash_pair(c->seed, 2 + which);
    if (c->routine == ROTM && which == 0) return (struct number){(int)(bits % 4) - 2, 0};
    if (bits % 4 == 0) return (struct number){(int)(bits / 4 % 2), 0};
    const bool has_imaginary =
        is_complex(factor_type(c->routine, c->type, which)) && bits >> 20 & 3;
    if (c->data == INTEGERS)
        return (struct number){(int)(bits / 4 % 3) - 1, has_imaginary * ((int)(bits / 12 % 3) - 1)};
    return (struct number){draw_real(c->type, bits),
                           has_imaginary * draw_real(c->type, hash_pair(bits, 0))};
}
