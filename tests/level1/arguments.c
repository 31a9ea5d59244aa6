/* What native calls refuse, 64-bit offsets, the longest vectors, and the log. */
#include "call.h"
#include "expect.h"

#include "harness/guarded.h"
#include "harness/must.h"

#include <string.h>
#include <unistd.h>

struct operands {
    double x[8], y[8], alpha[5], beta[2], result[2];
};

/* A good call on two elements, whose alpha and beta are neither 0 nor 1. */
static struct call good_call(enum routine routine, enum type type, struct operands *o) {
    *o = (struct operands){.result = {7, 7}};
    for (int i = 0; i < 2; i++) {
        number_store(type, (struct number){2 + i, 0}, (char *)o->x + i * element_bytes(type));
        number_store(type, (struct number){5 + i, 0}, (char *)o->y + i * element_bytes(type));
    }
    number_store(type, (struct number){-1, 0}, o->alpha);
    number_store(type, (struct number){3, 0}, o->beta);
    return (struct call){routine, type, NATIVE, NULL,     2,       1,
                         1,       o->x, o->y,   o->alpha, o->beta, o->result};
}

static void expect_refusal(struct call c, const struct operands *o, const char *argument,
                           const char *cause) {
    char before[sizeof *o], message[100];
    memcpy(before, o, sizeof before);
    EXPECT(make_call(&c) == TSR_INVALID_ARGUMENT);
    EXPECT(memcmp(before, (const char *)o, sizeof before) == 0);
    snprintf(message, sizeof message, "tsr_%s: %s is ", routines[c.routine].names[c.type],
             argument);
    EXPECT(strstr(tsr_last_error(), message) && strstr(tsr_last_error(), cause));
}

#define REFUSED_WITH(field, value, argument, cause)                                                \
    (c = good, c.field = (value), expect_refusal(c, &o, argument, cause))

static void refusals(enum routine routine, enum type type) {
    struct operands o;
    const struct call good = good_call(routine, type, &o);
    struct call c;
    REFUSED_WITH(x, NULL, "x", "null");
    REFUSED_WITH(incx, INT64_MAX / 2, "x", "overflows");
    REFUSED_WITH(n, INT64_MAX, "x", "overflows");
    if (takes(routine, 'y')) {
        REFUSED_WITH(y, NULL, "y", "null");
        REFUSED_WITH(incy, INT64_MIN, "y", "overflows");
    }
    static const char *const other_names[ROUTINES] = {
        [ROT] = "c", [ROT_BY_COMPLEX] = "c", [ROTM] = "param", [SDSDOT] = "sb"};
    const char *first = other_names[routine] ? other_names[routine] : "alpha";
    if (strpbrk(routines[routine].arguments, "aAp")) REFUSED_WITH(alpha, NULL, first, "null");
    if (strpbrk(routines[routine].arguments, "bB"))
        REFUSED_WITH(beta, NULL, routine == AXPBY ? "beta" : "s", "null");
    if (has_result(routine)) REFUSED_WITH(result, NULL, "result", "null");
}

static void unused_arguments(enum routine routine, enum type type) {
    struct operands o;
    struct call c = good_call(routine, type, &o);
    c.n = 1; /* a lone element's increment means nothing */
    c.incx = INT64_MAX;
    c.incy = INT64_MIN;
    EXPECT(make_call(&c) == TSR_SUCCESS);
    c.x = c.y = NULL;
    for (c.n = 0; c.n > -2; c.n--) EXPECT(make_call(&c) == TSR_SUCCESS);
    if (routine != AXPY && routine != AXPBY) return;
    c = good_call(routine, type, &o);
    number_store(type, (struct number){0, 0}, o.alpha);
    c.x = NULL;
    EXPECT(make_call(&c) == TSR_SUCCESS);
    EXPECT(number_load(type, o.y).re == (routine == AXPY ? 5 : 15));
}

/* Three elements, so far apart that the last one's offset needs more than 32 bits. */
static void far_apart(enum routine routine, enum type type, enum entrance entrance, char *far) {
    const bool wide = entrance != FORTRAN && entrance != CBLAS && entrance != SUBROUTINE;
    const int64_t inc = wide ? (1LL << 31) + 1 : INT32_MAX, size = element_bytes(type);
    struct operands near, other;
    struct call c = good_call(routine, type, &near), d = good_call(routine, type, &other);
    for (int i = 0; i < 3; i++) {
        number_store(type, (struct number){i == 1 ? 1 : 2 + i, 0}, (char *)near.x + i * size);
        memcpy(far + i * inc * size, (char *)near.x + i * size, size);
    }
    c.entrance = d.entrance = entrance;
    c.n = d.n = 3;
    d.x = far;
    d.incx = inc;
    EXPECT(make_call(&c) == TSR_SUCCESS && make_call(&d) == TSR_SUCCESS);
    for (int i = 0; i < 3; i++) memcpy((char *)other.x + i * size, far + i * inc * size, size);
    EXPECT(memcmp((char *)&near, (char *)&other, sizeof near) == 0);
}

