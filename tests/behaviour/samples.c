#include "samples.h"

#include "process.h"

#include <stdio.h>
#include <string.h>

enum { FILLER = 0x3f }; /* makes a number not far below 1 in either precision */

void small_call_init(struct small_call *small, const struct test_case *c) {
    memset(small->arrays, FILLER, sizeof small->arrays);
    small->call = call_of(c, &small->scalars);
    for (enum role role = 0; role < ROLES; role++) small->call.operand[role] = small->arrays[role];
}

bool is_untouched(const struct small_call *small) {
    const char *bytes = (const char *)small->arrays;
    for (size_t i = 0; i < sizeof small->arrays; i++)
        if (bytes[i] != FILLER) return false;
    return true;
}

static void visit_entrance(enum entrance entrance, bool wide,
                           void (*visit)(const struct test_case *c)) {
    for (enum routine routine = 0; routine < ALL_ROUTINES; routine++) {
        for (enum type type = 0; type < TYPES; type++) {
            struct test_case c = plain_case(routine, type, 5);
            c.entrance = entrance;
            c.wide = wide;
            c.m = 3;
            c.k = c.ku = 2;
            c.kl = 1;
            if (case_exists(&c)) visit(&c);
        }
    }
}

void for_each_entrance(void (*visit)(const struct test_case *c)) {
    for (enum entrance entrance = 0; entrance < ENTRANCES; entrance++) {
        visit_entrance(entrance, false, visit);
        visit_entrance(entrance, true, visit);
    }
}

void for_each_native_routine(void (*visit)(const struct test_case *c)) {
    visit_entrance(NATIVE, false, visit);
}

struct test_case large_case(int index) {
    static const struct {
        enum routine routine;
        enum type type;
        int64_t m, n, k, trans, side, incx;
    } shapes[] = {
        {SYMV, TYPE_D, .n = 1211, .incx = 1},
        {SYMV_INTO, TYPE_C, .n = 1130, .incx = -2},
        {TRMV, TYPE_S, .n = 1601, .incx = 1},
        {TRMV, TYPE_Z, .n = 803, .trans = TSR_CONJ_TRANS, .incx = 3},
        {TBMV, TYPE_D, .n = 120001, .k = 3, .incx = 1},
        {TBMV, TYPE_S, .n = 9003, .k = 150, .trans = TSR_TRANS, .incx = -1},
        {TBMV_DIA, TYPE_S, .n = 200001, .k = 4, .incx = 1},
        {GEMV, TYPE_Z, .m = 701, .n = 503, .incx = 2},
        {GEMV, TYPE_D, .m = 1301, .n = 530, .trans = TSR_TRANS, .incx = 1},
        {GBMV, TYPE_Z, .m = 50001, .n = 50003, .k = 3, .incx = 1},
        {HBMV, TYPE_Z, .n = 8001, .k = 40, .incx = -1},
        {HPMV, TYPE_Z, .n = 801, .incx = 1},
        {GERC, TYPE_Z, .m = 601, .n = 530, .incx = -2},
        {HER2, TYPE_Z, .n = 803, .incx = 1},
        {SPR, TYPE_D, .n = 1201, .incx = 3},
        {SYMM, TYPE_D, .m = 301, .n = 130},
        {SYMM, TYPE_S, .m = 700, .n = 3},
        {HEMM, TYPE_Z, .m = 21, .n = 290, .side = TSR_RIGHT},
        {GEMM, TYPE_C, .m = 170, .n = 131, .k = 270},
        {GEMM, TYPE_D, .m = 901, .n = 4, .k = 801, .trans = TSR_TRANS},
        {GEMM, TYPE_D, .m = 100, .n = 4, .k = 9001, .trans = TSR_TRANS},
        {GEMMTR, TYPE_D, .n = 270, .k = 261, .trans = TSR_TRANS},
        {HERK, TYPE_Z, .n = 150, .k = 270},
        {SYR2K, TYPE_D, .n = 401, .k = 33},
        {SYR2K, TYPE_S, .n = 101, .k = 1300, .trans = TSR_TRANS},
        {HER2K, TYPE_Z, .n = 70, .k = 700},
        {TRMM, TYPE_Z, .m = 270, .n = 70, .trans = TSR_CONJ_TRANS},
        {TRSM, TYPE_D, .m = 301, .n = 170},
        {TRSM, TYPE_D, .m = 801, .n = 130},
        {TRSM, TYPE_Z, .m = 90, .n = 270, .side = TSR_RIGHT},

        {TRSV, TYPE_D, .n = 1211, .incx = -2},
        {TPSV, TYPE_Z, .n = 1130, .trans = TSR_CONJ_TRANS, .incx = 3},
        {TBSV, TYPE_S, .n = 20003, .k = 20, .incx = 2},
    };
    _Static_assert(COUNT(shapes) == LARGE_CASES, "one shape for each case");
    struct test_case c = plain_case(shapes[index].routine, shapes[index].type, shapes[index].n);
    c.m = shapes[index].m;
    c.k = c.kl = c.ku = shapes[index].k;
    c.trans = shapes[index].trans;
    c.side = shapes[index].side;
    c.incx = shapes[index].incx;
    c.uplo = index % 2;
    c.seed = index;
    return c;
}

static void require_passed(const struct verdict *verdict, const struct test_case *c) {
    char text[CASE_TEXT_SIZE];
    case_format(c, text);
    if (!passed(verdict))
        fprintf(stderr, "%s\n  TESSERA_ISA=%s conformance --case %s\n", verdict->problem, tsr_isa(),
                text);
    REQUIRE(passed(verdict));
}

void require_right(const struct target *target, const struct test_case *c) {
    const struct verdict verdict = trial_check(target, c);
    require_passed(&verdict, c);
}

uint64_t required_digest(const struct target *target, const struct test_case *c) {
    const struct verdict verdict = trial_digest(target, c, ASKEW);
    require_passed(&verdict, c);
    return verdict.digest;
}
