/* Which types go together, each refusal and its message, the calls that do nothing, and the log. */
#include "call.h"
#include "tile/placement.h"

/* ---- Types ---- */

/* The table of docs/mixed.md. A row has a set for each of the routine's types, in their order. */
#define OF(type) (1 << TSR_##type)
enum { WIDENED = OF(F32) | OF(F16) | OF(BF16) | OF(I8) | OF(E4M3) | OF(E5M2) | OF(HIF8) };

static bool is_in_table(enum ex_routine routine, const tsr_type given[4]) {
    static const int gemm[][4] = {
        {WIDENED, WIDENED, WIDENED, OF(F32)}, {OF(F16), OF(F16), OF(F16), OF(F16)},
        {OF(I8), OF(I8), OF(I32), OF(I32)},   {OF(F64), OF(F64), OF(F64), OF(F64)},
        {OF(C32), OF(C32), OF(C32), OF(C32)}, {OF(C64), OF(C64), OF(C64), OF(C64)}};
    /* The vectors, and the real type that goes with them. */
    static const int vectors[][2] = {{OF(F16), OF(F32)}, {OF(BF16), OF(F32)}, {OF(F32), OF(F32)},
                                     {OF(F64), OF(F64)}, {OF(C32), OF(F32)},  {OF(C64), OF(F64)}};
    for (int row = 0; row < 6; row++) {
        const int x = vectors[row][0], part = vectors[row][1];
        const bool is_narrow = row < 2, takes_real = routine == EX_NRM2 || routine == EX_ROT;
        int scalars = takes_real ? part : x;
        if (is_narrow || routine == EX_SCAL) scalars = x | part;
        int computes = routine == EX_NRM2 ? x | part : x;
        if (is_narrow) computes = part;
        const int of_vectors[] = {x, x, scalars, computes};
        const int *sets = routine >= EX_GEMM ? gemm[row] : of_vectors;
        int found = 0;
        for (int i = 0; i < 4; i++) found += sets[i] >> given[i] & 1;
        if (found == 4) return true;
    }
    return false;
}

void try_mixed_types(struct trial *t) {
    double result[2];
    for (enum ex_routine routine = 0; routine < EX_ROUTINES; routine++) {
        for (int mix = 0; mix < ALL_TYPES * ALL_TYPES * ALL_TYPES * ALL_TYPES; mix++) {
            tsr_type given[4];
            for (int i = 0, rest = mix; i < 4; i++, rest /= ALL_TYPES) given[i] = rest % ALL_TYPES;
            if ((routine == EX_NRM2 || routine == EX_SCAL) && given[0] != given[1]) continue;
            const struct ex_call c = {routine, .type = {given[0], given[1], given[2], given[2]},
                                      given[3], .step = {1, 1, 1}, .pointer[EX_C] = result};
            const tsr_status status = call_ex(t->target->handle, &c);
            if (status != (is_in_table(routine, given) ? TSR_SUCCESS : TSR_NOT_SUPPORTED))
                reject(t, "%s with %s, %s, %s and %s gives \"%s\"", ex_names[routine],
                       name_of_type(given[0]), name_of_type(given[1]), name_of_type(given[2]),
                       name_of_type(given[3]), tsr_status_string(status));
        }
    }
}

/* ---- Refusals ---- */

/* Without a cause, the call must succeed. */
static void expect(struct trial *t, const struct ex_call *c, const char *cause) {
    const tsr_status status = call_ex(t->target->handle, c);
    if (!cause) {
        if (status != TSR_SUCCESS) reject(t, "%s", tsr_last_error());
        return;
    }
    char message[256];
    snprintf(message, sizeof message, "%s: %s", ex_names[c->routine], cause);
    if (status != (strstr(cause, "not supported") ? TSR_NOT_SUPPORTED : TSR_INVALID_ARGUMENT))
        reject(t, "the status is \"%s\", must be a refusal with \"%s\"", tsr_status_string(status),
               message);
    else if (strncmp(tsr_last_error(), message, strlen(message)) != 0)
        reject(t, "the message is \"%s\", must start \"%s\"", tsr_last_error(), message);
}

/* The good call `c`, but for these changes to `bad`. */
#define WITH(cause, ...)                                                                           \
    do {                                                                                           \
        struct ex_call bad = c;                                                                    \
        __VA_ARGS__;                                                                               \
        expect(t, &bad, cause);                                                                    \
    } while (0)
#define UNSUPPORTED "this mix of types is not supported: "
#define HUGE_STEP (INT64_MAX / 2)

static const double zero[2];

