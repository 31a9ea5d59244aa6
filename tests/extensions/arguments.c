/* Each refusal and its message, and the calls next to them that are allowed. */
#include "call.h"
#include "family.h"
#include "harness/must.h"

enum { ROOM = 64 }; /* elements for each operand */

static struct {
    struct run *run;
    char *memory;
    double before[OPERANDS * ROOM * 2];
} state;

static void *element(int64_t type, int64_t index) {
    return state.memory + index * element_bytes(type);
}

/* m is 3 and n is 5. */
static struct extension_call valid_call(enum extension routine, enum type type,
                                        const void *factor) {
    const int64_t ld = routine < TPTTR ? 3 : 5;
    return (struct extension_call){
        routine,
        type,
        .m = 3,
        .n = 5,
        .factor = {factor, factor},
        .operand = {element(type, 0), element(type, ROOM), element(type, 2 * ROOM)},
        .stride = {ld, routine == DGMM ? 1 : ld, ld}};
}

/* Without a cause, the call must succeed. */
static void expect(struct extension_call call, const char *cause, int line) {
    tsr_handle h = state.run->target->handle;
    char wanted[256] = "", after[sizeof state.before];
    if (cause)
        snprintf(wanted, sizeof wanted, "tsr_%c%s: %s", "sdcz"[call.type],
                 extension_names[call.routine], cause);
    if (tsr_upload(h, state.memory, state.before, sizeof after)) give_up(tsr_last_error());
    const tsr_status status = call_extension(h, &call);
    if (tsr_download(h, after, state.memory, sizeof after)) give_up(tsr_last_error());
    const bool unwritten = memcmp(after, (const char *)state.before, sizeof after) == 0;
    const bool right =
        cause ? status == TSR_INVALID_ARGUMENT && strcmp(tsr_last_error(), wanted) == 0 && unwritten
              : status == TSR_SUCCESS;
    char complaint[2 * PROBLEM_SIZE];
    snprintf(complaint, sizeof complaint, "%s:%d: \"%s\"%s, should be \"%s\"", __FILE__, line,
             status ? tsr_last_error() : "", unwritten ? "" : " after writing", wanted);
    count_check(state.run, right ? NULL : complaint);
}

/* Makes the valid call with these changes. */
#define EXPECT(cause, ...)                                                                         \
    do {                                                                                           \
        struct extension_call c = valid;                                                           \
        __VA_ARGS__;                                                                               \
        expect(c, cause, __LINE__);                                                                \
    } while (0)
#define ALLOWED NULL
#define IS_NULL(name) name " is null, must point to memory"
#define OVERLAPS(output, input) output " overlaps " input ", must share no memory with an input"
#define TOO_LARGE(name, shape)                                                                     \
    name " is " shape " with a stride of 9223372036854775807: its extent in bytes overflows, "     \
         "must fit in 63 bits"
#define TRANSPOSES "must be TSR_NO_TRANS, TSR_TRANS or TSR_CONJ_TRANS"

