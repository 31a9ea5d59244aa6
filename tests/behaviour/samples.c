#include "samples.h"

#include "process.h"

#include <stdio.h>
#include <string.h>

enum { FILLER = 0x3c }; /* makes a small normal number in either precision */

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

static void visit_entrance(enum entrance entrance, void (*visit)(const struct test_case *c)) {
    for (enum routine routine = 0; routine < ROUTINES; routine++) {
        for (enum type type = 0; type < TYPES; type++) {
            struct test_case c = plain_case(routine, type, 5);
            c.entrance = entrance;
            c.m = 3;
            c.k = 2;
            if (case_exists(&c)) visit(&c);
        }
    }
}

void for_each_entrance(void (*visit)(const struct test_case *c)) {
    for (enum entrance entrance = 0; entrance < ENTRANCES; entrance++)
        visit_entrance(entrance, visit);
}

void for_each_native_routine(void (*visit)(const struct test_case *c)) {
    visit_entrance(NATIVE, visit);
}

struct test_case threaded_case(int index) {
    static const struct {
        enum routine routine;
        enum type type;
        int64_t m, n, k, trans, side, incx;
    } shapes[THREADED_CASES] = {
        {SYMV, TYPE_D, .n = 1211, .incx = 1},
        {SYMV_INTO, TYPE_C, .n = 1130, .incx = -2},
        {TRMV, TYPE_S, .n = 1601, .incx = 1},
        {TRMV, TYPE_Z, .n = 803, .trans = TSR_CONJ_TRANS, .incx = 3},
        {TBMV, TYPE_D, .n = 120001, .k = 3, .incx = 1},
        {TBMV, TYPE_S, .n = 9003, .k = 150, .trans = TSR_TRANS, .incx = -1},
        {TBMV_DIA, TYPE_S, .n = 200001, .k = 4, .incx = 1},
        {SYMM, TYPE_D, .m = 301, .n = 130},
        {SYMM, TYPE_S, .m = 700, .n = 3},
        {HEMM, TYPE_Z, .m = 21, .n = 290, .side = TSR_RIGHT},
    };
    struct test_case c = plain_case(shapes[index].routine, shapes[index].type, shapes[index].n);
    c.m = shapes[index].m;
    c.k = shapes[index].k;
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