static void refuse_vectors(struct trial *t, struct ex_call c) {
    const enum ex_routine r = c.routine;
    const bool has_y = r != EX_NRM2 && r != EX_SCAL;
    WITH("x_type is 14, must be one of TSR_F32 to TSR_C64", bad.type[EX_A] = (tsr_type)14);
    WITH("compute_type is -1, must be one of", bad.compute_type = (tsr_type)-1);
    WITH("x is null, must point to memory", bad.pointer[EX_A] = NULL);
    WITH("x is 1 by 4 with a stride of 4611686018427387903: its extent in bytes overflows",
         bad.step[EX_A] = HUGE_STEP);
    if (has_y) WITH("y is null", bad.pointer[EX_B] = NULL);
    if (r < EX_AXPY) WITH("result is null", bad.pointer[EX_C] = NULL, bad.n = 0);
    if (r >= EX_AXPY)
        WITH(r == EX_ROT ? "c is null" : "alpha is null", bad.pointer[EX_ALPHA] = NULL);
    if (r == EX_ROT) WITH("s is null", bad.pointer[EX_BETA] = NULL);
    if (r >= EX_AXPY) WITH(NULL, bad.n = -1, memset(bad.pointer, 0, sizeof bad.pointer));
    if (r == EX_SCAL) WITH(NULL, bad.step[EX_A] = 0, memset(bad.pointer, 0, sizeof bad.pointer));
    if (r == EX_AXPY) WITH(NULL, bad.pointer[EX_ALPHA] = (void *)zero, bad.pointer[EX_B] = NULL);
}

static void refuse_products(struct trial *t, struct ex_call c) {
    WITH("b_type is 99, must be one of", bad.type[EX_B] = (tsr_type)99);
    WITH("transa is 3, must be TSR_NO_TRANS,", bad.trans[0] = (tsr_op)3);
    WITH("transb is -1, must be TSR_NO_TRANS,", bad.trans[1] = (tsr_op)-1);
    WITH("m is -1, must be at least 0", bad.m = -1);
    WITH("n is -2, must be at least 0", bad.n = -2, bad.count = 0);
    WITH("k is -3, must be at least 0", bad.k = -3);
    WITH("lda is 2, must be at least m = 3", bad.step[EX_A] = 2);
    WITH("lda is 4, must be at least k = 5", bad.step[EX_A] = 4, bad.trans[0] = TSR_TRANS);
    WITH("ldb is 4, must be at least k = 5", bad.step[EX_B] = 4);
    WITH("ldb is 3, must be at least n = 4", bad.step[EX_B] = 3, bad.trans[1] = TSR_TRANS);
    WITH("ldc is 0, must be at least 1", bad.step[EX_C] = 0, bad.m = 0);
    WITH("alpha is null", bad.pointer[EX_ALPHA] = NULL);
    WITH("beta is null", bad.pointer[EX_BETA] = NULL);
    WITH("a is null", bad.pointer[EX_A] = NULL);
    WITH("b is null", bad.pointer[EX_B] = NULL);
    WITH("c is null", bad.pointer[EX_C] = NULL);
    WITH("c is 3 by 4 with a stride of 4611686018427387903: its extent",
         bad.step[EX_C] = HUGE_STEP);
    WITH(NULL, bad.m = 0, memset(bad.pointer, 0, sizeof bad.pointer));
    WITH(NULL, bad.n = 0, memset(bad.pointer, 0, sizeof bad.pointer));
    if (c.routine == EX_GEMM) return;
    WITH(NULL, bad.count = 0, memset(bad.pointer, 0, sizeof bad.pointer));
    WITH("count is -1, must be at least 0", bad.count = -1);
    if (c.routine == EX_LISTED) return;
    WITH("stride_b is 4611686018427387903 and count is 3: the batch's extent",
         bad.stride[EX_B] = HUGE_STEP);
    WITH("member 1: stride_c is 0: its c overlaps member 0's", bad.stride[EX_C] = 0);
    WITH("member 2: stride_c is -3: its c overlaps member 0's", bad.stride[EX_C] = -3,
         bad.step[EX_C] = 7);
}