/* What geam and dgmm share. */
static void check_a_and_c(struct extension_call valid) {
    const int64_t type = valid.type;
    EXPECT("m is -1, must be at least 0", c.m = c.n = -1);
    EXPECT("n is -1, must be at least 0", c.m = 0, c.n = -1);
    EXPECT("lda is 2, must be at least m = 3", c.stride[FIRST] = c.stride[OUTPUT] = 2);
    EXPECT("ldc is 2, must be at least m = 3", c.stride[OUTPUT] = 2, c.n = 0);
    EXPECT("lda is 0, must be at least 1", c.m = c.stride[FIRST] = 0);
    EXPECT(IS_NULL("a"), c.operand[FIRST] = NULL);
    EXPECT(IS_NULL("c"), c.operand[OUTPUT] = NULL);
    EXPECT(TOO_LARGE("a", "3 by 5"), c.stride[FIRST] = INT64_MAX);
    EXPECT(TOO_LARGE("c", "3 by 5"), c.stride[OUTPUT] = INT64_MAX);
    EXPECT(ALLOWED, c.n = 1, c.stride[FIRST] = c.stride[OUTPUT] = INT64_MAX);
    EXPECT(ALLOWED, c.m = 0, memset(c.operand, 0, sizeof c.operand), c.factor[FIRST] = NULL);
    EXPECT(ALLOWED, c.n = 0, memset(c.operand, 0, sizeof c.operand));

    EXPECT(ALLOWED, c.operand[OUTPUT] = c.operand[FIRST]);
    EXPECT(OVERLAPS("c", "a"), c.operand[OUTPUT] = c.operand[FIRST], c.stride[OUTPUT] = 4);
    EXPECT(OVERLAPS("c", "a"), c.operand[OUTPUT] = element(type, 14));
    EXPECT(ALLOWED, c.operand[OUTPUT] = element(type, 15));
    EXPECT(ALLOWED, c.operand[OUTPUT] = element(type, 3), c.stride[FIRST] = c.stride[OUTPUT] = 6);
    EXPECT(OVERLAPS("c", "a"), c.operand[OUTPUT] = element(type, 2),
           c.stride[FIRST] = c.stride[OUTPUT] = 6);
}

static void check_geam(struct extension_call valid) {
    static const _Alignas(16) double zero[2];
    check_a_and_c(valid);
    EXPECT("transa is 3, " TRANSPOSES, c.trans[FIRST] = c.trans[SECOND] = BAD_FLAG);
    EXPECT("transb is 3, " TRANSPOSES, c.trans[SECOND] = BAD_FLAG, c.m = -1);
    EXPECT("lda is 3, must be at least n = 5", c.trans[FIRST] = TSR_TRANS);
    EXPECT("ldb is 3, must be at least n = 5", c.trans[SECOND] = TSR_CONJ_TRANS);
    EXPECT("ldb is 2, must be at least m = 3", c.stride[SECOND] = 2, c.factor[SECOND] = zero);
    EXPECT(IS_NULL("alpha"), c.factor[FIRST] = NULL);
    EXPECT(IS_NULL("beta"), c.factor[SECOND] = NULL);
    EXPECT(IS_NULL("b"), c.operand[SECOND] = NULL);
    EXPECT(TOO_LARGE("b", "5 by 3"), c.trans[SECOND] = TSR_TRANS, c.stride[SECOND] = INT64_MAX);
    EXPECT(ALLOWED, c.operand[FIRST] = c.operand[SECOND] = c.operand[OUTPUT]);
    for (enum operand which = FIRST; which < OUTPUT; which++) {
        const char *overlaps = which == FIRST ? OVERLAPS("c", "a") : OVERLAPS("c", "b");
        valid.operand[OUTPUT] = valid.operand[which];
        EXPECT(overlaps, c.n = 3, c.trans[which] = TSR_TRANS);
        EXPECT(overlaps, c.stride[which] = 4);
        EXPECT(ALLOWED, c.n = 3, c.trans[which] = TSR_TRANS, c.factor[which] = zero);
    }
}

static void check_dgmm(struct extension_call valid) {
    check_a_and_c(valid);
    EXPECT("side is 3, must be TSR_LEFT or TSR_RIGHT", c.side = BAD_FLAG, c.m = -1);
    EXPECT(IS_NULL("x"), c.operand[SECOND] = NULL);
    EXPECT(TOO_LARGE("x", "1 by 3"), c.stride[SECOND] = INT64_MAX);
    EXPECT(TOO_LARGE("x", "1 by 5"), c.stride[SECOND] = -INT64_MAX, c.side = TSR_RIGHT);
    EXPECT(ALLOWED, c.m = 1, c.stride[SECOND] = INT64_MIN);
    valid.operand[OUTPUT] = element(valid.type, ROOM + 3);
    EXPECT(ALLOWED, c.side = TSR_LEFT);
    EXPECT(OVERLAPS("c", "x"), c.side = TSR_RIGHT);
    EXPECT(ALLOWED, c.side = TSR_RIGHT, c.stride[SECOND] = 0);
    EXPECT(OVERLAPS("c", "x"), c.operand[SECOND] = c.operand[OUTPUT], c.stride[SECOND] = 0);
}

