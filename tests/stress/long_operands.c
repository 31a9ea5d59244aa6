/* Calls in which one size is more than 2^31, through the native and 64-bit entrances.
 *
 *   long_operands FIRST SECONDS
 *
 * It starts with call number FIRST, and starts none after SECONDS or after it has made them all. */
#include "behaviour/process.h"
#include "harness/call.h"
#include "harness/options.h"
#include "long_vector.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define N LONG_LENGTH

/* Mark i is i + 1 in x and 100 + i in y. */
static float *x, *y, single, two = 2;
static const float one = 1;
static const int64_t n = N, unit = 1;

enum outcome { ADDS_TWICE_X, ADDS_SQUARE, TIMES_X, DOUBLED, HALVED, IS_X, SUM_OF_SQUARES };

static void require_outcome(enum outcome outcome) {
    float squares = 0;
    for (int mark = 0; mark < MARKS; mark++) {
        const float a = (float)(mark + 1), b = (float)(100 + mark);
        const float wanted[] = {b + 2 * a, b + a * a, b * a, 2 * b, b / 2, a, b};
        REQUIRE(y[place_of_mark(mark)] == wanted[outcome] && x[place_of_mark(mark)] == a);
        squares += a * a;
    }
    REQUIRE(single == (outcome == SUM_OF_SQUARES ? squares : 0));
}

/* Levels 2 and 3. The operands A, X and OUT are x, y, s (single) or 2. A long one has a stride of
 * N if its letter is a capital, and 1 otherwise. */
static const struct shape_of_call {
    int64_t routine, m, n, k, trans, side;
    const char *operands;
    enum outcome outcome;
} shapes[] = {
    {GEMV, N, 1, 0, TSR_NO_TRANS, 0, "X2y", ADDS_TWICE_X},
    {GEMM, 1, 1, N, TSR_TRANS, 0, "XXs", SUM_OF_SQUARES},
    {TBMV, 0, N, 0, TSR_NO_TRANS, 0, "x-y", TIMES_X},
    {GER, N, 1, 0, TSR_NO_TRANS, 0, "x2Y", ADDS_TWICE_X},
    {GEMV, N, 1, 0, TSR_TRANS, 0, "Xxs", SUM_OF_SQUARES},
    {GEMM, N, 1, 1, TSR_NO_TRANS, 0, "X2Y", ADDS_TWICE_X},
    {SBMV, 0, N, 0, TSR_NO_TRANS, 0, "xxy", ADDS_SQUARE},
    {SYRK, 0, 1, N, TSR_TRANS, 0, "X-s", SUM_OF_SQUARES},
    {TRSM, N, 1, 0, TSR_NO_TRANS, TSR_RIGHT, "2-Y", HALVED},
    {SYMM, N, 1, 0, TSR_NO_TRANS, TSR_RIGHT, "2XY", ADDS_TWICE_X},
    {GBMV, N, N, 0, TSR_TRANS, 0, "xxy", ADDS_SQUARE},
    {GEMV, 1, N, 0, TSR_NO_TRANS, 0, "xxs", SUM_OF_SQUARES},
    {GEMV, 1, N, 0, TSR_TRANS, 0, "x2y", ADDS_TWICE_X},
    {GEMM, 1, N, 1, TSR_NO_TRANS, 0, "2xy", ADDS_TWICE_X},
};

static void call_matrix_routine(const struct shape_of_call *s, enum entrance entrance) {
    struct call call = {s->routine,      TYPE_S,
                        entrance,        .wide = entrance != NATIVE,
                        .side = s->side, .trans = s->trans,
                        .m = s->m,       .n = s->n,
                        .k = s->k,       .alpha = &one,
                        .beta = &one};
    static const enum role roles[] = {ROLE_A, ROLE_X, ROLE_OUT};
    for (int i = 0; i < COUNT(roles); i++) {
        const char letter = s->operands[i];
        call.operand[roles[i]] = strchr("xX", letter)   ? x
                                 : strchr("yY", letter) ? y
                                 : letter == 's'        ? &single
                                                        : &two;
        call.stride[roles[i]] = strchr("XY", letter) ? N : 1;
    }
    char symbol[SYMBOL_SIZE];
    call_symbol(&call, symbol);
    printf("%s on %s\n", symbol, s->operands);
    REQUIRE(call_library(&call) == TSR_SUCCESS);
    require_outcome(s->outcome);
}