/* What has no counterpart in the ordinary routines. */
static void refuse_narrow(struct trial *t, struct ex_call c) {
    static const char *const mixes[EX_ROUTINES] = {
        [EX_DOT] = UNSUPPORTED "x_type=e4m3 y_type=f16 result_type=f16 compute_type=f32",
        [EX_NRM2] = UNSUPPORTED "x_type=e4m3 result_type=f16 compute_type=f32",
        [EX_AXPY] = UNSUPPORTED "alpha_type=f32 x_type=e4m3 y_type=f16 compute_type=f32",
        [EX_SCAL] = UNSUPPORTED "alpha_type=f32 x_type=e4m3 compute_type=f32",
        [EX_ROT] = UNSUPPORTED "x_type=e4m3 y_type=f16 cs_type=f32 compute_type=f32"};
    const bool multiplies = c.routine >= EX_GEMM;
    if (mixes[c.routine]) WITH(mixes[c.routine], bad.type[EX_A] = TSR_E4M3);
    if (c.routine == EX_LISTED)
        WITH("a is misaligned, must be aligned to 8 bytes",
             bad.pointer[EX_A] = (char *)c.pointer[EX_A] + 4);
    else
        WITH(multiplies ? "a is misaligned, must be aligned to 2 bytes" : "x is misaligned",
             bad.pointer[EX_A] = (char *)c.pointer[EX_A] + 1);
    if (c.routine < EX_AXPY)
        WITH("result is misaligned", bad.pointer[EX_C] = (char *)c.pointer[EX_C] + 1);
    if (!multiplies) return;
    WITH("beta is misaligned, must be aligned to 4 bytes",
         bad.pointer[EX_BETA] = (char *)c.pointer[EX_BETA] + 2);
    WITH(UNSUPPORTED "a_type=f16 b_type=c64 c_type=f16 compute_type=f32", bad.type[EX_B] = TSR_C64);
    WITH("k is 131072, must be at most 131071", bad.k = bad.step[EX_B] = 131072,
         bad.type[EX_A] = bad.type[EX_B] = TSR_I8);
}

/* What only the host can see in lists. Each C spans 21 elements of two bytes. */
static void refuse_members(struct trial *t, struct ex_call c) {
    char *a = c.pointer[EX_A], *out = c.pointer[EX_C];
    char *inputs[] = {a, a, a}, *outputs[] = {out, out + 42, out + 84};
    c.pointer[EX_A] = c.pointer[EX_B] = inputs;
    c.pointer[EX_C] = outputs;
    WITH("member 1: b is null", bad.pointer[EX_B] = (char *[]){a, NULL, a});
    WITH("member 2: b is misaligned, must be aligned to 2 bytes",
         bad.pointer[EX_B] = (char *[]){a, a, a + 1});
    WITH("member 0: c is misaligned", bad.pointer[EX_C] = (char *[]){out + 1}, bad.count = 1);
    WITH("member 2: its c overlaps an earlier member's",
         bad.pointer[EX_C] = (char *[]){out, out + 42, out + 82});
}

/* Every operand is in one block of memory, which must not change. */
void try_mixed_refusals(struct trial *t) {
    enum { SLOT = 4096 };
    static const double factor[2] = {0x1.5555555555555p1,
                                     0x1.5555555555555p1}; /* neither 0 nor 1, as floats too */
    t->is_round = true;
    const struct buffer memory = new_buffer(t, TSR_I8, 3 * SLOT);
    const struct placed placed = place(t, &memory.row, READ);
    char *start = placed.tile.data;
    for (int i = 0; i < 2 * EX_ROUTINES; i++) {
        const tsr_type type = i % 2 ? TSR_F64 : TSR_F16, wide = i % 2 ? TSR_F64 : TSR_F32;
        const struct ex_call c = {
            i / 2,
            .m = 3,
            .n = 4,
            .k = 5,
            .count = 3,
            {type, type, type, wide},
            wide,
            .step = {6, 6, 6},
            .stride = {40, 40, 40},
            {start, start + SLOT, start + 2 * SLOT, (void *)factor, (void *)factor}};
        (c.routine >= EX_GEMM ? refuse_products : refuse_vectors)(t, c);
        if (type == TSR_F16) refuse_narrow(t, c);
        if (type == TSR_F16 && c.routine == EX_LISTED && t->target->is_cpu) refuse_members(t, c);
    }
    take_back(t, &placed);
}

/* One line for each call, also where an ordinary routine does the work. */
void try_mixed_log(struct trial *t) {
    static const char expected[] =
        "tessera: tsr_axpy_ex alpha_type=f32 x_type=f16 y_type=f16 compute_type=f32 n=0 incx=1 "
        "incy=-2\n"
        "tessera: tsr_scal_ex alpha_type=f64 x_type=c64 compute_type=c64 n=-1 incx=3\n"
        "tessera: tsr_gemm_ex a_type=? b_type=i8 c_type=i32 compute_type=i32 transa=N transb=T m=0 "
        "n=2 k=3 lda=4 ldb=5 ldc=6 count=1\n";
    tsr_handle h = t->target->handle;
    const struct capture capture = capture_log();
    for (int enabled = 1; enabled >= 0; enabled--) {
        tsr_set_log(h, enabled);
        tsr_axpy_ex(h, 0, NULL, TSR_F32, NULL, TSR_F16, 1, NULL, TSR_F16, -2, TSR_F32);
        tsr_scal_ex(h, -1, NULL, TSR_F64, NULL, TSR_C64, 3, TSR_C64);
        tsr_gemm_ex(h, TSR_NO_TRANS, TSR_TRANS, 0, 2, 3, NULL, NULL, (tsr_type)99, 4, NULL, TSR_I8,
                    5, NULL, NULL, TSR_I32, 6, TSR_I32);
    }
    expect_log(t, capture, expected);
}