static void check_triangle(struct extension_call valid) {
    const bool packs = valid.routine == TRTTP;
    const enum operand full = packs ? FIRST : OUTPUT, packed = packs ? OUTPUT : FIRST;
    EXPECT("uplo is 3, must be TSR_LOWER or TSR_UPPER", c.uplo = BAD_FLAG, c.n = -1);
    EXPECT("n is -1, must be at least 0", c.n = -1, c.stride[full] = 0);
    EXPECT("lda is 4, must be at least n = 5", c.stride[full] = 4);
    EXPECT("lda is 0, must be at least 1", c.n = c.stride[full] = 0);
    EXPECT(IS_NULL("a"), c.operand[full] = NULL);
    EXPECT(IS_NULL("ap"), c.operand[packed] = NULL);
    EXPECT(TOO_LARGE("a", "5 by 5"), c.stride[full] = INT64_MAX);
    EXPECT(ALLOWED, c.n = 1, c.stride[full] = INT64_MAX);
    EXPECT(ALLOWED, c.n = 0, memset(c.operand, 0, sizeof c.operand));
    valid.operand[packed] = element(valid.type, 0);
    EXPECT(packs ? OVERLAPS("ap", "a") : OVERLAPS("a", "ap"),
           c.operand[full] = element(c.type, 14));
    EXPECT(ALLOWED, c.operand[full] = element(c.type, 15));
}

static void check_alignment(struct extension_call valid) {
    static const char *const names[EXTENSIONS][OPERANDS] = {
        {"a", "b", "c"}, {"a", "x", "c"}, {"ap", NULL, "a"}, {"a", NULL, "ap"}};
    static const char format[] = "%s is misaligned, must be aligned to %d bytes on the GPU";
    const int bytes = (int)element_bytes(valid.type);
    char cause[100];
    for (enum operand which = FIRST; which < OPERANDS; which++) {
        if (!names[valid.routine][which]) continue;
        snprintf(cause, sizeof cause, format, names[valid.routine][which], bytes);
        EXPECT(cause, c.operand[which] = (char *)c.operand[which] + bytes / 2);
    }
    if (valid.routine != GEAM) return;
    tsr_set_pointer_mode(state.run->target->handle, TSR_POINTER_MODE_DEVICE);
    valid.factor[FIRST] = valid.factor[SECOND] = state.memory;
    for (enum operand which = FIRST; which < OUTPUT; which++) {
        snprintf(cause, sizeof cause, format, which == FIRST ? "alpha" : "beta", bytes);
        EXPECT(cause, c.factor[which] = state.memory + bytes / 2);
    }
    tsr_set_pointer_mode(state.run->target->handle, TSR_POINTER_MODE_HOST);
}

void check_extension_arguments(struct run *run) {
    static void (*const checks[EXTENSIONS])(struct extension_call) = {
        check_geam, check_dgmm, check_triangle, check_triangle};
    const struct target *target = run->target;
    void *memory = NULL;
    if (tsr_malloc(target->handle, &memory, sizeof state.before)) give_up(tsr_last_error());
    if (run->gpu) tsr_set_pointer_mode(run->gpu, TSR_POINTER_MODE_HOST);
    state.run = run;
    state.memory = memory;
    for (int i = 0; i < COUNT(state.before); i++) state.before[i] = 1.0 / (i + 3);
    for (enum type type = 0; type < TYPES; type++) {
        double factor[2];
        value_store(type, (struct value){2, 3}, false, factor);
        for (enum extension routine = 0; routine < EXTENSIONS; routine++) {
            checks[routine](valid_call(routine, type, factor));
            if (!target->is_cpu) check_alignment(valid_call(routine, type, factor));
        }
    }
    tsr_free(target->handle, memory);
}