/* A copy that is too long for the caches takes a kernel of its own. */
static void long_copy(enum type type, int64_t skew) {
    enum { BYTES = (24 << 20) + 208 };
    uint32_t *x = must_allocate(BYTES / 4, 4);
    char *y = must_allocate(BYTES + 128, 1);
    for (uint32_t i = 0; i < BYTES / 4; i++) x[i] = i + 1;
    const int64_t at = 16 + skew * real_bytes(type);
    make_call(
        &(struct call){COPY, type, FORTRAN, .n = BYTES / element_bytes(type), 1, 1, x, y + at});
    snprintf(context, sizeof context, "a long %s", routines[COPY].names[type]);
    EXPECT(memcmp(x, y + at, BYTES) == 0 && y[at - 1] == 0 && y[at + BYTES] == 0);
    free(x);
    free(y);
}

/* So long that the tasks grow in length instead of in number, and a dot product outgrows the
 * caches. */
static void long_reductions(void) {
    enum { N = 2200001 };
    double *x = must_allocate(N, sizeof *x), squares = 0, got = 0;
    for (int i = 0; i < N; i++) {
        x[i] = i + 1 == N ? -8 : i % 7;
        squares += x[i] * x[i];
    }
    int64_t place = 0;
    snprintf(context, sizeof context, "long reductions");
    EXPECT(tsr_ddot(NULL, N, x, 1, x, 1, &got) == TSR_SUCCESS && got == squares);
    EXPECT(tsr_idamax(NULL, N, x, 1, &place) == TSR_SUCCESS && place == N);
    free(x);
}

static void logging(enum routine routine, enum type type, enum entrance entrance, bool by_handle) {
    struct operands o;
    struct call c = good_call(routine, type, &o);
    c.entrance = entrance;
    c.incx = 2;
    if (by_handle) EXPECT(tsr_create(&c.handle) == TSR_SUCCESS);
    int ends[2];
    const int saved = dup(STDERR_FILENO);
    if (saved < 0 || pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0) give_up("pipe");
    for (int enabled = 1; enabled >= 0; enabled--) {
        tsr_set_log(c.handle, enabled);
        make_call(&c);
    }
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(ends[1]);
    char symbol[SYMBOL_SIZE], wanted[100], got[200] = "";
    spell_symbol(routines[routine].names[type], entrance, symbol);
    snprintf(wanted, sizeof wanted, "tessera: %s n=2 incx=2%s\n", symbol,
             takes(routine, 'y') ? " incy=1" : "");
    EXPECT(read(ends[0], got, sizeof got - 1) > 0 && strcmp(got, wanted) == 0);
    close(ends[0]);
    tsr_destroy(c.handle);
}

static void rotation_refusals(void) {
    snprintf(context, sizeof context, "rotg and rotmg");
    for (int missing = 0; missing < 5; missing++) {
        double v[5][5] = {{1}, {2}, {3}, {4}, {5}};
        double *p[5];
        for (int i = 0; i < 5; i++) p[i] = i == missing ? NULL : v[i];
        if (missing < 4) EXPECT(tsr_drotg(NULL, p[0], p[1], p[2], p[3]) == TSR_INVALID_ARGUMENT);
        EXPECT(tsr_drotmg(NULL, p[0], p[1], p[2], p[3], p[4]) == TSR_INVALID_ARGUMENT);
        for (int i = 0; i < 5; i++) EXPECT(v[i][0] == i + 1);
    }
}

int main(void) {
    char *far = sparse_room_allocate((64LL << 30) + 4096, READ_WRITE).start;
    if (!far) printf("skipped: 64-bit offsets, for want of address space\n");
    for (int pair = 0; pair < ROUTINES * TYPES; pair++) {
        const enum routine routine = pair / TYPES;
        const enum type type = pair % TYPES;
        const char *name = routines[routine].names[type];
        if (!name) continue;
        snprintf(context, sizeof context, "%s", name);
        refusals(routine, type);
        unused_arguments(routine, type);
        logging(routine, type, NATIVE, true);
        for (int entrance = 0; entrance < ENTRANCES; entrance++) {
            if (!function_for(name, entrance)) continue;
            spell_symbol(name, entrance, context);
            logging(routine, type, entrance, false);
            if (far) far_apart(routine, type, entrance, far);
        }
    }
    for (int type = 0; type < TYPES; type++) long_copy(type, type != TYPE_C);
    long_reductions();
    rotation_refusals();
    return summary();
}
