#include "call.h"

#include "standard_blas.h"
#include "symbols.h"

#include <stdio.h>
#include <string.h>

struct call call_of(const struct test_case *c, struct scalars *scalars) {
    char *alpha = (char *)scalars->storage + real_bytes(c->type);
    char *beta = alpha + element_bytes(c->type);
    memset(scalars, 0xff, sizeof *scalars); /* NaN follows a real scalar */
    value_store(c->type, alpha_value(c), has_real_alpha(c), alpha);
    value_store(c->type, beta_value(c), has_real_beta(c), beta);
    struct call call = {.routine = c->routine,
                        .type = c->type,
                        .entrance = c->entrance,
                        .device_scalars = c->device_scalars,
                        .given_workspace = c->given_workspace,
                        .wide = c->wide,
                        .lower_case = c->seed / 4 % 2 != 0,
                        .order = c->entrance == CBLAS_ROWS,
                        .side = c->side,
                        .uplo = c->uplo,
                        .trans = c->trans,
                        .trans_b = c->trans_b,
                        .diag = c->diag,
                        .m = c->m,
                        .n = c->n,
                        .k = c->k,
                        .kl = c->kl,
                        .ku = c->ku,
                        .alpha = alpha,
                        .beta = beta};
    for (enum role role = 0; role < ROLES; role++) call.stride[role] = layout_of(c, role).stride;
    return call;
}

void call_symbol(const struct call *call, char symbol[SYMBOL_SIZE]) {
    static const char *const prefixes[] = {"tsr_", "", "cblas_", "cblas_"};
    const struct routine_traits *traits = &routine_traits[call->routine];
    const char *stem = is_complex(call->type) ? traits->complex_stem : traits->real_stem;
    const char letter = "sdcz"[call->type];
    snprintf(symbol, SYMBOL_SIZE, "%s%c%s%s%s", prefixes[call->entrance], letter,
             stem ? stem : traits->name, call->wide ? "_64" : "",
             call->entrance == FORTRAN ? "_" : "");
}

/* On x86-64 and AArch64, integers and pointers take one word each, in order, and real numbers go
 * in registers of their own. A function ignores those that it does not take, so one prototype for
 * each precision calls every routine. */
enum { MOST_WORDS = 14 };

struct arguments {
    const struct call *call;
    int words, reals;
    uint64_t word[MOST_WORDS];
    uint64_t referenced[MOST_WORDS]; /* Fortran's integers */
    float singles[2];
    double doubles[2];
};

static void add_pointer(struct arguments *list, const void *pointer) {
    list->word[list->words++] = (uintptr_t)pointer;
}

/* A 32-bit integer has rubbish beside it, which must not be read. */
static void add_integer(struct arguments *list, int64_t value) {
    const bool wide = list->call->wide || list->call->entrance == NATIVE;
    const uint64_t bits = wide ? (uint64_t)value : (uint32_t)value | UINT64_C(0x5a5a5a5a) << 32;
    uint64_t *place = &list->referenced[list->words];
    *place = bits;
    list->word[list->words++] = list->call->entrance == FORTRAN ? (uintptr_t)place : bits;
}

/* How each entrance spells the values 0 to CONJ_NO_TRANS. */
struct flag {
    const char *capitals, *lower_case;
    int cblas[CONJ_NO_TRANS + 1];
};

static void add_flag(struct arguments *list, const struct flag *flag, int64_t value) {
    if (list->call->entrance == FORTRAN)
        add_pointer(list, (list->call->lower_case ? flag->lower_case : flag->capitals) + value);
    else
        list->word[list->words++] = list->call->entrance == NATIVE ? value : flag->cblas[value];
}

/* CBLAS takes a real scalar by value. */
static void add_scalar(struct arguments *list, const void *scalar, bool real) {
    if (!real || list->call->entrance < CBLAS_COLUMNS)
        add_pointer(list, scalar);
    else if (is_single(list->call->type))
        memcpy(&list->singles[list->reals++], scalar, sizeof(float));
    else
        memcpy(&list->doubles[list->reals++], scalar, sizeof(double));
}

static void add_operand(struct arguments *list, const struct test_case *c, enum role role) {
    add_pointer(list, list->call->operand[role]);
    if (traits_of(c)->storage != PACKED || role != (is_update(c) ? ROLE_OUT : ROLE_A))
        add_integer(list, list->call->stride[role]);
}

static void add_argument(struct arguments *list, char letter) {
    static const struct flag side = {"LR?X", "lr?x", {CblasLeft, CblasRight}};
    static const struct flag uplo = {"LU?X", "lu?x", {CblasLower, CblasUpper}};
    static const struct flag trans = {
        "NTCXR", "ntcxr", {CblasNoTrans, CblasTrans, CblasConjTrans, 0, CblasConjNoTrans}};
    static const struct flag diag = {"NU?X", "nu?x", {CblasNonUnit, CblasUnit}};
    const struct call *call = list->call;
    const struct test_case kind = {.routine = call->routine, .type = call->type};
    switch (letter) {
    case 's': add_flag(list, &side, call->side); break;
    case 'u': add_flag(list, &uplo, call->uplo); break;
    case 't': add_flag(list, &trans, call->trans); break;
    case 'T': add_flag(list, &trans, call->trans_b); break;
    case 'd': add_flag(list, &diag, call->diag); break;
    case 'm': add_integer(list, call->m); break;
    case 'n': add_integer(list, call->n); break;
    case 'k': add_integer(list, call->k); break;
    case 'l': add_integer(list, call->kl); break;
    case 'h': add_integer(list, call->ku); break;
    case 'a': add_scalar(list, call->alpha, has_real_alpha(&kind)); break;
    case 'b': add_scalar(list, call->beta, has_real_beta(&kind)); break;
    case 'A': add_operand(list, &kind, ROLE_A); break;
    case 'X': add_operand(list, &kind, ROLE_X); break;
    case 'Y': add_operand(list, &kind, ROLE_Y); break;
    default:
        if (letter == 'O' || call->entrance == NATIVE) add_operand(list, &kind, ROLE_OUT);
    }
}

#define SEVEN_WORDS uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define SEVEN_FROM(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6]
typedef tsr_status single_routine(SEVEN_WORDS, SEVEN_WORDS, float, float);
typedef tsr_status double_routine(SEVEN_WORDS, SEVEN_WORDS, double, double);

#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static tsr_status
invoke(any_function *function, const struct arguments *list) {
    if (is_single(list->call->type))
        return ((single_routine *)function)(SEVEN_FROM(list->word), SEVEN_FROM(list->word + 7),
                                            list->singles[0], list->singles[1]);
    return ((double_routine *)function)(SEVEN_FROM(list->word), SEVEN_FROM(list->word + 7),
                                        list->doubles[0], list->doubles[1]);
}

tsr_status call_library(const struct call *call) {
    static const struct flag order = {.cblas = {CblasColMajor, CblasRowMajor}};
    struct arguments list = {.call = call};
    if (call->entrance == NATIVE) add_pointer(&list, call->handle);
    if (call->entrance >= CBLAS_COLUMNS) add_flag(&list, &order, call->order);
    for (const char *letter = routine_traits[call->routine].arguments; *letter; letter++)
        add_argument(&list, *letter);

    char symbol[SYMBOL_SIZE];
    call_symbol(call, symbol);
    const tsr_status status = invoke(function_named(symbol), &list);
    return call->entrance == NATIVE ? status : TSR_SUCCESS;
}