int64_t isamax_64_(const int64_t *length, const float *vector, const int64_t *inc);
void saxpy_64_(const int64_t *length, const float *alpha, const float *from,
               const int64_t *inc_from, float *to, const int64_t *inc_to);

enum { OTHER_CALLS = 12 };

#define CALL(expression) (puts(#expression), (expression))

static void call_other_routine(int which) {
    const tsr_tile from = {x, TSR_F32, TSR_ND, 1, N, N}, to = {y, TSR_F32, TSR_ND, 1, N, N};
    int64_t index = 0;
    enum outcome outcome = ADDS_TWICE_X;
    switch (which) {
    case 0: CALL(saxpy_64_(&n, &two, x, &unit, y, &unit)); break;
    case 1: REQUIRE(!CALL(tsr_saxpy(NULL, N, &two, x, -1, y, -1))); break;
    case 2: REQUIRE(!CALL(tsr_sgeam(NULL, 0, 0, N, 1, &two, x, N, &one, y, N, y, N))); break;
    case 3: CALL(cblas_sscal_64(N, 2, y, 1)), outcome = DOUBLED; break;
    case 4: CALL(cblas_scopy_64(N, x, 1, y, 1)), outcome = IS_X; break;
    case 5: REQUIRE(!CALL(tsr_tile_copy(NULL, &to, &from, 0))), outcome = IS_X; break;
    case 6:
        REQUIRE(!CALL(tsr_sdgmm(NULL, TSR_LEFT, N, 1, y, N, x, 1, y, N))), outcome = TIMES_X;
        break;
    case 7: single = CALL(cblas_sdot_64(N, x, 1, x, 1)), outcome = SUM_OF_SQUARES; break;
    case 8:
        REQUIRE(!CALL(tsr_snrm2(NULL, N, x, 1, &single)));
        single = roundf(single * single), outcome = SUM_OF_SQUARES;
        break;
    case 9: REQUIRE(CALL(isamax_64_(&n, x, &unit)) == N); return;
    case 10: REQUIRE(CALL(cblas_isamax_64(N, x, 1)) == N - 1); return;
    default: REQUIRE(!CALL(tsr_isamax(NULL, N, x, 1, &index)) && index == N); return;
    }
    require_outcome(outcome);
}

int main(int argc, char **argv) {
    enum { MATRIX_CALLS = 3 * COUNT(shapes), CALLS = MATRIX_CALLS + OTHER_CALLS, STEP = 23 };
    _Static_assert(CALLS % STEP != 0, "steps of this prime mix the calls, and reach each");
    REQUIRE(argc == 3);
    const long first = labs(strtol(argv[1], NULL, 10));
    const time_t end = time(NULL) + strtol(argv[2], NULL, 10);
    x = map_long_vector();
    y = map_long_vector();
    if (!x || !y) {
        puts("skipped: this system does not allow a sparse mapping of 16 GiB");
        return EXIT_SKIPPED;
    }
    /* Scratch memory as long as a vector would be real memory, so the library must do without. */
    REQUIRE(setrlimit(RLIMIT_DATA, &(struct rlimit){2L << 30, 2L << 30}) == 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    int made = 0;
    do {
        for (int mark = 0; mark < MARKS; mark++) {
            x[place_of_mark(mark)] = (float)(mark + 1);
            y[place_of_mark(mark)] = (float)(100 + mark);
        }
        single = 0;
        const int which = (int)((first % CALLS + made) * STEP % CALLS);
        if (which < MATRIX_CALLS)
            call_matrix_routine(&shapes[which / 3], which % 3);
        else
            call_other_routine(which - MATRIX_CALLS);
    } while (++made < CALLS && time(NULL) < end);
    printf("%d of the %d calls\n", made, CALLS);
    return EXIT_SUCCESS;
}
